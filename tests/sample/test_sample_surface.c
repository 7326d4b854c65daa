#include "evenness.h"
#include "meshes.h"

static void expect_even(const mote_mesh *mesh, size_t count, double area, double first_percentile)
{
    mote_cloud cloud = sampled_in_place(mesh, count, MOTE_SAMPLING_SURFACE);
    assert_between(cloud.area / area, 0.98, 1.02);
    const evenness spread = measure_evenness(&cloud, area);
    assert_between(spread.mean, 0.82, 0.95);
    assert_between(spread.first_percentile, first_percentile, 1);
    assert_between(spread.variation, 0, 0.07);
    release(&cloud);
}

static const double TORUS_AREA = 4 * MOTE_PI * MOTE_PI * 0.35 * 0.15;

static void twelve_triangles_are_covered_evenly(void **state)
{
    (void)state;
    const mote_mesh mesh = cube();
    expect_even(&mesh, 40000, 6, 0.7);
}

static void unwelded_curved_surfaces_are_covered_evenly(void **state)
{
    (void)state;
    const mote_mesh mesh = torus(60, 30);
    expect_even(&mesh, 10000, TORUS_AREA, 0.7);
}

static void far_more_triangles_than_particles(void **state)
{
    (void)state;
    const mote_mesh mesh = torus(300, 150);
    expect_even(&mesh, 1500, TORUS_AREA, 0.7);
}

static void slivers_leave_no_stripes(void **state)
{
    (void)state;
    const mote_mesh mesh = sheet(1000, 1);
    expect_even(&mesh, 10000, 1, 0.68);
}

static void repeated_and_flattened_triangles_get_nothing(void **state)
{
    (void)state;
    mote_mesh mesh = sheet(8, 8);
    for (size_t i = 0; i < 64; i++) {
        const point *at = test_corners + 3 * i;
        add_triangle(&mesh, at[1], at[i % 2 * 2], at[2 - i % 2 * 2]);
        add_triangle(&mesh, at[0], at[1], at[1]);
    }
    expect_even(&mesh, 10000, 1, 0.7);
}

static void separate_parts_each_get_their_share(void **state)
{
    (void)state;
    mote_mesh mesh = empty_mesh();
    size_t counts[100] = {0};
    for (int row = 0; row < 10; row++)
        for (int column = 0; column < 10; column++)
            add_cube(&mesh, (point){(float)column, (float)row, 0}, row % 2 ? 0.2f : 0.4f);
    mote_cloud cloud = sampled_in_place(&mesh, 25000, MOTE_SAMPLING_SURFACE);
    for (size_t i = 0; i < cloud.count; i++)
        counts[lroundf(point_of(&cloud, i).y) * 10 + lroundf(point_of(&cloud, i).x)]++;
    for (int i = 0; i < 100; i++)
        assert_between((double)counts[i] - (i / 10 % 2 ? 100 : 400), -8, 8);
    release(&cloud);
}

/* The areas that a point on a triangle makes with its sides add up to the triangle's. */
static bool lies_on_triangle(point at, const point *corners)
{
    double sum[3] = {0}, lengths = 0;
    for (int i = 0; i < 3; i++) {
        const point a = corners[i], b = corners[(i + 1) % 3];
        const double u[3] = {a.x - at.x, a.y - at.y, a.z - at.z}, v[3] = {b.x - at.x, b.y - at.y, b.z - at.z};
        const double cross[3] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                                 u[0] * v[1] - u[1] * v[0]};
        lengths += hypot(hypot(cross[0], cross[1]), cross[2]);
        for (int k = 0; k < 3; k++)
            sum[k] += cross[k];
    }
    return lengths - hypot(hypot(sum[0], sum[1]), sum[2]) < 2e-6;
}

static void points_lie_on_the_surface(void **state)
{
    (void)state;
    for (uint32_t seed = 0, random = 0; seed < 40; seed++) {
        /* Few corners, so that triangles share edges, some many times over. */
        point corners[8];
        mote_mesh mesh = empty_mesh();
        const float thinness = seed % 4 ? 1 : 1e-4f;
        for (int i = 0; i < 8; i++)
            corners[i] = (point){random_unit(&random), random_unit(&random) * thinness,
                                 random_unit(&random) * thinness};
        add_triangle(&mesh, corners[0], corners[1], corners[2]);
        for (uint32_t i = 0; i < seed; i++, random += 3)
            add_triangle(&mesh, corners[mote_hash(random) % 8], corners[mote_hash(random + 1) % 8],
                         corners[mote_hash(random + 2) % 8]);
        const mote_sample_desc desc = {1 + seed * seed * seed / 32, seed, .fit = MOTE_FIT_NONE};
        mote_cloud cloud = sampled(&mesh, desc);
        for (size_t i = 0; i < cloud.count; i++) {
            bool found = false;
            for (size_t triangle = 0; triangle < mesh.triangle_count && !found; triangle++)
                found = lies_on_triangle(point_of(&cloud, i), test_corners + 3 * triangle);
            assert_true(found);
        }
        release(&cloud);
    }
}

