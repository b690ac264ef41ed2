#include "core/config.h"
#include "support/allocations.h"
#include "support/harness.h"

typedef struct {
    int64_t epochs;
    double rate;
    bool shuffle;
    int optimizer;
    cm_list bins;
    char title[CM_TEXT_CAPACITY];
} params;

static const cm_option rows[] = {
    CM_INT_OPTION(params, epochs, 200, 1, 1000, "Passes."),
    CM_REAL_OPTION(params, rate, 0.1, 0, 10, "Rate."),
    CM_BOOL_OPTION(params, shuffle, true, "Shuffle."),
    CM_CHOICE_OPTION(params, optimizer, "sgd", "sgd|adamw", "Optimiser."),
    CM_INTS_OPTION(params, bins, "[4, 3]", 1, 100, "Bins."),
    CM_TEXT_OPTION(params, title, "", "Title."),
};
static const cm_option_table table = CM_OPTION_TABLE("toy", rows);
static const cm_option_table *const tables[] = {&table, NULL};

static cogmap_config *toy_config(void)
{
    cogmap_config *config;
    ASSERT_OK(cm_config_create((cm_option_index){.tables = tables}, &config, &test_error));
    return release_later(config);
}

TEST(a_setting_beats_a_preset_which_beats_a_default)
{
    static const cm_setting preset[] = {
        {"toy.epochs", "5"}, {"toy.optimizer", "adamw"}, {NULL, NULL}};
    cogmap_config *config = toy_config();
    ASSERT_OK(cogmap_config_set(config, "toy.epochs", "1e1", &test_error));
    ASSERT_OK(cogmap_config_set(config, "toy.bins", "32,24", &test_error));
    ASSERT_OK(cogmap_config_set(config, "toy.shuffle", "False", &test_error));
    params read;
    cm_config_read(config, preset, &table, &read);
    ck_assert(read.epochs == 10 && read.optimizer == 1 && read.rate == 0.1 && !read.shuffle);
    ck_assert(read.bins.count == 2 && read.bins.values[0] == 32 && read.bins.values[1] == 24);
}

static const char *const refusals[][3] = {
    {"toy.epoch", "1", "did you mean \"toy.epochs\""},
    {"rate", "1", "did you mean \"toy.rate\""},
    {"toy.epochs", "0", "from 1 to 1000"},
    {"toy.epochs", "1.5", "whole number"},
    {"toy.rate", "nan", "from 0 to 10"},
    {"toy.rate", "0,1", "\"0,1\""},
    {"toy.optimizer", "adam", "sgd|adamw"},
    {"toy.shuffle", "", "true or false"},
    {"toy.bins", "[3, x]", "list of whole numbers"},
};

TEST_EACH(a_bad_setting_is_refused_with_its_cure, CM_COUNT(refusals))
{
    cogmap_config *config = toy_config();
    ASSERT_FAILS(cogmap_config_set(config, refusals[_i][0], refusals[_i][1], &test_error),
                 COGMAP_ERROR_OPTION, refusals[_i][2]);
    ck_assert_ptr_null(cogmap_config_get(config, refusals[_i][0]));
}

TEST(keywords_resolve_only_within_the_groups_named)
{
    cogmap_config *config = toy_config();
    ASSERT_OK(cogmap_config_set_keyword(config, "other toy", "epochs", "3", &test_error));
    ASSERT_OK(cogmap_config_set_keyword(config, "toy", "toy_rate", "2", &test_error));
    ck_assert_str_eq(cogmap_config_get(config, "toy.epochs"), "3");
    ck_assert_str_eq(cogmap_config_get(config, "toy.rate"), "2");
    ASSERT_FAILS(cogmap_config_set_keyword(config, "seed", "epochs", "4", &test_error),
                 COGMAP_ERROR_OPTION, "unknown key");

    cogmap_config *whole = test_config("");
    ASSERT_OK(cogmap_config_set_keyword(whole, "context", "threads", "2", &test_error));
    ASSERT_FAILS(cogmap_config_set_keyword(whole, "train seed", "threads", "2", &test_error),
                 COGMAP_ERROR_OPTION, "unknown key");
}

TEST(a_call_stands_for_the_groups_that_it_reads_in_their_order)
{
    cogmap_config *config = test_config("");
    const char *calls = "environment_walk trainer_create";
    ASSERT_OK(cogmap_config_set_keyword(config, calls, "frames", "30", &test_error));
    ASSERT_OK(cogmap_config_set_keyword(config, calls, "epochs", "2", &test_error));
    ck_assert_str_eq(cogmap_config_get(config, "walk.frames"), "30");
    ck_assert_str_eq(cogmap_config_get(config, "train.epochs"), "2");
    ck_assert_ptr_null(cogmap_config_get(config, "train.frames"));
    ASSERT_FAILS(cogmap_config_set_keyword(config, calls, "model.preset", "small", &test_error),
                 COGMAP_ERROR_OPTION, "unknown key");
}

TEST(every_default_of_the_library_is_a_valid_setting)
{
    cogmap_config *config = test_config("");
    cogmap_result *description;
    ASSERT_OK(cogmap_config_describe(config, &description, &test_error));
    release_later(description);
    ck_assert_uint_gt(cogmap_result_count(description), 0);
    for (size_t i = 1; i < cogmap_result_count(description); i += 4) {
        char *key = cm_arena_string(&test_arena, cogmap_result_name(description, i));
        const void *text;
        ASSERT_OK(cogmap_result_get(description, key, NULL, NULL, NULL, &text, &test_error));
        *strrchr(key, '.') = '\0';
        ASSERT_OK(cogmap_config_set(config, key, text, &test_error));
    }
}

static cogmap_status copy_config(void *config)
{
    cogmap_config *copy = NULL;
    const cogmap_status status = cogmap_config_copy(config, &copy, &test_error);
    cogmap_config_release(copy);
    return status;
}

TEST(copying_a_config_survives_failed_allocations)
{
    fail_each_allocation(copy_config, test_config("threads=2 seed=4"));
}
