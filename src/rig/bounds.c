/* Measuring a rig by a sample of its vertices and frames. */
#include "rig/bounds.h"

#include "base/maths.h"
#include "base/shape.h"

enum { BOUNDING_VERTICES = 6000, TREADING_VERTICES = 1500, MEASURED_FRAMES = 160 };
/* In longest sides: how near the floor a foot is planted, and the slowest that counts as going somewhere. */
#define PLANTED 0.02
#define SLOWEST 0.12

static size_t used_count(const mote_mesh *mesh)
{
    return mesh->triangle_count ? 3 * mesh->triangle_count : mesh->vertex_count;
}

static size_t nth_used(const mote_mesh *mesh, size_t nth, size_t count)
{
    const size_t at = (size_t)((uint64_t)nth * used_count(mesh) / count);
    return mesh->triangle_count ? mote_mesh_corner(mesh, at / 3, at % 3) : at;
}

void mote_rig_bounds(const mote_rig *rig, const mote_mesh *mesh, double *low, double *high)
{
    const size_t count = MOTE_MIN(used_count(mesh), BOUNDING_VERTICES);
    for (uint32_t frame = 0; frame < rig->frame_count; frame += rig->frame_count / MEASURED_FRAMES + 1)
        for (size_t i = 0; i < count; i++) {
            float at[3];
            mote_rig_place_vertex(rig, mesh, frame, nth_used(mesh, i, count), at);
            for (int k = 0; k < 3; k++) {
                low[k] = frame || i ? MOTE_MIN(low[k], at[k]) : at[k];
                high[k] = frame || i ? MOTE_MAX(high[k], at[k]) : at[k];
            }
        }
}

void mote_rig_tread(const mote_rig *rig, const mote_mesh *mesh, double size, float *out)
{
    const size_t count = MOTE_MIN(used_count(mesh), TREADING_VERTICES);
    double low[3], high[3], sums[3] = {0}, planted = 1e-9;
    uint32_t measured = 0, standing = 0;
    mote_rig_bounds(rig, mesh, low, high);
    for (uint32_t frame = 0; frame < rig->frame_count;
         frame += rig->frame_count / MEASURED_FRAMES + 1, measured++) {
        const double before = planted;
        for (size_t i = 0; i < count; i++) {
            float at[3], next[3];
            mote_rig_place_vertex(rig, mesh, frame, nth_used(mesh, i, count), at);
            const double weight = 1 - (at[1] - low[1]) / (PLANTED * size);
            if (weight <= 0)
                continue;
            mote_rig_place_vertex(rig, mesh, frame + 1, nth_used(mesh, i, count), next);
            sums[0] += weight * (at[0] - next[0]);
            sums[2] += weight * (at[2] - next[2]);
            planted += weight;
        }
        standing += planted > before;
    }
    /* What seldom touches the floor may be a wing, unless it says that the figure goes the way that models
     * face. */
    const bool has_feet = 2 * standing > measured || sums[2] > 2 * fabs(sums[0]);
    const double per_second = rig->frame_count / rig->seconds / planted;
    const bool goes = has_feet && (fabs(sums[0]) + fabs(sums[2])) * per_second > SLOWEST * size;
    for (int k = 0; k < 3; k++)
        out[k] = goes ? (float)(sums[k] * per_second) : 0;
}
