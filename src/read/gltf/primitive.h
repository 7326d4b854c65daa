/* One primitive, and the copying of it to one place in the shape. */
#ifndef MOTE_READ_GLTF_PRIMITIVE_H
#define MOTE_READ_GLTF_PRIMITIVE_H

#include "read/gltf/gltf.h"
#include <stdatomic.h>

enum { GLTF_POINTS, GLTF_LINES, GLTF_LINE_LOOP, GLTF_LINE_STRIP, GLTF_TRIANGLES, GLTF_STRIP, GLTF_FAN };

enum {
    GLTF_POSITION,
    GLTF_NORMAL,
    GLTF_COLOR,
    GLTF_UV, /* one for each map */
    GLTF_MORPHED_SLOTS = GLTF_UV + GLTF_MAPS,
    GLTF_SKIN_SETS = 4,
    GLTF_JOINTS = GLTF_MORPHED_SLOTS,
    GLTF_WEIGHTS = GLTF_JOINTS + GLTF_SKIN_SETS,
    GLTF_SPLAT_COLOR = GLTF_WEIGHTS + GLTF_SKIN_SETS,
    GLTF_SPLAT_OPACITY,
    GLTF_SLOTS,
    GLTF_SRGB_STEPS = 4095
};

typedef struct gltf_primitive {
    const mote_json *json;
    gltf_accessor slots[GLTF_SLOTS], indices;
    gltf_material material;
    uint32_t mode;
    uint32_t corners;      /* of one point, line or triangle */
    uint32_t count;        /* of those */
    uint64_t vertex_count; /* that it adds to the shape */
    bool has_linear_splats;
    bool unshared; /* each corner gets its own vertex */
} gltf_primitive;

/* The vertex at corner k of point, line or triangle i. */
static inline uint32_t mote_gltf_corner(const gltf_primitive *p, size_t i, size_t k)
{
    size_t at = i * p->corners + k;
    if (p->mode == GLTF_STRIP)
        at = i + (i % 2 && k ? 3 - k : k);
    else if (p->mode == GLTF_FAN)
        at = k == 2 ? 0 : i + k + 1;
    else if (p->mode == GLTF_LINE_LOOP)
        at = (i + k) % p->count;
    else if (p->mode == GLTF_LINE_STRIP)
        at = i + k;
    return p->indices.data ? mote_gltf_index(&p->indices, at) : (uint32_t)at;
}

typedef struct gltf_target {
    gltf_accessor slots[GLTF_MORPHED_SLOTS];
    float weight;
} gltf_target;

/* The shape's arrays. All but `positions` may be NULL. */
typedef struct gltf_output {
    float *positions, *normals, *uvs[GLTF_MAPS];
    uint8_t *colors;
    uint32_t *indices;
    const uint8_t *to_srgb; /* of linear light times GLTF_SRGB_STEPS */
    const double *origin;
    size_t vertex_count, triangle_count; /* filled so far */
} gltf_output;

typedef struct gltf_placement {
    const mote_reader *in;
    bool evicts; /* its data is large, and is used only once */
    const gltf_primitive *primitive;
    gltf_output *out;
    gltf_matrix matrix;
    const gltf_matrix *joints;
    const gltf_target *targets;
    uint32_t joint_count, target_count;
    atomic_bool bad_index;
} gltf_placement;

bool mote_gltf_place(gltf *g, gltf_placement *placement);

#endif
