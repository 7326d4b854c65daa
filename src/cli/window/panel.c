#include "cli/window/panel.h"

#include "base/maths.h"
#include <math.h>
#include <string.h>

static const mote_ink glass = 0x14161ee6, rim = 0xffffff24;

static void dab(uint32_t *pixel, mote_ink ink, float coverage)
{
    const uint32_t opaque = __builtin_bswap32(ink | 0xff);
    const float amount = MOTE_CLAMP(coverage, 0.0f, 1.0f) * (float)(ink & 0xff) * (256.0f / 255);
    *pixel = mote_pixel_over(mote_fade_pixel(opaque, (uint32_t)(amount + 0.5f)), *pixel);
}

/* Distances are from a pixel's centre to the outline, and negative inside. */
static float distance_to_box(mote_box box, float radius, int column, int row)
{
    const float x = fabsf((float)column + 0.5f - box.x - box.width / 2) - box.width / 2 + radius;
    const float y = fabsf((float)row + 0.5f - box.y - box.height / 2) - box.height / 2 + radius;
    return (x > 0 && y > 0 ? sqrtf(x * x + y * y) : MOTE_MAX(x, y)) - radius;
}

static float distance_to_arrow(mote_box box, float radius, int column, int row)
{
    (void)radius;
    const float x = (float)column + 0.5f - box.x, half = box.height / 2;
    const float y = fabsf((float)row + 0.5f - box.y - half);
    return MOTE_MAX(-x, ((x - box.width) * half + y * box.width) / hypotf(half, box.width));
}

static void fill(mote_panel *panel, float (*distance)(mote_box, float, int, int), mote_box box, float radius,
                 mote_ink ink)
{
    const int right = MOTE_MIN((int)(box.x + box.width) + 1, panel->width);
    const int bottom = MOTE_MIN((int)(box.y + box.height) + 1, panel->height);
    for (int y = MOTE_MAX((int)box.y, 0); y < bottom; y++)
        for (int x = MOTE_MAX((int)box.x, 0); x < right; x++)
            dab(&panel->pixels[y * panel->width + x], ink, 0.5f - distance(box, radius, x, y));
}

void mote_paint_box(mote_panel *panel, mote_box box, float radius, mote_ink ink)
{
    fill(panel, distance_to_box, box, radius, ink);
}

void mote_paint_arrow(mote_panel *panel, mote_box box, mote_ink ink)
{
    fill(panel, distance_to_arrow, box, 0, ink);
}

float mote_paint_label(mote_panel *panel, const mote_label *label, float left, float middle, mote_ink ink)
{
    const int x0 = (int)roundf(left), y0 = (int)floorf(middle - (float)label->height / 2);
    for (int y = MOTE_MAX(y0, 0); y < MOTE_MIN(y0 + label->height, panel->height); y++)
        for (int x = MOTE_MAX(x0, 0); x < MOTE_MIN(x0 + label->width, panel->width); x++)
            dab(&panel->pixels[y * panel->width + x], ink,
                (float)label->coverage[(y - y0) * label->width + x - x0] / 255);
    return (float)(x0 + label->width);
}

bool mote_panel_begin(const mote_host *host, mote_panel *panel, int width, int height, float radius,
                      mote_error *error)
{
    const size_t area = (size_t)width * (size_t)height;
    if (area > panel->room) {
        mote_free(host, panel->pixels);
        panel->pixels = mote_alloc(host, area, sizeof *panel->pixels, error);
        panel->room = panel->pixels ? area : 0;
        if (!panel->pixels)
            return false;
    }
    panel->width = width;
    panel->height = height;
    uint32_t plain = 0;
    dab(&plain, glass, 1);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const float distance =
                distance_to_box((mote_box){0, 0, (float)width, (float)height}, radius, x, y);
            uint32_t *pixel = &panel->pixels[y * width + x];
            *pixel = distance < -1.5f ? plain : 0;
            if (!*pixel) {
                dab(pixel, glass, 0.5f - distance);
                dab(pixel, rim, 1 - fabsf(distance + 0.5f));
            }
        }
    return true;
}
