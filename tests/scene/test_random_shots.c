/* Random mixtures of keys, reactions, layouts and steps are refused with a reason, or play. */
#include "base/maths.h"
#include "support/scenes.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOTS = 300, COUNT = 12 };

static const mote_mesh triangle = {
    .vertex_count = 3, .positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 1}, .triangle_count = 1};

static uint32_t seed;

static uint32_t below(uint32_t end)
{
    return mote_hash(++seed) % end;
}

#define ANY(list) (list)[below(sizeof(list) / sizeof *(list))]

static void set_in(mote_script *script, const char *list, uint32_t index, const char *setting)
{
    char text[160];
    snprintf(text, sizeof text, "%s.%u.%s", list, index, setting);
    test_set_all(script, text, &(mote_error){0});
}

static void direct(mote_script *script)
{
    static const char *const whole[] = {"loop=false",
                                        "period=3",
                                        "period=0.01",
                                        "layout=column",
                                        "layout=adaptive",
                                        "delay=-2",
                                        "clones.0.delay=1b",
                                        "color=red,blue",
                                        "bpm=7",
                                        "shapes.0=mine shapes.1=mine shapes.1.rotation=90,0,0",
                                        "stagger=letters",
                                        "margin=0.45",
                                        "spin=400",
                                        "camera.keys.0.zoom=2"};
    static const char *const keyed[] = {"size=3",
                                        "scale=0.001",
                                        "position=9,0,-9",
                                        "position=auto",
                                        "rotation=0,720,0",
                                        "color=model",
                                        "color=#0f0",
                                        "color=red,gold,teal,pink,navy",
                                        "background=white",
                                        "camera.distance=auto",
                                        "camera.distance=0.01",
                                        "camera.azimuth=900",
                                        "turbulence=10",
                                        "lighting=1",
                                        "opacity=0"};
    static const char *const easings[] = {"easing=auto", "easing=step", "easing=back", "easing=0,-100,1,100",
                                          "easing=ease"};
    static const char *const effects[] = {"effect=hold",    "effect=morph",   "effect=crumble",
                                          "effect=rebuild", "effect=explode", "effect=gather",
                                          "effect=dissolve"};
    static const char *const extras[] = {"color=model",  "color=red,blue",  "turbulence=1",
                                         "duration=0",   "duration=1b",     "start=20",
                                         "reverse=true", "gradient=radial", "scale=3"};
    for (uint32_t i = below(4); i--;)
        test_set_all(script, ANY(whole), &(mote_error){0});
    for (uint32_t i = 0, keys = below(5); i < keys; i++) {
        set_in(script, "keys", i, ANY(keyed));
        set_in(script, "keys", i, ANY(keyed));
        set_in(script, "keys", i, ANY(easings));
    }
    for (uint32_t i = 0, reactions = below(3); i < reactions; i++) {
        set_in(script, "react", i, "to=beat");
        set_in(script, "react", i, ANY(keyed));
    }
    for (uint32_t i = 0, steps = below(5); i < steps; i++) {
        set_in(script, "timeline", i, ANY(effects));
        set_in(script, "timeline", i, ANY(extras));
    }
}

static void play(const mote_scene *scene)
{
    const double period = mote_scene_period(scene);
    for (int i = -1; i < 6; i++) {
        float positions[3 * COUNT];
        const double time = period * i / 4;
        assert_true(mote_scene_evaluate_details(scene, 0, time,
                                                &(mote_particles){.count = COUNT, .positions = positions},
                                                &(mote_particle_details){.in_world = true}, NULL));
        for (int k = 0; k < 3 * COUNT; k++)
            assert_true(isfinite(positions[k]));
        free(test_draw(NULL, scene, (mote_view){.time = time, .width = 8, .height = 12}).rgba);
    }
}

static void random_shots_play_or_say_why_not(void **state)
{
    (void)state;
    unsigned played = 0;
    for (uint32_t shot = 0; shot < SHOTS; shot++) {
        mote_error error = {0};
        mote_script *script = mote_script_create(NULL, &error);
        assert_ok(mote_script_add_mesh(script, "mine", &triangle, &error) &&
                      test_set_all(script,
                                   "shape=mine count=12 look=glow lighting=0 sparkle=0 floor.style=none",
                                   &error),
                  error);
        direct(script);
        mote_scene *scene = mote_scene_create(script, NULL, &error);
        assert_true(scene || *error.message);
        if (scene && ++played) {
            play(scene);
            assert_ok(mote_scene_retarget(
                          scene, &(mote_retarget_desc){.time = 1, .effect = shot % 2 ? "explode" : "morph"},
                          &error),
                      error);
            mote_scene_set(scene, "color", "gold,teal", NULL);
            play(scene);
        }
        mote_scene_destroy(scene);
        mote_script_destroy(script);
    }
    assert_true(played > SHOTS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_shots_play_or_say_why_not)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
