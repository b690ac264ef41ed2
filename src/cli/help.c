#include "help.h"

#include <stdio.h>
#include <string.h>

#include "owned.h"

enum {
    PAGE_WIDTH = 80,
    HELP_COLUMN = 30,
    TERM_SIZE = 160,
};

const cli_flag cli_common_flags[] = {
    [CLI_SET] = {"set", "KEY=VALUE", "Set an option. May be repeated, and wins over --config."},
    [CLI_CONFIG] = {"config", "FILE", "Set options from a YAML file."},
    [CLI_THREADS] = {"threads", "N", "Threads to use. The default is every CPU allowed."},
    [CLI_HELP] = {"help", NULL, "Show this page."},
};

// Print a paragraph, from a cursor that is at column `indent`.
static void print_wrapped(const char *text, int indent)
{
    for (int column = indent; *text;) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_term(const char *term, const char *meaning, int column)
{
    const int used = printf("  %s", term);
    if (used + 2 > column)
        printf("\n%*s", column, "");
    else
        printf("%*s", column - used, "");
    print_wrapped(meaning, column);
}

static void print_flags(const cli_flag *flags, size_t count)
{
    for (size_t i = 0; i < count && flags[i].name; i++) {
        char term[TERM_SIZE];
        snprintf(term, sizeof term, "--%s %s", flags[i].name, flags[i].value ? flags[i].value : "");
        print_term(term, flags[i].help, HELP_COLUMN);
    }
}

void cli_print_overview(const cli_command *const *commands, size_t count)
{
    puts("usage: cogmap COMMAND [ARGUMENTS]\n\nCognitive maps from camera frames.\n\nCommands:");
    for (size_t i = 0; i < count; i++)
        print_term(commands[i]->name, commands[i]->summary, 13);
    puts("\nEvery command takes:");
    print_flags(cli_common_flags, CLI_HELP);
    puts("\n`cogmap COMMAND --help` describes one, with the options that it reads.");
}

typedef struct {
    char key[TERM_SIZE / 2];
    const char *type, *fallback, *range, *help;
} option;

static const char *field_of(const cogmap_result *options, const char *key, const char *field)
{
    char name[TERM_SIZE];
    const void *text = "";
    snprintf(name, sizeof name, "%s.%s", key, field);
    cogmap_result_get(options, name, NULL, NULL, NULL, &text, NULL);
    return text;
}

// Read the next option at or after `*entry`, if there is one.
static bool next_option(const cogmap_result *options, size_t *entry, option *found)
{
    while (*entry < cogmap_result_count(options)) {
        const char *name = cogmap_result_name(options, (*entry)++), *dot = strrchr(name, '.');
        if (!dot || strcmp(dot, ".type") != 0)
            continue;
        snprintf(found->key, sizeof found->key, "%.*s", (int)(dot - name), name);
        found->type = field_of(options, found->key, "type");
        found->fallback = field_of(options, found->key, "default");
        found->range = field_of(options, found->key, "range");
        found->help = field_of(options, found->key, "help");
        return true;
    }
    return false;
}

cogmap_status cli_print_help(const cli_command *command, const cogmap_config *config,
                             cogmap_error *error)
{
    printf("usage: cogmap %s %s%s%s\n\n", command->name, command->operands,
           command->output ? " -o " : "", command->output ? command->output : "");
    print_wrapped(command->summary, 0);
    putchar('\n');
    print_wrapped(command->details, 0);
    puts("\nFlags:");
    print_flags(command->flags, CLI_MAX_FLAGS);
    print_flags(cli_common_flags, CLI_COMMON_FLAG_COUNT);
    if (!command->reads) {
        puts("\n`cogmap info --options` lists the options for --set.");
        return COGMAP_OK;
    }

    CLI_OWNED(result) options = NULL;
    CLI_TRY(cogmap_config_describe(config, &options, error));
    puts("\nOptions for --set, with their defaults:");
    option row;
    for (size_t entry = 0; next_option(options, &entry, &row);) {
        if (!cli_is_read(command->reads, row.key, row.fallback) || strcmp(row.key, "threads") == 0)
            continue;
        char term[TERM_SIZE], meaning[1024];
        const bool has_choices = strchr(row.range, '|');
        snprintf(term, sizeof term, "%s=%s", row.key, row.fallback);
        snprintf(meaning, sizeof meaning, "%s%s%s", has_choices ? row.range : "",
                 has_choices ? ". " : "", row.help);
        print_term(term, meaning, HELP_COLUMN);
    }
    return COGMAP_OK;
}

static void print_cell(const char *text, const char *in_place_of_bar)
{
    for (; *text; text++) {
        if (*text == '|')
            fputs(in_place_of_bar, stdout);
        else
            printf("%s%c", strchr("*<", *text) ? "\\" : "", *text);
    }
}

cogmap_status cli_print_options(const cogmap_config *config, cogmap_error *error)
{
    CLI_OWNED(result) options = NULL;
    CLI_TRY(cogmap_config_describe(config, &options, error));
    puts("# Options\n\n"
         "Each key works with `--set KEY=VALUE`, in YAML files and with `cogmap_config_set`.\n"
         "`./run generate` writes this page from the library's own tables.");
    option row;
    char group[sizeof row.key] = "";
    for (size_t entry = 0; next_option(options, &entry, &row);) {
        const char *name = strchr(row.key, '.') ? row.key : "general";
        const size_t length = strcspn(name, ".");
        if (strncmp(group, name, length) != 0 || group[length]) {
            snprintf(group, sizeof group, "%.*s", (int)length, name);
            printf("\n## %s\n\n| key | default | values | meaning |\n|---|---|---|---|\n", group);
        }
        const char *quote = *row.fallback ? "`" : "";
        printf("| `%s` | %s%s%s | %s%s", row.key, quote, row.fallback, quote, row.type,
               *row.range ? ": " : "");
        print_cell(row.range, ", ");
        fputs(" | ", stdout);
        print_cell(row.help, "\\|");
        puts(" |");
    }
    return COGMAP_OK;
}
