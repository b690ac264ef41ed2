// The surest ways through a graph from each component's first keyframe. They give every keyframe a
// pose, and any two a relative pose whose uncertainty is, if anything, overstated.
#pragma once

#include "slam/laplacian.h"

typedef struct {
    size_t root, parent, depth;
    size_t jump; // an ancestor, chosen so that any other is reached in logarithmic time
    cm_pose pose;
    cm_matrix3 covariance; // of a twist of the plane, so that it adds along the way
} cm_tree_node;

typedef struct {
    size_t count;
    cm_tree_node *nodes;
    double stride; // the length that weighs as much as a tenth of a radian

    size_t *first_link, *links, *arrivals, *queue;
    double *costs;
    bool *is_queued;
} cm_spanning_tree;

cm_spanning_tree cm_tree_create(cm_arena *arena, size_t count, size_t most_edges, double stride);

void cm_tree_span(cm_spanning_tree *tree, const cm_edge *edges, size_t edge_count);

/** The covariance of (x, y, yaw) of `to`, if `from` is held still. They must share a root. */
cm_matrix3 cm_tree_covariance(const cm_spanning_tree *tree, size_t from, size_t to, size_t *steps);
