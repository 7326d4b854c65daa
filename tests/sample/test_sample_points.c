#include "evenness.h"
#include "meshes.h"

/* Random on the unit square, with `crowding` times as many on the left half as on the right. */
static mote_mesh random_square(size_t count, uint32_t crowding)
{
    mote_mesh mesh = empty_mesh();
    for (uint32_t i = 0, random = 0; i < count; i++) {
        const float x = random_unit(&random) + (i % (crowding + 1) ? 0.0f : 1.0f);
        add_point(&mesh, (point){x / 2, random_unit(&random), 0});
    }
    return mesh;
}

static size_t times_in(const mote_cloud *cloud, point wanted)
{
    size_t count = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        const point at = point_of(cloud, i);
        count += at.x == wanted.x && at.y == wanted.y && at.z == wanted.z;
    }
    return count;
}

static void the_right_number_of_points_is_kept_with_its_colors(void **state)
{
    (void)state;
    uint8_t colors[200][4] = {0};
    mote_mesh mesh = random_square(200, 1);
    for (int i = 0; i < 200; i++)
        colors[i][1] = (uint8_t)i;
    mesh.colors = *colors;
    mote_cloud cloud = sampled(&mesh, (mote_sample_desc){200, .fit = MOTE_FIT_NONE, .lit = true});
    assert_null(cloud.normals);
    assert_between(cloud.area, 0.6, 1.4);
    for (size_t i = 0; i < cloud.count; i++) {
        assert_int_equal(times_in(&cloud, test_corners[i]), 1);
        assert_memory_equal(cloud.positions + 3 * i, test_corners + (cloud.colors[i] >> 8 & 255),
                            sizeof(point));
    }
    release(&cloud);
}

static void thinning_evens_out_a_crowded_cloud(void **state)
{
    (void)state;
    const mote_mesh mesh = random_square(60000, 4);
    mote_cloud cloud = sampled_in_place(&mesh, 1000, MOTE_SAMPLING_SURFACE);
    const evenness spread = measure_evenness(&cloud, 1);
    assert_between(spread.mean, 0.75, 0.95);
    assert_between(spread.least, 0.6, 1);
    assert_between(cloud.area, 0.8, 1.3);
    size_t on_the_left = 0, from_the_source = 0;
    for (size_t i = 0; i < cloud.count; i++)
        on_the_left += point_of(&cloud, i).x < 0.5f;
    for (size_t i = 0; i < mesh.vertex_count; i++)
        from_the_source += times_in(&cloud, test_corners[i]);
    assert_between((double)on_the_left, 480, 560);
    assert_int_equal(from_the_source, 1000);
    release(&cloud);
}

static void filling_keeps_every_point_and_stacks_none(void **state)
{
    (void)state;
    mote_mesh mesh = empty_mesh();
    /* Each twice, on a slope. */
    for (int i = 0; i < 800; i++) {
        const int row = i / 40, column = i % 20;
        add_point(&mesh, (point){(float)column / 19, (float)row / 19, (float)row / 19});
    }
    mote_cloud cloud = sampled_in_place(&mesh, 8000, MOTE_SAMPLING_SURFACE);
    for (size_t i = 0; i < mesh.vertex_count; i++)
        assert_int_equal(times_in(&cloud, test_corners[i]), 1);
    for (size_t i = 0; i < cloud.count; i++)
        assert_float_equal(point_of(&cloud, i).y, point_of(&cloud, i).z, 1e-5f);
    const evenness spread = measure_evenness(&cloud, sqrt(2));
    assert_between(spread.mean, 0.65, 0.95);
    assert_between(spread.first_percentile, 0.25, 1);
    release(&cloud);
}

static void collinear_points_and_triangles_fill_their_line(void **state)
{
    (void)state;
    mote_mesh mesh = empty_mesh();
    for (int i = 0; i < 30; i++)
        add_point(&mesh, (point){(float)i, (float)i, 7});
    for (; mesh.triangle_count <= 10; mesh.triangle_count += 10) {
        mote_cloud cloud = sampled_in_place(&mesh, 500, MOTE_SAMPLING_SURFACE);
        for (size_t i = 0; i < cloud.count; i++) {
            assert_float_equal(point_of(&cloud, i).x, point_of(&cloud, i).y, 1e-4f);
            assert_int_equal(times_in(&cloud, point_of(&cloud, i)), 1);
            assert_int_equal(cloud.colors[i], 0x7fffffff);
        }
        release(&cloud);
    }
}

static void identical_points_become_a_speck(void **state)
{
    (void)state;
    mote_mesh mesh = empty_mesh();
    for (int i = 0; i < 90; i++)
        add_point(&mesh, (point){3, 4, 5});
    for (size_t count = 1; count <= 1000; count *= 10) {
        mote_cloud cloud = sampled(&mesh, (mote_sample_desc){.count = count});
        for (size_t i = 0; i < count; i++) {
            assert_between(farthest_axis(point_of(&cloud, i)), 0, 0.03);
            assert_int_equal(times_in(&cloud, point_of(&cloud, i)), 1);
        }
        release(&cloud);
    }
}

static void a_far_outlier_does_not_spoil_thinning(void **state)
{
    (void)state;
    mote_mesh mesh = random_square(30000, 1);
    add_point(&mesh, (point){3000, 0, 0});
    mote_cloud cloud = sampled_in_place(&mesh, 1000, MOTE_SAMPLING_SURFACE);
    assert_between(measure_evenness(&cloud, 1).least, 0.6, 1);
    release(&cloud);
}

static void vertices_are_thinned_or_reused_in_turn(void **state)
{
    (void)state;
    const mote_mesh mesh = cube();
    static const size_t counts[] = {1, 3, 8, 20, 800};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        mote_cloud cloud = sampled(
            &mesh, (mote_sample_desc){counts[i], 0, MOTE_SAMPLING_VERTICES, MOTE_FIT_NONE, .lit = true});
        size_t total = 0;
        for (int corner = 0; corner < 8; corner++) {
            const point at = {corner & 1 ? 0.5f : -0.5f, corner & 2 ? 0.5f : -0.5f,
                              corner & 4 ? 0.5f : -0.5f};
            assert_in_range(times_in(&cloud, at), counts[i] / 8, (counts[i] + 7) / 8);
            total += times_in(&cloud, at);
        }
        assert_int_equal(total, counts[i]);
        release(&cloud);
    }
}

static void unused_vertices_get_no_particles(void **state)
{
    (void)state;
    static const uint32_t indices[] = {0, 2, 3};
    static const float positions[] = {0, 0, 0, 1e30f, 9, 9, 1, 0, 0, 0, 1, 0};
    const mote_mesh mesh = {4, positions, .triangle_count = 1, .indices = indices};
    mote_cloud cloud = sampled_in_place(&mesh, 6, MOTE_SAMPLING_VERTICES);
    for (size_t i = 0; i < 3; i++) {
        const float *at = positions + 3 * (size_t)indices[i];
        assert_int_equal(times_in(&cloud, (point){at[0], at[1], at[2]}), 2);
    }
    release(&cloud);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_right_number_of_points_is_kept_with_its_colors),
        cmocka_unit_test(thinning_evens_out_a_crowded_cloud),
        cmocka_unit_test(filling_keeps_every_point_and_stacks_none),
        cmocka_unit_test(collinear_points_and_triangles_fill_their_line),
        cmocka_unit_test(identical_points_become_a_speck),
        cmocka_unit_test(a_far_outlier_does_not_spoil_thinning),
        cmocka_unit_test(vertices_are_thinned_or_reused_in_turn),
        cmocka_unit_test(unused_vertices_get_no_particles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
