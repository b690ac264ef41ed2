#include "slam/placement.h"

#include "slam/similarity.h"

#define ANCHOR_SHIFT 0.05 // strides, as are the next two
#define LEAST_BASELINE 3  // from which anchors give the scale
#define GAP 20            // between components
#define ANCHOR_TURN CM_DEGREE

typedef struct {
    const cm_chain *chain;
    cm_verdict *verdict;
    cm_pose *poses;          // the graph's
    cm_pose *frames;         // interpolated from them
    cm_pose *found, *given;  // for each keyframe, a posed frame up to the next; x is NaN if none
    cm_pose *wanted;         // `given` for one component
    cm_similarity *moves;    // by component; with a scale of 0 until it is placed
    cm_similarity to_output; // the graph stays in its own unit, and near the origin
} placer;

// What the offsets miss the next keyframe by is spread evenly over the frames between.
static void interpolate(const cm_chain *chain, const cm_pose *keyframes, cm_pose *frames)
{
    for (size_t k = 0; k < chain->count; k++) {
        const size_t last = chain->keyframes[k].frame;
        const cm_pose end = keyframes[k];
        frames[last] = (cm_pose){end.x, end.y, cm_wrap_angle(end.yaw)};
        if (!chain->keyframes[k].follows)
            continue;
        const size_t first = chain->keyframes[k - 1].frame;
        const cm_pose reached = cm_pose_compose(keyframes[k - 1], chain->offsets[last]);
        for (size_t i = first + 1; i < last; i++) {
            const double share = (double)(i - first) / (double)(last - first);
            const cm_pose at = cm_pose_compose(keyframes[k - 1], chain->offsets[i]);
            frames[i] =
                (cm_pose){at.x + share * (end.x - reached.x), at.y + share * (end.y - reached.y),
                          cm_wrap_angle(at.yaw + share * cm_wrap_angle(end.yaw - reached.yaw))};
        }
    }
}

static size_t choose_anchors(placer *self, const cogmap_dataset *dataset)
{
    const cm_chain *chain = self->chain;
    size_t count = 0;
    interpolate(chain, self->poses, self->frames);
    for (size_t k = 0; k < chain->count; k++) {
        const size_t end = k + 1 < chain->count ? chain->keyframes[k + 1].frame : dataset->count;
        size_t frame = chain->keyframes[k].frame;
        while (frame + 1 < end && isnan(cm_dataset_pose(dataset, frame).x))
            frame++;
        self->found[k] = self->frames[frame];
        self->given[k] = cm_dataset_pose(dataset, frame);
        count += !isnan(self->given[k].x);
    }
    return count;
}

// From anchors that follow each other, between which the track has drifted least. 0 if none do.
static double measure_scale(const placer *self)
{
    const cm_pose *found = self->found, *given = self->given;
    const size_t *components = self->verdict->components;
    double found_length = 0, given_length = 0;
    for (size_t k = 0, last = SIZE_MAX; k < self->chain->count; k++) {
        if (isnan(given[k].x))
            continue;
        if (last != SIZE_MAX && components[last] == components[k]) {
            const double length = hypot(found[k].x - found[last].x, found[k].y - found[last].y);
            if (length < LEAST_BASELINE * self->chain->sensors.stride)
                continue;
            found_length += length;
            given_length += hypot(given[k].x - given[last].x, given[k].y - given[last].y);
        }
        last = k;
    }
    return given_length > 0 ? given_length / found_length : 0;
}

// Its scale is 0 if the component has no anchor.
static cm_similarity fit_component(const placer *self, size_t root)
{
    const size_t count = self->chain->count;
    bool is_anchored = false;
    for (size_t k = root; k < count; k++) {
        self->wanted[k] =
            self->verdict->components[k] == root ? self->given[k] : (cm_pose){NAN, NAN, NAN};
        is_anchored |= !isnan(self->wanted[k].x);
    }
    return is_anchored ? cm_fit_similarity(self->found + root, self->wanted + root, count - root, 1,
                                           self->chain->sensors.stride)
                       : (cm_similarity){0};
}

static void lay_on_anchors(placer *self, double scale)
{
    cm_pose *given = self->given;
    size_t first = 0;
    while (isnan(given[first].x))
        first++;
    const cm_pose origin = {given[first].x, given[first].y, 0};
    self->to_output = (cm_similarity){origin, scale};
    for (size_t k = 0; k < self->chain->count; k++)
        given[k] = (cm_pose){(given[k].x - origin.x) / scale, (given[k].y - origin.y) / scale,
                             given[k].yaw};
    for (size_t root = 0; root < self->chain->count; root++)
        if (self->verdict->components[root] == root)
            self->moves[root] = fit_component(self, root);
}

