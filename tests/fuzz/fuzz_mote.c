/* Seed it with tests/bake/version-1.mote. The checksum is put right first, or nothing would get past it. */
#include "bake/format.h"
#include "fuzz/fuzzing.h"
#include <motefx/cpu.h>

static void draw(const mote_scene *scene)
{
    enum { SIDE = 16 };
    uint8_t rgba[4 * SIDE * SIDE];
    mote_cpu *cpu = mote_cpu_create(NULL, NULL);
    const mote_view view = {.time = 0.3 * scene->period, .width = SIDE, .height = SIDE};
    mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = rgba}, NULL);
    mote_cpu_destroy(cpu);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *copy = size >= 4 ? malloc(size) : NULL;
    if (!copy)
        return 0;
    memcpy(copy, data, size);
    memcpy(copy + size - 4, &(uint32_t){mote_crc32(0, copy, size - 4)}, 4);
    const mote_bytes file = {copy, size};
    mote_error error = {0};
    mote_script *script = mote_script_create(NULL, &error);
    mote_scene *scene =
        script && mote_baked_script(script, file, &error)
            ? mote_baked_scene(script, file, &(mote_scene_desc){.memory_limit = 1 << 24}, &error)
            : NULL;
    if (scene)
        draw(scene);
    else if (error.kind == MOTE_OK || !*error.message)
        abort();
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    free(copy);
    return 0;
}
