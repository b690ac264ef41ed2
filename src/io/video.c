#include "io/video.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "io/demuxer.h"
#include "io/image.h"
#include "io/scaler.h"

enum {
    MOST_THREADS = 16,          // beyond which FFmpeg's decoders gain nothing
    PIXELS_A_THREAD = 16 << 20, // in a batch: a tenth of a second of HEVC
    MOST_STILLS = 128,          // in a batch
    LONGEST_DELAY = 500000000   // nanoseconds by which an encoder or a sound track moves the start
};

typedef struct {
    AVCodecContext *codec;
    AVFrame *frame;
    cm_scaler scaler;
} decoder;

// A packet that is a whole picture, which any decoder can take.
typedef struct {
    AVPacket *packet;
    cogmap_error failure;
} still;

struct cm_video {
    cm_object object;
    cogmap_context *context;
    cm_demuxer *demuxer;
    decoder *decoders; // one a thread, of which all but the first are for stills
    AVPacket *packet;
    still stills[MOST_STILLS];
    cm_frame_batch *batch;
    bool has_key_frame; // before which a stream that was joined midway cannot be decoded
    bool is_unstamped;  // as in AVI, whose packets have only their place in the order of decoding
    size_t packet_count, count, pixels; // the last in a frame
    int64_t delay, time, interval;      // in nanoseconds
    cogmap_error failure;
};

static void destroy(void *object)
{
    cm_video *self = object;
    for (size_t i = 0; self->decoders && i < self->context->threads; i++) {
        cm_scaler_free(&self->decoders[i].scaler);
        ffmpeg.av_frame_free(&self->decoders[i].frame);
        ffmpeg.avcodec_free_context(&self->decoders[i].codec);
    }
    for (size_t i = 0; i < MOST_STILLS; i++)
        ffmpeg.av_packet_free(&self->stills[i].packet);
    ffmpeg.av_packet_free(&self->packet);
    cm_release(self->demuxer);
}

static cogmap_status report_failure(const cm_video *self, const char *path, cogmap_error *error)
{
    const cogmap_error *cause = &self->failure;
    if (cause->status != COGMAP_ERROR_FORMAT || !self->count)
        return CM_FAIL(error, cause->status, "%.700s: %s%s", path, cause->message,
                       cause->status == COGMAP_ERROR_FORMAT ? "; no frame was read" : "");
    return CM_FAIL(error, cause->status,
                   "%.600s: %s; %zu frames were read, to %.2f s. `ffmpeg -i FILE whole.mp4` keeps "
                   "what can be decoded",
                   path, cause->message, self->count, 1e-9 * (double)self->time);
}

static cogmap_status open_decoder(const AVStream *stream, size_t threads, decoder *self,
                                  cogmap_error *error)
{
    const AVCodec *kind = ffmpeg.avcodec_find_decoder(stream->codecpar->codec_id);
    AVCodecContext *codec = self->codec = ffmpeg.avcodec_alloc_context3(kind);
    self->frame = ffmpeg.av_frame_alloc();
    if (!codec || !self->frame || ffmpeg.avcodec_parameters_to_context(codec, stream->codecpar) < 0)
        return CM_OUT_OF_MEMORY(error);
    codec->log_level_offset = CM_FFMPEG_SILENCE;
    codec->pkt_timebase = stream->time_base;
    codec->max_pixels = CM_MAX_IMAGE_PIXELS;
    codec->thread_count = (int)CM_MIN(threads, MOST_THREADS);

    // Its threads inherit a mask that leaves the host's signals to the host's threads.
    sigset_t all, host;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host);
    const int outcome = kind ? ffmpeg.avcodec_open2(codec, kind, NULL) : -1;
    pthread_sigmask(SIG_SETMASK, &host, NULL);
    if (outcome == AVERROR(ENOMEM) || outcome == AVERROR(EAGAIN))
        return CM_OUT_OF_MEMORY(error);
    return outcome < 0 ? CM_FAIL(error, COGMAP_ERROR_FORMAT,
                                 "FFmpeg cannot decode its video (%s, %d x %d pixels)",
                                 ffmpeg.avcodec_get_name(stream->codecpar->codec_id),
                                 stream->codecpar->height, stream->codecpar->width)
                       : COGMAP_OK;
}

