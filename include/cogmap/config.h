/** Options, as keys and values that are checked when they are set. */
#ifndef COGMAP_CONFIG_H
#define COGMAP_CONFIG_H

#include "result.h"

COGMAP_BEGIN_DECLARATIONS

/** Calls copy what they need from a config. Threads: many readers, or one writer. */
typedef struct cogmap_config cogmap_config;

COGMAP_API cogmap_status cogmap_config_create(cogmap_config **config, cogmap_error *error);
COGMAP_API cogmap_status cogmap_config_copy(const cogmap_config *config, cogmap_config **copy,
                                            cogmap_error *error);
COGMAP_API void cogmap_config_retain(cogmap_config *config);
COGMAP_API void cogmap_config_release(cogmap_config *config);

/** Set an option from text, such as "train.epochs" to "10" or "analysis.bins" to "[32, 24]". */
COGMAP_API cogmap_status cogmap_config_set(cogmap_config *config, const char *key,
                                           const char *value, cogmap_error *error);

/**
 * Set an option by a keyword argument's name. `groups` lists, with spaces between, the groups that
 * the coming call reads; "seed" stands for the seed, and "context" for a context's options. Within
 * "walk camera seed", "frames" is walk.frames, and "size" or "camera_size" is camera.size. An
 * option of any other group is refused, since the call would ignore it. A call's name less its
 * prefix, such as "trainer_create", stands for its groups; calls that do one job in several ways go
 * by the first in their header.
 */
COGMAP_API cogmap_status cogmap_config_set_keyword(cogmap_config *config, const char *groups,
                                                   const char *keyword, const char *value,
                                                   cogmap_error *error);

/** The text that an option was set to, or NULL. It lives as long as the config. */
COGMAP_API const char *cogmap_config_get(const cogmap_config *config, const char *key);

/** Every option, as the texts KEY.type, KEY.default, KEY.range and KEY.help. */
COGMAP_API cogmap_status cogmap_config_describe(const cogmap_config *config,
                                                cogmap_result **description, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
