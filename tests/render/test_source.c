/* A picture keeps its colours, and what has not left can be the original itself. */
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 480, HEIGHT = 270 };

static test_picture draw_at(const mote_scene *scene, double time)
{
    return test_draw(NULL, scene, (mote_view){.width = WIDTH, .height = HEIGHT, .time = time});
}

static const uint8_t inks[][3] = {{255, 196, 0}, {255, 255, 255}, {16, 24, 96}, {200, 30, 60}};
enum { INKS = sizeof inks / sizeof *inks };

/* Upright bars, with a clear border. */
static test_picture make_logo(void)
{
    const test_picture logo = {200, 100, calloc((size_t)200 * 100, 4)};
    for (size_t y = 10; y < 90; y++)
        for (size_t x = 10; x < 190; x++) {
            memcpy(logo.rgba + 4 * (y * 200 + x), inks[(x - 10) / 45], 3);
            logo.rgba[4 * (y * 200 + x) + 3] = 255;
        }
    return logo;
}

static void a_logo_at_rest_is_opaque_and_its_own_colour(void **state)
{
    (void)state;
    static const char *const backgrounds[] = {"#05060b", "white", "transparent"},
                             *const ways[] = {"count=10k", "count=50k", "count=200k",
                                              "at_rest=source count=5k"};
    const test_picture logo = make_logo();
    for (size_t way = 0; way < sizeof ways / sizeof *ways; way++) {
        mote_scene *scene = test_scene_of_picture(logo, "shape=mine static=true %s", ways[way]);
        for (size_t i = 0; i < 3; i++) {
            assert_true(mote_scene_set(scene, "background", backgrounds[i], NULL));
            const test_picture picture = draw_at(scene, 1);
            int worst = 0;
            for (size_t ink = 0; ink < INKS; ink++)
                for (size_t at = 0; at < (size_t)40 * 100; at++) {
                    const uint8_t *pixel = test_pixel(picture, 240 + 100 * ink - 170 + at % 40, 85 + at / 40);
                    for (size_t k = 0; k < 4; k++)
                        worst = (int)fmax(worst, abs(pixel[k] - (k < 3 ? inks[ink][k] : 255)));
                }
            assert_between(worst, 0, 4);
            free(picture.rgba);
        }
        mote_scene_destroy(scene);
    }
    free(logo.rgba);
}

static void the_photo_preset_starts_on_the_photo(void **state)
{
    (void)state;
    const test_picture photo = {WIDTH, HEIGHT, malloc((size_t)4 * WIDTH * HEIGHT)};
    for (uint32_t i = 0; i < 4 * WIDTH * HEIGHT; i++)
        photo.rgba[i] =
            i % 4 == 3 ? 255 : (uint8_t)(i * 2654435761U >> 26) + (uint8_t)(i / 4 % WIDTH * (i % 4) / 6);
    mote_scene *scene = test_scene_of_picture(photo, "preset=photo shape=mine count=20k");
    const test_picture first = draw_at(scene, 0), later = draw_at(scene, 3);
    assert_between(fmin(test_psnr(first.rgba, photo.rgba, (size_t)4 * WIDTH * HEIGHT), 99), 45, 99);
    assert_between(test_mean_difference(later, photo), 10, 255);
    free(photo.rgba), free(first.rgba), free(later.rgba);
    mote_scene_destroy(scene);
}

static void a_model_is_sharp_however_few_its_particles(void **state)
{
    (void)state;
    test_picture pictures[2];
    for (int i = 0; i < 2; i++) {
        mote_scene *scene =
            test_scene("shape=shape:cube color=#c84 static=true at_rest=source light.shadow=0 floor.shadow=0 "
                       "camera.distance=4 camera.target=0,0.5,0 count=%s",
                       i ? "50k" : "500");
        pictures[i] = draw_at(scene, 0);
        mote_scene_destroy(scene);
    }
    assert_true(test_pixel(pictures[0], WIDTH / 2, HEIGHT / 2)[0] > 80);
    assert_between(test_mean_difference(pictures[0], pictures[1]), 0, 0.5);
    free(pictures[0].rgba), free(pictures[1].rgba);
}

