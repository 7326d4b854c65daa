/* Users' effects in scenes, through the public calls. */
#include "plan/scene.h"
#include "support/scenes.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64 };

static const char shapes[] = "count=700 shapes.0=shape:knot shapes.1=shape:cube";
static const char leap[] =
    "#pragma options duration=2 spread=0\n"
    "uniform float lift = 0.4; uniform vec3 aside;\n"
    "void move(inout Particle p) { p.position += (vec3(0, lift, 0) + aside) * p.flight; }";
static const char lifts_off[] = "uniform float up = 1.0;\n"
                                "void place(inout Particle p) { p.position.y += up; }\n"
                                "void move(inout Particle p) {}";

/* The text is named own.glsl. */
static mote_scene *try_scene(const mote_host *host, const char *text, const char *options, mote_error *error)
{
    mote_script *script = mote_script_create(host, error);
    mote_scene *scene = script && mote_script_add_effect(script, "own.glsl", text, strlen(text), error) &&
                                test_set_all(script, shapes, error) && test_set_all(script, options, error)
                            ? mote_scene_create(script, NULL, error)
                            : NULL;
    mote_script_destroy(script);
    return scene;
}

static mote_scene *scene_of(const char *text, const char *options)
{
    mote_error error;
    mote_scene *scene = try_scene(NULL, text, options, &error);
    assert_ok(scene, error);
    return scene;
}

/* Destroys both. */
static bool look_the_same(mote_scene *a, mote_scene *b)
{
    bool same = mote_scene_period(a) == mote_scene_period(b);
    for (int i = 0; i < 12; i++) {
        const mote_view view = {.time = mote_scene_period(a) * i / 12, .width = SIDE, .height = SIDE};
        const test_picture first = test_draw(NULL, a, view), second = test_draw(NULL, b, view);
        same &= memcmp(first.rgba, second.rgba, 4 * SIDE * SIDE) == 0;
        free(first.rgba);
        free(second.rgba);
    }
    mote_scene_destroy(a);
    mote_scene_destroy(b);
    return same;
}

static vec3 mean_at(const mote_scene *scene, double time)
{
    float *positions = test_positions(scene, time);
    const size_t count = mote_scene_particle_count(scene, 0);
    vec3 sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = add(sum, mote_vec3(positions + 3 * i));
    free(positions);
    return scale(sum, 1 / (float)count);
}

static double halfway(const mote_scene *scene)
{
    const mote_span span = mote_scene_transition(scene, 0);
    return span.start + span.duration / 2;
}

static void a_built_in_loaded_as_a_file_gives_the_same_bytes(void **state)
{
    (void)state;
    /* A hold is a gap between steps, not a step. */
    for (const mote_effect *effect = mote_effects + MOTE_EFFECT_hold + 1;
         effect < mote_effects + MOTE_EFFECT_COUNT; effect++) {
        static char text[MOTE_LONGEST_EFFECT];
        char name[128];
        snprintf(name, sizeof name, "src/motion/effects/%s.glsl", effect->name);
        FILE *file = fopen(name, "rb");
        assert_non_null(file);
        text[fread(text, 1, sizeof text - 1, file)] = 0;
        fclose(file);
        snprintf(name, sizeof name, "effect=%s", effect->name);
        if (!look_the_same(scene_of(text, name), scene_of(text, "effect=own.glsl")))
            fail_msg("%s differs as a file", effect->name);
        if (effect->id == MOTE_EFFECT_morph)
            assert_true(look_the_same(scene_of(text, "preset=plain"),
                                      scene_of(text, "preset=plain effect=own.glsl")));
    }
}

static void params_change_live_and_inner_places_win(void **state)
{
    (void)state;
    mote_error error;
    mote_scene *scene = scene_of(leap, "effect=own.glsl");
    assert_between(mote_scene_transition(scene, 0).duration, 2, 2);
    const vec3 before = mean_at(scene, halfway(scene));
    assert_ok(mote_scene_set(scene, "param.lift", "1", &error) &&
                  mote_scene_set(scene, "param.aside", "#f00", &error),
              error);
    assert_between(mean_at(scene, halfway(scene)).y - before.y, 0.599, 0.601);
    assert_between(mean_at(scene, halfway(scene)).x - before.x, 0.999, 1.001);
    assert_true(look_the_same(
        scene, scene_of(leap, "effect=own.glsl param.lift=9 param.aside=1,0,0 bodies.0.param.lift=1")));

    scene = scene_of(lifts_off, "effect=own.glsl");
    assert_ok(mote_scene_set(scene, "param.up", "0.3", &error), error);
    assert_true(look_the_same(scene, scene_of(lifts_off, "effect=own.glsl param.up=0.3")));
}

static void it_leaves_a_shape_and_comes_back(void **state)
{
    (void)state;
    mote_scene *scene = scene_of(lifts_off, "effect=own.glsl rest=1");
    const mote_span out = mote_scene_transition(scene, 0);
    assert_between(mean_at(scene, out.start + out.duration + 0.5).y - mean_at(scene, 0).y, 0.999, 1.001);
    assert_between(test_largest_move_between(scene, 0, mote_scene_period(scene) - 0.01), 0, 1e-4);
    mote_scene_destroy(scene);
}

