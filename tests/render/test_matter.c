/* What the default look promises: near hides far, shadows fall, and nothing jumps. */
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>

#define STILL "static=true background=black camera.orbit=0 camera.azimuth=0 "

static const mote_view small = {.width = 480, .height = 270};

#ifdef MOTE_SCALAR
static const char *const counts[] = {"5k", "40k"};
#else
static const char *const counts[] = {"5k", "20k", "50k", "100k", "200k", "1M"};
#endif
enum { COUNTS = sizeof counts / sizeof *counts };

static test_picture draw_once(mote_scene *scene, mote_view view)
{
    const test_picture picture = test_draw(NULL, scene, view);
    mote_scene_destroy(scene);
    return picture;
}

static test_picture draw_at(const mote_scene *scene, double time)
{
    return test_draw(NULL, scene, (mote_view){.width = small.width, .height = small.height, .time = time});
}

/* Whether the pixel and all within `reach` of it are opaque. */
static bool is_inside(test_picture mask, uint32_t x, uint32_t y, uint32_t reach)
{
    if (x < reach || y < reach || x + reach >= mask.width || y + reach >= mask.height)
        return false;
    for (uint32_t i = 0; i < 9; i++)
        if (test_pixel(mask, x + i % 3 * reach - reach, y + i / 3 * reach - reach)[3] < 255)
            return false;
    return true;
}

#define BALL                                                                                                 \
    STILL "shape=shape:sphere camera.elevation=0 camera.distance=2.4 camera.target=0,0.5,0 position=0,0,0 "  \
          "floor.shadow=0 sparkle=0 "

static void what_is_hidden_does_not_show_even_by_the_outline(void **state)
{
    (void)state;
    const test_picture mask =
        draw_once(test_scene(BALL "at_rest=source background=transparent count=1k"), small);
    for (size_t i = 0; i < COUNTS; i++) {
        /* The same scene twice, so that only the colour of what is behind differs. */
        mote_scene *scene =
            test_scene(BALL "color=red count=%s clones.0.position=0.3,0,-1.2 clones.0.color=lime", counts[i]);
        const test_picture green = test_draw(NULL, scene, small);
        assert_true(mote_scene_set(scene, "clones.0.color", "red", NULL));
        const test_picture red = draw_once(scene, small);
        int leak = 0, beside = 0;
        for (uint32_t y = 0; y < small.height; y++)
            for (uint32_t x = 0; x < small.width; x++) {
                const int more = test_pixel(green, x, y)[1] - test_pixel(red, x, y)[1];
                beside += more > 40;
                leak = is_inside(mask, x, y, 3) && more > leak ? more : leak;
            }
        assert_true(beside > 100);
        assert_between(leak, 0, 6);
        free(green.rgba), free(red.rgba);
    }
    free(mask.rgba);
}

static void a_surface_at_rest_has_no_pinholes(void **state)
{
    (void)state;
    const test_picture mask =
        draw_once(test_scene(BALL "at_rest=source background=transparent count=1k"), small);
    for (size_t i = 0; i < 2 * (size_t)COUNTS; i++) {
        const test_picture picture = draw_once(test_scene(BALL "background=transparent count=%s look=%s",
                                                          counts[i / 2], i % 2 ? "solid" : "matter"),
                                               small);
        int least = 255;
        for (uint32_t y = 0; y < small.height; y++)
            for (uint32_t x = 0; x < small.width; x++)
                if (is_inside(mask, x, y, 2) && test_pixel(picture, x, y)[3] < least)
                    least = test_pixel(picture, x, y)[3];
        assert_between(least, 250, 255);
        free(picture.rgba);
    }
    free(mask.rgba);
}

static double mean_of(test_picture picture, size_t channel, uint32_t left, uint32_t top, uint32_t side)
{
    double sum = 0;
    for (uint32_t y = top; y < top + side; y++)
        for (uint32_t x = left; x < left + side; x++)
            sum += test_pixel(picture, x, y)[channel];
    return sum / (side * side);
}

static void one_body_shades_another(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(BALL "color=white count=30k light.azimuth=-60 light.elevation=0 "
                                        "clones.0.position=-1.2,0.25,0.7 clones.0.scale=0.5");
    const test_picture shaded = test_draw(NULL, scene, small);
    assert_true(mote_scene_set(scene, "light.shadow", "0", NULL));
    const test_picture lit = draw_once(scene, small);
    assert_between(mean_of(lit, 1, 150, 125, 20) - mean_of(shaded, 1, 150, 125, 20), 40, 255);
    assert_between(mean_of(lit, 1, 215, 45, 10) - mean_of(shaded, 1, 215, 45, 10), -6, 6);
    free(shaded.rgba), free(lit.rgba);
}

