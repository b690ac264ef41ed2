#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#define CM_UNLISTED SIZE_MAX

/** Where the first `length` bytes of `word` stand in a list with spaces between, in any case. */
static inline size_t cm_word_position(const char *list, const char *word, size_t length)
{
    for (size_t position = 0; *list; position++) {
        const size_t listed = strcspn(list, " ");
        if (listed == length && strncasecmp(list, word, length) == 0)
            return position;
        list += listed + (list[listed] == ' ');
    }
    return CM_UNLISTED;
}

static inline bool cm_is_listed(const char *list, const char *word)
{
    return cm_word_position(list, word, strlen(word)) != CM_UNLISTED;
}
