// What the commands that train share: progress, checkpoints and ranks.
#pragma once

#include <limits.h>

#include "command.h"

/** The first of such a command's flags. */
enum {
    CLI_CHECKPOINT,
    CLI_CHECKPOINT_EVERY,
    CLI_RESUME,
    CLI_OWN_FLAGS
};

#define CLI_TRAINING_FLAGS(output)                                                   \
    {"checkpoint", "FILE",                                                           \
     "Where to keep the checkpoint. The default is " output                          \
     ".checkpoint, which is removed once " output " is saved."},                     \
        {"checkpoint-every", "SECONDS", "The default is 300."},                      \
    {                                                                                \
        "resume", "CHECKPOINT",                                                      \
            "Go on exactly where a run stopped, with its options and the same data." \
    }

typedef struct {
    const char *label;
    cogmap_trainer *trainer;
    void *maker; // for these two, which give and save what the command makes
    cogmap_status (*bytes)(void *maker, cogmap_result **file, cogmap_error *error);
    cogmap_status (*save)(void *maker, const cli_call *call, cogmap_error *error);

    const char *output;
    char checkpoint[PATH_MAX + 32]; // "" until the first save, if it has a default name
    double interval, saved;         // seconds
} cli_training;

/** Read the flags, before any work is spent. Every rank calls it. */
cogmap_status cli_plan_checkpoints(const cli_call *call, cli_training *run, cogmap_error *error);

/** Warn of each --set that a checkpoint overrules with one of these options. */
void cli_warn_of_overruled(const cli_call *call, const cogmap_result *in_force);

/** Train to the end and save. Every rank calls it, with the first group of members filled in. */
cogmap_status cli_train_and_save(const cli_call *call, cli_training *run, cogmap_error *error);
