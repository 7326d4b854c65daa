/* The picture formats that older models still use for textures. */
#include "native/load/draw.h"
#include "read/reader.h"
#include <gdk-pixbuf/gdk-pixbuf.h>

/* clang-format off */
#define PIXBUF_FUNCTIONS(F) \
    F(gdk_pixbuf_loader_new) F(gdk_pixbuf_loader_new_with_type) F(gdk_pixbuf_loader_write) \
    F(gdk_pixbuf_loader_close) F(gdk_pixbuf_loader_get_pixbuf) F(gdk_pixbuf_add_alpha) \
    F(gdk_pixbuf_get_width) F(gdk_pixbuf_get_height) F(gdk_pixbuf_read_pixels)
/* clang-format on */

/* TGA has no signature, only a header with few valid values. */
static bool looks_like_tga(mote_bytes file)
{
    if (file.size < 18 || file.data[1] > 1 || !(file.data[2] & 3) || (file.data[2] & ~11))
        return false;
    return file.data[16] == 15 || (file.data[16] % 8 == 0 && file.data[16] >= 8 && file.data[16] <= 32);
}

static bool decode(const void *context, FILE *out, mote_error *error)
{
    const mote_bytes *file = context;
    struct {
        PIXBUF_FUNCTIONS(MOTE_FUNCTION_POINTER)
    } lib;
    if (!mote_open_library("libgdk_pixbuf-2.0.so.0", "libgdk-pixbuf-2.0-0",
                           PIXBUF_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    GdkPixbufLoader *loader = looks_like_tga(*file) ? lib.gdk_pixbuf_loader_new_with_type("tga", NULL)
                                                    : lib.gdk_pixbuf_loader_new();
    const bool read = loader && lib.gdk_pixbuf_loader_write(loader, file->data, file->size, NULL) &&
                      lib.gdk_pixbuf_loader_close(loader, NULL);
    const GdkPixbuf *picture = read ? lib.gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    if (!picture)
        return mote_fail(error, MOTE_ERROR_FORMAT,
                         "it is damaged, or is not a PNG, JPEG, WebP, TGA, BMP, GIF or TIFF picture");
    const uint32_t size[2] = {(uint32_t)lib.gdk_pixbuf_get_width(picture),
                              (uint32_t)lib.gdk_pixbuf_get_height(picture)};
    if ((uint64_t)size[0] * size[1] > MOTE_MAX_PIXELS)
        return mote_fail(error, MOTE_ERROR_LIMIT, "it has more than %d pixels", MOTE_MAX_PIXELS);
    picture = lib.gdk_pixbuf_add_alpha(picture, FALSE, 0, 0, 0);
    if (!picture)
        return mote_fail(error, MOTE_ERROR_MEMORY, "out of memory");
    fwrite(size, sizeof size, 1, out);
    fwrite(lib.gdk_pixbuf_read_pixels(picture), 4, (size_t)size[0] * size[1], out);
    return true;
}

bool mote_draw_rare_image(mote_files *files, mote_bytes file, mote_image *out, mote_error *error)
{
    mote_child_desc child = mote_child_defaults(file.size);
    child.name = "GdkPixbuf";
    child.work = decode;
    child.context = &file;
    return mote_draw_in_child(files, &child, out, error);
}
