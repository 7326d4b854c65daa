/* What riding and shedding cost, in processor time on one thread: bench_riding SHAPE [CLIP [COUNT]] */
#include "checking.h"
#include <motefx/files.h>
#include <motefx/motefx.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, ROUNDS = 12 };
enum { STILL, RIDING, SHEDDING, KINDS };

static double milliseconds(void)
{
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

/* All are seen through one camera. The still one is posed as the others are when they are timed. */
static mote_scene *crumbling(int kind, const char *shape, const char *clip, const char *count)
{
    const char *const options[][2] = {{"shape", shape},
                                      {"animation", clip},
                                      {"count", count},
                                      {"effect", "crumble"},
                                      {"loop", "false"},
                                      {"lead", "2"},
                                      {"camera.azimuth", "60"},
                                      {"camera.distance", "2.6"},
                                      {"camera.target", "0,0.4,0"},
                                      {"camera.orbit", "0"},
                                      {"animate", kind == STILL ? "false" : "true"},
                                      {"pose_time", kind == STILL ? "0.3" : "0"},
                                      {"shed", kind == SHEDDING ? "0.3" : "0"}};
    mote_script *script = mote_script_create(NULL, &error);
    check(script);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        check(mote_script_set(script, options[i][0], options[i][1], &error));
    mote_scene *scene = mote_scene_create(script, &(mote_scene_desc){.loader = mote_file_loader()}, &error);
    check(scene);
    mote_script_destroy(script);
    return scene;
}

int main(int argc, char **argv)
{
    static const char *const names[KINDS] = {"still", "riding", "shedding"};
    static const double times[] = {0.3, 3.6};
    static uint8_t rgba[4 * WIDTH * HEIGHT];
    mote_scene *scenes[KINDS];
    double prepared[KINDS], least[KINDS][2] = {{0}};
    for (int kind = 0; kind < KINDS; kind++) {
        const double began = milliseconds();
        scenes[kind] = crumbling(kind, argc > 1 ? argv[1] : "shape:figure", argc > 2 ? argv[2] : "0",
                                 argc > 3 ? argv[3] : "1M");
        prepared[kind] = milliseconds() - began;
    }
    mote_cpu *cpu = mote_cpu_create(NULL, &error);
    check(cpu);
    for (int i = 0; i < ROUNDS * KINDS * 2; i++) {
        const int kind = i % KINDS, moment = i / KINDS % 2;
        const double began = milliseconds();
        check(mote_cpu_draw(cpu, scenes[kind],
                            &(mote_view){.time = times[moment], .width = WIDTH, .height = HEIGHT},
                            &(mote_pixels){.rgba = rgba}, &error));
        const double taken = milliseconds() - began;
        least[kind][moment] = i >= KINDS * 2 && least[kind][moment] < taken ? least[kind][moment] : taken;
    }
    for (int kind = 0; kind < KINDS; kind++) {
        printf("%-9s whole %.1f ms (%.2f times), crumbling %.1f ms (%.2f times), prepared in %.0f ms\n",
               names[kind], least[kind][0], least[kind][0] / least[STILL][0], least[kind][1],
               least[kind][1] / least[STILL][1], prepared[kind]);
        mote_scene_destroy(scenes[kind]);
    }
    mote_cpu_destroy(cpu);
    return 0;
}
