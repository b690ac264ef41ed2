#include <jansson.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/result.h"
#include "io/file.h"
#include "io/path.h"
#include "support/allocations.h"
#include "support/harness.h"

static cogmap_result *new_result(void)
{
    cogmap_result *result;
    ASSERT_OK(cm_result_create(&result, &test_error));
    return release_later(result);
}

static cogmap_result *small_result(double error)
{
    cogmap_result *result = new_result();
    cm_result_real(result, "linear.mean_error", error);
    cm_result_copy(result, "rate_maps", (double[]){1, 2, NAN, 4}, COGMAP_FLOAT64,
                   CM_SHAPE(1, 2, 2));
    return result;
}

static const char *html_of(const cogmap_result *result, const char *title)
{
    cogmap_result *page;
    ASSERT_OK(cogmap_report_html(result, title, &page, &test_error));
    return cm_result_find(release_later(page), "html")->data;
}

static const char *read_text(const char *path)
{
    cm_bytes contents;
    ASSERT_OK(cm_file_read(path, 1 << 24, &test_arena, &contents, &test_error));
    return (const char *)contents.data;
}

TEST(a_section_appears_only_with_its_entries)
{
    ck_assert(!strstr(html_of(new_result(), NULL), "Place fields"));
    const char *html = html_of(small_result(1.25), NULL);
    ck_assert(strstr(html, ">Place fields</h2>") && strstr(html, "<td>1.25</td>"));
    ck_assert(!strstr(html, "Vector navigation") && !strstr(html, "odometry"));
}

TEST_EACH(a_loop_is_drawn_along_the_axis_that_wraps, 2)
{
    enum {
        FRAMES = 20
    };
    const float latents[FRAMES] = {0};
    double positions[2 * FRAMES];
    for (size_t i = 0; i < CM_COUNT(positions); i++)
        positions[i] = (double)i / 2;
    cogmap_analyzer *analyzer;
    cogmap_result *scores;
    ASSERT_OK(cogmap_analyzer_create(
        test_context(""), test_config(_i ? "analysis.period=[0,20]" : "analysis.period=[20,0]"),
        latents, FRAMES, 1, positions, FRAMES, 2, NULL, 0, NULL, 0, &analyzer, &test_error));
    ASSERT_OK(cogmap_analyzer_score_positions(release_later(analyzer), positions,
                                              CM_COUNT(positions), &scores, &test_error));
    ck_assert(strstr(html_of(release_later(scores), NULL), _i ? "Decoded y" : "Decoded x"));
}

TEST(the_page_asks_for_nothing_and_runs_nothing)
{
    const char *html = html_of(small_result(1), NULL);
    ck_assert(strstr(html, "src=\"data:image/png;base64,"));
    ck_assert(!strstr(html, "://") && !strstr(html, "<script") && !strstr(html, "<link"));
}

TEST(users_text_stays_text)
{
    const char *name = "=\"'><script>%s&amp;";
    cogmap_result *result = small_result(1);
    for (const char *const *key =
             (const char *[]){"description", "unit", "models.a.label", "controls.b.label",
                              "tests.c.label", "skipped.d", "options.e", name, NULL};
         *key; key++)
        cm_result_text(result, *key, name);
    cm_result_merge(result, "models.a", small_result(2));
    const char *html = html_of(result, name);
    ck_assert(strstr(html, "<h1>=&#34;&#39;&#62;&#60;script&#62;%s&#38;amp;</h1>"));
    ck_assert(!strstr(html, "<script") && !strstr(html, "\"'"));

    ASSERT_OK(cogmap_report_write(result, name, "out", &test_error));
    json_t *metrics = json_load_file("out/metrics.json", 0, NULL);
    ck_assert_str_eq(json_string_value(json_object_get(metrics, name)), name);
    json_decref(metrics);
}

