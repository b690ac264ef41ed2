// Vectors in space, for files whose poses are not yet on the plane.
#pragma once

#include <math.h>

typedef struct {
    double v[3];
} cm_vec3;

static inline double cm_dot3(cm_vec3 a, cm_vec3 b)
{
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline double cm_norm3(cm_vec3 a)
{
    return sqrt(cm_dot3(a, a));
}

static inline cm_vec3 cm_cross3(cm_vec3 a, cm_vec3 b)
{
    return (cm_vec3){{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                      a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

/** a + factor b. */
static inline cm_vec3 cm_plus3(cm_vec3 a, double factor, cm_vec3 b)
{
    return (cm_vec3){
        {a.v[0] + factor * b.v[0], a.v[1] + factor * b.v[1], a.v[2] + factor * b.v[2]}};
}

static inline cm_vec3 cm_scaled3(double factor, cm_vec3 a)
{
    return (cm_vec3){{factor * a.v[0], factor * a.v[1], factor * a.v[2]}};
}
