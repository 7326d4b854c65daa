/* The public calls that no other test reaches, and the sizes that programs are compiled with. */
#include "bake/bake.h"
#include "support/scenes.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A new field comes out of a struct's reserved room. If one of these must change, so must MOTEFX_ABI. */
static void structs_keep_their_sizes(void **state)
{
    (void)state;
    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(sizeof(mote_error), 512);
    assert_int_equal(sizeof(mote_host), 112);
    assert_int_equal(sizeof(mote_image), 16);
    assert_int_equal(sizeof(mote_part), 200);
    assert_int_equal(sizeof(mote_mesh), 200);
    assert_int_equal(sizeof(mote_sound), 40);
    assert_int_equal(sizeof(mote_loader_desc), 96);
    assert_int_equal(sizeof(mote_scene_desc), 72);
    assert_int_equal(sizeof(mote_particles), 80);
    assert_int_equal(sizeof(mote_particle_details), 96);
    assert_int_equal(sizeof(mote_target_desc), 104);
    assert_int_equal(sizeof(mote_retarget_desc), 88);
    assert_int_equal(sizeof(mote_pose_desc), 96);
    assert_int_equal(sizeof(mote_pixels), 56);
    assert_int_equal(sizeof(mote_deep_pixels), 96);
    assert_int_equal(sizeof(mote_view), 112);
}

static void defaults_draw_something(void **state)
{
    (void)state;
    mote_part part = mote_part_defaults();
    part.triangle_count = 1;
    mote_mesh mesh = mote_mesh_defaults();
    mesh.positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0};
    mesh.vertex_count = 3;
    mesh.triangle_count = mesh.part_count = 1;
    mesh.parts = &part;
    mote_scene *scene = test_scene_with(NULL, &mesh, "shape=mine count=2k static=true background=black");
    assert_true(test_light_of(test_draw(NULL, scene, mote_view_defaults())).lit > 1000);
    mote_scene_destroy(scene);
}

static void an_option_reads_back_as_it_applies(void **state)
{
    (void)state;
    static const char own[] =
        "#pragma options spread=0.125\nuniform vec2 size = vec2(1.5, 2); void move(inout Particle p) {}";
    mote_error error;
    mote_script *script = mote_script_create(NULL, &error);
    assert_ok(
        mote_script_add_effect(script, "own.glsl", own, strlen(own), &error) &&
            test_set_all(
                script,
                "shape=shape:cube count=50 fog=2 crumble.swirl=7 bodies.0.size=3 bodies.0.timeline.0=crumble "
                "bodies.0.timeline.1=own.glsl bodies.1.effect=own.glsl bodies.1.param.size=4 "
                "bodies.1.clones.0.delay=1",
                &error),
        error);
    static const char *const cases[][2] = {{"fog", "2"},
                                           {"period", "auto"},
                                           {"bodies.0.size", "3"},
                                           {"bodies.1.size", "1"},
                                           {"bodies.0.count", "50"},
                                           {"bodies.0.timeline.0", "crumble"},
                                           {"bodies.0.timeline.0.swirl", "7"},
                                           {"crumble.swirl", "7"},
                                           {"bodies.0.timeline.1.spread", "0.125"},
                                           {"bodies.0.timeline.1.param.size", "1.5,2"},
                                           {"bodies.1.param.size", "4"},
                                           {"bodies[1].clones[0].delay", "1"}};
    char text[16];
    for (size_t i = 0; i < MOTE_COUNT_OF(cases); i++) {
        assert_ok(mote_script_get(script, cases[i][0], text, sizeof text, &error), error);
        assert_string_equal(text, cases[i][1]);
    }
    mote_scene *scene = mote_scene_create(script, NULL, &error);
    assert_ok(scene && mote_script_get(mote_scene_script(scene), "bodies.0.timeline.0.duration", text,
                                       sizeof text, &error),
              error);
    assert_true(strtod(text, NULL) == scene->bodies->steps->options.duration[0]);
    assert_false(mote_script_get(script, "bodies.2.size", text, sizeof text, &error) ||
                 mote_script_get(script, "fgo", text, sizeof text, &error) ||
                 mote_script_get(script, "param.size", text, sizeof text, &error) ||
                 mote_script_get(script, "period", text, 4, &error));
    assert_int_equal(mote_node_count(script->root.lists[MOTE_LIST_BODIES]), 2);
    assert_ok(mote_script_set(script, "preset", "plain", &error) &&
                  mote_script_get(script, "blend", text, sizeof text, &error),
              error);
    assert_string_equal(text, "additive");
    mote_scene_destroy(scene);
    mote_script_destroy(script);
}

