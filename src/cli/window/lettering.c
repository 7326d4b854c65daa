#include "cli/window/lettering.h"

#include "base/error.h"
#include "native/load/child.h"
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

typedef struct order {
    const mote_label *labels;
    size_t count;
} order;

static PangoLayout *lay_out(const pango *lib, PangoContext *context, const mote_label *label)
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
static bool draw(const void *context, FILE *out, mote_error *error)
{
    const order *wanted = context;
    pango lib;
    if (!mote_open_library("libpangocairo-1.0.so.0", "libpangocairo-1.0-0",
                           PANGO_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    PangoContext *fonts = lib.pango_font_map_create_context(lib.pango_cairo_font_map_get_default());
    for (size_t i = 0; i < wanted->count; i++) {
        PangoLayout *layout = lay_out(&lib, fonts, &wanted->labels[i]);
        int size[2];
        lib.pango_layout_get_pixel_size(layout, &size[0], &size[1]);
        cairo_surface_t *surface = lib.cairo_image_surface_create(CAIRO_FORMAT_A8, size[0], size[1]);
        lib.pango_cairo_show_layout(lib.cairo_create(surface), layout);
        lib.cairo_surface_flush(surface);
        const uint8_t *rows = lib.cairo_image_surface_get_data(surface);
        size[1] = rows ? size[1] : 0;
        fwrite(size, sizeof size, 1, out);
        for (int y = 0; y < size[1]; y++)
            fwrite(rows + (size_t)y * lib.cairo_image_surface_get_stride(surface), 1, (size_t)size[0], out);
    }
    return true;
}

static bool take_label(mote_arena *arena, mote_bytes *drawn, mote_label *label, mote_error *error)
{
    int size[2] = {0, 0};
    if (drawn->size >= sizeof size)
        memcpy(size, drawn->data, sizeof size);
    const size_t area = (size_t)size[0] * (size_t)size[1];
    if (drawn->size < sizeof size || drawn->size - sizeof size < area)
        return mote_fail(error, MOTE_ERROR_FORMAT, "Pango drew no text");
    label->coverage =
        (const uint8_t *)mote_arena_text(arena, (const char *)drawn->data + sizeof size, area, error);
    if (!label->coverage)
        return false;
    label->width = size[0];
    label->height = size[1];
    *drawn = (mote_bytes){drawn->data + sizeof size + area, drawn->size - sizeof size - area};
    return true;
}

bool mote_letter(mote_arena *arena, mote_label *labels, size_t count, mote_error *error)
{
    mote_child_desc child = mote_child_defaults(0);
    child.seconds = 120; /* the first use of a machine's fonts may have to index them all */
    child.name = "Pango";
    child.work = draw;
    child.context = &(order){labels, count};
    mote_files files = {.arena = arena};
    mote_bytes drawn;
    bool done = mote_run_child(&files, &child, &drawn, error);
    for (size_t i = 0; done && i < count; i++)
        done = take_label(arena, &drawn, &labels[i], error);
    mote_files_close(&files);
    return done;
}
