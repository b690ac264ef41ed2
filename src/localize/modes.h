// A distribution over poses as a few Gaussians: what a frame suggests, and what a belief holds.
#pragma once

#include <cogmap/localizer.h>

#include "localize/lattice.h"

typedef struct {
    double probability;
    cm_pose mean;
    double covariance[3][3];
} cm_mode;

/** The probability that the modes leave over is that of none of them. */
typedef struct {
    size_t count;
    cm_mode modes[COGMAP_MAX_HYPOTHESES];
} cm_modes;

double cm_modes_total(const cm_modes *modes);

/** Likeliest first. */
void cm_modes_sort(cm_modes *modes);

/**
 * Read the heaviest modes out of a code, each from the nodes within `reach` of its centre: in
 * spacings, and in pitches of yaw. The bumps' own width is taken out of the covariances. The nodes
 * are used up.
 */
cm_modes cm_modes_of_code(const cm_lattice *lattice, cm_node *nodes, size_t count, double reach);

#define CM_CANDIDATE_REACH 1.75 // of the modes that a frame suggests

/** Add variance to the position, in each direction, and to the yaw. */
void cm_mode_widen(cm_mode *mode, double position_deviation, double yaw_deviation);

/** Invert the covariance, and return its determinant. */
double cm_mode_precision(const cm_mode *mode, double precision[3][3]);

/** The squared Mahalanobis distance between two means, under the sum of the covariances. */
double cm_mode_distance(const cm_lattice *lattice, const cm_mode *a, const cm_mode *b);

/** The squared Mahalanobis length of an error in x and y, under a pose's 3 x 3 covariance. */
static inline double cm_position_distance(const double c[9], double x, double y)
{
    return (c[4] * x * x - 2 * c[1] * x * y + c[0] * y * y) / (c[0] * c[4] - c[1] * c[1]);
}

#define CM_REGION_95 5.991464547107979 // of that: the chi-square quantile for two dimensions

/** The mean square of a mode's distance from a pose, times its probability, added to `sum`. */
void cm_mode_add_scatter(const cm_lattice *lattice, const cm_mode *mode, cm_pose about,
                         double sum[3][3]);

/** Make `mode` the Gaussian with the moments of both. */
void cm_mode_absorb(const cm_lattice *lattice, cm_mode *mode, const cm_mode *other);

static inline double cm_quadratic_form(const double *matrix, const double vector[3])
{
    double sum = 0;
    for (size_t i = 0; i < 9; i++)
        sum += matrix[i] * vector[i / 3] * vector[i % 3];
    return sum;
}
