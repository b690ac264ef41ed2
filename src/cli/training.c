#include "training.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "interrupt.h"
#include "owned.h"
#include "progress.h"
#include "ranks.h"
#include "results.h"

static const char *default_name(cli_training *run, int number)
{
    snprintf(run->checkpoint, sizeof run->checkpoint,
             number > 1 ? "%s.checkpoint-%d" : "%s.checkpoint", run->output, number);
    return run->checkpoint;
}

static cogmap_status plan_checkpoints(const cli_call *call, cli_training *run, cogmap_error *error)
{
    const char *every =
        call->flags[CLI_CHECKPOINT_EVERY] ? call->flags[CLI_CHECKPOINT_EVERY] : "300";
    const char *named = call->flags[CLI_CHECKPOINT], *resumed = call->flags[CLI_RESUME];
    char *end;
    run->interval = strtod(every, &end);
    if (end == every || *end || !(run->interval >= 0))
        return CLI_FAIL(error, COGMAP_ERROR_OPTION,
                        "--checkpoint-every takes a number of seconds, not \"%s\"", every);
    if (named) {
        snprintf(run->checkpoint, sizeof run->checkpoint, "%s", named);
        return cli_rank() == 0 ? cli_check_output(call, named, false, error) : COGMAP_OK;
    }
    // A run that is resumed from a default name keeps it.
    run->output = call->output;
    const char *dash = resumed ? strrchr(resumed, '-') : NULL;
    const int number = dash ? (int)strtol(dash + 1, NULL, 10) : 1;
    if (!resumed || (!cli_is_same_file(resumed, default_name(run, 1)) &&
                     !cli_is_same_file(resumed, default_name(run, number))))
        *run->checkpoint = '\0';
    return COGMAP_OK;
}

cogmap_status cli_plan_checkpoints(const cli_call *call, cli_training *run, cogmap_error *error)
{
    return cli_ranks_agree(plan_checkpoints(call, run, error), error);
}

// Where a file system cannot do this in one step, the gap is of microseconds.
static int rename_unless_taken(const char *from, const char *to)
{
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return 0;
    return errno == EEXIST || access(to, F_OK) == 0 ? EEXIST : rename(from, to) == 0 ? 0 : errno;
}

// The first checkpoint takes a name that no other run has, be that one stopped or still going.
static cogmap_status save_under_free_name(cli_training *run, cogmap_error *error)
{
    char fresh[sizeof run->checkpoint];
    snprintf(fresh, sizeof fresh, "%s.checkpoint.%d-%.9f", run->output, (int)getpid(),
             cli_seconds());
    CLI_TRY(cogmap_trainer_save(run->trainer, fresh, error));
    int failure = EEXIST;
    for (int number = 1; failure == EEXIST; number++)
        failure = rename_unless_taken(fresh, default_name(run, number));
    if (failure)
        snprintf(run->checkpoint, sizeof run->checkpoint, "%s", fresh);
    return COGMAP_OK;
}

// Every rank has the same state, so the first saves for all. Training goes on if it cannot.
static bool save_checkpoint(cli_training *run)
{
    cogmap_error error;
    cogmap_outputs_spare_inputs(false); // the one input that it can be is the one it resumed
    const bool failed =
        cli_rank() == 0 &&
        (*run->checkpoint ? cogmap_trainer_save(run->trainer, run->checkpoint, &error)
                          : save_under_free_name(run, &error)) != COGMAP_OK;
    cogmap_outputs_spare_inputs(true);
    if (failed)
        cli_note("cogmap: warning: no checkpoint was saved: %s", error.message);
    run->saved = cli_seconds();
    return !failed;
}

static void advise_resuming(const cli_training *run)
{
    cli_note("To go on, run the same command with --resume %s", run->checkpoint);
}

static bool is_same_value(const char *a, const char *b)
{
    char *a_end, *b_end;
    return strcmp(a, b) == 0 || (strtod(a, &a_end) == strtod(b, &b_end) && !*a_end && !*b_end);
}

