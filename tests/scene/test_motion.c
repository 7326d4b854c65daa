/* What every effect and timeline promises, and the faults of motion in the original demos. */
#include "motion/effects.h"
#include "pose/order.h"
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TWO_SHAPES "count=600 shapes.0=shape:torus shapes.1=shape:cube "

/* A jump stays as large when its interval is halved again and again; a movement shrinks. */
static void assert_no_jump(const mote_scene *scene, const char *name)
{
    for (int tick = 0; tick <= 8 * mote_scene_period(scene); tick++) {
        double from = tick / 8.0 - 0.01, to = from + 1 / 8.0, move = 1;
        for (int halving = 0; halving < 13 && move > 0.004; halving++) {
            const double middle = (from + to) / 2;
            const double first = test_largest_move_between(scene, from, middle),
                         second = test_largest_move_between(scene, middle, to);
            *(first > second ? &to : &from) = middle;
            move = fmax(first, second);
        }
        if (move > 0.004)
            fail_msg("%s jumps by %g at %g s", name, move, from);
    }
}

static void every_effect_loops_without_a_jump_and_comes_home(void **state)
{
    (void)state;
    for (mote_effect_id effect = MOTE_EFFECT_hold + 1; effect < MOTE_EFFECT_COUNT; effect++) {
        mote_scene *scene = test_scene("count=200 shapes.0=shape:torus shapes.1=shape:cube drift=1 effect=%s",
                                       mote_effects[effect].name);
        const mote_span span = mote_scene_transition(scene, 0);
        assert_no_jump(scene, mote_effects[effect].name);
        assert_true(test_largest_move_between(scene, span.start, span.start + span.duration / 2) > 0.1);
        assert_true(test_largest_move_between(scene, 0.3, 0.3 + mote_scene_period(scene)) == 0);
        mote_scene_destroy(scene);
    }
}

static void written_timelines_are_closed_into_loops(void **state)
{
    (void)state;
    static const char *const timelines[] = {
        "timeline.0=crumble",
        "timeline.0=gather",
        "timeline.0=explode timeline.0.reverse=true",
        "timeline.0=crumble timeline.1=rebuild timeline.1.shape=shape:knot",
        "timeline.0=morph timeline.0.shape=shape:knot timeline.1=vortex timeline.1.shape=shape:sphere",
        "timeline.0=dissolve timeline.1=gather timeline.2=scatter timeline.3=crumble",
        "timeline.0=morph timeline.0.shape=shape:knot period=2.5",
    };
    for (size_t i = 0; i < sizeof timelines / sizeof *timelines; i++) {
        mote_scene *scene = test_scene("count=200 shape=shape:torus %s", timelines[i]);
        assert_no_jump(scene, timelines[i]);
        mote_scene_destroy(scene);
    }
}

static void steps_with_no_shape_take_the_next_of_the_list(void **state)
{
    (void)state;
    mote_scene *listed = test_scene(TWO_SHAPES "timeline.0=vortex timeline.1=crumble timeline.2=rebuild");
    mote_scene *named = test_scene(
        "count=600 shape=shape:torus timeline.0=vortex timeline.0.shape=shape:cube timeline.1=crumble "
        "timeline.2=rebuild timeline.2.shape=shape:torus");
    for (int time = 2; time < 12; time += 4) {
        float *a = test_positions(listed, time), *b = test_positions(named, time);
        assert_true(test_largest_move(a, b, 600) == 0);
        free(a), free(b);
    }
    mote_scene_destroy(listed);
    mote_scene_destroy(named);
}

static void a_reversed_step_retraces_the_forward_one(void **state)
{
    (void)state;
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++) {
        const char *name = mote_effects[effect].name;
        if (mote_effects[effect].ending == MOTE_ENDS_SHAPED)
            continue;
        mote_scene *scene = test_scene(
            "count=300 shape=shape:knot duration=2 timeline.0=%s timeline.1=%s timeline.1.reverse=true", name,
            name);
        assert_true(test_largest_move_between(scene, 0.75, 3.25) == 0);
        mote_scene_destroy(scene);
    }
}

static void every_timing_option_changes_every_effect(void **state)
{
    (void)state;
    static const char *const changes[][2] = {{"duration", "1,3"},  {"easing", "back"},
                                             {"stagger", "-x"},    {"stagger", "radial"},
                                             {"stagger", "noise"}, {"turbulence", "0.2"}};
    for (mote_effect_id effect = MOTE_EFFECT_hold + 1; effect < MOTE_EFFECT_COUNT; effect++)
        for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
            mote_scene *scene = test_scene("count=100 shapes.0=shape:torus shapes.1=shape:cube lead=0 "
                                           "duration=3 spread=0.4 stagger=random effect=%s",
                                           mote_effects[effect].name);
            float *before = test_positions(scene, 1.2);
            assert_true(mote_scene_set(scene, changes[i][0], changes[i][1], NULL));
            float *after = test_positions(scene, 1.2);
            if (test_largest_move(before, after, 100) < 0.01)
                fail_msg("%s ignores %s", mote_effects[effect].name, changes[i][0]);
            free(before), free(after);
            mote_scene_destroy(scene);
        }
}

