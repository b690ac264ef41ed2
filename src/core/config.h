#pragma once

#include <cogmap/config.h>

#include "core/options.h"

/** A key and its text. A preset is an array of these that ends with a NULL key. */
typedef struct {
    const char *key, *value;
} cm_setting;

/** The groups that a public function reads. The first to have a keyword's name gets it. */
typedef struct {
    const char *function, *groups;
} cm_call;

typedef struct {
    const cm_option_table *const *tables; // ends with NULL
    const cm_call *calls;
    size_t call_count;
} cm_option_index;

cogmap_status cm_config_create(cm_option_index index, cogmap_config **config, cogmap_error *error);

/** Set everything that `source`, which may be NULL, has set. */
cogmap_status cm_config_merge(cogmap_config *config, const cogmap_config *source,
                              cogmap_error *error);

/**
 * Fill `params` with the table's defaults, then the preset's values, then the config's. The config
 * and the preset may be NULL. It cannot fail, as values are checked when they are set.
 */
void cm_config_read(const cogmap_config *config, const cm_setting *preset,
                    const cm_option_table *table, void *params);

/** Add each field of `params` to a result, as the text "options.KEY". */
void cm_config_record(const cm_option_table *table, const void *params, cogmap_result *result);

/** The option `seed`. */
uint64_t cm_config_seed(const cogmap_config *config);
