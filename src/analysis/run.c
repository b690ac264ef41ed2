// Every analysis that applies, in one result.
#include "analysis/analyzer.h"
#include "core/config.h"

typedef cogmap_status public_analysis(const cogmap_analyzer *, cogmap_result **, cogmap_error *);

// Data that cannot support one analysis does not stop the others.
static cogmap_status run_or_skip(const cm_study *study, const char *name, public_analysis *analysis)
{
    cogmap_result *part = NULL;
    cogmap_error reason;
    const cogmap_status status = analysis(study->argument, &part, &reason);
    if (status == COGMAP_OK) {
        cm_result_merge(study->result, name, part);
        cm_release(part);
        return COGMAP_OK;
    }
    if (status != COGMAP_ERROR_ARGUMENT || !*name)
        return CM_FAIL(study->error, status, "%s", reason.message);
    char key[32];
    cm_format(key, sizeof key, "skipped.%s", name);
    cm_result_text(study->result, key, reason.message);
    return COGMAP_OK;
}

static cogmap_status run_all(const cm_study *study)
{
    CM_TRY(run_or_skip(study, "", cogmap_analyzer_rate_maps));
    CM_TRY(run_or_skip(study, "linear", cogmap_analyzer_linear_decoding));
    CM_TRY(run_or_skip(study, "nearest", cogmap_analyzer_nearest_decoding));
    if (study->params->neural)
        CM_TRY(run_or_skip(study, "neural", cogmap_analyzer_neural_decoding));
    else
        cm_result_text(study->result, "skipped.neural", "analysis.neural is false");
    CM_TRY(run_or_skip(study, "distances", cogmap_analyzer_distances));
    CM_TRY(run_or_skip(study, "fields", cogmap_analyzer_place_fields));
    CM_TRY(run_or_skip(study, "place_units", cogmap_analyzer_place_units));
    CM_TRY(run_or_skip(study, "heading", cogmap_analyzer_heading_tuning));
    CM_TRY(run_or_skip(study, "navigation", cogmap_analyzer_vector_navigation));
    CM_TRY(run_or_skip(study, "aliasing", cogmap_analyzer_aliasing));
    cm_config_record(&cm_analysis_options, study->params, study->result);
    return COGMAP_OK;
}

cogmap_status cogmap_analyzer_run(const cogmap_analyzer *analyzer, cogmap_result **result,
                                  cogmap_error *error)
{
    CM_REQUIRE(analyzer, error);
    CM_REQUIRE(result, error);
    return cm_analyze(analyzer, run_all, analyzer, result, error);
}
