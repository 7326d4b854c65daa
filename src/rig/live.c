/* A ride that the caller moves. Its latest pose is a frame of its own, and earlier frames lie between the
 * poses. */
#include "base/error.h"
#include "rig/ride.h"
#include "rig/skin.h"
#include <string.h>

static bool is_sound(const float *numbers, size_t count)
{
    bool sound = numbers || !count;
    for (size_t i = 0; numbers && i < count; i++)
        sound &= fabsf(numbers[i]) < 1e15f;
    return sound;
}

static mote_affine joint_of(const mote_ride *ride, const float *columns)
{
    mote_affine given, back = {0};
    for (int i = 0; i < 12; i++)
        given.rows[i / 4][i % 4] = columns[i % 4 * 4 + i / 4];
    for (int i = 0; i < 9; i++)
        back.rows[i / 3][i % 3] = ride->turned.rows[i % 3][i / 3];
    const mote_affine inner = mote_affine_product(&given, &back);
    return mote_affine_product(&ride->turned, &inner);
}

static void skin_pose(const mote_ride *ride, const mote_pose_desc *desc, mote_affine *joints,
                      mote_skin_scratch *vertices, mote_affine *nodes)
{
    const mote_skin *skin = mote_ride_skin(ride);
    for (size_t j = 0; j < skin->joint_count; j++)
        joints[j] = desc->joint_count ? joint_of(ride, desc->joints + 16 * j) : mote_identity;
    for (size_t i = 0; i < skin->vertex_count; i++) {
        const mote_skin_vertex *vertex = mote_skin_vertices(skin) + i;
        if (vertex->index < desc->position_count)
            mote_transform_point(&ride->turned, desc->positions + 3 * (size_t)vertex->index,
                                 vertices[i].position);
        else
            memcpy(vertices[i].position, vertex->position, sizeof vertex->position);
    }
    mote_skin_frame(skin, joints, vertices, nodes);
}

/* Going back in time, or further on than the ring holds, starts afresh. */
static void remember(mote_ride *ride, const mote_affine *nodes, double time)
{
    const double rate = ride->frame_count / (double)ride->seconds;
    const int64_t latest = (int64_t)ceil(time * rate), passed = latest - ride->latest_frame;
    const bool restarts = !ride->pose_count || time < ride->latest_time || passed >= ride->frame_count;
    const float *old = (const float *)mote_ride_frame(ride, mote_ride_slot(ride, ride->latest_frame)),
                *new = (const float *)nodes;
    const size_t size = ride->node_count * sizeof *nodes;
    for (int64_t frame = latest; frame >= (restarts ? latest - ride->frame_count + 1 : ride->latest_frame);
         frame--) {
        float *out = (float *)mote_ride_frame(ride, mote_ride_slot(ride, frame));
        if (restarts || frame == latest) {
            memcpy(out, new, size);
            continue;
        }
        const float s = (float)(((double)frame / rate - ride->latest_time) / (time - ride->latest_time));
        for (size_t k = 0; k < size / sizeof *out; k++)
            out[k] = old[k] + s * (new[k] - old[k]);
    }
    memcpy(mote_ride_frame(ride, ride->frame_count), mote_ride_frame(ride, 0), size);
    /* It is now unlike any other ride that began the same. */
    ride->content += ride->pose_count ? 0 : (uintptr_t)ride;
    ride->pose_count++;
    ride->restarted = restarts ? ride->pose_count : ride->restarted;
    ride->latest_time = time;
    ride->latest_frame = latest;
}

bool mote_ride_pose(const mote_host *host, mote_ride *ride, const mote_pose_desc *desc, mote_error *error)
{
    if (desc->joint_count != ride->given_joints || desc->position_count != ride->given_positions)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "mesh %u has %u joints and %u deformed vertices, and its pose %zu and %zu", ride->id,
                         ride->given_joints, ride->given_positions, desc->joint_count, desc->position_count);
    if (!(fabs(desc->time) < 1e12) || !is_sound(desc->joints, 16 * desc->joint_count) ||
        !is_sound(desc->positions, 3 * desc->position_count))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "a pose needs a time, joints and positions that are all finite numbers");
    const size_t vertex_count = ride->node_count - ride->joint_count;
    mote_affine *nodes = mote_alloc(host, 1,
                                    (ride->node_count + ride->joint_count) * sizeof *nodes +
                                        vertex_count * sizeof(mote_skin_scratch),
                                    error);
    if (!nodes)
        return false;
    mote_affine *joints = nodes + ride->node_count;
    skin_pose(ride, desc, joints, (mote_skin_scratch *)(joints + ride->joint_count), nodes);
    remember(ride, nodes, desc->time);
    mote_free(host, nodes);
    return true;
}
