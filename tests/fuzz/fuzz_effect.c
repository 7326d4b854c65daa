/* Seed it with examples/effects and src/motion/effects. What compiles is also drawn. */
#include "fuzz/fuzzing.h"
#include <motefx/motefx.h>

static void draw(mote_script *script)
{
    enum { SIDE = 16 };
    const mote_mesh mesh = {.vertex_count = 3, .positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 1}};
    if (!mote_script_add_mesh(script, "mine", &mesh, NULL) ||
        !mote_script_set(script, "shape", "mine", NULL) || !mote_script_set(script, "count", "3", NULL) ||
        !mote_script_set(script, "effect", "own.glsl", NULL))
        abort();
    mote_scene *scene = mote_scene_create(script, NULL, NULL);
    if (!scene)
        return;
    uint8_t rgba[4 * SIDE * SIDE];
    mote_cpu *cpu = mote_cpu_create(NULL, NULL);
    const mote_span span = mote_scene_transition(scene, 0);
    const mote_view view = {.time = span.start + span.duration / 2, .width = SIDE, .height = SIDE};
    mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = rgba}, NULL);
    mote_cpu_destroy(cpu);
    mote_scene_destroy(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mote_error error = {0};
    mote_script *script = mote_script_create(NULL, &error);
    if (mote_script_add_effect(script, "own.glsl", (const char *)data, size, &error))
        draw(script);
    else if (error.kind == MOTE_OK || strncmp(error.message, "own.glsl:", strlen("own.glsl:")) != 0)
        abort();
    mote_script_destroy(script);
    return 0;
}
