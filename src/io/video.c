#include "io/video.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/demuxer.h"
#include "io/image.h"

enum {
    MOST_THREADS = 16,        // beyond which FFmpeg's decoders gain nothing
    LONGEST_DELAY = 500000000 // nanoseconds by which an encoder or a sound track moves the start
};

// What a scaler was made for. A stream may change any of it on the way.
typedef struct {
    int height, width, format, colours, range, new_height, new_width;
} scaling;

struct cm_video {
    cm_object object;
    const char *path;
    int descriptor;
    cm_demuxer *demuxer;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame;
    bool has_key_frame; // before which a stream that was joined midway cannot be decoded
    bool is_unstamped;  // as in AVI, whose packets have only their place in the order of decoding
    size_t count;
    int64_t delay, time, interval; // in nanoseconds

    scaling scaling;
    struct SwsContext *scaler;
    uint8_t *scaled;
    size_t scaled_capacity;
};

static void destroy(void *object)
{
    cm_video *self = object;
    ffmpeg.sws_freeContext(self->scaler);
    ffmpeg.av_frame_free(&self->frame);
    ffmpeg.av_packet_free(&self->packet);
    ffmpeg.avcodec_free_context(&self->decoder);
    cm_release(self->demuxer);
    close(self->descriptor);
}

static cogmap_status explain(const cm_video *self, cogmap_status status, cogmap_error *error)
{
    if (status != COGMAP_ERROR_FORMAT || !error)
        return cm_error_at(error, status, "%s", self->path);
    const cogmap_error cause = *error;
    if (!self->count)
        return CM_FAIL(error, status, "%.700s: %s; no frame was read", self->path, cause.message);
    return CM_FAIL(error, status,
                   "%.600s: %s; %zu frames were read, to %.2f s. `ffmpeg -i FILE whole.mp4` keeps "
                   "what can be decoded",
                   self->path, cause.message, self->count, 1e-9 * (double)self->time);
}

static cogmap_status open_decoder(cm_video *self, size_t threads, cogmap_error *error)
{
    const AVStream *stream = self->demuxer->stream;
    const AVCodec *codec = ffmpeg.avcodec_find_decoder(stream->codecpar->codec_id);
    AVCodecContext *decoder = self->decoder = ffmpeg.avcodec_alloc_context3(codec);
    self->packet = ffmpeg.av_packet_alloc();
    self->frame = ffmpeg.av_frame_alloc();
    if (!decoder || !self->packet || !self->frame ||
        ffmpeg.avcodec_parameters_to_context(decoder, stream->codecpar) < 0)
        return CM_OUT_OF_MEMORY(error);
    decoder->log_level_offset = CM_FFMPEG_SILENCE;
    decoder->pkt_timebase = stream->time_base;
    decoder->max_pixels = CM_MAX_IMAGE_PIXELS;
    decoder->thread_count = (int)CM_MIN(threads, MOST_THREADS);

    // Its threads inherit a mask that leaves the host's signals to the host's threads.
    sigset_t all, host;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host);
    const int outcome = codec ? ffmpeg.avcodec_open2(decoder, codec, NULL) : -1;
    pthread_sigmask(SIG_SETMASK, &host, NULL);
    if (outcome == AVERROR(ENOMEM) || outcome == AVERROR(EAGAIN))
        return CM_OUT_OF_MEMORY(error);
    return outcome < 0 ? CM_FAIL(error, COGMAP_ERROR_FORMAT,
                                 "FFmpeg cannot decode its video (%s, %d x %d pixels)",
                                 ffmpeg.avcodec_get_name(stream->codecpar->codec_id),
                                 stream->codecpar->height, stream->codecpar->width)
                       : COGMAP_OK;
}

cogmap_status cm_video_open(const char *path, size_t threads, cm_video **video, size_t *count,
                            cogmap_error *error)
{
    CM_TRY(cm_error_at(error, cm_ffmpeg_load(error), "%s", path));
    CM_OWNED cm_video *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    size_t size;
    self->descriptor = -1;
    self->path = cm_arena_string(&self->object.arena, path);
    CM_TRY(cm_arena_check(&self->object.arena, error));
    CM_TRY(cm_file_open(path, &self->descriptor, &size, error));
    cm_ffmpeg_is_ours = true;
    cogmap_status status = cm_demuxer_open(self->descriptor, size, &self->demuxer, error);
    if (status == COGMAP_OK)
        status = open_decoder(self, threads, error);
    cm_ffmpeg_is_ours = false;
    CM_TRY(explain(self, status, error));
    *count = self->demuxer->frame_guess;
    *video = cm_retain(self);
    return COGMAP_OK;
}

