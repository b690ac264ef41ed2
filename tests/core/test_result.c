#include "core/result.h"
#include "support/harness.h"

TEST(a_merged_result_outlives_its_source)
{
    cogmap_result *inner, *outer;
    ASSERT_OK(cm_result_create(&inner, &test_error));
    ASSERT_OK(cm_result_create(&outer, &test_error));
    const float values[] = {1, 2, 3, 4, 5, 6};
    cm_result_copy(inner, "map", values, COGMAP_FLOAT32, CM_SHAPE(2, 3));
    cm_result_integer(inner, "count", 6);
    cm_result_integer(inner, "count", 7);
    cm_result_merge(release_later(outer), "fields", inner);
    cogmap_result_release(inner);

    size_t rank, shape[COGMAP_MAX_RANK];
    ASSERT_OK(cogmap_result_get(outer, "fields.map", NULL, &rank, shape, NULL, &test_error));
    ck_assert(rank == 2 && shape[0] == 2 && shape[1] == 3);
    const float *map = test_array(outer, "fields.map", COGMAP_FLOAT32, 6);
    for (size_t i = 0; i < 6; i++)
        ck_assert_float_eq(map[i], values[i]);
    ck_assert_double_eq(test_number(outer, "fields.count"), 7);
    ck_assert_uint_eq(cogmap_result_count(outer), 2);

    double value;
    ASSERT_FAILS(cogmap_result_number(outer, "cont", &value, &test_error), COGMAP_ERROR_ARGUMENT,
                 "fields.count");
    ASSERT_FAILS(cogmap_result_number(outer, "fields.map", &value, &test_error),
                 COGMAP_ERROR_ARGUMENT, "not a single number");
}

TEST(an_array_too_large_to_count_is_out_of_memory)
{
    cogmap_result *result, *finished = NULL;
    ASSERT_OK(cm_result_create(&result, &test_error));
    ck_assert_ptr_null(cm_result_array(result, "vast", COGMAP_FLOAT64, CM_SHAPE(SIZE_MAX / 2, 4)));
    ASSERT_FAILS(cm_result_finish(result, COGMAP_OK, &finished, &test_error), COGMAP_ERROR_MEMORY,
                 "memory");
    ck_assert_ptr_null(finished);
}
