// Stands in for video.c in a build without FFmpeg.
#include "io/video.h"

cogmap_status cm_video_open(cogmap_context *context, const char *path, cm_video **video,
                            size_t *count, cogmap_error *error)
{
    (void)context, (void)video, (void)count;
    return CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                   "%s: this build cannot read video; build it with -Dvideo=enabled", path);
}

cogmap_status cm_video_read(cm_video *video, cm_frame_batch *batch, cogmap_error *error)
{
    return cm_video_open(NULL, "", &video, &batch->count, error);
}
