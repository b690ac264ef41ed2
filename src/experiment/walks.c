// A comparison's frames, from walks through a world.
#include "core/random.h"
#include "env/environment.h"
#include "experiment/parts.h"

enum {
    VIEW_SIDE = 520,          // pixels, at most
    VALIDATION_FRAMES = 2000, // at most
    SHORTEST_WALK = 100,
};

// The analyses would otherwise have to guess what the world can tell them.
static cogmap_status inform_analyses(cogmap_experiment *experiment, const cm_world *world,
                                     cogmap_error *error)
{
    const int *extent = world->extent;
    const cm_setting defaults[] = {
        {"analysis.block", "1"},
        {"analysis.extent", cm_experiment_format(experiment, "[%d, %d, %d, %d]", extent[0],
                                                 extent[1], extent[2], extent[3])},
        {"analysis.period",
         cm_experiment_format(experiment, "[%d, %d]", world->wraps[0] * world->size[0],
                              world->wraps[1] * world->size[1])}};
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    for (const cm_setting *each = defaults; each < defaults + CM_COUNT(defaults); each++)
        if (!cogmap_config_get(experiment->config, each->key))
            CM_TRY(cogmap_config_set(experiment->config, each->key, each->value, error));
    return COGMAP_OK;
}

cogmap_status cm_comparison_open_world(cogmap_experiment *experiment, const cm_yaml *world,
                                       cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    CM_TRY(cm_experiment_open_world(experiment, world, &comparison->world, &comparison->environment,
                                    error));
    const cm_world *plan = &comparison->environment->world;
    const int side = CM_MAX(plan->extent[1] - plan->extent[0], plan->extent[3] - plan->extent[2]);
    cogmap_result *description, *view;
    CM_TRY(cogmap_environment_describe(comparison->environment, &description, error));
    cm_experiment_take(experiment, description, "world");
    cm_result_text(experiment->result, "unit", "blocks");
    CM_TRY(cogmap_environment_top_view(comparison->environment, (size_t)CM_MAX(VIEW_SIDE / side, 1),
                                       &view, error));
    cm_experiment_take(experiment, view, "world.view");
    return inform_analyses(experiment, plan, error);
}

static cogmap_status set_number(cogmap_config *config, const char *key, double value,
                                cogmap_error *error)
{
    char text[32];
    cm_format(text, sizeof text, "%.0f", value);
    return cogmap_config_set(config, key, text, error);
}

static cogmap_status walk(const cm_comparison *comparison, const cogmap_config *config,
                          cogmap_dataset **slot, cogmap_error *error)
{
    CM_REPLACE(*slot, NULL);
    return cogmap_environment_walk(comparison->environment, config, slot, error);
}

static cogmap_status walk_for_training(cogmap_experiment *experiment, void *state,
                                       cogmap_error *error)
{
    cm_splits *splits = state;
    return walk(experiment->state, splits->config, &splits->parts[CM_TRAINING], error);
}

// Like the training walk, but with poses, another length and a seed that no other walk has.
static cogmap_status walk_apart(const cogmap_experiment *experiment, cm_splits *splits,
                                cm_part part, size_t frames, cogmap_error *error)
{
    const cogmap_dataset *training = splits->parts[CM_TRAINING];
    cm_random random = cm_random_seeded(cm_config_seed(splits->config), "held-out walk", part);
    frames = CM_MAX(frames, SHORTEST_WALK);
    CM_OWNED cogmap_config *config = NULL;
    CM_TRY(cogmap_config_copy(splits->config, &config, error));
    CM_TRY(set_number(config, "seed", (double)(cm_random_bits(&random) >> 16), error));
    CM_TRY(set_number(config, "walk.frames", (double)frames, error));
    CM_TRY(set_number(config, "walk.episodes",
                      (double)cm_divide_up(training->episode_count * frames, training->count),
                      error));
    CM_TRY(cogmap_config_set(config, "walk.poses", "true", error));
    return walk(experiment->state, config, &splits->parts[part], error);
}

static cogmap_status walk_held_out(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_splits *splits = state;
    const size_t trained = splits->parts[CM_TRAINING]->count;
    const size_t frames[] = {[CM_VALIDATION] = CM_MIN(trained / 5, VALIDATION_FRAMES),
                             [CM_FITTING] = CM_MIN(trained, (size_t)experiment->params.fit_frames),
                             [CM_TEST] = CM_MIN(trained, (size_t)experiment->params.test_frames)};
    for (cm_part part = CM_VALIDATION; part <= CM_TEST; part++)
        CM_TRY(walk_apart(experiment, splits, part, frames[part], error));
    return COGMAP_OK;
}

