/* What the pictures promise, including the faults of other particle libraries. */
#include "support/scenes.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define STILL "static=true background=black camera.orbit=0 camera.azimuth=0 "
/* One unlit particle at the origin, with 1080 pixels to a unit. */
#define LONE                                                                                                 \
    STILL "look=glow shape=mine count=1 bloom=0 lighting=0 sparkle=0 color=white camera.elevation=0 "        \
          "camera.fov=90 "                                                                                   \
          "camera.distance=0.5 "

static const mote_mesh one_point = {.vertex_count = 1, .positions = (const float[]){0, 0, 0}};
static const mote_view small = {.width = 480, .height = 270}, tall = {.width = 300, .height = 1080};

static test_light light_of(mote_scene *scene, mote_view view)
{
    const test_light light = test_light_of(test_draw(NULL, scene, view));
    mote_scene_destroy(scene);
    return light;
}

/* The fourth and sixth faults of the originals: more particles stack up and burn to white. */
static void exposure_follows_density(void **state)
{
    (void)state;
#ifdef MOTE_SCALAR
    static const char *const counts[] = {"20k", "200k"};
#else
    static const char *const counts[] = {"20k", "200k", "1M", "5M"};
#endif
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        const test_light light =
            light_of(test_scene(STILL "look=glow shape=shape:torus color=white count=%s", counts[i]),
                     (mote_view){.width = 960, .height = 540});
        assert_between((double)light.burnt / (double)light.lit, 0, 0.03);
        least = fmin(least, light.total);
        most = fmax(most, light.total);
    }
    assert_between(most / least, 1, 1.6);
}

static double mean_green(test_picture picture, size_t left, size_t top)
{
    double sum = 0;
    for (size_t i = 0; i < 400; i++) {
        const uint8_t *pixel = test_pixel(picture, left + i % 20, top + i / 20);
        sum += pixel[1];
    }
    return sum / 400;
}

static void form_shows_on_an_even_white_ball(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(STILL "shape=shape:sphere color=white count=30k");
    const test_picture picture = test_draw(NULL, scene, small);
    assert_between(mean_green(picture, 185, 80) - mean_green(picture, 275, 180), 60, 255);
    free(picture.rgba);
    mote_scene_destroy(scene);
}

static void black_reads_on_black_and_white_on_white(void **state)
{
    (void)state;
    const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    const uint8_t black[12] = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
    const mote_mesh mesh = {.vertex_count = 3, .positions = corners, .colors = black, .triangle_count = 1};
    mote_scene *scenes[] = {
        test_scene_with(NULL, &mesh, STILL "look=glow shape=mine count=20k"),
        test_scene_with(NULL, &mesh, STILL "look=glow shape=mine count=20k color=white background=white")};
    for (int i = 0; i < 2; i++) {
        const test_picture picture = test_draw(NULL, scenes[i], small);
        assert_between(fabs(mean_green(picture, 230, 150) - mean_green(picture, 0, 0)), 30, 255);
        free(picture.rgba);
        mote_scene_destroy(scenes[i]);
    }
}

static void a_transparent_frame_over_a_colour_is_the_opaque_frame(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene("shape=shape:knot count=20k static=true color=#f80 background=transparent");
    const test_picture clear = test_draw(NULL, scene, small);
    assert_true(mote_scene_set(scene, "background", "#666", NULL));
    const test_picture grey = test_draw(NULL, scene, small);
    size_t faint = 0;
    for (size_t i = 0; i < 4 * (size_t)small.width * small.height; i += 4) {
        const double alpha = clear.rgba[i + 3] / 255.0;
        faint += alpha > 0 && alpha < 0.2;
        for (size_t k = 0; k < 3; k++)
            assert_between(clear.rgba[i + k] * alpha + 0x66 * (1 - alpha) - grey.rgba[i + k], -1.6, 1.6);
    }
    assert_true(faint > 5000);
    assert_int_equal(test_pixel(clear, 0, 0)[3] | test_pixel(clear, 479, 0)[3] |
                         test_pixel(clear, 0, 269)[3] | test_pixel(clear, 479, 269)[3],
                     0);
    free(clear.rgba), free(grey.rgba);
    mote_scene_destroy(scene);
}