static cogmap_status open_stream(cm_video *self, cm_file *file, cogmap_error *error)
{
    self->decoders = CM_NEW(&self->object.arena, decoder, self->context->threads);
    if (!self->decoders || !(self->packet = ffmpeg.av_packet_alloc()))
        return CM_OUT_OF_MEMORY(error);
    CM_TRY(cm_demuxer_open(file, &self->demuxer, error));
    return open_decoder(self->demuxer->stream, self->context->threads, self->decoders, error);
}

cogmap_status cm_video_open(cogmap_context *context, const char *path, cm_video **video,
                            size_t *count, cogmap_error *error)
{
    CM_OWNED cm_file *file = NULL;
    CM_TRY(cm_error_at(error, cm_ffmpeg_load(error), "%s", path));
    CM_TRY(cm_file_open(path, &file, error));
    CM_OWNED cm_video *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = context;
    cm_ffmpeg_is_ours = true;
    const cogmap_status status = open_stream(self, file, &self->failure);
    cm_ffmpeg_is_ours = false;
    if (status != COGMAP_OK)
        return report_failure(self, path, error);
    *count = self->demuxer->frame_guess;
    *video = cm_retain(self);
    return COGMAP_OK;
}

// An unstamped frame gets the time of the packet that let it out, which is late by the frames that
// the decoder holds back. Those come out at the end with no time at all.
static void count_frame(cm_video *self, int64_t shown, int64_t decoded)
{
    const AVStream *stream = self->demuxer->stream;
    const int64_t stamp = self->is_unstamped ? decoded : shown;
    int64_t time = self->time + self->interval;
    if (stamp != AV_NOPTS_VALUE)
        time = ffmpeg.av_rescale_q(stamp, stream->time_base, (AVRational){1, 1000000000});
    time = CM_CLAMP(time, -(INT64_MAX / 4), INT64_MAX / 4);
    if (!self->count && (self->is_unstamped || llabs(time) < LONGEST_DELAY))
        self->delay = time;
    time -= stamp != AV_NOPTS_VALUE ? self->delay : 0;
    self->interval = self->count++ ? time - self->time : 0;
    self->batch->times[self->batch->count++] = self->time = time;
}

static cogmap_status read_packet(cm_video *self, AVPacket *packet, cogmap_error *error)
{
    CM_TRY(cm_demuxer_read(self->demuxer, packet, error));
    self->packet_count++;
    self->has_key_frame |= packet->flags & AV_PKT_FLAG_KEY || !packet->size;
    self->is_unstamped |= packet->size && packet->pts == AV_NOPTS_VALUE;
    return COGMAP_OK;
}

// Put the frame that a decoder gave, with this outcome, at its place in the batch.
static cogmap_status keep_frame(const cm_video *self, decoder *from, int outcome, size_t place,
                                cogmap_error *error)
{
    const cm_frame_batch *batch = self->batch;
    if (outcome == AVERROR(ENOMEM))
        return CM_OUT_OF_MEMORY(error);
    if (outcome < 0 || from->frame->decode_error_flags ||
        from->frame->flags & AV_FRAME_FLAG_CORRUPT)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is damaged");
    return cm_scaler_run(&from->scaler, from->frame, self->demuxer->tag,
                         cm_batch_frame(batch, place), batch->height, batch->width, error);
}

