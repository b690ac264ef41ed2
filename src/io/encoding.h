#pragma once

#include "io/file.h"

/**
 * Text in an encoding that iconv knows, as UTF-8 that lives in the arena. A NUL follows it.
 * Messages leave it to the caller to name the file.
 */
cogmap_status cm_to_utf8(const char *encoding, cm_bytes text, cm_arena *arena, cm_bytes *utf8,
                         cogmap_error *error);
