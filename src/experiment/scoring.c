// The same analyses for each model and each control, fitted on one walk and scored on another.
#include <string.h>

#include "analysis/list.h"
#include "analysis/scores.h"
#include "experiment/features.h"
#include "model/presets.h"

// Make an analyzer of a walk, or give it the fitting walk.
static cogmap_status give_walk(const cogmap_experiment *experiment, const cm_contender *contender,
                               cm_feature_maker *make, cm_part part, cogmap_analyzer **analyzer,
                               cogmap_error *error)
{
    const cm_candidate *candidate = contender->candidate;
    const cogmap_dataset *walk = candidate->source->parts[part];
    cm_encoding features;
    CM_TRY(make(experiment, contender, walk, &features, error));
    const int64_t *episodes = features.episodes;
    const size_t frames = walk->count, units = features.height * features.width * features.units;
    const cogmap_status status =
        part == CM_FITTING
            ? cogmap_analyzer_set_training(*analyzer, features.values, frames, units, walk->poses,
                                           frames, 3, episodes, frames, error)
            : cogmap_analyzer_create(experiment->context, candidate->config, features.values,
                                     frames, units, walk->poses, frames, 3, episodes, frames,
                                     walk->times, frames, analyzer, error);
    cm_release(features.owner);
    return status;
}

static cogmap_status open_analyzer(const cogmap_experiment *experiment,
                                   const cm_contender *contender, cm_feature_maker *make,
                                   cogmap_error *error)
{
    cm_survey *survey = experiment->state;
    CM_REPLACE(survey->analyzer, NULL);
    CM_TRY(give_walk(experiment, contender, make, CM_TEST, &survey->analyzer, error));
    return give_walk(experiment, contender, make, CM_FITTING, &survey->analyzer, error);
}

static cogmap_status encode(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_contender *contender = state;
    cm_candidate *candidate = contender->candidate;
    if (contender->role == CM_UNTRAINED && !candidate->untrained)
        CM_TRY(cogmap_model_create(experiment->context, candidate->config, &candidate->untrained,
                                   error));
    return open_analyzer(experiment, contender, cm_features_of, error);
}

// Each held-out recording's own share of a decoder's scores.
static cogmap_status score_recordings(cogmap_experiment *experiment, const cm_entry *decoded,
                                      const char *prefix, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    for (size_t i = 0; decoded && i < survey->recording_count; i++) {
        const cm_recording *recording = &survey->recordings[i];
        cogmap_result *own;
        if (recording->part != CM_TEST)
            continue;
        CM_TRY(cm_score_rows(survey->analyzer, decoded->data, recording->frames, &own, error));
        cm_experiment_take_numbers(experiment, own, "tests.%s.%s", recording->name, prefix);
    }
    return COGMAP_OK;
}

// Data that cannot support an analysis, as a short walk may not, is only noted.
static cogmap_status measure(cogmap_experiment *experiment, const cm_contender *contender,
                             const cm_analysis *analysis, const void *argument, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    const char *prefix = contender->prefix, *name = analysis->name;
    cogmap_result *scores;
    CM_TRY(cm_result_create(&scores, error));
    cogmap_status status = cm_add_analysis(survey->analyzer, analysis, argument, scores, error);
    if (status == COGMAP_OK)
        status = score_recordings(
            experiment,
            cm_result_find(scores, cm_experiment_format(experiment, "%s.decoded_positions", name)),
            cm_experiment_format(experiment, "%s.%s", prefix, name), error);
    if (contender->role == CM_TRAINED ||
        cm_result_find(scores, cm_experiment_format(experiment, "skipped.%s", name)))
        cm_experiment_take(experiment, scores, "%s", prefix);
    else
        cm_experiment_take_numbers(experiment, scores, "%s", prefix);
    return status;
}

static cogmap_status analyse(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_contender *contender = state;
    const cm_survey *survey = experiment->state;
    for (const cm_analysis *const *each = cm_analyses; *each; each++) {
        const cm_analysis_scope scope = (*each)->scope;
        if ((scope == CM_OF_CODE || (scope == CM_OF_UNITS && contender->role == CM_TRAINED)) &&
            cm_is_wanted(*each, survey->analyzer))
            CM_TRY(measure(experiment, contender, *each, NULL, error));
    }
    if (!contender->candidate->source->parts[CM_MOVED] || contender->role == CM_SHUFFLED)
        return COGMAP_OK;
    cogmap_analyzer *moved = NULL;
    CM_TRY(give_walk(experiment, contender, cm_features_of, CM_MOVED, &moved, error));
    const cogmap_status status =
        measure(experiment, contender, &cm_stability_analysis, &moved->walk, error);
    cm_release(moved);
    return status;
}

static cogmap_status decode(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_contender *contender = state;
    if (!cm_has_grids(contender))
        return measure(experiment, contender, &cm_neural_analysis, NULL, error);
    cogmap_dataset *const *parts = contender->candidate->source->parts;
    cm_encoding fitting = {0}, test = {0};
    cogmap_status status = cm_grids_of(experiment, contender, parts[CM_FITTING], &fitting, error);
    if (status == COGMAP_OK)
        status = cm_grids_of(experiment, contender, parts[CM_TEST], &test, error);
    const cm_given_grids grids = {test.values, fitting.values, test.height, test.width};
    if (status == COGMAP_OK)
        status = measure(experiment, contender, &cm_neural_analysis, &grids, error);
    cm_release(fitting.owner);
    cm_release(test.owner);
    return status;
}

