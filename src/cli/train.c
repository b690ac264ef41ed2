#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "interrupt.h"
#include "owned.h"
#include "progress.h"
#include "ranks.h"
#include "results.h"

enum {
    VALIDATION,
    CHECKPOINT,
    CHECKPOINT_EVERY,
    RESUME,
    FROM
};

typedef struct {
    char path[PATH_MAX + 32];
    bool is_temporary;      // named by us, and so removed once the model is saved
    double interval, saved; // seconds
} checkpoints;

// A default name never replaces the checkpoint of an earlier run, unless that run is resumed.
static cogmap_status plan_checkpoints(const cli_call *call, checkpoints *plan, cogmap_error *error)
{
    const char *every = call->flags[CHECKPOINT_EVERY] ? call->flags[CHECKPOINT_EVERY] : "300";
    const char *named = call->flags[CHECKPOINT], *resumed = call->flags[RESUME];
    char *end;
    *plan = (checkpoints){.is_temporary = !named, .interval = strtod(every, &end)};
    if (end == every || *end || !(plan->interval >= 0))
        return CLI_FAIL(error, COGMAP_ERROR_OPTION,
                        "--checkpoint-every takes a number of seconds, not \"%s\"", every);
    if (named) {
        snprintf(plan->path, sizeof plan->path, "%s", named);
        return cli_rank() == 0 ? cli_check_output(call, named, false, error) : COGMAP_OK;
    }
    snprintf(plan->path, sizeof plan->path, "%s.checkpoint", call->output);
    for (int number = 2; access(plan->path, F_OK) == 0; number++) {
        if (resumed && strcmp(resumed, plan->path) == 0)
            break;
        snprintf(plan->path, sizeof plan->path, "%s.checkpoint-%d", call->output, number);
    }
    return COGMAP_OK;
}

// Every rank has the same state, so the first saves for all. Training goes on if it cannot.
static bool save_checkpoint(cogmap_trainer *trainer, checkpoints *plan)
{
    cogmap_error error;
    const bool failed =
        cli_rank() == 0 && cogmap_trainer_save(trainer, plan->path, &error) != COGMAP_OK;
    if (failed)
        cli_note("cogmap: warning: no checkpoint was saved: %s", error.message);
    plan->saved = cli_seconds();
    return !failed;
}

static bool is_same_value(const char *a, const char *b)
{
    char *a_end, *b_end;
    return strcmp(a, b) == 0 || (strtod(a, &a_end) == strtod(b, &b_end) && !*a_end && !*b_end);
}

static void warn_of_overruled(const cli_call *call, const cogmap_result *in_force)
{
    for (size_t i = 0; i < call->setting_count; i++) {
        const char *setting = call->settings[i];
        const int length = (int)strcspn(setting, "=");
        char name[160];
        snprintf(name, sizeof name, "options.%.*s", length, setting);
        const char *value = cli_data(in_force, name, NULL);
        if (value && !is_same_value(value, setting + length + 1))
            cli_note("cogmap: warning: the checkpoint has %.*s=%s, so --set %s is ignored; to "
                     "change the training, use --from",
                     length, setting, value, setting);
    }
}

static cogmap_status resume(const cli_call *call, cogmap_dataset *training,
                            cogmap_dataset *validation, cogmap_trainer **trainer,
                            cogmap_error *error)
{
    CLI_OWNED(result) history = NULL;
    CLI_OWNED(result) network = NULL;
    CLI_TRY(cogmap_trainer_load(call->context, call->flags[RESUME], training, validation, trainer,
                                error));
    CLI_TRY(cogmap_trainer_history(*trainer, &history, error));
    CLI_TRY(cogmap_model_describe(cogmap_trainer_model(*trainer), &network, error));
    cli_note("Resuming with the options and the seed in %s", call->flags[RESUME]);
    warn_of_overruled(call, history);
    warn_of_overruled(call, network);
    return COGMAP_OK;
}

static cogmap_status open_trainer(cli_call *call, cogmap_trainer **trainer, cogmap_error *error)
{
    CLI_OWNED(model) model = NULL;
    if (call->flags[FROM]) { // when resuming too, so that the frames are those of the first run
        cli_warn_of_ignored(call, "dataset_import trainer_create", "train --from");
        CLI_TRY(cli_load_model(call, call->flags[FROM], &model, error));
    } else if (!call->flags[RESUME]) {
        CLI_TRY(cogmap_model_create(call->context, call->config, &model, error));
    }

    CLI_OWNED(dataset) training = NULL;
    CLI_OWNED(dataset) validation = NULL;
    CLI_TRY(cli_read_frames(call, call->operands, call->operand_count, &training, error));
    if (call->flags[VALIDATION])
        CLI_TRY(cli_read_frames(call, &call->flags[VALIDATION], 1, &validation, error));
    if (call->flags[RESUME])
        CLI_TRY(resume(call, training, validation, trainer, error));
    else
        CLI_TRY(cogmap_trainer_create(model, training, validation, call->config, trainer, error));
    return cogmap_trainer_share(*trainer, cli_rank(), cli_rank_count(), error);
}

