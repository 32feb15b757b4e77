// TagLib's C++ classes, flattened into callbacks. Its own C binding lacks most fields in 1.13.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum __attribute__((enum_extensibility(closed))) {
    TagLibFormatAiff,
    TagLibFormatApe,
    TagLibFormatAsf,
    TagLibFormatFlac,
    TagLibFormatMp4,
    TagLibFormatMpeg,
    TagLibFormatMusepack,
    TagLibFormatOggFlac,
    TagLibFormatOpus,
    TagLibFormatSpeex,
    TagLibFormatTrueAudio,
    TagLibFormatVorbis,
    TagLibFormatWav,
    TagLibFormatWavPack,
    /// A Vorbis comment block alone, with no file around it.
    TagLibFormatXiphComment,
} TagLibFormat;

#pragma clang assume_nonnull begin

/// Strings are UTF-8, and every pointer is good only during the call.
typedef struct {
    void *context;
    /// Copies up to `count` bytes of the file from `offset`, and returns how many there were.
    size_t (*read)(void *context, int64_t offset, void *buffer, size_t count);
    /// Decodes 8-bit text, whose encoding no tag states reliably. The result is freed with `free`.
    char *_Nullable (*_Nonnull decode_text)(void *context, const uint8_t *bytes, size_t count);
    /// A file may hold several tags. They are numbered from 0, the most trusted first.
    void (*field)(void *context, int tag, const char *key, const char *value);
    void (*picture)(void *context, bool is_front_cover, const void *bytes, size_t count);
    void (*chapter)(void *context, uint32_t start_milliseconds, const char *title);
} TagLibVisitor;

/// Zero stands for unknown.
typedef struct {
    int milliseconds, rate, channels, bits;
} TagLibAudio;

/// Returns false if the file is not valid in that format.
bool tactus_taglib_visit(TagLibFormat format, int64_t file_size, const TagLibVisitor *visitor, TagLibAudio *audio);

#pragma clang assume_nonnull end

#ifdef __cplusplus
}
#endif
