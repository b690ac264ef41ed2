// Refusals, saved states and the real-time contract.
#include <sys/wait.h>
#include <unistd.h>

#include "site.h"
#include "support/allocations.h"

TEST_EACH(a_refused_call_leaves_the_localizer_unchanged, BELIEFS)
{
    const cogmap_dataset *drive = drive_from(7, 6);
    const cogmap_map *map = stored_map("");
    cogmap_localizer *clean = new_localizer(map, belief_setting(_i));
    cogmap_localizer *disturbed = new_localizer(map, belief_setting(_i));
    step_frames(clean, drive, 0, 6);
    step_frames(disturbed, drive, 0, 3);
    const double poisons[] = {INFINITY, 1e256, NAN};
    for (size_t i = 0; i < 3 * CM_COUNT(poisons); i++) {
        double bad[3] = {0};
        bad[i % 3] = poisons[i / 3];
        ASSERT_FAILS(cogmap_localizer_step(disturbed, drive->frames, 32, 32, 96, COGMAP_PIXELS_RGB,
                                           bad, &test_error),
                     COGMAP_ERROR_ARGUMENT, "odometry");
        if (!isnan(bad[2])) // which is any heading
            ASSERT_FAILS(cogmap_localizer_hint(disturbed, bad, 1, 1, &test_error),
                         COGMAP_ERROR_ARGUMENT, "hint");
        ASSERT_FAILS(cogmap_localizer_hint(disturbed, drive->poses, poisons[i / 3], 1, &test_error),
                     COGMAP_ERROR_ARGUMENT, "deviations");
    }
    ASSERT_FAILS(cogmap_localizer_hint(disturbed, drive->poses, 1, -1, &test_error),
                 COGMAP_ERROR_ARGUMENT, "deviations");
    ASSERT_FAILS(cogmap_localizer_step(disturbed, drive->frames, 32, 32, 95, COGMAP_PIXELS_RGB,
                                       NULL, &test_error),
                 COGMAP_ERROR_ARGUMENT, "stride");
    double pose[3];
    ASSERT_FAILS(cogmap_localizer_pose(disturbed, 65, pose, NULL, &test_error),
                 COGMAP_ERROR_ARGUMENT, "localize.lags");
    ASSERT_FAILS(cogmap_localizer_pose(disturbed, -1, pose, NULL, &test_error),
                 COGMAP_ERROR_ARGUMENT, "lag -1");
    ASSERT_OK(cogmap_localizer_pose(disturbed, 2, pose, NULL, &test_error));
    step_frames(disturbed, drive, 3, 6);
    assert_same_state(clean, disturbed);
}

TEST_EACH(the_wildest_odometry_that_is_accepted_poisons_nothing, BELIEFS)
{
    const cogmap_dataset *drive = drive_from(7, 40);
    cogmap_localizer *localizer = new_localizer(stored_map(""), belief_setting(_i));
    step_frames(localizer, drive, 0, 5);
    for (int i = 0; i < 5; i++) {
        double pose[3], covariance[9];
        ASSERT_OK(cogmap_localizer_step(localizer, drive->frames, 32, 32, 96, COGMAP_PIXELS_RGB,
                                        (double[]){3e5, -3e5, 9e5}, &test_error));
        ASSERT_OK(cogmap_localizer_pose(localizer, i, pose, covariance, &test_error));
        ck_assert(isfinite(pose[0] + pose[1] + pose[2] + covariance[0] + covariance[8]));
    }
    step_frames(localizer, drive, 5, 40);
    ck_assert_double_lt(present_error(localizer, drive, 39), 1);
}

TEST_EACH(a_state_saved_by_another_process_goes_on_identically, BELIEFS)
{
    const cogmap_dataset *drive = drive_from(1.3, 12);
    const cogmap_map *map = stored_map("");
    cogmap_localizer *unbroken = new_localizer(map, belief_setting(_i)), *resumed;
    const pid_t child = fork();
    step_frames(unbroken, drive, 0, 4);
    if (child == 0)
        _exit(cogmap_localizer_save(unbroken, "state", NULL));
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    ASSERT_OK(cogmap_localizer_load(stored_map(""), "state", &resumed, &test_error));
    release_later(resumed);
    ck_assert_int_eq(cogmap_localizer_fix(resumed), cogmap_localizer_fix(unbroken));
    ck_assert_double_eq(present_error(resumed, drive, 3), present_error(unbroken, drive, 3));
    step_frames(unbroken, drive, 4, 12);
    step_frames(resumed, drive, 4, 12);
    assert_same_state(unbroken, resumed);
}