static void fitting_ignores_units_and_origin(void **state)
{
    (void)state;
    static const float sizes[] = {1e-20f, 1, 1e20f};
    for (size_t i = 0; i < 3; i++) {
        mote_mesh mesh = empty_mesh();
        add_quad(&mesh, (point){0}, (point){2 * sizes[i], 0, 0}, (point){2 * sizes[i], sizes[i], 0},
                 (point){0, sizes[i], 0});
        mesh.origin[0] = 5e6 * sizes[i];
        for (mote_fit fit = MOTE_FIT_FLOOR; fit <= MOTE_FIT_CENTER; fit++) {
            mote_cloud cloud = sampled(&mesh, (mote_sample_desc){2000, .fit = fit});
            assert_float_equal(cloud.min[0], -0.5f, 1e-6f);
            assert_float_equal(cloud.max[0], 0.5f, 1e-6f);
            assert_float_equal(cloud.min[1], fit == MOTE_FIT_FLOOR ? 0 : -0.25f, 1e-6f);
            assert_between(measure_evenness(&cloud, 0.5).mean, 0.82, 0.95);
            release(&cloud);
        }
    }
}

static void runs_of_points_are_compact_within_large_triangles(void **state)
{
    (void)state;
    enum { RUN = 256 };
    const mote_mesh mesh = sheet(1, 1);
    /* Too many to be relaxed. */
    mote_cloud cloud = sampled_in_place(&mesh, 3000320, MOTE_SAMPLING_SURFACE);
    double sum = 0;
    for (size_t i = 0; i < cloud.count; i++) {
        const point at = point_of(&cloud, i), middle = point_of(&cloud, i - i % RUN + RUN / 2);
        sum += hypotf(at.x - middle.x, at.y - middle.y);
    }
    assert_between(sum / (double)cloud.count / sqrt(RUN / (double)cloud.count), 0.3, 0.9);
    release(&cloud);
}

static void colors_multiply_in_linear_light(void **state)
{
    (void)state;
    static const uint8_t texels[] = {255, 0, 255, 255, 0, 255, 255, 255};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0};
    uint8_t colors[24];
    for (size_t i = 0; i < sizeof colors; i++)
        colors[i] = i % 4 == 2 ? 188 : 255;
    const mote_image image = {2, 1, texels};
    const mote_part parts[] = {{0, 1, {1, 1, 0.5f, 1}, .texture.image = &image},
                               {1, 1, {0, 0, 0, 1}, .emissive = {0.5f, 0, 1}}};
    mote_mesh mesh = sheet(1, 1);
    mote_cloud cloud = sampled_in_place(&mesh, 10, MOTE_SAMPLING_SURFACE);
    assert_false(cloud.has_color);
    assert_null(cloud.normals);
    assert_int_equal(cloud.colors[0], 0x7fffffff);
    release(&cloud);

    mesh.uvs = uvs;
    mesh.colors = colors;
    mesh.parts = parts;
    mesh.part_count = 2;
    cloud = sampled_in_place(&mesh, 500, MOTE_SAMPLING_SURFACE);
    assert_true(cloud.has_color);
    for (size_t i = 0; i < cloud.count; i++) {
        const point at = point_of(&cloud, i);
        if (at.x != at.y)
            assert_int_equal(cloud.colors[i], at.y > at.x   ? 0x7fff00bc
                                              : at.x < 0.5f ? 0x7f8900ff
                                                            : 0x7f89ff00);
    }
    release(&cloud);
}

static void cut_out_texels_get_no_particles(void **state)
{
    (void)state;
    enum { SIDE = 32 };
    static uint8_t texels[SIDE][SIDE][4];
    static const float uvs[] = {0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1};
    const mote_image image = {SIDE, SIDE, **texels};
    const mote_part part = {0, 2, {1, 1, 1, 1}, .texture.image = &image, .alpha_cutoff = 0.5f};
    mote_mesh mesh = sheet(1, 1);
    mesh.uvs = uvs;
    mesh.parts = &part;
    mesh.part_count = 1;
    const mote_host host = mote_host_defaults();
    mote_cloud cloud;
    mote_error error;
    assert_false(mote_sample(&host, &mesh, &(mote_sample_desc){.count = 10}, &cloud, &error));
    assert_non_null(strstr(error.message, "transparent"));

    for (int solid = 3; solid <= 24; solid *= 8) {
        for (int i = 0; i < solid * solid; i++)
            texels[2 + i / solid][5 + i % solid][3] = 255;
        cloud = sampled_in_place(&mesh, 5000, MOTE_SAMPLING_SURFACE);
        for (size_t i = 0; i < cloud.count; i++) {
            assert_between(point_of(&cloud, i).x * SIDE, 5 - 1e-4, 5 + solid + 1e-4);
            assert_between(point_of(&cloud, i).y * SIDE, 2 - 1e-4, 2 + solid + 1e-4);
        }
        const evenness spread = measure_evenness(&cloud, (double)(solid * solid) / (SIDE * SIDE));
        assert_between(spread.mean, 0.82, 0.95);
        assert_between(spread.first_percentile, 0.6, 1);
        release(&cloud);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twelve_triangles_are_covered_evenly),
        cmocka_unit_test(unwelded_curved_surfaces_are_covered_evenly),
        cmocka_unit_test(far_more_triangles_than_particles),
        cmocka_unit_test(slivers_leave_no_stripes),
        cmocka_unit_test(repeated_and_flattened_triangles_get_nothing),
        cmocka_unit_test(separate_parts_each_get_their_share),
        cmocka_unit_test(points_lie_on_the_surface),
        cmocka_unit_test(fitting_ignores_units_and_origin),
        cmocka_unit_test(runs_of_points_are_compact_within_large_triangles),
        cmocka_unit_test(colors_multiply_in_linear_light),
        cmocka_unit_test(cut_out_texels_get_no_particles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
