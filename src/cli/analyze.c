#include <math.h>
#include <stdio.h>

#include "command.h"
#include "owned.h"
#include "progress.h"
#include "results.h"

enum {
    FIT_LATENTS,
    FIT_POSES,
    SPIKES,
    UNITS,
    EPOCHS,
    CHANGED_LATENTS,
    CHANGED_POSES,
    CHANGED_EPOCHS
};

typedef struct {
    cogmap_result *arrays, *table;
    float *converted; // NULL if the file held float32
    const float *latents;
    const double *poses;
    const int64_t *episodes, *times;
    size_t frames, units, pose_rows, episode_count, time_count;
} walk;

static void drop_walk(walk *self)
{
    cogmap_result_release(self->arrays);
    cogmap_result_release(self->table);
    free(self->converted);
}

static cogmap_status read_latents(const char *path, walk *self, cogmap_error *error)
{
    CLI_TRY(cogmap_file_read_arrays(path, &self->arrays, error));
    const bool is_alone = cogmap_result_count(self->arrays) == 1;
    cogmap_type type;
    size_t rank, shape[COGMAP_MAX_RANK];
    const void *data;
    if (cogmap_result_get(self->arrays, is_alone ? cogmap_result_name(self->arrays, 0) : "latents",
                          &type, &rank, shape, &data, NULL) != COGMAP_OK)
        return CLI_FAIL(error, COGMAP_ERROR_FORMAT,
                        "%s: expected one array, or one named \"latents\"", path);
    if (rank < 1 || rank > 2)
        return CLI_FAIL(error, COGMAP_ERROR_FORMAT,
                        "%s: the array has %zu dimensions; reshape it to frames x units", path,
                        rank);
    self->frames = shape[0];
    self->units = rank == 2 ? shape[1] : 1;
    self->latents = data;
    if (type == COGMAP_FLOAT32)
        return COGMAP_OK;

    const size_t count = self->frames * self->units;
    self->latents = self->converted = calloc(count + 1, sizeof(float));
    if (!self->converted)
        return CLI_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        self->converted[i] = type == COGMAP_FLOAT64 ? (float)((const double *)data)[i]
                             : type == COGMAP_INT64 ? (float)((const int64_t *)data)[i]
                                                    : (float)((const uint8_t *)data)[i];
    return COGMAP_OK;
}

static cogmap_status read_poses(const cli_call *call, const char *path, cogmap_result **poses,
                                cogmap_error *error)
{
    CLI_TRY(cogmap_file_read_poses(call->config, path, poses, error));
    // They were checked as they were read, when a header's units were still known.
    CLI_TRY(cogmap_config_set(call->config, "poses.check", "false", error));
    if (!isnan(cli_number(*poses, "origin_latitude"))) { // which the next table then shares
        char origin[64];
        snprintf(origin, sizeof origin, "[%.17g,%.17g]", cli_number(*poses, "origin_latitude"),
                 cli_number(*poses, "origin_longitude"));
        CLI_TRY(cogmap_config_set(call->config, "table.origin", origin, error));
    }
    return cli_number(*poses, "poses_are_estimated") == 1 &&
                   !cogmap_config_get(call->config, "poses.estimated")
               ? cogmap_config_set(call->config, "poses.estimated", "true", error)
               : COGMAP_OK;
}

static cogmap_status read_walk(const cli_call *call, const char *const *paths, walk *self,
                               cogmap_error *error)
{
    CLI_TRY(read_latents(paths[0], self, error));
    CLI_TRY(read_poses(call, paths[1], &self->table, error));
    self->poses = cli_data(self->table, "poses", &self->pose_rows);
    self->episodes = cli_data(self->table, "episodes", &self->episode_count);
    self->times = cli_data(self->table, "times", &self->time_count);
    if (self->frames != self->pose_rows)
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT,
                        "%s has %zu rows, but %s has %zu; each needs one row a frame%s", paths[0],
                        self->frames, paths[1], self->pose_rows,
                        self->units == self->pose_rows ? ", so transpose the array"
                        : self->units == 1 ? "; for spike times, add --spikes or --units FILE"
                                           : "");
    return COGMAP_OK;
}

