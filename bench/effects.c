/* Each built-in effect against its own text, loaded as a user's effect. Run it from the checkout:
 *   bench_effects cpu|points|compute [KEY=VALUE...]
 * The two take turns, and each of a few frames counts at its quickest. On `cpu` it is one thread's processor
 * time. */
#define _POSIX_C_SOURCE 200809L
#include "motion/effects.h"
#include "base/maths.h"
#include "checking.h"
#include "native/headless.h"
#include <motefx/files.h>
#include <motefx/motefx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, FRAMES = 3, ROUNDS = 7 };

static mote_cpu *cpu;
static mote_headless *gpu;

static mote_scene *scene_of(const char *effect, char **settings)
{
    mote_script *script = mote_script_create(NULL, &error);
    check(script && mote_script_set(script, "count", "1M", &error) &&
          mote_script_set(script, "shapes.0", "shape:knot", &error) &&
          mote_script_set(script, "shapes.1", "shape:figure", &error) &&
          mote_script_set(script, "effect", effect, &error));
    for (char key[64], value[256]; *settings && sscanf(*settings, "%63[^=]=%255s", key, value) == 2;
         settings++)
        check(mote_script_set(script, key, value, &error));
    mote_scene *scene = mote_scene_create(script, &(mote_scene_desc){.loader = mote_file_loader()}, &error);
    check(scene);
    mote_script_destroy(script);
    return scene;
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(gpu ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static double time_frame(const mote_scene *scene, int frame)
{
    static uint8_t rgba[4 * WIDTH * HEIGHT];
    const mote_span span = mote_scene_transition(scene, 0);
    const mote_view view = {
        .time = span.start + span.duration * (frame + 1) / (FRAMES + 1), .width = WIDTH, .height = HEIGHT};
    const double start = milliseconds();
    check(gpu ? mote_headless_draw(gpu, scene, &view, &error)
              : mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = rgba, .hold_last_frame = true},
                              &error));
    return milliseconds() - start;
}

static void compare(const char *name, char **settings)
{
    char path[128];
    snprintf(path, sizeof path, "src/motion/effects/%s.glsl", name);
    mote_scene *scenes[] = {scene_of(name, settings), scene_of(path, settings)};
    double means[2] = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        double least[2] = {1e30, 1e30};
        for (int turn = 0; turn < 2 * ROUNDS; turn++) {
            const double taken = time_frame(scenes[turn % 2], frame);
            least[turn % 2] = MOTE_MIN(least[turn % 2], taken);
        }
        means[0] += least[0] / FRAMES;
        means[1] += least[1] / FRAMES;
    }
    printf("%-9s %7.2f ms built in, %7.2f ms as a file: %.2f times\n", name, means[0], means[1],
           means[1] / means[0]);
    fflush(stdout);
    mote_scene_destroy(scenes[0]);
    mote_scene_destroy(scenes[1]);
}

int main(int count, char **arguments)
{
    const char *renderer = count > 1 ? arguments[1] : "cpu";
    const mote_host host = mote_host_defaults();
    if (strcmp(renderer, "cpu") == 0)
        cpu = mote_cpu_create(&host, &error);
    else
        gpu = mote_headless_open(&host, strcmp(renderer, "points") ? MOTE_GL_COMPUTE : MOTE_GL_POINTS, false,
                                 &error);
    check(cpu || gpu);
    for (int effect = MOTE_EFFECT_hold + 1; effect < MOTE_EFFECT_COUNT; effect++)
        compare(mote_effects[effect].name, arguments + MOTE_MIN(count, 2));
    mote_cpu_destroy(cpu);
    mote_headless_close(gpu);
    return 0;
}
