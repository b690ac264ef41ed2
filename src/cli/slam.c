#include <math.h>
#include <stdio.h>

#include "command.h"
#include "owned.h"
#include "progress.h"
#include "ranks.h"
#include "results.h"

enum {
    DATASET,
    REPORT
};

// Episodes are the recordings only if none was split, or was a data set of several.
static void name_strays(const cli_call *call, const cogmap_result *result)
{
    size_t episodes;
    const int64_t *components = cli_data(result, "components", &episodes);
    for (size_t i = 0; i < episodes && episodes == call->operand_count; i++)
        if (components[i] != 0)
            cli_note("%s could not be joined to %s", call->operands[i], call->operands[0]);
}

cogmap_status cli_find_poses(const cli_call *call, cogmap_slam *slam, cogmap_result **result,
                             cogmap_error *error)
{
    int64_t frames, total;
    cogmap_slam_progress(slam, &frames, &total);
    cli_progress progress = cli_progress_begin("Finding poses", frames, total);
    cogmap_status status = COGMAP_OK;
    while (status == COGMAP_OK && !cogmap_slam_done(slam)) {
        status = cogmap_slam_step(slam, error);
        cogmap_slam_progress(slam, &frames, NULL);
        cli_progress_update(&progress, frames, NAN);
    }
    cli_progress_end(&progress);
    CLI_TRY(status);
    CLI_TRY(cogmap_slam_result(slam, result, error));
    if (cli_rank() == 0)
        puts(cli_data(*result, "summary", NULL));
    name_strays(call, *result);
    return COGMAP_OK;
}

static cogmap_status write_outputs(const cli_call *call, cogmap_slam *slam,
                                   const cogmap_result *result, cogmap_error *error)
{
    size_t frames;
    const double *poses = cli_data(result, "poses", &frames);
    CLI_TRY(cogmap_file_write_trajectory(call->config, call->output,
                                         cli_data(result, "times", NULL), poses, frames, error));
    printf("Wrote %s: %zu poses\n", call->output, frames);
    if (call->flags[DATASET]) {
        CLI_OWNED(dataset) posed = NULL;
        CLI_TRY(cogmap_slam_dataset(slam, &posed, error));
        CLI_TRY(cogmap_dataset_save(posed, call->flags[DATASET], error));
        printf("Wrote %s, with its poses marked as estimated\n", call->flags[DATASET]);
    }
    if (call->flags[REPORT]) {
        CLI_TRY(cogmap_report_write(result, call->operands[0], call->flags[REPORT], error));
        printf("Wrote %s/report.html\n", call->flags[REPORT]);
    }
    return COGMAP_OK;
}

static cogmap_status find_poses(cli_call *call, cogmap_error *error)
{
    for (size_t flag = DATASET; flag <= REPORT; flag++)
        if (call->flags[flag])
            CLI_TRY(cli_check_output(call, call->flags[flag], flag == REPORT, error));
    CLI_OWNED(dataset) dataset = NULL;
    CLI_OWNED(slam) slam = NULL;
    CLI_OWNED(result) result = NULL;
    CLI_TRY(cli_read_frames(call, call->operands, call->operand_count, &dataset, error));
    CLI_TRY(cogmap_slam_create(call->context, dataset, call->config, &slam, error));
    CLI_TRY(cli_find_poses(call, slam, &result, error));
    return write_outputs(call, slam, result, error);
}

const cli_command cli_slam = {
    .name = "slam",
    .operands = "RECORDING...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .output = "TRAJECTORY.tum",
    .summary = "Find each frame's pose, from frames alone or with odometry.",
    .details = "Writes one row a frame, the recordings in order, in one frame of reference. Loops "
               "are closed where the camera returns to a view. Poses and compass in the recordings "
               "are not read. A data set or a video will do in place of a recording.",
    .reads = "dataset_import slam_create file_write_trajectory",
    .flags =
        {
            [DATASET] = {"dataset", "DATASET",
                         "Also write the frames with these poses, marked as estimated."},
            [REPORT] = {"report", "DIR", "Also write report.html, metrics.json and arrays.npz."},
        },
    .run = find_poses,
};
