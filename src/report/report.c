#include <cogmap/report.h>

#include <cogmap/files.h>
#include <cogmap/outputs.h>
#include <string.h>

#include "io/file.h"
#include "io/path.h"
#include "report/sections.h"

static void (*const sections[])(cm_page *) = {
    cm_draw_introduction, cm_draw_slam,        cm_draw_summary,      cm_draw_spikes,
    cm_draw_recordings,   cm_draw_world,       cm_draw_training,     cm_draw_decoding,
    cm_draw_fields,       cm_draw_cell_scores, cm_draw_distances,    cm_draw_navigation,
    cm_draw_stability,    cm_draw_postdiction, cm_draw_localization, cm_draw_published,
    cm_draw_details,
};

static cogmap_status draw(const cogmap_result *result, const char *title, cm_arena *arena,
                          const char **html, cogmap_error *error)
{
    cm_page page = {result, arena, .body = {.arena = arena}, .contents = {.arena = arena}};
    for (size_t i = 0; i < CM_COUNT(sections); i++)
        sections[i](&page);
    title = title ? title : CM_PAGE_TEXT(&page, "title");
    *html = cm_page_finish(&page, title ? title : "cogmap report");
    return cm_arena_check(arena, error);
}

cogmap_status cogmap_report_html(const cogmap_result *result, const char *title,
                                 cogmap_result **page, cogmap_error *error)
{
    CM_REQUIRE(result, error);
    CM_REQUIRE(page, error);
    CM_SCRATCH(arena);
    const char *html;
    cogmap_result *answer;
    CM_TRY(draw(result, title, arena, &html, error));
    CM_TRY(cm_result_create(&answer, error));
    cm_result_text(answer, "html", html);
    return cm_result_finish(answer, COGMAP_OK, page, error);
}

cogmap_status cogmap_report_write(const cogmap_result *result, const char *title,
                                  const char *folder, cogmap_error *error)
{
    CM_REQUIRE(result, error);
    CM_REQUIRE(folder, error);
    if (!*folder)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the report's folder has no name");
    CM_SCRATCH(arena);
    const char *page = cm_path_join(arena, folder, "report.html"),
               *metrics = cm_path_join(arena, folder, "metrics.json"),
               *arrays = cm_path_join(arena, folder, "arrays.npz"), *html;
    CM_TRY(draw(result, title, arena, &html, error));
    cogmap_outputs_begin_group();
    cogmap_status status = cm_file_write(page, html, strlen(html), error);
    if (status == COGMAP_OK)
        status = cogmap_result_save_json(result, metrics, error);
    if (status == COGMAP_OK)
        status = cogmap_result_save_npz(result, arrays, error);
    return cogmap_outputs_end_group(status, error);
}
