/* The OpenGL renderers against the CPU's: on a GPU if there is one, and otherwise on llvmpipe. */
#include "motion/effects.h"
#include "native/headless.h"
#include "render/gl/renderer.h"
#include "support/scenes.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/looks.h"

enum { WIDTH = 203, HEIGHT = 117 };
#define LEAST_PSNR 38

/* Which looks and effects are tried. llvmpipe takes a second for each shader, so there the two renderers
 * share them out. A sanitizer makes that slower still and sees nothing of a shader, so it takes only a
 * sample. */
static int first_case, case_step;

static void choose_cases(mote_headless *headless, mote_gl_method method)
{
    const char *all = getenv("MOTEFX_TEST_ALL"),
               *name = (const char *)mote_headless_renderer(headless)->api.GetString(GL_RENDERER);
    case_step = strstr(name, "llvmpipe") && !(all && *all) ? 2 : 1;
#ifdef MOTE_SCALAR
    case_step = 9;
#endif
    first_case = case_step == 2 && method == MOTE_GL_COMPUTE;
    if (case_step > 1)
        print_message("trying one look and effect in %d\n", case_step);
}

static const mote_mesh one_point = {.vertex_count = 1, .positions = (const float[]){0, 0, 0}};
static double worst_psnr;

static int open_renderer(void **state, mote_gl_method method)
{
    const mote_host host = mote_host_defaults();
    mote_error error;
    *state = mote_headless_open(&host, method, false, &error);
    worst_psnr = INFINITY;
    if (!*state)
        print_error("%s\n", error.message);
    else
        choose_cases(*state, method);
    return !*state;
}

static int open_points(void **state)
{
    return open_renderer(state, MOTE_GL_POINTS);
}

static int open_compute(void **state)
{
    return open_renderer(state, MOTE_GL_COMPUTE);
}

static int close_renderer(void **state)
{
    if (*state)
        print_message("%s: at worst %.1f dB from the CPU\n",
                      mote_headless_renderer(*state)->api.GetString(GL_RENDERER), worst_psnr);
    mote_headless_close(*state);
    return 0;
}

static test_picture draw(mote_headless *headless, const mote_scene *scene, mote_view view)
{
    const size_t size = 4 * (size_t)view.width * view.height;
    const uint8_t *pixels = NULL;
    mote_error error;
    assert_ok(mote_headless_start(headless, scene, &view, &error) &&
                  (pixels = mote_headless_take(headless, &error)),
              error);
    return (test_picture){view.width, view.height, memcpy(malloc(size), pixels, size)};
}

/* The colour of a nearly clear pixel hardly counts. */
static void premultiply(test_picture picture)
{
    for (size_t i = 0; i < 4 * (size_t)picture.width * picture.height; i++)
        picture.rgba[i] =
            i % 4 == 3 ? picture.rgba[i] : (uint8_t)((picture.rgba[i] * picture.rgba[i | 3] + 127) / 255);
}

static void assert_agrees(mote_headless *headless, const mote_scene *scene, mote_view view, const char *name)
{
    const test_picture ours = draw(headless, scene, view), cpu = test_draw(NULL, scene, view);
    premultiply(ours);
    premultiply(cpu);
    const double psnr = test_psnr(ours.rgba, cpu.rgba, 4 * (size_t)view.width * view.height);
    const double light = (test_light_of(ours).total + 1) / (test_light_of(cpu).total + 1);
    worst_psnr = fmin(worst_psnr, psnr);
    if (psnr < LEAST_PSNR || fabs(light - 1) > 0.01)
        fail_msg("%s at %g s: %.1f dB, and %g times the light", name, view.time, psnr, light);
}

static void assert_agrees_at_rest_and_in_flight(mote_headless *headless, const char *options)
{
    mote_scene *scene = test_scene(LOOK_BASE "%s", options);
    const mote_span span = mote_scene_transition(scene, 0);
    mote_view view = {.time = span.start + span.duration / 2, .width = WIDTH, .height = HEIGHT};
    assert_agrees(headless, scene, view, options);
    view.time = span.start + span.duration + 0.2;
    assert_agrees(headless, scene, view, options);
    mote_scene_destroy(scene);
}

static void every_look_agrees(void **state)
{
    for (int look = first_case; look < LOOK_COUNT; look += case_step)
        assert_agrees_at_rest_and_in_flight(*state, every_look[look]);
}

