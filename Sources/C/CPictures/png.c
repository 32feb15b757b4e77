#include "CPictures.h"

#include <png.h>
#include <stdlib.h>

bool tactus_png_decode(const uint8_t *bytes, size_t count, int64_t pixel_limit, DecodedPicture *picture) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, bytes, count)) return false;
    int64_t area = (int64_t)image.width * image.height;
    image.format = PNG_FORMAT_BGRA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    *picture = (DecodedPicture){area <= pixel_limit ? malloc(area * 4) : NULL, (int)image.width, (int)image.height};
    bool succeeded = picture->pixels && png_image_finish_read(&image, NULL, picture->pixels, 0, NULL);
    png_image_free(&image);
    for (int64_t index = 0; succeeded && index < area; index++) {
        uint8_t *pixel = (uint8_t *)&picture->pixels[index];
        if (pixel[3] == 255) continue;
        for (int colour = 0; colour < 3; colour++) pixel[colour] = 32 + (pixel[colour] - 32) * pixel[3] / 255;
        pixel[3] = 255;
    }
    return succeeded;
}
