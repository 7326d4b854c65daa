/* Turning single shapes, and laying bodies out in the picture. */
#include "base/maths.h"
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>

#define PLAIN "count=8000 static=true look=glow background=#000 bloom=0 lighting=0 sparkle=0 "

/* Twice as wide as it is high. */
static const mote_mesh card = {.vertex_count = 6,
                               .triangle_count = 2,
                               .positions =
                                   (const float[]){0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 0, 0, 2, 1, 0, 0, 1, 0}};

typedef struct span {
    double left, top, right, bottom;
} span;

/* Where one of red, green and blue shows, in pixels. */
static span find(const mote_scene *scene, uint32_t width, uint32_t height, int channel, double time)
{
    const test_picture picture =
        test_draw(NULL, scene, (mote_view){.time = time, .width = width, .height = height});
    span s = {1e9, 1e9, -1e9, -1e9};
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            if (test_pixel(picture, x, y)[channel] > 90)
                s = (span){fmin(s.left, x), fmin(s.top, y), fmax(s.right, x + 1), fmax(s.bottom, y + 1)};
    free(picture.rgba);
    return s;
}

static void assert_span(span found, span wanted)
{
    if (fmax(fmax(fabs(found.left - wanted.left), fabs(found.top - wanted.top)),
             fmax(fabs(found.right - wanted.right), fabs(found.bottom - wanted.bottom))) > 2)
        fail_msg("found %g,%g to %g,%g, not %g,%g to %g,%g", found.left, found.top, found.right, found.bottom,
                 wanted.left, wanted.top, wanted.right, wanted.bottom);
}

static void a_shape_is_turned_then_fitted_then_moved(void **state)
{
    (void)state;
    mote_scene *scene = test_scene_with(NULL, &card,
                                        "count=4000 loop=false shapes.0=mine shapes.1=mine "
                                        "shapes.1.rotation=0,0,90 shapes.1.scale=2 shapes.1.offset=3,0.5,0");
    static const double bounds[2][4] = {{-0.5, 0, 0.5, 0.5}, {2.5, 0.5, 3.5, 2.5}};
    for (int end = 0; end < 2; end++) {
        float *p = test_positions(scene, 100 * end);
        double found[4] = {1e9, 1e9, -1e9, -1e9};
        for (int i = 0; i < 4000; i++)
            for (int k = 0; k < 2; k++) {
                found[k] = fmin(found[k], p[3 * i + k]);
                found[2 + k] = fmax(found[2 + k], p[3 * i + k]);
            }
        for (int k = 0; k < 4; k++)
            assert_between(found[k], bounds[end][k] - 0.03, bounds[end][k] + 0.03);
        free(p);
    }
    mote_scene_destroy(scene);
}

static void a_column_serves_wide_and_tall_pictures(void **state)
{
    (void)state;
    mote_scene *scene = test_scene_with(NULL, &card,
                                        PLAIN "layout=column shape=mine gap=0.1 bodies.0.color=#f00 "
                                              "bodies.0.share=0.4 bodies.1.color=#0f0 bodies.1.share=0.1");
    assert_span(find(scene, 200, 100, 0, 0), (span){60, 20, 140, 60});
    assert_span(find(scene, 200, 100, 1, 0), (span){90, 70, 110, 80});
    assert_span(find(scene, 100, 200, 0, 0), (span){10, 65, 90, 105});
    assert_span(find(scene, 100, 200, 1, 0), (span){30, 115, 70, 135});
    mote_scene_destroy(scene);
}

static void an_adaptive_layout_turns_with_the_picture(void **state)
{
    (void)state;
    mote_scene *scene = test_scene_with(
        NULL, &card, PLAIN "layout=adaptive shape=mine gap=0.2 color=#f00 clones.0.color=#0f0");
    assert_span(find(scene, 200, 100, 1, 0), (span){110, 30, 190, 70});
    assert_span(find(scene, 100, 200, 1, 0), (span){10, 110, 90, 150});
    mote_scene_destroy(scene);
}

static void a_solid_keeps_to_its_margins_over_a_backdrop(void **state)
{
    (void)state;
    mote_scene *scene = test_scene_with(
        NULL, &card,
        PLAIN "layout=row margin=0.2 bodies.0.shape=mine bodies.0.sizing=fill bodies.0.color=#00f "
              "bodies.1.shape=shape:cube bodies.1.color=#f00 bodies.1.opacity=9");
    assert_span(find(scene, 100, 120, 2, 0), (span){0, 0, 100, 120});
    assert_span(find(scene, 100, 120, 0, 0), (span){20, 30, 80, 90});
    mote_scene_destroy(scene);
}

static void keys_move_a_body_from_its_place(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene_with(NULL, &card,
                        PLAIN "layout=column loop=false shape=mine color=#f00 keys.0.time=1 keys.0.scale=0.5 "
                              "keys.0.rotation=0,0,90 keys.0.position=0.2,0,0");
    assert_span(find(scene, 100, 100, 0, 0), (span){10, 30, 90, 70});
    assert_span(find(scene, 100, 100, 0, 1), (span){60, 30, 80, 70});
    mote_scene_destroy(scene);
}

static void a_stage_has_margins_too(void **state)
{
    (void)state;
    mote_scene *scene = test_scene_with(NULL, &card, PLAIN "margin=0.25 shape=mine color=#f00");
    assert_span(find(scene, 100, 100, 0, 0), (span){25, 37.5, 75, 62.5});
    assert_false(mote_scene_set(scene, "share", "0.5", NULL));
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shape_is_turned_then_fitted_then_moved),
        cmocka_unit_test(a_column_serves_wide_and_tall_pictures),
        cmocka_unit_test(an_adaptive_layout_turns_with_the_picture),
        cmocka_unit_test(a_solid_keeps_to_its_margins_over_a_backdrop),
        cmocka_unit_test(keys_move_a_body_from_its_place),
        cmocka_unit_test(a_stage_has_margins_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
