#include "native/load/canvas.h"

#include "base/error.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CAIRO_FUNCTIONS(F)                                                                                   \
    F(cairo_image_surface_create_for_data)                                                                   \
    F(cairo_create) F(cairo_scale) F(cairo_translate) F(cairo_set_source_rgb)

bool mote_canvas_open(mote_canvas *canvas, double x, double y, double width, double height, mote_error *error)
{
    struct {
        CAIRO_FUNCTIONS(MOTE_FUNCTION_POINTER)
    } lib;
    if (!mote_open_library("libcairo.so.2", "libcairo2", CAIRO_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    if (!(width > 0 && height > 0 && width + height < INFINITY))
        return mote_fail(error, MOTE_ERROR_FORMAT, "there is nothing to draw");
    const double scale = MOTE_DRAWN_SIZE / fmax(width, height);
    const int columns = (int)fmax(round(width * scale), 1), rows = (int)fmax(round(height * scale), 1);
    *canvas = (mote_canvas){.size = {(uint32_t)columns, (uint32_t)rows},
                            .pixels = calloc((size_t)columns * (size_t)rows, 4)};
    if (!canvas->pixels)
        return mote_fail(error, MOTE_ERROR_MEMORY, "out of memory");
    canvas->cairo = lib.cairo_create(lib.cairo_image_surface_create_for_data(
        canvas->pixels, CAIRO_FORMAT_ARGB32, columns, rows, 4 * columns));
    lib.cairo_scale(canvas->cairo, columns / width, rows / height);
    lib.cairo_translate(canvas->cairo, -x, -y);
    lib.cairo_set_source_rgb(canvas->cairo, 1, 1, 1);
    return true;
}

void mote_canvas_write(const mote_canvas *canvas, FILE *out)
{
    const size_t count = (size_t)canvas->size[0] * canvas->size[1];
    /* Cairo keeps blue first, and colours multiplied by alpha. */
    for (uint8_t *pixel = canvas->pixels; pixel < canvas->pixels + 4 * count; pixel += 4) {
        const unsigned alpha = pixel[3], color[3] = {pixel[2], pixel[1], pixel[0]};
        for (int k = 0; alpha && k < 3; k++)
            pixel[k] = (uint8_t)(alpha == 255 ? color[k] : (color[k] * 255 + alpha / 2) / alpha);
    }
    fwrite(canvas->size, sizeof canvas->size, 1, out);
    fwrite(canvas->pixels, 4, count, out);
}

bool mote_draw_in_child(mote_files *files, const mote_child_desc *desc, mote_image *out, mote_error *error)
{
    mote_bytes drawn;
    uint32_t size[2] = {0, 0};
    if (!mote_run_child(files, desc, &drawn, error))
        return false;
    if (drawn.size >= sizeof size)
        memcpy(size, drawn.data, sizeof size);
    if (!size[0] || (drawn.size - sizeof size) / 4 != (uint64_t)size[0] * size[1])
        return mote_fail(error, MOTE_ERROR_FORMAT, "%s drew no picture", desc->name);
    *out = (mote_image){size[0], size[1], drawn.data + sizeof size};
    return true;
}
