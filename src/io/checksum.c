#include <string.h>
#include <zlib.h>

#include "io/container.h"

enum {
    BLOCK_SIZE = 1 << 20,
    BLOCKS_AT_ONCE = 64 // between two looks at whether to cancel
};

typedef struct {
    cm_bytes bytes;
    uLong sums[BLOCKS_AT_ONCE];
} checksum_job;

static size_t block_size(const checksum_job *job, size_t block)
{
    return CM_MIN(BLOCK_SIZE, job->bytes.size - block * BLOCK_SIZE);
}

static void sum_block(void *state, size_t block, size_t worker)
{
    (void)worker;
    checksum_job *job = state;
    job->sums[block] = crc32_z(0, job->bytes.data + block * BLOCK_SIZE, block_size(job, block));
}

cogmap_status cm_checksum(cogmap_context *context, const cm_bytes *pieces, size_t count,
                          char digits[CM_CHECKSUM_DIGITS + 1], cogmap_error *error)
{
    const size_t stretch = (size_t)BLOCKS_AT_ONCE * BLOCK_SIZE;
    uLong sum = 0;
    for (const cm_bytes *piece = pieces; piece < pieces + count; piece++) {
        for (size_t done = 0; done < piece->size; done += stretch) {
            if (context)
                CM_TRY(cm_check_cancelled(context, error));
            checksum_job job = {.bytes = {piece->data + done, CM_MIN(stretch, piece->size - done)}};
            const size_t blocks = cm_divide_up(job.bytes.size, BLOCK_SIZE);
            cm_parallel_for(context, blocks, sum_block, &job);
            for (size_t block = 0; block < blocks; block++)
                sum = crc32_combine(sum, job.sums[block], (z_off_t)block_size(&job, block));
        }
    }
    cm_format(digits, CM_CHECKSUM_DIGITS + 1, "%08lx", sum);
    return COGMAP_OK;
}

uint8_t *cm_find_checksum(const uint8_t *header, size_t size)
{
    const size_t length = strlen(CM_CHECKSUM_MARK);
    if (size < length + CM_CHECKSUM_DIGITS)
        return NULL;
    uint8_t *mark = memmem(header, size - CM_CHECKSUM_DIGITS, CM_CHECKSUM_MARK, length);
    return mark ? mark + length : NULL;
}
