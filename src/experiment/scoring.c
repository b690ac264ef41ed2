// The same analyses for each model and each control, fitted on one walk and scored on another.
#include <string.h>

#include "analysis/list.h"
#include "analysis/scores.h"
#include "experiment/features.h"

// Make an analyzer of a walk, or give it the fitting walk.
static cogmap_status give_walk(const cogmap_experiment *experiment,
                               const cm_representation *representation, bool as_grids, cm_part part,
                               cogmap_analyzer **analyzer, cogmap_error *error)
{
    const cm_listed_model *listed = representation->listed;
    const cogmap_dataset *walk = listed->splits->parts[part];
    CM_OWNED cm_encoding *features = NULL;
    CM_TRY(cm_encoding_of(experiment, representation, walk, as_grids, &features, error));
    const size_t frames = walk->count, units = features->height * features->width * features->units;
    return part == CM_FITTING
               ? cogmap_analyzer_set_training(*analyzer, features->values, frames, units,
                                              walk->poses, frames, 3, features->episodes, frames,
                                              error)
               : cogmap_analyzer_create(experiment->context, listed->config, features->values,
                                        frames, units, walk->poses, frames, 3, features->episodes,
                                        frames, walk->times, frames, analyzer, error);
}

static cogmap_status open_analyzer(const cogmap_experiment *experiment,
                                   const cm_representation *representation, bool as_grids,
                                   cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    CM_REPLACE(comparison->analyzer, NULL);
    CM_TRY(give_walk(experiment, representation, as_grids, CM_TEST, &comparison->analyzer, error));
    return give_walk(experiment, representation, as_grids, CM_FITTING, &comparison->analyzer,
                     error);
}

static void record_count(cogmap_experiment *experiment, const cm_representation *representation,
                         const char *name, int64_t count)
{
    cm_result_integer(experiment->result,
                      cm_experiment_format(experiment, "%s.%s", representation->prefix, name),
                      count);
}

static cogmap_status encode(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_representation *representation = state;
    cm_listed_model *listed = representation->listed;
    if (representation->role == CM_UNTRAINED && !listed->untrained) {
        const cm_value *frames = listed->model->network.frames;
        CM_TRY(cm_model_build(experiment->context, &listed->model->params, frames->height,
                              frames->width, &listed->untrained, error));
        cm_model_initialize(listed->untrained, cm_model_state_of(listed->model).window,
                            cm_config_seed(listed->config));
    }
    CM_TRY(open_analyzer(experiment, representation, false, error));
    const cm_comparison *comparison = experiment->state;
    record_count(experiment, representation, "neural_inputs",
                 (int64_t)comparison->analyzer->walk.units); // unless it has grids
    return COGMAP_OK;
}

// Each held-out recording's own share of a decoder's scores.
static cogmap_status score_recordings(cogmap_experiment *experiment, const cm_entry *decoded,
                                      const char *prefix, cogmap_error *error)
{
    const cm_comparison *comparison = experiment->state;
    for (size_t i = 0; decoded && i < comparison->recording_count; i++) {
        const cm_listed_recording *recording = &comparison->recordings[i];
        cogmap_result *own;
        if (recording->part != CM_TEST)
            continue;
        CM_TRY(cm_score_rows(comparison->analyzer, decoded->data, recording->frames, &own, error));
        cm_experiment_take_numbers(experiment, own, "tests.%s.%s", recording->name, prefix);
    }
    return COGMAP_OK;
}

// Data that cannot support an analysis, as a short walk may not, is only noted.
static cogmap_status measure(cogmap_experiment *experiment, const cm_representation *representation,
                             const cm_analysis *analysis, const void *argument, cogmap_error *error)
{
    const cm_comparison *comparison = experiment->state;
    const char *prefix = representation->prefix, *name = analysis->name;
    cogmap_result *scores;
    CM_TRY(cm_result_create(&scores, error));
    cogmap_status status = cm_add_analysis(comparison->analyzer, analysis, argument, scores, error);
    if (status == COGMAP_OK)
        status = score_recordings(
            experiment,
            cm_result_find(scores, cm_experiment_format(experiment, "%s.decoded_positions", name)),
            cm_experiment_format(experiment, "%s.%s", prefix, name), error);
    if (representation->role == CM_TRAINED ||
        cm_result_find(scores, cm_experiment_format(experiment, "skipped.%s", name)))
        cm_experiment_take(experiment, scores, "%s", prefix);
    else
        cm_experiment_take_numbers(experiment, scores, "%s", prefix);
    return status;
}

static cogmap_status analyse(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_representation *representation = state;
    const cm_comparison *comparison = experiment->state;
    for (const cm_analysis *const *each = cm_analyses; *each; each++) {
        const cm_analysis_scope scope = (*each)->scope;
        if ((scope == CM_OF_CODE || (scope == CM_OF_UNITS && representation->role == CM_TRAINED)) &&
            cm_is_wanted(*each, comparison->analyzer))
            CM_TRY(measure(experiment, representation, *each, NULL, error));
    }
    if (!representation->listed->splits->parts[CM_MOVED] || representation->role == CM_SHUFFLED)
        return COGMAP_OK;
    CM_OWNED cogmap_analyzer *moved = NULL;
    CM_TRY(give_walk(experiment, representation, false, CM_MOVED, &moved, error));
    return measure(experiment, representation, &cm_stability_analysis, &moved->walk, error);
}

