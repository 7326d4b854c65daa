/* Whole frames, waited for: the mean over nine times of each time's median. */
#include "base/maths.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/renderer.h"
#include <stdio.h>
#include <stdlib.h>

enum { TIMES = 9, REPEATS = 5 };

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool time_frames(mote_renderer *renderer, const mote_scene *scene, double *mean, double *slowest,
                        mote_error *error)
{
    mote_span span = {0, 0};
    for (uint32_t body = 0; body < mote_scene_body_count(scene) && !span.duration; body++)
        span = mote_scene_transition(scene, body);
    /* A GPU that idled through the preparation takes a few tenths of a second to reach its speed. */
    if (!mote_renderer_draw(renderer, scene, span.start + span.duration / 2, error))
        return false;
    for (const double until = mote_seconds() + (renderer->cpu ? 0 : 0.5); mote_seconds() < until;)
        if (!mote_renderer_draw(renderer, scene, span.start + span.duration / 2, error))
            return false;
    for (int step = 0; step < TIMES; step++) {
        /* Just inside both ends, where a hold would be cheaper. */
        const double time = span.start + span.duration * (1e-4 + (1 - 2e-4) * step / (TIMES - 1));
        double seconds[REPEATS];
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            const double began = mote_seconds();
            if (!mote_renderer_draw(renderer, scene, time, error))
                return false;
            seconds[repeat] = mote_seconds() - began;
        }
        qsort(seconds, REPEATS, sizeof *seconds, by_value);
        *mean += seconds[REPEATS / 2] / TIMES;
        *slowest = MOTE_MAX(*slowest, seconds[REPEATS / 2]);
    }
    return true;
}

bool mote_run_bench(const mote_host *host, const mote_request *request, mote_error *error)
{
    mote_script *script = mote_request_script(host, request, error);
    if (!script)
        return false;
    mote_renderer renderer;
    const bool opened = mote_renderer_open(host, request, false, &renderer, error);
    const double began = mote_seconds();
    mote_scene *scene = opened ? mote_request_scene(script, request, renderer.graphics_memory, error) : NULL;
    const double prepared = mote_seconds() - began;
    double mean = 0, slowest = 0;
    const bool done = scene && time_frames(&renderer, scene, &mean, &slowest, error);
    if (done)
        printf("{\"ms\": %.4f, \"slowest_ms\": %.4f, \"prepare_ms\": %.1f, \"renderer\": \"%s\", \"count\": "
               "%zu, \"stored\": %zu}\n",
               1e3 * mean, 1e3 * slowest, 1e3 * prepared, renderer.name, mote_scene_particle_count(scene, 0),
               mote_scene_stored_count(scene, 0));
    mote_scene_destroy(scene);
    mote_renderer_close(&renderer);
    mote_script_destroy(script);
    return done;
}
