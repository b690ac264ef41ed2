// Whole comparisons of worlds, at a tiny size.
#include <stdio.h>

#include "core/result.h"
#include "experiment/features.h"
#include "experiments.h"
#include "io/file.h"
#include "io/path.h"

#define ALONE "experiment.controls=false experiment.stability=false analysis.neural=false "

static const char *read_file(const char *path)
{
    cm_bytes contents;
    ASSERT_OK(cm_file_read(path, 1 << 26, &test_arena, &contents, &test_error));
    return (const char *)contents.data;
}

TEST(a_forest_comparison_scores_its_models_beside_every_control)
{
    const cogmap_result *result = run_experiment("world: forest", "out", TINY "walk.frames=700");
    static const char *const subjects[] = {"models.model", "models.auto-encoder", "controls.pixels",
                                           "controls.model-untrained",
                                           "controls.auto-encoder-stack"};
    static const char *const figures[] = {
        "neural.mean_error",          "linear.mean_error",
        "place_units.count",          "distances.mutual_information",
        "navigation.direction_error", "stability.mean_jaccard"};
    for (size_t i = 0; i < CM_COUNT(subjects) * CM_COUNT(figures); i++) {
        char name[128];
        snprintf(name, sizeof name, "%s.%s", subjects[i / CM_COUNT(figures)],
                 figures[i % CM_COUNT(figures)]);
        ck_assert_msg(isfinite(test_number(result, name)), "%s", name);
    }
    ck_assert_double_eq(test_number(result, "controls.auto-encoder-stack.place_units.units"),
                        10 * 8);
    ck_assert_double_lt(test_number(result, "controls.chance.distances.mutual_information"), 0.1);
    ck_assert_double_lt(test_number(result, "controls.pixels.stability.mean_jaccard"), 1);
    ck_assert(strstr(result_text(result, "summary"), "raw pixels"));

    const char *html = read_file("out/report.html");
    for (const char *const *title =
             (const char *[]){">The world<", ">Training<", ">Position<", ">Place fields<",
                              ">Distances<", ">Vector navigation<", ">Stability<",
                              ">Beside the paper<", ">The arena, redrawn<", NULL};
         *title; title++)
        ck_assert_msg(strstr(html, *title), "%s", *title);
    ck_assert(strstr(html, "model made no map"));
    ck_assert_double_eq(test_number(result, "models.model.place_units.units"), 8);
    ck_assert_double_eq(test_number(result, "models.model.neural_inputs"), 2 * 2 * 8);
    ck_assert(cm_is_file("out/model.safetensors") && cm_is_file("out/auto-encoder.safetensors"));
    ck_assert(cm_is_file("out/metrics.json") && !cm_is_folder("out/unfinished"));
}

TEST(the_walks_have_seeds_of_their_own_and_a_run_repeats_exactly)
{
    const char *settings = TINY ALONE "walk.frames=300 seed=3";
    const cogmap_result *result = run_experiment("world: corridor", "first", settings);
    const char *seeds[] = {result_text(result, "data.training.options.seed"),
                           result_text(result, "data.validation.options.seed"),
                           result_text(result, "data.fitting.options.seed"),
                           result_text(result, "data.test.options.seed")};
    ck_assert_str_eq(seeds[0], "3");
    for (size_t i = 0; i < 4; i++)
        for (size_t j = 0; j < i; j++)
            ck_assert_str_ne(seeds[i], seeds[j]);
    run_experiment("world: corridor", "second", settings);
    ck_assert(strcmp(read_file("first/report.html"), read_file("second/report.html")) == 0);
}

TEST(overrides_win_over_the_file_and_over_each_model)
{
    const cogmap_result *result = run_experiment(
        "world: corridor\nwalk.frames: 90000\ntrain.frames: 50\n"
        "models:\n"
        "  a: {model.preset: paper, train: {batch: 2, epochs: 9}}\n"
        "  b: {model.preset: resnet18-unet}\n"
        "  c: {model: {preset: paper, kind: autoencoder}, train.batch: 4, walk.compass_noise: 5}\n",
        NULL, TINY ALONE "walk.frames=400 model.preset=small");
    ck_assert_double_eq(test_number(result, "data.training.frames"), 400);
    ck_assert_str_eq(result_text(result, "models.a.network.options.model.preset"), "small");
    ck_assert_str_eq(result_text(result, "models.a.training.options.train.batch"), "2");
    ck_assert_str_eq(result_text(result, "models.c.training.options.train.batch"), "4");
    ck_assert_double_eq(test_number(result, "models.a.network.trained_frames"), 400);
    ck_assert_double_eq(test_number(result, "models.c.network.trained_frames"), 400);
    ck_assert(!result_text(result, "models.b.label"));
    ck_assert(strstr(result_text(result, "summary"), "Left out b: the overrides make it"));
}

