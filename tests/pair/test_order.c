#include "base/maths.h"
#include "base/order.h"
#include "optimum.h"
#include "support/testing.h"

enum { SIDE = 32, COUNT = SIDE * SIDE * SIDE };

static float points[COUNT + 1][3];

/* Sorts a shuffled lattice, and counts the steps that go to a next-door point. */
static size_t unit_steps(size_t count, uint32_t threads)
{
    mote_host host = mote_host_defaults();
    mote_error error;
    mote_sorter sorter;
    mote_pool *pool = mote_pool_create(&host, threads, &error);
    assert_ok(pool, error);
    host.jobs = mote_pool_jobs(pool);
    for (size_t i = 0; i < COUNT; i++)
        for (int k = 0; k < 3; k++)
            points[i][k] = (float)(i * 12345 % COUNT >> 5 * k & (SIDE - 1));
    assert_ok(mote_sorter_create(&host, count, &sorter, &error), error);
    mote_sort_points(&host, &sorter, *points, count);
    size_t steps = 0;
    for (size_t i = 1; i < count; i++)
        steps +=
            squared_distance(points[(uint32_t)sorter.items[i]], points[(uint32_t)sorter.items[i - 1]]) == 1;
    mote_sorter_free(&host, &sorter);
    mote_pool_destroy(pool);
    return steps;
}

static void the_curve_never_jumps_in_a_lattice(void **state)
{
    (void)state;
    assert_int_equal(unit_steps(COUNT, 1), COUNT - 1);
    assert_int_equal(unit_steps(COUNT, 3), COUNT - 1);
}

static void a_far_outlier_does_not_blur_the_rest(void **state)
{
    (void)state;
    points[COUNT][0] = 1e12f;
    assert_int_equal(unit_steps(COUNT + 1, 1), COUNT - 1);
    assert_int_equal(unit_steps(COUNT + 1, 3), COUNT - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_curve_never_jumps_in_a_lattice),
        cmocka_unit_test(a_far_outlier_does_not_blur_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
