/**
 * Conventions of the whole interface.
 *
 * Handles are opaque and reference counted. A call that makes one writes it through its last
 * pointer but one, with a count of 1, and writes nothing on failure. A handle retains what it
 * needs, so handles may be released in any order; releasing NULL does nothing.
 *
 * A fallible call returns a status and takes a last error record, which may be NULL. A NULL config
 * means the defaults. Arrays are row-major. Text is UTF-8. Poses are x, y on the ground and yaw in
 * radians, counter-clockwise from +x; times are nanoseconds.
 */
#ifndef COGMAP_BASE_H
#define COGMAP_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define COGMAP_API __attribute__((visibility("default")))
#else
#define COGMAP_API
#endif

#ifdef __cplusplus
#define COGMAP_BEGIN_DECLARATIONS extern "C" {
#define COGMAP_END_DECLARATIONS }
#else
#define COGMAP_BEGIN_DECLARATIONS
#define COGMAP_END_DECLARATIONS
#endif

COGMAP_BEGIN_DECLARATIONS

/** Changes only when a program built against an earlier release would break. */
#define COGMAP_ABI_VERSION 1

typedef int32_t cogmap_status;
enum {
    COGMAP_OK = 0,
    COGMAP_ERROR_ARGUMENT = 1,   /**< a NULL, a wrong size, or values that cannot be used */
    COGMAP_ERROR_OPTION = 2,     /**< an unknown key or a value out of range */
    COGMAP_ERROR_FILE = 3,       /**< the system could not read or write a file */
    COGMAP_ERROR_FORMAT = 4,     /**< a file is damaged, ambiguous or over a stated limit */
    COGMAP_ERROR_MEMORY = 5,     /**< memory or threads ran out */
    COGMAP_ERROR_NUMERIC = 6,    /**< a computation diverged */
    COGMAP_ERROR_CANCELLED = 7,  /**< cogmap_context_cancel was called */
    COGMAP_ERROR_UNSUPPORTED = 8 /**< this build or this processor lacks the feature */
};

/** Owned by the caller, and written only on failure. */
typedef struct cogmap_error {
    cogmap_status status;
    char message[1020];
} cogmap_error;

/** The release, such as "0.1.0". */
COGMAP_API const char *cogmap_version(void);

/** COGMAP_ABI_VERSION as the loaded library was built. */
COGMAP_API int32_t cogmap_abi_version(void);

COGMAP_END_DECLARATIONS

#endif
