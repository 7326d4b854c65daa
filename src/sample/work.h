/* What every step of one sampling shares. */
#ifndef MOTE_SAMPLE_WORK_H
#define MOTE_SAMPLE_WORK_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "rig/bind.h"
#include "sample/desc.h"
#include <string.h>

/* x, y and z in one register. The last lane means nothing. */
typedef float mote_vector __attribute__((vector_size(16)));
typedef int32_t mote_integers __attribute__((vector_size(16)));

/* Takes a position p to (p + offset) * scale. */
typedef struct mote_fitting {
    double offset[3], scale;
} mote_fitting;

typedef struct mote_sampling {
    const mote_host *host;
    const mote_mesh *mesh;
    const mote_sample_desc *desc;
    mote_cloud *out;
    mote_error *error;
    mote_arena arena;    /* lasts until the sampling ends */
    uint32_t seed;       /* hashed */
    mote_fitting fitted; /* from the mesh to `out` */
    mote_fitting unit;   /* from the mesh to a longest side of 1 about the origin */
    mote_vector extent;  /* of the mesh, in the unit frame */
    mote_binder binder;  /* with a rig */
} mote_sampling;

/* A place on the surface: the weights of a triangle's second and third corners. Sites are as large
 * as positions, and wait in the cloud's own array until they are painted. */
typedef struct __attribute__((may_alias)) mote_site {
    uint32_t triangle;
    float u, v;
} mote_site;

static inline void *mote_sampling_alloc(mote_sampling *work, size_t count, size_t size)
{
    return mote_arena_alloc(&work->arena, count, size, work->error);
}

static inline bool mote_sampling_progress(const mote_sampling *work, float fraction)
{
    return mote_progress(work->host, "sampling", fraction, work->error);
}

static inline mote_vector mote_fitted(const mote_fitting *frame, const float *position)
{
    mote_vector moved = {0};
    for (int k = 0; k < 3; k++)
        moved[k] = (float)((position[k] + frame->offset[k]) * frame->scale);
    return moved;
}

/* Reads the float after the three as well. */
static inline mote_vector mote_load_padded(const float *xyz)
{
    mote_vector loaded;
    memcpy(&loaded, xyz, sizeof loaded);
    return loaded;
}

static inline mote_vector mote_load(const float *xyz)
{
    return (mote_vector){xyz[0], xyz[1], xyz[2]};
}

static inline void mote_store(float *xyz, mote_vector value)
{
    memcpy(xyz, &value, 3 * sizeof *xyz);
}

static inline float mote_dot(mote_vector a, mote_vector b)
{
    const mote_vector product = a * b;
    return product[0] + product[1] + product[2];
}

static inline mote_vector mote_cross(mote_vector a, mote_vector b)
{
    const mote_vector turned =
        a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - b * __builtin_shufflevector(a, a, 1, 2, 0, 3);
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}

static inline float mote_square(mote_vector a)
{
    return mote_dot(a, a);
}

/* What is not a number becomes `low`. */
static inline mote_vector mote_clamp(mote_vector value, mote_vector low, mote_vector high)
{
    const mote_integers above = value > low;
    value = (mote_vector)(((mote_integers)value & above) | ((mote_integers)low & ~above));
    const mote_integers below = value < high;
    return (mote_vector)(((mote_integers)value & below) | ((mote_integers)high & ~below));
}

/* Towards zero. */
static inline mote_integers mote_truncate(mote_vector value)
{
    return __builtin_convertvector(value, mote_integers);
}

/* Zero stays zero. */
static inline mote_vector mote_normalise(mote_vector a)
{
    return a * (1 / sqrtf(mote_square(a) + 1e-37f));
}

#endif