TEST(a_saved_model_scores_the_same_when_loaded_and_needs_no_training_poses)
{
    const char *settings = TINY ALONE "walk.frames=300 walk.poses=false";
    const cogmap_result *trained = run_experiment("world: corridor", "out", settings);
    const cogmap_result *loaded = run_experiment(
        "world: corridor\nmodels: {old: {load: out/model.safetensors}}", NULL, settings);
    ck_assert_double_eq(test_number(loaded, "models.old.linear.circular_error"),
                        test_number(trained, "models.model.linear.circular_error"));
    ck_assert(!cm_result_find(loaded, "models.old.training.loss"));
}

TEST(a_given_path_is_split_in_time)
{
    cm_text path = {.arena = &test_arena};
    cm_text_printf(&path, "x,y\n");
    for (int i = 0; i < 400; i++)
        cm_text_printf(&path, "%f,%f\n", -10 + i / 20.0, 10 * sin(i / 10.0));
    test_write_file("path.csv", path.data, path.length);
    const cogmap_result *result =
        run_experiment("world: arena\nwalk: {path: path.csv, resample: false}", NULL,
                       TINY ALONE "experiment.stability=true");
    ck_assert_double_gt(test_number(result, "models.model.stability.mean_jaccard"), 0);
    ck_assert_double_eq(test_number(result, "data.training.frames"), 260);
    ck_assert_double_eq(test_number(result, "data.test.frames"), 108);
    ck_assert_double_lt(test_number(result, "data.fitting.x_max"),
                        test_number(result, "data.test.x_min"));
}

TEST(training_is_stepped_and_goes_on_after_a_cancel)
{
    test_write_file("trial.yaml", "world: corridor", 15);
    cogmap_context *context = test_context("");
    cogmap_experiment *experiment;
    cogmap_result *result;
    ASSERT_OK(cogmap_experiment_create(context, "trial.yaml", NULL,
                                       test_config(TINY ALONE "walk.frames=400 train.batch=2"),
                                       &experiment, &test_error));
    release_later(experiment);
    while (strcmp(cogmap_experiment_stage(experiment), "Training model") != 0)
        ASSERT_OK(cogmap_experiment_step(experiment, &test_error));
    ASSERT_OK(cogmap_experiment_step(experiment, &test_error));
    int64_t frames, total;
    double loss;
    cogmap_experiment_progress(experiment, &frames, &total, &loss);
    ck_assert(frames == 20 && total == 400 && loss > 0);

    cogmap_context_cancel(context);
    ASSERT_FAILS(cogmap_experiment_run(experiment, &test_error), COGMAP_ERROR_CANCELLED,
                 "cancelled");
    ASSERT_FAILS(cogmap_experiment_result(experiment, &result, &test_error), COGMAP_ERROR_ARGUMENT,
                 "Training model");
    cogmap_context_resume(context);
    ASSERT_OK(cogmap_experiment_run(experiment, &test_error));
    ck_assert_str_eq(cogmap_experiment_stage(experiment), "Done");
    ASSERT_OK(cogmap_experiment_result(experiment, &result, &test_error));
    ck_assert_double_eq(test_number(release_later(result), "models.model.network.trained_frames"),
                        400);
}

TEST(a_run_that_diverges_replaces_nothing_and_keeps_its_finished_models)
{
    ASSERT_OK(cm_file_write("out/report.html", "old", 3, &test_error));
    ASSERT_OK(cm_file_write("out/good.safetensors", "old", 3, &test_error));
    cogmap_experiment *experiment = NULL;
    ASSERT_OK(open_experiment(
        "trial.yaml",
        "world: corridor\nmodels:\n  good:\n"
        "  bad: {train: {optimizer: sgd, learning_rate: 1e6, weight_decay: 10, batch: 1}}",
        "out", TINY ALONE "walk.frames=300", &experiment));
    ASSERT_FAILS(cogmap_experiment_run(experiment, &test_error), COGMAP_ERROR_NUMERIC,
                 "Training bad: ");
    ck_assert_str_eq(read_file("out/report.html"), "old");
    ck_assert_str_eq(read_file("out/good.safetensors"), "old");
    cogmap_model *model;
    ASSERT_OK(cogmap_model_load(test_context(""), "out/unfinished/good.safetensors", &model,
                                &test_error));
    release_later(model);
}