static void every_effect_agrees(void **state)
{
    for (int effect = first_case; effect < MOTE_EFFECT_COUNT; effect += case_step) {
        char options[64];
        snprintf(options, sizeof options, "effect=%s", mote_effects[effect].name);
        assert_agrees_at_rest_and_in_flight(*state, options);
    }
}

static void a_retarget_and_the_pointer_agree(void **state)
{
    mote_scene *scene = test_scene(LOOK_BASE);
    mote_pointer pointer = {0};
    for (int frame = 0; frame < 30; frame++)
        mote_pointer_update(&pointer, true, 0.4f + 0.005f * (float)frame, 0.5f, frame / 60.0);
    assert_true(mote_scene_retarget(scene, &(mote_retarget_desc){.time = 2, .effect = "crumble"}, NULL));
    assert_agrees(*state, scene,
                  (mote_view){.time = 2.5, .width = WIDTH, .height = HEIGHT, .pointer = &pointer},
                  "retarget");
    mote_scene_destroy(scene);
    scene = test_scene(LOOK_BASE " at_rest=source");
    assert_agrees(*state, scene, (mote_view){.width = WIDTH, .height = HEIGHT, .pointer = &pointer},
                  "pushed source");
    mote_scene_destroy(scene);
}

/* The frames that it remembers are a ring, which this goes round. */
static void a_mesh_that_the_caller_moves_agrees(void **state)
{
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const mote_mesh mesh = {
        .vertex_count = 3, .positions = corners, .triangle_count = 1, .deformed_count = 3};
    mote_scene *scene = test_scene_with(NULL, &mesh, "shape=mine animate=true count=4000 effect=hold shed=1");
    for (int frame = 0; frame < 140; frame++) {
        const float moved[] = {0, 0, 0, 1, 0, 0, 0.4f * sinf((float)frame / 5), 1, 0};
        const mote_view view = {.time = frame / 25.0, .width = WIDTH, .height = HEIGHT};
        assert_true(mote_scene_pose(
            scene, &(mote_pose_desc){.time = view.time, .positions = moved, .position_count = 3}, NULL));
        if (frame % 23 == 0)
            assert_agrees(*state, scene, view, "posed");
    }
    mote_scene_destroy(scene);
}

static void large_particles_are_drawn_whole_even_from_outside(void **state)
{
#define LONE "static=true shape=mine count=1 preset=plain camera.fov=90 camera.distance=0.5 "
    const mote_view view = {.width = 300, .height = 1080};
    mote_gl *gl = mote_headless_renderer(*state);
    const float largest_point = gl->traits.largest_point;
    gl->traits.largest_point = 64;
    mote_scene *whole = test_scene_with(NULL, &one_point, LONE "point_size=200");
    assert_int_equal(test_light_of(draw(*state, whole, view)).lit, 200 * 200);
    gl->traits.largest_point = largest_point;
    mote_scene *part =
        test_scene_with(NULL, &one_point, LONE "point_size=40 camera.target=%.7f,0,0", 160 / 1080.0);
    assert_int_equal(test_light_of(draw(*state, part, view)).lit, 10 * 40);
    mote_scene_destroy(whole);
    mote_scene_destroy(part);
}

/* Each is so faint that the pixel's level counts them. Then so bright that any integer sum would wrap. */
static void a_million_particles_on_one_pixel_are_all_counted(void **state)
{
    const mote_view view = {.width = 65, .height = 65};
    mote_scene *scene =
        test_scene_with(NULL, &one_point,
                        "static=true shape=mine sampling=vertices count=1M preset=plain color=white "
                        "exposure=0.001 opacity=0.000954");
    /* 16 units of 2^-24 each: 243 of 255. */
    const test_picture counted = draw(*state, scene, view);
    assert_between(test_pixel(counted, 32, 32)[1], 242, 244);
    free(counted.rgba);
    assert_agrees(*state, scene, view, "counted");
    assert_true(
        mote_scene_set(scene, "blend", "natural", NULL) && mote_scene_set(scene, "exposure", "1", NULL) &&
        mote_scene_set(scene, "opacity", "100", NULL) && mote_scene_set(scene, "brightness", "0.3", NULL));
    assert_agrees(*state, scene, view, "crowded");
    assert_true(mote_scene_set(scene, "blend", "additive", NULL) &&
                mote_scene_set(scene, "opacity", "1", NULL));
    for (int brightness = 3; brightness <= 30; brightness += 3) {
        char value[8];
        snprintf(value, sizeof value, "%d", brightness);
        assert_true(mote_scene_set(scene, "brightness", value, NULL));
        const test_picture full = draw(*state, scene, view);
        assert_memory_equal(test_pixel(full, 32, 32), "\xff\xff\xff\xff", 4);
        free(full.rgba);
    }
    mote_scene_destroy(scene);
    scene = test_scene(LOOK_BASE);
    assert_agrees(*state, scene, view, "the frame after");
    mote_scene_destroy(scene);
}