static void a_slow_particle_glides(void **state)
{
    (void)state;
    static const double sizes[] = {0.7, 1.8, 3, 6};
    for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++) {
        test_light first = {0};
        for (int tenth = 0; tenth <= 10; tenth++) {
            const test_light light = light_of(
                test_scene_with(NULL, &one_point, LONE "opacity=0.15 point_size=%g camera.target=%.7f,0,0",
                                sizes[size], -tenth / 10800.0),
                (mote_view){.width = 32, .height = 1080});
            first = tenth ? first : light;
            assert_between(light.x - first.x - tenth / 10.0, -0.08, 0.08);
            assert_between(light.total / first.total, 0.88, 1.12);
        }
    }
}

static void a_large_particle_is_drawn_whole_even_from_outside(void **state)
{
    (void)state;
    const test_light whole =
        light_of(test_scene_with(NULL, &one_point, LONE "sprite=square point_size=200 opacity=50"), tall);
    assert_int_equal(whole.lit, 200 * 200);
    const test_light part = light_of(
        test_scene_with(NULL, &one_point, LONE "sprite=pixel point_size=40 opacity=50 camera.target=%.7f,0,0",
                        160 / 1080.0),
        tall);
    assert_int_equal(part.lit, 10 * 40);
}

static void far_particles_fade_with_their_area_and_do_not_flicker(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(STILL "look=glow shape=shape:knot count=50k bloom=0 sparkle=0");
    const mote_view large = {.width = 720, .height = 720};
    const double near = test_light_of(test_draw(NULL, scene, large)).total;
    double least = INFINITY, most = 0;
    for (int step = 0; step < 6; step++) {
        const mote_view view = {
            .width = 720, .height = 720, .approach = -log2f(100), .turn = 0.2f * (float)step};
        const double far = test_light_of(test_draw(NULL, scene, view)).total;
        least = fmin(least, far);
        most = fmax(most, far);
    }
    assert_between(most * 1e4 / near, 0.6, 1.6);
    assert_between(most / least, 1, 1.02);
    mote_scene_destroy(scene);
}

static void a_scene_looks_the_same_at_any_resolution(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(STILL "shape=shape:figure count=20k");
    const double base = test_light_of(test_draw(NULL, scene, (mote_view){.width = 200, .height = 400})).total;
    for (uint32_t ratio = 2; ratio <= 3; ratio++)
        assert_between(
            test_light_of(test_draw(NULL, scene, (mote_view){.width = 200 * ratio, .height = 400 * ratio}))
                    .total /
                base / ratio / ratio,
            0.75, 1.25);
    mote_scene_destroy(scene);
}

/* How near the edge the picture's light comes: 1 is at it. Frees the picture. */
static double reach_in(test_picture picture, int darkest)
{
    double reach = 0;
    for (uint32_t y = 0; y < picture.height; y++)
        for (uint32_t x = 0; x < picture.width; x++)
            if (test_pixel(picture, x, y)[0] + test_pixel(picture, x, y)[2] > darkest)
                reach = fmax(reach, fmax(fabs(2 * (x + 0.5) / picture.width - 1),
                                         fabs(2 * (y + 0.5) / picture.height - 1)));
    free(picture.rgba);
    return reach;
}

static void the_camera_makes_room_for_a_taller_shape_in_time(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("background=black bloom=0 sparkle=0 color=white count=20k "
                                   "shapes.0=shape:cube shapes.0.scale=0.4 shapes.1=shape:sphere");
    for (int i = 0; i < 40; i++) {
        const mote_view view = {.width = 160, .height = 90, .time = mote_scene_period(scene) * i / 40};
        assert_between(reach_in(test_draw(NULL, scene, view), 200), 0.3, 0.98);
    }
    mote_scene_destroy(scene);
}

