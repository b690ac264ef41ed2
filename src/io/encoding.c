#include "io/encoding.h"

#include <errno.h>
#include <iconv.h>

enum {
    MOST_GROWTH = 3 // as from the euro sign of Windows-1252
};

cogmap_status cm_to_utf8(const char *encoding, cm_bytes text, cm_arena *arena, cm_bytes *utf8,
                         cogmap_error *error)
{
    size_t unread = text.size, room = MOST_GROWTH * text.size;
    char *from = (char *)text.data, *start = CM_NEW(arena, char, room + 1), *to = start;
    if (!start)
        return CM_OUT_OF_MEMORY(error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM
                   ? CM_OUT_OF_MEMORY(error)
                   : CM_FAIL(error, COGMAP_ERROR_OPTION,
                             "\"%.40s\" is not an encoding that `iconv -l` lists", encoding);
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is not %.40s text at byte %zu", encoding,
                       text.size - unread);
    *utf8 = (cm_bytes){(const uint8_t *)start, (size_t)(to - start)};
    return COGMAP_OK;
}
