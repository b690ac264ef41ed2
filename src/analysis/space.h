// The arena: its extent, its scale, and the axes that wrap.
#pragma once

#include "analysis/walk.h"

typedef struct {
    double extent[2][2]; // for x and then y, low and high
    double period[2];    // 0 where the axis does not wrap
    double block;        // the length that definitions count in
    bool is_flat[2];     // nothing ever moves along the axis, as across a linear track
} cm_space;

typedef struct {
    double x, y;
} cm_vector;

/** Take the extent and the block from their options, or else from the walk. */
cm_space cm_space_measure(const cm_walk *walk, const cm_analysis_params *params);

static inline double cm_space_side(const cm_space *space, size_t axis)
{
    return space->extent[axis][1] - space->extent[axis][0];
}

static inline double cm_space_middle(const cm_space *space, size_t axis)
{
    return space->extent[axis][0] + cm_space_side(space, axis) / 2;
}

/** A coordinate, brought into the period that begins at the extent's lower edge. */
static inline double cm_space_wrap(const cm_space *space, size_t axis, double value)
{
    const double period = space->period[axis], low = space->extent[axis][0];
    return period > 0 ? fmax(low, value - period * floor((value - low) / period)) : value;
}

/** On a wrapping axis: a coordinate as an angle, and the coordinate in a vector's direction. */
static inline double cm_space_angle(const cm_space *space, size_t axis, double value)
{
    return 2 * CM_PI * (value - space->extent[axis][0]) / space->period[axis];
}

static inline double cm_space_at_angle(const cm_space *space, size_t axis, cm_vector direction)
{
    const double turns = atan2(direction.y, direction.x) / (2 * CM_PI);
    return cm_space_wrap(space, axis, space->extent[axis][0] + turns * space->period[axis]);
}

/** The mean of positions, which is circular on a wrapping axis. */
void cm_space_mean(const cm_space *space, const cm_walk *walk, double mean[2]);

static inline double cm_shortest(double difference, double period)
{
    return period > 0 ? difference - period * rint(difference / period) : difference;
}

/** The shortest way from one position to another. */
static inline cm_vector cm_displacement(const double period[2], const double *from,
                                        const double *to)
{
    return (cm_vector){cm_shortest(to[0] - from[0], period[0]),
                       cm_shortest(to[1] - from[1], period[1])};
}

static inline double cm_length(cm_vector vector)
{
    return sqrt(vector.x * vector.x + vector.y * vector.y);
}

static inline double cm_distance(const cm_space *space, const double *from, const double *to)
{
    return cm_length(cm_displacement(space->period, from, to));
}
