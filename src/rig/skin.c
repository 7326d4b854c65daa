#include "rig/skin.h"

#include <string.h>

static float dot_of(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void mote_skin_add_normals(const mote_skin *skin, mote_skin_scratch *vertices)
{
    const uint32_t *corners = mote_skin_triangles(skin);
    for (uint32_t t = 0; t < skin->triangle_count; t++, corners += 3) {
        float u[3], v[3];
        for (int k = 0; k < 3; k++) {
            u[k] = (vertices[corners[1]].position[k] - vertices[corners[0]].position[k]) * skin->scale;
            v[k] = (vertices[corners[2]].position[k] - vertices[corners[0]].position[k]) * skin->scale;
        }
        for (int i = 0; i < 3; i++)
            for (int k = 0; k < 3; k++)
                vertices[corners[i]].normal[k] +=
                    u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];
    }
}

/* The shortest turn from one direction to another, as two reflections; none if they have none. */
static mote_affine turn_between(const float *from, const float *to)
{
    const float from_length = sqrtf(dot_of(from, from)), to_length = sqrtf(dot_of(to, to));
    float end[3], halfway[3];
    for (int k = 0; k < 3; k++) {
        end[k] = to[k] / to_length;
        halfway[k] = from[k] / from_length + end[k];
    }
    const float squared = dot_of(halfway, halfway);
    if (!(squared > 1e-6f && squared < 5))
        return mote_identity;
    mote_affine first = mote_identity, second = mote_identity;
    for (int i = 0; i < 9; i++) {
        first.rows[i / 3][i % 3] -= 2 * halfway[i / 3] * halfway[i % 3] / squared;
        second.rows[i / 3][i % 3] -= 2 * end[i / 3] * end[i % 3];
    }
    return mote_affine_product(&second, &first);
}

void mote_skin_frame(const mote_skin *skin, const mote_affine *joints, mote_skin_scratch *vertices,
                     mote_affine *nodes)
{
    for (uint32_t j = 0; j < skin->joint_count; j++, nodes++) {
        *nodes = joints[j];
        for (int k = 0; k < 3; k++) {
            const float *row = joints[j].rows[k];
            nodes->rows[k][3] = (row[3] + skin->offset[k] - dot_of(row, skin->offset)) * skin->scale;
        }
    }
    for (uint32_t i = 0; i < skin->vertex_count; i++)
        memset(vertices[i].normal, 0, sizeof vertices[i].normal);
    mote_skin_add_normals(skin, vertices);
    for (uint32_t i = 0; i < skin->vertex_count; i++, nodes++) {
        const mote_skin_vertex *vertex = mote_skin_vertices(skin) + i;
        float moved[3];
        *nodes = mote_blend_joints(&vertex->influences, joints);
        mote_transform_point(nodes, vertices[i].position, moved);
        if (dot_of(vertex->normal, vertex->normal) > 0) {
            const mote_affine morphing = turn_between(vertex->normal, vertices[i].normal);
            *nodes = mote_affine_product(nodes, &morphing);
        }
        for (int k = 0; k < 3; k++)
            nodes->rows[k][3] = (moved[k] - vertex->position[k]) * skin->scale;
    }
}
