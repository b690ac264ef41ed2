#include <stdio.h>
#include <string.h>

#include "help.h"
#include "owned.h"
#include "results.h"

enum {
    OPTIONS,
    WORLD
};

static cogmap_status print_world(const cli_call *call, cogmap_error *error)
{
    CLI_OWNED(environment) world = NULL;
    CLI_OWNED(result) description = NULL;
    CLI_TRY(cogmap_environment_create(call->context, call->flags[WORLD], NULL, &world, error));
    CLI_TRY(cogmap_environment_describe(world, &description, error));
    fputs(cli_data(description, "source", NULL), stdout);
    return COGMAP_OK;
}

static cogmap_status print_file(const cli_call *call, const char *path, cogmap_error *error)
{
    CLI_OWNED(result) file = NULL;
    CLI_TRY(cogmap_file_describe(call->context, path, &file, error));
    cli_print_entries(file, "", NULL);
    if (strcmp(cli_data(file, "kind", NULL), "model") != 0)
        return COGMAP_OK;
    CLI_OWNED(model) model = NULL;
    CLI_OWNED(result) network = NULL;
    CLI_TRY(cogmap_model_load(call->context, path, &model, error));
    CLI_TRY(cogmap_model_describe(model, &network, error));
    cli_print_entries(network, "", file);
    return COGMAP_OK;
}

static cogmap_status info(cli_call *call, cogmap_error *error)
{
    if (call->operand_count + !!call->flags[OPTIONS] + !!call->flags[WORLD] > 1)
        return CLI_FAIL(error, COGMAP_ERROR_ARGUMENT,
                        "give only one of FILE, --options and --world");
    if (call->flags[OPTIONS])
        return cli_print_options(call->config, error);
    if (call->flags[WORLD])
        return print_world(call, error);
    if (call->operand_count)
        return print_file(call, call->operands[0], error);
    printf("version: %s\nabi_version: %d\nthreads: %zu\ninstruction_set: %s\nmpi: %s\n",
           cogmap_version(), (int)cogmap_abi_version(), cogmap_context_threads(call->context),
           cogmap_context_instruction_set(call->context), CLI_HAS_MPI ? "yes" : "no");
    return COGMAP_OK;
}

const cli_command cli_info = {
    .name = "info",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "Describe a saved file, or this build.",
    .details = "FILE is any file that cogmap saved. Its checksum is verified.",
    .reads = "",
    .flags = {[OPTIONS] = {"options", NULL, "List every option, as Markdown."},
              [WORLD] = {"world", "WORLD", "Check a world and print its YAML."}},
    .run = info,
};
