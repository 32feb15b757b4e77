// libjpeg and libpng, which report errors by longjmp and macros that Swift cannot use.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Rows of 0xFFRRGGBB with no padding. The caller frees `pixels`, even after a failure.
typedef struct {
    uint32_t *pixels;
    int width, height;
} DecodedPicture;

/// Decodes at a reduced size where that still covers `width` by `height`. A truncated picture is a failure.
bool tactus_jpeg_decode(
    const uint8_t *bytes, size_t count, int width, int height, int64_t pixel_limit, DecodedPicture *picture);

/// Lays transparent parts over dark grey.
bool tactus_png_decode(const uint8_t *bytes, size_t count, int64_t pixel_limit, DecodedPicture *picture);

/// The caller frees `*bytes`.
bool tactus_jpeg_encode(const uint32_t *pixels, int width, int height, uint8_t **bytes, unsigned long *count);
