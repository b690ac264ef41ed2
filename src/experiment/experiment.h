// What a kind of experiment works with. A kind plans a list of stages; each stage adds what it
// measures to the result; and the report is then drawn from that result alone.
#pragma once

#include <cogmap/environment.h>
#include <cogmap/experiment.h>

#include "core/config.h"
#include "core/context.h"
#include "core/result.h"
#include "data/dataset.h"
#include "io/path.h"
#include "io/yaml.h"

/**
 * One step of a stage. A stage of many steps keeps `progress` up to date, and is called until
 * `frames` reaches `total_frames`; any other is called once. After a failure it is called again.
 */
typedef cogmap_status cm_stage_step(cogmap_experiment *experiment, void *state,
                                    cogmap_error *error);

typedef struct {
    const char *name;
    cm_stage_step *step;
    void *state;
} cm_stage;

typedef struct {
    int64_t frames, total_frames;
    double loss;
} cm_progress;

typedef struct {
    char data[CM_TEXT_CAPACITY], unit[CM_TEXT_CAPACITY];
    int64_t fit_frames, test_frames, stack;
    bool controls, stability, slam;
} cm_experiment_params;

struct cogmap_experiment {
    cm_object object; // its arena is for a kind's state too
    cogmap_context *context;
    const char *path;
    const char *folder;       // NULL if nothing is to be written
    cogmap_config *written;   // the file's options
    cogmap_config *overrides; // the caller's
    cogmap_config *config;    // those two together
    cm_experiment_params params;
    void *state; // NULL, or a kind's own cm_object, which is released with the experiment

    cogmap_result *result;
    cm_text summary; // a few lines for a terminal
    cm_names outputs;
    const char *unfinished; // the folder in which those wait
    struct cm_inputs *inputs;
    cm_progress progress;
    cm_stage *stages;
    size_t stage_count, stage_capacity, stage;
};

typedef struct {
    const char *name;        // as in "kind: NAME"
    const char *const *keys; // NULL, or this kind's own top-level keys and then NULL

    /** Check the file and add the stages. The long work belongs in those. */
    cogmap_status (*plan)(cogmap_experiment *experiment, const cm_yaml *root, cogmap_error *error);
} cm_experiment_kind;

// experiment.c lists the kinds.
extern const cm_experiment_kind cm_comparison_kind, cm_localization_kind;
extern const cm_experiment_kind cm_tones_kind, cm_flash_lag_kind, cm_tracking_kind;

/** Add a stage with a formatted name. A failure is remembered in the experiment's arena. */
void cm_experiment_add_stage(cogmap_experiment *experiment, cm_stage_step *step, void *state,
                             const char *format, ...) CM_PRINTF(4);

/** Formatted text that lives as long as the experiment; "" if memory ran out. */
const char *cm_experiment_format(cogmap_experiment *experiment, const char *format, ...)
    CM_PRINTF(2);

/** Add `part` to the result under a formatted prefix, and release it. */
void cm_experiment_take(cogmap_experiment *experiment, cogmap_result *part, const char *format, ...)
    CM_PRINTF(3);

/** The same for its single numbers alone. */
void cm_experiment_take_numbers(cogmap_experiment *experiment, cogmap_result *part,
                                const char *format, ...) CM_PRINTF(3);

/** The options in `base`, then those in `mapping`, then `overrides`. The last two may be NULL. */
cogmap_status cm_experiment_layer(const cogmap_config *base, const cm_yaml *mapping,
                                  const char *const *other_keys, const cogmap_config *overrides,
                                  cogmap_config **config, cogmap_error *error);

/** A path in the file, which starts from the file's own folder. */
const char *cm_experiment_file_path(cogmap_experiment *experiment, const char *path);

/** The same for data, which starts from experiment.data if that is set. */
const char *cm_experiment_data_path(cogmap_experiment *experiment, const char *path);

/** The file's "world" or its "recordings": exactly one is not NULL. */
cogmap_status cm_experiment_find_source(const cm_yaml *root, const cm_yaml **world,
                                        const cm_yaml **recordings, cogmap_error *error);

/** `name` is what opens the same world again. */
cogmap_status cm_experiment_open_world(cogmap_experiment *experiment, const cm_yaml *world,
                                       const char **name, cogmap_environment **environment,
                                       cogmap_error *error);

/** Whether walk.path is given, so that every seed makes the same walk. */
bool cm_follows_path(const cogmap_config *config);

/** A list of recordings, which may be NULL. A single one needs no brackets. */
size_t cm_listed_count(const cm_yaml *list);
const cm_yaml *cm_listed_item(const cm_yaml *list, size_t index);

/** The path of a listed recording, which must exist. */
cogmap_status cm_experiment_recording_path(cogmap_experiment *experiment, const cm_yaml *item,
                                           const char **path, cogmap_error *error);

/** Refuse a held-out recording, at `path`, that repeats frames which were learned from. */
cogmap_status cm_check_held_out(cogmap_context *context, const cogmap_dataset *learned,
                                const cogmap_dataset *test, const char *path, cogmap_error *error);

/**
 * Where to save the output `name`, or NULL if nothing is written. It moves into the folder beside
 * the report, so a run that fails replaces nothing, and keeps what it had finished. Ask once, when
 * planning.
 */
const char *cm_experiment_output(cogmap_experiment *experiment, const char *name);

cogmap_status cm_experiment_check_outputs(const cogmap_experiment *experiment, cogmap_error *error);
cogmap_status cm_experiment_write_outputs(cogmap_experiment *experiment, cogmap_error *error);
void cm_experiment_tidy_folder(cogmap_experiment *experiment);

/** Set the experiment's config and params from the file. `keys` are its kind's. */
cogmap_status cm_experiment_read_options(cogmap_experiment *experiment, const cm_yaml *root,
                                         const char *const *keys, cogmap_error *error);

/** Put a handle in a slot, in place of any that a failed attempt left there. */
#define CM_REPLACE(slot, handle) (cm_release(slot), (slot) = (handle))
