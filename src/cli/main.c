// Arguments in, an exit status out: 0, 1 for a failure, 2 for a wrong call, or 128 + a signal.
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "help.h"
#include "interrupt.h"
#include "ranks.h"

static const cli_command *const commands[] = {
    &cli_run,     &cli_simulate, &cli_import, &cli_train,    &cli_encode,
    &cli_analyze, &cli_slam,     &cli_map,    &cli_localize, &cli_info,
};

enum {
    COMMAND_COUNT = sizeof commands / sizeof(const cli_command *),
    EXIT_USAGE = 2,
    FIRST_COMMON_FLAG = 256, // getopt's codes for the flags, which are clear of any letter
    FIRST_OWN_FLAG = FIRST_COMMON_FLAG + CLI_COMMON_FLAG_COUNT,
};

typedef struct {
    cli_call call;
    const char *common[CLI_COMMON_FLAG_COUNT];
} request;

static struct option long_option(const cli_flag *flag, int code)
{
    return (struct option){flag->name, flag->value ? required_argument : no_argument, NULL, code};
}

static cogmap_status read_arguments(request *self, int count, char **arguments, cogmap_error *error)
{
    cli_call *call = &self->call;
    struct option options[CLI_COMMON_FLAG_COUNT + CLI_MAX_FLAGS + 2] = {
        {"output", required_argument, NULL, 'o'}};
    for (int i = 0; i < CLI_COMMON_FLAG_COUNT; i++)
        options[1 + i] = long_option(&cli_common_flags[i], FIRST_COMMON_FLAG + i);
    for (int i = 0; i < CLI_MAX_FLAGS; i++)
        options[1 + CLI_COMMON_FLAG_COUNT + i] =
            long_option(&call->command->flags[i], FIRST_OWN_FLAG + i);

    for (int code; (code = getopt_long(count, arguments, ":ho:", options, NULL)) != -1;) {
        const char *value = optarg ? optarg : "";
        if (code == '?' && optopt > 0 && optopt < FIRST_COMMON_FLAG)
            return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "unknown flag -%c", optopt);
        if (code == '?' || code == ':')
            return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT,
                            code == '?' ? "unknown flag %s" : "%s needs a value",
                            arguments[optind - 1]);
        if (code == 'o')
            call->output = value;
        else if (code == FIRST_COMMON_FLAG + CLI_SET)
            call->settings[call->setting_count++] = value;
        else if (code < FIRST_OWN_FLAG)
            self->common[code == 'h' ? CLI_HELP : code - FIRST_COMMON_FLAG] = value;
        else
            call->flags[code - FIRST_OWN_FLAG] = value;
    }
    call->config_file = self->common[CLI_CONFIG];
    call->operands = (const char *const *)arguments + optind;
    call->operand_count = (size_t)(count - optind);
    return COGMAP_OK;
}

static cogmap_status check_arguments(const cli_call *call, cogmap_error *error)
{
    const cli_command *command = call->command;
    if (call->operand_count < command->fewest_operands)
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s needs %s", command->name,
                        command->operands);
    if (call->operand_count > command->most_operands)
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s takes only %s, so \"%s\" is one too many",
                        command->name, command->operands, call->operands[command->most_operands]);
    if (command->output && (!call->output || !*call->output))
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s needs -o %s", command->name,
                        command->output);
    if (!command->output && call->output)
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s takes no -o", command->name);
    return COGMAP_OK;
}

static cogmap_status apply_setting(cogmap_config *config, const char *setting, cogmap_error *error)
{
    const char *equals = strchr(setting, '=');
    if (!equals)
        return CLI_FAIL(error, COGMAP_ERROR_OPTION, "--set takes KEY=VALUE, not \"%s\"", setting);
    char key[128];
    snprintf(key, sizeof key, "%.*s", (int)(equals - setting), setting);
    return cogmap_config_set(config, key, equals + 1, error);
}

