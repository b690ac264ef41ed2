// The same analyses for each model and each control, fitted on one walk and scored on another.
#include <string.h>

#include "analysis/analyzer.h"
#include "experiment/features.h"
#include "model/presets.h"

typedef cogmap_status analysis_call(const cogmap_analyzer *, cogmap_result **, cogmap_error *);

// Make an analyzer of a walk, or give it the fitting walk.
static cogmap_status give_walk(const cogmap_experiment *experiment, const cm_contender *contender,
                               cm_feature_maker *make, cm_part part, cogmap_analyzer **analyzer,
                               cogmap_error *error)
{
    const cm_candidate *candidate = contender->candidate;
    const cogmap_dataset *walk = candidate->source->parts[part];
    cogmap_result *features;
    CM_TRY(make(experiment, contender, walk, &features, error));
    const cm_entry *values = cm_result_find(features, "features");
    const int64_t *episodes = cm_result_find(features, "episodes")->data;
    const size_t frames = walk->count, units = values->count / frames;
    const cogmap_status status =
        part == CM_FITTING
            ? cogmap_analyzer_set_training(*analyzer, values->data, frames, units, walk->poses,
                                           frames, 3, episodes, frames, error)
            : cogmap_analyzer_create(experiment->context, candidate->config, values->data, frames,
                                     units, walk->poses, frames, 3, episodes, frames, walk->times,
                                     frames, analyzer, error);
    cm_release(features);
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

// Keep what an analysis gave. Data that cannot support it, as a short walk may not, is only noted.
static cogmap_status keep(cogmap_experiment *experiment, const cm_contender *contender,
                          const char *name, cogmap_status status, cogmap_result *scores,
                          const cogmap_error *cause, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    const char *prefix = cm_experiment_format(experiment, "%s.%s", contender->prefix, name);
    if (status == COGMAP_ERROR_ARGUMENT) {
        cm_result_text(experiment->result,
                       cm_experiment_format(experiment, "%s.skipped.%s", contender->prefix, name),
                       cause->message);
        return COGMAP_OK;
    }
    if (status != COGMAP_OK)
        return CM_FAIL(error, status, "%s", cause->message);
    if (survey->recordings && cm_result_find(scores, "decoded_positions"))
        status = cm_survey_score_recordings(experiment, contender->candidate->config, scores,
                                            prefix, error);
    const cm_entry *judged = cm_result_find(scores, "is_place_unit");
    if (judged) // controls are wider than models, so their counts need this beside them
        cm_result_integer(experiment->result, cm_experiment_format(experiment, "%s.units", prefix),
                          (int64_t)judged->count);
    if (contender->role == CM_TRAINED)
        cm_experiment_take(experiment, scores, "%s", prefix);
    else
        cm_experiment_take_numbers(experiment, scores, "%s", prefix);
    return status;
}

static cogmap_status measure(cogmap_experiment *experiment, const cm_contender *contender,
                             const char *name, analysis_call *run, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    cogmap_result *scores = NULL;
    cogmap_error cause;
    const cogmap_status status = run(survey->analyzer, &scores, &cause);
    return keep(experiment, contender, name, status, scores, &cause, error);
}

static cogmap_status measure_stability(cogmap_experiment *experiment, const cm_contender *contender,
                                       cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    cogmap_analyzer *moved = NULL;
    CM_TRY(give_walk(experiment, contender, cm_features_of, CM_MOVED, &moved, error));
    cogmap_result *scores = NULL;
    cogmap_error cause;
    const cogmap_status status =
        cogmap_analyzer_stability(survey->analyzer, moved, &scores, &cause);
    cm_release(moved);
    return keep(experiment, contender, "stability", status, scores, &cause, error);
}

// What only a model's own figures show.
static cogmap_status measure_fields(cogmap_experiment *experiment, const cm_contender *contender,
                                    cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    cogmap_result *maps;
    CM_TRY(cogmap_analyzer_rate_maps(survey->analyzer, &maps, error));
    cm_experiment_take(experiment, maps, "%s", contender->prefix);
    CM_TRY(measure(experiment, contender, "fields", cogmap_analyzer_place_fields, error));
    return measure(experiment, contender, "heading", cogmap_analyzer_heading_tuning, error);
}

static cogmap_status analyse(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_contender *contender = state;
    const cm_candidate *candidate = contender->candidate;
    if (contender->role == CM_TRAINED)
        CM_TRY(measure_fields(experiment, contender, error));
    CM_TRY(measure(experiment, contender, "linear", cogmap_analyzer_linear_decoding, error));
    CM_TRY(measure(experiment, contender, "distances", cogmap_analyzer_distances, error));
    CM_TRY(measure(experiment, contender, "place_units", cogmap_analyzer_place_units, error));
    CM_TRY(measure(experiment, contender, "navigation", cogmap_analyzer_vector_navigation, error));
    if (cogmap_config_get(candidate->config, "analysis.aliased"))
        CM_TRY(measure(experiment, contender, "aliasing", cogmap_analyzer_aliasing, error));
    if (candidate->source->parts[CM_MOVED] && contender->role != CM_SHUFFLED)
        CM_TRY(measure_stability(experiment, contender, error));
    return COGMAP_OK;
}

static cogmap_status decode_grids(cogmap_experiment *experiment, const cm_contender *contender,
                                  const cm_entry *fitting, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    cogmap_result *grids, *scores = NULL;
    CM_TRY(cm_grids_of(experiment, contender, contender->candidate->source->parts[CM_TEST], &grids,
                       error));
    const cm_entry *test = cm_result_find(grids, "features");
    cogmap_error cause;
    const cogmap_status status = cogmap_analyzer_grid_decoding(
        survey->analyzer, test->data, test->count, fitting->data, fitting->count, test->shape[1],
        test->shape[2], &scores, &cause);
    cm_release(grids);
    return keep(experiment, contender, "neural", status, scores, &cause, error);
}

static cogmap_status decode(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_contender *contender = state;
    if (!cm_has_grids(contender))
        return measure(experiment, contender, "neural", cogmap_analyzer_neural_decoding, error);
    cogmap_result *fitting;
    CM_TRY(cm_grids_of(experiment, contender, contender->candidate->source->parts[CM_FITTING],
                       &fitting, error));
    const cogmap_status status =
        decode_grids(experiment, contender, cm_result_find(fitting, "features"), error);
    cm_release(fitting);
    return status;
}

// Frames are matched by their whole latents, as pixels are.
static cogmap_status match(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_contender *contender = state;
    if (cm_has_grids(contender))
        CM_TRY(open_analyzer(experiment, contender, cm_grids_of, error));
    return measure(experiment, contender, "nearest", cogmap_analyzer_nearest_decoding, error);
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
