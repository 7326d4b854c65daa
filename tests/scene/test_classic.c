/* The classic presets against the figures of the demos that they follow. */
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>

enum { COUNT = 4000 };

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The first tick from `start` at which each particle has reached where it is at `end`. */
static void arrivals(const mote_scene *scene, double start, double end, double *seconds)
{
    float *last = test_positions(scene, end);
    for (size_t i = 0; i < COUNT; i++)
        seconds[i] = INFINITY;
    for (int tick = 0; start + tick / 30.0 <= end; tick++) {
        float *now = test_positions(scene, start + tick / 30.0);
        for (size_t i = 0; i < COUNT; i++)
            if (test_distance(now + 3 * i, last + 3 * i) < 1e-5)
                seconds[i] = fmin(seconds[i], tick / 30.0);
        free(now);
    }
    free(last);
}

static mote_scene *figure(void)
{
    return test_scene("preset=classic-crumble shape=shape:figure count=%d lead=2 rest=4", COUNT);
}

static void the_fall_has_the_originals_speed_and_drift(void **state)
{
    (void)state;
    mote_scene *scene = figure();
    float *standing = test_positions(scene, 2), *falling = test_positions(scene, 3),
          *down = test_positions(scene, 4.9);
    double dropped = 0, high = 0, drift = 0;
    for (size_t i = 0; i < 3 * (size_t)COUNT; i += 3) {
        high += standing[i + 1] > 0.6;
        dropped += standing[i + 1] > 0.6 ? standing[i + 1] - falling[i + 1] : 0;
        drift += pow(down[i] - standing[i], 2) + pow(down[i + 2] - standing[i + 2], 2);
        assert_true(down[i + 1] == 0);
    }
    assert_between(dropped / high, 0.38, 0.42);
    assert_between(sqrt(drift / (2 * COUNT)), 0.027, 0.033);
    assert_true(test_largest_move_between(scene, 0, 2) == 0);
    assert_true(test_largest_move_between(scene, 4.6, 4.9) > 0);
    free(standing), free(falling), free(down);
    mote_scene_destroy(scene);
}

static void the_rebuild_arrives_by_fifths_as_the_original_does(void **state)
{
    (void)state;
    static const double expected[] = {0.9, 3.5, 5.5, 7.1, 9.1};
    static double seconds[COUNT], fifth[COUNT];
    mote_scene *scene = figure();
    float *home = test_positions(scene, 0);
    arrivals(scene, 8.9, 19.4, seconds);
    for (int band = 0; band < 5; band++) {
        size_t count = 0;
        for (size_t i = 0; i < COUNT; i++)
            if ((int)fmin(home[3 * i + 1] * 5.0, 4) == band)
                fifth[count++] = seconds[i];
        qsort(fifth, count, sizeof *fifth, by_value);
        assert_between(fifth[count / 2] - expected[band], -0.35, 0.35);
    }
    assert_true(test_largest_move_between(scene, 19.4, 24.3) == 0);
    free(home);
    mote_scene_destroy(scene);
}

static void figures_stand_for_different_times_within_the_originals_range(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene("preset=classic-crumble count=50 shape=shape:cube bodies.0.scale=1 bodies.1.scale=1 "
                   "bodies.2.scale=1 bodies.3.static=true");
    for (uint32_t body = 0; body < 3; body++) {
        assert_between(mote_scene_transition(scene, body).start, 1.7, 5);
        assert_true(fabs(mote_scene_transition(scene, body).start -
                         mote_scene_transition(scene, (body + 1) % 3).start) > 0.3);
    }
    assert_true(mote_scene_transition(scene, 3).duration == 0);
    mote_scene_destroy(scene);
}

static void the_morph_flies_straight_from_a_cube_in_one_to_four_seconds(void **state)
{
    (void)state;
    static double seconds[COUNT];
    mote_scene *scene = test_scene("preset=classic-morph shape=shape:figure count=%d", COUNT);
    float *start = test_positions(scene, 0), *early = test_positions(scene, 0.4),
          *later = test_positions(scene, 0.8);
    double widest = 0;
    for (size_t i = 0; i < 3 * (size_t)COUNT; i++) {
        widest = fmax(widest, fabsf(start[i]));
        assert_between(start[i] + later[i] - 2 * early[i], -1e-5, 1e-5);
    }
    assert_between(widest, 0.98 * 500 / 170, 1.01 * 500 / 170);
    arrivals(scene, 0, 4.1, seconds);
    qsort(seconds, COUNT, sizeof *seconds, by_value);
    for (int quarter = 0; quarter <= 4; quarter++)
        assert_between(seconds[(COUNT - 1) * quarter / 4] - (1 + 0.75 * quarter), -0.1, 0.1);
    free(start), free(early), free(later);
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fall_has_the_originals_speed_and_drift),
        cmocka_unit_test(the_rebuild_arrives_by_fifths_as_the_original_does),
        cmocka_unit_test(figures_stand_for_different_times_within_the_originals_range),
        cmocka_unit_test(the_morph_flies_straight_from_a_cube_in_one_to_four_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
