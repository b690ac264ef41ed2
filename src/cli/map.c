#include <stdio.h>

#include "owned.h"
#include "ranks.h"
#include "results.h"
#include "training.h"

enum {
    FROM = CLI_OWN_FLAGS,
    EXTEND
};

// The surveyor would do the same by itself, but with no progress bar and no word of how it went.
static cogmap_status supply_poses(cli_call *call, cogmap_dataset **dataset, cogmap_error *error)
{
    CLI_OWNED(result) facts = NULL;
    CLI_TRY(cogmap_dataset_describe(*dataset, &facts, error));
    if (cli_number(facts, "needs_poses") == 0)
        return COGMAP_OK;
    CLI_OWNED(slam) slam = NULL;
    CLI_OWNED(result) found = NULL;
    CLI_OWNED(dataset) unposed = *dataset;
    *dataset = NULL;
    CLI_TRY(cogmap_config_set(call->config, "slam.anchors", "true", error));
    CLI_TRY(cogmap_slam_create(call->context, unposed, call->config, &slam, error));
    CLI_TRY(cli_find_poses(call, slam, &found, error));
    return cogmap_slam_dataset(slam, dataset, error);
}

static cogmap_status open_survey(cli_call *call, cogmap_surveyor **surveyor, cogmap_error *error)
{
    CLI_OWNED(model) model = NULL;
    CLI_OWNED(map) base = NULL;
    CLI_OWNED(dataset) dataset = NULL;
    if (call->flags[FROM] && call->flags[EXTEND])
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT,
                        "a map that is extended starts from its own network, so leave out --from");
    if (call->flags[EXTEND])
        CLI_TRY(cli_load_map(call, call->flags[EXTEND], &base, error));
    if (call->flags[FROM]) // when resuming too, so that the frames are those of the first run
        CLI_TRY(cli_load_model(call, call->flags[FROM], &model, error));
    CLI_TRY(cli_read_frames(call, call->operands, call->operand_count, &dataset, error));
    if (!base && !call->flags[CLI_RESUME]) // a checkpoint holds the poses that were found
        CLI_TRY(supply_poses(call, &dataset, error));

    if (call->flags[CLI_RESUME])
        return cogmap_surveyor_load(call->context, call->flags[CLI_RESUME], dataset, surveyor,
                                    error);
    if (base)
        return cogmap_map_extend(base, dataset, call->config, surveyor, error);
    return cogmap_surveyor_create(call->context, dataset, model, call->config, surveyor, error);
}

static cogmap_status map_bytes(void *maker, cogmap_result **file, cogmap_error *error)
{
    CLI_OWNED(map) map = NULL;
    CLI_TRY(cogmap_surveyor_map(maker, &map, error));
    return cogmap_map_save_bytes(map, file, error);
}

static cogmap_status save_map(void *maker, const cli_call *call, cogmap_error *error)
{
    CLI_OWNED(map) map = NULL;
    CLI_OWNED(result) facts = NULL;
    CLI_TRY(cogmap_surveyor_map(maker, &map, error));
    CLI_TRY(cogmap_map_describe(map, &facts, error));
    CLI_TRY(cogmap_map_save(map, call->output, error));
    printf("Wrote %s: %zu places, %.3g apart, and %.0f keyframes, from the %.0f of %.0f frames "
           "that have a pose\n",
           call->output, cogmap_map_places(map), cli_number(facts, "spacing"),
           cli_number(facts, "keyframe_count"), cli_number(facts, "posed_frames"),
           cli_number(facts, "frames"));
    return COGMAP_OK;
}

static cogmap_status make_map(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(surveyor) surveyor = NULL;
    cli_training run = {"Mapping", .bytes = map_bytes, .save = save_map};
    CLI_TRY(cli_plan_checkpoints(call, &run, error));
    const cogmap_status status = cli_ranks_agree(open_survey(call, &surveyor, error), error);
    run.maker = surveyor;
    run.trainer = cogmap_surveyor_trainer(surveyor);
    return status == COGMAP_OK ? cli_train_and_save(call, &run, error) : status;
}

const cli_command cli_map = {
    .name = "map",
    .operands = "RECORDING...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .output = "MAP",
    .summary = "Learn a map from frames, with poses or without.",
    .details = "Poses that are given must share one frame of reference. If most are missing, they "
               "are found first, as by `cogmap slam`. "
               "A data set will do in place of a recording. Ctrl-C saves a checkpoint. Under "
               "`mpirun -n N`, the ranks share each batch.",
    .reads = "dataset_import map_create",
    .flags = {CLI_TRAINING_FLAGS("MAP"),
              [FROM] = {"from", "MODEL", "Start from the encoder of a trained model."},
              [EXTEND] = {"extend", "MAP",
                          "Add the recordings to a map, whose own are not needed."}},
    .runs_on_ranks = true,
    .run = make_map,
};