/* Four milliseconds change little, and next to nothing at either end of the step. */
static void a_model_erodes_and_heals_with_no_pop(void **state)
{
    (void)state;
    enum { FRAMES = 40 };
    mote_scene *scene =
        test_scene("shapes.0=shape:knot shapes.1=shape:cube at_rest=source count=20k lead=0.5 duration=3 "
                   "sparkle=0 camera.orbit=0");
    double most = 0;
    for (int frame = 0; frame <= FRAMES; frame += frame < 2 || frame >= FRAMES - 2 ? 1 : 4) {
        const double time = 0.5 + 3.0 * frame / FRAMES;
        const test_picture before = draw_at(scene, time - 0.002), after = draw_at(scene, time + 0.002);
        const double change = test_mean_difference(before, after);
        assert_between(change, 0, frame % FRAMES ? 3.5 : 0.03);
        most = fmax(most, change);
        free(before.rgba), free(after.rgba);
    }
    assert_true(most > 0.5);
    mote_scene_destroy(scene);
}

static void a_model_is_gone_when_its_particles_are(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("shape=shape:cube at_rest=source count=10k background=black loop=false "
                                   "timeline.0.effect=dissolve timeline.0.duration=4");
    const test_light whole = test_light_of(draw_at(scene, 0));
    assert_true(whole.lit > 10000);
    assert_int_equal(test_light_of(draw_at(scene, 4)).lit, 0);
    mote_scene_destroy(scene);
}

static void the_eroding_edge_can_glow(void **state)
{
    (void)state;
    for (int glow = 0; glow < 2; glow++) {
        mote_scene *scene = test_scene(
            "shape=shape:cube at_rest=source count=10k color=blue sparkle=0 edge.color=red edge.glow=%d "
            "timeline.0.effect=dissolve timeline.0.duration=4",
            glow);
        const test_picture picture = draw_at(scene, 1);
        size_t red = 0;
        for (size_t i = 0; i < (size_t)4 * WIDTH * HEIGHT; i += 4)
            red += picture.rgba[i] > 200;
        assert_between(red, glow ? 200 : 0, glow ? 15000 : 0);
        free(picture.rgba);
        mote_scene_destroy(scene);
    }
}

static void the_pointer_opens_a_hole_that_closes_again(void **state)
{
    (void)state;
    const test_picture logo = make_logo();
    mote_scene *scene = test_scene_of_picture(
        logo, "shape=mine static=true at_rest=source count=50k background=transparent bloom=0");
    mote_pointer pointer = {0};
    mote_view view = {.width = WIDTH, .height = HEIGHT, .pointer = &pointer};
    const test_picture whole = test_draw(NULL, scene, view);
    for (int frame = 0; frame < 90; frame++)
        mote_pointer_update(&pointer, true, 0.4f, 0.5f, frame / 60.0);
    const test_picture pushed = test_draw(NULL, scene, view);
    const uint8_t *row = test_pixel(pushed, 0, HEIGHT / 2);
    enum { POINTED = 2 * WIDTH / 5 };
    assert_between(row[4 * POINTED + 3], 0, 60);
    /* Particles stand in for the picture round it, with no gap, and the rest is untouched. */
    for (size_t x = POINTED + 40; x < 4 * WIDTH / 5; x++)
        assert_between(row[4 * x + 3], 250, 255);
    assert_memory_equal(test_pixel(pushed, 300, HEIGHT / 2), test_pixel(whole, 300, HEIGHT / 2), 4 * 100);
    mote_pointer_update(&pointer, false, 0, 0, 1.5);
    mote_pointer_update(&pointer, false, 0, 0, 2.55);
    const test_picture nearly = test_draw(NULL, scene, view);
    assert_between(test_mean_difference(nearly, whole), 0, 0.1);
    free(logo.rgba), free(whole.rgba), free(pushed.rgba), free(nearly.rgba);
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_logo_at_rest_is_opaque_and_its_own_colour),
        cmocka_unit_test(the_photo_preset_starts_on_the_photo),
        cmocka_unit_test(a_model_is_sharp_however_few_its_particles),
        cmocka_unit_test(a_model_erodes_and_heals_with_no_pop),
        cmocka_unit_test(a_model_is_gone_when_its_particles_are),
        cmocka_unit_test(the_eroding_edge_can_glow),
        cmocka_unit_test(the_pointer_opens_a_hole_that_closes_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
