// YAML as a small tree that remembers where each value was written.
#pragma once

#include "core/config.h"

#define CM_YAML_MAX_BYTES (16 << 20)
#define CM_YAML_MAX_DEPTH 32
#define CM_YAML_MAX_VALUES 500000 // with aliases expanded
#define CM_YAML_MAX_KEYS 500      // in one mapping; anchors and directives in one file too

typedef enum {
    CM_YAML_SCALAR,
    CM_YAML_SEQUENCE,
    CM_YAML_MAPPING,
} cm_yaml_kind;

typedef struct cm_yaml {
    cm_yaml_kind kind;
    const char *file;
    size_t line;           // from 1; of the key, if there is one
    const char *key;       // NULL unless the parent is a mapping
    const char *text;      // "" unless a scalar
    struct cm_yaml *items; // of a sequence or a mapping, in the file's order
    size_t count;
    bool is_null; // null or ~: a scalar with no text, which leaves an option as it was
} cm_yaml;

/** The root is a mapping, which has no items if the file is empty. The tree lives in the arena. */
cogmap_status cm_yaml_load(const char *path, cm_arena *arena, const cm_yaml **root,
                           cogmap_error *error);

/** The same from memory. `name` stands for the file in messages. */
cogmap_status cm_yaml_parse(const char *name, const void *text, size_t size, cm_arena *arena,
                            const cm_yaml **root, cogmap_error *error);

/** NULL if `mapping` is NULL, is not a mapping, lacks the key, or has null for it. */
const cm_yaml *cm_yaml_find(const cm_yaml *mapping, const char *key);

/** If `status` is a failure, put "file:line: " before its message. Returns `status`. */
cogmap_status cm_yaml_at(const cm_yaml *node, cogmap_status status, cogmap_error *error);

/** A COGMAP_ERROR_FORMAT at a node. */
#define CM_YAML_FAIL(node, error, ...)                                          \
    (cm_yaml_at(node, CM_FAIL(error, COGMAP_ERROR_FORMAT, __VA_ARGS__), error), \
     (cogmap_status)COGMAP_ERROR_FORMAT)

cogmap_status cm_yaml_expect(const cm_yaml *node, cm_yaml_kind kind, cogmap_error *error);

// In the functions below, a list of keys ends with NULL, and may itself be NULL.

/** Refuse a key that is not listed, and suggest the nearest that is. */
cogmap_status cm_yaml_check_keys(const cm_yaml *mapping, const char *const *keys,
                                 cogmap_error *error);

/**
 * Set the fields of `params` that a mapping names by their rows' bare names; the rest stay as they
 * are. `other_keys` are the caller's to read, and any further key is refused.
 */
cogmap_status cm_yaml_read_options(const cm_yaml *mapping, const char *const *other_keys,
                                   const cm_option_table *table, void *params, cogmap_error *error);

/** Set a config's options from nested or dotted keys. `other_keys` are whole dotted keys. */
cogmap_status cm_yaml_apply(const cm_yaml *mapping, const char *const *other_keys,
                            cogmap_config *config, cogmap_error *error);
