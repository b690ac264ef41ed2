#include "io/yaml.h"
#include "support/allocations.h"
#include "support/harness.h"

static cogmap_status load(cogmap_config *config, const char *text)
{
    test_write_file("a.yaml", text, strlen(text));
    return cogmap_config_load(config, "a.yaml", &test_error);
}

TEST(options_read_alike_however_the_yaml_is_spelled)
{
    static const char *const spellings[] = {
        "seed: 7\ncamera:\n  size: [7, 9]\n",
        "\xef\xbb\xbf# a note\r\n---\r\ncamera.size:\r\n- 7\r\n- 9\r\n\r\nseed: '7'\r\n---\r\n",
        "{\"seed\": &n 7, \"camera\": {\"size\": [*n, 9]}}",
        "seed: 7\rtable:\r#  x: east\rcamera.size: [7,9]",
    };
    for (size_t i = 0; i < CM_COUNT(spellings); i++) {
        cogmap_config *config = test_config("");
        ASSERT_OK(load(config, spellings[i]));
        ck_assert_str_eq(cogmap_config_get(config, "seed"), "7");
        ck_assert_str_eq(cogmap_config_get(config, "camera.size"), "[7, 9]");
    }
    ASSERT_OK(load(test_config(""), "# nothing\n"));
}

TEST(a_mistake_in_yaml_is_placed_and_sets_nothing)
{
    static const struct {
        const char *text;
        cogmap_status status;
        const char *words;
    } cases[] = {
        {"seed: 1\ncamera:\n  sise: 3\n", COGMAP_ERROR_OPTION,
         "a.yaml:3: unknown key \"camera.sise\"; did you mean \"camera.size\"?"},
        {"seed: 1\nthreads: -1\n", COGMAP_ERROR_OPTION, "a.yaml:2: threads is \"-1\""},
        {"seed: 1\nseed: 2\n", COGMAP_ERROR_FORMAT, "a.yaml:2: \"seed\" is also on line 1"},
        {"camera.size: 1\ncamera: {size: 2}\n", COGMAP_ERROR_FORMAT, "also on line 1"},
        {"seed: \"1\\0\"\n", COGMAP_ERROR_FORMAT, "NUL"},
        {"seed: 1\n---\nseed: 2\n", COGMAP_ERROR_FORMAT, "second document"},
        {"camera:\n\tsize: 2\n", COGMAP_ERROR_FORMAT, "not tabs"},
        {"seed:\u00a01\n", COGMAP_ERROR_FORMAT, "no-break space"},
        {"threads: 1\nseed:\u00a01\n", COGMAP_ERROR_FORMAT, "no-break space"},
        {"seed: \xe9\n\n", COGMAP_ERROR_FORMAT, "UTF-8"},
        {"seed:\n", COGMAP_ERROR_OPTION, "seed is \"\""},
        {"seed: 1\ncamra:\n  size: 3\n", COGMAP_ERROR_OPTION,
         "a.yaml:2: unknown key \"camra\"; did you mean \"camera\"?"},
        {"camra: {a: {}}\n", COGMAP_ERROR_OPTION, "unknown key \"camra\""},
        {"camera: 32\n", COGMAP_ERROR_FORMAT, "camera must be lines of"},
        {"seed: {}\n", COGMAP_ERROR_FORMAT, "seed must be a single value"},
        {"- seed\n", COGMAP_ERROR_FORMAT, "not a list"},
        {"seed: [[1]]\n", COGMAP_ERROR_FORMAT, "a single value"},
        {"[a]: 1\n", COGMAP_ERROR_FORMAT, "a key must be"},
        {"seed: &a [*a]\n", COGMAP_ERROR_FORMAT, "no finished value"},
    };
    for (size_t i = 0; i < CM_COUNT(cases); i++) {
        cogmap_config *config = test_config("");
        ASSERT_FAILS(load(config, cases[i].text), cases[i].status, cases[i].words);
        ck_assert_ptr_null(cogmap_config_get(config, "seed"));
    }
}

