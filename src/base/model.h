/* A shape's own surface, ready to draw: what `at_rest=source` shows in place of resting particles.
 * It is one block with no pointers in it, so it can be copied between threads as it is. */
#ifndef MOTE_BASE_MODEL_H
#define MOTE_BASE_MODEL_H

#include <motefx/mesh.h>

enum { MOTE_MOST_MODEL_TRIANGLES = 1 << 24, MOTE_LARGEST_MAP = 4096, MOTE_MAP_LEVELS = 13, MOTE_NO_MAP = -1 };

/* Sixteen floats, so that one vector instruction can blend it. */
typedef struct mote_model_vertex {
    float position[3], openness;
    float normal[3], is_closed; /* 1 on a shell whose inside cannot be seen */
    float color[4];             /* linear, with straight alpha */
    float uv[2], emissive_uv[2];
} mote_model_vertex;

/* A texture and its halvings, 4 bytes a texel. Colour is sRGB times alpha. */
typedef struct mote_model_map {
    uint32_t width, height, wrap_u, wrap_v;
    uint32_t level_count, first_texel[MOTE_MAP_LEVELS];
} mote_model_map;

enum { MOTE_MAP_COLOR, MOTE_MAP_EMISSIVE, MOTE_MAP_NORMAL, MOTE_MAP_FINISH, MOTE_MAP_KINDS };

typedef struct mote_model_material {
    int32_t maps[MOTE_MAP_KINDS];
    float emissive[3], alpha_cutoff;
    float metalness, smoothness, normal_scale;
} mote_model_material;

typedef struct mote_model_part {
    uint32_t first_triangle, triangle_count;
    mote_model_material material;
} mote_model_part;

typedef enum mote_model_kind {
    MOTE_MODEL_MESH,
    MOTE_MODEL_PICTURE, /* a card, whose texture's alpha is its cover */
    MOTE_MODEL_CUT_OUT  /* the same, with an outline that stays sharp when it is enlarged */
} mote_model_kind;

/* The arrays follow, in the order of their counts. Triangles are anticlockwise from outside, and small. */
typedef struct mote_model {
    _Alignas(64) uint64_t content; /* a hash: equal models can share GPU memory */
    uint32_t kind;
    uint32_t is_painted; /* its vertices have all its colour, and a map gives only alpha */
    uint32_t rides;      /* it is in its bind pose, and its vertices have bindings as a pose's particles do */
    float longest_edge;
    uint32_t vertex_count, triangle_count, part_count, map_count, texel_count;
} mote_model;

static inline mote_model_vertex *mote_model_vertices(const mote_model *model)
{
    return (mote_model_vertex *)(model + 1);
}

/* Four words for each vertex, padded to whole batches of 256. */
static inline uint32_t *mote_model_bindings(const mote_model *model)
{
    return (uint32_t *)(mote_model_vertices(model) + model->vertex_count);
}

static inline size_t mote_model_binding_words(const mote_model *model)
{
    return model->rides ? 4 * (((size_t)model->vertex_count + 255) / 256 * 256) : 0;
}

static inline uint32_t *mote_model_indices(const mote_model *model)
{
    return mote_model_bindings(model) + mote_model_binding_words(model);
}

static inline mote_model_part *mote_model_parts(const mote_model *model)
{
    return (mote_model_part *)(mote_model_indices(model) + 3 * (size_t)model->triangle_count);
}

static inline mote_model_map *mote_model_maps(const mote_model *model)
{
    return (mote_model_map *)(mote_model_parts(model) + model->part_count);
}

static inline uint32_t *mote_model_texels(const mote_model *model)
{
    return (uint32_t *)(mote_model_maps(model) + model->map_count);
}

static inline uint32_t mote_map_side(uint32_t side, uint32_t level)
{
    return side >> level ? side >> level : 1;
}

/* In bytes. Only the counts of `head` are read. */
uint64_t mote_model_size(const mote_model *head);

/* With the counts and the kind of `head`, and arrays yet to be filled. Free it with mote_free. */
mote_model *mote_model_create(const mote_host *host, const mote_model *head, mote_error *error);

/* Gives a map of a known size its place among the texels, and counts them into `head`. */
bool mote_model_place_map(mote_model *head, mote_model_map *map, mote_error *error);

/* Once all is written but the maps' halvings: makes those, and the hash. */
void mote_model_finish(const mote_host *host, mote_model *model);

/* Resamples by area, to a size that is no larger. */
void mote_shrink_texels(const mote_host *host, const uint32_t *from, uint32_t from_width,
                        uint32_t from_height, uint32_t *to, uint32_t width, uint32_t height);

#endif
