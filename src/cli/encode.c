#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "owned.h"
#include "progress.h"

// The two files belong together, so neither takes its name until both are whole.
static cogmap_status write_pair(const char *folder, const float *latents, const size_t *shape,
                                const cogmap_dataset *dataset, cogmap_error *error)
{
    static const char *const names[] = {"latents.npy", "poses.csv"};
    char paths[2][PATH_MAX + 32], staged[2][PATH_MAX + 32];
    for (int i = 0; i < 2; i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
        snprintf(staged[i], sizeof staged[i], "%s/.%s.new", folder, names[i]);
    }
    cogmap_status status = cogmap_file_write_npy(
        staged[0], latents, shape[0] * shape[1] * sizeof *latents, COGMAP_FLOAT32, shape, 2, error);
    if (status == COGMAP_OK)
        status = cogmap_dataset_save_poses(dataset, staged[1], error);
    for (int i = 0; i < 2; i++) {
        if (status == COGMAP_OK && rename(staged[i], paths[i]) != 0)
            status = CLI_FAIL(error, COGMAP_ERROR_FILE, "%s: cannot write: %s", paths[i],
                              strerror(errno));
        remove(staged[i]);
    }
    return status;
}

static cogmap_status encode(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(model) model = NULL;
    CLI_OWNED(dataset) dataset = NULL;
    char table[PATH_MAX + 32]; // which a recording may have too
    snprintf(table, sizeof table, "%s/poses.csv", call->output);
    CLI_TRY(cli_check_output(call, table, false, error));
    CLI_TRY(cli_load_model(call, call->operands[0], &model, error));
    CLI_TRY(cli_read_frames(call, call->operands + 1, call->operand_count - 1, &dataset, error));
    const size_t shape[] = {cogmap_dataset_count(dataset), cogmap_model_units(model)};
    CLI_FREED float *latents = calloc(shape[0], shape[1] * sizeof *latents);
    if (!latents)
        return CLI_OUT_OF_MEMORY(error);

    cli_progress progress = cli_progress_begin("Encoding", 0, (int64_t)shape[0]);
    const cogmap_status status =
        cogmap_model_encode(model, dataset, latents, shape[0] * shape[1], error);
    progress.frames = status == COGMAP_OK ? progress.total : 0;
    cli_progress_end(&progress);
    CLI_TRY(status);
    CLI_TRY(write_pair(call->output, latents, shape, dataset, error));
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
    .run = encode,
};
