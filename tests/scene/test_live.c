/* A scene that was changed while it ran is the scene that would have been made. */
#include "base/maths.h"
#include "base/words.h"
#include "script/options.h"
#include "support/scenes.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 48, VALUES_TRIED = 3 };

/* Under a sanitizer, making a scene is slow, so a sample of the options is tried. */
#ifdef MOTE_SCALAR
enum { STRIDE = 11 };
#else
enum { STRIDE = 1 };
#endif

static const mote_mesh triangle = {
    .vertex_count = 3, .positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, .triangle_count = 1};

static const mote_mesh dots = {.vertex_count = 3, .positions = (const float[]){0, 0, 1, 1, 0, 0, 0, 2, 0}};

static mote_script *script_of(const char *options)
{
    static const uint8_t red[] = {200, 30, 0, 255}, yellow[] = {200, 180, 0, 255};
    mote_error error;
    mote_script *script = mote_script_create(NULL, &error);
    assert_ok(script && mote_script_add_mesh(script, "mine", &triangle, &error) &&
                  mote_script_add_mesh(script, "dots", &dots, &error) &&
                  mote_script_add_image(script, "red", &(mote_image){1, 1, red}, &error) &&
                  mote_script_add_image(script, "yellow", &(mote_image){1, 1, yellow}, &error) &&
                  test_set_all(script, options, &error),
              error);
    return script;
}

static mote_scene *scene_of(const char *options)
{
    mote_error error;
    mote_script *script = script_of(options);
    mote_scene *scene = mote_scene_create(script, NULL, &error);
    mote_script_destroy(script);
    assert_ok(scene, error);
    return scene;
}

static uint32_t hash_of_frames(const mote_scene *scene)
{
    static const double times[] = {0.3, 2.1, 4.9};
    uint32_t hash = 0;
    for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
        const test_picture picture =
            test_draw(NULL, scene, (mote_view){.time = times[i], .width = SIDE, .height = SIDE});
        for (size_t k = 0; k < 4 * SIDE * SIDE; k++)
            hash = mote_hash(hash + picture.rgba[k] + 1);
        free(picture.rgba);
    }
    return hash;
}

/* The option's nth value to try; false after the last. */
static bool value_for(const mote_option *option, int n, char *out, size_t size)
{
    static const double numbers[VALUES_TRIED] = {0, 0.6, 2};
    static const char *const colors[VALUES_TRIED] = {"#fff", "#203080", "#e04010"};
    int length = 0;
    const char *word =
        mote_word_at(option->type == MOTE_TYPE_FLAG ? "true|false|" : option->choices, n, &length);
    const double number = MOTE_CLAMP(numbers[n % VALUES_TRIED], option->low, option->high);
    switch (option->type) {
    case MOTE_TYPE_FLAG:
    case MOTE_TYPE_CHOICE:
    case MOTE_TYPE_EFFECT: return word && snprintf(out, size, "%.*s", length, word);
    case MOTE_TYPE_COLOR:
    case MOTE_TYPE_COLORS:
        return n < VALUES_TRIED
                   ? snprintf(out, size, "%s", colors[n])
                   : n == VALUES_TRIED &&
                         snprintf(out, size, "%.*s", (int)strcspn(option->choices, "|"), option->choices);
    case MOTE_TYPE_TEXT:
    case MOTE_TYPE_FILE: return n < 2 && snprintf(out, size, "%s", n ? "mine" : "yellow");
    case MOTE_TYPE_PARAMS: return false;
    case MOTE_TYPE_VECTOR: return n < VALUES_TRIED && snprintf(out, size, "%g,0.3,%g", number, number);
    case MOTE_TYPE_WHOLE: return n < VALUES_TRIED && snprintf(out, size, "%g", ceil(number) + n);
    default: return n < VALUES_TRIED && snprintf(out, size, "%g", number);
    }
}

/* Returns whether the scene took the change. */
static bool check_change(mote_scene *live, const char *start, uint32_t unchanged, const char *key,
                         const char *value)
{
    mote_scene *fresh = NULL;
    const bool taken = mote_scene_set(live, key, value, NULL);
    if (taken) {
        char options[512];
        snprintf(options, sizeof options, "%s %s=%s", start, key, value);
        fresh = scene_of(options);
    }
    if (hash_of_frames(live) != (taken ? hash_of_frames(fresh) : unchanged))
        fail_msg("%s=%s on a live scene of \"%s\" is not as %s", key, value, start,
                 taken ? "a fresh one" : "it was");
    mote_scene_destroy(fresh);
    return taken;
}

