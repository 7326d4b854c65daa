/* OBJ, PLY and STL. */
#define _GNU_SOURCE
#include "fixtures.h"
#include "read/text.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define PLY_XYZ(format, count)                                                                               \
    "ply\nformat " format " 1.0\nelement vertex " #count                                                     \
    "\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"

static void numbers_are_read_as_the_c_library_reads_them(void **state)
{
    (void)state;
    static const char *const formats[] = {"%.9g", "%f", "%+.3E", "%.17g", "%.40f"};
    for (uint32_t i = 0; i < 100000; i++) {
        char digits[128];
        const float value = ldexpf(mote_unit_float(mote_hash(i)) - 0.5f, (int)(mote_hash(~i) % 200) - 100);
        mote_text text = {digits, digits + snprintf(digits, sizeof digits, formats[i % 5], value)};
        double found = 0;
        assert_true(mote_parse_number(&text, '.', &found) && text.at == text.end);
        assert_near(found, strtod(digits, NULL), 1e-15 * fabs(found));
        assert_true(i % 5 || (float)found == value);
    }
}

static void concave_polygons_keep_their_area(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        const uint32_t corners = 4 + seed % 40;
        double radii[64], area = 0;
        FILE *out = fopen("star.obj", "w");
        for (uint32_t i = 0; i < corners; i++) {
            const double angle = 2 * M_PI * i / corners * (seed % 2 ? 1 : -1);
            radii[i] = 0.1 + mote_unit_float(mote_hash(64 * seed + i));
            const double x = radii[i] * cos(angle), y = radii[i] * sin(angle), p[5] = {x, y, 1, x, y};
            fprintf(out, "v %f %f %f\n", p[seed % 3], p[seed % 3 + 1], p[seed % 3 + 2]);
        }
        fputs("f", out);
        for (uint32_t i = 0; i < corners; i++) {
            fprintf(out, " %u", i + 1);
            area += radii[i] * radii[(i + 1) % corners] * sin(2 * M_PI / corners) / 2;
        }
        fclose(out);
        assert_int_equal(load("star.obj")->triangle_count, corners - 2);
        assert_near(fixture.measures.area, area, 1e-4);
    }
    load(put("dart.ply",
             PLY_XYZ("ascii", 4) PLY_FACES(1) "end_header\n0 0 0\n2 1 0\n0 2 0\n1 1 0\n4 0 1 2 3\n"));
    assert_near(fixture.measures.area, 1, 1e-6);
}

static void obj_is_read_as_exporters_write_it(void **state)
{
    (void)state;
    const mote_mesh *mesh = load(put("a.obj", "# note \\\nv 0 0 0 1\n  v\t2,5 0 0\nv 0 \\\r\n2 0 # top\nvn "
                                              "-1.#IND00 0 nan\ns off\nf -3//1 -2//1 +3//1 #x\n"));
    assert_bounds(0, 0, 0, 2.5, 2, 0);
    assert_true(mesh->triangle_count == 1 && !mesh->colors && !mesh->part_count);
    load(put("a.obj", "v 0 0 0 1 .5 0\nv 1 0 0 1 .5 0\n"));
    assert_color(255, 128, 0);
    load(put("a.obj", "v 0 0 0\nv 1 0 0 55 55 1\n"));
    assert_color(155, 155, 128);
    load(put("a.obj", "v 665187.522 5648349.895 241.767\nv 665187.523 5648349.897 241.77\n"));
    assert_bounds(665187.522, 5648349.895, 241.767, 665187.523, 5648349.897, 241.77);
    assert_true(load(put("a.obj", TRIANGLE "l 1 2 3\n"))->vertex_count > 1000);
    put("a.obj", TRIANGLE "v 0 0 3\no left\nf 1 2 3\no right one\ng lid top\nf 1 2 4\ng\nf 1 3 4\n");
    fixture.desc.part = "right one";
    assert_int_equal(load("a.obj")->triangle_count, 2);
    fixture.desc.part = "top";
    load("a.obj");
    assert_bounds(0, 0, 0, 1, 0, 3);
    fixture.desc.part = "bottom";
    assert_refused("a.obj", MOTE_ERROR_ARGUMENT, "bottom");
}

