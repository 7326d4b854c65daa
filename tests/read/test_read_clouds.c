/* Tables of points, and PCD. */
#define _GNU_SOURCE
#include "fixtures.h"

static void tables_are_read_however_they_were_saved(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "1.5 2 3\n4 5 6.5\n2 3 4\n",
        "1.5, 2, 3\r\n4, 5, 6.5\r\n\r\n2, 3, 4",
        "1,5;2;3\n4;5;6,5\n;;\n2;3;4\n",
        "1,5 2 3\n4 5 6,5\n2 3 4\n",
        "\"1,5\",\"2\",\"3\"\n4,5,\"6,5\"\n2,3,4\n",
        "1.5\t\t2\t\t3\n4\t\t5\t\t6.5\n2\t\t3\t\t4\n",
        "Scan 3 of 12 in 2024\n1.5 2 3\n4 5 6.5\n# pause\n2 3 4\n",
        "sep=;\nSite A\n\nZ;note;Y;X\n3;\"a;b\";2;1.5\n6.5;;5;4\n4;c;3;2\n",
        "//X,Y,Z,Intensity\n3\n1.5,2,3,9\n4,5,6.5,9\n2,3,4,9\n",
        "id x [m] y [m] z [m]\n7 1.5 2 3\n9 4 5 6.5\n3 2 3 4\n",
        "Point,Northing,Easting,Elevation,Code\n7,2,1.5,3,TREE\n8,5,4,6.5,\n9,3,2,4,KERB\n",
        "\tx\ty\tz\n0\t1.5\t2\t3\n1\t4\t5\t6.5\n2\t2\t3\t4\n",
        "1 1.5 2 3\n2 4 5 6.5\n3 2 3 4\n",
        "3\nwater\nO 1.5 2 3\nH 4 5 6.5\nH 2 3 4\n",
    };
    for (size_t i = 0; i < MOTE_COUNT_OF(tables); i++) {
        const mote_mesh *mesh = load(put("a.csv", tables[i]));
        assert_int_equal(mesh->vertex_count, 3);
        assert_memory_equal(mesh->positions, ((float[]){1.5f, 2, 3, 4, 5, 6.5f, 2, 3, 4}), 36);
        assert_null(mesh->colors);
    }
}

static void columns_without_names_are_recognised(void **state)
{
    (void)state;
    static const char *const tables[] = {
        "9 2 3 51 102 0\n4 5 6 153 102 204\n",
        "9 2 3 .2 .4 0\n4 5 6 .6 .4 .8\n",
        "9 2 3 13107 26214 0\n4 5 6 39321 26214 52428\n",
        "9 2 3 -1500 51 102 0\n4 5 6 12 153 102 204\n",
        "9 2 3 51 102 0 255\n4 5 6 153 102 204 255\n",
        "9 2 3 0 .6 .8 51 102 0\n4 5 6 1 0 0 153 102 204\n",
        "9 2 3 51 102 0 0 .6 .8\n4 5 6 153 102 204 1 0 0\n",
    };
    for (size_t i = 0; i < MOTE_COUNT_OF(tables); i++) {
        assert_int_equal(load(put("a.xyz", tables[i]))->normals != NULL, i >= 5);
        assert_color(102, 102, 102);
    }
    const mote_mesh *mesh = load(put("a.xyz", "9 2 3 0 .6 .8\n4 5 6 1 0 0\n"));
    assert_true(mesh->normals && !mesh->colors);
    assert_int_equal(load(put("a.pts", "1\n9 2 3 51 51 102 0\n1\n4 5 6 153 153 102 204\n"))->vertex_count, 2);
    assert_color(102, 102, 102);
}

static void survey_coordinates_stay_exact(void **state)
{
    (void)state;
    load(put("a.xyz", "665187.522077 5648349.895035 241.767693\n665171.37498 5648381.899135 233.514072\n"));
    assert_near(fixture.measures.min[0], 665171.37498, 2e-6);
    assert_near(fixture.measures.max[1], 5648381.899135, 2e-6);
}

static void a_bad_row_is_named_not_skipped(void **state)
{
    (void)state;
    assert_refused(put("a.csv", "n/a,2.5,3\n1,2,3\n4,5,6\n"), MOTE_ERROR_FORMAT, "line 1");
    assert_refused(put("a.csv", "x,y,z\n1,2,3\n#DIV/0!,5,6\n"), MOTE_ERROR_FORMAT, "line 3");
    assert_refused(put("a.csv", "1;2;3,5\n1.200,5;5;6,5\n1;2;3,5\n"), MOTE_ERROR_FORMAT, "line 2");
    assert_refused(put("a.xyz", "1 2 3\n4 5 6\n7 8"), MOTE_ERROR_TRUNCATED, "line 3");
    assert_refused(put("a.pts", "5\n1 2 3\n"), MOTE_ERROR_TRUNCATED, "1 of 5");
    assert_refused(put("a.txt", "Dear reader\n"), MOTE_ERROR_FORMAT, "not a table of points");
}

static void pcd_is_read_in_all_three_encodings(void **state)
{
    (void)state;
    static const char *const names[] = {"pcd/text.pcd", "pcd/binary.pcd", "pcd/compressed.pcd"};
    for (size_t i = 0; i < MOTE_COUNT_OF(names); i++) {
        const mote_mesh *mesh = load(sample_file(names[i]));
        assert_int_equal(mesh->vertex_count, 2);
        assert_bounds(1, 2, 3, 4, 5, 6);
        assert_memory_equal(mesh->colors, "\x10\x20\x30\xff\x10\x20\x30\xff", 8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        AS_STORED_TEST(tables_are_read_however_they_were_saved),
        AS_STORED_TEST(columns_without_names_are_recognised),
        AS_STORED_TEST(survey_coordinates_stay_exact),
        AS_STORED_TEST(a_bad_row_is_named_not_skipped),
        AS_STORED_TEST(pcd_is_read_in_all_three_encodings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