void cli_warn_of_overruled(const cli_call *call, const cogmap_result *in_force)
{
    for (size_t i = 0; i < call->setting_count; i++) {
        const char *setting = call->settings[i];
        const int length = (int)strcspn(setting, "=");
        char name[160];
        snprintf(name, sizeof name, "options.%.*s", length, setting);
        const char *value = cli_data(in_force, name, NULL);
        if (value && !is_same_value(value, setting + length + 1))
            cli_note("cogmap: warning: the checkpoint has %.*s=%s, so --set %s is ignored; to "
                     "change the training, start a new run",
                     length, setting, value, setting);
    }
}

static cogmap_status compare_ranks(const cli_training *run, const char *complaint,
                                   cogmap_error *error)
{
    if (cli_rank_count() == 1)
        return COGMAP_OK;
    CLI_OWNED(result) file = NULL;
    CLI_TRY(cli_ranks_agree(run->bytes(run->maker, &file, error), error));
    size_t size;
    const void *bytes = cli_data(file, "bytes", &size);
    int64_t total;
    cogmap_trainer_progress(run->trainer, NULL, &total, NULL);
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

static cogmap_status learn(cli_training *run, cogmap_error *error)
{
    cogmap_trainer *trainer = run->trainer;
    int64_t frames, total;
    double loss;
    cogmap_trainer_progress(trainer, &frames, &total, NULL);
    cli_progress progress = cli_progress_begin(run->label, frames, total);
    cli_watch_signals(NULL); // a step that is cut short could not be resumed exactly
    run->saved = cli_seconds();
    cogmap_status status = COGMAP_OK;
    while (status == COGMAP_OK && !cogmap_trainer_done(trainer)) {
        status = step(trainer, error);
        status = cli_ranks_agree(status == COGMAP_OK ? cli_check_signal(error) : status, error);
        cogmap_trainer_progress(trainer, &frames, NULL, &loss);
        if (status == COGMAP_OK)
            cli_progress_update(&progress, frames, loss);
        if (status == COGMAP_OK && cli_seconds() - run->saved >= run->interval)
            save_checkpoint(run);
    }
    // Before anything is printed: Ctrl-C may have ended the reader of a pipe too.
    const bool is_kept = status == COGMAP_ERROR_CANCELLED && save_checkpoint(run);
    cli_progress_end(&progress);
    if (is_kept)
        advise_resuming(run);
    return status;
}

// A checkpoint that we named is removed, but only once the work is safe elsewhere.
static cogmap_status finish(const cli_call *call, cli_training *run, cogmap_error *error)
{
    const cogmap_status status = run->save(run->maker, call, error);
    if (status == COGMAP_OK && !call->flags[CLI_CHECKPOINT])
        remove(run->checkpoint);
    else if (save_checkpoint(run) && status != COGMAP_OK)
        advise_resuming(run);
    return status;
}

cogmap_status cli_train_and_save(const cli_call *call, cli_training *run, cogmap_error *error)
{
    CLI_TRY(cli_ranks_agree(cogmap_trainer_share(run->trainer, cli_rank(), cli_rank_count(), error),
                            error));
    if (call->flags[CLI_RESUME]) {
        CLI_OWNED(result) history = NULL;
        CLI_TRY(cli_ranks_agree(cli_rank() ? COGMAP_OK : cogmap_outputs_check(call->output, error),
                                error));
        CLI_TRY(cli_ranks_agree(cogmap_trainer_history(run->trainer, &history, error), error));
        cli_note("Resuming with the options and the seed in %s", call->flags[CLI_RESUME]);
        cli_warn_of_overruled(call, history);
    }
    CLI_TRY(compare_ranks(
        run, "the ranks start from different models; give each the same options, seed and files",
        error));
    CLI_TRY(learn(run, error));
    CLI_TRY(cli_ranks_agree(cli_rank() == 0 ? finish(call, run, error) : COGMAP_OK, error));
    CLI_TRY(compare_ranks(run,
                          "the ranks' weights drifted apart, and the first rank's were "
                          "saved; give each the same options and instruction_set",
                          error));
    if (cli_rank_count() > 1)
        cli_note("All %zu ranks hold identical weights", cli_rank_count());
    return COGMAP_OK;
}