TEST(a_folder_holds_the_page_the_numbers_and_the_arrays)
{
    ASSERT_OK(cogmap_report_write(small_result(1.25), "Mine", "new/folder", &test_error));
    ck_assert_str_eq(read_text("new/folder/report.html"), html_of(small_result(1.25), "Mine"));
    json_t *metrics = json_load_file("new/folder/metrics.json", 0, NULL);
    ck_assert(json_real_value(json_object_get(json_object_get(metrics, "linear"), "mean_error")) ==
              1.25);
    json_decref(metrics);
    cogmap_result *arrays;
    ASSERT_OK(cogmap_file_read_arrays("new/folder/arrays.npz", &arrays, &test_error));
    ck_assert(((const double *)test_array(release_later(arrays), "rate_maps", COGMAP_FLOAT64,
                                          4))[3] == 4);
}

TEST(a_file_that_cannot_be_written_leaves_the_others_as_they_were)
{
    ASSERT_OK(cogmap_report_write(small_result(1.25), NULL, "out", &test_error));
    const char *page = read_text("out/report.html"), *metrics = read_text("out/metrics.json");
    ck_assert(remove("out/arrays.npz") == 0 && mkdir("out/arrays.npz", 0777) == 0);
    ASSERT_FAILS(cogmap_report_write(small_result(9), NULL, "out", &test_error), COGMAP_ERROR_FILE,
                 "arrays.npz");
    ck_assert_str_eq(read_text("out/report.html"), page);
    ck_assert_str_eq(read_text("out/metrics.json"), metrics);
    cm_names left = {0};
    ASSERT_OK(cm_list_folder("out", &test_arena, &left, &test_error));
    ck_assert_uint_eq(left.count, 3);
}

TEST(the_page_is_the_same_in_german)
{
    const char *plain = html_of(small_result(1.25), NULL);
    ck_assert(strstr(plain, "1.25"));

    speak_german();
    ck_assert_str_eq(html_of(small_result(1.25), NULL), plain);
}

// A result may come from anyone's .npz file, so a known name may hold anything.
TEST_EACH(entries_of_the_wrong_shape_are_safe_to_draw, 6)
{
    static const char *const names[] = {"rate_maps",
                                        "extent",
                                        "occupancy",
                                        "spatial_information",
                                        "areas",
                                        "active_units_map",
                                        "position_r2",
                                        "vector_length",
                                        "jaccard",
                                        "decoded_positions",
                                        "true_positions",
                                        "error_map",
                                        "error_edges",
                                        "ridge_strength",
                                        "circular_error",
                                        "joint_density",
                                        "physical_edges",
                                        "true_distances",
                                        "validation_loss",
                                        "predicted",
                                        "seen",
                                        "world.name",
                                        "world.view.image",
                                        "data.test.frames",
                                        "data.test.track",
                                        "data.test.views"};
    static const size_t shapes[][5] = {{0},          {1, 0},          {1, 5},
                                       {3, 2, 0, 3}, {4, 2, 2, 1, 3}, {2, 1, 1}};
    cogmap_result *result = new_result();
    for (size_t i = 0; i < CM_COUNT(names); i++)
        if (_i == 5)
            cm_result_text(result, names[i], "forest");
        else
            cm_result_array(result, names[i], COGMAP_UINT8, shapes[_i][0], shapes[_i] + 1);
    ck_assert(strstr(html_of(result, NULL), ">Position</h2>"));
}

static cogmap_status draw(void *result)
{
    cogmap_result *page = NULL;
    const cogmap_status status = cogmap_report_html(result, NULL, &page, NULL);
    cogmap_result_release(page);
    return status;
}

TEST(drawing_survives_each_failed_allocation)
{
    fail_each_allocation(draw, small_result(1));
}

TEST(a_missing_result_or_folder_is_refused)
{
    cogmap_result *page;
    ASSERT_FAILS(cogmap_report_html(NULL, NULL, &page, &test_error), COGMAP_ERROR_ARGUMENT,
                 "result");
    ASSERT_FAILS(cogmap_report_write(new_result(), NULL, "", &test_error), COGMAP_ERROR_ARGUMENT,
                 "folder");
}