static void it_interrupts_and_is_replaced_while_it_runs(void **state)
{
    (void)state;
    mote_error error;
    mote_scene *scene = test_scene("%s", shapes);
    const mote_retarget_desc desc = {.time = 2, .effect = "later.glsl", .options = "param.lift=2"};
    assert_false(mote_scene_retarget(scene, &desc, &error));
    assert_non_null(strstr(error.message, "later.glsl"));
    float *before = test_positions(scene, 2);
    assert_ok(mote_scene_add_effect(scene, "later.glsl", leap, strlen(leap), &error) &&
                  mote_scene_retarget(scene, &desc, &error),
              error);
    float *after = test_positions(scene, 2);
    assert_between(test_largest_move(before, after, 700), 0, 1e-3);
    const float high = mean_at(scene, 3).y;
    assert_ok(mote_scene_set(scene, "param.lift", "0.5", &error), error);
    assert_between(high - mean_at(scene, 3).y, 1.499, 1.501);
    assert_false(mote_scene_add_effect(scene, "later.glsl", "void", 4, &error));
    static const char still[] = "uniform float lift; void move(inout Particle p) {}";
    assert_ok(mote_scene_add_effect(scene, "later.glsl", still, strlen(still), &error), error);
    assert_between(high - mean_at(scene, 3).y, 1.999, 2.001);
    free(before);
    free(after);
    mote_scene_destroy(scene);
}

static test_light light_with(const char *shade)
{
    char text[200];
    snprintf(text, sizeof text, "void move(inout Particle p) {} void shade(inout Particle p) { %s }", shade);
    mote_scene *scene = scene_of(text, "effect=own.glsl background=black bloom=0 color=white");
    const test_light light = test_light_of(
        test_draw(NULL, scene, (mote_view){.time = halfway(scene), .width = 160, .height = 160}));
    mote_scene_destroy(scene);
    return light;
}

static void shade_changes_colour_size_and_opacity(void **state)
{
    (void)state;
    const test_light usual = light_with("");
    assert_between(light_with("p.color.gb = vec2(0);").total / usual.total, 0.15, 0.7);
    assert_between((double)light_with("p.size = 3.0;").lit / (double)usual.lit, 1.3, 9);
    assert_int_equal(light_with("p.opacity = 0.0;").lit, 0);
    assert_true(light_with("p.color /= 0.0; p.size = sqrt(-p.size); p.opacity = 1e30;").total == usual.total);
}

static void a_nan_harms_no_other_particle(void **state)
{
    (void)state;
    mote_scene *spoilt =
        scene_of("void place(inout Particle p) { p.position.y += random(p, 0) < 0.1 ? sqrt(-1.0) : 1.0; }\n"
                 "void move(inout Particle p) { if (random(p, 1) < 0.1) p.blend = log(-p.blend); }",
                 "effect=own.glsl");
    mote_scene *sound =
        scene_of("void place(inout Particle p) { p.position.y += random(p, 0) < 0.1 ? 0.0 : 1.0; }\n"
                 "void move(inout Particle p) {}",
                 "effect=own.glsl");
    assert_true(look_the_same(spoilt, sound));
}

static void wrong_options_say_why(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {leap, "param.lfit=1", "param.lfit: own.glsl has no uniform of this name; did you mean \"lift\"?"},
        {leap, "param.aside=1,2", "param.aside: expected 3 numbers, not 2"},
        {leap, "param.lift=high", "param.lift: expected up to four numbers"},
        {leap, "param.=1", "expected the name of a uniform"},
        {leap, "effect=other.glsl", "other.glsl: no effect of this name"},
        {leap, "effect=own.frag", "ends in .glsl"},
        {"\n#pragma options sprad=0\nvoid move(inout Particle p) {}", "",
         "own.glsl:2: sprad: unknown option"},
        {"#pragma options shape=secret.obj\nvoid move(inout Particle p) {}", "",
         "own.glsl:1: an effect cannot set shape"},
        {"#pragma partner morph\nvoid move(inout Particle p) {}", "",
         "own.glsl:1: this must be an effect that leaves"},
    };
    for (size_t i = 0; i < MOTE_COUNT_OF(cases); i++) {
        mote_error error = {0};
        if (try_scene(NULL, cases[i][0], cases[i][1], &error) || !strstr(error.message, cases[i][2]))
            fail_msg("%s said \"%s\"", cases[i][1], error.message);
    }
}

static bool make_and_change(const mote_host *host, void *context, mote_error *error)
{
    (void)context;
    mote_scene *scene = try_scene(host, lifts_off, "count=20 effect=own.glsl", error);
    const bool done = scene && mote_scene_add_effect(scene, "own.glsl", leap, strlen(leap), error);
    mote_scene_destroy(scene);
    return done;
}

static void running_out_of_memory_is_reported(void **state)
{
    (void)state;
    test_each_allocation_failing(make_and_change, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_built_in_loaded_as_a_file_gives_the_same_bytes),
        cmocka_unit_test(params_change_live_and_inner_places_win),
        cmocka_unit_test(it_leaves_a_shape_and_comes_back),
        cmocka_unit_test(it_interrupts_and_is_replaced_while_it_runs),
        cmocka_unit_test(shade_changes_colour_size_and_opacity),
        cmocka_unit_test(a_nan_harms_no_other_particle),
        cmocka_unit_test(wrong_options_say_why),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