TEST_EACH(a_reset_localizer_is_a_new_one, BELIEFS)
{
    const cogmap_dataset *drive = drive_from(7, 6);
    const cogmap_map *map = stored_map("");
    cogmap_localizer *used = new_localizer(map, belief_setting(_i));
    step_frames(used, drive, 0, 6);
    cogmap_localizer_reset(used);
    assert_same_state(used, new_localizer(map, belief_setting(_i)));
}

// It was saved after three frames of drive_from(13.3), in the second red room.
TEST(the_stored_state_still_loads_and_goes_on)
{
    const cogmap_dataset *drive = drive_from(13.3, 11);
    cogmap_localizer *localizer;
    ASSERT_OK(cogmap_localizer_load(stored_map(""), STORED "localizer.safetensors", &localizer,
                                    &test_error));
    release_later(localizer);
    ck_assert_int_eq(cogmap_localizer_steps(localizer), 3);
    step_frames(localizer, drive, 3, 11);
    double pose[3];
    ASSERT_OK(cogmap_localizer_pose(localizer, 10, pose, NULL, &test_error));
    ck_assert_double_lt(corridor_distance(pose, drive->poses), 1);
}

// A camera at a hundredth of the loop's rate, so that this is quick even under emulation.
TEST_EACH(ten_thousand_localizer_steps_allocate_nothing, BELIEFS)
{
    const cogmap_dataset *drive = drive_from(7, 100);
    cogmap_localizer *localizer = new_localizer(
        stored_map(""), _i ? "localize.belief=ddc localize.units=64" : "localize.particles=32");
    double odometry[3] = {0.01}, pose[3], rows[4];
    size_t count, failures = 0;
    const size_t before = allocation_count();
    for (size_t i = 0; i < 10000; i++) {
        const uint8_t *frame = i % 100 ? NULL : cm_dataset_frame(drive, i / 100);
        failures += cogmap_localizer_step(localizer, frame, 32, 32, 96, COGMAP_PIXELS_RGB,
                                          i % 1000 ? odometry : NULL, NULL) ||
                    cogmap_localizer_pose(localizer, frame ? 64 : 0, pose, NULL, NULL) ||
                    cogmap_localizer_hypotheses(localizer, 0, rows, 1, &count, NULL);
    }
    failures += cogmap_localizer_hint(localizer, pose, 1, 1, NULL);
    cogmap_localizer_reset(localizer);
    ck_assert_uint_eq(allocation_count(), before);
    ck_assert_uint_eq(failures, 0);
}

typedef struct {
    const cogmap_map *map;
    const cogmap_config *config;
} recipe;

static cogmap_status create_save_and_load(void *state)
{
    const recipe *r = state;
    cogmap_localizer *first = NULL, *second = NULL;
    cogmap_result *saved = NULL;
    cogmap_status status = cogmap_localizer_create(r->map, r->config, &first, NULL);
    if (status == COGMAP_OK)
        status = cogmap_localizer_save_bytes(first, &saved, NULL);
    if (status == COGMAP_OK)
        status = cogmap_localizer_load_bytes(r->map, saved->entries->data, saved->entries->count,
                                             &second, NULL);
    cogmap_localizer_release(first);
    cogmap_localizer_release(second);
    cogmap_result_release(saved);
    return status;
}

TEST_EACH(a_localizer_survives_each_failed_allocation, BELIEFS)
{
    cogmap_config *config = test_config(belief_setting(_i));
    ASSERT_OK(cogmap_config_set(config, "localize.lags", "0", &test_error));
    fail_each_allocation(create_save_and_load, &(recipe){stored_map(""), config});
}
