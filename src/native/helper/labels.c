/* Small text for the window. */
#include "native/helper/job.h"
#include <pango/pangocairo.h>
#include <string.h>

/* clang-format off */
#define PANGO_FUNCTIONS(F) \
    F(g_utf8_make_valid) F(pango_cairo_font_map_get_default) F(pango_font_map_create_context) \
    F(pango_font_description_from_string) F(pango_font_description_set_absolute_size) \
    F(pango_font_description_set_weight) F(pango_layout_new) F(pango_layout_set_font_description) \
    F(pango_layout_set_width) F(pango_layout_set_wrap) F(pango_layout_set_auto_dir) F(pango_layout_set_text) \
    F(pango_layout_get_pixel_size) F(pango_cairo_show_layout) F(cairo_image_surface_create) F(cairo_create) \
    F(cairo_surface_flush) F(cairo_image_surface_get_data) F(cairo_image_surface_get_stride)
/* clang-format on */

typedef struct pango {
    PANGO_FUNCTIONS(MOTE_FUNCTION_POINTER)
} pango;

static PangoLayout *lay_out(const pango *lib, PangoContext *context, const mote_helper_label *label)
{
    PangoFontDescription *font = lib->pango_font_description_from_string("Inter,Noto Sans,Sans");
    lib->pango_font_description_set_absolute_size(font, label->size * PANGO_SCALE);
    lib->pango_font_description_set_weight(font, label->bold ? PANGO_WEIGHT_SEMIBOLD : PANGO_WEIGHT_NORMAL);
    PangoLayout *layout = lib->pango_layout_new(context);
    lib->pango_layout_set_font_description(layout, font);
    lib->pango_layout_set_width(layout, label->wrap ? label->wrap * PANGO_SCALE : -1);
    lib->pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    lib->pango_layout_set_auto_dir(layout, false);
    /* A file's name may be in any encoding. */
    lib->pango_layout_set_text(layout, lib->g_utf8_make_valid(label->text, -1), -1);
    return layout;
}

/* Writes each label's width and height, and then its rows. */
bool mote_render_labels(mote_helper_job *job, mote_error *error)
{
    const mote_helper_label *labels = (const mote_helper_label *)job->input.data;
    pango lib;
    if (!mote_open_library("libpangocairo-1.0.so.0", "libpangocairo-1.0-0",
                           PANGO_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    PangoContext *fonts = lib.pango_font_map_create_context(lib.pango_cairo_font_map_get_default());
    for (size_t i = 0; i < job->input.size / sizeof *labels; i++) {
        PangoLayout *layout = lay_out(&lib, fonts, &labels[i]);
        int size[2];
        lib.pango_layout_get_pixel_size(layout, &size[0], &size[1]);
        cairo_surface_t *surface = lib.cairo_image_surface_create(CAIRO_FORMAT_A8, size[0], size[1]);
        lib.pango_cairo_show_layout(lib.cairo_create(surface), layout);
        lib.cairo_surface_flush(surface);
        const uint8_t *rows = lib.cairo_image_surface_get_data(surface);
        size[1] = rows ? size[1] : 0;
        fwrite(size, sizeof size, 1, job->out);
        for (int y = 0; y < size[1]; y++)
            fwrite(rows + (size_t)y * lib.cairo_image_surface_get_stride(surface), 1, (size_t)size[0],
                   job->out);
    }
    return true;
}
