#include "data/resize.h"

enum {
    BYTES_AT_ONCE = 64 << 20 // between two looks at whether to cancel
};

cogmap_status cm_frame_check(const cm_frame *frame, cogmap_error *error)
{
    if (!frame->pixels)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the frame's pixels are NULL");
    if (frame->format < COGMAP_PIXELS_RGB || frame->format > COGMAP_PIXELS_GREY)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the pixel format is %d; it must be one of COGMAP_PIXELS_*", frame->format);
    if (!frame->height || !frame->width || CM_MAX(frame->height, frame->width) > CM_MAX_FRAME_SIDE)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the frame is %zu high and %zu wide; each must be from 1 to %d",
                       frame->height, frame->width, CM_MAX_FRAME_SIDE);
    const size_t row_size = frame->width * cm_pixel_size(frame->format);
    if (frame->stride < row_size || cm_times(frame->stride, frame->height) > PTRDIFF_MAX)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the stride is %zu; it is the bytes from one row to the next, and a row "
                       "takes %zu",
                       frame->stride, row_size);
    return COGMAP_OK;
}

typedef struct {
    cm_isa isa;
    cm_frame first;
    uint8_t *rgb;
    size_t height, width, done;
} resize_job;

static void resize_one(void *state, size_t index, size_t worker)
{
    (void)worker;
    const resize_job *job = state;
    cm_frame frame = job->first;
    index += job->done;
    frame.pixels += index * frame.height * frame.stride;
    cm_resize(job->isa, &frame, job->rgb + index * job->height * job->width * 3, job->height,
              job->width);
}

cogmap_status cm_resize_frames(cogmap_context *context, const cm_frame *first, size_t count,
                               uint8_t *rgb, size_t height, size_t width, cogmap_error *error)
{
    const size_t frame_size = CM_MAX(first->height * first->stride, height * width * 3);
    const size_t batch = CM_MAX(BYTES_AT_ONCE / frame_size, context->threads);
    resize_job job = {context->isa, *first, rgb, height, width, 0};
    for (; job.done < count; job.done += batch) {
        CM_TRY(cm_check_cancelled(context, error));
        cm_parallel_for(context, CM_MIN(batch, count - job.done), resize_one, &job);
    }
    return COGMAP_OK;
}
