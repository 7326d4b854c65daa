/* The points renderer, on the page's WebGL 2 calls. */
#include "glue.h"
#include "render/gl/renderer.h"

static mote_gl *gl;

void EXPORT(stop_gl)(void)
{
    if (gl)
        mote_free(&web.host, (char *)gl->gpu.bundles);
    mote_gl_destroy(gl);
    gl = NULL;
}

/* Keeps `bundles`. Also after a lost context, when nothing of the old one is left. */
bool EXPORT(start_gl)(const char *bundles, bool blends_floats, float largest_point, uint32_t largest_texture)
{
#define BIND(name) .name = gl##name,
    static const mote_gl_api api = {MOTE_GL_POINTS_CALLS(BIND)};
    const mote_gl_traits traits = {
        .is_es = true, .blends_floats = blends_floats, .largest_point = largest_point};
    const mote_gpu gpu = {.host = web.host,
                          .device = &mote_gl_device,
                          .limits = {.largest_texture = largest_texture, .chunk_size = 1 << 22},
                          .bundles = bundles};
    web_stop_gl();
    return (gl = mote_gl_start(&gpu, &api, &traits, &web.error));
}

bool EXPORT(draw_gl)(int x, int y, mote_gl_layer layer)
{
    return mote_gl_render(gl, web.scene, &web.view, layer, &(mote_gpu_target){.x = x, .y = y}, &web.error);
}
