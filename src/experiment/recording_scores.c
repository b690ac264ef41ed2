// Each held-out recording's own share of a decoder's scores.
#include <string.h>

#include "experiment/survey.h"

typedef struct {
    cogmap_config *config;
    const double *decoded; // for each held-out frame
    const float *blank;    // latents, which scoring never reads
} decoded_test;

static cogmap_status score_recording(const cogmap_experiment *experiment, const decoded_test *test,
                                     cm_range frames, cogmap_result **scores, cogmap_error *error)
{
    const cm_source *source = &((const cm_survey *)experiment->state)->source;
    const cogmap_dataset *fitting = source->parts[CM_FITTING];
    const size_t count = frames.end - frames.begin;
    cogmap_analyzer *analyzer;
    CM_TRY(cogmap_analyzer_create(experiment->context, test->config, test->blank, count, 1,
                                  source->parts[CM_TEST]->poses + 3 * frames.begin, count, 3, NULL,
                                  0, NULL, 0, &analyzer, error));
    cogmap_status status =
        cogmap_analyzer_set_training(analyzer, test->blank, fitting->count, 1, fitting->poses,
                                     fitting->count, 3, NULL, 0, error);
    if (status == COGMAP_OK)
        status = cogmap_analyzer_score_positions(analyzer, test->decoded + 2 * frames.begin,
                                                 2 * count, scores, error);
    cm_release(analyzer);
    return status;
}

static cogmap_status score_each(cogmap_experiment *experiment, decoded_test *test,
                                const cogmap_result *scores, const char *prefix, cm_arena *arena,
                                cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    const size_t frames = survey->source.parts[CM_TEST]->count;
    double *decoded = CM_NEW(arena, double, 2 * frames), within;
    test->decoded = decoded;
    test->blank = CM_NEW(arena, float, CM_MAX(frames, survey->source.parts[CM_FITTING]->count));
    CM_TRY(cm_arena_check(arena, error));
    const cm_entry *rows = cm_result_find(scores, "rows");
    const double *positions = cm_result_find(scores, "decoded_positions")->data;
    for (size_t i = 0; i < rows->count; i++)
        memcpy(decoded + 2 * (size_t)cm_entry_value(rows, i), positions + 2 * i,
               2 * sizeof(double));
    CM_TRY(cogmap_result_number(scores, "within", &within, error));
    CM_TRY(cogmap_config_set(test->config, "analysis.within", cm_format_real(within).text, error));

    for (size_t i = 0; i < survey->recording_count; i++) {
        const cm_recording *recording = &survey->recordings[i];
        cogmap_result *own = NULL;
        if (recording->part != CM_TEST)
            continue;
        const cogmap_status status =
            score_recording(experiment, test, recording->frames, &own, error);
        if (status != COGMAP_OK)
            return cm_error_at(error, status, "%s", recording->path);
        cm_experiment_take_numbers(experiment, own, "tests.%s.%s", recording->name, prefix);
    }
    return COGMAP_OK;
}

cogmap_status cm_survey_score_recordings(cogmap_experiment *experiment, const cogmap_config *config,
                                         const cogmap_result *scores, const char *prefix,
                                         cogmap_error *error)
{
    decoded_test test;
    CM_TRY(cogmap_config_copy(config, &test.config, error));
    cm_arena arena = {0};
    const cogmap_status status = score_each(experiment, &test, scores, prefix, &arena, error);
    cm_arena_free(&arena);
    cm_release(test.config);
    return status;
}
