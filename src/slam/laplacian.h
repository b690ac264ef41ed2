// Linear systems on a graph, with three unknowns at each node:
//     own_i x_i + sum over edges (i, j) of coupling_ij (x_i - x_j) = b_i.
// Where places are visited often, Cholesky's factor fills in, and its cost grows as the cube of the
// visits. So neighbours are merged until it is cheap, and it preconditions conjugate gradients.
#pragma once

#include "slam/pose_graph.h"

typedef struct {
    double at[3];
} cm_vector3;

typedef struct {
    double at[3][3];
} cm_matrix3;

typedef struct {
    cm_object object;
    const cm_pose_graph *graph;
    cm_matrix3 *own, *couplings; // symmetric, for the caller to fill; CM_ORIGIN's x is 0
    struct cm_hierarchy *hierarchy;
} cm_laplacian;

static inline cm_vector3 cm_matrix3_apply(const cm_matrix3 *matrix, cm_vector3 x)
{
    cm_vector3 y;
    for (int i = 0; i < 3; i++)
        y.at[i] =
            matrix->at[i][0] * x.at[0] + matrix->at[i][1] * x.at[1] + matrix->at[i][2] * x.at[2];
    return y;
}

static inline void cm_matrix3_add(cm_matrix3 *sum, double factor, const cm_matrix3 *term)
{
    for (int i = 0; i < 9; i++)
        sum->at[i / 3][i % 3] += factor * term->at[i / 3][i % 3];
}

static inline void cm_vector3_add(cm_vector3 *sum, double factor, cm_vector3 term)
{
    for (int i = 0; i < 3; i++)
        sum->at[i] += factor * term.at[i];
}

double cm_vector3_dot(const cm_vector3 *a, const cm_vector3 *b, size_t count);

cogmap_status cm_laplacian_create(const cm_pose_graph *graph, cm_laplacian **system,
                                  cogmap_error *error);

/** Once the matrices are filled. COGMAP_ERROR_NUMERIC if rounding has left them indefinite. */
cogmap_status cm_laplacian_prepare(cm_laplacian *system, cogmap_error *error);

/** To within a hundredth of the solution's norm. */
void cm_laplacian_solve(cm_laplacian *system, const cm_vector3 *b, cm_vector3 *x);
