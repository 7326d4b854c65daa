/* Past the option `stored`, each stored particle stands for several. */
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int by_position(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(float[3]));
}

static void the_count_is_exact_and_each_has_its_own_place(void **state)
{
    (void)state;
    enum { COUNT = 10007 };
    mote_scene *scene =
        test_scene("shapes.0=shape:sphere shapes.1=shape:cube fit=center count=%d stored=1000 lead=1", COUNT);
    assert_int_equal(mote_scene_particle_count(scene, 0), COUNT);
    assert_between(mote_scene_stored_count(scene, 0), 900, 1000);
    float *rest = test_positions(scene, 0), *flying = test_positions(scene, 2.5);
    for (size_t i = 0; i < COUNT; i++)
        assert_between(test_distance(rest + 3 * i, (const float[3]){0}), 0.49, 0.51);
    /* Any part is that part of the whole, across generations too. */
    float part[3 * 2000];
    assert_true(mote_scene_evaluate(scene, 0, 2.5,
                                    &(mote_particles){.first = 777, .count = 2000, .positions = part}, NULL));
    assert_memory_equal(part, flying + (size_t)3 * 777, sizeof part);
    qsort(rest, COUNT, sizeof(float[3]), by_position);
    for (size_t i = 1; i < COUNT; i++)
        assert_true(test_distance(rest + 3 * i, rest + 3 * i - 3) > 0);
    free(rest), free(flying);
    mote_scene_destroy(scene);
}

static void siblings_part_in_flight(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("shape=shape:cube effect=explode count=40k stored=20k lead=0");
    float *rest = test_positions(scene, 0), *flying = test_positions(scene, 1);
    double apart[2] = {0};
    for (size_t i = 0; i < 20000; i++) {
        apart[0] += test_distance(rest + 3 * i, rest + 3 * (i + 20000));
        apart[1] += test_distance(flying + 3 * i, flying + 3 * (i + 20000));
    }
    assert_between(apart[1] / apart[0], 5, 100);
    free(rest), free(flying);
    mote_scene_destroy(scene);
}

/* Each adds one level to one pixel, so the picture counts them. */
static void exactly_that_many_are_drawn(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(
        "preset=plain shape=shape:sphere static=true count=10007 stored=1000 color=white opacity=0.00392157");
    const test_picture picture = test_draw(NULL, scene, (mote_view){.width = 200, .height = 200});
    size_t sum = 0;
    for (size_t i = 0; i < (size_t)200 * 200; i++)
        sum += picture.rgba[4 * i + 1];
    assert_int_equal(sum, 10007);
    free(picture.rgba);
    mote_scene_destroy(scene);
}

/* It differs from the fully stored scene by little more than that does from itself with another seed. */
static void the_picture_is_that_of_a_stored_scene(void **state)
{
    (void)state;
    static const char *const ways[] = {"seed=0", "seed=1", "stored=25k"};
    static const double times[] = {0, 0.9, 1.7};
    test_picture pictures[3][3];
    for (size_t way = 0; way < 3; way++) {
        mote_scene *scene =
            test_scene("shapes.0=shape:torus shapes.1=shape:cube count=100k lead=0 turbulence=0 sparkle=0 %s",
                       ways[way]);
        for (size_t i = 0; i < 3; i++)
            pictures[way][i] =
                test_draw(NULL, scene, (mote_view){.time = times[i], .width = 160, .height = 120});
        mote_scene_destroy(scene);
    }
    for (size_t i = 0; i < 3; i++) {
        assert_between(test_mean_difference(pictures[0][i], pictures[2][i]), 0,
                       0.2 + 1.5 * test_mean_difference(pictures[0][i], pictures[1][i]));
        for (size_t way = 0; way < 3; way++)
            free(pictures[way][i].rgba);
    }
}

static void a_target_takes_either_count(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("shape=shape:cube static=true fit=center count=5001 stored=1000");
    for (int whole = 0; whole < 2; whole++) {
        float *positions = test_positions(scene, 0);
        const mote_target_desc desc = {.shape = "shape:sphere",
                                       .positions = positions,
                                       .count = whole ? 5001 : mote_scene_stored_count(scene, 0)};
        mote_target *target = mote_target_create(mote_scene_script(scene), &desc, NULL);
        assert_true(target && mote_scene_retarget(scene, &(mote_retarget_desc){.target = target}, NULL));
        free(positions);
        positions = test_positions(scene, 10);
        for (size_t i = 0; i < 5001; i++)
            assert_between(test_distance(positions + 3 * i, (const float[3]){0}), 0.49, 0.51);
        free(positions);
    }
    mote_scene_destroy(scene);
}

static void memory_does_not_grow_with_the_count(void **state)
{
    (void)state;
    mote_script *script = mote_script_create(NULL, NULL);
    assert_true(
        test_set_all(script, "shapes.0=shape:cube shapes.1=shape:sphere count=100M stored=20k", NULL));
    mote_scene *scene = mote_scene_create(script, &(mote_scene_desc){.memory_limit = 4000000}, NULL);
    assert_non_null(scene);
    assert_int_equal(mote_scene_particle_count(scene, 0), 100000000);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_count_is_exact_and_each_has_its_own_place),
        cmocka_unit_test(siblings_part_in_flight),
        cmocka_unit_test(exactly_that_many_are_drawn),
        cmocka_unit_test(the_picture_is_that_of_a_stored_scene),
        cmocka_unit_test(a_target_takes_either_count),
        cmocka_unit_test(memory_does_not_grow_with_the_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
