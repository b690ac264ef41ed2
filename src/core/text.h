// Numbers to and from text, whatever the host's locale, and a growing string.
#pragma once

#include <stdarg.h>

#include "core/arena.h"

/** snprintf in the C locale. */
int cm_format(char *buffer, size_t size, const char *format, ...) CM_PRINTF(3);
int cm_vformat(char *buffer, size_t size, const char *format, va_list arguments);

/** strtod in the C locale. */
double cm_strtod(const char *text, const char **end);

/** Whether all of `text`, spaces aside, is one number. NaN and infinities count. */
bool cm_parse_real(const char *text, double *value);

/** The shortest text that reads back as `value`. */
typedef struct {
    char text[32];
} cm_real_text;
cm_real_text cm_format_real(double value);

/** Of `best`, which may be NULL, and `candidate`, the one that is fewer edits from `word`. */
const char *cm_nearer_word(const char *word, const char *best, const char *candidate);

/** Start as {.arena = ...}; check that arena when done. `data` is NULL until the first append. */
typedef struct {
    cm_arena *arena;
    char *data; // NUL-terminated
    size_t length, capacity;
} cm_text;

void cm_text_append(cm_text *text, const void *bytes, size_t size);
void cm_text_printf(cm_text *text, const char *format, ...) CM_PRINTF(2);

/** A formatted string in an arena: "" if that ran out of memory. */
const char *cm_arena_printf(cm_arena *arena, const char *format, ...) CM_PRINTF(2);
const char *cm_arena_vprintf(cm_arena *arena, const char *format, va_list arguments);
