// A video as a recording's frames.
#include "data/reader.h"
#include "io/video.h"

enum {
    PIXELS_A_THREAD = 16 << 20 // in a batch: a tenth of a second of HEVC
};

typedef struct {
    cm_reader reader;
    const cogmap_context *context;
    cm_video *video;
    cogmap_error failure; // a decoder cannot go back, so this is given again
} video_reader;

static void destroy(void *object)
{
    cm_release(((video_reader *)object)->video);
}

static cogmap_status next(cm_reader *reader, cm_frame_batch *batch, cogmap_error *error)
{
    video_reader *self = (video_reader *)reader;
    CM_TRY(cm_check_cancelled(self->context, error));
    const size_t frame_size = batch->height * batch->width * 3;
    for (size_t work = 0, pixels; !self->failure.status; work += pixels + frame_size) {
        if (batch->is_last || batch->count == batch->capacity ||
            work > PIXELS_A_THREAD * self->context->threads)
            return COGMAP_OK;
        cm_video_next(self->video, batch->rgb + batch->count * frame_size, batch->height,
                      batch->width, &batch->times[batch->count], &pixels, &self->failure);
        batch->count += pixels > 0;
        batch->is_last = pixels == 0;
    }
    return CM_FAIL(error, self->failure.status, "%s", self->failure.message);
}

cogmap_status cm_open_video(const cm_frame_file *file, cm_reader **reader, cogmap_error *error)
{
    video_reader *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->reader.next = next;
    self->reader.is_a_guess = self->reader.has_times = true;
    self->context = file->context;
    const cogmap_status status =
        cm_video_open(file->path, file->context->threads, &self->video, &self->reader.count, error);
    return CM_DELIVER(status, &self->reader, reader);
}