static bool give_mesh(void *calls, const char *name, mote_mesh *out, mote_error *error)
{
    static const float points[] = {0, 0, 0, 1, 1, 0, 0, 1, 1};
    ++*(int *)calls;
    if (strcmp(name, "locked") == 0)
        *error = (mote_error){MOTE_ERROR_IO, "not paid for"};
    out->positions = points;
    out->vertex_count = 3;
    return strcmp(name, "points") == 0;
}

static bool give_image(void *calls, const char *name, mote_image *out, mote_error *error)
{
    static const uint8_t red[] = {255, 0, 0, 255};
    (void)name, (void)error;
    *out = (mote_image){1, 1, red};
    return ++*(int *)calls;
}

static bool give_sound(void *calls, const char *name, mote_sound *out, mote_error *error)
{
    static const float silence[4800];
    (void)name, (void)error;
    out->samples = silence;
    out->frame_count = MOTE_COUNT_OF(silence);
    return ++*(int *)calls;
}

static bool give_effect(void *calls, const char *name, const char **text, size_t *size, mote_error *error)
{
    (void)name, (void)error;
    *text = "void move(inout Particle p) {}";
    *size = strlen(*text);
    return ++*(int *)calls;
}

static bool loads(const mote_loader *loader, const char *options, mote_error *error)
{
    mote_script *script = mote_script_create(NULL, error);
    mote_scene *scene = test_set_all(script, options, error)
                            ? mote_scene_create(script, &(mote_scene_desc){.loader = loader}, error)
                            : NULL;
    const bool done = scene;
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    return done;
}

static void a_loader_of_ones_own_is_asked_and_then_its_fallback(void **state)
{
    (void)state;
    int inner_calls = 0, outer_calls = 0;
    mote_error error;
    mote_loader *inner = mote_loader_create(
        NULL,
        &(mote_loader_desc){
            .image = give_image, .sound = give_sound, .effect = give_effect, .user = &inner_calls},
        &error);
    mote_loader *outer = mote_loader_create(
        NULL, &(mote_loader_desc){.mesh = give_mesh, .user = &outer_calls, .fallback = inner}, &error);
    assert_ok(loads(outer, "count=9 shape=points sprite_image=dot effect=own.glsl audio=tune react.0.size=2",
                    &error),
              error);
    assert_true(outer_calls >= 1 && inner_calls == 3);
    assert_false(loads(outer, "shape=locked", &error));
    assert_non_null(strstr(error.message, "locked: not paid for"));
    assert_false(loads(outer, "shape=other", &error));
    assert_non_null(strstr(error.message, "other: the loader does not know"));
    mote_loader_destroy(outer);
    mote_loader_destroy(inner);
}

static void a_baked_scene_loads_from_memory(void **state)
{
    (void)state;
    static uint8_t bytes[1 << 16];
    FILE *file = fopen("tests/bake/version-1.mote", "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    mote_error error;
    assert_null(mote_scene_from_baked(NULL, bytes, size - 1, NULL, &error));
    mote_scene *scene = mote_scene_from_baked(NULL, bytes, size, NULL, &error);
    memset(bytes, 0, size);
    assert_ok(scene && mote_scene_set(scene, "background", "black", &error), error);
    assert_true(test_light_of(test_draw(NULL, scene, (mote_view){.width = 64, .height = 64})).lit > 50);
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(structs_keep_their_sizes),
        cmocka_unit_test(defaults_draw_something),
        cmocka_unit_test(an_option_reads_back_as_it_applies),
        cmocka_unit_test(a_loader_of_ones_own_is_asked_and_then_its_fallback),
        cmocka_unit_test(a_baked_scene_loads_from_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