/* The fifth fault: nothing is fitted to the view. */
static void the_camera_frames_every_body_in_any_picture(void **state)
{
    (void)state;
    static const mote_view views[] = {{.width = 320, .height = 180},
                                      {.width = 120, .height = 320, .time = 3},
                                      {.width = 600, .height = 60, .time = 5}};
    mote_scene *scene = test_scene("static=true background=black bloom=0 count=5k spin=50 "
                                   "bodies.0.shape=shape:cube bodies.1.shape=shape:figure bodies.1.scale=3");
    for (size_t v = 0; v < sizeof views / sizeof *views; v++)
        assert_between(reach_in(test_draw(NULL, scene, views[v]), 0), 0.6, 0.97);
    mote_scene_destroy(scene);
}

static void a_solid_hides_what_is_behind_it_and_a_glow_does_not(void **state)
{
    (void)state;
    for (int solid = 0; solid < 2; solid++) {
        mote_scene *scene = test_scene(STILL "shape=shape:cube count=60k bloom=0 lighting=0 "
                                             "camera.elevation=0 color=red position=0,0,0 look=%s "
                                             "clones.0.position=0,0,-2 clones.0.color=lime",
                                       solid ? "solid" : "glow");
        const test_picture picture = test_draw(NULL, scene, small);
        assert_between(mean_green(picture, 230, 125), solid ? 0 : 60, solid ? 20 : 255);
        free(picture.rgba);
        mote_scene_destroy(scene);
    }
}

static void clear_parts_of_a_blended_surface_are_not_drawn(void **state)
{
    (void)state;
    const mote_image half_clear = {2, 1, (const uint8_t *)"\xff\xff\xff\xff\xff\xff\xff\x00"};
    const mote_part part = {0, 2, {1, 1, 1, 1}, {.image = &half_clear}, .alpha_unseen = 0.5f};
    const mote_mesh card = {.vertex_count = 4,
                            .positions = (const float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0},
                            .uvs = (const float[]){0, 0, 1, 0, 1, 1, 0, 1},
                            .triangle_count = 2,
                            .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3},
                            .part_count = 1,
                            .parts = &part};
    for (int solid = 0; solid < 2; solid++) {
        mote_scene *scene = test_scene_with(NULL, &card, STILL "shape=mine count=9k bloom=0 look=%s",
                                            solid ? "solid" : "glow");
        const test_picture picture = test_draw(NULL, scene, small);
        assert_between(mean_green(picture, 180, 125), 100, 255);
        assert_true(mean_green(picture, 280, 125) == 0);
        free(picture.rgba);
        mote_scene_destroy(scene);
    }
}

static void blur_spreads_light_and_keeps_it(void **state)
{
    (void)state;
    static const char *const blurs[] = {"camera.depth_of_field=4 camera.focus=-0.6", "motion_blur=12"};
    const mote_view view = {.time = 1, .width = 480, .height = 270};
#define SPARSE                                                                                               \
    "shape=shape:sphere count=400 static=true spin=90 bloom=0 background=black opacity=0.4 lighting=0 "      \
    "sparkle=0 color=white look=glow "
    const test_light sharp = light_of(test_scene(SPARSE), view);
    for (int i = 0; i < 2; i++) {
        mote_scene *scene = test_scene(SPARSE "%s", blurs[i]);
        const test_light blurred = light_of(scene, view);
        assert_between(blurred.total / sharp.total, 0.85, 1.5);
        assert_true(blurred.lit != sharp.lit &&
                    blurred.total / (double)blurred.lit < 0.7 * sharp.total / (double)sharp.lit);
    }
}

