/* The state shared by the parts of the glTF 2.0 reader. */
#ifndef MOTE_READ_GLTF_GLTF_H
#define MOTE_READ_GLTF_GLTF_H

#include "read/reader.h"

enum { GLTF_BYTE = 5120, GLTF_UBYTE, GLTF_SHORT, GLTF_USHORT, GLTF_INT, GLTF_UINT, GLTF_FLOAT };

/* Checked, so that any element below `count` may be read. `data` is NULL for an absent one. */
typedef struct gltf_accessor {
    const uint8_t *data;
    uint32_t count, stride, type, components;
    float scale; /* below 1 when normalised */
} gltf_accessor;

/* Affine: the images of x, y and z, then the translation. */
typedef struct gltf_matrix {
    double column[4][3];
} gltf_matrix;

enum {
    GLTF_TRANSLATION = MOTE_TRANSLATION,
    GLTF_ROTATION = MOTE_ROTATION,
    GLTF_SCALE = MOTE_SCALE,
    GLTF_TRS_SIZE = MOTE_TRANSFORM_SIZE
};

typedef struct gltf_node {
    const mote_json *json, *mesh;
    double trs[GLTF_TRS_SIZE];
    double *weights; /* of morph targets */
    uint32_t weight_count;
    gltf_matrix world;
    const struct gltf_node *parent;
    bool has_parent, in_scene, in_part, hidden, posed;
} gltf_node;

enum { GLTF_BASE_MAP, GLTF_EMISSIVE_MAP, GLTF_MAPS };

typedef struct gltf_material {
    mote_part part;
    uint32_t uv_set[GLTF_MAPS];
    float uv_matrix[GLTF_MAPS][2][3];
    bool blends;
} gltf_material;

typedef struct gltf_image {
    mote_image *decoded;
    bool asked;
    uint8_t peak_alpha; /* 0 until needed */
} gltf_image;

/* The document's arrays, each with a cache of what has been made of its items. */
typedef enum gltf_array {
    GLTF_BUFFERS,   /* mote_bytes */
    GLTF_VIEWS,     /* mote_bytes */
    GLTF_ACCESSORS, /* gltf_accessor */
    GLTF_IMAGES,    /* gltf_image */
    GLTF_NODES,     /* gltf_node */
    GLTF_MESHES,    /* a pointer to its primitives */
    GLTF_SKINS,     /* a pointer to its joints' matrices */
    GLTF_MATERIALS,
    GLTF_TEXTURES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_ARRAYS
} gltf_array;

typedef struct gltf {
    mote_reader *in;
    const mote_json *root, *arrays[GLTF_ARRAYS];
    void *caches[GLTF_ARRAYS];
    gltf_node **shown; /* the nodes whose meshes make the shape */
    size_t shown_count;
    gltf_node **ordered;          /* all of them, each after its parent */
    struct gltf_rigging *rigging; /* where the shape is to be animated */
    uint64_t unpacked;
} gltf;

/* document.c */

/* A count, offset or index: 0 if absent, and UINT32_MAX if it is no such thing. */
uint32_t mote_gltf_whole(const mote_json *object, const char *key);
const mote_json *mote_gltf_extension(const mote_json *object, const char *name);
/* Overwrites as many of `out` as the array has. */
void mote_gltf_numbers(const mote_json *object, const char *key, double *out, size_t count);
bool mote_gltf_is(const mote_json *object, const char *key, const char *text);
/* The item that `index` refers to, or an error. */
const mote_json *mote_gltf_item(gltf *g, gltf_array array, const mote_json *index);
void *mote_gltf_cache(gltf *g, gltf_array array, const mote_json *item);
bool mote_gltf_invalid(gltf *g, const char *what);
bool mote_gltf_fetch(gltf *g, const char *uri, mote_resource kind, mote_bytes *out);
/* Counts data that is larger than its form in the file against a limit. */
bool mote_gltf_unpack(gltf *g, uint64_t bytes);

/* accessor.c */

bool mote_gltf_view(gltf *g, const mote_json *index, mote_bytes *out);
/* An absent `index` gives an absent accessor. */
bool mote_gltf_accessor(gltf *g, const mote_json *index, gltf_accessor *out);
bool mote_gltf_draco_accessor(gltf *g, const mote_json *draco, int32_t attribute, const mote_json *index,
                              gltf_accessor *out);
/* Overwrites up to `most` of `out`. */
void mote_gltf_read(const gltf_accessor *accessor, size_t element, float *out, uint32_t most);

static inline uint32_t mote_gltf_index(const gltf_accessor *accessor, size_t element)
{
    const uint8_t *at = accessor->data + element * accessor->stride;
    return accessor->type >= GLTF_INT     ? mote_load_u32(at)
           : accessor->type >= GLTF_SHORT ? at[0] | (uint32_t)at[1] << 8
                                          : *at;
}

/* material.c */

/* The primitive's own, or the one that the chosen variant gives it. */
bool mote_gltf_material(gltf *g, const mote_json *primitive, gltf_material *out);
/* For when the pixels have arrived. */
float mote_gltf_blend_cutoff(gltf *g, const mote_part *part);

/* nodes.c and pose.c */

bool mote_gltf_place_nodes(gltf *g);
bool mote_gltf_pose(gltf *g);
gltf_matrix mote_gltf_local_matrix(const gltf_node *node);
extern const double mote_gltf_rest[GLTF_TRS_SIZE];
gltf_matrix mote_gltf_compose(const double *trs);
gltf_matrix mote_gltf_multiply(const gltf_matrix *a, const gltf_matrix *b);
/* The world matrices of a skin's joints, times their inverse bind matrices. */
const gltf_matrix *mote_gltf_joints(gltf *g, const mote_json *index, uint32_t *count);
/* By name, or else by number; NULL if absent. */
const mote_json *mote_gltf_find(const mote_json *items, const char *name);
/* Fails, listing the names that the items do have. */
bool mote_gltf_no_such(gltf *g, const char *what, const char *name, const mote_json *items);

/* One channel of an animation. */
typedef struct gltf_track {
    gltf_accessor times, values;
    gltf_node *node; /* NULL if it moves nothing that matters here */
    bool is_weights;
    size_t offset, width; /* of the numbers that it sets, among the node's `trs` or `weights` */
    bool cubic, step;
} gltf_track;

bool mote_gltf_open_track(gltf *g, const mote_json *animation, const mote_json *channel, gltf_track *out);
void mote_gltf_evaluate(const gltf_track *track, double time, double *out);

/* meshes.c */

bool mote_gltf_build(gltf *g);

#endif
