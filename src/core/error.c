#include "core/error.h"

#include <string.h>

#include "core/text.h"

void cm_error_set(cogmap_error *error, cogmap_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    cm_vformat(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

cogmap_status cm_error_at(cogmap_error *error, cogmap_status status, const char *format, ...)
{
    if (!error || status == COGMAP_OK)
        return status;
    const cogmap_error cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    cm_vformat(place, sizeof place, format, arguments);
    va_end(arguments);
    return CM_FAIL(error, status, "%s: %s", place, cause.message);
}
