#include <stdio.h>

#include "command.h"
#include "owned.h"
#include "progress.h"
#include "results.h"

enum {
    FIT_LATENTS,
    FIT_POSES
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

static cogmap_status read_walk(const cli_call *call, const char *const *paths, walk *self,
                               cogmap_error *error)
{
    CLI_TRY(read_latents(paths[0], self, error));
    CLI_TRY(cogmap_file_read_poses(call->config, paths[1], &self->table, error));
    self->poses = cli_data(self->table, "poses", &self->pose_rows);
    self->episodes = cli_data(self->table, "episodes", &self->episode_count);
    self->times = cli_data(self->table, "times", &self->time_count);
    if (self->frames != self->pose_rows)
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT,
                        "%s has %zu rows, but %s has %zu; each needs one row a frame%s", paths[0],
                        self->frames, paths[1], self->pose_rows,
                        self->units == self->pose_rows ? ", so transpose the array" : "");
    return COGMAP_OK;
}

static cogmap_status open_analyzer(const cli_call *call, cogmap_analyzer **analyzer,
                                   cogmap_error *error)
{
    if (!call->flags[FIT_LATENTS] != !call->flags[FIT_POSES])
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "--fit-latents and --fit-poses go together");
    __attribute__((cleanup(drop_walk))) walk scored = {0}, fitted = {0};
    CLI_TRY(read_walk(call, call->operands, &scored, error));
    CLI_TRY(cogmap_analyzer_create(call->context, call->config, scored.latents, scored.frames,
                                   scored.units, scored.poses, scored.pose_rows, 3, scored.episodes,
                                   scored.episode_count, scored.times, scored.time_count, analyzer,
                                   error));
    if (!call->flags[FIT_LATENTS])
        return COGMAP_OK;
    CLI_TRY(read_walk(call, &call->flags[FIT_LATENTS], &fitted, error));
    return cogmap_analyzer_set_training(*analyzer, fitted.latents, fitted.frames, fitted.units,
                                        fitted.poses, fitted.pose_rows, 3, fitted.episodes,
                                        fitted.episode_count, error);
}

static cogmap_status analyze(cli_call *call, cogmap_error *error)
{
    static const char *const headlines[] = {
        "frames",
        "missing_frames",
        "units",
        "mean_spatial_information",
        "place_units.count",
        "linear.chance_error",
        "linear.mean_error",
        "neural.mean_error",
        "distances.mutual_information",
    };
    CLI_OWNED(analyzer) analyzer = NULL;
    CLI_OWNED(result) result = NULL;
    CLI_TRY(open_analyzer(call, &analyzer, error));
    cli_progress progress = cli_progress_begin("Analysing", 0, 0);
    const cogmap_status status = cogmap_analyzer_run(analyzer, &result, error);
    cli_progress_end(&progress);
    CLI_TRY(status);
    CLI_TRY(cogmap_report_write(result, call->operands[0], call->output, error));

    for (size_t i = 0; i < sizeof headlines / sizeof *headlines; i++)
        cli_print_entry(result, headlines[i]);
    cli_print_entries(result, "skipped.", NULL);
    printf("Wrote %s/report.html, metrics.json and arrays.npz\n", call->output);
    return COGMAP_OK;
}

const cli_command cli_analyze = {
    .name = "analyze",
    .operands = "LATENTS.npy POSES.csv",
    .fewest_operands = 2,
    .most_operands = 2,
    .output = "DIR",
    .summary = "Measure the map in any embedding or firing rates.",
    .details =
        "LATENTS.npy is frames x units. POSES.csv has a row for each frame, with x and y, and "
        "yaw, t and episode if they are known. Writes report.html, metrics.json and "
        "arrays.npz. Decoders are scored on blocks of time that they were not fitted to.",
    .reads = "analyzer_create file_read_poses",
    .flags = {[FIT_LATENTS] = {"fit-latents", "FILE", "Fit the decoders on another walk."},
              [FIT_POSES] = {"fit-poses", "FILE", "That walk's poses."}},
    .run = analyze,
};
