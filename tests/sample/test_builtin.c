#include "support/testing.h"

#include "base/maths.h"
#include "sample/builtin.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static mote_shape make(const mote_host *host, const char *name, size_t count)
{
    mote_shape shape = {.arena.host = host};
    mote_error error;
    assert_ok(mote_builtin_make(name, count, &shape, &error), error);
    return shape;
}

static int compare_edges(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* The cube repeats the vertices on its edges, for their normals, so there a vertex is known by its place. */
static uint64_t identity(const mote_mesh *mesh, uint32_t vertex, bool by_place)
{
    uint64_t key = 0;
    for (int k = 0; k < 3; k++)
        key = key * 1024 + (uint64_t)((mesh->positions[3 * vertex + k] + 2) * 256);
    return by_place ? key : vertex;
}

static void assert_closed(const mote_mesh *mesh, bool by_place)
{
    const size_t count = 3 * mesh->triangle_count;
    uint64_t *edges = malloc(2 * count * sizeof *edges), *reversed = edges + count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t from = identity(mesh, mesh->indices[i], by_place);
        const uint64_t to = identity(mesh, mesh->indices[i - i % 3 + (i + 1) % 3], by_place);
        edges[i] = from << 32 | to;
        reversed[i] = to << 32 | from;
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    qsort(reversed, count, sizeof *edges, compare_edges);
    assert_int_equal(memcmp(edges, reversed, count * sizeof *edges), 0);
    free(edges);
}

static double dot(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Returns the volume, and the mean agreement of vertex and face normals by area. */
static double measure_facing(const mote_mesh *mesh, double *agreement)
{
    double volume = 0, area = 0, agreeing = 0;
    for (const uint32_t *t = mesh->indices; t < mesh->indices + 3 * mesh->triangle_count; t += 3) {
        const float *a = mesh->positions + 3 * t[0], *b = mesh->positions + 3 * t[1],
                    *c = mesh->positions + 3 * t[2];
        float face[3];
        for (int k = 0; k < 3; k++) {
            const int u = (k + 1) % 3, v = (k + 2) % 3;
            face[k] = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        }
        volume += dot(face, a) / 6;
        area += sqrt(dot(face, face));
        agreeing += dot(face, mesh->normals + 3 * t[0]);
    }
    *agreement = agreeing / area;
    return volume;
}

static void meshes_are_closed_and_face_outwards(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double least_volume, most_volume;
    } cases[] = {{"Figure", 0.05, 0.08},
                 {"SPHERE", 4.17, 4.19},
                 {"torus", 2.83, 2.86},
                 {"knot", 2.9, 3.1},
                 {"cube", 7.999, 8.001}};
    const mote_host host = mote_host_defaults();
    for (size_t i = 0; i < MOTE_COUNT_OF(cases); i++) {
        mote_shape shape = make(&host, cases[i].name, 0);
        const mote_mesh *mesh = &shape.mesh;
        assert_true(mote_mesh_measure(&host, mesh, &(mote_mesh_measures){0}, NULL));
        assert_closed(mesh, !strcmp(cases[i].name, "cube"));
        double agreement;
        assert_between(measure_facing(mesh, &agreement), cases[i].least_volume, cases[i].most_volume);
        assert_between(agreement, 0.98, 1.0001);
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            assert_between(dot(mesh->normals + 3 * v, mesh->normals + 3 * v), 0.9999, 1.0001);
            const uint8_t *color = mesh->colors + 4 * v;
            assert_between(MOTE_MAX(color[0], MOTE_MAX(color[1], color[2])), 150, 255);
            assert_int_equal(color[3], 255);
        }
        mote_arena_free(&shape.arena);
    }
}

/* How many separate runs of x a level slice has. */
static int count_limbs(const mote_mesh *mesh, float height)
{
    bool filled[101] = {0};
    for (const float *p = mesh->positions; p < mesh->positions + 3 * mesh->vertex_count; p += 3)
        if (fabsf(p[1] - height) < 0.01f)
            filled[(int)(p[0] * 80 + 50)] = true;
    int runs = 0;
    for (int i = 0; i < 100; i++)
        runs += !filled[i] && filled[i + 1];
    return runs;
}

