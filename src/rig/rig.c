#include "rig/rig.h"

#include "base/error.h"
#include <string.h>

mote_affine mote_affine_product(const mote_affine *outer, const mote_affine *inner)
{
    mote_affine out;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 4; i++)
            out.rows[k][i] = outer->rows[k][0] * inner->rows[0][i] + outer->rows[k][1] * inner->rows[1][i] +
                             outer->rows[k][2] * inner->rows[2][i] + (i == 3 ? outer->rows[k][3] : 0);
    return out;
}

void mote_influences_add(mote_influences *influences, uint32_t joint, float weight)
{
    uint16_t *joints = influences->joints;
    float *weights = influences->weights;
    int at = 0;
    while (at < MOTE_INFLUENCES - 1 && weights[at] > 0 && joints[at] != joint)
        at++;
    if (joints[at] == joint)
        weight += weights[at];
    if (!(weight > weights[at] && weight < INFINITY))
        return;
    for (; at && weights[at - 1] < weight; at--) {
        joints[at] = joints[at - 1];
        weights[at] = weights[at - 1];
    }
    joints[at] = (uint16_t)joint;
    weights[at] = weight;
}

float mote_influences_normalise(mote_influences *influences, int count, uint32_t otherwise)
{
    float total = 0;
    for (int k = 0; k < count; k++)
        total += influences->weights[k];
    for (int k = 0; k < MOTE_INFLUENCES; k++)
        influences->weights[k] = k < count ? influences->weights[k] / total : 0;
    if (!(total > 0 && total < INFINITY))
        *influences = (mote_influences){.joints = {(uint16_t)otherwise}, .weights = {1}};
    return total;
}

mote_affine mote_blend_joints(const mote_influences *influences, const mote_affine *joints)
{
    mote_affine sum = {0};
    for (int j = 0; j < MOTE_INFLUENCES && influences->weights[j] > 0; j++)
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < 4; i++)
                sum.rows[k][i] += influences->weights[j] * joints[influences->joints[j]].rows[k][i];
    return sum;
}

void mote_rig_place_vertex(const mote_rig *rig, const mote_mesh *mesh, uint32_t frame, size_t vertex,
                           float *out)
{
    float morphed[3];
    memcpy(morphed, mesh->positions + 3 * vertex, sizeof morphed);
    for (uint32_t i = 0; i < rig->target_count; i++) {
        const mote_morph_target *target = &rig->targets[i];
        const size_t own = vertex - target->first_vertex;
        for (size_t k = 0; k < 3 && own < target->vertex_count; k++)
            morphed[k] += rig->weights[(size_t)frame * rig->weight_count + target->weight] *
                          target->shifts[3 * own + k];
    }
    const mote_affine blend =
        mote_blend_joints(&rig->influences[vertex], rig->joints + (size_t)frame * rig->joint_count);
    mote_transform_point(&blend, morphed, out);
}

static void *copy_of(const void *items, size_t count, size_t size, mote_arena *arena, mote_error *error)
{
    void *copy = mote_arena_alloc(arena, count, size, error);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

mote_rig *mote_rig_copy(const mote_rig *rig, mote_arena *arena, mote_error *error)
{
    mote_rig *copy = copy_of(rig, 1, sizeof *rig, arena, error);
    if (!copy ||
        !(copy->joints = copy_of(rig->joints, ((size_t)rig->frame_count + 1) * rig->joint_count,
                                 sizeof *rig->joints, arena, error)) ||
        !(copy->targets = copy_of(rig->targets, rig->target_count, sizeof *rig->targets, arena, error)))
        return NULL;
    for (mote_morph_target *target = copy->targets; target < copy->targets + copy->target_count; target++)
        if (!(target->shifts = copy_of(target->shifts, target->vertex_count, sizeof(float[3]), arena, error)))
            return NULL;
    return copy;
}

static void turn_vector(const mote_affine *turn, float *vector)
{
    const float old[3] = {vector[0], vector[1], vector[2]};
    mote_transform_point(turn, old, vector);
}

void mote_rig_turn(mote_rig *rig, const mote_affine *turn)
{
    mote_affine back = {0};
    for (int i = 0; i < 9; i++)
        back.rows[i / 3][i % 3] = turn->rows[i % 3][i / 3];
    for (size_t i = 0; i < ((size_t)rig->frame_count + 1) * rig->joint_count; i++) {
        const mote_affine inner = mote_affine_product(&rig->joints[i], &back);
        rig->joints[i] = mote_affine_product(turn, &inner);
    }
    for (uint32_t i = 0; i < rig->target_count; i++)
        for (size_t vertex = 0; vertex < rig->targets[i].vertex_count; vertex++)
            turn_vector(turn, rig->targets[i].shifts + 3 * vertex);
    turn_vector(turn, rig->travel);
    rig->turned = mote_affine_product(turn, &rig->turned);
}

static bool read_influences(const mote_mesh *mesh, mote_influences *influences, mote_error *error)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        for (size_t k = 4 * i; k < 4 * i + 4 && mesh->joint_count; k++) {
            if (!isfinite(mesh->weights[k]) || (mesh->weights[k] > 0 && mesh->joints[k] >= mesh->joint_count))
                return mote_fail(error, MOTE_ERROR_ARGUMENT,
                                 "vertex %zu has a joint that does not exist, or a weight that is not finite",
                                 i);
            if (mesh->weights[k] > 0)
                mote_influences_add(&influences[i], mesh->joints[k], mesh->weights[k]);
        }
        mote_influences_normalise(&influences[i], MOTE_INFLUENCES, 0);
    }
    return true;
}

bool mote_rig_callers_mesh(mote_shape *shape, mote_error *error)
{
    const mote_mesh *mesh = &shape->mesh;
    if (mesh->joint_count > MOTE_MOST_JOINTS || (mesh->joint_count && !(mesh->joints && mesh->weights)) ||
        mesh->deformed_count > (mesh->triangle_count ? mesh->vertex_count : 0))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "a mesh that moves needs joints and weights for up to %d joints, and triangles for "
                         "any deformed vertices",
                         MOTE_MOST_JOINTS);
    mote_arena *arena = &shape->arena;
    mote_rig *rig = shape->rig = mote_arena_alloc(arena, 1, sizeof *rig, error);
    if (!rig)
        return false;
    *rig = (mote_rig){.joint_count = mesh->joint_count ? mesh->joint_count : 1,
                      .is_live = true,
                      .deformed_count = mesh->deformed_count,
                      .frame_count = 1,
                      .played_count = 1,
                      .turned = mote_identity};
    if (!(rig->influences = mote_arena_zero(arena, mesh->vertex_count, sizeof *rig->influences, error)) ||
        !(rig->joints = mote_arena_alloc(arena, rig->joint_count, 2 * sizeof *rig->joints, error)))
        return false;
    for (size_t i = 0; i < 2 * (size_t)rig->joint_count; i++)
        rig->joints[i] = mote_identity;
    return read_influences(mesh, rig->influences, error);
}
