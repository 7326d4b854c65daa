/* Through the C API: bench_library COUNT RENDERER SHAPE SHAPE OPTION=VALUE...
 * Prints, for each option in turn, the milliseconds to prepare and for a mid-flight 1080p frame. With
 * SHUFFLED set in the environment, it then prints the frame time with the stored order shuffled. */
#define _POSIX_C_SOURCE 200809L
#include "native/headless.h"
#include "plan/scene.h"
#include <math.h>
#include <motefx/files.h>
#include <motefx/motefx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, TIMES = 5 };

typedef struct bench {
    mote_host host;
    mote_cpu *cpu;
    mote_headless *gl;
    mote_pixels pixels;
    mote_error error;
} bench;

static double now_ms(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec * 1e3 + (double)t.tv_nsec * 1e-6;
}

/* The mean, over the first transition, of the better of two frames. */
static bool time_frames(bench *b, const mote_scene *scene, double *mean)
{
    const mote_span span = mote_scene_transition(scene, 0);
    /* A GPU takes a while to reach its speed. */
    for (double until = 0; b->gl && (!until || now_ms() < until); until = until ? until : now_ms() + 500)
        mote_headless_draw(b->gl, scene,
                           &(mote_view){.time = span.start + 1, .width = WIDTH, .height = HEIGHT}, NULL);
    for (int step = 0; step < TIMES; step++) {
        const mote_view view = {
            .time = span.start + span.duration * (step + 0.5) / TIMES, .width = WIDTH, .height = HEIGHT};
        double best = INFINITY;
        for (int repeat = 0; repeat < 2; repeat++) {
            const double began = now_ms();
            if (!(b->gl ? mote_headless_draw(b->gl, scene, &view, &b->error)
                        : mote_cpu_draw(b->cpu, scene, &view, &b->pixels, &b->error)))
                return false;
            best = fmin(best, now_ms() - began);
        }
        *mean += best / TIMES;
    }
    return true;
}

static void swap(uint32_t *words, size_t a, size_t b)
{
    const uint32_t kept = words[a];
    words[a] = words[b];
    words[b] = kept;
}

/* The same shuffle for every pose, so the pairing stays. */
static void shuffle_storage(mote_scene *scene)
{
    for (const mote_recipe *recipe = scene->bodies->recipes; recipe; recipe = recipe->next) {
        mote_pose *pose = recipe->pose;
        for (size_t i = pose->count; i-- > 1;) {
            const size_t other = (uint64_t)mote_hash((uint32_t)i) * (i + 1) >> 32;
            swap(pose->places, 2 * i, 2 * other);
            swap(pose->places, 2 * i + 1, 2 * other + 1);
            if (pose->details)
                swap(pose->details, i, other);
        }
        mote_pose_finish(&scene->host, pose);
    }
}

static bool time_option(bench *b, char **arguments, char *option)
{
    char *value = strchr(option, '=');
    if (value)
        *value++ = 0;
    const double began = now_ms();
    mote_script *script = mote_script_create(&b->host, &b->error);
    const bool set = script && mote_script_set(script, "count", arguments[1], &b->error) &&
                     mote_script_set(script, "shapes.0", arguments[3], &b->error) &&
                     mote_script_set(script, "shapes.1", arguments[4], &b->error) &&
                     mote_script_set(script, option, value, &b->error);
    mote_scene *scene =
        set ? mote_scene_create(script, &(mote_scene_desc){.loader = mote_file_loader()}, &b->error) : NULL;
    const double prepared = now_ms() - began;
    double frame = 0, shuffled = 0;
    bool done = scene && time_frames(b, scene, &frame);
    if (done && getenv("SHUFFLED")) {
        shuffle_storage(scene);
        done = time_frames(b, scene, &shuffled);
    }
    if (done)
        printf(shuffled ? "%g %g %g\n" : "%g %g\n", prepared, frame, shuffled);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    return done;
}

int main(int count, char **arguments)
{
    static uint8_t rgba[4 * WIDTH * HEIGHT];
    if (count < 6) {
        fprintf(stderr, "usage: bench_library COUNT RENDERER SHAPE SHAPE OPTION=VALUE...\n");
        return 2;
    }
    bench b = {.host = mote_host_defaults(), .pixels = {.rgba = rgba, .hold_last_frame = true}};
    mote_pool *pool = mote_pool_create(&b.host, 0, &b.error);
    if (pool)
        b.host.jobs = mote_pool_jobs(pool);
    if (strcmp(arguments[2], "cpu") == 0)
        b.cpu = mote_cpu_create(&b.host, &b.error);
    else
        b.gl = mote_headless_open(&b.host, strcmp(arguments[2], "points") ? MOTE_GL_COMPUTE : MOTE_GL_POINTS,
                                  false, &b.error);
    bool done = b.cpu || b.gl;
    for (int i = 5; done && i < count; i++)
        done = time_option(&b, arguments, arguments[i]);
    if (!done)
        fprintf(stderr, "%s\n", b.error.message);
    mote_headless_close(b.gl);
    mote_cpu_destroy(b.cpu);
    mote_pool_destroy(pool);
    return !done;
}
