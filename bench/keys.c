/* What keys and a change of colour cost, in processor time on one thread: bench_keys [COUNT] */
#include "checking.h"
#include <motefx/motefx.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 1920, HEIGHT = 1080, ROUNDS = 25 };

static double milliseconds(void)
{
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

/* The keys hold each option at the value that it has without them, so both scenes draw the same frames. */
static mote_scene *morph(const char *count, int keys)
{
    static const char *const values[][2] = {
        {"position", "0,0,0"},  {"rotation", "0,9,0"}, {"scale", "1"},           {"size", "1"},
        {"color", "#f80"},      {"opacity", "1"},      {"light.azimuth", "-40"}, {"bloom", "1"},
        {"background", "#000"}, {"turbulence", "0.05"}};
    mote_script *script = mote_script_create(NULL, &error);
    check(script && mote_script_set(script, "count", count, &error) &&
          mote_script_set(script, "shapes.0", "shape:knot", &error) &&
          mote_script_set(script, "shapes.1", "shape:figure", &error));
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        check(mote_script_set(script, values[i][0], values[i][1], &error));
        for (int key = 0; key < keys; key++) {
            char path[64];
            snprintf(path, sizeof path, "keys.%d.%s", key, values[i][0]);
            check(mote_script_set(script, path, values[i][1], &error));
        }
    }
    mote_scene *scene = mote_scene_create(script, NULL, &error);
    check(scene);
    mote_script_destroy(script);
    return scene;
}

static void keep_least(double *least, double began)
{
    const double taken = milliseconds() - began;
    *least = *least && *least < taken ? *least : taken;
}

int main(int argc, char **argv)
{
    const char *count = argc > 1 ? argv[1] : "200k";
    mote_scene *scenes[] = {morph(count, 0), morph(count, 100), morph(count, 0)};
    static uint8_t rgba[4 * WIDTH * HEIGHT];
    mote_cpu *cpu = mote_cpu_create(NULL, &error);
    check(cpu);
    double frames[3] = {0}, change = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double began = milliseconds();
        check(mote_scene_set(scenes[2], "color", round % 2 ? "red,blue" : "gold,teal,pink", &error));
        keep_least(&change, began);
        for (int i = 0; i < 3; i++) {
            began = milliseconds();
            check(mote_cpu_draw(cpu, scenes[i], &(mote_view){.time = 2.2, .width = WIDTH, .height = HEIGHT},
                                &(mote_pixels){.rgba = rgba}, &error));
            keep_least(&frames[i], began);
        }
    }
    printf("a frame: %.2f ms; with 100 keys on 10 options: %.2f ms; in a gradient: %.2f ms; setting a "
           "colour: %.2f ms\n",
           frames[0], frames[1], frames[2], change);
    for (int i = 0; i < 3; i++)
        mote_scene_destroy(scenes[i]);
    mote_cpu_destroy(cpu);
    return 0;
}
