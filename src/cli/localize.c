#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "command.h"
#include "owned.h"
#include "progress.h"
#include "results.h"

#define NOTABLE_SCALE 1.35

enum {
    ODOMETRY,
    TABLE,
    REVISED,
    REPORT
};

// The importer would first look for a relative path inside the recording.
static cogmap_status use_odometry(cogmap_config *config, const char *path, cogmap_error *error)
{
    char absolute[PATH_MAX];
    CLI_TRY(cogmap_config_set(config, "import.odometry", realpath(path, absolute) ? absolute : path,
                              error));
    return cogmap_config_set(config, "localize.odometry", "true", error);
}

static cogmap_status follow(const cli_call *call, cogmap_result **track, cogmap_error *error)
{
    CLI_OWNED(map) map = NULL;
    CLI_OWNED(dataset) dataset = NULL;
    CLI_TRY(cli_load_map(call, call->operands[0], &map, error));
    if (call->flags[ODOMETRY])
        CLI_TRY(use_odometry(call->config, call->flags[ODOMETRY], error));
    CLI_TRY(cli_read_frames(call, call->operands + 1, 1, &dataset, error));

    cli_progress progress =
        cli_progress_begin("Localising", 0, (int64_t)cogmap_dataset_count(dataset));
    const cogmap_status status =
        cogmap_map_localize(map, dataset, NULL, 0, call->config, track, error);
    progress.frames = status == COGMAP_OK ? progress.total : 0;
    cli_progress_end(&progress);
    return status;
}

static cogmap_status write_trajectory(const cli_call *call, const cogmap_result *track,
                                      const char *name, const char *path, cogmap_error *error)
{
    size_t frames;
    const double *poses = cli_data(track, name, &frames);
    CLI_TRY(cogmap_file_write_trajectory(call->config, path, cli_data(track, "times", NULL), poses,
                                         frames, error));
    printf("Wrote %s: %zu poses\n", path, frames);
    return COGMAP_OK;
}

static void summarize(const cogmap_result *track)
{
    printf("%s odometry: %.1f %% tracking, %.1f %% ambiguous, %.1f %% lost\n",
           cli_number(track, "used_odometry") != 0 ? "With" : "Without",
           100 * cli_number(track, "fix.tracking"), 100 * cli_number(track, "fix.ambiguous"),
           100 * cli_number(track, "fix.lost"));
    const double scale = cli_number(track, "odometry_scale");
    if (scale > NOTABLE_SCALE || scale < 1 / NOTABLE_SCALE)
        printf("The odometry's lengths are about %.2g times those seen; is it in the map's unit?\n",
               scale);
    if (!isnan(cli_number(track, "score.moving.frames")))
        printf("Against the recording's own poses, while moving: median error %.3g, %.1f %% "
               "within %.3g\n",
               cli_number(track, "score.moving.median_error"),
               100 * cli_number(track, "score.moving.share_within"),
               cli_number(track, "score.within"));
}

static cogmap_status write_outputs(const cli_call *call, const cogmap_result *track,
                                   cogmap_error *error)
{
    const char *table = call->flags[TABLE], *revised = call->flags[REVISED],
               *report = call->flags[REPORT];
    CLI_TRY(write_trajectory(call, track, "poses", call->output, error));
    if (revised)
        CLI_TRY(write_trajectory(call, track, "revised_poses", revised, error));
    if (table) {
        CLI_TRY(cogmap_result_save_track(track, table, error));
        printf("Wrote %s\n", table);
    }
    if (report) {
        CLI_TRY(cogmap_report_write(track, call->operands[1], report, error));
        printf("Wrote %s/report.html\n", report);
    }
    return COGMAP_OK;
}

static cogmap_status localize(cli_call *call, cogmap_error *error)
{
    for (size_t flag = TABLE; flag <= REPORT; flag++)
        if (call->flags[flag])
            CLI_TRY(cli_check_output(call, call->flags[flag], flag == REPORT, error));
    CLI_OWNED(result) track = NULL;
    CLI_TRY(follow(call, &track, error));
    CLI_TRY(write_outputs(call, track, error));
    summarize(track);
    return COGMAP_OK;
}

const cli_command cli_localize = {
    .name = "localize",
    .operands = "MAP RECORDING",
    .fewest_operands = 2,
    .most_operands = 2,
    .output = "TRAJECTORY.tum",
    .summary = "Find where each frame of a recording was taken.",
    .details = "Writes the live pose, one row a frame. Poses in the recording are used only to "
               "score the result. A data set will do in place of a recording.",
    .reads = "dataset_import localizer_create file_write_trajectory",
    .flags =
        {
            [ODOMETRY] = {"odometry", "FILE",
                          "A table of dx,dy,dyaw in the body frame, whose row i is the motion from "
                          "frame i-1 to frame i; or of timed steps or poses, at any rate."},
            [TABLE] = {"table", "FILE.csv",
                       "Also write each pose with its covariance, its fix and the nearest frame of "
                       "the map's recordings."},
            [REVISED] = {"revised", "TRAJECTORY.tum",
                         "Also write each pose as it seemed localize.revision steps later."},
            [REPORT] = {"report", "DIR", "Also write report.html, metrics.json and arrays.npz."},
        },

    .run = localize,
};
