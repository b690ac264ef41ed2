// A survey's frames, from walks through a world.
#include "core/random.h"
#include "experiment/parts.h"

enum {
    VIEW_SIDE = 520,          // pixels, at most
    VALIDATION_FRAMES = 2000, // at most
    SHORTEST_WALK = 100,
};

static cogmap_status set_default(cogmap_config *config, const char *key, const char *value,
                                 cogmap_error *error)
{
    return cogmap_config_get(config, key) ? COGMAP_OK
                                          : cogmap_config_set(config, key, value, error);
}

// The analyses would otherwise have to guess what the world can tell them.
static cogmap_status inform_analyses(cogmap_experiment *experiment, const double *extent,
                                     const double *period, cogmap_error *error)
{
    const cm_setting defaults[] = {
        {"analysis.block", "1"},
        {"analysis.extent", cm_experiment_format(experiment, "[%g, %g, %g, %g]", extent[0],
                                                 extent[1], extent[2], extent[3])},
        {"analysis.period", cm_experiment_format(experiment, "[%g, %g]", period[0], period[1])}};
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    for (size_t i = 0; i < CM_COUNT(defaults); i++)
        CM_TRY(set_default(experiment->config, defaults[i].key, defaults[i].value, error));
    return COGMAP_OK;
}

static cogmap_status describe_world(cogmap_experiment *experiment, cogmap_error *error)
{
    cm_survey *survey = experiment->state;
    cogmap_result *description, *view;
    CM_TRY(cogmap_environment_describe(survey->environment, &description, error));
    survey->has_trees = cm_result_find(description, "trees")->count > 0;
    cm_experiment_take(experiment, description, "world");
    cm_result_text(experiment->result, "unit", "blocks");
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    CM_TRY(cm_arena_check(&experiment->result->object.arena, error));

    const double *extent = cm_result_find(experiment->result, "world.extent")->data;
    const double side = fmax(extent[1] - extent[0], extent[3] - extent[2]);
    CM_TRY(cogmap_environment_top_view(survey->environment, (size_t)fmax(VIEW_SIDE / side, 1),
                                       &view, error));
    cm_experiment_take(experiment, view, "world.view");
    return inform_analyses(experiment, extent,
                           cm_result_find(experiment->result, "world.period")->data, error);
}

cogmap_status cm_survey_open_world(cogmap_experiment *experiment, const cm_yaml *world,
                                   cogmap_error *error)
{
    cm_survey *survey = experiment->state;
    CM_TRY(
        cm_experiment_open_world(experiment, world, &survey->world, &survey->environment, error));
    return describe_world(experiment, error);
}

static cogmap_status set_number(cogmap_config *config, const char *key, double value,
                                cogmap_error *error)
{
    char text[32];
    cm_format(text, sizeof text, "%.0f", value);
    return cogmap_config_set(config, key, text, error);
}

static cogmap_status walk(const cm_survey *survey, const cogmap_config *config,
                          cogmap_dataset **slot, cogmap_error *error)
{
    CM_REPLACE(*slot, NULL);
    return cogmap_environment_walk(survey->environment, config, slot, error);
}

static cogmap_status walk_for_training(cogmap_experiment *experiment, void *state,
                                       cogmap_error *error)
{
    cm_source *source = state;
    return walk(experiment->state, source->config, &source->parts[CM_TRAINING], error);
}

// Like the training walk, but with poses, another length and a seed that no other walk has.
static cogmap_status walk_apart(const cogmap_experiment *experiment, cm_source *source,
                                cm_part part, size_t frames, cogmap_config *config,
                                cogmap_error *error)
{
    const cogmap_dataset *training = source->parts[CM_TRAINING];
    cm_random random = cm_random_seeded(cm_config_seed(source->config), "held-out walk", part);
    frames = CM_MAX(frames, SHORTEST_WALK);
    CM_TRY(set_number(config, "seed", (double)(cm_random_bits(&random) >> 16), error));
    CM_TRY(set_number(config, "walk.frames", (double)frames, error));
    CM_TRY(set_number(config, "walk.episodes",
                      (double)cm_divide_up(training->episode_count * frames, training->count),
                      error));
    CM_TRY(cogmap_config_set(config, "walk.poses", "true", error));
    return walk(experiment->state, config, &source->parts[part], error);
}

static cogmap_status walk_held_out(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_source *source = state;
    const size_t trained = source->parts[CM_TRAINING]->count;
    const size_t frames[] = {[CM_VALIDATION] = CM_MIN(trained / 5, VALIDATION_FRAMES),
                             [CM_FITTING] = CM_MIN(trained, (size_t)experiment->params.fit_frames),
                             [CM_TEST] = CM_MIN(trained, (size_t)experiment->params.test_frames)};
    cogmap_config *config;
    CM_TRY(cogmap_config_copy(source->config, &config, error));
    cogmap_status status = COGMAP_OK;
    for (cm_part part = CM_VALIDATION; part <= CM_TEST && status == COGMAP_OK; part++)
        status = walk_apart(experiment, source, part, frames[part], config, error);
    cm_release(config);
    return status;
}

