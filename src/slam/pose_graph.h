// Poses in the plane that best agree with measured steps between them, some of which are wrong.
#pragma once

#include "core/context.h"
#include "core/pose.h"

/** As an edge's `from`: the edge measures where its `to` is, from the origin. */
#define CM_ORIGIN SIZE_MAX

typedef struct {
    size_t from, to;
    cm_step step;
    double shift_variance, turn_variance; // the first is along each axis; either may be infinite
} cm_edge;

typedef struct {
    cm_pose *poses; // a first guess, whose headings go round each loop the right number of times
    size_t pose_count;
    cm_edge *edges;
    size_t edge_count;
    size_t first_revisit, revisit_count; // edges whose variances are known only up to a factor
    double turn_gain;                    // measured turns over true ones, which loops reveal
} cm_pose_graph;

/** Gauss-Newton with Cauchy's loss, which narrows as it goes. Can be cancelled. */
cogmap_status cm_optimize_graph(const cogmap_context *context, cm_pose_graph *graph,
                                cogmap_error *error);
