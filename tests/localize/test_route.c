// Teach and repeat. The maps' networks learn nothing here, so all is found by the keyframes.
#include <stdlib.h>

#include "core/random.h"
#include "site.h"
#include "support/allocations.h"

enum {
    FRAMES = 240
};

// A walk in the forest, posed as a route often is: x counts its frames.
static cogmap_dataset *taught_route(void)
{
    cogmap_dataset *walk = take_walk("forest", "walk.frames=240 walk.speed=0.5 walk.turn_rate=6");
    for (size_t i = 0; i < FRAMES; i++)
        cm_pose_store((cm_pose){(double)i, 0, 0}, walk->poses + 3 * i);
    walk->odometry = NULL;
    return walk;
}

// Its frames in a dim, noisy and inverted light, from `first` on.
static cogmap_dataset *repeat(const cogmap_dataset *route, size_t first, size_t every,
                              bool has_times)
{
    const size_t count = (FRAMES - first) / every, size = cm_dataset_frame_size(route);
    cogmap_dataset *night;
    ASSERT_OK(cm_dataset_create(&(cm_dataset_layout){count, 32, 32, 1, .has_poses = true}, &night,
                                &test_error));
    cm_random random = {1};
    for (size_t i = 0; i < count; i++) {
        const size_t frame = first + i * every;
        for (size_t j = 0; j < size; j++)
            night->frames[i * size + j] = (uint8_t)((255 - route->frames[frame * size + j]) / 4 +
                                                    cm_random_below(&random, 8));
        cm_pose_store(cm_dataset_pose(route, frame), night->poses + 3 * i);
        night->times[i] = route->times[has_times ? frame : i];
    }
    return release_later(night);
}

static double share_near_their_frames(const cogmap_result *track, const cogmap_dataset *drive)
{
    const int64_t *frames = test_array(track, "map_frames", COGMAP_INT64, drive->count);
    double near = 0;
    for (size_t i = 0; i < drive->count; i++)
        near += fabs((double)frames[i] - drive->poses[3 * i]) <= 3;
    return near / (double)drive->count;
}

TEST_EACH(a_single_pass_is_followed_in_another_light_at_any_rate, 4)
{
    static const struct {
        size_t every;
        bool has_times;
        double share;
    } rates[] = {{1, true, 0.95}, {3, true, 0.9}, {6, true, 0.85}, {3, false, 0.7}};
    cogmap_dataset *route = taught_route(),
                   *night = repeat(route, 20, rates[_i].every, rates[_i].has_times);
    const cogmap_result *track = follow(make_map(route, NULL, TINY "map.places=2000"), night);
    ck_assert_double_gt(share_near_their_frames(track, night), rates[_i].share);
    ck_assert_double_gt(test_number(track, "fix.tracking"), 0.5);
    ck_assert_double_le(test_number(track, "score.all.false_tracking"), 0.01);
}

TEST_EACH(a_straight_route_has_a_lattice_no_finer_than_its_frames, 2)
{
    const cogmap_map *map =
        make_map(taught_route(), NULL, _i ? TINY "map.places=65536" : "map.frames=1");
    ck_assert_double_gt(test_number(describe(map), "spacing"), 1);
    ck_assert_double_lt(test_number(describe(map), "spacing"), 6);
    double pose[3], c[9];
    ASSERT_OK(cogmap_localizer_pose(new_localizer(map, ""), 0, pose, c, &test_error));
    ck_assert(c[0] * c[4] > c[1] * c[1] && c[4] > 0.25 && c[8] > 0.01);
}

// Black, white, noise, another world, and then single frames of that for ever.
TEST_EACH(frames_of_nothing_on_the_route_end_tracking_within_30, 8)
{
    cogmap_dataset *route = taught_route();
    cogmap_localizer *localizer = new_localizer(make_map(route, NULL, TINY "map.places=2000"), "");
    for (size_t i = 0; i < 100; i++)
        step_frame(localizer, route, i, false);
    ck_assert_int_eq(cogmap_localizer_fix(localizer), COGMAP_FIX_TRACKING);
    ck_assert_int_le(llabs(cogmap_localizer_map_frame(localizer) - 99), 2);

    const cogmap_dataset *strange = take_walk("corridor", "walk.frames=80");
    cm_random random = {2};
    for (size_t i = 0; _i < 3 && i < 80 * cm_dataset_frame_size(strange); i++)
        strange->frames[i] = (uint8_t)(_i < 2 ? 255 * (size_t)_i : cm_random_below(&random, 6));
    for (size_t i = 0; i < 80; i++) {
        step_frame(localizer, strange, _i > 3 ? 7 * (size_t)_i : i, false);
        ck_assert(i < 29 || cogmap_localizer_fix(localizer) != COGMAP_FIX_TRACKING);
    }
}

