// Building results. A failure to add is remembered, and cm_result_finish reports it. Adding a name
// a second time replaces the entry.
#pragma once

#include <cogmap/result.h>

#include "core/object.h"

typedef struct {
    const char *name;
    cogmap_type type;
    size_t rank, shape[COGMAP_MAX_RANK];
    size_t count; // elements; for a text, its length
    void *data;
} cm_entry;

struct cogmap_result {
    cm_object object;
    cm_entry *entries;
    size_t count, capacity;
    const void **lenders; // objects whose data the entries point into
    size_t lender_count, lender_capacity;
};

/** Expands to a rank and a shape: cm_result_array(result, "map", type, CM_SHAPE(rows, columns)). */
#define CM_SHAPE(...) CM_COUNT(((size_t[]){__VA_ARGS__})), ((const size_t[]){__VA_ARGS__})

size_t cm_type_size(cogmap_type type);

cogmap_status cm_result_create(cogmap_result **result, cogmap_error *error);

/** Hand the result to `destination`, or release it if `status` or any addition failed. */
cogmap_status cm_result_finish(cogmap_result *result, cogmap_status status,
                               cogmap_result **destination, cogmap_error *error);

void cm_result_real(cogmap_result *result, const char *name, double value);
void cm_result_integer(cogmap_result *result, const char *name, int64_t value);
void cm_result_text(cogmap_result *result, const char *name, const char *text);

/** Add a zeroed array for the caller to fill, or return NULL. */
void *cm_result_array(cogmap_result *result, const char *name, cogmap_type type, size_t rank,
                      const size_t *shape);
void cm_result_copy(cogmap_result *result, const char *name, const void *data, cogmap_type type,
                    size_t rank, const size_t *shape);

/** Add an array without copying it. The result retains `owner`, which is any cm_object. */
void cm_result_view(cogmap_result *result, const void *owner, const char *name, const void *data,
                    cogmap_type type, size_t rank, const size_t *shape);

/** Add every entry of `source` as "PREFIX.NAME", or as NAME if the prefix is "". Shares the data.
 */
void cm_result_merge(cogmap_result *result, const char *prefix, const cogmap_result *source);

/** NULL if there is no such entry. */
const cm_entry *cm_result_find(const cogmap_result *result, const char *name);

/** A numeric entry's element as a double. */
double cm_entry_value(const cm_entry *entry, size_t index);
