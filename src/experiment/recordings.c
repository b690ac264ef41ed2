// A comparison's frames, from recordings.
#include <string.h>

#include "analysis/walk.h"
#include "experiment/parts.h"

static const char *const list_keys[] = {"training", "validation", "test", NULL};
static const cm_part list_parts[] = {CM_TRAINING, CM_VALIDATION, CM_TEST};

// Found now, rather than after hours of training.
static cogmap_status check_scorable(const cm_listed_recording *recording, cogmap_error *error)
{
    const cogmap_dataset *dataset = recording->dataset;
    if (dataset->poses_are_estimated && recording->part != CM_VALIDATION)
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%s has estimated poses, and decoders are fitted and scored on true ones only",
            recording->path);
    if (recording->part != CM_TEST)
        return COGMAP_OK;
    if (!dataset->poses)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s has no poses, so no position can be scored on it", recording->path);
    size_t placed = 0;
    for (size_t i = 0; i < dataset->count; i++)
        placed += !isnan(dataset->poses[3 * i]) && !isnan(dataset->poses[3 * i + 1]);
    if (placed < CM_FEWEST_PLACED_FRAMES)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s has %zu poses, and scoring needs at least %d", recording->path, placed,
                       CM_FEWEST_PLACED_FRAMES);
    return COGMAP_OK;
}

static cogmap_status import(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_comparison *comparison = experiment->state;
    cm_listed_recording *recording = state;
    if (!recording->importer)
        CM_TRY(cogmap_importer_create(experiment->context, comparison->splits.config,
                                      &recording->path, 1, &recording->importer, error));
    CM_TRY(cogmap_importer_step(recording->importer, error));
    if (!cogmap_importer_done(recording->importer)) {
        cogmap_importer_progress(recording->importer, &experiment->progress.frames,
                                 &experiment->progress.total_frames);
        return COGMAP_OK;
    }
    CM_REPLACE(recording->dataset, NULL);
    CM_TRY(cogmap_importer_finish(recording->importer, &recording->dataset, error));
    CM_REPLACE(recording->importer, NULL);
    experiment->progress.frames = experiment->progress.total_frames;
    CM_TRY(check_scorable(recording, error));
    // Later recordings of GNSS fixes take this one's origin.
    const cm_geodetic origin = recording->dataset->origin;
    if (!cm_geodetic_is_known(origin))
        return COGMAP_OK;
    char text[64];
    cm_format(text, sizeof text, "[%.17g,%.17g]", origin.latitude, origin.longitude);
    return cogmap_config_set(comparison->splits.config, "table.origin", text, error);
}

static cogmap_status join_part(cogmap_experiment *experiment, cm_part part, cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    const cogmap_dataset **members = cm_arena_alloc(
        &comparison->object.arena, comparison->recording_count, sizeof(cogmap_dataset *));
    if (!members)
        return CM_OUT_OF_MEMORY(error);
    size_t count = 0, frames = 0;
    for (size_t i = 0; i < comparison->recording_count; i++) {
        cm_listed_recording *recording = &comparison->recordings[i];
        if (recording->part != part)
            continue;
        members[count++] = recording->dataset;
        recording->frames = (cm_range){frames, frames + recording->dataset->count};
        frames = recording->frames.end;
    }
    CM_REPLACE(comparison->splits.parts[part], NULL);
    return count
               ? cogmap_dataset_concatenate(experiment->context, comparison->splits.config, members,
                                            count, &comparison->splits.parts[part], error)
               : COGMAP_OK;
}

static cogmap_status join(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_comparison *comparison = state;
    for (size_t i = 0; i < CM_COUNT(list_parts); i++)
        CM_TRY(join_part(experiment, list_parts[i], error));
    const cogmap_dataset *training = comparison->splits.parts[CM_TRAINING];
    for (size_t i = 0; i < comparison->recording_count; i++) {
        const cm_listed_recording *each = &comparison->recordings[i];
        if (each->part != CM_TRAINING)
            CM_TRY(
                cm_check_held_out(experiment->context, training, each->dataset, each->path, error));
    }
    if (!training->poses)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "no training recording has poses for the decoders to learn from; "
                       "\"cogmap train\" needs none");
    CM_TRY(cm_fit_to_training(experiment, &comparison->splits, error));
    CM_TRY(cm_describe_parts(experiment, &comparison->splits, error));
    cm_result_text(
        experiment->result, "data.method",
        cm_experiment_format(
            experiment,
            "The networks and the decoders learn from the training recordings, and every "
            "score is from the others.%s",
            comparison->splits.parts[CM_TEST]->odometry_is_derived
                ? " Any model that takes odometry gets it from the true poses, as these "
                  "recordings log none."
                : ""));
    for (size_t i = 0; i < comparison->recording_count; i++)
        CM_REPLACE(comparison->recordings[i].dataset, NULL);
    return COGMAP_OK;
}

// The path as written, with nothing in it that would split a result's name.
static const char *name_recording(cogmap_experiment *experiment, const char *written)
{
    char *name = cm_arena_string(&experiment->object.arena, written);
    for (char *dot = name; dot && (dot = strchr(dot, '.'));)
        *dot = '_';
    return name ? name : "";
}

static cogmap_status add_recording(cogmap_experiment *experiment, const cm_yaml *item, cm_part part,
                                   cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    cm_listed_recording recording = {name_recording(experiment, item->text), .part = part};
    CM_TRY(cm_experiment_recording_path(experiment, item, &recording.path, error));
    for (size_t i = 0; i < comparison->recording_count; i++)
        if (strcmp(comparison->recordings[i].name, recording.name) == 0)
            return CM_YAML_FAIL(
                item, error, "\"%s\" is listed twice; a recording may play one part", item->text);

    cm_listed_recording *added = &comparison->recordings[comparison->recording_count++];
    *added = recording;
    cm_experiment_add_stage(experiment, import, added, "Importing %s", item->text);
    if (part == CM_TEST)
        cm_result_text(experiment->result,
                       cm_experiment_format(experiment, "tests.%s.label", added->name), item->text);
    return COGMAP_OK;
}

cogmap_status cm_comparison_plan_recordings(cogmap_experiment *experiment,
                                            const cm_yaml *recordings, cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    CM_TRY(cm_yaml_check_keys(recordings, list_keys, error));
    size_t total = 0;
    for (size_t i = 0; i < CM_COUNT(list_parts); i++) {
        const size_t length = cm_listed_count(cm_yaml_find(recordings, list_keys[i]));
        if (length == 0 && list_parts[i] != CM_VALIDATION)
            return CM_YAML_FAIL(recordings, error, "recordings has no \"%s\" list", list_keys[i]);
        total += length;
    }
    comparison->recordings = CM_NEW(&comparison->object.arena, cm_listed_recording, total);
    CM_TRY(cm_arena_check(&comparison->object.arena, error));
    for (size_t i = 0; i < CM_COUNT(list_parts); i++) {
        const cm_yaml *list = cm_yaml_find(recordings, list_keys[i]);
        for (size_t j = 0; j < cm_listed_count(list); j++)
            CM_TRY(add_recording(experiment, cm_listed_item(list, j), list_parts[i], error));
    }
    cm_result_text(experiment->result, "unit", experiment->params.unit);
    cm_experiment_add_stage(experiment, join, comparison, "Joining the recordings");
    return COGMAP_OK;
}
