/* What depends on seeing a shape from outside: lighting, visible-only sampling and volumes. */
#include "evenness.h"
#include "meshes.h"

static mote_cloud lit(const mote_mesh *mesh)
{
    return sampled(mesh, (mote_sample_desc){4000, .fit = MOTE_FIT_NONE, .lit = true});
}

static uint32_t openness_of(const mote_cloud *cloud, size_t i)
{
    return cloud->colors[i] >> MOTE_OPENNESS_SHIFT & MOTE_OPENNESS_FULL;
}

static bool is_two_sided(const mote_cloud *cloud, size_t i)
{
    return cloud->colors[i] >> MOTE_TWO_SIDED_SHIFT;
}

/* The cosine between a point's normal and a direction. */
static float facing(const mote_cloud *cloud, size_t i, point towards)
{
    const float u = (float)(cloud->normals[i] & 127) / 63 - 1, v = (float)(cloud->normals[i] >> 7) / 63 - 1;
    const float z = 1 - fabsf(u) - fabsf(v);
    const float x = z < 0 ? copysignf(1 - fabsf(v), u) : u, y = z < 0 ? copysignf(1 - fabsf(u), v) : v;
    return (x * towards.x + y * towards.y + z * towards.z) / hypotf(hypotf(x, y), z) /
           hypotf(hypotf(towards.x, towards.y), towards.z);
}

static point from_torus_core(point at)
{
    const float share = 1 - 0.35f / hypotf(at.x, at.z);
    return (point){at.x * share, at.y, at.z * share};
}

static void a_convex_shape_is_open_and_faces_out_however_it_is_wound(void **state)
{
    (void)state;
    static const uint32_t reversed[] = {0, 0xfff, 0x5a3};
    for (size_t turn = 0; turn < 3; turn++) {
        const mote_mesh mesh = cube();
        for (size_t triangle = 0; triangle < 12; triangle++)
            if (reversed[turn] >> triangle & 1)
                reverse_triangle(triangle);
        mote_cloud cloud = lit(&mesh);
        for (size_t i = 0; i < cloud.count; i++) {
            const point at = point_of(&cloud, i);
            /* Sharp edges stay sharp: the normal is the face's own. */
            assert_float_equal(facing(&cloud, i, at) * hypotf(hypotf(at.x, at.y), at.z), 0.5f, 1e-3f);
            assert_int_equal(openness_of(&cloud, i), MOTE_OPENNESS_FULL);
            assert_false(is_two_sided(&cloud, i));
        }
        release(&cloud);
    }
}

static void shallow_edges_are_smoothed_and_hollows_are_shaded(void **state)
{
    (void)state;
    const mote_mesh mesh = torus(32, 16);
    mote_cloud cloud = lit(&mesh);
    for (size_t i = 0; i < cloud.count; i++) {
        const point at = point_of(&cloud, i);
        /* The faces' own normals would be up to 12 degrees out. */
        assert_between(facing(&cloud, i, from_torus_core(at)), cos(6 * MOTE_PI / 180), 1.001);
        if (hypotf(at.x, at.z) > 0.42f)
            assert_in_range(openness_of(&cloud, i), 124, MOTE_OPENNESS_FULL);
        if (hypotf(at.x, at.z) < 0.21f)
            assert_in_range(openness_of(&cloud, i), 35, 90);
    }
    release(&cloud);
}