static void the_floor_has_a_shadow_that_alpha_keeps(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene(STILL "shape=shape:sphere count=20k color=#ffc400 bloom=0 background=transparent");
    const test_picture clear = test_draw(NULL, scene, small);
    assert_true(mote_scene_set(scene, "background", "white", NULL));
    const test_picture white = test_draw(NULL, scene, small);
    assert_true(mote_scene_set(scene, "floor.shadow", "0", NULL));
    const test_picture bare = draw_once(scene, small);
    size_t shadowed = 0;
    for (uint32_t y = 0; y < small.height; y++)
        for (uint32_t x = 0; x < small.width; x++) {
            const uint8_t *pixel = test_pixel(clear, x, y);
            const double alpha = pixel[3] / 255.0;
            for (size_t k = 0; k < 3; k++)
                assert_between(pixel[k] * alpha + 255 * (1 - alpha) - test_pixel(white, x, y)[k], -1.6, 1.6);
            shadowed += test_pixel(bare, x, y)[2] == 255 && pixel[3] > 25;
            if (x == 0 || y == 0 || x + 1 == small.width)
                assert_int_equal(pixel[3], 0);
        }
    assert_between(shadowed, 1000, 20000);
    free(clear.rgba), free(white.rgba), free(bare.rgba);
}

static void lit_models_keep_their_hue_and_white_is_white(void **state)
{
    (void)state;
    const test_picture gold = draw_once(test_scene(BALL "count=50k color=#ffc400 background=white"), small);
    const double red = mean_of(gold, 0, 185, 85, 20);
    assert_between(red, 240, 255);
    assert_between(mean_of(gold, 1, 185, 85, 20) / red, 0.74, 0.83);
    assert_between(mean_of(gold, 2, 185, 85, 20), 0, 60);
    const test_picture white = draw_once(test_scene(BALL "count=50k color=white"), small);
    for (size_t channel = 0; channel < 3; channel++)
        assert_between(mean_of(white, channel, 185, 85, 20), 245, 255);
    free(gold.rgba), free(white.rgba);
}

/* On a flat face in even light, slices or a coarse map would show as bands. */
static void a_slanted_face_has_no_stripes(void **state)
{
    (void)state;
    const test_picture picture =
        draw_once(test_scene(STILL "shape=shape:cube count=200k sparkle=0 color=#ccc rotation=0,-25,0 "
                                   "camera.elevation=0 camera.zoom=1.6"),
                  small);
    for (uint32_t x = 180; x < 260; x += 4)
        assert_between(mean_of(picture, 1, x, 125, 6) - mean_of(picture, 1, x + 4, 125, 6), -2.5, 2.5);
    free(picture.rgba);
}

/* In squares of 15 pixels, the most that a frame differs from the mean of those before and after it. */
static double flicker_at(const mote_scene *scene, double time)
{
    test_picture frames[3];
    for (int i = 0; i < 3; i++)
        frames[i] = draw_at(scene, time + i / 60.0);
    double worst = 0;
    for (uint32_t y = 0; y < small.height; y += 15)
        for (uint32_t x = 0; x < small.width; x += 15)
            worst =
                fmax(worst, fabs(mean_of(frames[1], 1, x, y, 15) -
                                 0.5 * (mean_of(frames[0], 1, x, y, 15) + mean_of(frames[2], 1, x, y, 15))));
    for (int i = 0; i < 3; i++)
        free(frames[i].rgba);
    return worst;
}

static void light_does_not_flicker(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("shapes.0=shape:knot shapes.1=shape:figure count=60k color=white "
                                   "sparkle=0 lead=1 duration=6 background=#888");
    for (int step = 0; step < 8; step++) {
        assert_between(flicker_at(scene, 0.2 + step), 0, step < 2 ? 1.5 : 6);
    }
    mote_scene_destroy(scene);
}

static void an_interruption_does_not_jump(void **state)
{
    (void)state;
    static const char *const effects[] = {"morph", "crumble", "dissolve"};
    for (size_t i = 0; i < 6; i++) {
        mote_scene *scene = test_scene("shapes.0=shape:knot shapes.1=shape:sphere count=%s lead=0 duration=3",
                                       i % 2 ? "4k" : "60k");
        const test_picture before = draw_at(scene, 1.5);
        assert_true(
            mote_scene_retarget(scene, &(mote_retarget_desc){.time = 1.5, .effect = effects[i / 2]}, NULL));
        const test_picture after = draw_at(scene, 1.5);
        assert_between(test_mean_difference(before, after), 0, 1.6);
        free(before.rgba), free(after.rgba);
        mote_scene_destroy(scene);
    }
}

