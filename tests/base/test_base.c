#include "base/error.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "base/shape.h"
#include "support/testing.h"
#include <math.h>

static void messages_are_one_line_with_their_place(void **state)
{
    (void)state;
    mote_error error;
    mote_error_set(&error, MOTE_ERROR_FORMAT, "%zu %d %g %g %.*s%%", (size_t)7, -3, 0.25, 2e15, 2, "abc");
    mote_error_prefix(&error, "%s", "a\nb.obj");
    assert_string_equal(error.message, "a?b.obj: 7 -3 0.25 2e15 ab%");
    assert_int_equal(error.kind, MOTE_ERROR_FORMAT);
}

static void maths_matches_the_c_library(void **state)
{
    (void)state;
    for (int i = -2000; i < 2000; i++) {
        const double x = i * 0.0137;
        assert_between(mote_sin(x) - sin(x), -1e-13, 1e-13);
        assert_between(mote_cos(x) - cos(x), -1e-13, 1e-13);
        assert_between(mote_exp(x) / exp(x), 1 - 1e-13, 1 + 1e-13);
        assert_between(mote_log(exp(x)) - x, -1e-13, 1e-13);
    }
}

static void count_visits(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    for (size_t i = begin; i < end; i++)
        ((int *)context)[i]++;
}

static void a_pool_visits_each_index_once_a_run(void **state)
{
    (void)state;
    enum { RUNS = 500, COUNT = 1001 };
    mote_host host = mote_host_defaults();
    mote_pool *pool = mote_pool_create(&host, 5, NULL);
    host.jobs = mote_pool_jobs(pool);
    int visits[COUNT] = {0};
    for (int run = 0; run < RUNS; run++)
        mote_parallel_for(&host, COUNT, 17, count_visits, visits);
    mote_pool_destroy(pool);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(visits[i], RUNS);
}

static bool fill_arena(const mote_host *host, void *context, mote_error *error)
{
    (void)context;
    mote_arena arena = {.host = host};
    bool done = true;
    for (size_t size = 0; done && size < 6000; size += 250)
        done = mote_arena_zero(&arena, size, 1, error);
    mote_arena_free(&arena);
    return done;
}

static void an_arena_survives_failed_allocations(void **state)
{
    (void)state;
    test_each_allocation_failing(fill_arena, NULL);
}

static void measuring_ignores_unused_vertices_and_refuses_bad_ones(void **state)
{
    (void)state;
    const mote_host host = mote_host_defaults();
    float positions[] = {0, 0, 0, 2, 0, 0, 0, 3, 0, 99, 99, 99};
    uint32_t indices[] = {0, 1, 2};
    const mote_mesh mesh = {
        .vertex_count = 4, .positions = positions, .triangle_count = 1, .indices = indices, .origin = {1e9}};
    mote_mesh_measures measures;
    assert_true(mote_mesh_measure(&host, &mesh, &measures, NULL));
    assert_true(measures.area == 3 && measures.max[0] == 1e9 + 2 && measures.max[2] == 0);
    indices[2] = 4;
    assert_false(mote_mesh_measure(&host, &mesh, &measures, NULL));
    indices[2] = 2;
    positions[4] = NAN;
    assert_false(mote_mesh_measure(&host, &mesh, &measures, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_are_one_line_with_their_place),
        cmocka_unit_test(maths_matches_the_c_library),
        cmocka_unit_test(a_pool_visits_each_index_once_a_run),
        cmocka_unit_test(an_arena_survives_failed_allocations),
        cmocka_unit_test(measuring_ignores_unused_vertices_and_refuses_bad_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
