// What a command is, and what it is given. To add one, write its file and list it in main.c.
#pragma once

#include <cogmap/cogmap.h>
#include <stdbool.h>

enum {
    CLI_MAX_FLAGS = 8
};

/** --NAME VALUE, or just --NAME if `value` is NULL. */
typedef struct {
    const char *name, *value, *help;
} cli_flag;

typedef struct cli_call cli_call;

typedef struct {
    const char *name, *operands; // as the usage line shows them
    size_t fewest_operands, most_operands;
    const char *output; // what -o names, which is "DIR" for a folder; NULL if there is no -o
    const char *summary, *details;
    const char *reads; // the calls whose options count, with spaces between; NULL for all
    cli_flag flags[CLI_MAX_FLAGS];
    bool runs_on_ranks; // under mpirun
    cogmap_status (*run)(cli_call *call, cogmap_error *error);
} cli_command;

struct cli_call {
    const cli_command *command;
    const char *const *operands;
    size_t operand_count;
    const char *output;
    const char *flags[CLI_MAX_FLAGS]; // in the command's order; NULL if not given
    const char *config_file;
    const char **settings; // each KEY=VALUE of --set
    size_t setting_count;
    cogmap_config *config;
    cogmap_context *context;
};

extern const cli_command cli_run, cli_simulate, cli_import, cli_train, cli_encode, cli_analyze,
    cli_slam, cli_map, cli_localize, cli_info;

#define CLI_TRY(call)                              \
    do {                                           \
        const cogmap_status tried_status = (call); \
        if (tried_status != COGMAP_OK)             \
            return tried_status;                   \
    } while (0)

void cli_set_error(cogmap_error *error, cogmap_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define CLI_FAIL(error, status, ...) \
    (cli_set_error(error, status, __VA_ARGS__), (cogmap_status)(status))
#define CLI_OUT_OF_MEMORY(error) CLI_FAIL(error, COGMAP_ERROR_MEMORY, "out of memory")

/** A line on standard error, from the first rank only. */
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** Whether one of the calls `reads`, or the context, reads an option, given a value for it. */
bool cli_is_read(const char *reads, const char *key, const char *value);

/** Warn of each --set that is not among `reads`. `reader` is the message's subject. */
void cli_warn_of_ignored(const cli_call *call, const char *reads, const char *reader);

/** Name an output before any work is spent on it. One that cannot or may not be written fails. */
cogmap_status cli_check_output(const cli_call *call, const char *path, bool is_folder,
                               cogmap_error *error);

/** Check those outputs again, against the files that have been read since. */
cogmap_status cli_recheck_outputs(cogmap_error *error);

bool cli_is_same_file(const char *a, const char *b);

/** Recordings and data sets as one data set, with a progress bar. */
cogmap_status cli_read_frames(const cli_call *call, const char *const *paths, size_t count,
                              cogmap_dataset **dataset, cogmap_error *error);

/** Finish a slam under a progress bar, and say what it found. */
cogmap_status cli_find_poses(const cli_call *call, cogmap_slam *slam, cogmap_result **result,
                             cogmap_error *error);

/** Load one and, unless camera.size is set, have recordings read at a size that suits it. */
cogmap_status cli_load_model(const cli_call *call, const char *path, cogmap_model **model,
                             cogmap_error *error);
cogmap_status cli_load_map(const cli_call *call, const char *path, cogmap_map **map,
                           cogmap_error *error);

/** Save a data set as the call's output, and say what it holds. */
cogmap_status cli_save_frames(const cli_call *call, const cogmap_dataset *dataset,
                              cogmap_error *error);
