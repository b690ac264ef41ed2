// Reading and printing results.
#pragma once

#include <cogmap/cogmap.h>

/** A scalar, or NaN if the result lacks it. */
double cli_number(const cogmap_result *result, const char *name);

/** An entry's data, or NULL if the result lacks it. `rows` may be NULL. */
const void *cli_data(const cogmap_result *result, const char *name, size_t *rows);

/** Print a scalar or a text as "NAME: VALUE". Arrays and missing entries print nothing. */
void cli_print_entry(const cogmap_result *result, const char *name);

/** The same for every entry whose name starts with `prefix`, and that `except` lacks. */
void cli_print_entries(const cogmap_result *result, const char *prefix,
                       const cogmap_result *except);