static void a_particle_burns_and_cools(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene("shapes.0=shape:sphere shapes.1=shape:sphere count=10k color=blue lighting=0 sparkle=0 "
                   "bloom=0 lead=1 duration=2 spread=0 turbulence=0 life.color=red,red,lime,lime");
    static const double times[] = {0.5, 1.5, 2.45, 3.2};
    static const size_t strongest[] = {2, 0, 1, 2};
    for (size_t i = 0; i < 4; i++) {
        const test_picture picture = draw_at(scene, times[i]);
        for (size_t channel = 0; channel < 3; channel++)
            assert_between(mean_of(picture, channel, 230, 125, 20), channel == strongest[i] ? 100 : 0,
                           channel == strongest[i] ? 255 : 50);
        free(picture.rgba);
    }
    mote_scene_destroy(scene);
}

static void a_streak_is_unbroken(void **state)
{
    (void)state;
    const mote_mesh point = {.vertex_count = 1, .positions = (const float[]){0, 0, 0}};
    const test_picture picture = draw_once(
        test_scene_with(
            NULL, &point,
            STILL
            "shape=mine count=1 color=white lighting=0 sparkle=0 bloom=0 floor.shadow=0 point_size=16 "
            "motion_blur=6 loop=false "
            "camera.elevation=0 camera.target=0,0,0 camera.distance=2 keys.0.time=0 keys.0.position=-3,0,0 "
            "keys.1.time=2 keys.1.position=3,0,0 keys.1.easing=linear"),
        (mote_view){.width = 480, .height = 270, .time = 1});
    uint32_t first = 0, last = 0;
    for (uint32_t x = 0; x < picture.width; x++)
        if (test_pixel(picture, x, 135)[1] > 20) {
            first = first ? first : x;
            last = x;
        }
    assert_between(last - first, 65, 90);
    const uint8_t *in_middle = test_pixel(picture, (first + last) / 2, 135);
    const double middle = in_middle[1];
    for (uint32_t x = first + 6; x + 6 < last; x++)
        assert_between(test_pixel(picture, x, 135)[1] / middle, 0.7, 1.4);
    free(picture.rgba);
}

static void heaps_and_clouds_stay_in_the_picture(void **state)
{
    (void)state;
    static const char *const effects[] = {"crumble", "scatter"}, *const shapes[] = {"figure", "cube",
                                                                                    "torus"};
    static const uint32_t sizes[][2] = {{320, 180}, {180, 180}, {180, 320}};
    for (size_t i = 0; i < 6; i++) {
        mote_scene *scene = test_scene(
            "shape=shape:%s count=10k background=transparent floor.style=none floor.shadow=0 bloom=0 "
            "timeline.0.effect=%s timeline.0.duration=2 timeline.1.effect=hold timeline.1.duration=2",
            shapes[i % 3], effects[i / 3]);
        for (size_t s = 0; s < 3; s++) {
            const test_picture picture =
                test_draw(NULL, scene, (mote_view){.width = sizes[s][0], .height = sizes[s][1], .time = 3});
            double all = 0, at_edge = 0;
            for (uint32_t y = 0; y < picture.height; y++)
                for (uint32_t x = 0; x < picture.width; x++) {
                    all += test_pixel(picture, x, y)[3];
                    at_edge += x < 2 || y < 2 || x + 2 >= picture.width || y + 2 >= picture.height
                                   ? test_pixel(picture, x, y)[3]
                                   : 0;
                }
            assert_true(all > 100 * 255);
            assert_between(at_edge / all, 0, 0.002);
            free(picture.rgba);
        }
        mote_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_hidden_does_not_show_even_by_the_outline),
        cmocka_unit_test(a_surface_at_rest_has_no_pinholes),
        cmocka_unit_test(one_body_shades_another),
        cmocka_unit_test(the_floor_has_a_shadow_that_alpha_keeps),
        cmocka_unit_test(lit_models_keep_their_hue_and_white_is_white),
        cmocka_unit_test(a_slanted_face_has_no_stripes),
        cmocka_unit_test(light_does_not_flicker),
        cmocka_unit_test(an_interruption_does_not_jump),
        cmocka_unit_test(a_particle_burns_and_cools),
        cmocka_unit_test(a_streak_is_unbroken),
        cmocka_unit_test(heaps_and_clouds_stay_in_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
