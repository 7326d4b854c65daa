/* One-shots, steps that start at a set time, and timelines that repeat. */
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

#define SMALL "count=2000 "
#define TWO_SHAPES SMALL "shapes.0=shape:sphere shapes.1=shape:cube "

static bool moves(const mote_scene *scene, double from, double to)
{
    return test_largest_move_between(scene, from, to) > 0;
}

static void a_one_shot_stays_at_both_ends(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(TWO_SHAPES "loop=false timeline.0=morph timeline.0.duration=2.3");
    assert_true(mote_scene_period(scene) == 2.3);
    assert_true(test_largest_move_between(scene, 0, 2.3) > 0.05);
    assert_false(moves(scene, -5, 0));
    assert_false(moves(scene, 2.3, 1000.7));
    mote_scene_destroy(scene);
}

static void a_short_period_cuts_a_one_shot_off(void **state)
{
    (void)state;
    mote_scene *whole = test_scene(TWO_SHAPES "loop=false timeline.0=morph delay=0.25");
    mote_scene *cut = test_scene(TWO_SHAPES "loop=false timeline.0=morph delay=0.25 period=1.5");
    assert_true(mote_scene_period(whole) == 3.25);
    float *midway = test_positions(whole, 1.5), *last = test_positions(cut, 9);
    assert_true(test_largest_move(midway, last, 2000) == 0);
    free(midway);
    free(last);
    mote_scene_destroy(whole);
    mote_scene_destroy(cut);
}

static void a_delayed_body_waits_for_its_entrance(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene(SMALL "shape=shape:knot loop=false delay=2 timeline.0=gather timeline.1=explode");
    assert_false(moves(scene, 0, 2));
    assert_true(moves(scene, 2, 3));
    mote_scene_destroy(scene);
}

static void every_effect_plays_once_with_no_timeline(void **state)
{
    (void)state;
    static const char *const effects[] = {"morph", "crumble", "rebuild", "gather", "dissolve", "vortex"};
    for (size_t i = 0; i < 2 * sizeof effects / sizeof *effects; i++) {
        mote_scene *scene = test_scene("%s loop=false effect=%s",
                                       i % 2 ? TWO_SHAPES : SMALL "shape=shape:knot", effects[i / 2]);
        const double end = mote_scene_period(scene);
        assert_false(moves(scene, end - 0.5, end + 20));
        /* Only a vortex with one shape comes back to where it began. */
        assert_int_equal(moves(scene, 0, end), i != 10);
        mote_scene_destroy(scene);
    }
}

static void a_step_waits_for_its_start(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene(TWO_SHAPES "loop=false timeline.0=hold timeline.1=morph timeline.1.start=0.5 "
                              "timeline.2=explode timeline.2.start=7 duration=1");
    assert_true(mote_scene_period(scene) == 8);
    assert_false(moves(scene, 0, 0.5));
    assert_true(moves(scene, 0.5, 1));
    assert_false(moves(scene, 1.5, 7));
    assert_true(moves(scene, 7, 7.5));
    mote_error error;
    assert_false(mote_scene_set(scene, "timeline.2.start", "1.2", &error));
    assert_non_null(strstr(error.message, "lasts until 1.5 s"));
    mote_scene_destroy(scene);
}

static void a_short_timeline_repeats_on_its_own_beat(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(TWO_SHAPES "period=7 duration=1 timeline.0=morph timeline.1=morph");
    assert_true(moves(scene, 0, 0.5));
    assert_false(moves(scene, 0.5, 2.5));
    assert_false(moves(scene, 0.5, 4.5));
    assert_false(moves(scene, 0, 6.5));
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_one_shot_stays_at_both_ends),
        cmocka_unit_test(a_short_period_cuts_a_one_shot_off),
        cmocka_unit_test(a_delayed_body_waits_for_its_entrance),
        cmocka_unit_test(every_effect_plays_once_with_no_timeline),
        cmocka_unit_test(a_step_waits_for_its_start),
        cmocka_unit_test(a_short_timeline_repeats_on_its_own_beat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
