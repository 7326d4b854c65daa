/* The mesh's arrays are the reader's own, so they may be written. */
#include "read/upright.h"

#include <math.h>

enum { X, Y, Z };

/* A quarter turn that takes axis `from` to axis `to`. */
static void turn(const mote_reader *in, int from, int to)
{
    mote_mesh *mesh = in->mesh;
    if (in->shape->rig) {
        mote_affine quarter = {0};
        quarter.rows[to][from] = quarter.rows[3 - from - to][3 - from - to] = 1;
        quarter.rows[from][to] = -1;
        mote_rig_turn(in->shape->rig, &quarter);
    }
    float *arrays[] = {(float *)mesh->positions, (float *)mesh->normals};
    for (size_t i = 0; i < MOTE_COUNT_OF(arrays); i++)
        for (float *v = arrays[i]; v && v < arrays[i] + 3 * mesh->vertex_count; v += 3) {
            const float old = v[to];
            v[to] = v[from];
            v[from] = 0 - old;
        }
    const double old = mesh->origin[to];
    mesh->origin[to] = mesh->origin[from];
    mesh->origin[from] = 0 - old;
}

/* Of a few thousand vertices. */
static double spread_along(const mote_mesh *mesh, int axis)
{
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < mesh->vertex_count; i += mesh->vertex_count >> 12 | 1) {
        low = MOTE_MIN(low, mesh->positions[3 * i + axis]);
        high = MOTE_MAX(high, mesh->positions[3 * i + axis]);
    }
    return (double)high - low;
}

static bool lies_flat_in_xy(const mote_mesh *mesh)
{
    size_t i = 1;
    while (i < mesh->vertex_count && mesh->positions[3 * i + Z] == mesh->positions[Z])
        i++;
    return i == mesh->vertex_count;
}

static double first_coordinate(const mote_mesh *mesh, int axis)
{
    return mesh->origin[axis] + mesh->positions[axis];
}

/* Unnamed columns are taken for degrees only if the shape would otherwise be an upright line. */
static bool is_in_degrees(const mote_reader *in)
{
    const mote_mesh *mesh = in->mesh;
    if (!in->may_be_degrees || fabs(first_coordinate(mesh, X)) > 360 || fabs(first_coordinate(mesh, Y)) > 180)
        return false;
    const double narrower = MOTE_MIN(spread_along(mesh, X), spread_along(mesh, Y)),
                 wider = MOTE_MAX(spread_along(mesh, X), spread_along(mesh, Y));
    const double from_zero = fabs(first_coordinate(mesh, X)) + fabs(first_coordinate(mesh, Y));
    return in->named_degrees ||
           (narrower > 0 && wider < from_zero / 10 && spread_along(mesh, Z) > 100 * wider);
}

static void degrees_to_metres(mote_reader *in)
{
    const double metres_a_degree = 111320;
    mote_mesh *mesh = in->mesh;
    const bool latitude_first = fabs(first_coordinate(mesh, Y)) > 90;
    const int east = latitude_first ? Y : X, north = latitude_first ? X : Y;
    const double scale =
        metres_a_degree * mote_cos(MOTE_MIN(fabs(first_coordinate(mesh, north)), 80) * MOTE_PI / 180);
    const float first[2] = {mesh->positions[east], mesh->positions[north]};
    for (float *v = (float *)mesh->positions; v < mesh->positions + 3 * mesh->vertex_count; v += 3) {
        const double longitude = MOTE_CLAMP((double)v[east] - first[0], -720, 720);
        const double latitude = MOTE_CLAMP((double)v[north] - first[1], -720, 720);
        v[X] = (float)(longitude * scale);
        v[Y] = (float)(latitude * metres_a_degree);
    }
    mesh->origin[X] = mesh->origin[Y] = 0;
    in->custom = MOTE_CUSTOM_SURVEY;
    mote_read_warn(
        in->desc, "took %s as degrees, and made them metres; cleanup=none leaves them",
        in->named_degrees ? "longitude and latitude"
        : latitude_first
            ? "x and y, latitude and longitude,"
            : "x and y, longitude and latitude (name the columns lat,lon if they are the other way round),");
}

/* Eastings and northings are in the hundreds of thousands, and heights are not. */
static bool is_on_a_map(const mote_mesh *mesh)
{
    return fabs(first_coordinate(mesh, X)) > 5e4 && fabs(first_coordinate(mesh, Y)) > 5e4 &&
           fabs(first_coordinate(mesh, Z)) < 1e4 &&
           spread_along(mesh, Y) < fabs(first_coordinate(mesh, Y)) / 4;
}

static void follow_custom(mote_reader *in)
{
    mote_mesh *mesh = in->mesh;
    const mote_custom custom = in->custom;
    const char *how = NULL;
    if (custom == MOTE_CUSTOM_SPLATS) {
        turn(in, Z, Y);
        turn(in, Z, Y);
        how = "upright, since splats have -Y up";
    } else if (custom == MOTE_CUSTOM_VRM_0) {
        turn(in, Z, X);
        turn(in, Z, X);
        how = "round, since VRM 0 faces -Z";
    } else if ((custom == MOTE_CUSTOM_CAD || custom == MOTE_CUSTOM_SURVEY) && !lies_flat_in_xy(mesh)) {
        turn(in, Z, Y);
        how = custom == MOTE_CUSTOM_CAD ? "upright, since CAD files have Z up"
                                        : "upright, since surveys have Z up";
    }
    if (how)
        mote_read_warn(in->desc, "turned it %s; up=y leaves it as stored", how);
}

void mote_set_upright(mote_reader *in)
{
    const mote_up up = in->desc->up;
    if (mote_read_cleans(in->desc) && is_in_degrees(in))
        degrees_to_metres(in);
    if (!in->custom && !in->declares_z_up && is_on_a_map(in->mesh))
        in->custom = MOTE_CUSTOM_SURVEY;
    if (up == MOTE_UP_AUTO && in->custom && !in->desc->as_stored) {
        follow_custom(in);
    } else if (up == MOTE_UP_Z || (in->declares_z_up && (up == MOTE_UP_AUTO || up == MOTE_UP_DECLARED))) {
        turn(in, Z, Y);
    } else if (up == MOTE_UP_MINUS_Y) {
        turn(in, Z, Y);
        turn(in, Z, Y);
    }
}
