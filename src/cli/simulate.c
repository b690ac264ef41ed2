#include "command.h"
#include "owned.h"
#include "progress.h"

static cogmap_status simulate(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(environment) world = NULL;
    CLI_OWNED(dataset) walk = NULL;
    CLI_TRY(
        cogmap_environment_create(call->context, call->operands[0], call->config, &world, error));
    cli_progress progress = cli_progress_begin("Walking", 0, 0);
    const cogmap_status status = cogmap_environment_walk(world, call->config, &walk, error);
    progress.frames = progress.total =
        status == COGMAP_OK ? (int64_t)cogmap_dataset_count(walk) : 0;
    cli_progress_end(&progress);
    CLI_TRY(status);
    return cli_save_frames(call, walk, error);
}

const cli_command cli_simulate = {
    .name = "simulate",
    .operands = "WORLD",
    .fewest_operands = 1,
    .most_operands = 1,
    .output = "DATASET",
    .summary = "Walk through a world, and save the frames, poses and odometry.",
    .details = "WORLD is forest, corridor, arena, cylinder, a YAML file or its text. "
               "`cogmap info --world forest` prints a world's YAML to start from.",
    .reads = "environment_create environment_walk",
    .run = simulate,
};
