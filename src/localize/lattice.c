#include "localize/lattice.h"

#include <string.h>

#define FARTHEST_INDEX 0x1p23 // floats count exactly up to twice this
#define FEWEST_NODES_AROUND 4 // with fewer, the short way round is not clear

cm_lattice cm_lattice_of(const double origin[2], double spacing, double density,
                         const double period[2], size_t headings)
{
    cm_lattice lattice = {{origin[0], origin[1]},
                          spacing,
                          .pitch = {1 / density, 1 / density, 2 * CM_PI / (double)headings},
                          .period = {period[0] / spacing, period[1] / spacing, 2 * CM_PI}};
    for (size_t axis = 0; axis < 2; axis++)
        if (period[axis] > 0)
            lattice.pitch[axis] = lattice.period[axis] /
                                  fmax(rint(period[axis] * density / spacing), FEWEST_NODES_AROUND);
    return lattice;
}

cm_pose cm_to_local(const cm_lattice *lattice, cm_pose pose)
{
    return (cm_pose){(pose.x - lattice->origin[0]) / lattice->spacing,
                     (pose.y - lattice->origin[1]) / lattice->spacing, cm_wrap_angle(pose.yaw)};
}

static double within_period(double value, double period)
{
    return period > 0 ? value - period * floor(value / period) : value;
}

cm_pose cm_from_local(const cm_lattice *lattice, cm_pose local)
{
    return (cm_pose){
        lattice->origin[0] + within_period(local.x, lattice->period[0]) * lattice->spacing,
        lattice->origin[1] + within_period(local.y, lattice->period[1]) * lattice->spacing,
        cm_wrap_angle(local.yaw)};
}

cm_step cm_lattice_step(const cm_lattice *lattice, cm_pose from, cm_pose to)
{
    double offset[3];
    cm_pose_offset(lattice, from, to, offset);
    return cm_pose_between((cm_pose){0, 0, from.yaw}, (cm_pose){offset[0], offset[1], to.yaw});
}

void cm_lattice_corners(const cm_lattice *lattice, cm_pose pose, cm_node corners[CM_CORNERS])
{
    const double along[] = {pose.x, pose.y, pose.yaw};
    float indices[3][2], shares[3][2];
    for (size_t axis = 0; axis < 3; axis++) {
        const double around = rint(lattice->period[axis] / lattice->pitch[axis]);
        const double at = CM_CLAMP(along[axis] / lattice->pitch[axis], -FARTHEST_INDEX,
                                   FARTHEST_INDEX),
                     below = floor(at);
        for (size_t side = 0; side < 2; side++) {
            indices[axis][side] = (float)within_period(below + (double)side, around);
            shares[axis][side] = (float)(side ? at - below : 1 - (at - below));
        }
    }
    for (size_t corner = 0; corner < CM_CORNERS; corner++) {
        const size_t x = corner & 1, y = corner >> 1 & 1, yaw = corner >> 2;
        corners[corner] = (cm_node){{indices[0][x], indices[1][y], indices[CM_YAW][yaw]},
                                    shares[0][x] * shares[1][y] * shares[CM_YAW][yaw]};
    }
}

cm_node_set cm_node_set_create(cm_arena *arena, size_t capacity)
{
    size_t slot_count = 4;
    while (slot_count < 2 * capacity)
        slot_count *= 2;
    return (cm_node_set){.nodes = CM_NEW(arena, cm_node, capacity),
                         .capacity = capacity,
                         .slots = CM_NEW(arena, uint32_t, slot_count),
                         .slot_count = slot_count};
}

void cm_node_set_clear(cm_node_set *set)
{
    memset(set->slots, 0, set->slot_count * sizeof *set->slots);
    set->count = 0;
}

static bool same_place(const cm_node *a, const cm_node *b)
{
    return a->index[0] == b->index[0] && a->index[1] == b->index[1] && a->index[2] == b->index[2];
}

// The node's slot, or the empty one where it belongs.
static uint32_t *slot_of(const cm_node_set *set, const cm_node *node)
{
    uint64_t hash = 0;
    for (size_t axis = 0; axis < 3; axis++)
        hash = (hash + (uint64_t)(int64_t)node->index[axis]) * 0x9e3779b97f4a7c15U;
    for (size_t at = hash >> 40;; at++) {
        uint32_t *slot = &set->slots[at & (set->slot_count - 1)];
        if (!*slot || same_place(&set->nodes[*slot - 1], node))
            return slot;
    }
}

bool cm_node_set_add(cm_node_set *set, cm_node node)
{
    uint32_t *slot = slot_of(set, &node);
    if (*slot) {
        set->nodes[*slot - 1].weight += node.weight;
        return true;
    }
    if (set->count == set->capacity)
        return false;
    set->nodes[set->count++] = node;
    *slot = (uint32_t)set->count;
    return true;
}

void cm_node_set_add_pose(cm_node_set *set, const cm_lattice *lattice, cm_pose pose, float weight,
                          float faintest)
{
    cm_node corners[CM_CORNERS];
    cm_lattice_corners(lattice, pose, corners);
    for (size_t c = 0; c < CM_CORNERS; c++) {
        corners[c].weight *= weight;
        if (corners[c].weight > faintest)
            cm_node_set_add(set, corners[c]);
    }
}

cm_node *cm_node_set_find(const cm_node_set *set, const cm_node *node)
{
    const uint32_t slot = *slot_of(set, node);
    return slot ? &set->nodes[slot - 1] : NULL;
}