/* The first fault: particles end below the floor, and stop short of home. */
static void sand_stays_above_the_floor_heaps_up_and_returns_exactly(void **state)
{
    (void)state;
    enum { COUNT = 6000 };
    mote_scene *scene = test_scene("effect=crumble shape=shape:figure count=%d", COUNT);
    for (int tick = 0; tick < 10 * mote_scene_period(scene); tick++) {
        float *now = test_positions(scene, tick / 10.0);
        for (size_t i = 0; i < COUNT; i++)
            assert_true(now[3 * i + 1] >= 0);
        free(now);
    }
    float *heap = test_positions(scene, 5.3), peak = 0, rim = 0;
    for (size_t i = 0; i < 3 * (size_t)COUNT; i += 3) {
        peak = fmaxf(peak, heap[i + 1]);
        rim = hypotf(heap[i], heap[i + 2]) > 0.35f ? fmaxf(rim, heap[i + 1]) : rim;
    }
    assert_between(peak, 0.08, 0.31);
    assert_between(rim, 0, peak / 3);
    assert_true(test_largest_move_between(scene, 0, mote_scene_period(scene) - 0.5) == 0);
    free(heap);
    mote_scene_destroy(scene);
}

static void sand_speeds_up_as_it_falls_and_bounces(void **state)
{
    (void)state;
    enum { COUNT = 500, TICKS = 120 };
    static float height[TICKS][COUNT];
    mote_scene *scene = test_scene(
        "effect=crumble shape=shape:figure count=%d lead=0 duration=2 spread=0 turbulence=0 reach=30", COUNT);
    for (int tick = 0; tick < TICKS; tick++) {
        float *now = test_positions(scene, tick / 60.0);
        for (size_t i = 0; i < COUNT; i++)
            height[tick][i] = now[3 * i + 1];
        free(now);
    }
    assert_true(mote_scene_set(scene, "bounce", "0", NULL));
    bool rose[COUNT] = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        float *flat = test_positions(scene, tick / 60.0);
        for (size_t i = 0; i < COUNT; i++)
            rose[i] |= height[tick][i] > flat[3 * i + 1] + 1e-3f;
        free(flat);
    }
    int high = 0, bounced = 0;
    for (size_t i = 0; i < COUNT; i++)
        if (height[0][i] > 0.9f) {
            assert_between((height[0][i] - height[30][i]) / (height[0][i] - height[15][i]), 3.9, 4.1);
            bounced += rose[i];
            high++;
        }
    assert_between(bounced, high / 6.0, high);
    mote_scene_destroy(scene);
}

/* The second fault: a model in metres falls at once, and one centred on the origin never does. */
static void units_and_origin_change_nothing(void **state)
{
    (void)state;
    const float small[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1};
    const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    float large[12], *moved[2];
    for (int i = 0; i < 12; i++)
        large[i] = 1024 * small[i] - 1024;
    for (int i = 0; i < 2; i++) {
        const mote_mesh mesh = {
            .vertex_count = 4, .positions = i ? large : small, .triangle_count = 4, .indices = indices};
        mote_scene *scene = test_scene_with(NULL, &mesh, "effect=crumble shape=mine count=500");
        moved[i] = test_positions(scene, 2.5);
        mote_scene_destroy(scene);
    }
    assert_between(test_largest_move(moved[0], moved[1], 500), 0, 1e-3);
    free(moved[0]), free(moved[1]);
}

/* The fourth fault: with fewer particles than vertices, the head is missing. */
static void few_particles_still_cover_the_whole_figure(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("preset=classic-crumble shape=shape:figure count=300");
    float *standing = test_positions(scene, 0);
    int tenths[11] = {0};
    for (size_t i = 0; i < 300; i++)
        tenths[(int)(10 * standing[3 * i + 1])]++;
    for (int tenth = 0; tenth < 10; tenth++)
        assert_between(tenths[tenth], 8, 80);
    free(standing);
    mote_scene_destroy(scene);
}

