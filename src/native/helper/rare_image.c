/* The picture formats that older models still use for textures: stb_image for the common ones, since
 * GdkPixbuf is dropping them, and GdkPixbuf for whatever else it has a loader for. */
#include "native/helper/job.h"
#include "read/reader.h"
#include <gdk-pixbuf/gdk-pixbuf.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PSD
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS 32768
#ifdef __clang_analyzer__
#undef STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

/* clang-format off */
#define PIXBUF_FUNCTIONS(F) \
    F(gdk_pixbuf_loader_new) F(gdk_pixbuf_loader_write) F(gdk_pixbuf_loader_close) \
    F(gdk_pixbuf_loader_get_pixbuf) F(gdk_pixbuf_add_alpha) F(gdk_pixbuf_get_width) F(gdk_pixbuf_get_height) \
    F(gdk_pixbuf_read_pixels)
/* clang-format on */

/* Read through callbacks so as to notice a file that is cut off, which stb_image would pad. */
typedef struct source {
    mote_bytes rest;
    bool overrun;
} source;

static int read_bytes(void *user, char *out, int size)
{
    source *in = user;
    const size_t count = MOTE_MIN((size_t)size, in->rest.size);
    in->overrun |= size && !count;
    memcpy(out, in->rest.data, count);
    in->rest = (mote_bytes){in->rest.data + count, in->rest.size - count};
    return (int)count;
}

static void skip_bytes(void *user, int size)
{
    source *in = user;
    const size_t count = MOTE_MIN((size_t)size, in->rest.size);
    in->rest = (mote_bytes){in->rest.data + count, in->rest.size - count};
}

static int is_at_end(void *user)
{
    return !((source *)user)->rest.size;
}

static bool decode_with_pixbuf(const mote_helper_job *job, mote_error *error)
{
    struct {
        PIXBUF_FUNCTIONS(MOTE_FUNCTION_POINTER)
    } lib;
    if (!mote_open_library("libgdk_pixbuf-2.0.so.0", "libgdk-pixbuf-2.0-0",
                           PIXBUF_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    GdkPixbufLoader *loader = lib.gdk_pixbuf_loader_new();
    GError *cause = NULL;
    const bool read = lib.gdk_pixbuf_loader_write(loader, job->input.data, job->input.size, &cause) &&
                      lib.gdk_pixbuf_loader_close(loader, &cause);
    const GdkPixbuf *picture = read ? lib.gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    const char *start = (const char *)job->input.data;
    const bool bmp_or_icon =
        job->input.size > 4 && (!memcmp(start, "BM", 2) || !memcmp(start, "\0\0\1\0", 4));
    if (!picture && bmp_or_icon && cause && cause->code == GDK_PIXBUF_ERROR_UNKNOWN_TYPE)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED,
                         "this kind of BMP or icon needs GdkPixbuf's extra loaders, such as the package "
                         "gdk-pixbuf2-modules-extra; or save it as PNG");
    if (!picture)
        return mote_fail(
            error, MOTE_ERROR_FORMAT,
            "it is damaged, or is not a PNG, JPEG, WebP, AVIF, HEIC, TGA, BMP, GIF or TIFF picture");
    picture = lib.gdk_pixbuf_add_alpha(picture, FALSE, 0, 0, 0);
    if (!picture)
        return mote_fail(error, MOTE_ERROR_MEMORY, "out of memory");
    mote_helper_write_picture(job, &(mote_image){(uint32_t)lib.gdk_pixbuf_get_width(picture),
                                                 (uint32_t)lib.gdk_pixbuf_get_height(picture),
                                                 lib.gdk_pixbuf_read_pixels(picture)});
    return true;
}

bool mote_decode_rare_image(mote_helper_job *job, mote_error *error)
{
    source in = {job->input, false};
    int width, height, channels;
    const uint8_t *pixels = stbi_load_from_callbacks(&(stbi_io_callbacks){read_bytes, skip_bytes, is_at_end},
                                                     &in, &width, &height, &channels, 4);
    if (!pixels)
        return decode_with_pixbuf(job, error);
    if (in.overrun)
        return mote_fail(error, MOTE_ERROR_TRUNCATED, "the picture is cut off");
    mote_helper_write_picture(job, &(mote_image){(uint32_t)width, (uint32_t)height, pixels});
    return true;
}
