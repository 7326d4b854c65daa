#include "cli/renderer.h"

#include "render/gl/renderer.h"

/* Sums, the picture and its copies, and room for the driver. */
enum { CARD_BYTES_A_PIXEL = 64, CARD_RESERVE = 128 << 20 };

bool mote_renderer_open(const mote_host *host, const mote_request *request, bool prefers_cpu,
                        mote_renderer *out, mote_error *error)
{
    const size_t pixels = (size_t)request->width * request->height;
    const mote_renderer_choice choice = request->renderer;
    *out = (mote_renderer){.host = host, .view = {.width = request->width, .height = request->height}};
    if (choice == MOTE_RENDERER_AUTO && !prefers_cpu)
        out->headless = mote_headless_open(host, MOTE_GL_AUTO, true, NULL);
    if (choice >= MOTE_RENDERER_POINTS &&
        !(out->headless = mote_headless_open(
              host, choice == MOTE_RENDERER_POINTS ? MOTE_GL_POINTS : MOTE_GL_COMPUTE, false, error)))
        return false;
    if (out->headless) {
        const mote_gl *gl = mote_headless_renderer(out->headless);
        const uint64_t available = mote_gl_free_memory(gl),
                       reserved = CARD_RESERVE + (uint64_t)CARD_BYTES_A_PIXEL * pixels;
        out->name = gl->backend == &mote_compute_backend ? "compute" : "points";
        out->graphics_memory = available > reserved ? available - reserved : available > 0;
        out->frames_in_flight = MOTE_FRAMES_IN_FLIGHT;
        return true;
    }
    out->name = "cpu";
    out->frames_in_flight = 1;
    out->pixels = (mote_pixels){.rgba = mote_alloc(host, pixels, 4, error), .hold_last_frame = true};
    out->cpu = out->pixels.rgba ? mote_cpu_create(host, error) : NULL;
    return out->cpu;
}

void mote_renderer_close(mote_renderer *renderer)
{
    mote_headless_close(renderer->headless);
    mote_cpu_destroy(renderer->cpu);
    mote_free(renderer->host, renderer->pixels.rgba);
}

bool mote_renderer_draw(mote_renderer *renderer, const mote_scene *scene, double time, mote_error *error)
{
    renderer->view.time = time;
    return renderer->cpu ? mote_cpu_draw(renderer->cpu, scene, &renderer->view, &renderer->pixels, error)
                         : mote_headless_draw(renderer->headless, scene, &renderer->view, error);
}

bool mote_renderer_start(mote_renderer *renderer, const mote_scene *scene, double time, mote_error *error)
{
    renderer->view.time = time;
    return renderer->cpu ? mote_renderer_draw(renderer, scene, time, error)
                         : mote_headless_start(renderer->headless, scene, &renderer->view, error);
}

const uint8_t *mote_renderer_take(mote_renderer *renderer, mote_error *error)
{
    return renderer->cpu ? renderer->pixels.rgba : mote_headless_take(renderer->headless, error);
}
