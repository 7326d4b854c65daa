/* Prints a hash of the particles and one of the frames, for each way of sampling, pairing, moving and
 * drawing. The lines must be the same for every processor, compiler, instruction set and thread count. */
#include "base/memory.h"
#include "base/words.h"
#include "script/options.h"
#include <motefx/motefx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 161, HEIGHT = 97, MOST_PARTICLES = 100000, MOMENTS = 7 };

static mote_error error;

static void check(bool done)
{
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static uint64_t hash(uint64_t sum, const void *data, size_t size)
{
    for (const uint8_t *byte = data; size--; byte++)
        sum = (sum ^ *byte) * 0x100000001b3;
    return sum;
}

static void set_all(mote_script *script, const char *settings)
{
    char key[64], value[64];
    for (int used; sscanf(settings, " %63[^=]=%63s%n", key, value, &used) == 2; settings += used)
        check(mote_script_set(script, key, value, &error));
}

static void retarget(mote_scene *scene, double time, const mote_particles *now)
{
    const mote_target_desc desc = {.shape = "shape:cube", .positions = now->positions, .count = now->count};
    mote_target *target = mote_target_create(mote_scene_script(scene), &desc, &error);
    check(target &&
          mote_scene_retarget(scene, &(mote_retarget_desc){.time = time, .target = target}, &error));
}

static void digest(const mote_host *host, const char *settings)
{
    static float positions[3 * MOST_PARTICLES];
    static uint8_t colors[4 * MOST_PARTICLES], rgba[4 * WIDTH * HEIGHT];
    mote_script *script = mote_script_create(host, &error);
    check(script);
    set_all(script, "count=3001 size=2.5 shapes.0=shape:knot shapes.1=shape:torus");
    set_all(script, settings);
    mote_scene *scene = mote_scene_create(script, NULL, &error);
    mote_cpu *cpu = scene ? mote_cpu_create(host, &error) : NULL;
    check(cpu);
    const mote_particles all = {
        .first = 0, .count = mote_scene_particle_count(scene, 0), .positions = positions, .colors = colors};
    if (all.count > MOST_PARTICLES)
        abort();
    uint64_t particles = 0, frames = 0;
    mote_pointer pointer = {0};
    for (int moment = 0; moment <= MOMENTS; moment++) {
        const double time = mote_scene_period(scene) * moment / MOMENTS;
        const mote_view view = {.time = time, .width = WIDTH, .height = HEIGHT, .pointer = &pointer};
        mote_pointer_update(&pointer, moment == 2 || moment == 3, 0.5f, 0.4f, time);
        check(mote_scene_evaluate(scene, 0, time, &all, &error) &&
              mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = rgba}, &error));
        particles = hash(hash(particles, positions, 12 * all.count), colors, 4 * all.count);
        frames = hash(frames, rgba, sizeof rgba);
        if (moment == MOMENTS - 1)
            retarget(scene, time, &all);
    }
    printf("%016llx %016llx %s\n", (unsigned long long)particles, (unsigned long long)frames, settings);
    mote_cpu_destroy(cpu);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
}

static void digest_choices(const mote_host *host, const mote_option *option)
{
    int length;
    const char *word;
    for (int i = 0; (word = mote_word_at(option->choices, i, &length)); i++) {
        char settings[128];
        snprintf(settings, sizeof settings, "%s=%.*s", option->key, length, word);
        digest(host, settings);
    }
}

/* With any argument, on one thread and the narrowest vectors. */
int main(int count, char **arguments)
{
    (void)arguments;
    static const mote_option_id varied[] = {MOTE_OPTION_sampling,   MOTE_OPTION_pairing, MOTE_OPTION_effect,
                                            MOTE_OPTION_look,       MOTE_OPTION_sprite,  MOTE_OPTION_blend,
                                            MOTE_OPTION_floor_style};
    static const char *const others[] = {
        "count=100k size=1 shapes.0=shape:figure shapes.1=shape:galaxy",
        "background=transparent grain=1 motion_blur=2 drift=1 color=#f80,#08f",
        "camera.depth_of_field=2 fog=1 floor.reflection=0.5 pair_color=1",
    };
    mote_host host = mote_host_defaults();
    mote_pool *pool = mote_pool_create(&host, count > 1 ? 1 : 3, &error);
    check(pool);
    host.jobs = mote_pool_jobs(pool);
    host.isa = count > 1 ? MOTE_ISA_PORTABLE : host.isa;
    for (size_t i = 0; i < MOTE_COUNT_OF(varied); i++)
        digest_choices(&host, &mote_option_table[varied[i]]);
    for (size_t i = 0; i < MOTE_COUNT_OF(others); i++)
        digest(&host, others[i]);
    mote_pool_destroy(pool);
    return 0;
}
