// What a finished slam gives: a result, which also says in words what it found, or a data set.
#include <string.h>

#include "core/result.h"
#include "slam/similarity.h"
#include "slam/slam.h"

enum {
    MOST_NAMED = 12
};

// Loops measure the turns, and so the focal length, better than the frames' perspective did.
static double field_of_view(const cogmap_slam *slam)
{
    const double ratio = slam->verdict.graph.turn_gain / fabs(slam->chain.sensors.image_turn);
    return 2 * atan(1 / (slam->camera.focal_length * ratio)) / CM_DEGREE;
}

static void list_components(const cogmap_slam *slam, int64_t *components)
{
    const cm_keyframe *keyframes = slam->chain.keyframes;
    for (size_t k = 0; k < slam->chain.count; k++)
        components[keyframes[k].episode] = (int64_t)keyframes[slam->verdict.components[k]].episode;
}

static void name_strays(const cogmap_slam *slam, const int64_t *components, cm_text *text)
{
    size_t strays = 0;
    for (size_t i = 0; i < slam->dataset->episode_count; i++)
        if (components[i] != 0 && strays++ < MOST_NAMED)
            cm_text_printf(
                text, "%s%zu",
                strays == 1 ? " Could not be joined to the first recording: number " : ", ", i + 1);
    if (strays > MOST_NAMED)
        cm_text_printf(text, " and %zu more", strays - MOST_NAMED);
    if (strays > 0)
        cm_text_printf(text,
                       ". What no revisit links is set beside the rest, in no true relation.");
}

static const char *summarize(const cogmap_slam *slam, const int64_t *components, cm_arena *arena)
{
    const cm_verdict *verdict = &slam->verdict;
    cm_text text = {.arena = arena};
    if (verdict->graph.revisit_count > 0)
        cm_text_printf(&text, "Loops were closed by %zu revisits among %zu keyframes.",
                       verdict->graph.revisit_count, slam->chain.count);
    else
        cm_text_printf(&text, "No loop closed, so the track is dead reckoning%s.",
                       slam->trajectory.anchors > 0 ? " between the anchors" : "");
    if (verdict->lookalikes > 0)
        cm_text_printf(&text,
                       " At %zu keyframes the view is that of a place which the motion rules out, "
                       "as in twin rooms or the laps of a world that wraps; those loops stay open.",
                       verdict->lookalikes);
    const size_t unmeasured = slam->chain.unmeasured; // which plenty of revisits make up for
    if (20 * unmeasured > slam->chain.count && 2 * unmeasured > verdict->graph.revisit_count)
        cm_text_printf(&text,
                       " In %zu steps the frames had too little in common, so the shape of the "
                       "track is a guess there; more or larger frames, or odometry, would help.",
                       unmeasured);
    name_strays(slam, components, &text);
    if (slam->trajectory.anchors > 0)
        cm_text_printf(&text, " Given poses anchor it at %zu keyframes.", slam->trajectory.anchors);
    if (!slam->trajectory.has_unit)
        cm_text_printf(&text, " From frames alone the map has no unit: 1 is the usual step between "
                              "keyframes.");
    return text.data ? text.data : "";
}

static void describe(const cogmap_slam *slam, cogmap_result *result)
{
    const cogmap_dataset *dataset = slam->dataset;
    const cm_chain *chain = &slam->chain;
    const cm_pose_graph *graph = &slam->verdict.graph;
    cm_result_view(result, slam, "poses", slam->trajectory.poses, COGMAP_FLOAT64,
                   CM_SHAPE(dataset->count, 3));
    cm_result_view(result, slam, "dead_reckoning", slam->trajectory.dead_reckoning, COGMAP_FLOAT64,
                   CM_SHAPE(dataset->count, 3));
    cm_result_view(result, dataset, "times", dataset->times, COGMAP_INT64,
                   CM_SHAPE(dataset->count));
    cm_result_view(result, dataset, "episode_starts", dataset->episode_starts, COGMAP_INT64,
                   CM_SHAPE(dataset->episode_count));
    int64_t *keyframes = cm_result_array(result, "keyframes", COGMAP_INT64, CM_SHAPE(chain->count));
    int64_t *revisits =
        cm_result_array(result, "revisits", COGMAP_INT64, CM_SHAPE(graph->revisit_count, 2));
    int64_t *components =
        cm_result_array(result, "components", COGMAP_INT64, CM_SHAPE(dataset->episode_count));
    if (!keyframes || !revisits || !components)
        return;
    for (size_t k = 0; k < chain->count; k++)
        keyframes[k] = (int64_t)chain->keyframes[k].frame;
    for (size_t i = 0; i < graph->revisit_count; i++) {
        revisits[2 * i] = keyframes[graph->edges[graph->first_revisit + i].from];
        revisits[2 * i + 1] = keyframes[graph->edges[graph->first_revisit + i].to];
    }
    list_components(slam, components);
    cm_result_integer(result, "candidates", (int64_t)slam->verdict.candidates);
    cm_result_integer(result, "lookalikes", (int64_t)slam->verdict.lookalikes);
    cm_result_integer(result, "anchors", (int64_t)slam->trajectory.anchors);
    cm_result_integer(result, "has_unit", slam->trajectory.has_unit);
    cm_result_real(result, "field_of_view", field_of_view(slam));
    cm_result_text(result, "summary", summarize(slam, components, &result->object.arena));
}

