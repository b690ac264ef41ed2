#include "experiments.h"

#define BRIEF "camera.size=16 walk.frames=200 map.frames=4000 map.width=4 map.places=64 "

TEST(a_localization_compares_the_beliefs_on_a_held_out_walk)
{
    const cogmap_result *result = run_experiment("kind: localization\nworld: corridor", "out",
                                                 BRIEF "experiment.test_frames=100");
    ck_assert_double_eq(test_number(result, "map.posed_frames"), 200);
    ck_assert_double_eq(test_number(result, "tracks.walk-particles.score.all.frames"), 100);
    ck_assert_str_eq(result_text(result, "tracks.walk-ddc.options.localize.belief"), "ddc");
    cogmap_result *page;
    cogmap_map *map;
    ASSERT_OK(cogmap_report_html(result, NULL, &page, &test_error));
    ck_assert(strstr(result_text(release_later(page), "html"), "The belief at frame"));
    ASSERT_OK(cogmap_map_load(test_context(""), "out/map.safetensors", &map, &test_error));
    release_later(map);
}

TEST(a_localization_takes_recordings_and_one_chosen_belief)
{
    cogmap_environment *world;
    cogmap_dataset *walk;
    ASSERT_OK(cogmap_environment_create(test_context(""), "corridor", NULL, &world, &test_error));
    ASSERT_OK(cogmap_environment_walk(
        release_later(world), test_config("camera.size=16 walk.frames=20"), &walk, &test_error));
    ASSERT_OK(cogmap_dataset_save(release_later(walk), "drive", &test_error));
    ASSERT_OK(cogmap_environment_walk(world, test_config("camera.size=16 walk.frames=20 seed=1"),
                                      &walk, &test_error));
    ASSERT_OK(cogmap_dataset_save(release_later(walk), "mapped", &test_error));
    const cogmap_result *result =
        run_experiment("kind: localization\nrecordings: {map: mapped, test: [drive, drive]}", NULL,
                       "map.frames=64 localize.belief=particles");
    ck_assert_str_eq(result_text(result, "tracks.test2-particles.label"), "drive, particles");
    ck_assert_ptr_null(result_text(result, "tracks.test1-ddc.label"));

    cogmap_experiment *experiment;
    ASSERT_FAILS(open_experiment("trial.yaml", "kind: localization\nrecordings: {map: drive}", NULL,
                                 "", &experiment),
                 COGMAP_ERROR_FORMAT, "\"test\" list");
    ASSERT_OK(open_experiment("trial.yaml",
                              "kind: localization\nrecordings: {map: [mapped, drive], test: drive}",
                              NULL, "map.frames=64", &experiment));
    ASSERT_FAILS(cogmap_experiment_run(experiment, &test_error), COGMAP_ERROR_FORMAT,
                 "drive is not held out");
}
