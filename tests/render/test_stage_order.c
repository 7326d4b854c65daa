/* No stage of a draw reads a field that no earlier one has set. The processor would often get away with that,
 * and a graphics driver would not. */
#include "base/maths.h"
#include "frame/frame.h"
#include "support/scenes.h"
#include <stdio.h>
#include <string.h>

enum { SCENES = 250, TIMES = 8, MOST_SET = 4096 };

/* Each field is followed by a space. */
static const struct {
    const char *stage, *reads, *writes;
} fields[] = {
#define FIELDS(stage, reads, writes) {#stage, reads, writes},
#include "motion/fields.def"
    /* Each renderer has its own. */
    FIELDS(read_view_map, "in_map ", "texel ") FIELDS(read_light_map, "in_map ", "texel ")
        FIELDS(read_model, "x y ", "texel ")};

static const struct {
    const char *name;
    bool is_effects;
} all_stages[] = {
#define MOVE(name) {#name, false},
#define PREPARE MOVE
#define SHADE MOVE
#define OF_EFFECT(name) {#name, true},
#include "motion/stages.def"
};

typedef struct particle {
    const char *options;
    char set[MOST_SET]; /* with a space on each side of each field */
} particle;

static bool is_set(const particle *p, const char *field)
{
    char word[40];
    snprintf(word, sizeof word, " %.*s ", (int)strcspn(field, " "), field);
    return strstr(p->set, word);
}

static void run_stage(particle *p, const char *stage)
{
    size_t row = 0;
    while (strcmp(fields[row].stage, stage) != 0)
        assert_true(++row < MOTE_COUNT_OF(fields));
    for (const char *field = fields[row].reads; *field; field = strchr(field, ' ') + 1)
        if (!is_set(p, field))
            fail_msg("%s reads p.%.*s, with %s", stage, (int)strcspn(field, " "), field, p->options);
    for (const char *field = fields[row].writes; *field; field = strchr(field, ' ') + 1)
        if (!is_set(p, field))
            strncat(p->set, field, strcspn(field, " ") + 1);
}

static void run_stages(particle *p, const mote_moment *moment, mote_stage_set stages)
{
    for (size_t i = 0; i < MOTE_STAGE_COUNT; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s_%s", moment->effect->name, all_stages[i].name);
        if (stages >> i & 1)
            run_stage(p, all_stages[i].is_effects ? name : all_stages[i].name);
    }
}

static void check_draw(const char *options, const mote_draw *draw)
{
    const mote_stage_set all = draw->moment.stages;
    const mote_stage_set passes[] = {all, draw->occludes ? mote_depth_stages(all) : 0,
                                     draw->caster_stride ? mote_caster_stages(all) : 0,
                                     mote_shadow_stages(all)};
    for (size_t i = 0; i < MOTE_COUNT_OF(passes); i++) {
        particle p = {options, " stored "};
        /* Only the first pass keeps its colours, and a glint needs the sun for nothing else. */
        if (i)
            strcpy(p.set, " stored sun ");
        run_stages(&p, &draw->moment, mote_tail_stages(passes[i]));
        run_stages(&p, &draw->moment, passes[i]);
    }
}

static void choose_options(uint32_t seed, char *options, size_t size)
{
    static const char *const choices[] = {"effect=crumble",
                                          "effect=explode",
                                          "effect=dissolve",
                                          "effect=scatter",
                                          "effect=vortex",
                                          "effect=hold",
                                          "effect=reveal",
                                          "classic=true",
                                          "preset=plain",
                                          "preset=classic-crumble",
                                          "preset=trail",
                                          "preset=embers",
                                          "animate=true",
                                          "shed=0.5",
                                          "shed=0.5 trail.style=streaks",
                                          "shed=0.5 trail.color=red,blue",
                                          "at_rest=source",
                                          "look=glow",
                                          "look=solid",
                                          "blend=additive",
                                          "motion_blur=1",
                                          "camera.depth_of_field=1",
                                          "floor.reflection=1",
                                          "floor.style=grid",
                                          "drift=1",
                                          "sprite=flake",
                                          "sprite=pixel",
                                          "life.size=1,2,1",
                                          "edge.glow=1",
                                          "color=red,blue",
                                          "stagger=random",
                                          "spread=0 swirl=0 easing=linear",
                                          "lighting=0",
                                          "lighting=0 sparkle=0",
                                          "light.shadow=0",
                                          "fog=1",
                                          "count=2000 stored=1000",
                                          "turbulence=1"};
    size_t length = (size_t)snprintf(options, size, "shapes.0=shape:%s shapes.1=shape:cube count=40",
                                     seed % 4 ? "cube" : "figure");
    for (uint32_t i = 0; i < 1 + seed % 5; i++)
        length += (size_t)snprintf(options + length, size - length, " %s",
                                   choices[mote_hash(8 * seed + i + 1) % MOTE_COUNT_OF(choices)]);
}

static void every_field_is_set_before_it_is_read(void **state)
{
    (void)state;
    mote_pointer pointer = {0};
    mote_pointer_update(&pointer, true, 0.5f, 0.5f, 0);
    mote_pointer_update(&pointer, true, 0.5f, 0.5f, 0.3);
    for (uint32_t seed = 0; seed < SCENES; seed++) {
        char options[400];
        choose_options(seed, options, sizeof options);
        mote_scene *scene = test_scene("%s", options);
        for (int i = 0; i < TIMES; i++) {
            const mote_view view = {.time = mote_scene_period(scene) * i / TIMES,
                                    .width = 64,
                                    .height = 64,
                                    .pointer = i % 2 ? &pointer : NULL};
            mote_frame frame;
            assert_true(mote_frame_begin(scene, &view, &frame, NULL));
            for (mote_draw draw = {0}; mote_frame_next(&frame, &draw);)
                check_draw(options, &draw);
        }
        mote_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_field_is_set_before_it_is_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