// An empty packet has the decoder give up the frames that it holds.
static cogmap_status read_frame(cm_video *self, cogmap_error *error)
{
    decoder *first = self->decoders;
    for (;;) {
        int outcome = ffmpeg.avcodec_receive_frame(first->codec, first->frame);
        if ((self->batch->is_last = outcome == AVERROR_EOF))
            return self->count ? COGMAP_OK
                               : CM_FAIL(error, COGMAP_ERROR_FORMAT, "has no video to decode");
        if (outcome == AVERROR(EAGAIN)) {
            CM_TRY(read_packet(self, self->packet, error));
            if ((outcome = ffmpeg.avcodec_send_packet(first->codec, self->packet)) == 0)
                continue;
        }
        cogmap_error cause;
        const cogmap_status status = keep_frame(self, first, outcome, self->batch->count, &cause);
        if (status == COGMAP_OK)
            break;
        if (status != COGMAP_ERROR_FORMAT || self->has_key_frame || self->count)
            return CM_FAIL(error, status, "%s", cause.message);
    }
    self->pixels = (size_t)first->frame->height * (size_t)first->frame->width;
    count_frame(self, first->frame->pts, first->frame->pkt_dts);
    return COGMAP_OK;
}

static void decode_still(void *state, size_t index, size_t worker)
{
    cm_video *self = state;
    decoder *own = &self->decoders[worker];
    still *picture = &self->stills[index];
    cm_ffmpeg_is_ours = true;
    if (!own->codec &&
        open_decoder(self->demuxer->stream, 1, own, &picture->failure) != COGMAP_OK) {
        ffmpeg.av_frame_free(&own->frame);
        ffmpeg.avcodec_free_context(&own->codec);
        return;
    }
    int outcome = ffmpeg.avcodec_send_packet(own->codec, picture->packet);
    if (outcome == 0)
        outcome = ffmpeg.avcodec_receive_frame(own->codec, own->frame);
    keep_frame(self, own, outcome, self->batch->count + index, &picture->failure);
}

// A failure to read a packet comes after any among those before it.
static cogmap_status read_stills(cm_video *self, size_t wanted, cogmap_error *error)
{
    cogmap_status status = COGMAP_OK;
    size_t count = 0;
    while (count < CM_MIN(wanted, MOST_STILLS)) {
        AVPacket **packet = &self->stills[count].packet;
        *packet = *packet ? *packet : ffmpeg.av_packet_alloc();
        status = *packet ? read_packet(self, *packet, error) : CM_OUT_OF_MEMORY(error);
        if (status != COGMAP_OK || (self->batch->is_last = !(*packet)->size))
            break;
        count += !((*packet)->flags & AV_PKT_FLAG_DISCARD); // as where a clip was trimmed
    }
    cm_parallel_for(self->context, count, decode_still, self);
    for (const still *picture = self->stills; picture < self->stills + count; picture++) {
        if (picture->failure.status != COGMAP_OK)
            return CM_FAIL(error, picture->failure.status, "%s", picture->failure.message);
        count_frame(self, picture->packet->pts, picture->packet->dts);
    }
    return status;
}

// FFmpeg decodes Motion JPEG on one thread. Its packets are stills, unless each holds only a field.
static bool has_stills(const cm_video *self)
{
    return self->demuxer->stream->codecpar->codec_id == AV_CODEC_ID_MJPEG && self->count &&
           self->packet_count == self->count;
}

static cogmap_status fill_batch(cm_video *self, cogmap_error *error)
{
    const cm_frame_batch *batch = self->batch;
    const size_t budget = PIXELS_A_THREAD * self->context->threads;
    while (!batch->is_last) {
        const size_t pixels = self->pixels + batch->height * batch->width;
        const size_t wanted = CM_MIN(batch->capacity, budget / pixels + 1);
        if (batch->count >= wanted)
            break;
        CM_TRY(has_stills(self) ? read_stills(self, wanted - batch->count, error)
                                : read_frame(self, error));
    }
    return COGMAP_OK;
}

cogmap_status cm_video_read(cm_video *video, cm_frame_batch *batch, cogmap_error *error)
{
    video->batch = batch;
    cm_ffmpeg_is_ours = true;
    const bool has_failed = video->failure.status || fill_batch(video, &video->failure);
    cm_ffmpeg_is_ours = false;
    return has_failed ? report_failure(video, video->demuxer->file->path, error) : COGMAP_OK;
}