static cogmap_status compare_ranks(cogmap_trainer *trainer, const char *complaint,
                                   cogmap_error *error)
{
    if (cli_rank_count() == 1)
        return COGMAP_OK;
    CLI_OWNED(result) file = NULL;
    CLI_TRY(cli_ranks_agree(cogmap_model_save_bytes(cogmap_trainer_model(trainer), &file, error),
                            error));
    size_t size;
    const void *bytes = cli_data(file, "bytes", &size);
    int64_t total;
    cogmap_trainer_progress(trainer, NULL, &total, NULL);
    if (!cli_ranks_hold_same(bytes, size) || !cli_ranks_hold_same(&total, sizeof total))
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s", complaint);
    return COGMAP_OK;
}

// Alone, a step is one micro-batch, so that Ctrl-C is answered soon. Ranks step by whole batches.
static cogmap_status step(cogmap_trainer *trainer, cogmap_error *error)
{
    if (cli_rank_count() == 1)
        return cogmap_trainer_step(trainer, error);
    float *gradients = NULL;
    size_t count = 0;
    const cogmap_status status = cogmap_trainer_compute(trainer, &gradients, &count, error);
    CLI_TRY(cli_ranks_agree(status, error));
    cli_ranks_sum(gradients, count);
    return cogmap_trainer_apply(trainer, error);
}

static cogmap_status learn(cogmap_trainer *trainer, checkpoints *plan, cogmap_error *error)
{
    int64_t frames, total;
    double loss;
    cogmap_trainer_progress(trainer, &frames, &total, NULL);
    cli_progress progress = cli_progress_begin("Training", frames, total);
    cli_watch_signals(NULL); // a step that is cut short could not be resumed exactly
    plan->saved = cli_seconds();
    cogmap_status status = COGMAP_OK;
    while (status == COGMAP_OK && !cogmap_trainer_done(trainer)) {
        status = step(trainer, error);
        status = cli_ranks_agree(status == COGMAP_OK ? cli_check_signal(error) : status, error);
        cogmap_trainer_progress(trainer, &frames, NULL, &loss);
        cli_progress_update(&progress, frames, loss);
        if (status == COGMAP_OK && cli_seconds() - plan->saved >= plan->interval)
            save_checkpoint(trainer, plan);
    }
    cli_progress_end(&progress);
    if (status == COGMAP_ERROR_CANCELLED && save_checkpoint(trainer, plan))
        cli_note("To go on, run the same command with --resume %s", plan->path);
    return status;
}

static cogmap_status save_model(const cli_call *call, cogmap_trainer *trainer, checkpoints *plan,
                                cogmap_error *error)
{
    CLI_OWNED(result) history = NULL;
    CLI_TRY(cogmap_model_save(cogmap_trainer_model(trainer), call->output, error));
    if (plan->is_temporary)
        remove(plan->path);
    else
        save_checkpoint(trainer, plan);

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
    checkpoints plan;
    CLI_TRY(cli_ranks_agree(plan_checkpoints(call, &plan, error), error));
    CLI_TRY(cli_ranks_agree(open_trainer(call, &trainer, error), error));
    CLI_TRY(compare_ranks(trainer,
                          "the ranks start from different models; give each the same "
                          "options, seed and files",
                          error));
    CLI_TRY(learn(trainer, &plan, error));
    CLI_TRY(cli_ranks_agree(cli_rank() == 0 ? save_model(call, trainer, &plan, error) : COGMAP_OK,
                            error));
    CLI_TRY(compare_ranks(trainer,
                          "the ranks' weights drifted apart, and the first rank's were "
                          "saved; give each the same options and instruction_set",
                          error));
    if (cli_rank_count() > 1)
        cli_note("All %zu ranks hold identical weights", cli_rank_count());
    return COGMAP_OK;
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
            [VALIDATION] = {"validation", "DATASET", "Also measure the loss on these frames."},
            [CHECKPOINT] = {"checkpoint", "FILE",
                            "Where to keep the checkpoint. The default is MODEL.checkpoint, which "
                            "is removed once the model is saved."},
            [CHECKPOINT_EVERY] = {"checkpoint-every", "SECONDS", "The default is 300."},
            [RESUME] = {"resume", "CHECKPOINT",
                        "Go on exactly where a run stopped, with its options and the same data."},
            [FROM] = {"from", "MODEL", "Start from a trained model's weights."},
        },
    .flag_is_input = {[VALIDATION] = true, [FROM] = true},
    .runs_on_ranks = true,
    .run = train,
};
