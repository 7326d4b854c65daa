#define _POSIX_C_SOURCE 200809L
#include "cli/window/still.h"

#include "plan/scene.h"
#include "write/frames.h"
#include <stdio.h>
#include <sys/stat.h>

static bool write_png(const mote_scene *scene, const mote_view *view, const uint8_t *rgba, const char *name,
                      mote_error *error)
{
    const mote_frames_desc desc = {.output = {name, MOTE_OUTPUT_PNG, false},
                                   .width = view->width,
                                   .height = view->height,
                                   .transparent = !scene->options.background.count};
    mote_frames *file = mote_frames_open(&scene->host, &desc, error);
    if (file && mote_frames_write(file, 0, rgba, error))
        return mote_frames_finish(file, error);
    mote_frames_abort(file);
    return false;
}

bool mote_save_still(const mote_scene *scene, const mote_view *view, char name[MOTE_STILL_NAME_SIZE],
                     mote_error *error)
{
    struct stat taken;
    unsigned number = 0;
    do
        snprintf(name, MOTE_STILL_NAME_SIZE, "motefx-%04u.png", ++number);
    while (lstat(name, &taken) == 0);
    const mote_pixels pixels = {.rgba =
                                    mote_alloc(&scene->host, (size_t)view->width * view->height, 4, error)};
    mote_cpu *cpu = pixels.rgba ? mote_cpu_create(&scene->host, error) : NULL;
    const bool done = cpu && mote_cpu_draw(cpu, scene, view, &pixels, error) &&
                      write_png(scene, view, pixels.rgba, name, error);
    mote_cpu_destroy(cpu);
    mote_free(&scene->host, pixels.rgba);
    return done;
}
