// What the reader and the writer of saved files share.
#pragma once

#include "core/config.h"
#include "io/file.h"
#include "io/safetensors.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensors are used as the file has them");

#define CM_LENGTH_SIZE 8 // the header's length comes first
#define CM_CHECKSUM_MARK "\"crc32\":\""
#define CM_CHECKSUM_DIGITS 8

struct cm_container {
    cm_object object;
    const char *name; // for messages
    cm_entry *tensors;
    size_t tensor_count, tensor_capacity;
    cm_setting *texts;
    size_t text_count, text_capacity;
    cm_mapping *mapping; // NULL unless read from a file
    size_t size;         // of the file that was read
};

/** safetensors' names for our numeric types. */
extern const char *const cm_dtype_names[COGMAP_TEXT];

cogmap_status cm_container_new(const char *name, cm_section *file, cogmap_error *error);

/** Where the checksum's digits start in a header, or NULL. */
uint8_t *cm_find_checksum(const uint8_t *header, size_t size);

/** Write the CRC-32 of the pieces, in order, as lower-case hexadecimal. The context may be NULL. */
cogmap_status cm_checksum(cogmap_context *context, const cm_bytes *pieces, size_t count,
                          char digits[CM_CHECKSUM_DIGITS + 1], cogmap_error *error);
