#include "sample/builtin_gait.h"

#include "base/maths.h"
#include <string.h>

enum { JOINTS = 2 * BONES - THIGH, KEYS = 8, SMOOTHINGS = 44 };
enum { X, Y, Z };

/* On the figure's left, in metres. */
static const struct {
    int parent;
    float pivot[3];
} bones[BONES] = {
    [PELVIS] = {-1, {0, 0.95f, 0}},
    [CHEST] = {PELVIS, {0, 1.1f, -0.01f}},
    [HEAD] = {CHEST, {0, 1.56f, -0.01f}},
    [THIGH] = {PELVIS, {0.086f, 0.9f, 0.004f}},
    [SHIN] = {THIGH, {0.088f, 0.49f, 0}},
    [FOOT] = {SHIN, {0.084f, 0.08f, -0.016f}},
    [UPPER_ARM] = {CHEST, {0.175f, 1.41f, -0.012f}},
    [FOREARM] = {UPPER_ARM, {0.237f, 1.115f, -0.026f}},
};
static const float sole[][3] = {{0.084f, 0, -0.045f}, {0.1f, 0, 0.12f}};

/* Angles are in degrees. Keys are through one stride of a leg, from when its heel lands. */
static const struct gait {
    float hip[KEYS], knee[KEYS], ankle[KEYS];
    float arm_swing, arm_back, elbow, elbow_swing, lean, twist;
    float height, bounce, sway; /* of the pelvis, in metres; it is lifted if a foot would sink */
} gaits[] = {
    {{24, 21, 8, -6, -17, -8, 15, 26},
     {3, 16, 11, 5, 13, 48, 58, 20},
     {0, -3, 4, 10, 7, -15, -3, 2},
     17,
     3,
     17,
     11,
     2,
     6,
     -0.2f,
     0,
     0.018f},
    {{33, 22, -4, -24, -15, 14, 50, 54},
     {20, 42, 27, 17, 72, 112, 96, 44},
     {2, 18, 10, -26, -22, -6, 3, 3},
     38,
     14,
     84,
     16,
     11,
     10,
     -0.03f,
     0.036f,
     0.008f},
};
static const mote_clip clips[] = {{"Walk", 1.1}, {"Run", 0.7}};

/* A pose is a turn about x, y and z for each joint, and then the shift of the pelvis. */
enum { SHIFT = 3 * JOINTS, VALUES = SHIFT + 3 };

/* A Catmull-Rom curve that goes round. */
static double keyed(const float *keys, double phase)
{
    const double at = (phase - floor(phase)) * KEYS, s = at - floor(at);
    const int key = (int)at;
    const double a = keys[(key + KEYS - 1) % KEYS], b = keys[key % KEYS], c = keys[(key + 1) % KEYS],
                 d = keys[(key + 2) % KEYS];
    return b + s * (c - a + s * (2 * a - 5 * b + 4 * c - d + s * (3 * (b - c) + d - a))) / 2;
}

static double swing(double phase)
{
    return mote_cos(2 * MOTE_PI * phase);
}

static mote_affine turn_about(int axis, double degrees)
{
    mote_affine out = mote_identity;
    const int from = (axis + 1) % 3, to = (axis + 2) % 3;
    out.rows[from][from] = out.rows[to][to] = (float)mote_cos(degrees * MOTE_PI / 180);
    out.rows[to][from] = (float)mote_sin(degrees * MOTE_PI / 180);
    out.rows[from][to] = -out.rows[to][from];
    return out;
}

static void place_joints(void *user, const double *values, mote_affine *joints, float *weights)
{
    (void)user, (void)weights;
    for (int joint = 0; joint < JOINTS; joint++) {
        const int side = joint >= BONES, bone = side ? joint - BONES + THIGH : joint;
        const double *angles = values + 3 * joint;
        const mote_affine x = turn_about(X, angles[X]), y = turn_about(Y, angles[Y]),
                          z = turn_about(Z, angles[Z]);
        const mote_affine inner = mote_affine_product(&z, &y);
        mote_affine local = mote_affine_product(&x, &inner);
        const float pivot[3] = {bones[bone].pivot[X] * (side ? 1.0f : -1.0f), bones[bone].pivot[Y],
                                bones[bone].pivot[Z]};
        float turned[3];
        mote_transform_point(&local, pivot, turned);
        for (int k = 0; k < 3; k++)
            local.rows[k][3] = pivot[k] - turned[k] + (bone == PELVIS ? (float)values[SHIFT + k] : 0);
        joints[joint] =
            bone == PELVIS
                ? local
                : mote_affine_product(&joints[mote_figure_joint(bones[bone].parent, side)], &local);
    }
}

