#include "CPictures.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
} Errors;

static void fail(j_common_ptr jpeg) { longjmp(((Errors *)jpeg->err)->escape, 1); }

/// libjpeg only warns of missing data, and paints it grey.
static void warn(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool lacks_scans = code == JWRN_JPEG_EOF && ((j_decompress_ptr)jpeg)->progressive_mode;
    if (level < 0 && (code == JWRN_HIT_MARKER || lacks_scans)) fail(jpeg);
}

static struct jpeg_error_mgr *prepare(Errors *errors) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = fail;
    errors->manager.emit_message = warn;
    return &errors->manager;
}

/// Adobe's programs store the inks inverted, and mark the file so.
static void convert_inks(uint32_t *pixels, size_t count, bool is_inverted) {
    for (size_t index = 0; index < count; index++) {
        uint32_t light = is_inverted ? pixels[index] : ~pixels[index], key = light >> 24;
        uint32_t red = (light & 255) * key / 255, green = (light >> 8 & 255) * key / 255;
        pixels[index] = 0xFF000000 | red << 16 | green << 8 | (light >> 16 & 255) * key / 255;
    }
}

static bool decode(j_decompress_ptr jpeg, int width, int height, int64_t pixel_limit, DecodedPicture *picture) {
    jpeg_read_header(jpeg, TRUE);
    if ((int64_t)jpeg->image_width * jpeg->image_height > pixel_limit) return false;
    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    if (!has_inks) jpeg->out_color_space = JCS_EXT_BGRA;
    for (int divisor = 2; divisor <= 8; divisor *= 2) {
        if ((int)jpeg->image_width / divisor < width || (int)jpeg->image_height / divisor < height) break;
        jpeg->scale_denom = divisor * jpeg->scale_num;
    }
    jpeg_start_decompress(jpeg);
    size_t area = (size_t)jpeg->output_width * jpeg->output_height;
    *picture = (DecodedPicture){malloc(area * 4), (int)jpeg->output_width, (int)jpeg->output_height};
    if (!picture->pixels) return false;
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = (JSAMPROW)(picture->pixels + (size_t)jpeg->output_scanline * jpeg->output_width);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (has_inks) convert_inks(picture->pixels, area, jpeg->saw_Adobe_marker);
    return true;
}

bool tactus_jpeg_decode(
    const uint8_t *bytes, size_t count, int width, int height, int64_t pixel_limit, DecodedPicture *picture) {
    Errors errors;
    struct jpeg_decompress_struct jpeg = {.err = prepare(&errors)};
    volatile bool succeeded = false;
    if (setjmp(errors.escape) == 0) {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, bytes, count);
        succeeded = decode(&jpeg, width, height, pixel_limit, picture);
    }
    jpeg_destroy_decompress(&jpeg);
    return succeeded;
}

bool tactus_jpeg_encode(const uint32_t *pixels, int width, int height, uint8_t **bytes, unsigned long *count) {
    Errors errors;
    struct jpeg_compress_struct jpeg = {.err = prepare(&errors)};
    volatile bool succeeded = false;
    if (setjmp(errors.escape) == 0) {
        jpeg_create_compress(&jpeg);
        jpeg_mem_dest(&jpeg, bytes, count);
        jpeg.image_width = width;
        jpeg.image_height = height;
        jpeg.input_components = 4;
        jpeg.in_color_space = JCS_EXT_BGRA;
        jpeg_set_defaults(&jpeg);
        jpeg_set_quality(&jpeg, 95, TRUE);
        // Colour at full resolution, or small lettering bleeds.
        jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&jpeg, TRUE);
        while (jpeg.next_scanline < jpeg.image_height) {
            JSAMPROW row = (JSAMPROW)(pixels + (size_t)jpeg.next_scanline * width);
            jpeg_write_scanlines(&jpeg, &row, 1);
        }
        jpeg_finish_compress(&jpeg);
        succeeded = true;
    } else {
        *bytes = NULL;  // libjpeg may have replaced the buffer without telling us.
    }
    jpeg_destroy_compress(&jpeg);
    return succeeded;
}
