/* Options that change with time: by keys, on the beat, and with a sound. */
#include "base/maths.h"
#include "moment/keyed.h"
#include "support/scenes.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CUBE "count=300 shape=shape:cube "
#define ONCE CUBE "loop=false "

static double size_of(const mote_scene *scene, uint32_t body, double time)
{
    return mote_keyed_placement(scene, &scene->bodies[body], 0, time).options.size;
}

#define assert_size(scene, time, size) assert_between(size_of(scene, 0, time), (size)-1e-3, (size) + 1e-3)

static void assert_refused(const char *options, const char *words)
{
    mote_error error;
    mote_script *script = mote_script_create(NULL, &error);
    assert_false(test_set_all(script, options, &error) && mote_scene_create(script, NULL, &error));
    if (!strstr(error.message, words))
        fail_msg("%s: %s", options, error.message);
    mote_script_destroy(script);
}

static bool same_frame(const mote_scene *a, const mote_scene *b, double time)
{
    const mote_view view = {.time = time, .width = 48, .height = 48};
    const test_picture first = test_draw(NULL, a, view), second = test_draw(NULL, b, view);
    const bool same = test_psnr(first.rgba, second.rgba, 4 * 48 * 48) > 60;
    free(first.rgba), free(second.rgba);
    return same;
}

static void a_keyed_frame_is_the_frame_with_that_value(void **state)
{
    (void)state;
    const char *base = ONCE "period=3 timeline.0=explode floor.style=none floor.reflection=0.1 "
                            "camera.distance=3 camera.target=0,0.5,0 camera.orbit=0";
    unsigned tried = 0;
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++) {
        const mote_option *option = &mote_option_table[id];
        if (!mote_option_is_keyable(id) || id == MOTE_OPTION_param)
            continue;
        char values[2][40];
        for (int i = 0; i < 2; i++) {
            const double number = MOTE_CLAMP(i ? 0.75 : 0.25, option->low, option->high);
            snprintf(values[i], sizeof *values, option->type == MOTE_TYPE_VECTOR ? "%g,0,0.1" : "%g", number);
            if (option->type == MOTE_TYPE_COLOR || option->type == MOTE_TYPE_COLORS)
                snprintf(values[i], sizeof *values, "%s", i ? "#406080" : "#f00");
        }
        mote_scene *fixed = test_scene("%s %s=%s", base, option->key, values[1]);
        mote_scene *keyed = test_scene("%s keys.0.%s=%s keys.1.time=1 keys.1.%s=%s", base, option->key,
                                       values[0], option->key, values[1]);
        if (!same_frame(fixed, keyed, 1.2))
            fail_msg("%s", option->key);
        mote_scene_destroy(fixed);
        mote_scene_destroy(keyed);
        tried++;
    }
    assert_true(tried > 30);
}

static void an_easing_is_the_way_into_its_key(void **state)
{
    (void)state;
    static const struct {
        const char *easing;
        double at_quarter;
    } cases[] = {{"auto", 0.15625},        {"linear", 0.25},
                 {"in", 0.0625},           {"step", 0},
                 {"EASE", 0.40851},        {"cubic-bezier(0.25,0.1,0.25,1)", 0.40851},
                 {"0.5,0.5,0.5,0.5", 0.25}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mote_scene *scene = test_scene(
            ONCE "keys.0.time=1 keys.0.size=1 keys.1.time=3 keys.1.size=3 keys.1.easing=%s", cases[i].easing);
        assert_true(mote_scene_period(scene) >= 3);
        assert_size(scene, 0, 1);
        assert_size(scene, 1.5, 1 + 2 * cases[i].at_quarter);
        assert_size(scene, 3, 3);
        assert_size(scene, 50, 3);
        mote_scene_destroy(scene);
    }
}

static void each_option_has_its_own_keys(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(
        ONCE "keys.0.size=1 keys.1.time=1 keys.1.bloom=3 keys.2.time=4 keys.2.size=5 keys.2.easing=linear");
    assert_size(scene, 1, 2);
    mote_scene now;
    mote_keyed_scene(scene, 0.5, 1, &now);
    assert_between(now.options.bloom, 0.5 * (scene->options.bloom + 3) - 1e-9,
                   0.5 * (scene->options.bloom + 3) + 1e-9);
    mote_scene_destroy(scene);
}

static void a_loop_returns_to_its_first_key(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(
        CUBE "period=4 keys.0.size=1 keys.0.easing=linear keys.1.time=2 keys.1.size=3 keys.1.easing=linear");
    assert_size(scene, 3.5, 1.5);
    assert_size(scene, 5, 2);
    assert_true(mote_scene_set(scene, "period", "2", NULL));
    assert_size(scene, 1.5, 2.5);
    assert_size(scene, 2, 1);
    mote_scene_destroy(scene);
}

static void an_inner_place_wins(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(ONCE "keys.0.size=7 bodies.0.spin=0 bodies.1.size=2 "
                                        "bodies.2.keys.0.time=0 bodies.2.keys.0.size=3 keys.0.time=0");
    assert_true(size_of(scene, 0, 1) == 7 && size_of(scene, 1, 1) == 2 && size_of(scene, 2, 1) == 3);
    mote_scene_destroy(scene);
}

