/* Sampling under the host's threads, instruction sets, memory and progress reports. */
#include "meshes.h"

typedef struct job {
    bool as_points;
    mote_sample_desc desc;
} job;

static const job jobs[] = {
    {false, {.count = 40000, .lit = true}},
    {false, {.count = 100, .mode = MOTE_SAMPLING_VISIBLE}},
    {false, {.count = 100, .mode = MOTE_SAMPLING_VOLUME}},
    {false, {.count = 100, .mode = MOTE_SAMPLING_VERTICES, .lit = true}},
    {true, {.count = 100}},
    {true, {.count = 9000}},
};
enum { JOBS = sizeof jobs / sizeof *jobs };

static bool run_job(const mote_host *host, const job *wanted, mote_cloud *out, mote_error *error)
{
    mote_mesh mesh = torus(40, 20);
    mesh.triangle_count = wanted->as_points ? 0 : mesh.triangle_count;
    return mote_sample(host, &mesh, &wanted->desc, out, error);
}

static void threads_and_instruction_sets_give_the_same_bytes(void **state)
{
    (void)state;
    const mote_host plain = mote_host_defaults();
    mote_error error;
    for (size_t i = 0; i < JOBS; i++) {
        mote_cloud expected, cloud;
        assert_ok(run_job(&plain, jobs + i, &expected, &error), error);
        for (mote_isa isa = MOTE_ISA_PORTABLE; isa <= MOTE_ISA_AVX2; isa++) {
            mote_host host = plain;
            mote_pool *pool = mote_pool_create(&plain, 3 + 4 * isa, &error);
            assert_ok(pool, error);
            host.jobs = mote_pool_jobs(pool);
            host.isa = MOTE_MIN(isa, plain.isa);
            assert_ok(run_job(&host, jobs + i, &cloud, &error), error);
            assert_memory_equal(cloud.positions, expected.positions, cloud.count * sizeof(point));
            assert_memory_equal(cloud.colors, expected.colors, cloud.count * sizeof *cloud.colors);
            if (expected.normals)
                assert_memory_equal(cloud.normals, expected.normals, cloud.count * sizeof *cloud.normals);
            release(&cloud);
            mote_pool_destroy(pool);
        }
        release(&expected);
    }
}

static void another_seed_gives_other_points(void **state)
{
    (void)state;
    const mote_mesh mesh = cube();
    mote_cloud first = sampled(&mesh, (mote_sample_desc){.count = 100}),
               second = sampled(&mesh, (mote_sample_desc){100, .seed = 1});
    for (size_t i = 0; i < 100; i++)
        assert_memory_not_equal(first.positions + 3 * i, second.positions + 3 * i, sizeof(point));
    release(&first);
    release(&second);
}

static bool run_and_free(const mote_host *host, void *context, mote_error *error)
{
    mote_cloud cloud;
    job small = *(const job *)context;
    small.desc.count = MOTE_MIN(small.desc.count, 1000);
    const bool done = run_job(host, &small, &cloud, error);
    if (done)
        mote_cloud_free(host, &cloud);
    return done;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (size_t i = 0; i < JOBS; i++)
        test_each_allocation_failing(run_and_free, (void *)(jobs + i));
}

typedef struct watcher {
    int reports_left;
    float fraction;
} watcher;

static bool watch(void *user, const char *stage, float fraction)
{
    watcher *seen = user;
    assert_string_equal(stage, "sampling");
    assert_between(fraction, seen->fraction, 1);
    seen->fraction = fraction;
    return seen->reports_left-- > 0;
}

static void progress_rises_and_any_report_may_cancel(void **state)
{
    (void)state;
    for (size_t i = 0; i < JOBS; i++)
        for (int reports = 0;; reports++) {
            test_memory memory = {0};
            mote_host host = test_counting_host(&memory);
            watcher seen = {reports, 0};
            mote_error error;
            host.progress = watch;
            host.progress_user = &seen;
            const bool done = run_and_free(&host, (void *)(jobs + i), &error);
            assert_int_equal(memory.live_blocks, 0);
            assert_int_equal(done, seen.reports_left >= 0);
            if (done) {
                assert_true(reports > 2 && seen.fraction == 1);
                break;
            }
            assert_int_equal(error.kind, MOTE_ERROR_CANCELLED);
        }
}

static void tiny_counts_work_in_every_mode(void **state)
{
    (void)state;
    for (mote_sample_mode mode = MOTE_SAMPLING_SURFACE; mode <= MOTE_SAMPLING_VERTICES; mode++)
        for (size_t count = 1; count <= 3; count++) {
            const mote_mesh mesh = cube();
            mote_cloud cloud = sampled_in_place(&mesh, count, mode);
            assert_between(farthest_axis(point_of(&cloud, count - 1)),
                           mode == MOTE_SAMPLING_VOLUME ? 0 : 0.4999, 0.5);
            release(&cloud);
        }
}

static void bad_requests_are_refused(void **state)
{
    (void)state;
    const mote_host host = mote_host_defaults();
    const mote_mesh mesh = cube();
    mote_cloud cloud;
    mote_error error;
    assert_false(mote_sample(&host, &mesh, &(mote_sample_desc){0}, &cloud, &error));
    assert_int_equal(error.kind, MOTE_ERROR_ARGUMENT);
    test_corners[5].y = NAN;
    assert_false(mote_sample(&host, &mesh, &(mote_sample_desc){.count = 5}, &cloud, &error));
    assert_int_equal(error.kind, MOTE_ERROR_FORMAT);
    assert_null(cloud.positions);
}

/* 64 bytes a particle must also hold the first cloud's 18 while the second is made. */
static void peak_memory_leaves_room_for_another_cloud(void **state)
{
    (void)state;
    test_memory memory = {0};
    const mote_host host = test_counting_host(&memory);
    const job large = {false, {.count = 1000000, .lit = true}};
    mote_cloud cloud;
    mote_error error;
    assert_ok(run_job(&host, &large, &cloud, &error), error);
    assert_in_range(memory.peak_bytes, 18 * cloud.count, 46 * cloud.count);
    mote_cloud_free(&host, &cloud);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_instruction_sets_give_the_same_bytes),
        cmocka_unit_test(another_seed_gives_other_points),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(progress_rises_and_any_report_may_cancel),
        cmocka_unit_test(tiny_counts_work_in_every_mode),
        cmocka_unit_test(bad_requests_are_refused),
        cmocka_unit_test(peak_memory_leaves_room_for_another_cloud),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
