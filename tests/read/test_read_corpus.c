/* Public files against the geometry and colours that other tools find in them. */
#define _GNU_SOURCE
#include "color.h"
#include "native/load.h"
#include "support/testing.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORPUS "../shared/corpus/"

typedef struct expectation {
    const char *name;
    double triangles, bounds[6], area, color[3]; /* the colour is NaN where none is listed */
} expectation;

static expectation parse_row(char *line)
{
    double numbers[11];
    char *at = strchr(line, '\t');
    assert_non_null(at);
    *at = 0;
    for (int i = 0; i < 11; i++) {
        char *start = at + 1;
        numbers[i] = strtod(start, &at);
        numbers[i] = at == start ? NAN : numbers[i];
        at = at == start ? start - 1 : at;
    }
    expectation out = {line, numbers[0], {0}, numbers[7], {numbers[8], numbers[9], numbers[10]}};
    memcpy(out.bounds, numbers + 1, sizeof out.bounds);
    return out;
}

static bool matches(const mote_host *host, const expectation *expected, mote_shape *shape)
{
    char path[1100];
    snprintf(path, sizeof path, CORPUS "%s", expected->name);
    const mote_read_desc desc = {.as_stored = true, .cleanup = MOTE_CLEANUP_WHITE};
    mote_error error;
    mote_mesh_measures found;
    if (!mote_load_shape(path, &desc, shape, &error) ||
        !mote_mesh_measure(host, &shape->mesh, &found, &error)) {
        print_error("%s\n", error.message);
        return false;
    }
    double size = 0, bounds_error = 0, color_error = 0, color[3];

    mean_color(&shape->mesh, color);
    for (int k = 0; k < 3; k++) {
        size = fmax(size, expected->bounds[3 + k] - expected->bounds[k]);
        bounds_error = fmax(bounds_error, fabs(found.min[k] - expected->bounds[k]));
        bounds_error = fmax(bounds_error, fabs(found.max[k] - expected->bounds[3 + k]));
        color_error = fmax(color_error, fabs(color[k] - expected->color[k]));
    }
    const double area_error = fabs(found.area - expected->area) / fmax(expected->area, 1e-30);
    const bool good = (double)shape->mesh.triangle_count == expected->triangles &&
                      bounds_error <= 0.002 * size && area_error <= 0.01 && color_error <= 8 &&
                      !isnan(color[0]);
    print_message("%-4s %-55s %6zu triangles, errors: bounds %.4f%%, area %.3f%%, colour %.1f\n",
                  good ? "ok" : "BAD", expected->name, shape->mesh.triangle_count, 100 * bounds_error / size,
                  100 * area_error, color_error);
    return good;
}

static void every_file_has_its_geometry_and_colour(void **state)
{
    FILE *table = *state;
    const mote_host host = mote_host_defaults();
    char line[1024];
    size_t files = 0, wrong = 0;
    assert_non_null(fgets(line, sizeof line, table));
    for (; fgets(line, sizeof line, table); files++) {
        const expectation expected = parse_row(line);
        mote_shape shape = {.arena.host = &host};
        wrong += !matches(&host, &expected, &shape);
        mote_arena_free(&shape.arena);
    }
    assert_true(files > 0);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    FILE *table = fopen(CORPUS "expected.tsv", "r");
    if (!table) {
        print_message("skipped: there is no " CORPUS "\n");
        return TEST_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_file_has_its_geometry_and_colour, table)};
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    fclose(table);
    return failed;
}
