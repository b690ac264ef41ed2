// The kind "localization": make a map, and follow held-out drives through it with each belief.
#include <cogmap/environment.h>
#include <cogmap/files.h>
#include <cogmap/localizer.h>
#include <string.h>

#include "core/random.h"
#include "experiment/experiment.h"

enum {
    MOST_DRIVES = 64
};

typedef struct {
    const char *label, *name;
    const char *path; // NULL for a walk
} drive;

typedef struct {
    cm_object object;
    cogmap_environment *environment;
    const char *map_paths[MOST_DRIVES], *output;
    size_t map_path_count;
    drive drives[MOST_DRIVES];

    cogmap_dataset *mapped, *dataset; // what the map learns from, and the drive in use
    cogmap_surveyor *surveyor;
    cogmap_map *map;
} trial;

static void destroy(void *object)
{
    const trial *self = object;
    cm_release(self->environment);
    cm_release(self->mapped);
    cm_release(self->dataset);
    cm_release(self->surveyor);
    cm_release(self->map);
}

static cogmap_status get_frames(const cogmap_experiment *experiment, const cogmap_config *config,
                                const char *const *paths, size_t count, cogmap_dataset **frames,
                                cogmap_error *error)
{
    const trial *self = experiment->state;
    CM_REPLACE(*frames, NULL);
    return self->environment
               ? cogmap_environment_walk(self->environment, config, frames, error)
               : cogmap_dataset_import(experiment->context, config, paths, count, frames, error);
}

static cogmap_status get_map_frames(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    trial *self = state;
    return get_frames(experiment, experiment->config, self->map_paths, self->map_path_count,
                      &self->mapped, error);
}

static cogmap_status learn(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    trial *self = state;
    if (!self->surveyor)
        CM_TRY(cogmap_surveyor_create(experiment->context, self->mapped, NULL, experiment->config,
                                      &self->surveyor, error));
    CM_TRY(cogmap_surveyor_step(self->surveyor, error));
    cm_progress *progress = &experiment->progress;
    cogmap_surveyor_progress(self->surveyor, &progress->frames, &progress->total_frames,
                             &progress->loss);
    return COGMAP_OK;
}

static cogmap_status save(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    trial *self = state;
    cogmap_result *description;
    if (!self->map)
        CM_TRY(cogmap_surveyor_map(self->surveyor, &self->map, error));
    CM_TRY(cogmap_map_describe(self->map, &description, error));
    cm_experiment_take(experiment, description, "map");
    return self->output ? cogmap_map_save(self->map, self->output, error) : COGMAP_OK;
}

// A held-out walk has a seed that no other walk has.
static cogmap_status get_test_frames(cogmap_experiment *experiment, void *state,
                                     cogmap_error *error)
{
    const drive *test = state;
    cm_random random = cm_random_seeded(cm_config_seed(experiment->config), "test drive", 0);
    const cm_setting settings[] = {
        {"seed", cm_experiment_format(experiment, "%zu", cm_random_below(&random, UINT32_MAX))},
        {"walk.frames",
         cm_experiment_format(experiment, "%zu", (size_t)experiment->params.test_frames)},
        {"walk.episodes", "1"}};
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    CM_OWNED cogmap_config *config = NULL;
    CM_TRY(cogmap_config_copy(experiment->config, &config, error));
    for (size_t i = 0; i < CM_COUNT(settings); i++)
        CM_TRY(cogmap_config_set(config, settings[i].key, settings[i].value, error));
    trial *self = experiment->state;
    CM_TRY(get_frames(experiment, config, &test->path, 1, &self->dataset, error));
    return test->path ? cm_check_held_out(experiment->context, self->mapped, self->dataset,
                                          test->path, error)
                      : COGMAP_OK;
}

typedef struct {
    const drive *drive;
    const char *belief;
} attempt;

static void summarize(cogmap_experiment *experiment, const char *label, const cogmap_result *track)
{
    double tracking, median;
    cogmap_result_number(track, "fix.tracking", &tracking, NULL);
    cm_text_printf(&experiment->summary, "%s: %.1f %% tracking", label, 100 * tracking);
    if (cogmap_result_number(track, "score.moving.median_error", &median, NULL) == COGMAP_OK)
        cm_text_printf(&experiment->summary, ", median error %.3g", median);
    cm_text_printf(&experiment->summary, "\n");
}

