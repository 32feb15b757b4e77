// FFmpeg's types, and its functions behind pointers. Linking it would cost every worker 30 MB and 50 ms.
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/aes.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>

#define TACTUS_FFMPEG_FUNCTIONS(X)    \
    X(av_add_index_entry)             \
    X(av_aes_alloc)                   \
    X(av_aes_crypt)                   \
    X(av_aes_init)                    \
    X(av_dict_free)                   \
    X(av_dict_get)                    \
    X(av_dict_set)                    \
    X(av_find_best_stream)            \
    X(av_find_input_format)           \
    X(av_frame_alloc)                 \
    X(av_frame_free)                  \
    X(av_free)                        \
    X(av_log_set_level)               \
    X(av_malloc)                      \
    X(av_new_packet)                  \
    X(av_packet_alloc)                \
    X(av_packet_free)                 \
    X(av_packet_get_side_data)        \
    X(av_packet_unref)                \
    X(av_read_frame)                  \
    X(av_rescale_q)                   \
    X(av_seek_frame)                  \
    X(av_strerror)                    \
    X(avcodec_alloc_context3)         \
    X(avcodec_descriptor_get)         \
    X(avcodec_find_decoder)           \
    X(avcodec_flush_buffers)          \
    X(avcodec_free_context)           \
    X(avcodec_open2)                  \
    X(avcodec_parameters_to_context)  \
    X(avcodec_receive_frame)          \
    X(avcodec_send_packet)            \
    X(avformat_alloc_context)         \
    X(avformat_close_input)           \
    X(avformat_find_stream_info)      \
    X(avformat_open_input)            \
    X(avio_alloc_context)             \
    X(avio_context_free)              \
    X(avio_read)                      \
    X(avio_seek)                      \
    X(sws_freeContext)                \
    X(sws_getContext)                 \
    X(sws_scale)

typedef struct {
#define TACTUS_DECLARE(name) __typeof__(name) *_Nonnull name;
    TACTUS_FFMPEG_FUNCTIONS(TACTUS_DECLARE)
#undef TACTUS_DECLARE
} FFmpegFunctions;

/// Loads the FFmpeg release that this was compiled against. Returns null, or the reason for failure.
const char *_Nullable tactus_ffmpeg_load(FFmpegFunctions *_Nonnull functions);

/// The `opaque` of a custom I/O context. The demuxers read its strings as options: HLS resolves relative URLs against
/// `location`, and format probing uses `mime_type`.
typedef struct {
    const AVClass *_Nullable av_class;
    char *_Nullable location;
    char *_Nullable mime_type;
    void *_Nullable owner;
} FFmpegIOSource;

/// Makes `av_opt_get` find the options of `io->opaque`, which must be an `FFmpegIOSource`.
void tactus_ffmpeg_expose_source(AVIOContext *_Nonnull io);

// Macros that Swift cannot import.
static const int64_t FFMPEG_NO_TIMESTAMP = AV_NOPTS_VALUE;
static const int FFMPEG_END_OF_FILE = AVERROR_EOF;
static const int FFMPEG_INVALID_DATA = AVERROR_INVALIDDATA;
