#include "io/scaler.h"

// The scaler prints a warning for these old names of full-range formats.
static int plain_format(int format)
{
    static const int pairs[][2] = {
        {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUV420P}, {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUV422P},
        {AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUV444P}, {AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUV440P},
        {AV_PIX_FMT_YUVJ411P, AV_PIX_FMT_YUV411P},
    };
    for (size_t i = 0; i < CM_COUNT(pairs); i++)
        format = format == pairs[i][0] ? pairs[i][1] : format;
    return format;
}

static cogmap_status prepare(cm_scaler *self, const AVFrame *frame, int height, int width,
                             cogmap_error *error)
{
    const int format = plain_format(frame->format);
    const bool is_full_range = frame->color_range == AVCOL_RANGE_JPEG || format != frame->format;
    const cm_scaling wanted = {frame->height, frame->width, format, frame->colorspace,
                               is_full_range, height,       width};
    if (self->context && memcmp(&wanted, &self->scaling, sizeof wanted) == 0)
        return COGMAP_OK;
    ffmpeg.sws_freeContext(self->context);
    self->scaling = wanted;
    self->context =
        ffmpeg.sws_getContext(frame->width, frame->height, format, width, height, AV_PIX_FMT_RGB24,
                              SWS_AREA | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    if (!self->context)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "FFmpeg cannot resize its %d x %d pixels",
                       frame->height, frame->width);
    const int *colours = ffmpeg.sws_getCoefficients(wanted.colours);
    ffmpeg.sws_setColorspaceDetails(self->context, colours, wanted.range, colours, 1, 0, 1 << 16,
                                    1 << 16);
    return COGMAP_OK;
}

// Turning comes last, when the frame is small. The scaler may write past the end of a row.
cogmap_status cm_scaler_run(cm_scaler *scaler, const AVFrame *frame, cm_orientation_tag tag,
                            uint8_t *rgb, size_t height, size_t width, cogmap_error *error)
{
    const size_t rows = tag.transposes ? width : height, columns = tag.transposes ? height : width;
    const size_t stride = cm_round_up(3 * columns, CM_ALIGNMENT) + CM_ALIGNMENT;
    if (!CM_RESERVE(&scaler->arena, scaler->scaled, scaler->capacity, rows * stride))
        return CM_OUT_OF_MEMORY(error);
    CM_TRY(prepare(scaler, frame, (int)rows, (int)columns, error));
    ffmpeg.sws_scale(scaler->context, (const uint8_t *const *)frame->data, frame->linesize, 0,
                     frame->height, (uint8_t *[4]){scaler->scaled}, (int[4]){(int)stride});
    cm_turn_upright(tag, scaler->scaled, stride, rgb, height, width);
    return COGMAP_OK;
}

void cm_scaler_free(cm_scaler *scaler)
{
    ffmpeg.sws_freeContext(scaler->context);
    cm_arena_free(&scaler->arena);
}