static bool is_valid(const char *start, const char *key, const char *value)
{
    mote_script *script = script_of(start);
    mote_scene *scene =
        mote_script_set(script, key, value, NULL) ? mote_scene_create(script, NULL, NULL) : NULL;
    const bool valid = scene;
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    return valid;
}

static void a_live_change_of_any_option_equals_a_fresh_scene(void **state)
{
    (void)state;
    static const char *const starts[] = {
        "count=60 shapes.0=mine shapes.1=dots point_size=60 sprite_image=red",
        "count=60 effect=crumble bodies.0.shape=dots bodies.1.shape=dots bodies.1.color=#0af "
        "floor.style=none"};
    unsigned taken = 0;
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        mote_scene *scene = scene_of(starts[i]);
        const uint32_t unchanged = hash_of_frames(scene);
        for (size_t id = i % STRIDE; id < MOTE_OPTION_COUNT; id += STRIDE) {
            const mote_option *option = &mote_option_table[id];
            char value[64];
            for (int n = 0; value_for(option, n, value, sizeof value); n++) {
                const bool is_taken = check_change(scene, starts[i], unchanged, option->key, value);
                if (!is_taken && option->invalidates == MOTE_INVALIDATES_NOTHING &&
                    is_valid(starts[i], option->key, value))
                    fail_msg("the table says that %s is live, but %s was refused", option->key, value);
                if (is_taken) {
                    taken++;
                    mote_scene_destroy(scene);
                    scene = scene_of(starts[i]);
                }
            }
        }
        mote_scene_destroy(scene);
    }
    assert_true(taken > 2 * MOTE_OPTION_COUNT / STRIDE);
}

static mote_target *target_for(const mote_scene *scene, const char *shape)
{
    mote_error error;
    float *positions = test_positions(scene, 1);
    const mote_target_desc desc = {
        .shape = shape, .positions = positions, .count = mote_scene_particle_count(scene, 0)};
    mote_target *target = mote_target_create(mote_scene_script(scene), &desc, &error);
    free(positions);
    assert_ok(target, error);
    return target;
}

static void a_change_that_is_none_moves_nothing_after_a_retarget(void **state)
{
    (void)state;
    mote_scene *scene =
        scene_of("count=300 bodies.0.shape=shape:figure bodies.1.shape=shape:figure floor.style=grid");
    const mote_retarget_desc desc = {
        .time = 1, .options = "font=Serif", .target = target_for(scene, "shape:cube")};
    assert_true(mote_scene_retarget(scene, &desc, NULL));
    const uint32_t before = hash_of_frames(scene);
    assert_true(mote_scene_set(scene, "seed", "0", NULL));
    assert_int_equal(hash_of_frames(scene), before);
    assert_false(mote_scene_retarget(scene, NULL, NULL) ||
                 mote_target_create(mote_scene_script(scene), NULL, NULL));
    mote_scene_destroy(scene);
}

static void a_target_may_be_an_added_mesh_and_its_name_gives_it_no_colour(void **state)
{
    (void)state;
    uint32_t hashes[2];
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "other" : "mine";
        mote_script *script = script_of("count=300 shape=shape:cube");
        assert_true(mote_script_add_mesh(script, name, &triangle, NULL));
        mote_scene *scene = mote_scene_create(script, NULL, NULL);
        mote_script_destroy(script);
        assert_true(mote_scene_retarget(
            scene, &(mote_retarget_desc){.time = 1, .target = target_for(scene, name)}, NULL));
        hashes[i] = hash_of_frames(scene);
        mote_scene_destroy(scene);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void the_automatic_camera_fills_the_picture_at_any_scale(void **state)
{
    (void)state;
    size_t lit[2];
    for (int i = 0; i < 2; i++) {
        mote_scene *scene = test_scene("count=3000 shape=shape:torus static=true background=black scale=%s",
                                       i ? "0.01" : "1");
        lit[i] = test_light_of(test_draw(NULL, scene, (mote_view){.width = 96, .height = 96})).lit;
        mote_scene_destroy(scene);
    }
    assert_between((double)lit[1] / (double)lit[0], 0.9, 1.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_live_change_of_any_option_equals_a_fresh_scene),
        cmocka_unit_test(a_change_that_is_none_moves_nothing_after_a_retarget),
        cmocka_unit_test(a_target_may_be_an_added_mesh_and_its_name_gives_it_no_colour),
        cmocka_unit_test(the_automatic_camera_fills_the_picture_at_any_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