// An empty packet has the decoder give up the frames that it holds.
static cogmap_status decode(cm_video *self, bool *has_frame, cogmap_error *error)
{
    const AVFrame *frame = self->frame;
    for (;;) {
        int outcome = ffmpeg.avcodec_receive_frame(self->decoder, self->frame);
        *has_frame = outcome == 0;
        if (outcome == AVERROR_EOF)
            return self->count ? COGMAP_OK
                               : CM_FAIL(error, COGMAP_ERROR_FORMAT, "has no video to decode");
        if (*has_frame && !frame->decode_error_flags && !(frame->flags & AV_FRAME_FLAG_CORRUPT))
            return COGMAP_OK;
        if (outcome == AVERROR(EAGAIN)) {
            CM_TRY(cm_demuxer_read(self->demuxer, self->packet, error));
            self->has_key_frame |= self->packet->flags & AV_PKT_FLAG_KEY || !self->packet->size;
            self->is_unstamped |= self->packet->size && self->packet->pts == AV_NOPTS_VALUE;
            outcome = ffmpeg.avcodec_send_packet(self->decoder, self->packet);
        }
        if (outcome == AVERROR(ENOMEM))
            return CM_OUT_OF_MEMORY(error);
        if ((outcome < 0 || *has_frame) && (self->has_key_frame || self->count))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is damaged");
    }
}

// An unstamped frame gets the time of the packet that let it out, which is late by the frames that
// the decoder holds back. Those come out at the end with no time at all.
static void advance_clock(cm_video *self)
{
    const AVStream *stream = self->demuxer->stream;
    const int64_t stamp = self->is_unstamped ? self->frame->pkt_dts : self->frame->pts;
    int64_t time = self->time + self->interval;
    if (stamp != AV_NOPTS_VALUE)
        time = ffmpeg.av_rescale_q(stamp, stream->time_base, (AVRational){1, 1000000000});
    time = CM_CLAMP(time, -(INT64_MAX / 4), INT64_MAX / 4);
    if (!self->count && (self->is_unstamped || llabs(time) < LONGEST_DELAY))
        self->delay = time;
    time -= stamp != AV_NOPTS_VALUE ? self->delay : 0;
    self->interval = self->count++ ? time - self->time : 0;
    self->time = time;
}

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

static cogmap_status prepare_scaler(cm_video *self, int height, int width, cogmap_error *error)
{
    const AVFrame *frame = self->frame;
    const int format = plain_format(frame->format);
    const scaling wanted = {frame->height,
                            frame->width,
                            format,
                            frame->colorspace,
                            frame->color_range == AVCOL_RANGE_JPEG || format != frame->format,
                            height,
                            width};
    if (self->scaler && memcmp(&wanted, &self->scaling, sizeof wanted) == 0)
        return COGMAP_OK;
    ffmpeg.sws_freeContext(self->scaler);
    self->scaling = wanted;
    self->scaler =
        ffmpeg.sws_getContext(frame->width, frame->height, format, width, height, AV_PIX_FMT_RGB24,
                              SWS_AREA | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    if (!self->scaler)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "FFmpeg cannot resize its %d x %d pixels",
                       frame->height, frame->width);
    const int *colours = ffmpeg.sws_getCoefficients(wanted.colours);
    ffmpeg.sws_setColorspaceDetails(self->scaler, colours, wanted.range, colours, 1, 0, 1 << 16,
                                    1 << 16);
    return COGMAP_OK;
}

// Turning comes last, when the frame is small. The scaler may write past the end of a row.
static cogmap_status resize(cm_video *self, uint8_t *rgb, size_t height, size_t width,
                            cogmap_error *error)
{
    const cm_orientation_tag tag = self->demuxer->tag;
    const size_t rows = tag.transposes ? width : height, columns = tag.transposes ? height : width;
    const size_t stride = cm_round_up(3 * columns, CM_ALIGNMENT) + CM_ALIGNMENT;
    if (!CM_RESERVE(&self->object.arena, self->scaled, self->scaled_capacity, rows * stride))
        return CM_OUT_OF_MEMORY(error);
    CM_TRY(prepare_scaler(self, (int)rows, (int)columns, error));
    ffmpeg.sws_scale(self->scaler, (const uint8_t *const *)self->frame->data, self->frame->linesize,
                     0, self->frame->height, (uint8_t *[4]){self->scaled}, (int[4]){(int)stride});
    cm_turn_upright(tag, self->scaled, stride, rgb, height, width);
    return COGMAP_OK;
}

cogmap_status cm_video_next(cm_video *video, uint8_t *rgb, size_t height, size_t width,
                            int64_t *time, size_t *pixels, cogmap_error *error)
{
    bool has_frame;
    *pixels = 0;
    cm_ffmpeg_is_ours = true;
    cogmap_status status = decode(video, &has_frame, error);
    if (status == COGMAP_OK && has_frame)
        status = resize(video, rgb, height, width, error);
    cm_ffmpeg_is_ours = false;
    if (status != COGMAP_OK || !has_frame)
        return explain(video, status, error);
    advance_clock(video);
    *time = video->time;
    *pixels = (size_t)video->frame->height * (size_t)video->frame->width;
    return COGMAP_OK;
}