static void the_pointer_clears_a_hole_that_springs_shut(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene(STILL "shape=shape:cube count=40k bloom=0 color=white pointer.radius=0.15");
    mote_pointer pointer = {0};
    mote_view view = small;
    view.pointer = &pointer;
    const test_picture untouched = test_draw(NULL, scene, view);
    int frame = 0;
    for (; frame < 60; frame++)
        assert_true(mote_pointer_update(&pointer, true, 0.5f, 0.4f, frame / 60.0));
    const test_picture pushed = test_draw(NULL, scene, view);
    assert_between(mean_green(pushed, 230, 98), 0, 0.1 * mean_green(untouched, 230, 98));
    while (mote_pointer_update(&pointer, false, 0, 0, frame / 60.0))
        assert_true(++frame < 180);
    const test_picture after = test_draw(NULL, scene, view);
    assert_true(frame > 80);
    assert_memory_equal(after.rgba, untouched.rgba, 4 * (size_t)small.width * small.height);
    free(untouched.rgba), free(pushed.rgba), free(after.rgba);
    mote_scene_destroy(scene);
}

/* Where a lone particle is seen after the pointer has swept past it to the right, or has clicked beside it.
 */
static test_light lone_after(const char *options, bool sweeps)
{
    mote_pointer pointer = {0};
    for (int frame = 0; frame <= 20; frame++) {
        if (!sweeps && !frame)
            mote_pointer_click(&pointer, 0.45f, 0.5f, 0);
        mote_pointer_update(&pointer, sweeps, 0.3f + 0.02f * (float)frame, 0.56f, frame / 60.0);
    }
    mote_view view = small;
    view.pointer = &pointer;
    return light_of(
        test_scene_with(NULL, &one_point, LONE "point_size=40 fit=none camera.target=0,0,0 %s", options),
        view);
}

static void the_pointer_lifts_drags_and_bursts(void **state)
{
    (void)state;
    const test_light still = lone_after("", false), pushed = lone_after("pointer.wake=0", true);
    assert_between(still.x, 239, 241);
    assert_true(pushed.y < still.y - 1);
    /* Nearer, and so larger; but each particle rises by its own amount. */
    const double risen = pushed.total + lone_after("pointer.wake=0 seed=1", true).total +
                         lone_after("pointer.wake=0 seed=2", true).total;
    assert_true(risen > 3.1 * still.total);
    assert_true(lone_after("", true).x > pushed.x + 2);
    assert_true(lone_after("pointer.burst=1", false).x > still.x + 10);
}

static void the_camera_passes_through_its_keys_and_back(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene_with(NULL, &one_point,
                        LONE "point_size=6 period=6 camera.keys.0.target=0.1,0,0 camera.keys.1.time=1 "
                             "camera.keys.1.target=-0.1,0,0 camera.keys.2.time=4 camera.keys.2.target=0,0,0");
    static const double expected[][3] = {
        {0, 41.9, 42.1}, {0.5, 140, 160}, {1, 257.9, 258.1}, {4, 149.9, 150.1}, {5.99, 41.9, 42.5}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        mote_view view = tall;
        view.time = expected[i][0];
        assert_between(test_light_of(test_draw(NULL, scene, view)).x, expected[i][1], expected[i][2]);
    }
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exposure_follows_density),
        cmocka_unit_test(form_shows_on_an_even_white_ball),
        cmocka_unit_test(black_reads_on_black_and_white_on_white),
        cmocka_unit_test(a_transparent_frame_over_a_colour_is_the_opaque_frame),
        cmocka_unit_test(a_slow_particle_glides),
        cmocka_unit_test(a_large_particle_is_drawn_whole_even_from_outside),
        cmocka_unit_test(far_particles_fade_with_their_area_and_do_not_flicker),
        cmocka_unit_test(a_scene_looks_the_same_at_any_resolution),
        cmocka_unit_test(the_camera_frames_every_body_in_any_picture),
        cmocka_unit_test(the_camera_makes_room_for_a_taller_shape_in_time),
        cmocka_unit_test(a_solid_hides_what_is_behind_it_and_a_glow_does_not),
        cmocka_unit_test(clear_parts_of_a_blended_surface_are_not_drawn),
        cmocka_unit_test(blur_spreads_light_and_keeps_it),
        cmocka_unit_test(the_pointer_clears_a_hole_that_springs_shut),
        cmocka_unit_test(the_pointer_lifts_drags_and_bursts),
        cmocka_unit_test(the_camera_passes_through_its_keys_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
