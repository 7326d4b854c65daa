/* Small meshes built in code, as unwelded triangles, and ways to sample them. */
#ifndef MOTE_TESTS_MESHES_H
#define MOTE_TESTS_MESHES_H

#include "base/maths.h"
#include "sample/sample.h"
#include "support/testing.h"
#include <stdlib.h>
#include <string.h>

typedef struct point {
    float x, y, z;
} point;

enum { MOST_TEST_TRIANGLES = 100000 };

/* Every mesh shares this storage, so only the latest is valid. */
static point test_corners[3 * MOST_TEST_TRIANGLES];

static inline mote_mesh empty_mesh(void)
{
    return (mote_mesh){.positions = &test_corners->x};
}

static inline void add_point(mote_mesh *mesh, point at)
{
    assert_true(mesh->vertex_count < sizeof test_corners / sizeof *test_corners);
    test_corners[mesh->vertex_count++] = at;
}

static inline void add_triangle(mote_mesh *mesh, point a, point b, point c)
{
    add_point(mesh, a);
    add_point(mesh, b);
    add_point(mesh, c);
    mesh->triangle_count++;
}

static inline void add_quad(mote_mesh *mesh, point a, point b, point c, point d)
{
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

static inline void reverse_triangle(size_t triangle)
{
    const point kept = test_corners[3 * triangle];
    test_corners[3 * triangle] = test_corners[3 * triangle + 1];
    test_corners[3 * triangle + 1] = kept;
}

/* A unit square from the origin, facing +z, of `columns` by `rows` quads. */
static inline mote_mesh sheet(int columns, int rows)
{
    mote_mesh mesh = empty_mesh();
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const float left = (float)column / (float)columns, right = (float)(column + 1) / (float)columns;
            const float low = (float)row / (float)rows, high = (float)(row + 1) / (float)rows;
            add_quad(&mesh, (point){left, low, 0}, (point){right, low, 0}, (point){right, high, 0},
                     (point){left, high, 0});
        }
    return mesh;
}

/* Wound outwards. */
static inline void add_cube(mote_mesh *mesh, point center, float half)
{
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    point at[8];
    for (int i = 0; i < 8; i++)
        at[i] = (point){center.x + (i & 1 ? half : -half), center.y + (i & 2 ? half : -half),
                        center.z + (i & 4 ? half : -half)};
    for (int i = 0; i < 6; i++)
        add_quad(mesh, at[faces[i][0]], at[faces[i][1]], at[faces[i][2]], at[faces[i][3]]);
}

static inline mote_mesh cube(void)
{
    mote_mesh mesh = empty_mesh();
    add_cube(&mesh, (point){0}, 0.5f);
    return mesh;
}

/* About the y axis; its radii are 0.35 and 0.15. */
static inline mote_mesh torus(int around, int across)
{
    mote_mesh mesh = empty_mesh();
    for (int i = 0; i < around * across; i++) {
        point at[4];
        for (int corner = 0; corner < 4; corner++) {
            const double turn = 2 * MOTE_PI * ((i % around + corner / 2) % around) / around;
            const int step = (i / around + (corner == 1 || corner == 2)) % across;
            const double tilt = 2 * MOTE_PI * step / across, radius = 0.35 + 0.15 * cos(tilt);
            at[corner] =
                (point){(float)(radius * cos(turn)), (float)(0.15 * sin(tilt)), (float)(radius * sin(turn))};
        }
        add_quad(&mesh, at[0], at[1], at[2], at[3]);
    }
    return mesh;
}

static inline float random_unit(uint32_t *state)
{
    return mote_unit_float(mote_hash(++*state));
}

static inline point point_of(const mote_cloud *cloud, size_t i)
{
    return (point){cloud->positions[3 * i], cloud->positions[3 * i + 1], cloud->positions[3 * i + 2]};
}

static inline float farthest_axis(point at)
{
    return fmaxf(fmaxf(fabsf(at.x), fabsf(at.y)), fabsf(at.z));
}

/* Also checks what every cloud promises. */
static inline mote_cloud sampled(const mote_mesh *mesh, mote_sample_desc desc)
{
    const mote_host host = mote_host_defaults();
    mote_cloud cloud;
    mote_error error;
    assert_ok(mote_sample(&host, mesh, &desc, &cloud, &error), error);
    assert_int_equal(cloud.count, desc.count);
    assert_true(cloud.area > 0 && isfinite(cloud.area));
    for (size_t i = 0; i < 3 * cloud.count; i++)
        assert_between(cloud.positions[i], cloud.min[i % 3], cloud.max[i % 3]);
    return cloud;
}

static inline mote_cloud sampled_in_place(const mote_mesh *mesh, size_t count, mote_sample_mode mode)
{
    return sampled(mesh, (mote_sample_desc){count, .mode = mode, .fit = MOTE_FIT_NONE});
}

static inline void release(mote_cloud *cloud)
{
    const mote_host host = mote_host_defaults();
    mote_cloud_free(&host, cloud);
}

#endif
