// Names of files, and the contents of folders.
#pragma once

#include "core/arena.h"

/** "FOLDER/NAME". If memory runs out this is "", and the arena remembers. */
const char *cm_path_join(cm_arena *arena, const char *folder, const char *name);

/** The folder that holds a file: "." for a bare name. Fails like cm_path_join. */
const char *cm_path_folder(cm_arena *arena, const char *path);

/** What follows the last slash or backslash, as logs written on Windows hold such paths. */
const char *cm_path_name(const char *path);

/** Whether the path ends in one of `extensions`, such as ".jpg .jpeg", in either letter case. */
bool cm_path_has_extension(const char *path, const char *extensions);

bool cm_is_folder(const char *path);
bool cm_is_file(const char *path);

/** Like strcmp, but "10.png" follows "9.png". */
int cm_compare_naturally(const char *a, const char *b);

typedef struct {
    const char **names;
    size_t count, capacity;
} cm_names;

/** A folder's entries in natural order, without the hidden ones. */
cogmap_status cm_list_folder(const char *path, cm_arena *arena, cm_names *entries,
                             cogmap_error *error);
