#include "native/load/draw.h"

#include "read/reader.h"
#include "script/script.h"
#include <string.h>

enum { LONGEST_TEXT = 10000 };

static bool draw_in_child(mote_files *files, const mote_child_desc *desc, mote_image *out, mote_error *error)
{
    mote_bytes drawn;
    uint32_t size[2] = {0, 0};
    if (!mote_run_child(files, desc, &drawn, error))
        return false;
    if (drawn.size >= sizeof size)
        memcpy(size, drawn.data, sizeof size);
    if (!size[0] || (drawn.size - sizeof size) / 4 != (uint64_t)size[0] * size[1])
        return mote_fail(error, MOTE_ERROR_FORMAT, "%s drew no picture", desc->job);
    if ((uint64_t)size[0] * size[1] > MOTE_MAX_PIXELS)
        return mote_fail(error, MOTE_ERROR_LIMIT, "it has more than %d pixels", MOTE_MAX_PIXELS);
    *out = (mote_image){size[0], size[1], drawn.data + sizeof size};
    return true;
}

bool mote_draw_text(mote_files *files, const char *text, const mote_read_desc *desc, mote_image *out,
                    mote_error *error)
{
    char plain[LONGEST_TEXT + 1], *end = plain;
    if (strlen(text) > LONGEST_TEXT)
        return mote_fail(error, MOTE_ERROR_LIMIT, "the text is longer than %d bytes", LONGEST_TEXT);
    /* A line break is awkward to type in a shell, so \n stands for one, and \\ for a backslash. */
    for (; *text; text++) {
        const bool escaped = *text == '\\' && (text[1] == 'n' || text[1] == '\\');
        text += escaped;
        *end++ = escaped && *text == 'n' ? '\n' : *text;
    }
    *end = 0;
    mote_bytes font_file = {0};
    if (desc->font && mote_is_font_file(desc->font) && !mote_files_open(files, desc->font, &font_file, error))
        return mote_fail_in(error, "the font %s", desc->font);
    mote_child_desc child = mote_child_defaults("Pango", font_file);
    child.seconds = 120; /* The first use of a machine's fonts may have to index them all. */
    child.arguments[MOTE_HELPER_OPTIONS] = desc->cleanup == MOTE_CLEANUP_AUTO ? "wrap" : "";
    child.arguments[MOTE_HELPER_TEXT] = plain;
    child.arguments[MOTE_HELPER_FONT] = desc->font;
    return draw_in_child(files, &child, out, error);
}

bool mote_draw_svg(mote_files *files, mote_bytes svg, bool crop, const mote_read_desc *desc, mote_image *out,
                   mote_error *error)
{
    mote_child_desc child = mote_child_defaults("librsvg", svg);
    child.arguments[MOTE_HELPER_OPTIONS] = crop ? "crop" : "";
    child.read = desc;
    /* librsvg 2.54 scales a font by the square of the zoom. Once FreeType has refused one, the process is no
     * use. */
    static const char *const coarseness[] = {"1", "3", "9", "27"};
    mote_error cause = {0};
    for (size_t i = 0; !i || (i < MOTE_COUNT_OF(coarseness) && strstr(cause.message, "FreetypeError")); i++) {
        child.arguments[MOTE_HELPER_COARSENESS] = coarseness[i];
        if (draw_in_child(files, &child, out, &cause))
            return true;
    }
    return mote_fail(error, cause.kind, "%s", cause.message);
}

bool mote_draw_rare_image(mote_files *files, mote_bytes file, mote_image *out, mote_error *error)
{
    const bool heif = file.size >= 12 && memcmp(file.data + 4, "ftyp", 4) == 0;
    const bool tiff = file.size >= 8 &&
                      (memcmp(file.data, "II", 2) == 0 || memcmp(file.data, "MM", 2) == 0) &&
                      (file.data[2] + file.data[3] == 42 || file.data[2] + file.data[3] == 43);
    const mote_child_desc child = mote_child_defaults(heif   ? "libheif"
                                                      : tiff ? "libtiff"
                                                             : "the picture decoder",
                                                      file);
    return draw_in_child(files, &child, out, error);
}