static void add_anchor_edges(const placer *self)
{
    cm_pose_graph *graph = &self->verdict->graph;
    size_t *components = self->verdict->components, joint = SIZE_MAX;
    for (size_t k = 0; k < graph->pose_count; k++) {
        const cm_similarity *move = &self->moves[components[k]];
        if (move->scale == 0)
            continue;
        const cm_step back = cm_pose_between(self->found[k], self->poses[k]);
        cm_pose anchor = self->given[k];
        const bool has_yaw = !isnan(anchor.yaw);
        anchor.yaw = has_yaw ? anchor.yaw : cm_similarity_apply(move, self->found[k]).yaw;
        if (!isnan(anchor.x))
            graph->edges[graph->edge_count++] =
                (cm_edge){CM_ORIGIN, k, cm_pose_as_step(cm_pose_compose(anchor, back)),
                          pow(ANCHOR_SHIFT * self->chain->sensors.stride, 2),
                          has_yaw ? ANCHOR_TURN * ANCHOR_TURN : INFINITY};
        self->poses[k] = cm_similarity_apply(move, self->poses[k]);
        components[k] = joint = CM_MIN(joint, k);
    }
}

// Each free component starts facing +x, to the right of all that came before it.
static void place_free_components(const placer *self, double *left, double *right)
{
    const size_t count = self->chain->count, *components = self->verdict->components;
    double edge = -INFINITY;
    for (size_t k = count; k-- > 0;) {
        const size_t root = components[k];
        if (self->moves[root].scale > 0) {
            edge = fmax(edge, self->poses[k].x);
            continue;
        }
        self->poses[k] = cm_step_as_pose(cm_pose_between(self->poses[root], self->poses[k]));
        left[root] = fmin(left[root], self->poses[k].x);
        right[root] = fmax(right[root], self->poses[k].x);
    }
    for (size_t k = 0; k < count; k++) {
        if (self->moves[components[k]].scale > 0)
            continue;
        if (components[k] == k) {
            left[k] = isinf(edge) ? 0 : edge + GAP * self->chain->sensors.stride - left[k];
            edge = left[k] + right[k];
        }
        self->poses[k].x += left[components[k]];
    }
}

static void write_frames(const placer *self, const cm_pose *keyframes, size_t count,
                         cm_pose *frames)
{
    interpolate(self->chain, keyframes, frames);
    for (size_t i = 0; i < count; i++)
        frames[i] = cm_similarity_apply(&self->to_output, frames[i]);
}

cogmap_status cm_place_frames(const cogmap_context *context, const cogmap_dataset *dataset,
                              bool anchored, const cm_chain *chain, cm_verdict *verdict,
                              cm_arena *arena, cm_trajectory *trajectory, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    *trajectory = (cm_trajectory){CM_NEW(arena, cm_pose, dataset->count),
                                  CM_NEW(arena, cm_pose, dataset->count), 0, SIZE_MAX,
                                  chain->sensors.has_unit};
    placer self = {chain,
                   verdict,
                   verdict->graph.poses,
                   trajectory->poses,
                   CM_NEW(scratch, cm_pose, chain->count),
                   CM_NEW(scratch, cm_pose, chain->count),
                   CM_NEW(scratch, cm_pose, chain->count),
                   CM_NEW(scratch, cm_similarity, chain->count),
                   {.scale = 1}};
    double *extents = CM_NEW(scratch, double, 2 * chain->count);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_arena_check(scratch, error));
    if (verdict->graph.revisit_count > 0)
        CM_TRY(cm_optimize_graph(context, &verdict->graph, error));
    trajectory->anchors = anchored ? choose_anchors(&self, dataset) : 0;
    if (trajectory->anchors > 0) {
        const double scale = measure_scale(&self);
        trajectory->has_unit |= scale > 0;
        lay_on_anchors(&self, scale > 0 ? scale : 1);
        add_anchor_edges(&self);
        CM_TRY(cm_optimize_graph(context, &verdict->graph, error));
    }
    for (size_t k = chain->count; k-- > 0;)
        if (self.moves[verdict->components[k]].scale == 0)
            trajectory->adrift = chain->keyframes[k].frame;
    place_free_components(&self, extents, extents + chain->count);
    write_frames(&self, self.poses, dataset->count, trajectory->poses);

    cm_pose *reckoned = self.wanted;
    for (size_t k = 0; k < chain->count; k++)
        reckoned[k] = chain->keyframes[k].follows
                          ? cm_pose_compose(reckoned[k - 1], chain->keyframes[k].arrival.step)
                          : self.poses[k];
    write_frames(&self, reckoned, dataset->count, trajectory->dead_reckoning);

    for (size_t i = 0; anchored && i < dataset->count; i++) {
        const cm_pose given = cm_dataset_pose(dataset, i);
        if (!isnan(given.x))
            trajectory->poses[i] = (cm_pose){
                given.x, given.y, isnan(given.yaw) ? trajectory->poses[i].yaw : given.yaw};
    }
    return COGMAP_OK;
}