static void a_sheet_is_two_sided_and_keeps_its_own_normals(void **state)
{
    (void)state;
    static const float normals[] = {3, 0, 4, 3, 0, 4, 3, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    mote_mesh mesh = sheet(1, 1);
    mesh.normals = normals;
    mote_cloud cloud = lit(&mesh);
    for (size_t i = 0; i < cloud.count; i++) {
        const point at = point_of(&cloud, i);
        assert_true(is_two_sided(&cloud, i));
        assert_int_equal(openness_of(&cloud, i), MOTE_OPENNESS_FULL);
        assert_between(facing(&cloud, i, (point){at.x > at.y ? 3 : 0, 0, 4}), 0.999, 1.001);
    }
    release(&cloud);
}

static void inner_parts_are_dark_or_left_out(void **state)
{
    (void)state;
    mote_mesh mesh = cube();
    add_cube(&mesh, (point){0}, 0.4f);
    mote_cloud cloud = lit(&mesh);
    size_t inner = 0;
    for (size_t i = 0; i < cloud.count; i++) {
        const bool is_inner = farthest_axis(point_of(&cloud, i)) < 0.49f;
        assert_in_range(openness_of(&cloud, i), is_inner ? 0 : 110, is_inner ? 0 : MOTE_OPENNESS_FULL);
        inner += is_inner;
    }
    assert_in_range(inner, 1520, 1600);
    release(&cloud);

    cloud = sampled_in_place(&mesh, 4000, MOTE_SAMPLING_VISIBLE);
    for (size_t i = 0; i < cloud.count; i++)
        assert_float_equal(farthest_axis(point_of(&cloud, i)), 0.5f, 1e-6f);
    assert_between(cloud.area, 5.99, 6.01);
    assert_between(measure_evenness(&cloud, 6).first_percentile, 0.7, 1);
    release(&cloud);
}

static void a_volume_fills_the_solid_and_not_its_hole(void **state)
{
    (void)state;
    const mote_mesh mesh = torus(64, 32);
    mote_cloud cloud = sampled_in_place(&mesh, 4000, MOTE_SAMPLING_VOLUME);
    size_t in_the_core = 0;
    for (size_t i = 0; i < cloud.count; i++) {
        const point offset = from_torus_core(point_of(&cloud, i));
        const float radius = hypotf(hypotf(offset.x, offset.y), offset.z);
        assert_between(radius, 0, 0.153);
        in_the_core += radius < 0.075f;
    }
    assert_in_range(in_the_core, 800, 1100);
    const double spacing = cbrt(2 * MOTE_PI * MOTE_PI * 0.35 * 0.15 * 0.15 / 4000);
    assert_between(sqrt(cloud.area / 4000.0) / spacing, 0.97, 1.03);
    assert_between(measure_evenness(&cloud, cloud.area).least, 0.6, 1);
    release(&cloud);
}

static void a_volume_takes_the_nearest_color_and_survives_a_hole(void **state)
{
    (void)state;
    mote_mesh mesh = torus(24, 12);
    mesh.triangle_count -= 2;
    const mote_part parts[] = {{0, 288, .color = {1, 0, 0, 1}}, {288, 286, .color = {0, 0, 1, 1}}};
    mesh.parts = parts;
    mesh.part_count = 2;
    mote_cloud cloud = sampled_in_place(&mesh, 2000, MOTE_SAMPLING_VOLUME);
    assert_between(sqrt(cloud.area / 2000.0) / cbrt(0.147 / 2000), 0.97, 1.03);
    for (size_t i = 0; i < cloud.count; i++)
        if (fabsf(point_of(&cloud, i).y) > 0.04f)
            assert_int_equal(cloud.colors[i], point_of(&cloud, i).y > 0 ? 0x7f0000ff : 0x7fff0000);
    release(&cloud);
}

static void a_volume_of_a_sheet_is_its_surface(void **state)
{
    (void)state;
    mote_mesh mesh = empty_mesh();
    add_quad(&mesh, (point){0}, (point){1, 0, 0}, (point){1, 1, 1}, (point){0, 1, 1});
    mote_cloud cloud = sampled_in_place(&mesh, 500, MOTE_SAMPLING_VOLUME);
    for (size_t i = 0; i < cloud.count; i++)
        assert_float_equal(point_of(&cloud, i).y, point_of(&cloud, i).z, 1e-6f);
    release(&cloud);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_convex_shape_is_open_and_faces_out_however_it_is_wound),
        cmocka_unit_test(shallow_edges_are_smoothed_and_hollows_are_shaded),
        cmocka_unit_test(a_sheet_is_two_sided_and_keeps_its_own_normals),
        cmocka_unit_test(inner_parts_are_dark_or_left_out),
        cmocka_unit_test(a_volume_fills_the_solid_and_not_its_hole),
        cmocka_unit_test(a_volume_takes_the_nearest_color_and_survives_a_hole),
        cmocka_unit_test(a_volume_of_a_sheet_is_its_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
