/* Colour that changes with no new particles, and steps that use every option they accept. */
#include "base/maths.h"
#include "base/words.h"
#include "script/options.h"
#include "support/scenes.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 200, SIDE = 40 };
#define CUBE "count=200 shape=shape:cube "

typedef struct colors {
    uint8_t rgba[COUNT][4];
} colors;

static colors colors_at(const mote_scene *scene, double time)
{
    colors out;
    assert_true(
        mote_scene_evaluate(scene, 0, time, &(mote_particles){.count = COUNT, .colors = *out.rgba}, NULL));
    return out;
}

static void assert_color(const mote_scene *scene, double time, int red, int green, int blue)
{
    const colors found = colors_at(scene, time);
    for (int i = 0; i < COUNT; i++)
        if (abs(found.rgba[i][0] - red) + abs(found.rgba[i][1] - green) + abs(found.rgba[i][2] - blue) > 3)
            fail_msg("at %g s: %d,%d,%d", time, found.rgba[i][0], found.rgba[i][1], found.rgba[i][2]);
}

static int largest_change(colors a, colors b)
{
    int largest = 0;
    for (int i = 0; i < COUNT; i++)
        for (int k = 0; k < 3; k++)
            largest = MOTE_MAX(largest, abs(a.rgba[i][k] - b.rgba[i][k]));
    return largest;
}

static void any_colour_can_be_set_on_a_live_scene(void **state)
{
    (void)state;
    static const char *const values[] = {"#f80", "red,blue", "#000,#f00,#0f0,#00f,#ff0,#0ff,#fff", "model"};
    mote_scene *live = test_scene(CUBE "effect=crumble lead=1");
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        mote_scene *fresh = test_scene(CUBE "effect=crumble lead=1 color=%s", values[i]);
        assert_true(mote_scene_set(live, "color", values[i], NULL));
        for (int time = 0; time < 12; time++) {
            assert_int_equal(largest_change(colors_at(live, time), colors_at(fresh, time)), 0);
            /* Each grain keeps its colour all the way to the heap and back. */
            assert_true(largest_change(colors_at(live, time), colors_at(live, 0)) <= 2);
        }
        mote_scene_destroy(fresh);
    }
    mote_scene_destroy(live);
}

static void a_gradient_goes_through_its_stops(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(CUBE "static=true gradient=x color=#000,#f00,#000,#f00,#000,#f00,#000");
    float *positions = test_positions(scene, 0);
    const colors found = colors_at(scene, 0);
    for (int i = 0; i < COUNT; i++)
        assert_between(found.rgba[i][0] - 255 * fabs(remainder(6 * (positions[3 * i] + 0.5), 2)), -1, 1);
    free(positions);
    mote_scene_destroy(scene);
}

static void keys_fade_to_and_from_the_models_colours(void **state)
{
    (void)state;
    mote_scene *plain = test_scene(CUBE "static=true");
    mote_scene *keyed = test_scene(CUBE "static=true loop=false color=blue keys.0.color=model keys.1.time=2 "
                                        "keys.1.color=#000 keys.2.time=4 keys.2.color=red,red");
    colors half = colors_at(plain, 0);
    assert_int_equal(largest_change(half, colors_at(keyed, 0)), 0);
    for (int i = 0; i < 4 * COUNT; i++)
        half.rgba[i / 4][i % 4] /= 2;
    assert_true(largest_change(half, colors_at(keyed, 1)) <= 1);
    assert_color(keyed, 3, 128, 0, 0);
    mote_scene_destroy(plain);
    mote_scene_destroy(keyed);
}

static void a_hold_changes_colour_without_moving(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(CUBE "color=red period=20 timeline.0=hold timeline.0.color=blue,blue "
                                        "timeline.0.duration=2 timeline.1=explode timeline.1.duration=1 "
                                        "timeline.2=explode timeline.2.reverse=true timeline.2.duration=1 "
                                        "timeline.3=hold timeline.3.duration=10");
    assert_true(test_largest_move_between(scene, 0, 1) == 0);
    assert_color(scene, 1, 128, 0, 128);
    assert_color(scene, 3, 0, 0, 255);
    assert_color(scene, 13, 0, 0, 255);
    assert_color(scene, 19, 255, 0, 0);
    mote_scene_destroy(scene);
}

static void a_retarget_keeps_the_colour_that_was_set(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(CUBE "color=red effect=explode lead=0");
    assert_true(mote_scene_set(scene, "color", "lime", NULL) &&
                mote_scene_retarget(scene, &(mote_retarget_desc){.time = 1}, NULL));
    assert_color(scene, 1.1, 0, 255, 0);
    assert_color(scene, 50, 0, 255, 0);
    assert_true(mote_scene_set(scene, "color", "blue", NULL));
    assert_color(scene, 1.1, 0, 0, 255);
    assert_color(scene, 50, 0, 0, 255);
    mote_scene_destroy(scene);
}