static cogmap_status decode(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_representation *representation = state;
    if (!cm_has_grids(representation))
        return measure(experiment, representation, &cm_neural_analysis, NULL, error);
    cogmap_dataset *const *parts = representation->listed->splits->parts;
    CM_OWNED cm_encoding *fitting = NULL, *test = NULL;
    CM_TRY(cm_encoding_of(experiment, representation, parts[CM_FITTING], true, &fitting, error));
    CM_TRY(cm_encoding_of(experiment, representation, parts[CM_TEST], true, &test, error));
    record_count(experiment, representation, "neural_inputs",
                 (int64_t)(test->height * test->width * test->units));
    const cm_given_grids grids = {test->values, fitting->values, test->height, test->width};
    return measure(experiment, representation, &cm_neural_analysis, &grids, error);
}

static cogmap_status filter(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    return measure(experiment, state, &cm_ddc_analysis, NULL, error);
}

// Frames are matched by their whole latents, as pixels are.
static cogmap_status match(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_representation *representation = state;
    if (cm_has_grids(representation))
        CM_TRY(open_analyzer(experiment, representation, true, error));
    return measure(experiment, representation, &cm_nearest_analysis, NULL, error);
}

typedef struct {
    cm_representation items[2 * CM_MOST_MODELS + 3];
    size_t count;
} representations;

static void summarise_figure(cogmap_experiment *experiment, const cm_representation *representation,
                             const char *name, int decimals)
{
    const cm_entry *entry =
        cm_result_find(experiment->result,
                       cm_experiment_format(experiment, "%s.%s", representation->prefix, name));
    if (entry)
        cm_text_printf(&experiment->summary, "%13.*f", decimals, cm_entry_value(entry, 0));
    else
        cm_text_printf(&experiment->summary, "%13s", "-");
}

static cogmap_status summarise(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const representations *all = state;
    cm_text *summary = &experiment->summary;
    int width = 0;
    for (size_t i = 0; i < all->count; i++)
        width = CM_MAX(width, (int)strlen(all->items[i].label));
    cm_text_printf(summary, "%-*s%13s%13s%13s%13s\n", width, "held out", "neural error",
                   "linear error", "bits", "place units");
    for (const cm_representation *each = all->items; each < all->items + all->count; each++) {
        cm_text_printf(summary, "%-*s", width, each->label);
        summarise_figure(experiment, each,
                         each->role == CM_SHUFFLED ? "linear.chance_error" : "neural.mean_error",
                         2);
        summarise_figure(experiment, each, "linear.mean_error", 2);
        summarise_figure(experiment, each, "distances.mutual_information", 2);
        summarise_figure(experiment, each, "place_units.count", 0);
        cm_text_printf(summary, "%s\n", each->uses_motion ? "  (with odometry and compass)" : "");
    }
    CM_REPLACE(((cm_comparison *)experiment->state)->analyzer, NULL);
    return cm_arena_check(summary->arena, error);
}

static void enter(cogmap_experiment *experiment, representations *all, cm_role role,
                  cm_listed_model *listed, const char *name, const char *label)
{
    const char *prefix =
        cm_experiment_format(experiment, "%s.%s", role == CM_TRAINED ? "models" : "controls", name);
    cm_representation *representation = &all->items[all->count++];
    *representation = (cm_representation){
        role, listed, prefix, label, role <= CM_STACKED && cm_uses_motion(&listed->model->network)};
    cm_result_text(experiment->result, cm_experiment_format(experiment, "%s.label", prefix), label);
    record_count(experiment, representation, "uses_motion", representation->uses_motion);
    cm_experiment_add_stage(experiment, encode, representation, "Encoding: %s", label);
    cm_experiment_add_stage(experiment, analyse, representation, "Analysing: %s", label);
    cm_analysis_params analysis_params;
    cm_config_read(listed->config, NULL, &cm_analysis_options, &analysis_params);
    if (role != CM_SHUFFLED && analysis_params.neural)
        cm_experiment_add_stage(experiment, decode, representation, "Decoding: %s", label);
    if (role <= CM_UNTRAINED && listed->model->network.family->is_contrastive &&
        analysis_params.ddc)
        cm_experiment_add_stage(experiment, filter, representation, "Filtering: %s", label);
    if (role != CM_SHUFFLED && ((const cm_comparison *)experiment->state)->recordings)
        cm_experiment_add_stage(experiment, match, representation, "Matching frames: %s", label);
}

// Variants of a model share its control.
static bool is_first_of_its_sort(const cm_comparison *comparison, const cm_listed_model *listed)
{
    for (const cm_listed_model *earlier = comparison->models; earlier < listed; earlier++)
        if (cm_is_same_network(&earlier->model->params, &listed->model->params))
            return false;
    return true;
}

static void enter_controls(cogmap_experiment *experiment, representations *all)
{
    cm_comparison *comparison = experiment->state;
    cm_listed_model *first = comparison->models;
    for (cm_listed_model *each = first; each < first + comparison->model_count; each++) {
        if (!is_first_of_its_sort(comparison, each))
            continue;
        if (each->model->params.kind == CM_AUTOENCODER)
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
    if (comparison->recordings)
        enter(experiment, all, CM_PATCHES, first, "patches", "normalised pixels");
    enter(experiment, all, CM_SHUFFLED, first, "chance", "chance");
}

cogmap_status cm_comparison_plan_scoring(cogmap_experiment *experiment, cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    representations *all = CM_NEW(&comparison->object.arena, representations, 1);
    if (!all)
        return CM_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < comparison->model_count; i++) {
        cm_listed_model *each = &comparison->models[i];
        enter(experiment, all, CM_TRAINED, each, each->name, each->name);
    }
    if (experiment->params.controls)
        enter_controls(experiment, all);
    cm_experiment_add_stage(experiment, summarise, all, "Summing up");
    return COGMAP_OK;
}
