#include <cogmap/report.h>

#include <string.h>

#include "io/json.h"
#include "io/npz.h"
#include "io/path.h"
#include "report/sections.h"

static void (*const sections[])(cm_page *) = {
    cm_draw_summary,   cm_draw_recordings,  cm_draw_world,        cm_draw_training,
    cm_draw_decoding,  cm_draw_fields,      cm_draw_distances,    cm_draw_navigation,
    cm_draw_stability, cm_draw_postdiction, cm_draw_localization, cm_draw_published,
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

typedef struct {
    const char *path;
    cm_bytes contents;
} report_file;

// Each file is put in place only after all those that follow it, so none is unless all were
// written.
static cogmap_status write_together(const report_file *files, size_t count, cogmap_error *error)
{
    if (count == 0)
        return COGMAP_OK;
    cm_output output;
    CM_TRY(cm_output_open(&output, files->path, error));
    cm_output_write(&output, files->contents.data, files->contents.size);
    const cogmap_status others =
        output.failure ? COGMAP_OK : write_together(files + 1, count - 1, error);
    return cm_output_finish(&output, others, error);
}

cogmap_status cogmap_report_write(const cogmap_result *result, const char *title,
                                  const char *folder, cogmap_error *error)
{
    CM_REQUIRE(result, error);
    CM_REQUIRE(folder, error);
    if (!*folder)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the report's folder has no name");
    CM_SCRATCH(arena);
    report_file files[] = {{.path = cm_path_join(arena, folder, "report.html")},
                           {.path = cm_path_join(arena, folder, "metrics.json")},
                           {.path = cm_path_join(arena, folder, "arrays.npz")}};
    const char *html;
    CM_TRY(draw(result, title, arena, &html, error));
    files[0].contents = (cm_bytes){(const uint8_t *)html, strlen(html)};
    CM_TRY(cm_result_json(result, arena, &files[1].contents, error));
    CM_TRY(cm_result_npz(result, arena, &files[2].contents, error));
    return write_together(files, CM_COUNT(files), error);
}
