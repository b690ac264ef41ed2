/**
 * Reading and writing other programs' files. A file that is written replaces the old one only once
 * it is whole, and missing folders above it are made.
 */
#ifndef COGMAP_FILES_H
#define COGMAP_FILES_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

/** Set options from a YAML file with nested or dotted keys. A file with a mistake sets none. */
COGMAP_API cogmap_status cogmap_config_load(cogmap_config *config, const char *path,
                                            cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