static mote_scene *try_scene(const char *options, mote_error *error)
{
    static const char lift[] =
        "uniform float lift = 1.0;\nuniform vec3 push = vec3(0.0);\n"
        "void move(inout Particle p) { p.position = p.from + push + vec3(0.0, lift, 0.0); }\n";
    static const uint8_t pixels[] = {0, 0, 0, 255, 255, 90, 0, 255};
    mote_script *script = mote_script_create(NULL, error);
    mote_scene *scene = mote_script_add_image(script, "ramp", &(mote_image){2, 1, pixels}, error) &&
                                (!strstr(options, "lift") ||
                                 mote_script_add_effect(script, "lift.glsl", lift, strlen(lift), error)) &&
                                test_set_all(script, options, error)
                            ? mote_scene_create(script, NULL, error)
                            : NULL;
    mote_script_destroy(script);
    return scene;
}

static void an_effects_uniforms_follow_keys_and_the_beat(void **state)
{
    (void)state;
    mote_error error;
    mote_scene *scene = try_scene(CUBE "loop=false timeline.0=lift.glsl timeline.0.duration=9 turbulence=0 "
                                       "keys.0.time=4 keys.0.param.lift=3 keys.0.easing=linear "
                                       "bpm=20 react.0.to=beat react.0.decay=0.1 react.0.param.push=5,0,0",
                                  &error);
    assert_ok(scene, error);
    assert_between(test_largest_move_between(scene, 0, 2), 1.999, 2.001);
    assert_between(test_largest_move_between(scene, 5, 6), 4.999, 5.001);
    mote_scene_destroy(scene);
}

enum { FRAMES = 5 };

typedef struct shot {
    double period;
    uint32_t hashes[FRAMES];
} shot;

static uint32_t hash_of_frame(const mote_scene *scene, int frame)
{
    static const double times[FRAMES] = {1.1, 0.3, 1.9, 2.7, 4.3};
    const test_picture picture =
        test_draw(NULL, scene, (mote_view){.time = times[frame], .width = SIDE, .height = SIDE});
    uint32_t hash = 0;
    for (size_t k = 0; k < 4 * SIDE * SIDE; k++)
        hash = mote_hash(hash + picture.rgba[k] + 1);
    free(picture.rgba);
    return hash;
}

static shot shot_of(const char *options)
{
    mote_error error;
    mote_scene *scene = try_scene(options, &error);
    assert_ok(scene, error);
    shot out = {.period = mote_scene_period(scene)};
    for (int frame = 0; frame < FRAMES; frame++)
        out.hashes[frame] = hash_of_frame(scene, frame);
    mote_scene_destroy(scene);
    return out;
}

static bool differs(const mote_scene *scene, shot other)
{
    bool same = mote_scene_period(scene) == other.period;
    for (int frame = 0; same && frame < FRAMES; frame++)
        same = hash_of_frame(scene, frame) == other.hashes[frame];
    return !same;
}

/* The option's nth value to try; false after the last. */
static bool value_for(const mote_option *option, int n, char *out, size_t size)
{
    static const double numbers[] = {0.35, 3, 40};
    int length = 0;
    const char *word =
        mote_word_at(option->type == MOTE_TYPE_FLAG ? "true|false|" : option->choices, n, &length);
    const double number = MOTE_CLAMP(numbers[n % 3], option->low, option->high);
    switch (option->type) {
    case MOTE_TYPE_FLAG:
    case MOTE_TYPE_CHOICE:
    case MOTE_TYPE_EFFECT: return word && snprintf(out, size, "%.*s", length, word);
    case MOTE_TYPE_COLOR:
    case MOTE_TYPE_COLORS: return !n && snprintf(out, size, "#3070e0");
    case MOTE_TYPE_TEXT:
    case MOTE_TYPE_FILE: return n < 2 && snprintf(out, size, "%s", n ? "shape:torus" : "ramp");
    case MOTE_TYPE_VECTOR: return n < 3 && snprintf(out, size, "%g,0.3,%g", number, number);
    default:
        return n < 3 && snprintf(out, size, "%g", option->type == MOTE_TYPE_WHOLE ? ceil(number) : number);
    }
}

/* Whether some value changes the shot, or with `may_refuse`, none is taken. */
static bool is_heeded(const char *base, shot unchanged, const char *prefix, mote_option_id id,
                      mote_place place, bool may_refuse)
{
    char value[64], options[2048];
    bool taken = false;
    for (int n = 0; value_for(&mote_option_table[id], n, value, sizeof value); n++) {
        snprintf(options, sizeof options, "%s %s%s=%s", base, prefix, mote_option_key_in(id, place), value);
        mote_scene *scene = try_scene(options, NULL);
        const bool changed = scene && differs(scene, unchanged);
        taken |= scene != NULL;
        mote_scene_destroy(scene);
        if (changed)
            return true;
    }
    return may_refuse && !taken;
}