TEST(asking_for_the_mapper_keeps_the_model_that_is_one_and_says_what_it_gets)
{
    const cogmap_result *result = run_experiment(
        "world: corridor\nmodels:\n  coder:\n  auto-encoder: {model.kind: autoencoder}\n"
        "  mapper: {model.preset: mapper}\n  blind: {model.preset: mapper, model.blind: true}\n",
        "out", ALONE "walk.frames=300 train.epochs=1 analysis.shuffles=0 model.preset=mapper");
    ck_assert(result_text(result, "skipped.coder") && result_text(result, "skipped.auto-encoder"));
    ck_assert_double_eq(test_number(result, "models.mapper.uses_motion"), 1);
    ck_assert_str_eq(result_text(result, "models.blind.network.options.model.blind"), "true");
    ck_assert(strstr(read_file("out/report.html"), "also gets odometry and a compass"));
}

TEST(trees_with_nowhere_else_to_go_leave_stability_out)
{
    static const char yard[] = "extent: [0, 10, 0, 10]\nground: grass\n"
                               "shapes: [{box: planks, x: [0, 10], y: [0, 10], z: [-1, 0]}]\n"
                               "trees: [{count: 1, x: [13, 18], y: [0, 10]}]";
    test_write_file("yard.yaml", yard, strlen(yard));
    const cogmap_result *result = run_experiment(
        "world: yard.yaml", NULL, TINY ALONE "walk.frames=200 experiment.stability=true");
    ck_assert(strstr(result_text(result, "skipped.stability"), "open ground"));
}

#define POSE_FREE                                            \
    "world: forest\nslam: {odometry: false, frames: 2000}\n" \
    "models: {cells: {model: {preset: contrastive, geometry: 1}}}\n"

TEST(a_model_that_reads_poses_gets_estimated_ones_and_never_the_truth)
{
    const char *settings = ALONE "walk.frames=300 camera.size=32 model.width=4 train.frames=2000 "
                                 "analysis.shuffles=0 analysis.ddc=false walk.poses=";
    const cogmap_result *posed =
        run_experiment(POSE_FREE, "posed", cm_arena_printf(&test_arena, "%strue", settings));
    const cogmap_result *bare =
        run_experiment(POSE_FREE, NULL, cm_arena_printf(&test_arena, "%sfalse", settings));
    ck_assert_double_eq(test_number(posed, "models.cells.linear.mean_error"),
                        test_number(bare, "models.cells.linear.mean_error"));
    ck_assert_double_gt(test_number(posed, "slam.training.error"), 0);
    ck_assert(!cm_result_find(bare, "slam.training.error"));
    ck_assert_str_eq(result_text(posed, "models.cells.training.poses_from"), "its frames alone");
    const char *html = read_file("posed/report.html");
    const char *track = strstr(html, "With loops closed");
    ck_assert(track && track < strstr(html, "Position error"));

    cogmap_experiment *experiment;
    ASSERT_FAILS(open_experiment("trial.yaml", POSE_FREE, NULL, "slam.anchors=true", &experiment),
                 COGMAP_ERROR_OPTION, "slam.anchors");
}

TEST(a_stack_of_large_grids_gives_each_pooled_cell_its_own_past)
{
    enum {
        FRAMES = 6,
        SIDE = 4,
        UNITS = 32,
        DEPTH = 20
    };
    const cogmap_experiment experiment = {.context = test_context(""), .params.stack = DEPTH};
    CM_OWNED cogmap_environment *world = NULL;
    CM_OWNED cogmap_dataset *walk = NULL;
    CM_OWNED cogmap_model *model = NULL;
    CM_OWNED cm_encoding *stack = NULL;
    ASSERT_OK(cogmap_environment_create(experiment.context, "corridor", NULL, &world, &test_error));
    ASSERT_OK(cogmap_environment_walk(world, test_config("walk.frames=6 walk.episodes=2"), &walk,
                                      &test_error));
    ASSERT_OK(cogmap_model_create(experiment.context, NULL, &model, &test_error));
    static float grids[FRAMES][SIDE][SIDE][UNITS];
    ASSERT_OK(cogmap_model_encode_grids(model, walk, ***grids, sizeof grids / sizeof(float),
                                        &test_error));
    const cm_representation stacked = {CM_STACKED, .listed = &(cm_listed_model){.model = model}};
    ASSERT_OK(cm_encoding_of(&experiment, &stacked, walk, true, &stack, &test_error));
    ck_assert(stack->height == 1 && stack->width == 4 && stack->units == DEPTH * UNITS);

    const float *value = stack->values;
    for (size_t frame = 0; frame < FRAMES; frame++)
        for (size_t cell = 0; cell < 4; cell++)
            for (size_t i = 0; i < DEPTH * UNITS; i++) {
                const size_t past = frame - CM_MIN(i / UNITS, frame % 3);
                float sum = 0;
                for (size_t part = 0; part < 4; part++)
                    sum += grids[past][cell / 2 * 2 + part / 2][cell % 2 * 2 + part % 2][i % UNITS];
                ck_assert_float_eq_tol(*value++, sum, 1e-4F);
            }
}
