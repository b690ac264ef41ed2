// Where a data set's contents came from: GNSS origins, estimates, and footage that two share.
#include "core/random.h"
#include "data/overlap.h"
#include "support/harness.h"

static cogmap_dataset *blank(size_t count, size_t side)
{
    cogmap_dataset *dataset;
    const cm_dataset_layout layout = {
        .count = count, .height = side, .width = side, .episode_count = 1, .has_poses = true};
    ASSERT_OK(cm_dataset_create(&layout, &dataset, &test_error));
    return release_later(dataset);
}

// A degree at 45 north is 111,132 m of latitude and 78,847 m of longitude.
TEST(degrees_become_metres_and_come_back)
{
    const cm_geodetic origin = {45, 179.9995};
    ck_assert_double_eq_tol(cm_geodetic_to_local(origin, (cm_geodetic){45.001, 179.9995}).y,
                            111.132, 1e-3);
    ck_assert_double_eq_tol(cm_geodetic_to_local(origin, (cm_geodetic){45, -179.9995}).x, 78.847,
                            1e-3);
    const cm_geodetic far =
        cm_local_to_geodetic(origin, cm_geodetic_to_local(origin, (cm_geodetic){44.5, 179}));
    ck_assert(fabs(far.latitude - 44.5) < 1e-9 && fabs(far.longitude - 179) < 1e-9);
}

TEST(joined_data_sets_share_the_first_origin_and_keep_their_marks_when_saved)
{
    cogmap_dataset *parts[] = {blank(1, 1), blank(1, 1)}, *joined, *loaded;
    parts[0]->origin = (cm_geodetic){45, 7};
    parts[1]->origin = (cm_geodetic){45.001, 7};
    parts[1]->poses[0] = 3, parts[1]->poses_are_estimated = true;
    ASSERT_OK(cogmap_dataset_concatenate(
        test_context(""), NULL, (const cogmap_dataset *const *)parts, 2, &joined, &test_error));
    ASSERT_OK(cogmap_dataset_save(release_later(joined), "a", &test_error));
    ASSERT_OK(cogmap_dataset_load(test_context(""), "a", &loaded, &test_error));
    release_later(loaded);
    ck_assert(loaded->poses_are_estimated && loaded->origin.latitude == 45);
    ck_assert(fabs(loaded->poses[3] - 3) < 1e-3 && fabs(loaded->poses[4] - 111.132) < 1e-3);
}

static cogmap_dataset *footage(size_t count, uint64_t seed)
{
    cogmap_dataset *dataset = blank(count, 12);
    cm_random random = cm_random_seeded(seed, "footage", 0);
    for (size_t i = 0; i < count * cm_dataset_frame_size(dataset); i++)
        dataset->frames[i] = (uint8_t)cm_random_below(&random, 256);
    return dataset;
}

static size_t shared(const cogmap_dataset *training, const cogmap_dataset *test)
{
    size_t count;
    ASSERT_OK(cm_count_shared_frames(test_context(""), training, test, &count, &test_error));
    return count;
}

TEST(footage_is_known_again_wherever_it_lies_resized_or_compressed)
{
    cogmap_dataset *training = footage(200, 1), *test = footage(150, 2), *enlarged;
    const size_t size = cm_dataset_frame_size(test);
    for (size_t i = 0; i < 30; i++) { // both wait at the same start
        memcpy(cm_dataset_frame(training, i + 1), training->frames, size);
        memcpy(cm_dataset_frame(test, i), training->frames, size);
    }
    ck_assert_uint_eq(shared(training, test), 0);
    memcpy(cm_dataset_frame(test, 32), cm_dataset_frame(training, 63), 9 * size);
    ck_assert_uint_eq(shared(training, test), 9);
    memcpy(cm_dataset_frame(test, 32), cm_dataset_frame(training, 63), 112 * size);
    ASSERT_OK(cm_dataset_join(test_context(""), (const cogmap_dataset *[]){test}, 1, 48, 48,
                              &enlarged, &test_error));
    ck_assert_uint_eq(shared(training, release_later(enlarged)), 112);
    for (size_t i = 0; i < test->count * size; i++) // a second exposure, with a sensor's noise
        test->frames[i] ^= 3;
    ck_assert_uint_eq(shared(training, test), 0);
    for (size_t i = 0; i < test->count * size; i++) // a copy, whose errors blocks of pixels share
        test->frames[i] = (uint8_t)CM_CLAMP((test->frames[i] ^ 3) + (i / 12 % 2 ? 2 : -2), 0, 255);
    ck_assert_uint_eq(shared(training, test), 112);
    memset(cm_dataset_frame(test, 80), 0, 70 * size); // two drives may be as alike for a while
    ck_assert_uint_eq(shared(training, test), 0);
}

TEST(a_grey_cameras_second_exposure_is_no_copy)
{
    cogmap_dataset *first = footage(120, 1), *second = footage(120, 1);
    for (size_t i = 0; i < 120 * cm_dataset_frame_size(first); i++)
        second->frames[i] = first->frames[i] = first->frames[i - i % 3];
    ck_assert_uint_eq(shared(first, second), 120);
    for (size_t i = 0; i < 120 * cm_dataset_frame_size(first); i++)
        second->frames[i] ^= 3;
    ck_assert_uint_eq(shared(first, second), 0);
}
