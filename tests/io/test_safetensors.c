#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/random.h"
#include "io/container.h"
#include "support/allocations.h"
#include "support/harness.h"

typedef struct {
    int64_t depth;
    double rate;
} net_params;

static const cm_option net_rows[] = {CM_INT_OPTION(net_params, depth, 2, 1, 9, ""),
                                     CM_REAL_OPTION(net_params, rate, 0.5, 0, 1, "")};
static const cm_option_table net_options = CM_OPTION_TABLE("net", net_rows);
static const float weights[] = {1, 2, 3, 4, 5, 6};

// The narrow types come first, and the file knows only the first of the options.
static cogmap_status build(cm_section *file)
{
    CM_TRY(cm_container_create("map", file, &test_error));
    const cm_section network = cm_within(*file, "network");
    cm_put_tensor(*file, "mask", "abc", COGMAP_UINT8, CM_SHAPE(3));
    cm_put_tensor(*file, "nothing", NULL, COGMAP_FLOAT32, CM_SHAPE(0, 2));
    cm_put_tensor(network, "weight", weights, COGMAP_FLOAT32, CM_SHAPE(2, 3));
    double *scale = cm_put_new_tensor(network, "scale", COGMAP_FLOAT64, 0, NULL);
    if (scale)
        *scale = 0.25;
    cm_put_options(network, &(cm_option_table){"net", net_rows, 1}, &(net_params){7, 0.1});
    cm_put_integer(*file, "steps", INT64_MAX);
    cm_put_real(*file, "loss", 0.1);
    return COGMAP_OK;
}

static cm_bytes saved_bytes(cm_section file)
{
    cogmap_result *result;
    ASSERT_OK(cm_container_save_bytes(file, &result, &test_error));
    const cm_entry *bytes = cm_result_find(release_later(result), "bytes");
    return (cm_bytes){bytes->data, bytes->count};
}

static cm_bytes sample(void)
{
    cm_section file;
    ASSERT_OK(build(&file));
    return saved_bytes(file);
}

static cogmap_status try_open(cm_bytes bytes, const char *kind)
{
    cm_section file;
    test_write_file("a.map", bytes.data, bytes.size);
    CM_TRY(cm_container_open(NULL, "a.map", kind, &file, &test_error));
    cm_release(file.container);
    return COGMAP_OK;
}

TEST(a_nested_object_reads_back_and_missing_options_take_their_defaults)
{
    const cm_bytes bytes = sample();
    cm_section file;
    ASSERT_OK(cm_container_open_bytes(bytes.data, bytes.size, "map", &file, &test_error));
    release_later(file.container);
    const cm_section network = cm_within(file, "network");
    float copy[6];
    const double *scale;
    net_params params;
    int64_t steps;
    double loss;
    ASSERT_OK(cm_copy_tensor(network, "weight", copy, COGMAP_FLOAT32, CM_SHAPE(2, 3), &test_error));
    ASSERT_OK(cm_get_tensor(network, "scale", &scale, COGMAP_FLOAT64, 0, NULL, &test_error));
    ASSERT_OK(cm_get_options(network, &net_options, &params, &test_error));
    ASSERT_OK(cm_get_integer(file, "steps", 0, INT64_MAX, &steps, &test_error));
    ASSERT_OK(cm_get_real(file, "loss", &loss, &test_error));
    ck_assert_mem_eq(copy, weights, sizeof weights);
    ck_assert((uintptr_t)scale % 8 == 0 && *scale == 0.25);
    ck_assert(params.depth == 7 && params.rate == 0.5 && steps == INT64_MAX && loss == 0.1);

    ASSERT_FAILS(
        cm_copy_tensor(network, "weight", copy, COGMAP_FLOAT32, CM_SHAPE(3, 2), &test_error),
        COGMAP_ERROR_FORMAT, "\"network.weight\" is F32 [2, 3]; it must be F32 [3, 2]");
    ASSERT_FAILS(cm_get_tensor(file, "scale", &scale, COGMAP_FLOAT64, 0, NULL, &test_error),
                 COGMAP_ERROR_FORMAT, "lacks the tensor \"scale\"");
    ASSERT_FAILS(cm_get_integer(file, "steps", 0, 9, &steps, &test_error), COGMAP_ERROR_FORMAT,
                 "from 0 to 9");
    ASSERT_FAILS(cm_get_real(network, "loss", &loss, &test_error), COGMAP_ERROR_FORMAT, "missing");
    const cm_option narrower[] = {CM_INT_OPTION(net_params, depth, 2, 1, 3, "")};
    ASSERT_FAILS(
        cm_get_options(network, &(cm_option_table){"net", narrower, 1}, &params, &test_error),
        COGMAP_ERROR_FORMAT, "net.depth is \"7\"");
}

