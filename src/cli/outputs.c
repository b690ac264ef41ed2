// Refusing an output before the work starts. The library checks each again as it writes.
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command.h"

static char named[CLI_MAX_FLAGS + 4][PATH_MAX];
static size_t named_count;

bool cli_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

// Whether or not they exist yet.
static bool is_same_place(const char *a, const char *b)
{
    char copies[4][PATH_MAX];
    for (int i = 0; i < 4; i++)
        snprintf(copies[i], PATH_MAX, "%s", i % 2 ? b : a);
    if (access(a, F_OK) == 0 || strcmp(a, b) == 0)
        return strcmp(a, b) == 0 || cli_is_same_file(a, b);
    return strcmp(basename(copies[0]), basename(copies[1])) == 0 &&
           is_same_place(dirname(copies[2]), dirname(copies[3]));
}

cogmap_status cli_check_output(const cli_call *call, const char *path, bool is_folder,
                               cogmap_error *error)
{
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (exists ? S_ISDIR(existing.st_mode) != is_folder
               : !is_folder && *path && path[strlen(path) - 1] == '/')
        return CLI_FAIL(error, COGMAP_ERROR_FILE, "%s is a %s, but %s writes a %s there", path,
                        is_folder ? "file" : "folder", call->command->name,
                        is_folder ? "folder" : "file");
    if (exists && !is_folder && cli_is_same_file(path, "/dev/stdout"))
        stdout = stderr; // what the command says must not run into the file
    if (exists && !is_folder && !S_ISREG(existing.st_mode))
        return cogmap_outputs_check(path, error);

    for (size_t i = 0; i < call->operand_count; i++)
        if (cli_is_same_file(path, call->operands[i]))
            return CLI_FAIL(error, COGMAP_ERROR_FILE,
                            "%s is also an input, which could be lost; choose another name", path);
    for (size_t i = 0; i < named_count; i++)
        if (is_same_place(path, named[i]))
            return CLI_FAIL(error, COGMAP_ERROR_FILE,
                            "%s is named for two outputs, and one would be lost", path);
    if (named_count < sizeof named / sizeof *named)
        snprintf(named[named_count++], PATH_MAX, "%s", path);
    return cogmap_outputs_check(path, error);
}

cogmap_status cli_recheck_outputs(cogmap_error *error)
{
    for (size_t i = 0; i < named_count; i++)
        CLI_TRY(cogmap_outputs_check(named[i], error));
    return COGMAP_OK;
}
