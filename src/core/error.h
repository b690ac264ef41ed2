#pragma once

#include <cogmap/base.h>

#define CM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void cm_error_set(cogmap_error *error, cogmap_status status, const char *format, ...) CM_PRINTF(3);

/** Record a failure and evaluate to its status. A macro, so that analysers see that status. */
#define CM_FAIL(error, status, ...) \
    (cm_error_set(error, status, __VA_ARGS__), (cogmap_status)(status))

/** If `status` is a failure, put "PLACE: " before its message. Returns `status`. */
cogmap_status cm_error_at(cogmap_error *error, cogmap_status status, const char *format, ...)
    CM_PRINTF(3);

#define CM_TRY(call)                               \
    do {                                           \
        const cogmap_status tried_status = (call); \
        if (tried_status != COGMAP_OK)             \
            return tried_status;                   \
    } while (0)

/** Refuse a public function's NULL argument, by name. */
#define CM_REQUIRE(pointer, error)                                                              \
    do {                                                                                        \
        if (!(pointer))                                                                         \
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer); \
    } while (0)

#define CM_OUT_OF_MEMORY(error) CM_FAIL(error, COGMAP_ERROR_MEMORY, "out of memory")
