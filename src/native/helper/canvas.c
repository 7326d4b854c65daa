#include "native/helper/canvas.h"

#include <math.h>

#define CAIRO_FUNCTIONS(F)                                                                                   \
    F(cairo_image_surface_create_for_data)                                                                   \
    F(cairo_surface_set_device_scale)                                                                        \
    F(cairo_create) F(cairo_scale) F(cairo_translate) F(cairo_set_source_rgb)

bool mote_drawing_open(mote_drawing *canvas, int coarseness, double x, double y, double width, double height,
                       mote_error *error)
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
    *canvas = (mote_drawing){.size = {(uint32_t)columns, (uint32_t)rows},
                             .pixels = mote_helper_pixels((uint32_t)columns, (uint32_t)rows, error)};
    if (!canvas->pixels)
        return false;
    cairo_surface_t *surface = lib.cairo_image_surface_create_for_data(canvas->pixels, CAIRO_FORMAT_ARGB32,
                                                                       columns, rows, 4 * columns);
    lib.cairo_surface_set_device_scale(surface, coarseness, coarseness);
    canvas->cairo = lib.cairo_create(surface);
    lib.cairo_scale(canvas->cairo, columns / width / coarseness, rows / height / coarseness);
    lib.cairo_translate(canvas->cairo, -x, -y);
    lib.cairo_set_source_rgb(canvas->cairo, 1, 1, 1);
    return true;
}

void mote_drawing_write(const mote_drawing *canvas, const mote_helper_job *job)
{
    const size_t count = (size_t)canvas->size[0] * canvas->size[1];
    /* Cairo keeps blue first. */
    for (uint8_t *pixel = canvas->pixels; pixel < canvas->pixels + 4 * count; pixel += 4) {
        const uint8_t blue = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = blue;
    }
    mote_helper_unpremultiply(canvas->pixels, count);
    mote_helper_write_picture(job, &(mote_image){canvas->size[0], canvas->size[1], canvas->pixels});
}
