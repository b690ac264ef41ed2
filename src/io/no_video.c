// Stands in for video.c in a build without FFmpeg.
#include "io/video.h"

cogmap_status cm_video_open(const char *path, size_t threads, cm_video **video, size_t *count,
                            cogmap_error *error)
{
    (void)threads, (void)video, (void)count;
    return CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                   "%s: this build cannot read video; build it with -Dvideo=enabled", path);
}

cogmap_status cm_video_next(cm_video *video, uint8_t *rgb, size_t height, size_t width,
                            int64_t *time, size_t *pixels, cogmap_error *error)
{
    (void)rgb, (void)height, (void)width, (void)time;
    return cm_video_open("", 0, &video, pixels, error);
}
