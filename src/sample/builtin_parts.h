/* What the built-in shapes share. */
#ifndef MOTE_SAMPLE_BUILTIN_PARTS_H
#define MOTE_SAMPLE_BUILTIN_PARTS_H

#include "base/shape.h"

typedef uint8_t mote_palette[4][3]; /* evenly spaced sRGB stops */

/* The opaque colour at `tone`, which is held to 0 to 1. */
void mote_palette_color(const mote_palette palette, float tone, uint8_t rgba[4]);

/* Scales a vector to length 1. */
void mote_builtin_normalize(float vector[3]);

/* Turns a vector in the plane of two axes, taking `from` towards `to`. */
static inline void mote_builtin_turn(float *vector, int from, int to, float cosine, float sine)
{
    const float along = vector[from], across = vector[to];
    vector[from] = cosine * along - sine * across;
    vector[to] = sine * along + cosine * across;
}

/* A mesh being filled in. */
typedef struct mote_builder {
    mote_mesh *mesh;
    float *positions, *normals;
    uint8_t *colors;
    uint32_t *indices;
} mote_builder;

/* With no quads it is a point set, which has no normals. */
bool mote_builder_start(mote_builder *builder, mote_shape *shape, size_t vertices, size_t quads,
                        mote_error *error);
/* Anticlockwise from outside. A triangle with a repeated corner is left out. */
void mote_builder_quad(mote_builder *builder, uint32_t a, uint32_t b, uint32_t c, uint32_t d);

typedef enum mote_surface { MOTE_SPHERE, MOTE_TORUS, MOTE_KNOT, MOTE_CUBE } mote_surface;

bool mote_builtin_surface(mote_surface surface, mote_shape *out, mote_error *error);
bool mote_builtin_figure(mote_shape *out, mote_error *error);
bool mote_builtin_galaxy(size_t count, mote_shape *out, mote_error *error);

#endif