// Frames are matched by their whole latents, as pixels are.
static cogmap_status match(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_contender *contender = state;
    if (cm_has_grids(contender))
        CM_TRY(open_analyzer(experiment, contender, cm_grids_of, error));
    return measure(experiment, contender, &cm_nearest_analysis, NULL, error);
}

typedef struct {
    cm_contender items[2 * CM_MOST_MODELS + 3];
    size_t count;
} contenders;

static void summarise_figure(cogmap_experiment *experiment, const cm_contender *contender,
                             const char *name, int decimals)
{
    const cm_entry *entry = cm_result_find(
        experiment->result, cm_experiment_format(experiment, "%s.%s", contender->prefix, name));
    if (entry)
        cm_text_printf(&experiment->summary, "%13.*f", decimals, cm_entry_value(entry, 0));
    else
        cm_text_printf(&experiment->summary, "%13s", "-");
}

static cogmap_status summarise(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const contenders *all = state;
    cm_text *summary = &experiment->summary;
    int width = 0;
    for (size_t i = 0; i < all->count; i++)
        width = CM_MAX(width, (int)strlen(all->items[i].label));
    cm_text_printf(summary, "%-*s%13s%13s%13s%13s\n", width, "held out", "neural error",
                   "linear error", "bits", "place units");
    for (const cm_contender *each = all->items; each < all->items + all->count; each++) {
        cm_text_printf(summary, "%-*s", width, each->label);
        summarise_figure(experiment, each,
                         each->role == CM_SHUFFLED ? "linear.chance_error" : "neural.mean_error",
                         2);
        summarise_figure(experiment, each, "linear.mean_error", 2);
        summarise_figure(experiment, each, "distances.mutual_information", 2);
        summarise_figure(experiment, each, "place_units.count", 0);
        cm_text_printf(summary, "%s\n", each->uses_motion ? "  (with odometry and compass)" : "");
    }
    CM_REPLACE(((cm_survey *)experiment->state)->analyzer, NULL);
    return cm_arena_check(summary->arena, error);
}

static void enter(cogmap_experiment *experiment, contenders *all, cm_role role,
                  cm_candidate *candidate, const char *name, const char *label)
{
    const char *prefix =
        cm_experiment_format(experiment, "%s.%s", role == CM_TRAINED ? "models" : "controls", name);
    cm_contender *contender = &all->items[all->count++];
    *contender =
        (cm_contender){role, candidate, prefix, label,
                       role <= CM_STACKED && cm_candidate_number(candidate, "uses_motion") != 0};
    cm_result_text(experiment->result, cm_experiment_format(experiment, "%s.label", prefix), label);
    cm_result_integer(experiment->result,
                      cm_experiment_format(experiment, "%s.uses_motion", prefix),
                      contender->uses_motion);
    cm_experiment_add_stage(experiment, encode, contender, "Encoding: %s", label);
    cm_experiment_add_stage(experiment, analyse, contender, "Analysing: %s", label);
    cm_analysis_params analysis_params;
    cm_config_read(candidate->config, NULL, &cm_analysis_options, &analysis_params);
    if (role != CM_SHUFFLED && analysis_params.neural)
        cm_experiment_add_stage(experiment, decode, contender, "Decoding: %s", label);
    if (role != CM_SHUFFLED && ((const cm_survey *)experiment->state)->recordings)
        cm_experiment_add_stage(experiment, match, contender, "Matching frames: %s", label);
}

// Variants of a model share its control.
static bool is_first_of_its_sort(const cm_survey *survey, const cm_candidate *candidate)
{
    for (const cm_candidate *earlier = survey->candidates; earlier < candidate; earlier++)
        if (cm_sort_of(earlier->config) == cm_sort_of(candidate->config))
            return false;
    return true;
}

static void enter_controls(cogmap_experiment *experiment, contenders *all)
{
    cm_survey *survey = experiment->state;
    cm_candidate *first = survey->candidates;
    for (cm_candidate *each = first; each < first + survey->candidate_count; each++) {
        if (!is_first_of_its_sort(survey, each))
            continue;
        if (cm_model_params_of(each->config).kind == CM_AUTOENCODER)
            enter(experiment, all, CM_STACKED, each,
                  cm_experiment_format(experiment, "%s-stack", each->name),
                  cm_experiment_format(experiment, "%s, last %d", each->name,
                                       (int)experiment->params.stack));
        else
            enter(experiment, all, CM_UNTRAINED, each,
                  cm_experiment_format(experiment, "%s-untrained", each->name),
                  cm_experiment_format(experiment, "%s, untrained", each->name));
    }
    enter(experiment, all, CM_PIXELS, first, "pixels", "raw pixels");
    if (survey->recordings)
        enter(experiment, all, CM_PATCHES, first, "patches", "normalised pixels");
    enter(experiment, all, CM_SHUFFLED, first, "chance", "chance");
}

cogmap_status cm_survey_plan_scoring(cogmap_experiment *experiment, cogmap_error *error)
{
    cm_survey *survey = experiment->state;
    contenders *all = CM_NEW(&survey->object.arena, contenders, 1);
    if (!all)
        return CM_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < survey->candidate_count; i++) {
        cm_candidate *each = &survey->candidates[i];
        enter(experiment, all, CM_TRAINED, each, each->name, each->name);
    }
    if (experiment->params.controls)
        enter_controls(experiment, all);
    cm_experiment_add_stage(experiment, summarise, all, "Summing up");
    return COGMAP_OK;
}