static void keys_can_light_an_unlit_body(void **state)
{
    (void)state;
    mote_scene *keyed = test_scene(ONCE "color=red sparkle=0 lighting=0 keys.0.time=1 keys.0.lighting=1");
    mote_scene *lit = test_scene(ONCE "color=red sparkle=0 lighting=1");
    assert_true(same_frame(keyed, lit, 2));
    assert_false(same_frame(keyed, lit, 0));
    mote_scene_destroy(keyed);
    mote_scene_destroy(lit);
}

static void times_can_be_in_beats(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(ONCE "timeline.0=explode timeline.0.start=3Beats duration=1b,2b bpm=90 "
                                        "react.0.to=beat react.0.size=3 react.0.decay=1b");
    const mote_span span = mote_scene_transition(scene, 0);
    assert_true(span.start == 2 && span.duration == 4 / 3.0);
    assert_size(scene, 2, 3);
    assert_size(scene, 1.9999, 1.1);
    mote_scene_destroy(scene);
}

enum { RATE = 22050, SECONDS = 4 };

/* A low note from 0.5 to 1 s, a high one at half the strength from 2 to 2.5 s, and a click at 3 s. */
static mote_scene *listening_scene(const char *reaction)
{
    static float samples[SECONDS * RATE];
    for (int i = 0; i < SECONDS * RATE; i++) {
        const double t = (double)i / RATE;
        samples[i] = (float)(t >= 0.5 && t < 1    ? 0.6 * sin(2 * MOTE_PI * 70 * t)
                             : t >= 2 && t < 2.5  ? 0.3 * sin(2 * MOTE_PI * 4000 * t)
                             : t >= 3 && t < 3.03 ? mote_unit_float(mote_hash((uint32_t)i)) - 0.5
                                                  : 0);
    }
    mote_error error;
    mote_script *script = mote_script_create(NULL, &error);
    assert_ok(
        mote_script_add_sound(
            script, "tune",
            &(mote_sound){.samples = samples, .frame_count = SECONDS * RATE, .channels = 1, .rate = RATE},
            &error) &&
            test_set_all(script, ONCE "period=9 audio=tune react.0.size=2 react.0.decay=0.1", &error) &&
            test_set_all(script, reaction, &error),
        error);
    mote_scene *scene = mote_scene_create(script, NULL, &error);
    assert_ok(scene, error);
    mote_script_destroy(script);
    return scene;
}

static void an_option_follows_a_band(void **state)
{
    (void)state;
    static const struct {
        const char *reaction;
        double low_note, high_note;
    } cases[] = {{"react.0.to=loudness", 1, 0.5},
                 {"react.0.to=bass", 1, 0},
                 {"react.0.to=treble", 0, 1},
                 {"react.0.band=3500,4500", 0, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mote_scene *scene = listening_scene(cases[i].reaction);
        assert_between(size_of(scene, 0, 0.8) - 1, cases[i].low_note - 0.15, cases[i].low_note + 0.15);
        assert_between(size_of(scene, 0, 2.3) - 1, cases[i].high_note - 0.15, cases[i].high_note + 0.15);
        assert_size(scene, 0.4, 1);
        assert_size(scene, 8, 1);
        assert_true(mote_scene_set(scene, "audio_start", "1.5", NULL));
        assert_between(size_of(scene, 0, 0.8) - 1, cases[i].high_note - 0.15, cases[i].high_note + 0.15);
        mote_scene_destroy(scene);
    }
}

static void onsets_are_where_notes_begin(void **state)
{
    (void)state;
    static const double expected[] = {0.5, 2, 3};
    mote_scene *scene = listening_scene("react.0.to=onsets");
    size_t found = 0;
    for (int tick = 1; tick < 100 * SECONDS; tick++)
        if (size_of(scene, 0, tick / 100.0) > size_of(scene, 0, (tick - 1) / 100.0) + 0.05) {
            assert_true(found < 3);
            assert_between(tick / 100.0, expected[found % 3] - 0.001, expected[found % 3] + 0.021);
            found++;
        }
    assert_int_equal(found, 3);
    mote_scene_destroy(scene);
}

static void what_cannot_change_is_refused(void **state)
{
    (void)state;
    assert_refused(CUBE "keys.0.count=5", "cannot change with time");
    assert_refused(CUBE "keys.0.easing=eas", "did you mean \"ease\"");
    assert_refused(CUBE "keys.0.easing=cubic-bezier(2,0,1,1)", "X from 0 to 1");
    assert_refused(CUBE "bodies.0.keys.0.bloom=2", "belongs to the scene");
    assert_refused(CUBE "keys.0.time=2 keys.1.time=1", "keys[1].time: keys must be in order");
    assert_refused(CUBE "keys.0.background=transparent", "transparent");
    assert_refused(CUBE "react.0.to=beat react.0.point_size=3", "give it a value");
    assert_refused(CUBE "react.0.size=3", "set \"audio\"");
    assert_refused(CUBE "keys.0.camera.zoom=2 camera.keys.0.zoom=3", "both");
    assert_refused(CUBE "size=2b", "expected a number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_keyed_frame_is_the_frame_with_that_value),
        cmocka_unit_test(an_easing_is_the_way_into_its_key),
        cmocka_unit_test(each_option_has_its_own_keys),
        cmocka_unit_test(a_loop_returns_to_its_first_key),
        cmocka_unit_test(an_inner_place_wins),
        cmocka_unit_test(keys_can_light_an_unlit_body),
        cmocka_unit_test(times_can_be_in_beats),
        cmocka_unit_test(an_option_follows_a_band),
        cmocka_unit_test(onsets_are_where_notes_begin),
        cmocka_unit_test(what_cannot_change_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
