#include "CFFmpeg.h"

#include <dlfcn.h>
#include <stddef.h>

const char *tactus_ffmpeg_load(FFmpegFunctions *functions) {
    // Symbols of libavcodec and libavutil are found through libavformat, which depends on both.
    void *formats = dlopen("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY);
    void *pixels = formats ? dlopen("libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR), RTLD_LAZY) : NULL;
    if (!pixels) return dlerror();
#define TACTUS_RESOLVE(name) \
    if (!(functions->name = dlsym(formats, #name) ?: dlsym(pixels, #name))) return dlerror();
    TACTUS_FFMPEG_FUNCTIONS(TACTUS_RESOLVE)
    functions->av_log_set_level(AV_LOG_QUIET);
    return NULL;
}

static const AVOption source_options[] = {
    {.name = "location", .offset = offsetof(FFmpegIOSource, location), .type = AV_OPT_TYPE_STRING},
    {.name = "mime_type", .offset = offsetof(FFmpegIOSource, mime_type), .type = AV_OPT_TYPE_STRING},
    {NULL},
};

static void *get_next_child(void *io, void *previous) { return previous ? NULL : ((AVIOContext *)io)->opaque; }

static const AVClass source_class = {.class_name = "source", .option = source_options, .version = LIBAVUTIL_VERSION_INT};
static const AVClass io_class = {.class_name = "io", .child_next = get_next_child, .version = LIBAVUTIL_VERSION_INT};

void tactus_ffmpeg_expose_source(AVIOContext *io) {
    io->av_class = &io_class;
    ((FFmpegIOSource *)io->opaque)->av_class = &source_class;
}