TEST(a_route_is_followed_with_no_allocation_and_across_saving)
{
    cogmap_dataset *route = taught_route();
    const cogmap_map *map = make_map(route, NULL, TINY "map.field_of_view=70");
    cogmap_localizer *localizers[2] = {new_localizer(map, "")};
    for (size_t half = 0; half < 2; half++) {
        const size_t before = allocation_count();
        size_t failures = 0;
        for (size_t i = 60 * half; i < 60 * (half + 1); i += 3)
            for (size_t l = 0; l <= half; l++)
                failures += cogmap_localizer_step_at(localizers[l], route->times[i],
                                                     cm_dataset_frame(route, i), 32, 32, 96,
                                                     COGMAP_PIXELS_RGB, NULL, NULL) ||
                            cogmap_localizer_map_frame(localizers[l]) < 0;
        ck_assert(allocation_count() == before && failures == 0);
        if (half == 0) {
            ASSERT_OK(cogmap_localizer_save(localizers[0], "state", &test_error));
            ASSERT_OK(cogmap_localizer_load(map, "state", &localizers[1], &test_error));
        }
    }
    assert_same_state(localizers[0], release_later(localizers[1]));
}

TEST(wild_times_poison_nothing)
{
    cogmap_dataset *route = taught_route();
    cogmap_localizer *localizer = new_localizer(make_map(route, NULL, TINY "map.places=2000"), "");
    const int64_t times[] = {INT64_MIN + 1, INT64_MAX, 0, 0, 1, -5, INT64_MIN};
    for (size_t i = 0; i < 80; i++) {
        double pose[3], covariance[9];
        const int64_t time = i >= 20 && i - 20 < CM_COUNT(times) ? times[i - 20] : route->times[i];
        ASSERT_OK(cogmap_localizer_step_at(localizer, time, cm_dataset_frame(route, i), 32, 32, 96,
                                           COGMAP_PIXELS_RGB, NULL, &test_error));
        ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, covariance, &test_error));
        ck_assert(isfinite(pose[0] + pose[2] + covariance[0] + covariance[8]));
    }
    ck_assert_int_le(llabs(cogmap_localizer_map_frame(localizer) - 79), 3);
}

TEST(a_pass_with_no_poses_is_a_map_and_its_checkpoint_keeps_the_estimates)
{
    cogmap_dataset *route = taught_route(), *night = repeat(route, 0, 1, true);
    route->poses = NULL;
    cogmap_surveyor *surveyor;
    cogmap_map *map, *resumed;
    ASSERT_OK(cogmap_surveyor_create(test_context(""), route, NULL,
                                     test_config(TINY "seed=3 map.places=2000 slam.frames=512"),
                                     &surveyor, &test_error));
    ASSERT_OK(cogmap_trainer_save(cogmap_surveyor_trainer(release_later(surveyor)), "checkpoint",
                                  &test_error));
    ASSERT_OK(cogmap_surveyor_map(surveyor, &map, &test_error));
    const cogmap_result *track = follow(release_later(map), night);
    ck_assert_double_gt(share_near_their_frames(track, night), 0.9);
    ck_assert_ptr_null(cm_result_find(track, "errors"));

    ASSERT_OK(cogmap_surveyor_load(test_context(""), "checkpoint", route, &surveyor, &test_error));
    ASSERT_OK(cogmap_surveyor_map(release_later(surveyor), &resumed, &test_error));
    assert_same_entry(follow(release_later(resumed), night), track, "poses");
}

static cogmap_dataset *part_of(const cogmap_dataset *route, size_t first, size_t count)
{
    cogmap_dataset *part;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, cm_dataset_frame(route, first), count,
                                    32, 32, COGMAP_PIXELS_RGB, route->poses + 3 * first, NULL, NULL,
                                    NULL, NULL, 0, &part, &test_error));
    return release_later(part);
}

TEST(a_map_grows_from_its_file_alone_and_through_a_checkpoint)
{
    const cogmap_dataset *route = taught_route();
    cogmap_dataset *second = part_of(route, FRAMES / 2, FRAMES / 2),
                   *night = repeat(route, 0, 1, true);
    cogmap_map *first, *whole, *resumed;
    cogmap_surveyor *surveyor;
    ASSERT_OK(
        cogmap_map_save(make_map(part_of(route, 0, FRAMES / 2), NULL, TINY), "map", &test_error));
    ASSERT_OK(cogmap_map_load(test_context(""), "map", &first, &test_error));
    ck_assert_double_lt(share_near_their_frames(follow(first, night), night), 0.55);

    ASSERT_OK(cogmap_map_extend(release_later(first), second,
                                test_config("map.frames=16 map.batch=8"), &surveyor, &test_error));
    ASSERT_OK(cogmap_trainer_save(cogmap_surveyor_trainer(release_later(surveyor)), "checkpoint",
                                  &test_error));
    ASSERT_OK(cogmap_surveyor_map(surveyor, &whole, &test_error));
    const cogmap_result *track = follow(release_later(whole), night);
    ck_assert_double_eq(test_number(describe(whole), "posed_frames"), FRAMES);
    ck_assert_double_gt(share_near_their_frames(track, night), 0.95);

    ASSERT_OK(cogmap_surveyor_load(test_context(""), "checkpoint", second, &surveyor, &test_error));
    ASSERT_OK(cogmap_surveyor_map(release_later(surveyor), &resumed, &test_error));
    assert_same_entry(follow(release_later(resumed), night), track, "covariances");

    ASSERT_FAILS(cogmap_map_extend(stored_map(""), second, NULL, &surveyor, &test_error),
                 COGMAP_ERROR_UNSUPPORTED, "no keyframes");
    second->poses_are_estimated = true;
    ASSERT_FAILS(cogmap_map_extend(first, second, NULL, &surveyor, &test_error),
                 COGMAP_ERROR_ARGUMENT, "frame of reference");
}