static float lowest_sole(const double *values)
{
    mote_affine joints[JOINTS];
    place_joints(NULL, values, joints, NULL);
    float lowest = INFINITY, at[3];
    for (int i = 0; i < 4; i++) {
        const float *own = sole[i / 2];
        mote_transform_point(&joints[mote_figure_joint(FOOT, i % 2)],
                             (const float[]){i % 2 ? own[X] : -own[X], own[Y], own[Z]}, at);
        lowest = MOTE_MIN(lowest, at[Y]);
    }
    return lowest;
}

/* A limb that hangs swings forwards by a negative turn about x. */
static void pose_figure(void *user, uint32_t clip, double time, double *values)
{
    (void)user;
    const struct gait *gait = &gaits[clip];
    const double phase = time / clips[clip].seconds, twist = gait->twist * swing(phase + 0.06);
    double(*angles)[3] = memset(values, 0, VALUES * sizeof *values);
    for (int side = 0; side < 2; side++) {
        const double own = phase + 0.5 * side, inwards = side ? -1 : 1, back = swing(own + 0.07);
        double *thigh = angles[mote_figure_joint(THIGH, side)],
               *arm = angles[mote_figure_joint(UPPER_ARM, side)];
        thigh[X] = -keyed(gait->hip, own);
        thigh[Y] = -twist;
        thigh[Z] = 1.5 * inwards;
        angles[mote_figure_joint(SHIN, side)][X] = keyed(gait->knee, own);
        angles[mote_figure_joint(FOOT, side)][X] = -keyed(gait->ankle, own);
        arm[X] = gait->arm_back + gait->arm_swing * back;
        arm[Y] = 0.17 * gait->elbow * inwards;
        arm[Z] = 2 * inwards;
        angles[mote_figure_joint(FOREARM, side)][X] = gait->elbow_swing * swing(own) - gait->elbow;
    }
    angles[PELVIS][Y] = twist;
    angles[CHEST][X] = gait->lean - swing(2 * phase + 0.3);
    angles[CHEST][Y] = -2.2 * twist;
    angles[HEAD][X] = -0.6 * angles[CHEST][X];
    angles[HEAD][Y] = twist;
    values[SHIFT + X] = -gait->sway * swing(phase - 0.25);
    values[SHIFT + Y] = gait->height - gait->bounce * swing(2 * phase - 0.2);
    values[SHIFT + Y] -= MOTE_MIN(lowest_sole(values), 0);
}

/* Weights spread along the surface, and so never from an arm to the ribs beside it. */
static bool spread_weights(const uint8_t *joints, mote_shape *shape, mote_error *error)
{
    const mote_mesh *mesh = &shape->mesh;
    float(*block)[JOINTS] = mote_alloc_zero(shape->arena.host, 2 * mesh->vertex_count, sizeof *block, error);
    if (!block)
        return false;
    float(*weights)[JOINTS] = block, (*sums)[JOINTS] = block + mesh->vertex_count;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        weights[i][joints[i]] = 1;
    for (int round = 0; round < SMOOTHINGS; round++) {
        memset(sums, 0, mesh->vertex_count * sizeof *sums);
        for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner++) {
            float *restrict sum = sums[mesh->indices[corner]];
            const float *restrict next = weights[mesh->indices[corner % 3 == 2 ? corner - 2 : corner + 1]];
            for (int j = 0; j < JOINTS; j++)
                sum[j] += next[j];
        }
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            float total = 1e-30f;
            for (int j = 0; j < JOINTS; j++)
                total += sums[i][j];
            for (int j = 0; j < JOINTS; j++)
                weights[i][j] = sums[i][j] > 1e-9f ? sums[i][j] * (1 / total) : 0;
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        for (uint32_t j = 0; j < JOINTS; j++)
            mote_influences_add(&shape->rig->influences[i], j, weights[i][j] - 0.01f);
        mote_influences_normalise(&shape->rig->influences[i], MOTE_INFLUENCES, joints[i]);
    }
    mote_free(shape->arena.host, block);
    return true;
}

bool mote_rig_figure(const uint8_t *joints, const mote_clip_desc *desc, mote_shape *shape, mote_error *error)
{
    const mote_clip_source source = {.value_count = VALUES, .pose = pose_figure, .place = place_joints};
    mote_playlist playlist;
    mote_rig *rig = shape->rig = mote_arena_zero(&shape->arena, 1, sizeof *rig, error);
    if (!rig || !(rig->influences = mote_arena_zero(&shape->arena, shape->mesh.vertex_count,
                                                    sizeof *rig->influences, error)))
        return false;
    rig->joint_count = JOINTS;
    rig->is_skinned = true;
    return mote_choose_clips(clips, MOTE_COUNT_OF(clips), desc, &playlist, error) &&
           spread_weights(joints, shape, error) && mote_sample_clips(&source, &playlist, desc, shape, error);
}

void mote_list_figure_clips(mote_shape *shape)
{
    shape->clips = clips;
    shape->clip_count = MOTE_COUNT_OF(clips);
}
