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

// The share of moving frames within the tolerance. At most 1 % may be tracking and far out.
static double share_placed(const cogmap_map *map, const cogmap_dataset *drive,
                           const double *odometry, const char *within)
{
    cogmap_result *track;
    ASSERT_OK(cogmap_map_localize(map, drive, odometry, drive->count, test_config(within), &track,
                                  &test_error));
    ck_assert_double_le(test_number(release_later(track), "score.all.false_tracking"), 0.01);
    return test_number(track, "score.moving.share_within");
}

// One drive's share varies by 10 points from seed to seed, so the three are taken together.
TEST_WITH_DATA(the_rover_is_placed_within_5_m_in_its_own_light_and_in_another)
{
    const cogmap_map *map =
        make_map(import("rover/map-1", "rover/map-2"), NULL, "threads=2 map.frames=100000");
    const char *const queries[] = {"rover/query-1", "rover/query-2", "rover/query-3"};
    cm_random random = {1};
    double alone[2] = {0}, helped[2] = {0};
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
            helped[light] += share_placed(map, drive, drive->odometry, "localize.within=5") / 3;
            alone[light] += share_placed(map, drive, NULL, "localize.within=5") / 3;
            for (size_t i = 0; i < drive->count * cm_dataset_frame_size(drive); i++)
                drive->frames[i] = (uint8_t)rintf(255 * powf(drive->frames[i] / 255.F, 0.6F));
        }
    }
    ck_assert_double_ge(fmin(helped[0], helped[1]), 0.95);
    ck_assert_double_ge(fmin(alone[0], alone[1]), 0.75);
}

TEST_WITH_DATA(gardens_point_is_placed_within_3_frames_by_night_and_from_the_other_side)
{
    const cogmap_dataset *night = import("gardens-point/night_right", NULL);
    cogmap_dataset *left = import("gardens-point/day_left", NULL);
    const cogmap_map *map =
        make_map(import("gardens-point/day_right", NULL), NULL, "map.frames=5000");
    ck_assert_double_ge(share_placed(map, night, NULL, "localize.within=3"), 0.95);
    ck_assert_double_ge(share_placed(map, left, NULL, "localize.within=3"), 0.95);

    // Both changes at once, where look-alikes hold the route back.
    map = make_map(left, NULL, "map.frames=5000");
    ck_assert_double_ge(share_placed(map, night, NULL, "localize.within=3"), 0.8);
}
