/* Geometry as plain arrays: triangles, or points when there are none. Y is up. */
#ifndef MOTEFX_MESH_H
#define MOTEFX_MESH_H

#include "host.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_image {
    uint32_t width, height;
    const uint8_t *pixels; /* sRGB with straight alpha, 4 bytes each, top row first */
} mote_image;

typedef enum mote_wrap { MOTE_WRAP_REPEAT, MOTE_WRAP_CLAMP, MOTE_WRAP_MIRROR } mote_wrap;

typedef struct mote_texture {
    const mote_image *image; /* NULL for none */
    mote_wrap wrap_u, wrap_v;
} mote_texture;

/* A run of triangles with one material. In linear light, its colour is
 * color * texture * vertex colour + emissive * emissive_texture, dimmed until no channel is over 1. */
typedef struct mote_part {
    size_t first_triangle, triangle_count;
    float color[4];
    mote_texture texture;
    float emissive[3];
    mote_texture emissive_texture;
    float alpha_cutoff; /* no particle goes where alpha is below this */
    float alpha_unseen; /* particles where it is below this are placed, but not drawn at rest */
    /* The rest is for at_rest=source, and all zero is a plain, matte surface. Both textures go by `uvs`. */
    float metalness, smoothness; /* 0 to 1; smoothness is 1 less the roughness */
    mote_texture
        finish_texture; /* linear, as in glTF: green multiplies the roughness, and blue the metalness */
    mote_texture normal_texture; /* linear, as in glTF: red along u, and green up the image */
    float normal_scale;
    MOTE_RESERVED(8);
} mote_part;

MOTE_API mote_part mote_part_defaults(void);

/* Only `positions` and `vertex_count` are required. Read-only, so threads may share one. */
typedef struct mote_mesh {
    size_t vertex_count;
    const float *positions;    /* x y z, measured from `origin` */
    const float *normals;      /* x y z; where absent or zero, the triangle's own is used */
    const float *uvs;          /* u v; (0, 0) is the top left of an image */
    const float *emissive_uvs; /* u v; `uvs` when NULL */
    const uint8_t *colors;     /* sRGB with straight alpha, 4 bytes each */
    size_t triangle_count;
    const uint32_t *indices; /* 3 a triangle; when NULL, vertices are taken in threes */
    size_t part_count;
    const mote_part *parts; /* in order, covering every triangle; none when there are no materials */
    double origin[3];       /* keeps survey coordinates exact */
    /* The rest is for a mesh that the caller moves, with the option `animate` and mote_scene_pose. */
    uint32_t id;            /* of the caller's choosing, to say which mesh a pose is for */
    uint32_t joint_count;   /* up to 65,535 */
    const uint16_t *joints; /* 4 a vertex */
    const float *weights;   /* 4 a vertex */
    size_t deformed_count;  /* each pose gives new positions for this many vertices, from the first */
    MOTE_RESERVED(8);
} mote_mesh;

MOTE_API mote_mesh mote_mesh_defaults(void);

#ifdef __cplusplus
}
#endif
#endif
