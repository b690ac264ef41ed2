// Our saved files: safetensors, with a kind, a format version and a CRC-32 in the metadata.
//
//     cm_section file;
//     CM_TRY(cm_container_create("model", &file, error));
//     cm_put_options(file, &cm_model_options, &params);
//     cm_put_tensor(cm_within(file, "encoder"), "bias", bias, COGMAP_FLOAT32, CM_SHAPE(units));
//     return cm_container_save(file, NULL, path, error);
#pragma once

#include "core/context.h"
#include "core/options.h"
#include "core/result.h"

#define CM_FORMAT_VERSION 1

/** Reference counted: cm_retain and cm_release. Constant once opened. */
typedef struct cm_container cm_container;

/** The names under one prefix. An object that is given a section can live inside another's file. */
typedef struct {
    cm_container *container;
    char prefix[120]; // "", or "network." and the like
} cm_section;

cm_section cm_within(cm_section section, const char *name);

// Writing. A failure to put is remembered, and saving reports it.

cogmap_status cm_container_create(const char *kind, cm_section *file, cogmap_error *error);

/** The data is borrowed until the file is saved. */
void cm_put_tensor(cm_section section, const char *name, const void *data, cogmap_type type,
                   size_t rank, const size_t *shape);

/** Add a zeroed tensor for the caller to fill, or return NULL. */
void *cm_put_new_tensor(cm_section section, const char *name, cogmap_type type, size_t rank,
                        const size_t *shape);

void cm_put_text(cm_section section, const char *name, const char *text);
void cm_put_integer(cm_section section, const char *name, int64_t value);
void cm_put_real(cm_section section, const char *name, double value);

/** Each field of `params`, as the text "options.KEY". */
void cm_put_options(cm_section section, const cm_option_table *table, const void *params);

/** Write atomically, and release the container whatever the outcome. A context can cancel it. */
cogmap_status cm_container_save(cm_section file, cogmap_context *context, const char *path,
                                cogmap_error *error);

/** The same, to a result with the array "bytes". */
cogmap_status cm_container_save_bytes(cm_section file, cogmap_result **bytes, cogmap_error *error);

// Reading. Every message names the file. The caller releases file.container.

/** Load a file and check it. With a NULL kind any will do. A context, if given, lends threads. */
cogmap_status cm_container_open(cogmap_context *context, const char *path, const char *kind,
                                cm_section *file, cogmap_error *error);

/** The same from a copy of `bytes`. */
cogmap_status cm_container_open_bytes(const void *bytes, size_t size, const char *kind,
                                      cm_section *file, cogmap_error *error);

/** The path, for messages. */
const char *cm_container_name(cm_section section);

/** NULL if absent. Data is aligned to its type, and lives as long as the container. */
const cm_entry *cm_find_tensor(cm_section section, const char *name);
const char *cm_find_text(cm_section section, const char *name);

/** A tensor that must have this type and shape. `data` is the address of a pointer. */
cogmap_status cm_get_tensor(cm_section section, const char *name, void *data, cogmap_type type,
                            size_t rank, const size_t *shape, cogmap_error *error);

/** The same, copied to `destination`. */
cogmap_status cm_copy_tensor(cm_section section, const char *name, void *destination,
                             cogmap_type type, size_t rank, const size_t *shape,
                             cogmap_error *error);

/** A whole number within [low, high]. */
cogmap_status cm_get_integer(cm_section section, const char *name, int64_t low, int64_t high,
                             int64_t *value, cogmap_error *error);
cogmap_status cm_get_real(cm_section section, const char *name, double *value, cogmap_error *error);

/** Fill `params`. An option that the file lacks takes its default. */
cogmap_status cm_get_options(cm_section section, const cm_option_table *table, void *params,
                             cogmap_error *error);

/** Add the section's texts whose names begin with `start` to a result, without its prefix. */
void cm_get_texts(cm_section section, const char *start, cogmap_result *result);

/** Add kind, format_version, bytes, the counts of tensors and values, and cm_get_texts. */
void cm_container_describe(cm_section file, const char *start, cogmap_result *result);
