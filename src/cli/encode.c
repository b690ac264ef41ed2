#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "owned.h"
#include "progress.h"
#include "results.h"

enum {
    LAYER
};

static bool has_our_header(const char *table)
{
    char line[32] = "";
    FILE *file = fopen(table, "r");
    const bool has_line = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    return has_line && strncmp(line, "episode,t,x,y,yaw", strlen("episode,t,x,y,yaw")) == 0;
}

// The user did not choose the table's name, and beside a recording it is that of the ground truth,
// even when only the frames are read.
static cogmap_status spare_recordings(const cli_call *call, const char *array, const char *table,
                                      cogmap_error *error)
{
    if (access(table, F_OK) != 0 || (access(array, F_OK) == 0 && has_our_header(table)))
        return COGMAP_OK;
    for (size_t i = 1; i < call->operand_count; i++) {
        char copy[PATH_MAX];
        snprintf(copy, sizeof copy, "%s", call->operands[i]);
        if (cli_is_same_file(dirname(copy), call->output))
            return CLI_FAIL(error, COGMAP_ERROR_FILE,
                            "%s is also an input's pose table, it seems, and would be lost; choose "
                            "another folder",
                            table);
    }
    return COGMAP_OK;
}

static cogmap_status encode(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(model) model = NULL;
    CLI_OWNED(dataset) dataset = NULL;
    char array[PATH_MAX + 32], table[PATH_MAX + 32];
    snprintf(array, sizeof array, "%s/latents.npy", call->output);
    snprintf(table, sizeof table, "%s/poses.csv", call->output);
    CLI_TRY(cli_check_output(call, array, false, error));
    CLI_TRY(cli_check_output(call, table, false, error));
    CLI_TRY(spare_recordings(call, array, table, error));
    CLI_TRY(cli_load_model(call, call->operands[0], &model, error));
    CLI_TRY(cli_read_frames(call, call->operands + 1, call->operand_count - 1, &dataset, error));
    size_t shape[] = {cogmap_dataset_count(dataset), cogmap_model_units(model)};
    CLI_OWNED(result) activity = NULL;
    CLI_FREED float *latents = NULL;
    cli_progress progress = cli_progress_begin("Encoding", 0, (int64_t)shape[0]);
    cogmap_status status;
    if (call->flags[LAYER])
        status = cogmap_model_activity(model, dataset, call->flags[LAYER], &activity, error);
    else if ((latents = calloc(shape[0], shape[1] * sizeof *latents)))
        status = cogmap_model_encode(model, dataset, latents, shape[0] * shape[1], error);
    else
        status = CLI_OUT_OF_MEMORY(error);
    progress.frames = status == COGMAP_OK ? progress.total : 0;
    cli_progress_end(&progress);
    CLI_TRY(status);

    const void *values = latents;
    if (activity) {
        size_t sides[COGMAP_MAX_RANK];
        CLI_TRY(cogmap_result_get(activity, "activity", NULL, NULL, sides, &values, error));
        shape[1] = sides[1] * sides[2] * sides[3];
    }

    cogmap_outputs_begin_group();
    status = cogmap_file_write_npy(array, values, shape[0] * shape[1] * sizeof *latents,
                                   COGMAP_FLOAT32, shape, 2, error);
    if (status == COGMAP_OK)
        status = cogmap_dataset_save_poses(dataset, table, error);
    CLI_TRY(cogmap_outputs_end_group(status, error));
    printf("Wrote %s/latents.npy (%zu frames x %zu units) and poses.csv\n", call->output, shape[0],
           shape[1]);
    return COGMAP_OK;
}

const cli_command cli_encode = {
    .name = "encode",
    .operands = "MODEL DATASET...",
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .output = "DIR",
    .summary = "Write a model's latent for each frame.",
    .details = "Writes latents.npy (frames x units) and poses.csv (episode,t,x,y,yaw), which are "
               "what `cogmap analyze` takes. A recording will do in place of a data set.",
    .reads = "dataset_import",
    .flags =
        {[LAYER] = {"layer", "NAME",
                    "Write this layer's activity instead. `cogmap info MODEL` lists the layers."}},
    .run = encode,
};
