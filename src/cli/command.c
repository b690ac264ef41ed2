#include "command.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "owned.h"
#include "ranks.h"

void cli_set_error(cogmap_error *error, cogmap_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void cli_note(const char *format, ...)
{
    if (cli_rank() != 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

bool cli_is_read(const char *reads, const char *key, const char *value)
{
    CLI_OWNED(config) trial = NULL;
    return !reads || cogmap_config_create(&trial, NULL) != COGMAP_OK ||
           cogmap_config_set_keyword(trial, reads, key, value, NULL) == COGMAP_OK ||
           cogmap_config_set_keyword(trial, "context", key, value, NULL) == COGMAP_OK;
}

void cli_warn_of_ignored(const cli_call *call, const char *reads, const char *reader)
{
    for (size_t i = 0; i < call->setting_count; i++) {
        char key[128];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(call->settings[i], "="), call->settings[i]);
        if (!cli_is_read(reads, key, cogmap_config_get(call->config, key)))
            cli_note("cogmap: warning: %s ignores --set %s", reader, call->settings[i]);
    }
}

static bool is_same_file(const struct stat *file, const char *path)
{
    struct stat other;
    return path && stat(path, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static bool is_input(const cli_call *call, const struct stat *file)
{
    for (size_t i = 0; i < call->operand_count; i++)
        if (is_same_file(file, call->operands[i]))
            return true;
    for (size_t i = 0; i < CLI_MAX_FLAGS; i++)
        if (call->command->flag_is_input[i] && is_same_file(file, call->flags[i]))
            return true;
    return is_same_file(file, call->config_file);
}

// Why `path` cannot be written, or 0. A file is made anew, so the nearest folder above it decides.
static int why_unwritable(const char *path)
{
    char copy[PATH_MAX];
    if (!realpath(path, copy) && snprintf(copy, sizeof copy, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    char *place = copy;
    struct stat status;
    while (stat(place, &status) != 0) {
        if (errno != ENOENT || strcmp(place, ".") == 0)
            return errno;
        place = dirname(place);
    }
    if (access(place, W_OK) != 0 || (S_ISREG(status.st_mode) && access(dirname(place), W_OK) != 0))
        return errno;
    return 0;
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
    if (exists && is_input(call, &existing))
        return CLI_FAIL(error, COGMAP_ERROR_FILE,
                        "%s is also an input, which could be lost; choose another name", path);
    const int reason = why_unwritable(path);
    if (reason)
        return CLI_FAIL(error, COGMAP_ERROR_FILE, "%s: cannot write: %s", path, strerror(reason));
    return COGMAP_OK;
}
