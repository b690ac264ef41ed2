#include "io/ffmpeg.h"

#include <dlfcn.h>
#include <string.h>

#include "core/critical.h"

// The releases whose structs we were compiled with. The first brings libavcodec.
#define FORMAT_LIBRARY "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR)
#define UTILITY_LIBRARY "libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR)
#define SCALE_LIBRARY "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR)

cm_ffmpeg ffmpeg;
_Thread_local bool cm_ffmpeg_is_ours;

static bool find_call(const char *name, void *pointer)
{
    const char *path = strncmp(name, "sws_", 4) == 0 ? SCALE_LIBRARY : FORMAT_LIBRARY;
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    void *call = library ? dlsym(library, name) : NULL;
    memcpy(pointer, &call, sizeof call);
    return call;
}

// A decoder's threads check sizes under a helper's context, whose parent is the decoder.
static bool is_from_our_decoder(const char *context)
{
    const AVClass *class = context ? *(const AVClass *const *)context : NULL;
    const int offset = class ? class->parent_log_context_offset : 0;
    const AVCodecContext *parent =
        offset ? *(const AVCodecContext *const *)(context + offset) : NULL;
    return parent && parent->av_class == ffmpeg.avcodec_get_class() &&
           parent->log_level_offset == CM_FFMPEG_SILENCE;
}

static void log_for_others(void *context, int level, const char *format, va_list arguments)
{
    if (!cm_ffmpeg_is_ours && !is_from_our_decoder(context))
        ffmpeg.av_log_default_callback(context, level, format, arguments);
}

// A log callback cannot be read back, so a host that had FFmpeg before us keeps whichever it has.
// One that loads it later gets the default behaviour, or its own.
static bool load(void)
{
    const bool is_the_hosts = dlopen(UTILITY_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
#define FIND(name) &&find_call(#name, &ffmpeg.name)
    if (!(true CM_FFMPEG_CALLS(FIND)))
        return false;
    Dl_info self;
    if (!is_the_hosts && dladdr(&ffmpeg, &self)) {
        dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE); // FFmpeg points into us
        ffmpeg.av_log_set_callback(log_for_others);
    }
    return true;
}

cogmap_status cm_ffmpeg_load(cogmap_error *error)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static bool is_loaded;
    cm_lock(&mutex);
    const bool is_ready = is_loaded = is_loaded || load();
    cm_unlock(&mutex);
    return is_ready ? COGMAP_OK
                    : CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                              "video needs FFmpeg's " FORMAT_LIBRARY " and " SCALE_LIBRARY ": %s",
                              dlerror());
}