static void obj_materials_are_found_wherever_they_were_written(void **state)
{
    (void)state;
    assert_int_equal(mkdir("textures", 0700), 0);
    put_quarters("textures/my skin.png");
    put("a.obj", "mtllib my look.mtl\n" TRIANGLE "vt 0.25 0.75\nusemtl my skin\nf 1/1 2/1 3/1\n");
    assert_int_equal(load("a.obj")->part_count, 0);
    assert_non_null(strstr(fixture.warning, "my look.mtl"));
    put("my look.mtl", "newmtl my skin\r\n\tKd 0.5 0.25 1\r\n");
    load("a.obj");
    assert_color(128, 64, 255);
    put("my look.mtl", "newmtl unused\nmap_Kd gone.png\nnewmtl my skin\nKd 0 0 0\nmap_Kd "
                       "C:\\Users\\Me\\Textures\\My Skin.PNG\n");
    load("a.obj");
    assert_color(255, 0, 0);
    put("my look.mtl", "newmtl my skin\nmap_Kd -bm 1 -o 1 0 0 -clamp on my skin.png\n");
    load("a.obj");
    assert_color(0, 255, 0);
    put_bytes("old.tga", (uint8_t[21]){[2] = 2, [12] = 1, [14] = 1, [16] = 24, [18] = 30, 20, 10}, 21);
    put("my look.mtl", "newmtl my skin\nmap_Kd old.tga\n");
    load("a.obj");
    assert_color(10, 20, 30);
    assert_int_equal(mkdir("looks", 0700), 0);
    put_quarters("looks/near.png");
    put("looks/b.mtl", "newmtl only\nmap_Kd near.png\n");
    load(put("b.obj", "mtllib looks\\b.mtl\n" TRIANGLE "vt 0.25 0.25\nf 1/1 2/1 3/1\n"));
    assert_color(0, 0, 255);
    put("my look.mtl", "newmtl my skin\nmap_Kd gone.png\n");
    load("a.obj");
    assert_warned("\"gone.png\" is missing");
    fixture.desc.skip_color = true;
    load("a.obj");
}

static void ply_has_either_byte_order_and_faces_with_their_own_looks(void **state)
{
    (void)state;
    fixture.desc.skip_color = true;
    for (int i = 0; i < 2; i++) {
        load(sample_file(i ? "ply/text.ply" : "ply/big_endian.ply"));
        assert_bounds(0, 0, 0, 2, 2, 0);
        assert_near(fixture.measures.area, 1, 1e-6);
        assert_color(9, 8, 7);
    }
    assert_int_equal(load(sample_file("ply/strips.ply"))->triangle_count, 3);
    load(sample_file("ply/compressed_splats.ply"));
    assert_bounds(1, 2, 3, 4, 5, 6);
    assert_color(255, 0, 0);
    fixture.desc.skip_color = false;
    put_quarters("t.png");
    load(put("a.ply", PLY_XYZ("ascii", 3) "comment TextureFile t.png\n" PLY_FACES(
                          1) "property list uchar float texcoord\nend_header\n"
                             "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 .1 .1 .2 .1 .1 .2\n"));
    assert_color(0, 0, 255);
    load(put("a.ply", PLY_XYZ("ascii", 1) "property float f_dc_0\nproperty float f_dc_1\nproperty float "
                                          "f_dc_2\nend_header\n0 0 0 -9 0 1\n"));
    assert_color(0, 128, 199);
}

static void float_points_come_through_bit_for_bit(void **state)
{
    (void)state;
    const float points[] = {500000.03f, -0.0f, 1e-42f, 500000.1f, 0.1f, 3e-7f, 500000.03f, 0.3f, 0};
    for (int binary = 0; binary < 2; binary++) {
        FILE *out = fopen("a.ply", "w");
        fprintf(out, PLY_XYZ("%s", 3) "end_header\n", binary ? "binary_little_endian" : "ascii");
        for (size_t i = 0; i < 9; i++)
            if (binary)
                fwrite(points + i, 4, 1, out);
            else
                fprintf(out, "%.9g%c", points[i], i % 3 == 2 ? '\n' : ' ');
        fclose(out);
        const mote_mesh *mesh = load("a.ply");
        assert_memory_equal(mesh->positions, points, sizeof points);
        assert_true(mesh->origin[0] == 0 && mesh->vertex_count == 3);
    }
    load(
        put("a.ply", PLY_XYZ("ascii", 2) "end_header\n665187.522 5648349.895 1\n665187.523 5648349.897 2\n"));
    assert_bounds(665187.522, 5648349.895, 1, 665187.523, 5648349.897, 2);
}

static void stl_is_told_apart_by_its_content(void **state)
{
    (void)state;
    assert_null(load(sample_file("stl/text.stl"))->colors);
    assert_bounds(0, 0, 0, 1, 1, 0);
    load(sample_file("stl/colored.stl"));
    assert_bounds(0, 0, 0, 1, 1, 0);
    assert_color(255, 0, 0);
    load(put("nameless", "solid vertex facet\nFACET normal 0 0 0 outer loop vertex 0 0 0 vertex 2 0 0 vertex "
                         "0 2 0 endloop endfacet\nENDSOLID"));
    assert_near(fixture.measures.area, 2, 1e-9);
}