static bool has_spikes(const cli_call *call)
{
    return call->flags[SPIKES] || call->flags[UNITS] || call->flags[EPOCHS] ||
           call->flags[CHANGED_EPOCHS];
}

static cogmap_status open_spikes(const cli_call *call, const char *const paths[2],
                                 const char *epochs_path, cogmap_analyzer **analyzer,
                                 cogmap_error *error)
{
    CLI_OWNED(result) spikes = NULL;
    CLI_OWNED(result) tracking = NULL;
    const char *units_path = paths[0] == call->operands[0] ? call->flags[UNITS] : NULL;
    CLI_TRY(
        cogmap_file_read_spikes(call->config, paths[0], units_path, epochs_path, &spikes, error));
    CLI_TRY(read_poses(call, paths[1], &tracking, error));
    size_t spike_count = 0, epoch_count = 0, rows = 0;
    const double *spike_times = cli_data(spikes, "times", &spike_count);
    const double *epochs = cli_data(spikes, "epochs", &epoch_count);
    const double *poses = cli_data(tracking, "poses", &rows);
    const int64_t *times = cli_data(tracking, "times", NULL);
    if (!times)
        return CLI_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%s: has no times to match with the spikes; name their column t, or set table.t",
            paths[1]);
    return cogmap_analyzer_from_spikes(call->context, call->config, spike_times,
                                       cli_data(spikes, "units", NULL), spike_count, NULL, 0, poses,
                                       rows, 3, times, rows, epochs, epoch_count, analyzer, error);
}

static cogmap_status open_analyzer(const cli_call *call, const char *const paths[2],
                                   const char *epochs_path, cogmap_analyzer **analyzer,
                                   cogmap_error *error)
{
    if (has_spikes(call))
        return open_spikes(call, paths, epochs_path, analyzer, error);
    __attribute__((cleanup(drop_walk))) walk scored = {0};
    CLI_TRY(read_walk(call, paths, &scored, error));
    return cogmap_analyzer_create(call->context, call->config, scored.latents, scored.frames,
                                  scored.units, scored.poses, scored.pose_rows, 3, scored.episodes,
                                  scored.episode_count, scored.times, scored.time_count, analyzer,
                                  error);
}

static cogmap_status set_training(const cli_call *call, cogmap_analyzer *analyzer,
                                  cogmap_error *error)
{
    if (!call->flags[FIT_LATENTS] && !call->flags[FIT_POSES])
        return COGMAP_OK;
    if (!call->flags[FIT_LATENTS] || !call->flags[FIT_POSES])
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "--fit-latents and --fit-poses go together");
    if (has_spikes(call))
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT,
                        "--fit-latents goes with latents, and not with spike times");
    __attribute__((cleanup(drop_walk))) walk fitted = {0};
    CLI_TRY(read_walk(call, &call->flags[FIT_LATENTS], &fitted, error));
    return cogmap_analyzer_set_training(analyzer, fitted.latents, fitted.frames, fitted.units,
                                        fitted.poses, fitted.pose_rows, 3, fitted.episodes,
                                        fitted.episode_count, error);
}

// Whichever of the changed session's files is not given is the first session's.
static cogmap_status compare(const cli_call *call, const cogmap_analyzer *analyzer,
                             cogmap_result **remapping, cogmap_error *error)
{
    const char *const *given = &call->flags[CHANGED_LATENTS];
    if (!given[0] && !given[1] && !given[2])
        return COGMAP_OK;
    const char *const paths[] = {given[0] ? given[0] : call->operands[0],
                                 given[1] ? given[1] : call->operands[1]};
    CLI_OWNED(analyzer) changed = NULL;
    CLI_TRY(open_analyzer(call, paths, given[2], &changed, error));
    return cogmap_analyzer_stability(analyzer, changed, remapping, error);
}