// A given path is the same whatever the seed, so it is split in time instead, with gaps.
static cogmap_status follow_path(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    static const struct {
        cm_part part;
        size_t from, to; // per cent
    } shares[] = {{CM_TRAINING, 0, 65}, {CM_VALIDATION, 66, 72}, {CM_TEST, 73, 100}};
    cm_splits *splits = state;
    CM_OWNED cogmap_dataset *whole = NULL;
    CM_TRY(cogmap_config_set(splits->config, "walk.poses", "true", error));
    CM_TRY(walk(experiment->state, splits->config, &whole, error));
    if (whole->count < SHORTEST_WALK)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "walk.path gives %zu frames, and an experiment needs %d; lower walk.speed",
                       whole->count, SHORTEST_WALK);
    for (size_t i = 0; i < CM_COUNT(shares); i++) {
        const cm_range frames = {whole->count * shares[i].from / 100,
                                 whole->count * shares[i].to / 100};
        CM_REPLACE(splits->parts[shares[i].part], NULL);
        CM_TRY(cm_excerpt(whole, &frames, 1, &splits->parts[shares[i].part], error));
    }
    return cm_fit_to_training(experiment, splits, error);
}

// The same poses, so that only the trees can move a field.
static cogmap_status move_trees(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_comparison *comparison = experiment->state;
    cm_splits *splits = state;
    const cogmap_dataset *test = splits->parts[CM_TEST];
    CM_OWNED cogmap_config *config = NULL;
    CM_OWNED cogmap_environment *moved = NULL;
    CM_TRY(cogmap_config_copy(experiment->config, &config, error));
    CM_TRY(set_number(config, "world.tree_seed",
                      comparison->environment->params.tree_seed == 1 ? 2 : 1, error));
    CM_TRY(cogmap_config_set(config, "world.trees_anywhere", "true", error));
    cogmap_error cause;
    const cogmap_status status =
        cogmap_environment_create(experiment->context, comparison->world, config, &moved, &cause);
    if (status == COGMAP_ERROR_FORMAT) { // the world has no open ground for its trees
        cm_result_text(experiment->result, "skipped.stability", cause.message);
        return COGMAP_OK;
    }
    if (status != COGMAP_OK)
        return CM_FAIL(error, status, "%s", cause.message);
    CM_REPLACE(splits->parts[CM_MOVED], NULL);
    CM_TRY(cm_excerpt(test, &(cm_range){0, test->count}, 1, &splits->parts[CM_MOVED], error));
    return cogmap_environment_render(moved, test->poses, test->count, test->height, test->width,
                                     splits->parts[CM_MOVED]->frames,
                                     test->count * cm_dataset_frame_size(test), error);
}

static cogmap_status describe_walks(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_splits *splits = state;
    cm_result_text(
        experiment->result, "data.method",
        cm_follows_path(splits->config)
            ? "One given path is split in time, with gaps. The networks and the decoders "
              "learn from its first 65 %, and every score is from its last 27 %."
            : "Four walks have seeds of their own: the networks learn from one and are "
              "watched on a second, the decoders are fitted to a third, and every score "
              "is from the fourth.");
    return cm_describe_parts(experiment, splits, error);
}

void cm_comparison_plan_walks(cogmap_experiment *experiment, cm_splits *splits, const char *whose)
{
    const cm_comparison *comparison = experiment->state;
    if (cm_follows_path(splits->config)) {
        cm_experiment_add_stage(experiment, follow_path, splits, "Following the path%s", whose);
    } else {
        cm_experiment_add_stage(experiment, walk_for_training, splits, "Walking%s", whose);
        cm_experiment_add_stage(experiment, walk_held_out, splits, "Held-out walks%s", whose);
    }
    if (comparison->environment->world.tree_count && experiment->params.stability)
        cm_experiment_add_stage(experiment, move_trees, splits, "Moving the trees%s", whose);
    if (splits == &comparison->splits)
        cm_experiment_add_stage(experiment, describe_walks, splits, "Describing the walks");
}