static void the_figure_stands_like_a_person(void **state)
{
    (void)state;
    const mote_host host = mote_host_defaults();
    mote_shape shape = make(&host, "figure", 0);
    mote_mesh_measures size;
    assert_true(mote_mesh_measure(&host, &shape.mesh, &size, NULL));
    assert_between(shape.mesh.vertex_count, 8000, 30000);
    assert_between(size.min[1], -0.02, 0.01);
    assert_between(size.max[1], 1.75, 1.8);
    assert_between(size.area, 1.5, 2.0);
    assert_true(size.max[2] > -size.min[2]); /* The toes point to +z. */
    assert_int_equal(count_limbs(&shape.mesh, 0.3f), 2);
    assert_int_equal(count_limbs(&shape.mesh, 1.1f), 3);
    assert_int_equal(count_limbs(&shape.mesh, 1.53f), 1);
    mote_arena_free(&shape.arena);
}

static void the_galaxy_has_the_count_asked_for_and_a_warm_core(void **state)
{
    (void)state;
    const mote_host host = mote_host_defaults();
    mote_shape shape = make(&host, "galaxy", 30001);
    assert_int_equal(shape.mesh.vertex_count, 30001);
    assert_int_equal(shape.mesh.triangle_count, 0);
    double core_warmth = 0, rim_warmth = 0;
    for (size_t i = 0; i < shape.mesh.vertex_count; i++) {
        const double radius = sqrt(dot(shape.mesh.positions + 3 * i, shape.mesh.positions + 3 * i));
        const int warmth = shape.mesh.colors[4 * i] - shape.mesh.colors[4 * i + 2];
        assert_between(radius, 0, 1.3);
        core_warmth += radius < 0.15 ? warmth : 0;
        rim_warmth += radius > 0.5 ? warmth : 0;
    }
    assert_true(core_warmth > 0 && rim_warmth < 0);
    mote_arena_free(&shape.arena);
    assert_false(mote_builtin_make("galaxy", 0, &shape, NULL));
}

static bool make_and_free(const mote_host *host, void *name, mote_error *error)
{
    mote_shape shape = {.arena.host = host};
    const bool ok = mote_builtin_make(name, 100, &shape, error);
    mote_arena_free(&shape.arena);
    return ok;
}

static void threads_change_nothing_and_failures_leak_nothing(void **state)
{
    (void)state;
    const mote_host alone = mote_host_defaults();
    mote_host threaded = alone;
    mote_pool *pool = mote_pool_create(&alone, 3, NULL);
    threaded.jobs = mote_pool_jobs(pool);
    size_t i = 0;
    for (const char *name; (name = mote_builtin_name(i)); i++) {
        mote_shape a = make(&alone, name, 50000), b = make(&threaded, name, 50000);
        assert_int_equal(a.mesh.vertex_count, b.mesh.vertex_count);
        assert_memory_equal(a.mesh.positions, b.mesh.positions, 12 * a.mesh.vertex_count);
        assert_memory_equal(a.mesh.colors, b.mesh.colors, 4 * a.mesh.vertex_count);
        mote_arena_free(&a.arena);
        mote_arena_free(&b.arena);
        test_each_allocation_failing(make_and_free, (void *)name);
    }
    assert_int_equal(i, 6);
    mote_pool_destroy(pool);
}

static void an_unknown_name_lists_the_known(void **state)
{
    (void)state;
    static char *const names[] = {"", "cub", "cubes", "teapot"};
    const mote_host host = mote_host_defaults();
    for (size_t i = 0; i < MOTE_COUNT_OF(names); i++) {
        mote_error error;
        assert_false(make_and_free(&host, names[i], &error));
        assert_int_equal(error.kind, MOTE_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "figure, sphere, torus, knot, cube, galaxy"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_are_closed_and_face_outwards),
        cmocka_unit_test(the_figure_stands_like_a_person),
        cmocka_unit_test(the_galaxy_has_the_count_asked_for_and_a_warm_core),
        cmocka_unit_test(threads_change_nothing_and_failures_leak_nothing),
        cmocka_unit_test(an_unknown_name_lists_the_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
