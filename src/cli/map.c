#include <stdio.h>

#include "owned.h"
#include "ranks.h"
#include "results.h"
#include "training.h"

enum {
    FROM = CLI_OWN_FLAGS
};

typedef struct {
    cogmap_surveyor *surveyor;
    size_t frames;
} survey;

static cogmap_status open_survey(cli_call *call, survey *self, cogmap_error *error)
{
    CLI_OWNED(model) model = NULL;
    CLI_OWNED(dataset) dataset = NULL;
    if (call->flags[FROM]) // when resuming too, so that the frames are those of the first run
        CLI_TRY(cli_load_model(call, call->flags[FROM], &model, error));
    CLI_TRY(cli_read_frames(call, call->operands, call->operand_count, &dataset, error));
    self->frames = cogmap_dataset_count(dataset);
    if (call->flags[CLI_RESUME])
        return cogmap_surveyor_load(call->context, call->flags[CLI_RESUME], dataset,
                                    &self->surveyor, error);
    return cogmap_surveyor_create(call->context, dataset, model, call->config, &self->surveyor,
                                  error);
}

static cogmap_status map_bytes(void *maker, cogmap_result **file, cogmap_error *error)
{
    CLI_OWNED(map) map = NULL;
    CLI_TRY(cogmap_surveyor_map(((survey *)maker)->surveyor, &map, error));
    return cogmap_map_save_bytes(map, file, error);
}

static cogmap_status save_map(void *maker, const cli_call *call, cogmap_error *error)
{
    const survey *self = maker;
    CLI_OWNED(map) map = NULL;
    CLI_OWNED(result) facts = NULL;
    CLI_TRY(cogmap_surveyor_map(self->surveyor, &map, error));
    CLI_TRY(cogmap_map_describe(map, &facts, error));
    CLI_TRY(cogmap_map_save(map, call->output, error));
    printf("Wrote %s: %zu places, %.3g apart, from the %.0f of %zu frames that have a pose\n",
           call->output, cogmap_map_places(map), cli_number(facts, "spacing"),
           cli_number(facts, "posed_frames"), self->frames);
    return COGMAP_OK;
}

static cogmap_status make_map(cli_call *call, cogmap_error *error)
{
    survey self = {0};
    cli_training run = {"Mapping", .maker = &self, .bytes = map_bytes, .save = save_map};
    CLI_TRY(cli_plan_checkpoints(call, &run, error));
    const cogmap_status status = cli_ranks_agree(open_survey(call, &self, error), error);
    CLI_OWNED(surveyor) surveyor = self.surveyor;
    run.trainer = cogmap_surveyor_trainer(surveyor);
    return status == COGMAP_OK ? cli_train_and_save(call, &run, error) : status;
}

const cli_command cli_map = {
    .name = "map",
    .operands = "RECORDING...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .output = "MAP",
    .summary = "Learn a map from frames with poses.",
    .details = "The poses need x, y and yaw, and all recordings must share one frame of reference. "
               "A data set will do in place of a recording. Ctrl-C saves a checkpoint. Under "
               "`mpirun -n N`, the ranks share each batch.",
    .reads = "dataset_import map_create",
    .flags = {CLI_TRAINING_FLAGS("MAP"), [FROM] = {"from", "MODEL",
                                                   "Start from the encoder of a trained model."}},
    .flag_is_input = {[FROM] = true},
    .runs_on_ranks = true,
    .run = make_map,
};
