#include "io/path.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/text.h"
#include "io/file.h"
#include "io/words.h"

static const char digits[] = "0123456789";

const char *cm_path_join(cm_arena *arena, const char *folder, const char *name)
{
    const bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    return cm_arena_printf(arena, "%s%s%s", folder, needs_slash ? "/" : "", name);
}

const char *cm_path_folder(cm_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? cm_arena_printf(arena, "%.*s", CM_MAX((int)(slash - path), 1), path) : ".";
}

const char *cm_path_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

bool cm_path_has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && cm_is_listed(extensions, dot);
}

bool cm_is_folder(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

bool cm_is_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

// strverscmp will not do: it takes leading zeros for a fraction, and so puts 010 before 09.
int cm_compare_naturally(const char *a, const char *b)
{
    const int tie_break = strcmp(a, b);
    while (*a && *b) {
        if (!strchr(digits, *a) || !strchr(digits, *b)) {
            if (*a != *b)
                break;
            a++, b++;
            continue;
        }
        a += strspn(a, "0"), b += strspn(b, "0");
        const size_t a_length = strspn(a, digits), b_length = strspn(b, digits);
        const int order = a_length == b_length  ? strncmp(a, b, a_length)
                          : a_length < b_length ? -1
                                                : 1;
        if (order)
            return order;
        a += a_length, b += b_length;
    }
    return *a == *b ? tie_break : (unsigned char)*a - (unsigned char)*b;
}

static int compare_names(const void *a, const void *b)
{
    return cm_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

cogmap_status cm_list_folder(const char *path, cm_arena *arena, cm_names *entries,
                             cogmap_error *error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return CM_FILE_FAIL(path, "read this folder", errno, error);
    *entries = (cm_names){0};
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder));)
        if (entry->d_name[0] != '.' &&
            CM_RESERVE(arena, entries->names, entries->capacity, entries->count + 1))
            entries->names[entries->count++] = cm_arena_string(arena, entry->d_name);
    const int failure = errno;
    closedir(folder);
    if (failure)
        return CM_FILE_FAIL(path, "read this folder", failure, error);
    CM_TRY(cm_arena_check(arena, error));
    if (entries->count)
        qsort(entries->names, entries->count, sizeof *entries->names, compare_names);
    return COGMAP_OK;
}
