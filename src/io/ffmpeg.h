// FFmpeg's libraries, loaded at the first video. A distribution's build brings over a hundred
// others, X11 among them, and 30 ms: a process that reads no video should pay for none of that.
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
#include <stdbool.h>

#include "core/error.h"

#define CM_HAS_CODED_SIDE_DATA (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100))
#if CM_HAS_CODED_SIDE_DATA
#define CM_SIDE_DATA_CALL(X) X(av_packet_side_data_get)
#else
#define CM_SIDE_DATA_CALL(X) X(av_stream_get_side_data)
#endif

// clang-format off
#define CM_FFMPEG_CALLS(X) CM_SIDE_DATA_CALL(X) \
    X(av_dict_free) X(av_dict_set) X(av_frame_alloc) X(av_frame_free) X(av_free) X(av_malloc) \
    X(av_log_default_callback) X(av_log_set_callback) X(avcodec_get_class) \
    X(av_packet_alloc) X(av_packet_free) X(av_packet_unref) X(av_read_frame) X(av_rescale_q) \
    X(avcodec_alloc_context3) X(avcodec_find_decoder) X(avcodec_free_context) X(avcodec_get_name) \
    X(avcodec_open2) X(avcodec_parameters_to_context) X(avcodec_receive_frame) \
    X(avcodec_send_packet) X(avformat_alloc_context) X(avformat_close_input) \
    X(avformat_index_get_entries_count) X(avformat_index_get_entry) X(avformat_open_input) \
    X(avio_alloc_context) X(avio_context_free) X(sws_freeContext) X(sws_getCoefficients) \
    X(sws_getContext) X(sws_scale) X(sws_setColorspaceDetails)
// clang-format on

#define CM_FFMPEG_POINTER(name) __typeof__(name) *(name);
typedef struct cm_ffmpeg {
    CM_FFMPEG_CALLS(CM_FFMPEG_POINTER)
} cm_ffmpeg;

/** Filled by the first load that succeeds, and constant from then on. */
extern cm_ffmpeg ffmpeg __asm__("cm_ffmpeg_calls");

cogmap_status cm_ffmpeg_load(cogmap_error *error);

/** Added to the level of a context's messages, this puts them all past FFmpeg's most verbose. */
#define CM_FFMPEG_SILENCE 128

/** Set while this thread calls FFmpeg for us, to silence the few messages that have no context. */
extern _Thread_local bool cm_ffmpeg_is_ours;
