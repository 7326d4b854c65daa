/* The renderer for pages without a GPU. */
#include "glue.h"
#include "render/cpu/canvas.h"
#include <motefx/cpu.h>

typedef struct painting {
    const uint8_t *rgba;
    uint32_t changed[4]; /* left, top, right, bottom */
} painting;

/* The result lasts until the next call. */
const painting *EXPORT(draw_cpu)(void)
{
    static mote_cpu *cpu;
    static mote_pixels pixels;
    static uint32_t width, height;
    static painting result;
    /* Now, since a frame cannot be abandoned halfway. */
    if (mote_scene_has_models(web.scene))
        page_require("source");
    pixels.hold_last_frame = pixels.rgba && width == web.view.width && height == web.view.height;
    if (!pixels.hold_last_frame) {
        width = web.view.width;
        height = web.view.height;
        mote_free(&web.host, pixels.rgba);
        pixels.rgba = mote_alloc(&web.host, height, 4 * (size_t)width, &web.error);
    }
    cpu = cpu ? cpu : mote_cpu_create(&web.host, &web.error);
    if (!cpu || !pixels.rgba)
        return NULL;
    result = (painting){pixels.rgba, {width, height}};
    if (pixels.hold_last_frame)
        mote_cpu_widen_to_painted(cpu, result.changed);
    if (!mote_cpu_draw(cpu, web.scene, &web.view, &pixels, &web.error))
        return NULL;
    mote_cpu_widen_to_painted(cpu, result.changed);
    return &result;
}
