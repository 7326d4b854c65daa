/* The points renderer, on the page's WebGL 2 calls. */
#include "glue.h"
#include "render/gl/renderer.h"
#include "shader_sources.h"

static mote_gl *gl;

void EXPORT(stop_gl)(void)
{
    mote_gl_destroy(gl);
    gl = NULL;
}

/* Also after a lost context, when nothing of the old one is left. */
bool EXPORT(start_gl)(bool blends_floats, float largest_point, uint32_t largest_texture)
{
#define BIND(name) .name = gl##name,
    static const mote_gl_api api = {MOTE_GL_POINTS_CALLS(BIND)};
    const mote_gl_traits traits = {
        .is_es = true, .blends_floats = blends_floats, .largest_point = largest_point};
    const mote_gpu gpu = {.host = web.host,
                          .device = &mote_gl_device,
                          .limits = {.largest_texture = largest_texture, .chunk_size = 1 << 22},
                          .bundles = MOTE_GLSL_BUNDLES};
    web_stop_gl();
    return (gl = mote_gl_start(&gpu, &api, &traits, &web.error));
}

bool EXPORT(draw_gl)(int x, int y, mote_gl_layer layer)
{
    return mote_gl_render(gl, web.scene, &web.view, layer, &(mote_gpu_target){.x = x, .y = y}, &web.error);
}

/* The middle of a step, or a moment just after one: between them they use every shader. -1 past the last. */
double EXPORT(telling_time)(uint32_t index)
{
    for (const mote_body *body = web.scene->bodies; body < web.scene->bodies + web.scene->body_count; body++)
        for (const mote_step *step = body->steps; step; step = step->next, index -= 2)
            if (index < 2)
                return (step->start + step->duration * (index ? 1.01 : 0.5)) / body->pace +
                       body->options.delay;
    return -1;
}
