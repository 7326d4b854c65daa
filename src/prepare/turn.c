/* A shape turned before it is fitted, so that it stands on what is then its lowest point. */
#include "moment/camera.h"
#include "prepare/prepare.h"
#include <string.h>

static const float *turned_copy(mote_arena *arena, const mote_transform *turn, const float *vectors,
                                size_t count, mote_error *error)
{
    float *out = mote_arena_alloc(arena, count, 3 * sizeof *out, error);
    for (size_t i = 0; out && i < count; i++) {
        const vec3 turned = mote_turned(turn, mote_vec3(vectors + 3 * i));
        memcpy(out + 3 * i, &turned, 3 * sizeof *out);
    }
    return out;
}

bool mote_turn_shape(mote_shape *shape, const double degrees[3], mote_error *error)
{
    mote_mesh *mesh = &shape->mesh;
    if (!mesh->positions || (!degrees[0] && !degrees[1] && !degrees[2]))
        return true;
    const mote_transform turn = mote_rotation(degrees, 1);
    const double *o = mesh->origin;
    const double origin[3] = {turn.x.x * o[0] + turn.y.x * o[1] + turn.z.x * o[2],
                              turn.x.y * o[0] + turn.y.y * o[1] + turn.z.y * o[2],
                              turn.x.z * o[0] + turn.y.z * o[1] + turn.z.z * o[2]};
    memcpy(mesh->origin, origin, sizeof origin);
    if (shape->rig && !(shape->rig = mote_rig_copy(shape->rig, &shape->arena, error)))
        return false;
    if (shape->rig)
        mote_rig_turn(shape->rig, &(mote_affine){{{turn.x.x, turn.y.x, turn.z.x},
                                                  {turn.x.y, turn.y.y, turn.z.y},
                                                  {turn.x.z, turn.y.z, turn.z.z}}});
    return (mesh->positions =
                turned_copy(&shape->arena, &turn, mesh->positions, mesh->vertex_count, error)) &&
           (!mesh->normals ||
            (mesh->normals = turned_copy(&shape->arena, &turn, mesh->normals, mesh->vertex_count, error))) &&
           (shape->picture.axes =
                turned_copy(&shape->arena, &turn, mote_picture_axes(&shape->picture), 3, error));
}
