#include <sys/wait.h>
#include <unistd.h>

#include "ddc/fixtures.h"
#include "io/file.h"

static void step_through(cogmap_filter *filter, const test_set *set, size_t begin, size_t end)
{
    for (size_t t = begin; t < end; t++)
        ASSERT_OK(cogmap_filter_step_controlled(filter, set->observations + t, 1, set->controls + t,
                                                1, &test_error));
}

TEST_EACH(saved_mid_stream_a_filter_goes_on_identically, 3)
{
    const char *settings[] = {QUICK "ddc.noise=0.1", QUICK "ddc.memory=random",
                              QUICK "ddc.update=formal"};
    const cogmap_ddc *ddc = test_ddc("growth", settings[_i]);
    const test_set set = test_samples(test_system("growth"), 1, 30);
    cogmap_filter *original = release_later(filter_of(ddc));
    step_through(original, &set, 0, 13);
    cogmap_result *state;
    ASSERT_OK(cogmap_filter_save_state(original, &state, &test_error));
    ASSERT_OK(cogmap_ddc_save(ddc, "growth.ddc", &test_error));

    cogmap_ddc *loaded;
    ASSERT_OK(cogmap_ddc_load(test_context(""), "growth.ddc", &loaded, &test_error));
    cogmap_filter *resumed = release_later(filter_of(release_later(loaded)));
    ASSERT_OK(cogmap_filter_restore_state(resumed, array_of(release_later(state), "bytes"),
                                          side_of(state, "bytes", 0), &test_error));
    step_through(original, &set, 13, 30);
    step_through(resumed, &set, 13, 30);
    assert_same_beliefs(original, resumed);
    ck_assert_mem_eq(array_of(release_later(by_ddc(ddc, &set, true)), "covariance"),
                     array_of(release_later(by_ddc(loaded, &set, true)), "covariance"),
                     30 * (LAGS + 1) * sizeof(double));
}

static cogmap_status save_ddc_and_state(const cogmap_ddc *ddc, const cogmap_filter *filter)
{
    cogmap_result *state;
    CM_TRY(cogmap_ddc_save(ddc, "ddc", NULL));
    CM_TRY(cogmap_filter_save_state(filter, &state, NULL));
    release_later(state);
    return cm_file_write("state", array_of(state, "bytes"), side_of(state, "bytes", 0), NULL);
}

TEST(a_filter_saved_by_another_process_goes_on_identically)
{
    const test_set set = test_samples(test_system("growth"), 1, 30);
    const pid_t child = fork();
    const cogmap_ddc *ddc = test_ddc("growth", TINY "ddc.noise=0.1");
    cogmap_filter *unbroken = release_later(filter_of(ddc));
    step_through(unbroken, &set, 0, 13);
    if (child == 0)
        _exit(save_ddc_and_state(ddc, unbroken));
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);

    cogmap_ddc *loaded;
    cm_bytes state;
    ASSERT_OK(cogmap_ddc_load(test_context(""), "ddc", &loaded, &test_error));
    ASSERT_OK(cm_file_read("state", 1 << 20, &test_arena, &state, &test_error));
    cogmap_filter *resumed = release_later(filter_of(release_later(loaded)));
    ASSERT_OK(cogmap_filter_restore_state(resumed, state.data, state.size, &test_error));
    step_through(unbroken, &set, 13, 30);
    step_through(resumed, &set, 13, 30);
    assert_same_beliefs(unbroken, resumed);
}

