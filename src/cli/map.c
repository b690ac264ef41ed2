#include <stdio.h>

#include "command.h"
#include "owned.h"
#include "progress.h"
#include "results.h"

enum {
    FROM
};

static cogmap_status learn(cogmap_surveyor *surveyor, cogmap_error *error)
{
    int64_t frames, total;
    double loss;
    cogmap_surveyor_progress(surveyor, &frames, &total, NULL);
    cli_progress progress = cli_progress_begin("Mapping", frames, total);
    cogmap_status status = COGMAP_OK;
    while (status == COGMAP_OK && !cogmap_surveyor_done(surveyor)) {
        status = cogmap_surveyor_step(surveyor, error);
        cogmap_surveyor_progress(surveyor, &frames, NULL, &loss);
        cli_progress_update(&progress, frames, loss);
    }
    cli_progress_end(&progress);
    return status;
}

static cogmap_status make_map(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(model) model = NULL;
    CLI_OWNED(dataset) dataset = NULL;
    CLI_OWNED(surveyor) surveyor = NULL;
    CLI_OWNED(map) map = NULL;
    CLI_OWNED(result) facts = NULL;
    if (call->flags[FROM])
        CLI_TRY(cli_load_model(call, call->flags[FROM], &model, error));
    CLI_TRY(cli_read_frames(call, call->operands, call->operand_count, &dataset, error));
    CLI_TRY(cogmap_surveyor_create(call->context, dataset, model, call->config, &surveyor, error));
    CLI_TRY(learn(surveyor, error));
    CLI_TRY(cogmap_surveyor_map(surveyor, &map, error));
    CLI_TRY(cogmap_map_describe(map, &facts, error));
    CLI_TRY(cogmap_map_save(map, call->output, error));
    printf("Wrote %s: %zu places, %.3g apart, from the %.0f of %zu frames that have a pose\n",
           call->output, cogmap_map_places(map), cli_number(facts, "spacing"),
           cli_number(facts, "posed_frames"), cogmap_dataset_count(dataset));
    return COGMAP_OK;
}

const cli_command cli_map = {
    .name = "map",
    .operands = "RECORDING...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .output = "MAP",
    .summary = "Learn a map from frames with poses.",
    .details = "The poses need x, y and yaw, and all recordings must share one frame of reference. "
               "A data set will do in place of a recording.",
    .reads = "dataset_import map_create",
    .flags = {[FROM] = {"from", "MODEL", "Start from the encoder of a trained model."}},
    .flag_is_input = {[FROM] = true},
    .run = make_map,
};
