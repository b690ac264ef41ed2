// The packets of the video in an MP4, QuickTime, Matroska or AVI file.
#pragma once

#include "io/ffmpeg.h"
#include "io/file.h"
#include "io/orientation.h"

typedef struct {
    cm_object object;
    AVStream *stream;
    cm_orientation_tag tag;
    size_t frame_guess;

    cm_file *file;
    AVIOContext *input;
    AVFormatContext *format;
    AVClass silent_class;
} cm_demuxer;

// Their messages lack the file's name.

cogmap_status cm_demuxer_open(cm_file *file, cm_demuxer **demuxer, cogmap_error *error);

/** At the end of a whole file, the packet is empty. */
cogmap_status cm_demuxer_read(cm_demuxer *demuxer, AVPacket *packet, cogmap_error *error);