static cogmap_status localize(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const trial *self = experiment->state;
    const attempt *run = state;
    cogmap_result *track;
    CM_TRY(cogmap_config_set(experiment->config, "localize.belief", run->belief, error));
    CM_TRY(
        cogmap_map_localize(self->map, self->dataset, NULL, 0, experiment->config, &track, error));
    const char *label = cm_experiment_format(experiment, "%s, %s", run->drive->label, run->belief);
    const char *name =
        cm_experiment_format(experiment, "tracks.%s-%s", run->drive->name, run->belief);
    summarize(experiment, label, track);
    cm_result_text(experiment->result, cm_experiment_format(experiment, "%s.label", name), label);
    cm_experiment_take(experiment, track, "%s", name);
    return COGMAP_OK;
}

// With both beliefs, unless one is chosen.
static void plan_drive(cogmap_experiment *experiment, drive *test)
{
    static const char *const beliefs[] = {"particles", "ddc"};
    const char *chosen = cogmap_config_get(experiment->config, "localize.belief");
    attempt *runs = CM_NEW(&experiment->object.arena, attempt, CM_COUNT(beliefs));
    cm_experiment_add_stage(experiment, get_test_frames, test, "%s %s",
                            test->path ? "Importing" : "Taking the", test->label);
    for (size_t i = 0; runs && i < CM_COUNT(beliefs); i++) {
        runs[i] = (attempt){test, beliefs[i]};
        if (!chosen || strcmp(chosen, beliefs[i]) == 0)
            cm_experiment_add_stage(experiment, localize, &runs[i], "Localising with %s",
                                    beliefs[i]);
    }
}

static cogmap_status read_paths(cogmap_experiment *experiment, const cm_yaml *recordings,
                                const char *key, const char **written, const char **paths,
                                size_t *count, cogmap_error *error)
{
    const cm_yaml *list = cm_yaml_find(recordings, key);
    *count = cm_listed_count(list);
    if (*count == 0 || *count > MOST_DRIVES)
        return CM_YAML_FAIL(recordings, error, "recordings needs a \"%s\" list of 1 to %d paths",
                            key, MOST_DRIVES);
    for (size_t i = 0; i < *count; i++) {
        const cm_yaml *item = cm_listed_item(list, i);
        CM_TRY(cm_experiment_recording_path(experiment, item, &paths[i], error));
        written[i] = item->text;
    }
    return COGMAP_OK;
}

static cogmap_status read_recordings(cogmap_experiment *experiment, const cm_yaml *recordings,
                                     size_t *count, cogmap_error *error)
{
    static const char *const lists[] = {"map", "test", NULL};
    trial *self = experiment->state;
    const char *written[MOST_DRIVES], *paths[MOST_DRIVES];
    CM_TRY(cm_yaml_check_keys(recordings, lists, error));
    CM_TRY(read_paths(experiment, recordings, "map", written, self->map_paths,
                      &self->map_path_count, error));
    CM_TRY(read_paths(experiment, recordings, "test", written, paths, count, error));
    for (size_t i = 0; i < *count; i++)
        self->drives[i] =
            (drive){written[i], cm_experiment_format(experiment, "test%zu", i + 1), paths[i]};
    cm_result_text(experiment->result, "unit", experiment->params.unit);
    return COGMAP_OK;
}

static cogmap_status plan(cogmap_experiment *experiment, const cm_yaml *root, cogmap_error *error)
{
    const cm_yaml *world, *recordings;
    CM_TRY(cm_experiment_find_source(root, &world, &recordings, error));
    trial *self = experiment->state = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);

    size_t drive_count = 1;
    if (world) {
        const char *name;
        if (cm_follows_path(experiment->config))
            return CM_FAIL(error, COGMAP_ERROR_OPTION,
                           "%s: walk.path would be both the map's walk and the held-out one; "
                           "simulate two paths, and list them as recordings",
                           experiment->path);
        CM_TRY(cm_experiment_open_world(experiment, world, &name, &self->environment, error));
        self->drives[0] = (drive){"held-out walk", "walk", NULL};
        cm_result_text(experiment->result, "unit", "blocks");
    } else {
        CM_TRY(read_recordings(experiment, recordings, &drive_count, error));
    }
    self->output = cm_experiment_output(experiment, "map.safetensors");
    cm_experiment_add_stage(experiment, get_map_frames, self, world ? "Walking" : "Importing");
    cm_experiment_add_stage(experiment, learn, self, "Mapping");
    cm_experiment_add_stage(experiment, save, self, "Saving the map");
    for (size_t i = 0; i < drive_count; i++)
        plan_drive(experiment, &self->drives[i]);
    return COGMAP_OK;
}

static const char *const keys[] = {"world", "recordings", NULL};
const cm_experiment_kind cm_localization_kind = {"localization", keys, plan};