TEST(every_flipped_bit_and_every_cut_is_refused_with_the_file_named)
{
    const cm_bytes bytes = sample();
    uint8_t *data = (uint8_t *)bytes.data;
    ASSERT_OK(try_open(bytes, "map"));
    for (size_t bit = 0; bit < 8 * bytes.size; bit++) {
        data[bit / 8] ^= 1 << bit % 8;
        cm_section file;
        ASSERT_FAILS(bit % 9 ? cm_container_open_bytes(data, bytes.size, "map", &file, &test_error)
                             : try_open(bytes, "map"),
                     COGMAP_ERROR_FORMAT, bit % 9 ? "in memory: " : "a.map: ");
        data[bit / 8] ^= 1 << bit % 8;
    }
    for (size_t size = 0; size < bytes.size; size += 3)
        ASSERT_FAILS(try_open((cm_bytes){data, size}, "map"), COGMAP_ERROR_FORMAT, "a.map: ");
}

TEST(a_newer_format_and_another_kind_say_so)
{
    cm_section file;
    ASSERT_FAILS(try_open(sample(), "model"), COGMAP_ERROR_FORMAT,
                 "a.map: holds a map, where a model is needed");
    ASSERT_OK(build(&file));
    cm_put_integer(file, "format_version", 2);
    ASSERT_FAILS(try_open(saved_bytes(file), "map"), COGMAP_ERROR_FORMAT,
                 "a.map: is in format 2, and this cogmap reads up to 1");
}

TEST(what_the_format_cannot_hold_is_not_saved)
{
    cm_section file;
    ASSERT_OK(build(&file));
    cm_put_text(file, "name", "caf\xe9");
    ASSERT_FAILS(cm_container_save(file, NULL, "a.map", &test_error), COGMAP_ERROR_ARGUMENT,
                 "UTF-8");
    ASSERT_OK(build(&file));
    cm_put_tensor(file, "mask", "a", COGMAP_UINT8, CM_SHAPE(1));
    ASSERT_FAILS(cm_container_save(file, NULL, "a.map", &test_error), COGMAP_ERROR_ARGUMENT, "two");
    ck_assert(access("a.map", F_OK) != 0);
}

static cogmap_status save_filled(cogmap_context *context, uint8_t value)
{
    enum {
        SIZE = 2500000 // several blocks of the checksum
    };
    cm_section file;
    CM_TRY(cm_container_create("map", &file, &test_error));
    memset(cm_put_new_tensor(file, "values", COGMAP_UINT8, CM_SHAPE(SIZE)), value, SIZE);
    return cm_container_save(file, context, "a.map", &test_error);
}

TEST(a_process_killed_while_it_saves_leaves_a_file_that_opens)
{
    cogmap_context *context = test_context("threads=2");
    cm_random random = cm_random_seeded(1, "kill", 0);
    ASSERT_OK(save_filled(context, 0));
    for (int trial = 0; trial < 25; trial++) {
        const pid_t child = fork();
        ck_assert(child >= 0);
        if (child == 0) {
            for (uint8_t value = 1; save_filled(NULL, value) == COGMAP_OK;)
                value++;
            _exit(1);
        }
        int status;
        usleep((useconds_t)cm_random_below(&random, 20000));
        ck_assert(kill(child, SIGKILL) == 0 && waitpid(child, &status, 0) == child);
        ck_assert(WIFSIGNALED(status));
        cm_section file;
        ASSERT_OK(cm_container_open(context, "a.map", "map", &file, &test_error));
        cm_release(file.container);
    }
}

static cogmap_status save_and_open(void *unused)
{
    (void)unused;
    cm_section file;
    cogmap_result *result;
    CM_TRY(build(&file));
    CM_TRY(cm_container_save_bytes(file, &result, &test_error));
    const cm_entry *bytes = cm_result_find(result, "bytes");
    const cogmap_status status =
        cm_container_open_bytes(bytes->data, bytes->count, "map", &file, &test_error);
    cm_release(result);
    if (status == COGMAP_OK)
        cm_release(file.container);
    return status;
}

TEST(containers_survive_failed_allocations)
{
    fail_each_allocation(save_and_open, NULL);
}

static void *no_memory(size_t size)
{
    (void)size;
    errno = ENOMEM;
    return NULL;
}

TEST(a_sound_file_is_not_called_damaged_when_jansson_runs_out_of_memory)
{
    cm_section file;
    ASSERT_OK(build(&file));
    const cm_bytes bytes = saved_bytes(file);
    json_set_alloc_funcs(no_memory, free);
    ASSERT_FAILS(cm_container_open_bytes(bytes.data, bytes.size, "map", &file, &test_error),
                 COGMAP_ERROR_MEMORY, "out of memory");
    json_set_alloc_funcs(malloc, free);
}
