#include "command.h"
#include "owned.h"

static cogmap_status import(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(dataset) dataset = NULL;
    CLI_TRY(cli_read_frames(call, call->operands, call->operand_count, &dataset, error));
    return cli_save_frames(call, dataset, error);
}

const cli_command cli_import = {
    .name = "import",
    .operands = "RECORDING...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .output = "DATASET",
    .summary = "Turn recordings into one data set.",
    .details =
        "A recording is a video or a folder of PNG or JPEG frames, with or without tables of "
        "poses and odometry. TUM, EuRoC, KITTI, COLMAP, ROS, AirSim and rover logs need no "
        "options.",
    .reads = "dataset_import",
    .run = import,
};
