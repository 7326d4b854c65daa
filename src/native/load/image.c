#include "native/load/image.h"

#include "read/reader.h"
#include <setjmp.h>
#include <spng.h>
#include <stdio.h>
#include <string.h>
#include <webp/decode.h>

#include <jerror.h>
#include <jpeglib.h>

static bool damaged(mote_error *error, const char *format, bool cut, const char *detail)
{
    return cut ? mote_fail(error, MOTE_ERROR_TRUNCATED, "the %s data is cut off", format)
               : mote_fail(error, MOTE_ERROR_FORMAT, "the %s data is damaged (%s)", format, detail);
}

static bool run_png(mote_image_file *file, uint8_t *pixels, mote_error *error)
{
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        return mote_fail(error, MOTE_ERROR_MEMORY, "out of memory");
    struct spng_ihdr header = {0};
    int status = spng_set_png_buffer(png, file->bytes.data, file->bytes.size);
    status = status ? status : spng_set_chunk_limits(png, 1 << 28, 1 << 28);
    status = status ? status : spng_get_ihdr(png, &header);
    file->width = header.width;
    file->height = header.height;
    if (!status && pixels)
        status = spng_decode_image(png, pixels, (size_t)4 * header.width * header.height, SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS);
    spng_ctx_free(png);
    return !status || damaged(error, "PNG", status == SPNG_IO_EOF, spng_strerror(status));
}

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} jpeg_reader;

static void leave_jpeg(j_common_ptr jpeg)
{
    longjmp(((jpeg_reader *)jpeg)->escape, 1);
}

/* The library would fill a cut-off picture with grey. */
static void note_jpeg(j_common_ptr jpeg, int level)
{
    if (level < 0 && (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER))
        leave_jpeg(jpeg);
}

/* Adobe, whose files these are, stores the inks inverted. */
static void inks_to_rgba(uint8_t *pixels, size_t count)
{
    for (; count--; pixels += 4) {
        for (int k = 0; k < 3; k++)
            pixels[k] = (uint8_t)(pixels[k] * pixels[3] / 255);
        pixels[3] = 255;
    }
}

/* Kept out of its caller, whose variables a long jump may spoil. */
__attribute__((noinline)) static void read_jpeg(struct jpeg_decompress_struct *jpeg, mote_image_file *file,
                                                uint8_t *pixels)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file->bytes.data, file->bytes.size);
    jpeg_read_header(jpeg, TRUE);
    file->width = jpeg->image_width;
    file->height = jpeg->image_height;
    if (!pixels)
        return;
    const bool inks = jpeg->num_components == 4;
    jpeg->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < file->height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){pixels + (size_t)4 * file->width * jpeg->output_scanline}, 1);
    if (inks)
        inks_to_rgba(pixels, (size_t)file->width * file->height);
}

static bool guard_jpeg(jpeg_reader *reader, mote_image_file *file, uint8_t *pixels)
{
    if (setjmp(reader->escape))
        return false;
    read_jpeg(&reader->jpeg, file, pixels);
    return true;
}

static bool run_jpeg(mote_image_file *file, uint8_t *pixels, mote_error *error)
{
    jpeg_reader reader = {0};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = leave_jpeg;
    reader.errors.emit_message = note_jpeg;
    const bool done = guard_jpeg(&reader, file, pixels);
    char detail[JMSG_LENGTH_MAX];
    reader.errors.format_message((j_common_ptr)&reader.jpeg, detail);
    jpeg_destroy_decompress(&reader.jpeg);
    return done || damaged(error, "JPEG", reader.errors.msg_code == JWRN_JPEG_EOF, detail);
}

static bool run_webp(mote_image_file *file, uint8_t *pixels, mote_error *error)
{
    const mote_bytes bytes = file->bytes;
    WebPBitstreamFeatures features;
    const bool cut = mote_load_u32(bytes.data + 4) > bytes.size - 8;
    if (cut || WebPGetFeatures(bytes.data, bytes.size, &features) != VP8_STATUS_OK)
        return damaged(error, "WebP", cut, "bad header");
    if (features.has_animation)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "the WebP picture is animated; save one frame of it");
    file->width = (uint32_t)features.width;
    file->height = (uint32_t)features.height;
    return !pixels ||
           WebPDecodeRGBAInto(bytes.data, bytes.size, pixels, (size_t)4 * file->width * file->height,
                              4 * features.width) ||
           damaged(error, "WebP", false, "bad pixels");
}

mote_image_codec *mote_find_codec(mote_bytes bytes)
{
    if (bytes.size >= 4 && memcmp(bytes.data, "\x89PNG", 4) == 0)
        return run_png;
    if (bytes.size >= 3 && memcmp(bytes.data, "\xff\xd8\xff", 3) == 0)
        return run_jpeg;
    if (bytes.size >= 12 && memcmp(bytes.data, "RIFF", 4) == 0 && memcmp(bytes.data + 8, "WEBP", 4) == 0)
        return run_webp;
    return NULL;
}

bool mote_image_prepare(mote_image_file *file, mote_arena *arena, mote_image *out, mote_error *error)
{
    if (!file->codec(file, NULL, error))
        return false;
    if ((uint64_t)file->width * file->height > MOTE_MAX_PIXELS)
        return mote_fail(error, MOTE_ERROR_LIMIT, "at %u by %u it has more than %d pixels", file->width,
                         file->height, MOTE_MAX_PIXELS);
    *out = (mote_image){file->width, file->height,
                        mote_arena_alloc(arena, (size_t)file->width * file->height, 4, error)};
    return out->pixels;
}

bool mote_image_keep(mote_arena *arena, mote_image *image, mote_error *error)
{
    const size_t count = (size_t)image->width * image->height;
    uint8_t *pixels = mote_arena_alloc(arena, count, 4, error);
    if (pixels)
        image->pixels = memcpy(pixels, image->pixels, 4 * count);
    return pixels;
}
