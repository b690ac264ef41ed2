#include "analysis/list.h"

#include <string.h>

extern const cm_analysis cm_rate_maps_analysis, cm_linear_analysis, cm_distances_analysis,
    cm_fields_analysis, cm_place_units_analysis, cm_heading_analysis, cm_navigation_analysis,
    cm_aliasing_analysis, cm_cells_analysis, cm_speed_analysis, cm_poisson_analysis,
    cm_poisson_filter_analysis, cm_frames_analysis;

const cm_analysis *const cm_analyses[] = {
    &cm_rate_maps_analysis,
    &cm_cells_analysis,
    &cm_speed_analysis,
    &cm_poisson_analysis,
    &cm_poisson_filter_analysis,
    &cm_ddc_analysis,
    &cm_linear_analysis,
    &cm_nearest_analysis,
    &cm_neural_analysis,
    &cm_distances_analysis,
    &cm_fields_analysis,
    &cm_place_units_analysis,
    &cm_heading_analysis,
    &cm_navigation_analysis,
    &cm_aliasing_analysis,
    &cm_frames_analysis,
    NULL,
};

static void note_skipped(cogmap_result *result, const cm_analysis *analysis, const char *reason)
{
    cm_result_text(result, cm_arena_printf(&result->object.arena, "skipped.%s", analysis->name),
                   reason);
}

cogmap_status cm_add_analysis(const cogmap_analyzer *analyzer, const cm_analysis *analysis,
                              const void *argument, cogmap_result *result, cogmap_error *error)
{
    CM_OWNED cogmap_result *part = NULL;
    cogmap_error cause;
    const cogmap_status status = cm_run_study(analyzer, analysis->method, argument, &part, &cause);
    if (status == COGMAP_OK)
        cm_result_merge(result, analysis->is_ungrouped ? "" : analysis->name, part);
    else if (status == CM_DOES_NOT_APPLY)
        note_skipped(result, analysis, cause.message);
    else
        return CM_FAIL(error, status, "%s", cause.message);
    return COGMAP_OK;
}

static cogmap_status run_all(const cm_study *study)
{
    const cogmap_analyzer *analyzer = study->argument;
    for (const cm_analysis *const *each = cm_analyses; *each; each++)
        if (cm_is_wanted(*each, analyzer))
            CM_TRY(cm_add_analysis(analyzer, *each, NULL, study->result, study->error));
        else if ((*each)->unwanted)
            note_skipped(study->result, *each, (*each)->unwanted);
    cm_config_record(&cm_analysis_options, study->params, study->result);
    return COGMAP_OK;
}

cogmap_status cogmap_analyzer_measure(const cogmap_analyzer *analyzer, const char *name,
                                      cogmap_result **result, cogmap_error *error)
{
    CM_REQUIRE(analyzer, error);
    CM_REQUIRE(name, error);
    CM_REQUIRE(result, error);
    const char *nearest = NULL;
    for (const cm_analysis *const *each = cm_analyses; *each; each++) {
        if (strcmp(name, (*each)->name) == 0)
            return cm_analyze(analyzer, (*each)->method, NULL, result, error);
        nearest = cm_nearer_word(name, nearest, (*each)->name);
    }
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "there is no analysis \"%.80s\"; did you mean \"%s\"?", name, nearest);
}

#define EXPORT(name, method, argument)                                                            \
    cogmap_status cogmap_analyzer_##name(const cogmap_analyzer *analyzer, cogmap_result **result, \
                                         cogmap_error *error)                                     \
    {                                                                                             \
        CM_REQUIRE(analyzer, error);                                                              \
        CM_REQUIRE(result, error);                                                                \
        return cm_analyze(analyzer, method, argument, result, error);                             \
    }                                                                                             \
    _Static_assert(true, "takes a semicolon")

EXPORT(run, run_all, analyzer);
EXPORT(rate_maps, cm_rate_maps_analysis.method, NULL);
EXPORT(linear_decoding, cm_linear_analysis.method, NULL);
EXPORT(nearest_decoding, cm_nearest_analysis.method, NULL);
EXPORT(neural_decoding, cm_neural_analysis.method, NULL);
EXPORT(distances, cm_distances_analysis.method, NULL);
EXPORT(place_fields, cm_fields_analysis.method, NULL);
EXPORT(place_units, cm_place_units_analysis.method, NULL);
EXPORT(heading_tuning, cm_heading_analysis.method, NULL);
EXPORT(vector_navigation, cm_navigation_analysis.method, NULL);
EXPORT(aliasing, cm_aliasing_analysis.method, NULL);
