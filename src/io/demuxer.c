#include "io/demuxer.h"

#include <errno.h>
#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BUFFER_SIZE = 64 << 10,
    HEAD_SIZE = 16,
    MATROSKA_SEGMENT = 0x18538067,
    LEAST_FRAME_BYTES = 64 // bounds a guess, so that a wrong header reserves little
};

static void destroy(void *object)
{
    cm_demuxer *self = object;
    ffmpeg.avformat_close_input(&self->format);
    if (self->input)
        ffmpeg.av_free(self->input->buffer);
    ffmpeg.avio_context_free(&self->input);
    cm_release(self->file);
}

static int read_bytes(void *state, uint8_t *bytes, int size)
{
    const ssize_t got =
        TEMP_FAILURE_RETRY(read(((cm_demuxer *)state)->file->descriptor, bytes, size));
    return got > 0 ? (int)got : got == 0 ? AVERROR_EOF : AVERROR(errno);
}

static int64_t seek(void *state, int64_t offset, int whence)
{
    const cm_demuxer *self = state;
    return whence == AVSEEK_SIZE ? (int64_t)self->file->size
                                 : lseek(self->file->descriptor, offset, whence);
}

// FFmpeg's log level is the whole process's, and so the host's. But a context's class may name a
// field to add to its messages' levels, and `opaque` is ours to use.
static void silence(cm_demuxer *self)
{
    self->silent_class = *self->format->av_class;
    self->silent_class.log_level_offset_offset = offsetof(AVFormatContext, opaque);
    self->format->av_class = &self->silent_class;
    memcpy(&self->format->opaque, &(int){CM_FFMPEG_SILENCE}, sizeof(int));
}

static cogmap_status read_header(cm_demuxer *self, cogmap_error *error)
{
    uint8_t *buffer = ffmpeg.av_malloc(BUFFER_SIZE);
    self->input =
        buffer ? ffmpeg.avio_alloc_context(buffer, BUFFER_SIZE, 0, self, read_bytes, NULL, seek)
               : NULL;
    if (!self->input)
        ffmpeg.av_free(buffer);
    if (!self->input || !(self->format = ffmpeg.avformat_alloc_context()))
        return CM_OUT_OF_MEMORY(error);
    silence(self);
    self->format->pb = self->input;
    // These containers hold whole frames, and a parser's messages could not be silenced.
    self->format->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;

    // Whatever its name, a file may be a playlist, which would send FFmpeg to other files or hosts.
    AVDictionary *options = NULL;
    int outcome = ffmpeg.av_dict_set(&options, "format_whitelist", "mov,matroska,avi", 0);
    if (outcome >= 0)
        outcome = ffmpeg.av_dict_set(&options, "protocol_whitelist", "none", 0);
    if (outcome >= 0)
        outcome = ffmpeg.avformat_open_input(&self->format, "", NULL, &options);
    ffmpeg.av_dict_free(&options);
    if (outcome == AVERROR(ENOMEM))
        return CM_OUT_OF_MEMORY(error);
    if (outcome < 0)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "is cut short, or is not MP4, MOV, MKV or AVI: its %zu bytes hold no whole "
                       "header",
                       self->file->size);
    return COGMAP_OK;
}

// The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). The nearest quarter turn counts.
static cm_orientation_tag orientation_of(const AVStream *stream)
{
#if CM_HAS_CODED_SIDE_DATA
    const AVPacketSideData *side = ffmpeg.av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data,
        AV_PKT_DATA_DISPLAYMATRIX);
    const int32_t *m = side ? (const int32_t *)side->data : NULL;
#else
    const int32_t *m =
        (const int32_t *)ffmpeg.av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
    if (!m)
        return (cm_orientation_tag){0};
    return llabs(m[1]) > llabs(m[0]) ? (cm_orientation_tag){true, m[3] < 0, m[1] < 0}
                                     : (cm_orientation_tag){false, m[0] < 0, m[4] < 0};
}

