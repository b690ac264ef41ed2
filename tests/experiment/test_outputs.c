// What a run does to its folder.
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "experiments.h"
#include "io/path.h"

#define TRIAL "world: corridor\nmodels:\n  a: null\n"
#define SMALL TINY "walk.frames=200 experiment.controls=false experiment.stability=false "

static int64_t width_of_model(const char *path)
{
    cogmap_result *facts;
    ASSERT_OK(cogmap_file_describe(test_context(""), path, &facts, &test_error));
    return strtol(result_text(release_later(facts), "options.model.width"), NULL, 10);
}

static void step_until(cogmap_experiment *experiment, const char *stage)
{
    while (!strstr(cogmap_experiment_stage(experiment), stage))
        ASSERT_OK(cogmap_experiment_step(experiment, &test_error));
}

TEST(two_runs_into_one_folder_keep_their_files_apart_and_its_permissions)
{
    cogmap_experiment *first, *second;
    ASSERT_OK(open_experiment("trial.yaml", TRIAL, "out", SMALL, &first));
    ASSERT_OK(open_experiment("trial.yaml", NULL, "out", SMALL "model.width=8", &second));
    step_until(first, "Writing the report");
    step_until(second, "Writing the report");
    ASSERT_OK(cogmap_experiment_run(first, &test_error));
    ck_assert_int_eq(width_of_model("out/a.safetensors"), 4);

    struct stat facts;
    ck_assert(chmod("out/a.safetensors", 0600) == 0);
    ASSERT_OK(cogmap_experiment_run(second, &test_error));
    ck_assert_int_eq(width_of_model("out/a.safetensors"), 8);
    ck_assert(stat("out/a.safetensors", &facts) == 0 && (facts.st_mode & 0777) == 0600);
    ck_assert(!cm_is_folder("out/unfinished") && !cm_is_folder("out/unfinished-2"));
}

static void save_walk(const char *settings, const char *path)
{
    cogmap_environment *world;
    cogmap_dataset *walk;
    const cogmap_config *config = test_config(settings);
    ASSERT_OK(cogmap_environment_create(test_context(""), "arena", config, &world, &test_error));
    ASSERT_OK(cogmap_environment_walk(release_later(world), config, &walk, &test_error));
    ASSERT_OK(cogmap_dataset_save(release_later(walk), path, &test_error));
}

TEST(a_run_stops_before_training_if_it_would_replace_what_it_read)
{
    save_walk(SMALL "seed=1", "a.safetensors");
    save_walk(SMALL "seed=2", "b.safetensors");
    cogmap_experiment *experiment;
    ASSERT_OK(open_experiment(
        "trial.yaml", "recordings: {training: a.safetensors, test: b.safetensors}\nmodels: {a: }",
        ".", SMALL, &experiment));
    ASSERT_FAILS(cogmap_experiment_run(experiment, &test_error), COGMAP_ERROR_FILE,
                 "a.safetensors is also an input");
    ck_assert(!cm_is_file("unfinished/a.safetensors"));
    save_walk(SMALL, "b.safetensors"); // outside the run's calls, nothing is spared
}
