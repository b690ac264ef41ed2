// Accuracy on outside data. The maps learn for less long than by default, to keep this short.
#include "core/random.h"
#include "site.h"

static cogmap_dataset *import(const char *first, const char *second)
{
    const char *paths[] = {test_data_path(first), second ? test_data_path(second) : NULL};
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_import(test_context("threads=2"), NULL, paths, second ? 2 : 1,
                                    &dataset, &test_error));
    return release_later(dataset);
}

static void assert_placed(const cogmap_map *map, const cogmap_dataset *drive,
                          const double *odometry, const char *within, double share,
                          const char *label)
{
    cogmap_result *track;
    ASSERT_OK(cogmap_map_localize(map, drive, odometry, drive->count, test_config(within), &track,
                                  &test_error));
    const double placed = test_number(release_later(track), "score.moving.share_within");
    const double misled = test_number(track, "score.all.false_tracking");
    ck_assert_msg(placed >= share && misled <= 0.01, "%s: %.3f placed, and %.3f tracking far out",
                  label, placed, misled);
}

TEST_WITH_DATA(the_rover_is_placed_within_5_m_in_its_own_light_and_in_another)
{
    const cogmap_map *map =
        make_map(import("rover/map-1", "rover/map-2"), NULL, "threads=2 map.frames=100000");
    const char *const queries[] = {"rover/query-1", "rover/query-2", "rover/query-3"};
    cm_random random = {1};
    for (size_t q = 0; q < CM_COUNT(queries); q++) {
        const cogmap_dataset *drive = import(queries[q], NULL);
        for (size_t i = 0; i < drive->count; i++) {
            const cm_step step = cm_dataset_step(drive, i);
            const double scale = 1 + 0.1 * cm_random_normal(&random);
            cm_step_store((cm_step){scale * step.ahead, scale * step.left,
                                    step.turn + cm_random_between(&random, -1, 1) * CM_DEGREE},
                          drive->odometry + 3 * i);
        }
        for (int light = 0; light < 2; light++) {
            assert_placed(map, drive, drive->odometry, "localize.within=5", 0.95, queries[q]);
            assert_placed(map, drive, NULL, "localize.within=5", 0.75, queries[q]);
            for (size_t i = 0; i < drive->count * cm_dataset_frame_size(drive); i++)
                drive->frames[i] = (uint8_t)rintf(255 * powf(drive->frames[i] / 255.F, 0.6F));
        }
    }
}

TEST_WITH_DATA(gardens_point_is_placed_within_3_frames_by_night_and_from_the_other_side)
{
    const cogmap_dataset *night = import("gardens-point/night_right", NULL);
    cogmap_dataset *left = import("gardens-point/day_left", NULL);
    const cogmap_map *map =
        make_map(import("gardens-point/day_right", NULL), NULL, "map.frames=5000");
    assert_placed(map, night, NULL, "localize.within=3", 0.95, "night");
    assert_placed(map, left, NULL, "localize.within=3", 0.95, "left");
    assert_placed(make_map(left, NULL, "map.frames=5000"), night, NULL, "localize.within=3", 0.85,
                  "left to night");
}
