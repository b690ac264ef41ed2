// What the command says about itself, on standard output.
#pragma once

#include "command.h"

/** The flags that every command takes, in the order of cli_common_flag. */
extern const cli_flag cli_common_flags[];

typedef enum {
    CLI_SET,
    CLI_CONFIG,
    CLI_THREADS,
    CLI_HELP,
    CLI_COMMON_FLAG_COUNT
} cli_common_flag;

void cli_print_overview(const cli_command *const *commands, size_t count);
cogmap_status cli_print_help(const cli_command *command, const cogmap_config *config,
                             cogmap_error *error);

/** Every option, as the Markdown of docs/options.md. */
cogmap_status cli_print_options(const cogmap_config *config, cogmap_error *error);
