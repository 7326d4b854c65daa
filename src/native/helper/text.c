/* Text in the installed fonts, or in the font file that is the input. The option is "wrap". */
#include "native/helper/canvas.h"
#include <fontconfig/fontconfig.h>
#include <math.h>
#include <pango/pangocairo.h>

/* clang-format off */
#define PANGO_FUNCTIONS(F) \
    F(g_utf8_validate) F(g_ascii_strcasecmp) F(pango_cairo_font_map_get_default) \
    F(pango_font_map_create_context) F(pango_font_map_list_families) F(pango_font_family_get_name) \
    F(pango_font_description_from_string) F(pango_font_description_new) \
    F(pango_font_description_get_family) F(pango_font_description_set_family) \
    F(pango_font_description_set_absolute_size) F(cairo_font_options_create) \
    F(cairo_font_options_set_hint_style) F(cairo_font_options_set_hint_metrics) \
    F(cairo_font_options_set_antialias) F(pango_cairo_context_set_font_options) F(pango_layout_new) \
    F(pango_layout_set_font_description) F(pango_layout_set_alignment) F(pango_layout_set_text) \
    F(pango_layout_get_lines_readonly) F(pango_layout_get_pixel_extents) F(pango_cairo_show_layout) \
    F(pango_layout_set_width) F(FcConfigAppFontAddFile) F(FcConfigGetFonts) F(FcPatternDel) F(FcPatternAddString)
/* clang-format on */

enum { LAYOUT_PIXELS = 256 };

typedef struct pango {
    PANGO_FUNCTIONS(MOTE_FUNCTION_POINTER)
} pango;

#define GIVEN_FAMILY "motefx-given"

/* Under a family name of its own, so that no installed version of the font is preferred to it. */
static bool add_font_file(const pango *lib, mote_bytes file, mote_error *error)
{
    if (file.size >= 3 && memcmp(file.data, "wOF", 3) == 0)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED,
                         "WOFF works only in a page; give the .ttf or .otf file");
    char path[32];
    mote_format(path, sizeof path, "/proc/self/fd/%d", MOTE_HELPER_INPUT);
    const FcFontSet *fonts = lib->FcConfigAppFontAddFile(NULL, (const FcChar8 *)path)
                                 ? lib->FcConfigGetFonts(NULL, FcSetApplication)
                                 : NULL;
    for (int i = 0; fonts && i < fonts->nfont; i++) {
        lib->FcPatternDel(fonts->fonts[i], FC_FAMILY);
        lib->FcPatternAddString(fonts->fonts[i], FC_FAMILY, (const FcChar8 *)GIVEN_FAMILY);
    }
    return (fonts && fonts->nfont) ||
           mote_fail(error, MOTE_ERROR_FORMAT, "it is not a TrueType or OpenType font");
}

static bool is_installed(const pango *lib, PangoFontMap *map, const char *name)
{
    PangoFontFamily **families;
    int count;
    lib->pango_font_map_list_families(map, &families, &count);
    while (count--)
        if (lib->g_ascii_strcasecmp(lib->pango_font_family_get_name(families[count]), name) == 0)
            return true;
    return lib->g_ascii_strcasecmp(name, "sans-serif") == 0 || lib->g_ascii_strcasecmp(name, "mono") == 0;
}

/* Pango would quietly use another font. Bold is the default, since thin strokes hold few particles. */
static PangoFontDescription *choose_font(const pango *lib, PangoFontMap *map, const char *name,
                                         mote_error *error)
{
    if (!*name)
        return lib->pango_font_description_from_string("Sans Bold");
    /* A family such as "Arial Black" ends in a word that would be taken for a style. */
    const bool whole = is_installed(lib, map, name);
    PangoFontDescription *font =
        whole ? lib->pango_font_description_new() : lib->pango_font_description_from_string(name);
    const char *family = whole ? NULL : lib->pango_font_description_get_family(font);
    if (!family)
        lib->pango_font_description_set_family(font, whole ? name : "Sans");
    if (!family || strchr(family, ',') || is_installed(lib, map, family))
        return font;
    mote_error_set(error, MOTE_ERROR_ARGUMENT,
                   "the font \"%s\" is not installed; `fc-list : family` lists those that are", family);
    return NULL;
}