cogmap_status cogmap_slam_result(cogmap_slam *slam, cogmap_result **result, cogmap_error *error)
{
    CM_REQUIRE(slam, error);
    CM_REQUIRE(result, error);
    CM_TRY(cm_slam_finish(slam, error));
    cogmap_result *answer;
    CM_TRY(cm_result_create(&answer, error));
    describe(slam, answer);
    return cm_result_finish(answer, COGMAP_OK, result, error);
}

static double lay_on_truth(const cm_pose *poses, const cm_pose *truth, size_t count, double scale,
                           const char *name, cogmap_result *result)
{
    const cm_similarity fit = cm_fit_similarity(poses, truth, count, scale, 0);
    cm_pose *laid = cm_result_array(result, name, COGMAP_FLOAT64, CM_SHAPE(count, 3));
    for (size_t i = 0; laid && i < count; i++)
        laid[i] = cm_similarity_apply(&fit, poses[i]);
    return cm_similarity_error(&fit, poses, truth, count);
}

cogmap_status cm_slam_score(cogmap_slam *slam, const cogmap_dataset *truth, cogmap_result **result,
                            cogmap_error *error)
{
    if (!truth->poses || truth->poses_are_estimated || truth->count != slam->dataset->count)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "there are no true poses of these frames");
    cogmap_result *answer;
    CM_TRY(cogmap_slam_result(slam, &answer, error));
    const cm_pose *poses = (const cm_pose *)truth->poses;
    cm_result_copy(answer, "true_poses", poses, COGMAP_FLOAT64, CM_SHAPE(truth->count, 3));
    const cm_trajectory *found = &slam->trajectory;
    const double scale =
        found->has_unit ? 1 : cm_fit_similarity(found->poses, poses, truth->count, 0, 0).scale;
    cm_result_real(answer, "error",
                   lay_on_truth(found->poses, poses, truth->count, scale, "poses", answer));
    cm_result_real(
        answer, "dead_reckoning_error",
        lay_on_truth(found->dead_reckoning, poses, truth->count, scale, "dead_reckoning", answer));
    return cm_result_finish(answer, COGMAP_OK, result, error);
}

cogmap_status cm_dataset_for_estimates(const cogmap_dataset *source, cogmap_dataset **posed,
                                       cogmap_error *error)
{
    const cm_dataset_layout layout = {source->count, source->height, source->width,
                                      .episode_count = source->episode_count};
    cogmap_dataset *self;
    CM_TRY(cm_dataset_create_bare(&layout, &self, error));
    self->storage = cm_retain(source);
    self->frames = source->frames;
    self->times = source->times;
    self->episode_starts = source->episode_starts;
    self->poses = CM_NEW(&self->object.arena, double, 3 * self->count);
    self->poses_are_estimated = true;
    const cogmap_status status = cm_arena_check(&self->object.arena, error);
    return CM_DELIVER(status, self, posed);
}

cogmap_status cogmap_slam_dataset(cogmap_slam *slam, cogmap_dataset **dataset, cogmap_error *error)
{
    CM_REQUIRE(slam, error);
    CM_REQUIRE(dataset, error);
    CM_TRY(cm_slam_finish(slam, error));
    const cogmap_dataset *source = slam->dataset;
    if (slam->trajectory.anchors > 0 && slam->trajectory.adrift < source->count)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "the recording with frame %zu has no place in the given poses' coordinates: it "
            "shares no view with one that has poses; give it a whole pose, or leave it out",
            slam->trajectory.adrift);
    cogmap_dataset *posed;
    CM_TRY(cm_dataset_for_estimates(source, &posed, error));
    memcpy(posed->poses, slam->trajectory.poses, source->count * sizeof(cm_pose));
    if (!source->compass_is_derived)
        posed->compass = source->compass;
    if (slam->trajectory.anchors > 0)
        posed->origin = source->origin;
    if (slam->chain.sensors.has_unit)
        posed->odometry =
            cm_arena_copy(&posed->object.arena, source->odometry, source->count, sizeof(cm_step));
    cm_dataset_derive_motion(posed);
    cm_config_record(&cm_slam_options, &slam->params, posed->notes);
    return cm_dataset_finish(posed, COGMAP_OK, dataset, error);
}