static void damaged_meshes_are_refused_with_the_cause(void **state)
{
    (void)state;
    assert_refused("none.obj", MOTE_ERROR_IO, "No such file");
    assert_refused(".", MOTE_ERROR_IO, "directory");
    assert_refused(put("a.obj", ""), MOTE_ERROR_TRUNCATED, "empty");
    assert_refused(put("a.obj", "hello\n"), MOTE_ERROR_FORMAT, "no geometry");
    assert_refused(put("a.obj", TRIANGLE "\r\nf 1 2 4\n"), MOTE_ERROR_FORMAT, "line 5");
    assert_refused(put("a.obj", TRIANGLE "f 1 2"), MOTE_ERROR_TRUNCATED, "line 4");
    assert_refused(put("a.obj", TRIANGLE "vt 0 0\n"), MOTE_ERROR_TRUNCATED, "no faces");
    assert_refused(put("a.obj", TRIANGLE "vt 0 0\nf 1/1 2/1 3"), MOTE_ERROR_TRUNCATED, "unfinished");
    assert_refused(put("a.obj", "v 0 0 0 1 1 1\nv 1 0 0 1"), MOTE_ERROR_TRUNCATED, "no colour");
    assert_refused(put("a.obj", TRIANGLE "v 1 2"), MOTE_ERROR_TRUNCATED, "three numbers");
    assert_refused(put("a.obj", TRIANGLE "v 1 2 nan\n"), MOTE_ERROR_FORMAT, "finite");
    assert_refused(put("a.ply", PLY_XYZ("ascii", 3) "end_header\n0 0 0\n"), MOTE_ERROR_TRUNCATED,
                   "1 of 3 vertices");
    assert_refused(put("a.ply", PLY_XYZ("ascii", 1) "end_header\n0 0 0\n1 1 1\n"), MOTE_ERROR_FORMAT,
                   "more rows");
    assert_refused(put("a.ply", PLY_XYZ("ascii", 1) PLY_FACES(1) "end_header\n0 0 0\n3 0 0 1\n"),
                   MOTE_ERROR_FORMAT, "not among the 1");
    assert_refused(put("a.ply", PLY_XYZ("ascii", 4000000000) "end_header\n"), MOTE_ERROR_LIMIT, "more than");
    assert_refused(put("a.stl", "solid\nfacet\nvertex 0 0 0\nendsolid\n"), MOTE_ERROR_FORMAT, "three each");
    assert_refused(put("a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"),
                   MOTE_ERROR_FORMAT, "Git LFS");
    assert_refused(put("a.doc", "words"), MOTE_ERROR_UNSUPPORTED, "such as GLB");
    put_bytes("a.obj",
              "\x7f"
              "ELF\0\0\0\nv 1 2 3\n",
              16);
    assert_refused("a.obj", MOTE_ERROR_FORMAT, "not text");
}

static void write_grid(FILE *out, int format, int side)
{
    if (format == 1)
        fprintf(out, PLY_XYZ("ascii", % d) PLY_FACES(% d) "end_header\n", side * side,
                (side - 1) * (side - 1));
    for (int i = 0; i < side * side; i++)
        fprintf(out, format ? "%d.25 %d 0\n" : "v %d.25 %d 0\nvn 0 0 1\n", i % side, i / side);
    for (int i = 0; format < 2 && i < side * (side - 1); i++)
        if (i % side < side - 1)
            fprintf(out, format ? "4 %d %d %d %d\n" : "f %1$d//%1$d %2$d//%1$d %3$d//%1$d %4$d//%1$d\n",
                    i + !format, i + 1 + !format, i + side + 1 + !format, i + side + !format);
}

static void large_files_are_the_same_on_any_number_of_threads(void **state)
{
    (void)state;
    enum { SIDE = 200 };
    static const char *const names[] = {"grid.obj", "grid.ply", "grid.xyz"};
    mote_host threaded = mote_host_defaults();
    mote_pool *pool = mote_pool_create(&threaded, 3, NULL);
    threaded.jobs = mote_pool_jobs(pool);
    for (int format = 0; format < 3; format++) {
        FILE *out = fopen(names[format], "w");
        write_grid(out, format, SIDE);
        fclose(out);
        const mote_mesh *mesh = load(names[format]);
        assert_bounds(0.25, 0, 0, SIDE - 0.75, SIDE - 1, 0);
        assert_near(fixture.measures.area, format < 2 ? (SIDE - 1) * (SIDE - 1) : 0, 1e-6);
        mote_shape other = {.arena.host = &threaded};
        assert_ok(mote_load_shape(names[format], &fixture.desc, &other, &fixture.error), fixture.error);
        assert_int_equal(other.mesh.vertex_count, mesh->vertex_count);
        assert_memory_equal(other.mesh.positions, mesh->positions, 12 * mesh->vertex_count);
        assert_memory_equal(other.mesh.indices, mesh->indices, 12 * mesh->triangle_count);
        mote_arena_free(&other.arena);
    }
    mote_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        AS_STORED_TEST(numbers_are_read_as_the_c_library_reads_them),
        AS_STORED_TEST(concave_polygons_keep_their_area),
        AS_STORED_TEST(obj_is_read_as_exporters_write_it),
        AS_STORED_TEST(obj_materials_are_found_wherever_they_were_written),
        AS_STORED_TEST(ply_has_either_byte_order_and_faces_with_their_own_looks),
        AS_STORED_TEST(float_points_come_through_bit_for_bit),
        AS_STORED_TEST(stl_is_told_apart_by_its_content),
        AS_STORED_TEST(damaged_meshes_are_refused_with_the_cause),
        AS_STORED_TEST(large_files_are_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