TEST(foreign_or_damaged_bytes_are_refused)
{
    const cogmap_ddc *ddc = test_ddc("linear", TINY);
    cogmap_filter *filter = release_later(filter_of(ddc));
    cogmap_filter *other = release_later(filter_of(test_ddc("linear", TINY "ddc.ridge=3")));
    ASSERT_OK(cogmap_filter_step(other, &(double){1}, 1, &test_error));
    cogmap_result *state, *file;
    ASSERT_OK(cogmap_filter_save_state(other, &state, &test_error));
    ASSERT_OK(cogmap_ddc_save_bytes(ddc, &file, &test_error));
    const void *bytes = array_of(release_later(state), "bytes");
    const size_t size = side_of(state, "bytes", 0),
                 whole = side_of(release_later(file), "bytes", 0);
    ASSERT_FAILS(cogmap_filter_restore_state(filter, bytes, size, &test_error),
                 COGMAP_ERROR_ARGUMENT, "another DDC");
    ck_assert_int_eq(cogmap_filter_restore_state(filter, bytes, size - 1, NULL),
                     COGMAP_ERROR_FORMAT);
    assert_same_beliefs(filter, release_later(filter_of(ddc)));

    cogmap_ddc *loaded;
    uint8_t *damaged = cm_arena_copy(&test_arena, array_of(file, "bytes"), whole, 1);
    damaged[whole - 9] ^= 1;
    ck_assert_int_eq(cogmap_ddc_load_bytes(test_context(""), damaged, whole, &loaded, NULL),
                     COGMAP_ERROR_FORMAT);
    ck_assert_int_eq(cogmap_ddc_load_bytes(test_context(""), bytes, size, &loaded, NULL),
                     COGMAP_ERROR_FORMAT);
}

typedef struct {
    cogmap_context *context;
    const cogmap_ddc *ddc;
    cogmap_filter *filter;
} attempt;

static cogmap_status save_and_load(void *state)
{
    const attempt *a = state;
    cogmap_result *file = NULL, *belief = NULL;
    cogmap_ddc *loaded = NULL;
    cogmap_status status = cogmap_ddc_save_bytes(a->ddc, &file, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_ddc_load_bytes(a->context, array_of(file, "bytes"),
                                       side_of(file, "bytes", 0), &loaded, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_filter_save_state(a->filter, &belief, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_filter_restore_state(a->filter, array_of(belief, "bytes"),
                                             side_of(belief, "bytes", 0), &test_error);
    cogmap_ddc_release(loaded);
    cogmap_result_release(belief);
    cogmap_result_release(file);
    return status;
}

TEST(storage_survives_each_failed_allocation)
{
    const cogmap_ddc *ddc = test_ddc("linear", TINY);
    fail_each_allocation(save_and_load,
                         &(attempt){test_context(""), ddc, release_later(filter_of(ddc))});
}

TEST_EACH(files_of_format_1_give_what_they_gave_when_saved, test_isa_count())
{
    static const double means_and_variances[][2] = {
        {-6.3216, 75.4238}, {-5.7206, 69.0175}, {0.2383, 26.8695}, {4.1135, 36.3865}};
    cogmap_ddc *ddc;
    cm_bytes state;
    ASSERT_OK(cogmap_ddc_load(test_isa_context(_i, 1), SOURCE_ROOT "/tests/stored/ddc.safetensors",
                              &ddc, &test_error));
    ASSERT_OK(cm_file_read(SOURCE_ROOT "/tests/stored/filter_state.safetensors", 1 << 20,
                           &test_arena, &state, &test_error));
    cogmap_filter *filter = release_later(filter_of(release_later(ddc)));
    ASSERT_OK(cogmap_filter_restore_state(filter, state.data, state.size, &test_error));
    ASSERT_OK(
        cogmap_filter_step_controlled(filter, &(double){6}, 1, &(double){-7.2}, 1, &test_error));
    for (int64_t lag = -1; lag <= 2; lag++) {
        double mean, variance;
        ASSERT_OK(cogmap_filter_mean(filter, lag, &mean, 1, &test_error));
        ASSERT_OK(cogmap_filter_covariance(filter, lag, &variance, 1, &test_error));
        ck_assert_double_eq_tol(mean, means_and_variances[lag + 1][0], 1e-3);
        ck_assert_double_eq_tol(variance, means_and_variances[lag + 1][1], 1e-2);
    }
}
