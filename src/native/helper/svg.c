/* SVG. The option is "crop". */
#define _GNU_SOURCE
#include "base/maths.h"
#include "native/helper/canvas.h"
#include "native/helper/css_variables.h"
#include <librsvg/rsvg.h>
#include <math.h>

#define RSVG_FUNCTIONS(F)                                                                                    \
    F(rsvg_handle_new_from_data)                                                                             \
    F(rsvg_handle_set_dpi)                                                                                   \
    F(rsvg_handle_get_intrinsic_size_in_pixels)                                                              \
    F(rsvg_handle_get_intrinsic_dimensions)                                                                  \
    F(rsvg_handle_get_geometry_for_layer) F(rsvg_handle_render_document)

typedef struct rsvg {
    RSVG_FUNCTIONS(MOTE_FUNCTION_POINTER)
} rsvg;

static bool refuse(const GError *cause, mote_error *error)
{
    const char *message = cause ? cause->message : "";
    return mote_fail(error, MOTE_ERROR_FORMAT, "the SVG cannot be drawn: %.*s", (int)strcspn(message, "\n"),
                     message);
}

/* False if the drawing gives no page, so that all of it should be shown. */
static bool find_page(const rsvg *lib, RsvgHandle *handle, int coarseness, RsvgRectangle *page)
{
    gboolean has_box = FALSE;
    RsvgRectangle box;
    lib->rsvg_handle_get_intrinsic_dimensions(handle, NULL, NULL, NULL, NULL, &has_box, &box);
    *page = (RsvgRectangle){0};
    if (!(has_box && coarseness > 1) &&
        lib->rsvg_handle_get_intrinsic_size_in_pixels(handle, &page->width, &page->height))
        return true;
    const double scale = has_box ? MOTE_DRAWN_SIZE / fmax(box.width, box.height) / coarseness : 0;
    page->width = has_box ? box.width * scale : MOTE_DRAWN_SIZE;
    page->height = has_box ? box.height * scale : MOTE_DRAWN_SIZE;
    return has_box;
}

/* With a margin, since a blur or a shadow reaches past the outlines. */
static RsvgRectangle crop_to_ink(RsvgRectangle ink, const RsvgRectangle *page)
{
    const double margin = fmax(ink.width, ink.height) / 16;
    const double left = fmax(ink.x - margin, 0), top = fmax(ink.y - margin, 0);
    return (RsvgRectangle){left, top, fmin(ink.x + ink.width + margin, page->width) - left,
                           fmin(ink.y + ink.height + margin, page->height) - top};
}

/* Illustrator's private ones ask for an extension, and have a drawing to stand in for them. */
static bool has_html(const char *svg)
{
    for (; (svg = strstr(svg, "<foreignObject")); svg++)
        if (!memmem(svg, strcspn(svg, ">"), "required", strlen("required")))
            return true;
    return false;
}

bool mote_render_svg(mote_helper_job *job, mote_error *error)
{
    const mote_bytes svg = mote_expand_css_variables(job->input);
    if (has_html((const char *)svg.data))
        mote_helper_warn(job, "left out a <foreignObject>, such as Figma's angular gradients, which only a "
                              "browser draws; export a PNG to keep it");
    rsvg lib;
    if (!mote_open_library("librsvg-2.so.2", "librsvg2-2", RSVG_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    /* A document with no address of its own may refer to nothing but data: URIs. */
    GError *cause = NULL;
    RsvgHandle *handle = lib.rsvg_handle_new_from_data(svg.data, svg.size, &cause);
    if (!handle)
        return refuse(cause, error);
    lib.rsvg_handle_set_dpi(handle, 96);
    RsvgRectangle page, ink, logical;
    const int coarseness = (int)MOTE_MAX(strtol(job->arguments[MOTE_HELPER_COARSENESS], NULL, 10), 1);
    const bool has_page = find_page(&lib, handle, coarseness, &page);
    if (!lib.rsvg_handle_get_geometry_for_layer(handle, NULL, &page, &ink, &logical, &cause))
        return refuse(cause, error);
    const RsvgRectangle shown =
        mote_helper_has_option(job, "crop") || !has_page ? crop_to_ink(ink, &page) : page;
    mote_drawing canvas;
    if (!mote_drawing_open(&canvas, coarseness, shown.x, shown.y, shown.width, shown.height, error))
        return false;
    if (!lib.rsvg_handle_render_document(handle, canvas.cairo, &page, &cause))
        return refuse(cause, error);
    mote_drawing_write(&canvas, job);
    return true;
}
