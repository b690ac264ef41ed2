#include <stdio.h>

#include "owned.h"
#include "ranks.h"
#include "results.h"
#include "training.h"

enum {
    VALIDATION = CLI_OWN_FLAGS,
    FROM
};

static cogmap_status open_trainer(cli_call *call, cogmap_trainer **trainer, cogmap_error *error)
{
    CLI_OWNED(model) model = NULL;
    if (call->flags[FROM]) { // when resuming too, so that the frames are those of the first run
        cli_warn_of_ignored(call, "dataset_import trainer_create", "train --from");
        CLI_TRY(cli_load_model(call, call->flags[FROM], &model, error));
    } else if (!call->flags[CLI_RESUME]) {
        CLI_TRY(cogmap_model_create(call->context, call->config, &model, error));
    }

    CLI_OWNED(dataset) training = NULL;
    CLI_OWNED(dataset) validation = NULL;
    CLI_TRY(cli_read_frames(call, call->operands, call->operand_count, &training, error));
    if (call->flags[VALIDATION])
        CLI_TRY(cli_read_frames(call, &call->flags[VALIDATION], 1, &validation, error));
    if (!call->flags[CLI_RESUME])
        return cogmap_trainer_create(model, training, validation, call->config, trainer, error);
    CLI_OWNED(result) network = NULL;
    CLI_TRY(cogmap_trainer_load(call->context, call->flags[CLI_RESUME], training, validation,
                                trainer, error));
    CLI_TRY(cogmap_model_describe(cogmap_trainer_model(*trainer), &network, error));
    cli_warn_of_overruled(call, network);
    return COGMAP_OK;
}

static cogmap_status model_bytes(void *trainer, cogmap_result **file, cogmap_error *error)
{
    return cogmap_model_save_bytes(cogmap_trainer_model(trainer), file, error);
}

static cogmap_status save_model(void *trainer, const cli_call *call, cogmap_error *error)
{
    CLI_OWNED(result) history = NULL;
    CLI_TRY(cogmap_model_save(cogmap_trainer_model(trainer), call->output, error));
    int64_t frames;
    double loss;
    size_t points;
    cogmap_trainer_progress(trainer, &frames, NULL, &loss);
    CLI_TRY(cogmap_trainer_history(trainer, &history, error));
    const double *validation = cli_data(history, "validation_loss", &points);
    printf("Wrote %s: trained on %lld frames, loss %.4g", call->output, (long long)frames, loss);
    if (points)
        printf(", validation loss %.4g", validation[points - 1]);
    putchar('\n');
    return COGMAP_OK;
}

static cogmap_status train(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(trainer) trainer = NULL;
    cli_training run = {"Training", .bytes = model_bytes, .save = save_model};
    CLI_TRY(cli_plan_checkpoints(call, &run, error));
    CLI_TRY(cli_ranks_agree(open_trainer(call, &trainer, error), error));
    run.maker = run.trainer = trainer;
    return cli_train_and_save(call, &run, error);
}

const cli_command cli_train = {
    .name = "train",
    .operands = "DATASET...",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .output = "MODEL",
    .summary = "Train a model on frames.",
    .details = "A recording will do in place of a data set. Ctrl-C saves a checkpoint. Under "
               "`mpirun -n N`, the ranks share each batch.",
    .reads = "dataset_import model_create trainer_create",
    .flags =
        {
            CLI_TRAINING_FLAGS("MODEL"),
            [VALIDATION] = {"validation", "DATASET", "Also measure the loss on these frames."},
            [FROM] = {"from", "MODEL", "Start from a trained model's weights."},
        },
    .runs_on_ranks = true,
    .run = train,
};