static const char *package_for(unsigned code)
{
    if ((code >= 0x1f000 && code < 0x1fb00) || (code >= 0x2600 && code < 0x27c0) ||
        (code >= 0x2b00 && code < 0x2c00))
        return "Noto Color Emoji (package fonts-noto-color-emoji)";
    if ((code >= 0x1100 && code < 0x1200) || (code >= 0x2e80 && code < 0xa000) ||
        (code >= 0xac00 && code < 0xd800) || (code >= 0xf900 && code < 0xfb00) ||
        (code >= 0xff00 && code < 0xfff0) || (code >= 0x20000 && code < 0x40000))
        return "Noto Sans CJK (package fonts-noto-cjk)";
    if ((code >= 0xe000 && code < 0xf900) || code >= 0xf0000)
        return "the icon font that this private character comes from";
    return "the Noto font for its script (package fonts-noto-core)";
}

static bool check_glyphs(const pango *lib, PangoLayout *layout, mote_error *error)
{
    for (const GSList *line = lib->pango_layout_get_lines_readonly(layout); line; line = line->next)
        for (const GSList *run = ((PangoLayoutLine *)line->data)->runs; run; run = run->next) {
            const PangoGlyphString *glyphs = ((PangoGlyphItem *)run->data)->glyphs;
            for (int i = 0; i < glyphs->num_glyphs; i++) {
                const unsigned glyph = glyphs->glyphs[i].glyph, code = glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
                if (glyph == PANGO_GLYPH_EMPTY || !(glyph & PANGO_GLYPH_UNKNOWN_FLAG))
                    continue;
                char number[16];
                snprintf(number, sizeof number, "%04X", code);
                return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "no installed font has U+%s; install %s",
                                 number, package_for(code));
            }
        }
    return true;
}

/* Hinting is off, so that the outlines do not depend on the desktop's settings. */
static PangoLayout *start_layout(const pango *lib, PangoFontMap *map)
{
    PangoContext *context = lib->pango_font_map_create_context(map);
    cairo_font_options_t *options = lib->cairo_font_options_create();
    lib->cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    lib->cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    lib->cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    lib->pango_cairo_context_set_font_options(context, options);
    return lib->pango_layout_new(context);
}

/* Only where the text would otherwise be a thin line; then to a block about as wide as a screen. */
static void wrap_if_long(const pango *lib, PangoLayout *layout)
{
    const double longest_aspect = 14, wanted_aspect = 2.5;
    PangoRectangle box;
    lib->pango_layout_get_pixel_extents(layout, NULL, &box);
    if (box.width > longest_aspect * box.height)
        lib->pango_layout_set_width(
            layout,
            (int)(PANGO_SCALE * fmax(sqrt(wanted_aspect * box.width * box.height), 8.0 * box.height)));
}

bool mote_render_text(mote_helper_job *job, mote_error *error)
{
    const char *text = job->arguments[MOTE_HELPER_TEXT], *font_name = job->arguments[MOTE_HELPER_FONT];
    pango lib;
    if (!mote_open_library("libpangocairo-1.0.so.0", "libpangocairo-1.0-0",
                           PANGO_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    if (!lib.g_utf8_validate(text, -1, NULL))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "the text is not UTF-8");
    if (job->input.size && !add_font_file(&lib, job->input, error))
        return mote_fail_in(error, "the font %s", font_name);
    PangoFontMap *map = lib.pango_cairo_font_map_get_default();
    PangoFontDescription *font = choose_font(&lib, map, job->input.size ? GIVEN_FAMILY : font_name, error);
    if (!font)
        return false;
    lib.pango_font_description_set_absolute_size(font,
                                                 (strlen(text) > 1000 ? 32 : LAYOUT_PIXELS) * PANGO_SCALE);
    PangoLayout *layout = start_layout(&lib, map);
    lib.pango_layout_set_font_description(layout, font);
    lib.pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    lib.pango_layout_set_text(layout, text, -1);
    if (mote_helper_has_option(job, "wrap"))
        wrap_if_long(&lib, layout);
    PangoRectangle ink;
    lib.pango_layout_get_pixel_extents(layout, &ink, NULL);
    mote_drawing canvas;
    if (!check_glyphs(&lib, layout, error) ||
        !mote_drawing_open(&canvas, 1, ink.x, ink.y, ink.width, ink.height, error))
        return false;
    lib.pango_cairo_show_layout(canvas.cairo, layout);
    mote_drawing_write(&canvas, job);
    return true;
}