// A given path is the same whatever the seed, so it is split in time instead, with gaps.
static cogmap_status split_path(cogmap_experiment *experiment, cm_source *source,
                                const cogmap_dataset *whole, cogmap_error *error)
{
    static const struct {
        cm_part part;
        size_t from, to; // per cent
    } shares[] = {{CM_TRAINING, 0, 65}, {CM_VALIDATION, 66, 72}, {CM_TEST, 73, 100}};
    if (whole->count < SHORTEST_WALK)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "walk.path gives %zu frames, and an experiment needs %d; lower walk.speed",
                       whole->count, SHORTEST_WALK);
    for (size_t i = 0; i < CM_COUNT(shares); i++) {
        const cm_range frames = {whole->count * shares[i].from / 100,
                                 whole->count * shares[i].to / 100};
        CM_REPLACE(source->parts[shares[i].part], NULL);
        CM_TRY(cm_excerpt(whole, &frames, 1, &source->parts[shares[i].part], error));
    }
    return cm_fit_to_training(experiment, source, error);
}

static cogmap_status follow_path(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_source *source = state;
    cogmap_dataset *whole = NULL;
    CM_TRY(cogmap_config_set(source->config, "walk.poses", "true", error));
    CM_TRY(walk(experiment->state, source->config, &whole, error));
    const cogmap_status status = split_path(experiment, source, whole, error);
    cm_release(whole);
    return status;
}

static cogmap_status open_moved_world(const cogmap_experiment *experiment,
                                      cogmap_environment **moved, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    const char *tree_seed = cogmap_config_get(experiment->config, "world.tree_seed");
    cogmap_config *config;
    CM_TRY(cogmap_config_copy(experiment->config, &config, error));
    cogmap_status status = set_number(config, "world.tree_seed",
                                      tree_seed && cm_strtod(tree_seed, NULL) == 1 ? 2 : 1, error);
    if (status == COGMAP_OK)
        status = cogmap_config_set(config, "world.trees_anywhere", "true", error);
    if (status == COGMAP_OK)
        status =
            cogmap_environment_create(experiment->context, survey->world, config, moved, error);
    cm_release(config);
    return status;
}

// The same poses, so that only the trees can move a field.
static cogmap_status move_trees(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_source *source = state;
    const cogmap_dataset *test = source->parts[CM_TEST];
    CM_REPLACE(source->parts[CM_MOVED], NULL);
    cogmap_environment *moved;
    cogmap_error cause;
    cogmap_status status = open_moved_world(experiment, &moved, &cause);
    if (status == COGMAP_ERROR_FORMAT) { // the world has no open ground for its trees
        cm_result_text(experiment->result, "skipped.stability", cause.message);
        return COGMAP_OK;
    }
    if (status != COGMAP_OK)
        return CM_FAIL(error, status, "%s", cause.message);
    status = cm_excerpt(test, &(cm_range){0, test->count}, 1, &source->parts[CM_MOVED], error);
    if (status == COGMAP_OK)
        status = cogmap_environment_render(moved, test->poses, test->count, test->height,
                                           test->width, source->parts[CM_MOVED]->frames,
                                           test->count * cm_dataset_frame_size(test), error);
    cm_release(moved);
    return status;
}

static cogmap_status describe_walks(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_source *source = state;
    cm_result_text(
        experiment->result, "data.method",
        cm_follows_path(source->config)
            ? "One given path is split in time, with gaps. The networks and the decoders "
              "learn from its first 65 %, and every score is from its last 27 %."
            : "Four walks have seeds of their own: the networks learn from one and are "
              "watched on a second, the decoders are fitted to a third, and every score "
              "is from the fourth.");
    return cm_describe_parts(experiment, source, error);
}

void cm_survey_plan_walks(cogmap_experiment *experiment, cm_source *source, const char *whose)
{
    const cm_survey *survey = experiment->state;
    if (cm_follows_path(source->config)) {
        cm_experiment_add_stage(experiment, follow_path, source, "Following the path%s", whose);
    } else {
        cm_experiment_add_stage(experiment, walk_for_training, source, "Walking%s", whose);
        cm_experiment_add_stage(experiment, walk_held_out, source, "Held-out walks%s", whose);
    }
    if (survey->has_trees && experiment->params.stability)
        cm_experiment_add_stage(experiment, move_trees, source, "Moving the trees%s", whose);
    if (source == &survey->source)
        cm_experiment_add_stage(experiment, describe_walks, source, "Describing the walks");
}