static bool peek(const cm_demuxer *self, size_t place, uint8_t head[HEAD_SIZE])
{
    memset(head, 0, HEAD_SIZE);
    return place < self->file->size &&
           pread(self->file->descriptor, head, HEAD_SIZE, (off_t)place) > 0;
}

static size_t end_of_avi(const cm_demuxer *self)
{
    uint8_t head[HEAD_SIZE];
    size_t end = 0;
    while (peek(self, end, head) && memcmp(head, "RIFF", 4) == 0 && AV_RL32(head + 4) != UINT32_MAX)
        end += 8 + (size_t)AV_RL32(head + 4);
    return end;
}

// An element is a name and a size, each as long as its leading zeros say. One that was written live
// has no size, and is stepped into.
static size_t end_of_matroska(const cm_demuxer *self)
{
    uint8_t head[HEAD_SIZE];
    size_t end = 0;
    while (peek(self, end, head) && head[0]) {
        const int name = __builtin_clz(head[0]) - 23, length = __builtin_clz(head[name] | 1) - 23;
        const uint64_t unknown = (UINT64_C(1) << 7 * length) - 1;
        const uint64_t size = AV_RB64(head + name) >> 8 * (8 - length) & unknown;
        end += (size_t)(name + length) + (size == unknown ? 0 : size);
        if (AV_RB32(head) == MATROSKA_SEGMENT && size != unknown)
            break;
    }
    return end;
}

// FFmpeg may take a file that is cut short for one that ends there, so this asks the file.
static size_t stated_size(const cm_demuxer *self)
{
    const char *container = self->format->iformat->name;
    if (!strstr(container, "mp4"))
        return strstr(container, "matroska") ? end_of_matroska(self) : end_of_avi(self);
    const AVIndexEntry *last = ffmpeg.avformat_index_get_entry(
        self->stream, ffmpeg.avformat_index_get_entries_count(self->stream) - 1);
    return last ? (size_t)(last->pos + last->size) : 0;
}

static cogmap_status find_video(cm_demuxer *self, cogmap_error *error)
{
    for (unsigned i = 0; i < self->format->nb_streams && !self->stream; i++) {
        AVStream *stream = self->format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC))
            self->stream = stream;
    }
    if (!self->stream)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "has no video stream");
    self->tag = orientation_of(self->stream);
    const double seconds = (double)self->format->duration / AV_TIME_BASE;
    const double frames = self->stream->nb_frames ? (double)self->stream->nb_frames
                                                  : seconds * av_q2d(self->stream->avg_frame_rate);
    self->frame_guess =
        (size_t)fmin(fmax(round(frames), 0), (double)self->file->size / LEAST_FRAME_BYTES);
    return COGMAP_OK;
}

cogmap_status cm_demuxer_open(cm_file *file, cm_demuxer **demuxer, cogmap_error *error)
{
    if (!file->size)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is empty");
    CM_OWNED cm_demuxer *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->file = cm_retain(file);
    CM_TRY(read_header(self, error));
    CM_TRY(find_video(self, error));
    *demuxer = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cm_demuxer_read(cm_demuxer *demuxer, AVPacket *packet, cogmap_error *error)
{
    int outcome;
    do {
        ffmpeg.av_packet_unref(packet);
        outcome = ffmpeg.av_read_frame(demuxer->format, packet);
    } while (outcome >= 0 && (packet->stream_index != demuxer->stream->index || !packet->size));
    if (outcome >= 0 && !(packet->flags & AV_PKT_FLAG_CORRUPT))
        return COGMAP_OK;
    if (outcome == AVERROR(ENOMEM))
        return CM_OUT_OF_MEMORY(error);
    const size_t whole = stated_size(demuxer);
    if (whole > demuxer->file->size)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is cut short, at %zu of at least %zu bytes",
                       demuxer->file->size, whole);
    return outcome == AVERROR_EOF && !demuxer->input->error
               ? COGMAP_OK
               : CM_FAIL(error, COGMAP_ERROR_FORMAT, "is cut short or damaged");
}