static cogmap_status prepare(request *self, size_t default_threads, cogmap_error *error)
{
    cli_call *call = &self->call;
    const cli_command *command = call->command;
    char threads[24];
    snprintf(threads, sizeof threads, "%zu", default_threads);
    CLI_TRY(cogmap_config_set(call->config, "threads", threads, error));
    if (call->config_file)
        CLI_TRY(cogmap_config_load(call->config, call->config_file, error));
    for (size_t i = 0; i < call->setting_count; i++)
        CLI_TRY(apply_setting(call->config, call->settings[i], error));
    if (self->common[CLI_THREADS])
        CLI_TRY(cogmap_config_set(call->config, "threads", self->common[CLI_THREADS], error));
    cli_warn_of_ignored(call, command->reads, command->name);

    if (command->output && cli_rank() == 0)
        CLI_TRY(cli_check_output(call, call->output, strcmp(command->output, "DIR") == 0, error));
    return cogmap_context_create(call->config, &call->context, error);
}

static cogmap_status execute(request *self, cogmap_error *error)
{
    cli_call *call = &self->call;
    cogmap_outputs_spare_inputs(true);
    CLI_TRY(cogmap_config_create(&call->config, error));
    if (self->common[CLI_HELP])
        return cli_print_help(call->command, call->config, error);
    if (call->command->runs_on_ranks)
        CLI_TRY(cli_ranks_join(error));
    CLI_TRY(cli_ranks_agree(prepare(self, cli_ranks_threads(), error), error));
    cli_watch_signals(call->context);
    return call->command->run(call, error);
}

static int exit_status(cogmap_status status, const cogmap_error *error)
{
    if (status == COGMAP_ERROR_CANCELLED) {
        cli_note("cogmap: interrupted");
        return 128 + (cli_signal() ? cli_signal() : SIGINT);
    }
    if (status != COGMAP_OK) {
        cli_note("cogmap: %s", error->message);
        return EXIT_FAILURE;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        if (errno == EPIPE) // its reader has seen enough
            return 128 + SIGPIPE;
        cli_note("cogmap: cannot write to standard output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static int call_command(const cli_command *command, int count, char **arguments)
{
    request self = {.call = {.command = command, .settings = calloc(count, sizeof(char *))}};
    cogmap_error error = {0};
    int code = EXIT_USAGE;
    if (!self.call.settings)
        code = exit_status(CLI_OUT_OF_MEMORY(&error), &error);
    else if (read_arguments(&self, count, arguments, &error) != COGMAP_OK ||
             (!self.common[CLI_HELP] && check_arguments(&self.call, &error) != COGMAP_OK))
        cli_note("cogmap: %s; see `cogmap %s --help`", error.message, command->name);
    else
        code = exit_status(execute(&self, &error), &error);

    cli_watch_signals(NULL);
    cogmap_context_release(self.call.context);
    cogmap_config_release(self.call.config);
    free(self.call.settings);
    cli_ranks_leave();
    return code;
}

int main(int count, char **arguments)
{
    signal(SIGXFSZ, SIG_IGN); // so that a file over its limit is an error, and is cleared away
    signal(SIGPIPE, SIG_IGN); // so that no work is lost when the reader of a log goes, as on Ctrl-C
    const char *first = count > 1 ? arguments[1] : "--help";
    const bool asks_help =
        strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    const char *name = asks_help && count > 2 ? arguments[2] : first;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (strcmp(name, commands[i]->name) != 0)
            continue;
        return asks_help ? call_command(commands[i], 2, (char *[]){arguments[2], "--help", NULL})
                         : call_command(commands[i], count - 1, arguments + 1);
    }
    if (asks_help && count <= 2) {
        cli_print_overview(commands, COMMAND_COUNT);
        return count > 1 ? EXIT_SUCCESS : EXIT_USAGE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("cogmap %s\n", cogmap_version());
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "cogmap: unknown command \"%s\"; the first argument is one of:", name);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stderr, " %s", commands[i]->name);
    fputc('\n', stderr);
    return EXIT_USAGE;
}
