// A recording's frames, one batch after another: open, next, and cm_release to close.
#pragma once

#include "core/object.h"
#include "data/resize.h"
#include "io/frame_batch.h"

/** The first member of each kind of reader. */
typedef struct cm_reader {
    cm_object object;
    /** After a failure the batch counts for nothing, and the next call gives the same frames. */
    cogmap_status (*next)(struct cm_reader *reader, cm_frame_batch *batch, cogmap_error *error);
    size_t count;    // of frames
    bool is_a_guess; // the count, which may then be 0, so that tables wait for the last frame
    bool has_times;  // which it then writes into each batch
} cm_reader;

/** Where frames are. It outlives its reader. */
typedef struct {
    cogmap_context *context;
    const char *path;
    const char *choice; // import.frames
} cm_frame_file;

/** Cheap, as a file is opened once to plan the import and again to be read. */
typedef cogmap_status cm_reader_open(const cm_frame_file *file, cm_reader **reader,
                                     cogmap_error *error);

/** The frames in a .npy or .npz file. */
cm_reader_open cm_open_frame_array;

/** The first video stream of an MP4, QuickTime, Matroska or AVI file. */
cm_reader_open cm_open_video;

/** PNG and JPEG files, decoded on the context's threads. */
cogmap_status cm_open_images(cogmap_context *context, const char *const *paths, size_t count,
                             cm_reader **reader, cogmap_error *error);

/** Frames that follow `first` with no gap, in memory that outlives the reader. */
cogmap_status cm_open_pixels(cogmap_context *context, cm_frame first, size_t count,
                             cm_reader **reader, cogmap_error *error);
