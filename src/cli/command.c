#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
