#include "slam/spanning_tree.h"

#include <string.h>

cm_spanning_tree cm_tree_create(cm_arena *arena, size_t count, size_t most_edges, double stride)
{
    return (cm_spanning_tree){count,
                              CM_NEW(arena, cm_tree_node, count),
                              stride,
                              .first_link = CM_NEW(arena, size_t, count + 1),
                              .links = CM_NEW(arena, size_t, 2 * most_edges),
                              .arrivals = CM_NEW(arena, size_t, count),
                              .queue = CM_NEW(arena, size_t, count),
                              .costs = CM_NEW(arena, double, count),
                              .is_queued = CM_NEW(arena, bool, count)};
}

static void list_links(cm_spanning_tree *tree, const cm_edge *edges, size_t edge_count)
{
    size_t *first = tree->first_link;
    memset(first, 0, (tree->count + 1) * sizeof *first);
    for (size_t e = 0; e < edge_count; e++)
        first[edges[e].from]++, first[edges[e].to]++;
    for (size_t i = 0; i < tree->count; i++)
        first[i + 1] += first[i];
    for (size_t e = 0; e < edge_count; e++)
        tree->links[--first[edges[e].from]] = e, tree->links[--first[edges[e].to]] = e;
}

static size_t other_end(const cm_edge *edge, size_t node)
{
    return edge->from + edge->to - node;
}

// Bellman and Ford's method with a queue, which on a track and its loops is about linear.
static void find_ways(cm_spanning_tree *tree, const cm_edge *edges, size_t root)
{
    const double weight = 0.01 / (tree->stride * tree->stride);
    tree->costs[root] = 0;
    tree->queue[0] = root;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const size_t node = tree->queue[head % tree->count];
        tree->is_queued[node] = false;
        for (size_t i = tree->first_link[node]; i < tree->first_link[node + 1]; i++) {
            const cm_edge *edge = &edges[tree->links[i]];
            const size_t next = other_end(edge, node);
            const double cost =
                tree->costs[node] + edge->turn_variance + weight * edge->shift_variance;
            if (!(cost < tree->costs[next]))
                continue;
            tree->costs[next] = cost;
            tree->arrivals[next] = tree->links[i];
            if (!tree->is_queued[next])
                tree->queue[tail++ % tree->count] = next;
            tree->is_queued[next] = true;
        }
    }
}

// The covariance of (x, y, yaw) at a point, from that of the twist; or the reverse, at its
// negative.
static cm_matrix3 carry(cm_matrix3 c, double x, double y)
{
    for (int i = 0; i < 3; i++)
        c.at[0][i] -= y * c.at[2][i], c.at[1][i] += x * c.at[2][i];
    for (int i = 0; i < 3; i++)
        c.at[i][0] -= y * c.at[i][2], c.at[i][1] += x * c.at[i][2];
    return c;
}

static cm_tree_node child_of(const cm_tree_node *nodes, size_t index, const cm_edge *edge)
{
    const cm_tree_node *parent = &nodes[index], *far = &nodes[parent->jump];
    const bool doubles = parent->depth - far->depth == far->depth - nodes[far->jump].depth;
    const cm_pose pose = cm_pose_compose(
        parent->pose, edge->from == index ? edge->step : cm_step_invert(edge->step));
    const cm_matrix3 own = {
        {{edge->shift_variance, 0, 0}, {0, edge->shift_variance, 0}, {0, 0, edge->turn_variance}}};
    cm_tree_node child = {parent->root,
                          index,
                          parent->depth + 1,
                          doubles ? far->jump : index,
                          pose,
                          carry(own, -pose.x, -pose.y)};
    cm_matrix3_add(&child.covariance, 1, &parent->covariance);
    return child;
}

static void lay_out(cm_spanning_tree *tree, const cm_edge *edges, size_t root)
{
    tree->nodes[root] = (cm_tree_node){.root = root, .parent = root, .jump = root};
    tree->queue[0] = root;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const size_t node = tree->queue[head];
        for (size_t i = tree->first_link[node]; i < tree->first_link[node + 1]; i++) {
            const size_t e = tree->links[i], next = other_end(&edges[e], node);
            if (tree->arrivals[next] == e) {
                tree->nodes[next] = child_of(tree->nodes, node, &edges[e]);
                tree->queue[tail++] = next;
            }
        }
    }
}

void cm_tree_span(cm_spanning_tree *tree, const cm_edge *edges, size_t edge_count)
{
    list_links(tree, edges, edge_count);
    for (size_t i = 0; i < tree->count; i++)
        tree->costs[i] = INFINITY, tree->arrivals[i] = SIZE_MAX;
    for (size_t root = 0; root < tree->count; root++)
        if (isinf(tree->costs[root])) {
            find_ways(tree, edges, root);
            lay_out(tree, edges, root);
        }
}

static const cm_tree_node *common_ancestor(const cm_tree_node *nodes, const cm_tree_node *a,
                                           const cm_tree_node *b)
{
    if (a->depth < b->depth) {
        const cm_tree_node *deeper = b;
        b = a, a = deeper;
    }
    while (a->depth > b->depth)
        a = &nodes[nodes[a->jump].depth >= b->depth ? a->jump : a->parent];
    while (a != b) {
        const bool can_jump = a->jump != b->jump;
        a = &nodes[can_jump ? a->jump : a->parent], b = &nodes[can_jump ? b->jump : b->parent];
    }
    return a;
}

cm_matrix3 cm_tree_covariance(const cm_spanning_tree *tree, size_t from, size_t to, size_t *steps)
{
    const cm_tree_node *a = &tree->nodes[from], *b = &tree->nodes[to];
    const cm_tree_node *fork = common_ancestor(tree->nodes, a, b);
    cm_matrix3 twist = a->covariance;
    cm_matrix3_add(&twist, 1, &b->covariance);
    cm_matrix3_add(&twist, -2, &fork->covariance);
    *steps = a->depth + b->depth - 2 * fork->depth;
    return carry(twist, b->pose.x, b->pose.y);
}