static void a_hold_uses_or_refuses_every_option(void **state)
{
    (void)state;
    const char *base = CUBE "loop=false timeline.0=hold timeline.1=explode";
    const shot unchanged = shot_of(base);
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        if (mote_option_table[id].scope & MOTE_IN_STEP && id != MOTE_OPTION_param &&
            !is_heeded(base, unchanged, "timeline.0.", id, MOTE_IN_STEP, true))
            fail_msg("a hold accepts %s and ignores it", mote_option_table[id].key);
}

static void each_effect_uses_or_refuses_its_own_options(void **state)
{
    (void)state;
    static const mote_option_id own[] = {MOTE_OPTION_swirl, MOTE_OPTION_reach, MOTE_OPTION_bounce};
    static const char *const effects[] = {"morph",  "crumble", "scatter", "explode", "dissolve",
                                          "vortex", "gather",  "rebuild", "reveal"};
    for (size_t e = 0; e < sizeof effects / sizeof *effects; e++) {
        char base[200];
        snprintf(base, sizeof base,
                 "count=300 shapes.0=shape:cube shapes.1=shape:torus loop=false timeline.0=%s", effects[e]);
        const shot unchanged = shot_of(base);
        for (size_t i = 0; i < sizeof own / sizeof *own; i++)
            if (!is_heeded(base, unchanged, "timeline.0.", own[i], MOTE_IN_STEP, true))
                fail_msg("%s accepts %s and ignores it", effects[e], mote_option_table[own[i]].key);
    }
}

static void every_option_does_something_in_each_of_its_places(void **state)
{
    (void)state;
    /* These need a file, a sound, a pointer or an effect of one's own, and have tests with those. */
    static const char elsewhere[] =
        "up|cleanup|part|animation|pose_time|variant|stagger_image|depth|font|audio|audio_"
        "start|pointer.radius|pointer.wake|pointer.burst|param.name|at_rest|stored|"
        /* And these with shapes that move or shed. */
        "animate|clip.speed|clip.range|clip.blend|clip.root|trail.style|trail.life|trail.wind|trail."
        "turbulence|trail.color|trail.glow|";
    static const char *const scenes[] = {
        ("bodies.0.timeline.0=morph bodies.0.timeline.0.shape=shape:knot bodies.0.timeline.0.duration=1b,4b "
         "floor.style=grid look=glow"),
        ("bodies.0.timeline.0=crumble bodies.0.timeline.0.duration=2 camera.depth_of_field=2 point_size=200 "
         "color=red,blue"),
        ("bodies.0.timeline.0=dissolve bodies.0.timeline.0.stagger=radial layout=column edge.glow=2"),
        "bodies.0.effect=explode lead=0.2 duration=1", "duration=1"};
    static const struct {
        const char *prefix;
        mote_place place;
    } places[] = {{"", MOTE_IN_SCENE},
                  {"bodies.0.", MOTE_IN_BODY},
                  {"bodies.0.clones.0.", MOTE_IN_CLONE},
                  {"bodies.0.timeline.0.", MOTE_IN_STEP}};
    enum { SCENES = sizeof scenes / sizeof *scenes, WITH_TIMELINES = 3 };
    char bases[SCENES][300];
    shot unchanged[SCENES];
    for (int k = 0; k < SCENES; k++) {
        snprintf(bases[k], sizeof *bases, CUBE "%s bodies.0.clones.0.spin=5", scenes[k]);
        unchanged[k] = shot_of(bases[k]);
    }
    unsigned ignored = 0;
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        for (int p = 0; p < 4; p++) {
            const mote_option *option = &mote_option_table[id];
            bool heeded = !(option->scope & places[p].place) ||
                          mote_word_index(elsewhere, option->key, strlen(option->key)) >= 0;
            for (int k = 0; k < (places[p].place == MOTE_IN_STEP ? WITH_TIMELINES : SCENES) && !heeded; k++)
                heeded = is_heeded(bases[k], unchanged[k], places[p].prefix, id, places[p].place, false);
            if (!heeded && ++ignored)
                print_error("%s%s changes none of these scenes\n", places[p].prefix, option->key);
        }
    assert_int_equal(ignored, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_colour_can_be_set_on_a_live_scene),
        cmocka_unit_test(a_gradient_goes_through_its_stops),
        cmocka_unit_test(keys_fade_to_and_from_the_models_colours),
        cmocka_unit_test(a_hold_changes_colour_without_moving),
        cmocka_unit_test(a_retarget_keeps_the_colour_that_was_set),
        cmocka_unit_test(an_effects_uniforms_follow_keys_and_the_beat),
        cmocka_unit_test(a_hold_uses_or_refuses_every_option),
        cmocka_unit_test(each_effect_uses_or_refuses_its_own_options),
        cmocka_unit_test(every_option_does_something_in_each_of_its_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
