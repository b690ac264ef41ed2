/** Named numbers, arrays and texts: what every analysis and description returns. */
#ifndef COGMAP_RESULT_H
#define COGMAP_RESULT_H

#include "base.h"

COGMAP_BEGIN_DECLARATIONS

/** Constant once returned, so any number of threads may read one. */
typedef struct cogmap_result cogmap_result;

typedef int32_t cogmap_type;
enum {
    COGMAP_FLOAT64 = 0,
    COGMAP_FLOAT32 = 1,
    COGMAP_INT64 = 2,
    COGMAP_UINT8 = 3,
    COGMAP_TEXT = 4 /**< rank 0; the data is a NUL-terminated string */
};

#define COGMAP_MAX_RANK 6

COGMAP_API void cogmap_result_retain(cogmap_result *result);
COGMAP_API void cogmap_result_release(cogmap_result *result);

COGMAP_API size_t cogmap_result_count(const cogmap_result *result);

/** The name of an entry, or NULL past the end. Dots group names: "decoding.mean_error". */
COGMAP_API const char *cogmap_result_name(const cogmap_result *result, size_t index);

/**
 * Look up an entry. A scalar has rank 0. `shape` has room for COGMAP_MAX_RANK sizes, and any of the
 * outputs may be NULL. The data lives as long as the result.
 */
COGMAP_API cogmap_status cogmap_result_get(const cogmap_result *result, const char *name,
                                           cogmap_type *type, size_t *rank, size_t *shape,
                                           const void **data, cogmap_error *error);

/** A numeric scalar as a double. */
COGMAP_API cogmap_status cogmap_result_number(const cogmap_result *result, const char *name,
                                              double *value, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
