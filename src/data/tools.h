// What other programs' tables mean, and do not say.
#pragma once

#include "data/conventions.h"

typedef struct {
    const char *names;   // patterns that its header's names match, among others
    const char *shape;   // or with no header, one for a row: n a number, i an image, w another word
    const char *columns; // for that, as table.columns would give them
    int guessed[CM_CONVENTIONS];
    bool may_look_aside;
    bool is_unordered;     // so its rows go by their images' names
    bool counts_from_zero; // its frames, whatever the images' names do
    bool is_estimate;
} cm_tool;

/** The first row that fits applies. The last is all zeros. */
extern const cm_tool cm_tools[];