static void print_headlines(const cogmap_result *result)
{
    static const char *const of_latents[] = {"frames",
                                             "missing_frames",
                                             "units",
                                             "mean_spatial_information",
                                             "place_units.count",
                                             "linear.chance_error",
                                             "linear.mean_error",
                                             "neural.mean_error",
                                             "distances.mutual_information",
                                             NULL};
    static const char *const of_spikes[] = {"seconds",
                                            "frames",
                                            "missing_frames",
                                            "units",
                                            "active_units",
                                            "mean_spatial_information",
                                            "place_cells",
                                            "grid_cells",
                                            "border_cells",
                                            "linear.chance_error",
                                            "linear.mean_error",
                                            "poisson.mean_error",
                                            "poisson_filter.mean_error",
                                            "ddc.mean_error",
                                            "ddc.revised_mean_error",
                                            NULL};
    for (const char *const *name = cli_data(result, "spike_counts", NULL) ? of_spikes : of_latents;
         *name; name++)
        cli_print_entry(result, *name);
    if (cli_number(result, "stray_frames") > 0)
        cli_print_entry(result, "stray_frames");
    cli_print_entries(result, "skipped.", NULL);
}

static cogmap_status report_remapping(const cli_call *call, const cogmap_result *remapping,
                                      cogmap_error *error)
{
    char folder[4096];
    if (snprintf(folder, sizeof folder, "%s/remapping", call->output) >= (int)sizeof folder)
        return CLI_FAIL(error, COGMAP_ERROR_FILE, "the output's path is too long");
    CLI_TRY(cogmap_report_write(remapping, "Remapping", folder, error));
    cli_print_entry(remapping, "population_vector_correlation");
    cli_print_entry(remapping, "scaled.population_vector_correlation");
    cli_print_entry(remapping, "best_rotation");
    printf("Wrote %s/report.html, metrics.json and arrays.npz\n", folder);
    return COGMAP_OK;
}

static cogmap_status analyze(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(analyzer) analyzer = NULL;
    CLI_OWNED(result) result = NULL;
    CLI_OWNED(result) remapping = NULL;
    CLI_TRY(open_analyzer(call, call->operands, call->flags[EPOCHS], &analyzer, error));
    CLI_TRY(set_training(call, analyzer, error));
    CLI_TRY(compare(call, analyzer, &remapping, error));
    cli_progress progress = cli_progress_begin("Analysing", 0, 0);
    const cogmap_status status = cogmap_analyzer_run(analyzer, &result, error);
    cli_progress_end(&progress);
    CLI_TRY(status);
    CLI_TRY(cogmap_report_write(result, call->operands[0], call->output, error));
    print_headlines(result);
    printf("Wrote %s/report.html, metrics.json and arrays.npz\n", call->output);
    return remapping ? report_remapping(call, remapping, error) : COGMAP_OK;
}

const cli_command cli_analyze = {
    .name = "analyze",
    .operands = "LATENTS.npy POSES.csv",
    .fewest_operands = 2,
    .most_operands = 2,
    .output = "DIR",
    .summary = "Measure the map in any embedding, firing rates or spikes.",
    .details =
        "LATENTS.npy is frames x units. POSES.csv has a row for each frame, with x and y, and "
        "yaw, t and episode if they are known. Writes report.html, metrics.json and "
        "arrays.npz. Decoders are scored on blocks of time that they were not fitted to. With "
        "spike times in place of the latents, POSES.csv is the tracking, with times of its own.",
    .reads = "analyzer_from_spikes file_read_poses",
    .flags = {[FIT_LATENTS] = {"fit-latents", "FILE", "Fit the decoders on another walk."},
              [FIT_POSES] = {"fit-poses", "FILE", "That walk's poses."},
              [SPIKES] = {"spikes", NULL,
                          "The first file holds spike times, and perhaps their units."},
              [UNITS] = {"units", "FILE", "Each spike's unit. This, or epochs, implies --spikes."},
              [EPOCHS] = {"epochs", "FILE", "The start and end of each stretch to analyse."},
              [CHANGED_LATENTS] =
                  {"changed-latents", "FILE",
                   "The same units' latents or spikes after a change, for DIR/remapping."},
              [CHANGED_POSES] = {"changed-poses", "FILE", "The poses after that change."},
              [CHANGED_EPOCHS] = {"changed-epochs", "FILE", "The epochs after that change."}},
    .run = analyze,
};
