/* What is left out of a model or a cloud, and which way up it stands. */
#define _GNU_SOURCE
#include "fixtures.h"

static double random_unit(uint32_t n)
{
    return mote_unit_float(mote_hash(n + 1));
}

/* In OBJ, with relative indices. */
static void print_box(FILE *out, const double *low, const double *high)
{
    for (int i = 0; i < 8; i++)
        fprintf(out, "v %g %g %g\n", (i & 1 ? high : low)[0], (i & 2 ? high : low)[1],
                (i & 4 ? high : low)[2]);
    fputs("f -8 -7 -5 -6\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -5 -1 -3\n", out);
}

/* A unit cube on y = 0, and another box. */
static const mote_mesh *load_cube_and(double x0, double y0, double z0, double x1, double y1, double z1)
{
    FILE *out = fopen("a.obj", "w");
    print_box(out, (double[]){0, 0, 0}, (double[]){1, 1, 1});
    print_box(out, (double[]){x0, y0, z0}, (double[]){x1, y1, z1});
    fclose(out);
    return load("a.obj");
}

static void far_off_scraps_go_but_limbs_and_companions_stay(void **state)
{
    (void)state;
    assert_int_equal(load_cube_and(300, 0, 0, 300.01, 0.01, 0.01)->triangle_count, 12);
    assert_bounds(0, 0, 0, 1, 1, 1);
    assert_warned("left out 12 far-off triangles");
    assert_int_equal(load_cube_and(0.5, 1, 0.5, 0.501, 9, 0.501)->triangle_count, 24);
    assert_int_equal(load_cube_and(20, 0, 0, 20.5, 0.5, 0.5)->triangle_count, 24);
    assert_warned("");
    fixture.desc.cleanup = MOTE_CLEANUP_NONE;
    assert_int_equal(load_cube_and(300, 0, 0, 300.01, 0.01, 0.01)->triangle_count, 24);
}

static void a_ground_goes_but_a_base_or_a_ring_stays(void **state)
{
    (void)state;
    assert_int_equal(load_cube_and(-20, 0, -20, 20, 0, 20)->triangle_count, 12);
    assert_bounds(0, 0, 0, 1, 1, 1);
    assert_warned("left out the ground");
    assert_int_equal(load_cube_and(-5, -0.1, -5, 5, 0, 5)->triangle_count, 12);
    assert_int_equal(load_cube_and(-0.2, -0.02, -0.2, 1.2, 0, 1.2)->triangle_count, 24);
    assert_int_equal(load_cube_and(-2, 0.5, -2, 3, 0.5, 3)->triangle_count, 24);
    /* A hill is one piece with its plain. */
    assert_int_equal(load(put("a.obj", "v -9 0 -9\nv 9 0 -9\nv 0 0 9\nv -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\n"
                                       "f 1 2 5 4\nf 2 3 6 5\nf 3 1 4 6\nf 4 5 7\nf 5 6 7\nf 6 4 7\n"))
                         ->triangle_count,
                     9);
    assert_warned("");
}

