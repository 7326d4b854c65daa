/* The renderer for pages without a GPU. */
#include "glue.h"
#include <motefx/cpu.h>

/* Returns the pixels, which last until the next call. */
const uint8_t *EXPORT(draw_cpu)(void)
{
    static mote_cpu *cpu;
    static mote_pixels pixels;
    static uint32_t width, height;
    pixels.hold_last_frame = pixels.rgba && width == web.view.width && height == web.view.height;
    if (!pixels.hold_last_frame) {
        width = web.view.width;
        height = web.view.height;
        mote_free(&web.host, pixels.rgba);
        pixels.rgba = mote_alloc(&web.host, height, 4 * (size_t)width, &web.error);
    }
    cpu = cpu ? cpu : mote_cpu_create(&web.host, &web.error);
    return cpu && pixels.rgba && mote_cpu_draw(cpu, web.scene, &web.view, &pixels, &web.error) ? pixels.rgba
                                                                                               : NULL;
}
