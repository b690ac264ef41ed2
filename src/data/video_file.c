// A video as a recording's frames.
#include "data/reader.h"
#include "io/video.h"

typedef struct {
    cm_reader reader;
    const cogmap_context *context;
    cm_video *video;
} video_reader;

static void destroy(void *object)
{
    cm_release(((video_reader *)object)->video);
}

static cogmap_status next(cm_reader *reader, cm_frame_batch *batch, cogmap_error *error)
{
    const video_reader *self = (video_reader *)reader;
    CM_TRY(cm_check_cancelled(self->context, error));
    return cm_video_read(self->video, batch, error);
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
        cm_video_open(file->context, file->path, &self->video, &self->reader.count, error);
    return CM_DELIVER(status, &self->reader, reader);
}
