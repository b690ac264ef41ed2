// Poses as the localiser works with them, and the lattice of bumps that codes them.
//
// A local pose is x and y from the map's origin, and yaw in radians. Its unit of length, called a
// spacing here, is the least distance that the map tells apart well. So no constant in this folder
// depends on the size of a site, and large coordinates lose nothing.
#pragma once

#include "core/arena.h"
#include "data/geodesy.h"

#define CM_FARTHEST 1e6 // spacings: a pose or a motion beyond this is a mistake
#define CM_LARGEST_COORDINATE 1e15

enum {
    CM_YAW = 2,    // its index among the axes
    CM_CORNERS = 8 // the nodes around a pose
};

typedef struct {
    double origin[2], spacing; // in the unit of the caller's poses
    double pitch[3];  // from node to node: along x and y at most about 1, and a part of any period
    double period[3]; // 0 along an axis that does not wrap
} cm_lattice;

/** With `density` nodes a spacing. `period` is x and y in the caller's unit. */
cm_lattice cm_lattice_of(const double origin[2], double spacing, double density,
                         const double period[2], size_t headings);

cm_pose cm_to_local(const cm_lattice *lattice, cm_pose pose);
cm_pose cm_from_local(const cm_lattice *lattice, cm_pose local);

/** to - from along each axis, the short way round. */
static inline void cm_pose_offset(const cm_lattice *lattice, cm_pose from, cm_pose to,
                                  double offset[3])
{
    cm_pose_store((cm_pose){to.x - from.x, to.y - from.y, to.yaw - from.yaw}, offset);
    for (size_t axis = 0; axis < 3; axis++) {
        const double period = lattice->period[axis];
        if (period > 0 && fabs(offset[axis]) > period / 2)
            offset[axis] -= period * rint(offset[axis] / period);
    }
}

static inline cm_pose cm_pose_displace(cm_pose pose, const double offset[3], double times)
{
    return (cm_pose){pose.x + times * offset[0], pose.y + times * offset[1],
                     pose.yaw + times * offset[CM_YAW]};
}

/** cm_pose_between, the short way round. */
cm_step cm_lattice_step(const cm_lattice *lattice, cm_pose from, cm_pose to);

/** Floats, so that saved states need no other type. */
typedef struct {
    float index[3]; // whole numbers of pitches
    float weight;
} cm_node;

static inline cm_pose cm_node_pose(const cm_lattice *lattice, const cm_node *node)
{
    return (cm_pose){node->index[0] * lattice->pitch[0], node->index[1] * lattice->pitch[1],
                     node->index[CM_YAW] * lattice->pitch[CM_YAW]};
}

/**
 * The bumps gamma(pose), which are trilinear: their weights sum to 1, and the weighted mean of
 * their nodes is the pose itself. So a code resolves far less than a spacing.
 */
void cm_lattice_corners(const cm_lattice *lattice, cm_pose pose, cm_node corners[CM_CORNERS]);

/** Distinct nodes, in the order in which they were first added. */
typedef struct {
    cm_node *nodes;
    size_t count, capacity;
    uint32_t *slots; // a hash table of positions in `nodes`, from 1
    size_t slot_count;
} cm_node_set;

/** Check the arena afterwards. */
cm_node_set cm_node_set_create(cm_arena *arena, size_t capacity);
void cm_node_set_clear(cm_node_set *set);

/** Add to a node's weight. False if the node is new and the set is full. */
bool cm_node_set_add(cm_node_set *set, cm_node node);

/** Add a pose's bumps, times `weight`. Bumps under `faintest`, or with no room, are left out. */
void cm_node_set_add_pose(cm_node_set *set, const cm_lattice *lattice, cm_pose pose, float weight,
                          float faintest);

/** NULL if it is absent. */
cm_node *cm_node_set_find(const cm_node_set *set, const cm_node *node);