static void a_cube_morphs_to_a_fine_mesh_with_no_clump(void **state)
{
    (void)state;
    enum { COUNT = 8000, CELLS = 24 };
    mote_scene *scene =
        test_scene("shapes.0=shape:cube shapes.1=shape:sphere count=%d lead=0 duration=3", COUNT);
    for (int tick = 0; tick <= 6; tick++) {
        static int cells[2 * CELLS][2 * CELLS][2 * CELLS];
        memset(cells, 0, sizeof cells);
        float *p = test_positions(scene, tick / 2.0);
        for (size_t i = 0; i < 3 * (size_t)COUNT; i += 3)
            assert_between(++cells[(int)((p[i] + 1) * CELLS)][(int)((p[i + 1] + 0.5f) * CELLS)]
                                  [(int)((p[i + 2] + 1) * CELLS)],
                           1, 30);
        free(p);
    }
    mote_scene_destroy(scene);
}

static void a_loop_is_the_same_after_thirty_days(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(TWO_SHAPES "drift=1 period=9");
    for (int frame = 0; frame < 540; frame += 7)
        assert_true(test_largest_move_between(scene, frame / 60.0, (frame + 30.0 * 86400 * 60) / 60) == 0);
    mote_scene_destroy(scene);
}

static void any_part_of_a_body_can_be_evaluated(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(TWO_SHAPES "color=#1a80f3");
    float *all = test_positions(scene, 2), part[3 * 300];
    uint8_t colors[4 * 300];
    assert_true(mote_scene_evaluate(
        scene, 0, 2, &(mote_particles){.first = 250, .count = 300, .positions = part, .colors = colors},
        NULL));
    assert_memory_equal(part, all + 3 * 250, sizeof part);
    assert_memory_equal(colors + 4 * 299, "\x1a\x80\xf3\xff", 4);
    assert_false(mote_scene_evaluate(
        scene, 0, 2, &(mote_particles){.first = 301, .count = 300, .positions = part, .colors = NULL}, NULL));
    assert_false(mote_scene_evaluate(
        scene, 1, 2, &(mote_particles){.first = 0, .count = 1, .positions = part, .colors = NULL}, NULL));
    assert_false(mote_scene_evaluate(
        scene, 0, NAN, &(mote_particles){.first = 0, .count = 1, .positions = part, .colors = NULL}, NULL));
    free(all);
    mote_scene_destroy(scene);
}

static void exported_colours_keep_all_eight_bits(void **state)
{
    (void)state;
    enum { COUNT = 256 };
    static float positions[3 * COUNT], found[3 * COUNT];
    static uint8_t colors[4 * COUNT], kept[4 * COUNT];
    for (int i = 0; i < COUNT; i++) {
        positions[3 * i] = (float)i;
        memcpy(colors + 4 * i, (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), (uint8_t)(i * 7), 255}, 4);
    }
    const mote_mesh mesh = {.vertex_count = COUNT, .positions = positions, .colors = colors};
    mote_scene *scene = test_scene_with(NULL, &mesh, "shape=mine static=true sampling=vertices fit=none");
    assert_true(mote_scene_evaluate(
        scene, 0, 0, &(mote_particles){.first = 0, .count = COUNT, .positions = found, .colors = kept},
        NULL));
    for (int i = 0; i < COUNT; i++)
        assert_memory_equal(kept + 4 * i, colors + 4 * lroundf(found[3 * i]), 4);
    mote_scene_destroy(scene);
}

static void the_stored_order_is_a_permutation(void **state)
{
    (void)state;
    static const size_t counts[] = {1, 255, 256, 4097, 70001, MOTE_BANDED_FROM + 12345};
    for (size_t c = 0; c < 2 * sizeof counts / sizeof *counts; c++) {
        const size_t count = counts[c / 2];
        const mote_order order = mote_order_of(count, c % 2);
        uint8_t *seen = calloc(count, 1);
        size_t distinct = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t source = mote_order_source(order, i);
            distinct += source < count && !seen[source]++;
        }
        assert_int_equal(distinct, count);
        free(seen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_effect_loops_without_a_jump_and_comes_home),
        cmocka_unit_test(written_timelines_are_closed_into_loops),
        cmocka_unit_test(steps_with_no_shape_take_the_next_of_the_list),
        cmocka_unit_test(a_reversed_step_retraces_the_forward_one),
        cmocka_unit_test(every_timing_option_changes_every_effect),
        cmocka_unit_test(sand_stays_above_the_floor_heaps_up_and_returns_exactly),
        cmocka_unit_test(sand_speeds_up_as_it_falls_and_bounces),
        cmocka_unit_test(units_and_origin_change_nothing),
        cmocka_unit_test(few_particles_still_cover_the_whole_figure),
        cmocka_unit_test(a_cube_morphs_to_a_fine_mesh_with_no_clump),
        cmocka_unit_test(a_loop_is_the_same_after_thirty_days),
        cmocka_unit_test(any_part_of_a_body_can_be_evaluated),
        cmocka_unit_test(exported_colours_keep_all_eight_bits),
        cmocka_unit_test(the_stored_order_is_a_permutation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
