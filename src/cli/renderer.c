#include "cli/renderer.h"

#include "base/error.h"
#include "render/gl/renderer.h"
#include <string.h>

/* Sums, the picture and its copies, and room for the driver. */
enum { CARD_BYTES_A_PIXEL = 64, CARD_RESERVE = 128 << 20 };

uint64_t mote_graphics_memory_limit(const mote_gl *gl, uint64_t reserved)
{
    /* An integrated GPU reports only its small dedicated share, and takes the rest from main memory. */
    const uint64_t least_dedicated = (uint64_t)1 << 30, available = mote_gl_free_memory(gl);
    return available < least_dedicated ? 0 : available - MOTE_MIN(reserved, available / 2);
}

static bool blame_resolution(const mote_renderer *renderer, mote_error *error)
{
    return error && (error->kind == MOTE_ERROR_MEMORY || error->kind == MOTE_ERROR_LIMIT) &&
           mote_fail_in(error, "--resolution %ux%u", renderer->view.width, renderer->view.height);
}

static bool use_gl(mote_renderer *renderer, mote_gl_method method, mote_error *error)
{
    renderer->headless = mote_headless_open(renderer->host, method, renderer->automatic, error);
    if (renderer->headless)
        renderer->name = mote_headless_renderer(renderer->headless)->computes ? "compute" : "points";
    return renderer->headless;
}

static bool use_cpu(mote_renderer *renderer, mote_error *error)
{
    const size_t pixels = (size_t)renderer->view.width * renderer->view.height;
    renderer->name = "cpu";
    renderer->pixels =
        (mote_pixels){.rgba = mote_alloc(renderer->host, pixels, 4, error), .hold_last_frame = true};
    renderer->cpu = renderer->pixels.rgba ? mote_cpu_create(renderer->host, error) : NULL;
    return renderer->cpu || blame_resolution(renderer, error);
}

/* After a failure: whether there is another renderer to try. */
static bool fall_back(mote_renderer *renderer, mote_error *error)
{
    if (!renderer->automatic || !renderer->headless || error->kind == MOTE_ERROR_CANCELLED)
        return blame_resolution(renderer, error);
    const mote_error cause = *error;
    const char *failed = renderer->name;
    mote_headless_close(renderer->headless);
    renderer->headless = NULL;
    renderer->started_count = 0;
    if (!(strcmp(failed, "compute") == 0 && use_gl(renderer, MOTE_GL_POINTS, NULL)) &&
        !use_cpu(renderer, error))
        return false;
    char note[sizeof cause.message + 80];
    mote_format(note, sizeof note, "drawing with the %s renderer, since %s failed: %s", renderer->name,
                failed, cause.message);
    renderer->host->warn(renderer->host->progress_user, note);
    return true;
}

bool mote_renderer_open(const mote_host *host, const mote_request *request, bool prefers_cpu,
                        mote_renderer *out, mote_error *error)
{
    const mote_renderer_choice choice = request->renderer;
    *out = (mote_renderer){.host = host,
                           .automatic = choice == MOTE_RENDERER_AUTO,
                           .view = {.width = request->width, .height = request->height}};
    if (choice < MOTE_RENDERER_POINTS)
        return (out->automatic && !prefers_cpu && use_gl(out, MOTE_GL_AUTO, NULL)) || use_cpu(out, error);
    if (!use_gl(out, choice == MOTE_RENDERER_POINTS ? MOTE_GL_POINTS : MOTE_GL_COMPUTE, error))
        return false;
    out->graphics_memory = mote_graphics_memory_limit(mote_headless_renderer(out->headless),
                                                      CARD_RESERVE + (uint64_t)CARD_BYTES_A_PIXEL *
                                                                         request->width * request->height);
    return true;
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
    while (renderer->cpu ? !mote_cpu_draw(renderer->cpu, scene, &renderer->view, &renderer->pixels, error)
                         : !mote_headless_draw(renderer->headless, scene, &renderer->view, error))
        if (!fall_back(renderer, error))
            return false;
    return true;
}

void mote_renderer_queue(mote_renderer *renderer, double time)
{
    renderer->queued[renderer->queued_count++] = time;
}

static const uint8_t *take_from_gpu(mote_renderer *renderer, const mote_scene *scene, mote_error *error)
{
    while (renderer->started_count < renderer->queued_count) {
        renderer->view.time = renderer->queued[renderer->started_count++];
        if (!mote_headless_start(renderer->headless, scene, &renderer->view, error))
            return NULL;
    }
    renderer->started_count--;
    return mote_headless_take(renderer->headless, error);
}

const uint8_t *mote_renderer_take(mote_renderer *renderer, const mote_scene *scene, mote_error *error)
{
    const uint8_t *pixels = NULL;
    while (renderer->headless && !(pixels = take_from_gpu(renderer, scene, error)))
        if (!fall_back(renderer, error))
            return NULL;
    if (!pixels && mote_renderer_draw(renderer, scene, renderer->queued[0], error))
        pixels = renderer->pixels.rgba;
    memmove(renderer->queued, renderer->queued + 1, --renderer->queued_count * sizeof *renderer->queued);
    return pixels;
}