// `pattern` is written for each number up to `count`, with that number and the one before.
static void assert_over_limit(const char *first, const char *pattern, int count, const char *words)
{
    cm_text text = {.arena = &test_arena};
    cm_text_printf(&text, "%s", first);
    for (int i = 1; i <= count; i++)
        cm_text_printf(&text, pattern, i, i - 1);
    ASSERT_FAILS(load(test_config(""), text.data), COGMAP_ERROR_FORMAT, words);
}

TEST(yaml_over_a_limit_is_refused)
{
    assert_over_limit("a: ", "[", 100000, "32 levels");
    assert_over_limit("a: &a0 1\n", "a%1$d: &a%1$d [*a%2$d]\n", 40, "32 levels");
    assert_over_limit("a: &a0 1\n", "a%1$d: &a%1$d [*a%2$d, *a%2$d, *a%2$d]\n", 25,
                      "500000 values");
    assert_over_limit("", "a%d: 1\n", 501, "500 keys");
    assert_over_limit("a:\n", "- &a%d 1\n", 501, "500 anchors");
    assert_over_limit("\n", "%%TAG !a%d! x\n", 501, "500 lines that start with %");
    assert_over_limit("seed:\n", "- %d\n", 501, "too long");
}

typedef struct {
    double radius;
    cm_list centre;
} shape_params;

TEST(a_mapping_fills_a_table_and_leaves_listed_keys_to_the_caller)
{
    static const cm_option rows[] = {CM_REAL_OPTION(shape_params, radius, 1, 0, 9, ""),
                                     CM_REALS_OPTION(shape_params, centre, "[0]", 0, 9, "")};
    const cm_option_table table = CM_OPTION_TABLE("shape", rows);
    static const char text[] = "centre: [1, 2.5]\nblock: stone\n";
    const cm_yaml *root;
    ASSERT_OK(cm_yaml_parse("w", text, strlen(text), &test_arena, &root, &test_error));
    shape_params params = {.radius = 4};
    ASSERT_OK(
        cm_yaml_read_options(root, (const char *[]){"block", NULL}, &table, &params, &test_error));
    ck_assert(params.radius == 4 && params.centre.count == 2 && params.centre.values[1] == 2.5);
    ASSERT_FAILS(cm_yaml_check_keys(root, (const char *[]){"centre", "blocks", NULL}, &test_error),
                 COGMAP_ERROR_OPTION, "w:2: unknown key \"block\"; did you mean \"blocks\"?");
    ASSERT_OK(cm_yaml_parse("w", "modles: a", 9, &test_arena, &root, &test_error));
    ASSERT_FAILS(
        cm_yaml_apply(root, (const char *[]){"models", NULL}, test_config(""), &test_error),
        COGMAP_ERROR_OPTION, "did you mean \"models\"?");
}

static cogmap_status load_into_new_config(void *path)
{
    cogmap_config *config;
    CM_TRY(cogmap_config_create(&config, &test_error));
    const cogmap_status status = cogmap_config_load(config, path, &test_error);
    cogmap_config_release(config);
    return status;
}

TEST(loading_yaml_survives_failed_allocations)
{
    ASSERT_OK(load(test_config(""), "seed: &n 7\ncamera: {size: [*n, 9]}\n"));
    fail_each_allocation(load_into_new_config, "a.yaml");
}

TEST(null_leaves_an_option_unset)
{
    static const char text[] = "import: {poses: null, frames: 'null'}\nseed: ~\ntrain: NULL\n";
    cogmap_config *config = test_config("");
    test_write_file("a.yaml", text, strlen(text));
    ASSERT_OK(cogmap_config_load(config, "a.yaml", &test_error));
    ck_assert(!cogmap_config_get(config, "import.poses") && !cogmap_config_get(config, "seed"));
    ck_assert_str_eq(cogmap_config_get(config, "import.frames"), "null");
    test_write_file("a.yaml", "train: [null]", 13);
    ASSERT_FAILS(cogmap_config_load(config, "a.yaml", &test_error), COGMAP_ERROR_FORMAT,
                 "a.yaml:1: null is no value");
}
