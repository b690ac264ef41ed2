#include <stdio.h>
#include <string.h>

#include "command.h"
#include "interrupt.h"
#include "owned.h"
#include "progress.h"
#include "results.h"

static cogmap_status run_stage(cogmap_experiment *experiment, cogmap_error *error)
{
    const char *stage = cogmap_experiment_stage(experiment);
    cli_progress progress = cli_progress_begin(stage, 0, 0);
    cogmap_status status = COGMAP_OK;
    while (status == COGMAP_OK && strcmp(stage, cogmap_experiment_stage(experiment)) == 0) {
        int64_t frames;
        double loss;
        cogmap_experiment_progress(experiment, &frames, &progress.total, &loss);
        cli_progress_update(&progress, frames, loss);
        status = cli_signal() ? cli_check_signal(error) : cogmap_experiment_step(experiment, error);
    }
    if (status == COGMAP_OK)
        progress.frames = progress.total;
    cli_progress_end(&progress);
    return status;
}

static cogmap_status run(cli_call *call, cogmap_error *error)
{
    CLI_OWNED(experiment) experiment = NULL;
    CLI_OWNED(result) result = NULL;
    CLI_TRY(cogmap_experiment_create(call->context, call->operands[0], call->output, call->config,
                                     &experiment, error));
    while (!cogmap_experiment_done(experiment))
        CLI_TRY(run_stage(experiment, error));
    CLI_TRY(cogmap_experiment_result(experiment, &result, error));
    const char *summary = cli_data(result, "summary", NULL);
    printf("\n%s\nWrote %s/report.html\n", summary ? summary : "", call->output);
    return COGMAP_OK;
}

const cli_command cli_run = {
    .name = "run",
    .operands = "EXPERIMENT.yaml",
    .fewest_operands = 1,
    .most_operands = 1,
    .output = "DIR",
    .summary = "Run an experiment: simulate or import, train, analyse and report.",
    .details = "Writes report.html, metrics.json and the models. Options given here win over the "
               "file's. The examples folder has experiments to start from.",
    .run = run,
};
