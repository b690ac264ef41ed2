// Which images a recording has, in what order, and at what times.
#pragma once

#include "data/log.h"

/** A recording's frames, in order. */
typedef struct {
    const char *source; // the folder, log or file that they come from
    size_t count;
    const char **images;   // NULL if they are all in `source`
    const int64_t *times;  // NULL if they have no clock
    const cm_log *log;     // the table that listed them, if one did
    const size_t *rows;    // each frame's row in that
    size_t unlisted_count; // images beside them that it left out
    bool is_array;         // whose frames may have been shuffled along with the rows of a log
} cm_frame_list;

/** A folder's PNG and JPEG files, of which there may be none. */
cogmap_status cm_list_images(const char *folder, cm_arena *arena, cm_frame_list *frames,
                             cogmap_error *error);

/**
 * The images that a log names: where it says, or else among `nearby` by their names alone. If its
 * names have no endings and fit no image they are something else, and `frames` stays as it is.
 */
cogmap_status cm_list_logged_images(const cm_log *log, const cm_frame_list *nearby,
                                    bool skip_missing, cm_arena *arena, cm_frame_list *frames,
                                    cogmap_error *error);

typedef struct {
    const char *name;
    size_t stem, frame; // the length without the ending
} cm_named_frame;

/** A list's images, sorted for cm_find_name. NULL if memory runs out. */
const cm_named_frame *cm_index_names(const cm_frame_list *frames, cm_arena *arena);

/** The frame with a path's last part as its name, with or without the ending; or `count`. */
size_t cm_find_name(const cm_named_frame *index, size_t count, const char *written);
