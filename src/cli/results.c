#include "results.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

double cli_number(const cogmap_result *result, const char *name)
{
    double value = NAN;
    cogmap_result_number(result, name, &value, NULL);
    return value;
}

const void *cli_data(const cogmap_result *result, const char *name, size_t *rows)
{
    const void *data = NULL;
    size_t shape[COGMAP_MAX_RANK] = {0};
    cogmap_result_get(result, name, NULL, NULL, shape, &data, NULL);
    if (rows)
        *rows = shape[0];
    return data;
}

// Text from a file must not steer the terminal.
static void print_text(const char *text)
{
    for (; *text; text++)
        putchar(iscntrl((unsigned char)*text) ? ' ' : *text);
}

void cli_print_entry(const cogmap_result *result, const char *name)
{
    cogmap_type type;
    size_t rank;
    const void *data;
    if (cogmap_result_get(result, name, &type, &rank, NULL, &data, NULL) != COGMAP_OK || rank > 0)
        return;
    print_text(name);
    fputs(": ", stdout);
    const double value = cli_number(result, name);
    if (type == COGMAP_TEXT)
        print_text(data);
    else if (type == COGMAP_INT64)
        printf("%.0f", value);
    else
        printf(fabs(value) < 1000 ? "%.4g" : "%.1f", value);
    putchar('\n');
}

void cli_print_entries(const cogmap_result *result, const char *prefix, const cogmap_result *except)
{
    for (size_t i = 0; i < cogmap_result_count(result); i++) {
        const char *name = cogmap_result_name(result, i);
        if (strncmp(name, prefix, strlen(prefix)) == 0 && !(except && cli_data(except, name, NULL)))
            cli_print_entry(result, name);
    }
}