static void a_body_in_several_buffers_agrees(void **state)
{
    mote_gl *gl = mote_headless_renderer(*state);
    const size_t chunk_size = gl->gpu.limits.chunk_size;
    gl->gpu.limits.chunk_size = 65536;
    assert_agrees_at_rest_and_in_flight(*state, "count=140001 pairing=index");
    mote_gpu_drop_uploads(&gl->gpu, true);
    gl->gpu.limits.chunk_size = chunk_size;
}

static void a_pose_too_large_to_send_at_once_arrives_whole(void **state)
{
    enum { WORDS = 17 << 20 };
    const mote_gl *gl = mote_headless_renderer(*state);
    uint32_t *words = malloc(WORDS * sizeof *words);
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
    GLuint buffer;
    gl->api.GenBuffers(1, &buffer);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl->api.BufferData(GL_ARRAY_BUFFER, 64 + WORDS * sizeof *words, NULL, GL_STATIC_DRAW);
    assert_true(gl->traits.send_quickly(gl, 64, words, WORDS * sizeof *words));
    assert_true(memcmp(gl->api.MapBufferRange(GL_ARRAY_BUFFER, 64, WORDS * sizeof *words, GL_MAP_READ_BIT),
                       words, WORDS * sizeof *words) == 0);
    gl->api.DeleteBuffers(1, &buffer);
    free(words);
}

static void coarse_sums_keep_faint_light(void **state)
{
    mote_gl *gl = mote_headless_renderer(*state);
    const bool blends_floats = gl->traits.blends_floats;
    const mote_view view = {.width = 64, .height = 64};
    mote_scene *scene = test_scene("shape=shape:sphere static=true count=300k background=black");
    gl->traits.blends_floats = false;
    assert_between(test_light_of(draw(*state, scene, view)).total /
                       test_light_of(test_draw(NULL, scene, view)).total,
                   0.93, 1.07);
    gl->traits.blends_floats = blends_floats;
    mote_scene_destroy(scene);
}

static void scenes_that_take_turns_stay_on_the_card_until_one_stops(void **state)
{
    const mote_gl *gl = mote_headless_renderer(*state);
    mote_scene *scenes[] = {test_scene("shape=shape:torus count=50 effect=hold look=glow bloom=0"),
                            test_scene("shape=shape:cube count=60 effect=hold look=glow bloom=0")};
    const uint64_t first = mote_first_pose(scenes[0]->bodies)->stats.content;
    for (int turn = 0; turn < 260; turn++) {
        free(draw(*state, scenes[turn > 0], (mote_view){.width = 8, .height = 8}).rgba);
        assert_int_equal(mote_gpu_uploaded(&gl->gpu, first) != NULL, turn < 256);
    }
    mote_scene_destroy(scenes[0]);
    mote_scene_destroy(scenes[1]);
}

static void a_gl_failure_is_an_error(void **state)
{
    mote_scene *scene = test_scene(LOOK_BASE "count=10");
    mote_error error;
    mote_headless_renderer(*state)->api.Enable(0);
    assert_false(mote_headless_draw(*state, scene, &(mote_view){.width = 8, .height = 8}, &error));
    assert_int_equal(error.kind, MOTE_ERROR_GRAPHICS);
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_look_agrees),
        cmocka_unit_test(every_effect_agrees),
        cmocka_unit_test(a_retarget_and_the_pointer_agree),
        cmocka_unit_test(a_mesh_that_the_caller_moves_agrees),
        cmocka_unit_test(large_particles_are_drawn_whole_even_from_outside),
        cmocka_unit_test(a_million_particles_on_one_pixel_are_all_counted),
        cmocka_unit_test(a_body_in_several_buffers_agrees),
        cmocka_unit_test(a_pose_too_large_to_send_at_once_arrives_whole),
        cmocka_unit_test(coarse_sums_keep_faint_light),
        cmocka_unit_test(scenes_that_take_turns_stay_on_the_card_until_one_stops),
        cmocka_unit_test(a_gl_failure_is_an_error),
    };
    return cmocka_run_group_tests_name("points", tests, open_points, close_renderer) +
           cmocka_run_group_tests_name("compute", tests, open_compute, close_renderer);
}