/* 4,000 red splats that fill a box of 1 by 2 by 1, then 200 blue ones that reach `spread` times as far. */
static const char *put_splats(double spread, double blue_opacity)
{
    FILE *out = fopen("a.ply", "w");
    fputs("ply\nformat ascii 1.0\nelement vertex 4200\n", out);
    static const char *const names[] = {"x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "opacity"};
    for (size_t i = 0; i < MOTE_COUNT_OF(names); i++)
        fprintf(out, "property float %s\n", names[i]);
    fputs("end_header\n", out);
    for (uint32_t i = 0; i < 4200; i++) {
        const double scale = i < 4000 ? 1 : spread;
        fprintf(out, "%g %g %g %s %g\n", scale * (random_unit(3 * i) - 0.5),
                1 + scale * (2 * random_unit(3 * i + 1) - 1), scale * (random_unit(3 * i + 2) - 0.5),
                i < 4000 ? "2 -2 -2" : "-2 -2 2", i < 4000 ? 9 : blue_opacity);
    }
    fclose(out);
    return "a.ply";
}

static void splats_stand_up_and_count_as_far_as_they_show(void **state)
{
    (void)state;
    load(put_splats(30, 9));
    assert_between(fixture.measures.min[1], -2.5, -1.99);
    assert_between(fixture.measures.max[1], -0.01, 0.5);
    assert_warned("splats have -Y up");
    assert_warned("far-off points");
    assert_int_equal(load(put_splats(1.2, -9))->vertex_count, 4000);
    assert_color(255, 0, 0);
    assert_in_range(load(put_splats(1, 0))->vertex_count, 4080, 4120);
}

static void each_kind_of_file_stands_by_its_custom(void **state)
{
    (void)state;
    put("a.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
                 "3\nendloop\nendfacet\nendsolid\n");
    load("a.stl");
    assert_bounds(0, 0, -2, 1, 3, 0);
    assert_warned("up=y leaves it");
    load(put("flat.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 "
                         "0\nendloop\nendfacet\nendsolid\n"));
    assert_bounds(0, 0, 0, 1, 2, 0);
    load(put("a.csv", "Northing,Easting,Elevation\n0,0,0\n2,1,3\n"));
    assert_bounds(0, 0, -2, 1, 3, 0);
    load(put("a.xyz", "600000 5000000 0\n600001 5000002 3\n"));
    assert_bounds(600000, 0, -5000002, 600001, 3, -5000000);
    load(put("plain.xyz", "0 0 0\n1 2 3\n"));
    assert_bounds(0, 0, 0, 1, 2, 3);
    load(put("a.vrm", "{\"asset\":{\"version\":\"2.0\"},\"extensions\":{\"VRM\":{}},\"nodes\":[{\"mesh\":0,"
                      "\"translation\":[1,2,3]}],"
                      "\"meshes\":[{\"primitives\":[{\"mode\":0,\"attributes\":{\"POSITION\":0}}]}],"
                      "\"accessors\":[{\"componentType\":5126,\"type\":\"VEC3\",\"count\":1}]}"));
    assert_bounds(-1, 2, -3, -1, 2, -3);
    for (int way = 0; way < 3; way++) {
        fixture.desc.up = (mote_up[]){MOTE_UP_Y, MOTE_UP_DECLARED, MOTE_UP_AUTO}[way];
        fixture.desc.as_stored = fixture.desc.up == MOTE_UP_AUTO;
        load("a.stl");
        assert_bounds(0, 0, 0, 1, 2, 3);
        assert_warned("");
    }
}

static void degrees_become_metres_and_point_numbers_are_not_x(void **state)
{
    (void)state;
    static const char *const tables[] = {"Lat,Lon,Alt\n60,120,0\n60.0001,120.0002,30\n",
                                         "120 60 0\n120.0002 60.0001 30\n",
                                         "60 120 0\n60.0001 120.0002 30\n"};
    for (size_t i = 0; i < MOTE_COUNT_OF(tables); i++) {
        load(put("a.csv", tables[i]));
        assert_bounds(0, 0, -11.132, 11.132, 30, 0);
        assert_warned("as degrees");
    }
    load(put("a.csv", "1000,0.5,0,0\n1003,0,1.5,0\n1009,0,0,2.5\n"));
    assert_bounds(0, 0, 0, 0.5, 1.5, 2.5);
    assert_warned("point numbers");
    load(put("a.csv", "1,0.5,0,7\n1,1.5,0,9\n2,0.5,2.5,8\n"));
    assert_bounds(1, 0.5, 0, 2, 1.5, 2.5);
}

#define QUAD "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"

static const mote_part *load_material(const char *mtl)
{
    put("a.mtl", mtl);
    return load(put("a.obj", "mtllib a.mtl\nusemtl m\n" QUAD))->parts;
}

static void material_files_keep_their_masks_glows_and_colour_space(void **state)
{
    (void)state;
    put_quarters("q.png");
    put_png("mask.png", 2, 1, (uint8_t[]){255, 255, 255, 255, 0, 0, 0, 255});
    load_material("newmtl m\nmap_Kd q.png\nmap_d mask.png\n");
    assert_color(127, 0, 127);
    const mote_part *part = load_material("newmtl m\nKd 0 1 0\nmap_d mask.png\n");
    assert_true(part->alpha_cutoff > 0 && part->texture.image->pixels[3] == 255 &&
                part->texture.image->pixels[7] == 0);
    assert_true(load_material("newmtl m\nKd 0 0 0\nmap_Ke q.png\n")->emissive[0] == 1);
    load_material("# Blender 4.2.0 MTL File\nnewmtl m\nKd 0.8 0.2 0.03\n");
    assert_color(231, 124, 48);
    load_material("newmtl other\nKd 1 0 0\n");
    assert_warned("has no \"m\"");
    load_material("newmtl m\nmap_Kd absent.png\n");
    assert_warned("absent.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(far_off_scraps_go_but_limbs_and_companions_stay),
        FOLDER_TEST(a_ground_goes_but_a_base_or_a_ring_stays),
        FOLDER_TEST(splats_stand_up_and_count_as_far_as_they_show),
        FOLDER_TEST(each_kind_of_file_stands_by_its_custom),
        FOLDER_TEST(degrees_become_metres_and_point_numbers_are_not_x),
        FOLDER_TEST(material_files_keep_their_masks_glows_and_colour_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
