/* The layout of .mote. Files in the wild depend on every number here. Versions 1 and 2 differ in their
 * defaults, which are those of scene files, and in that version 1 holds an additive sprite as sRGB. */
#ifndef MOTE_BAKE_FORMAT_H
#define MOTE_BAKE_FORMAT_H

#include "bake/bake.h"

#define MOTE_BAKED_MAGIC "\x89MOTE\r\n\x1a"
enum { MOTE_BAKED_MAGIC_SIZE = 8, MOTE_BAKED_VERSION = 2, MOTE_BAKED_STEPS = 4096, MOTE_BAKED_SPRITE = 128 };

enum {
    MOTE_BAKED_ONE_COLOR = 1,
    MOTE_BAKED_MODEL_COLOR = 2,
    MOTE_BAKED_BANDED = 4,
    MOTE_BAKED_HAS_MODEL = 8,
    MOTE_BAKED_RIDES = 16,
    MOTE_BAKED_HAS_FILM = 32
};

typedef struct mote_baked_shape {
    uint32_t flags, color;
    float min[3], max[3], spacing;
} mote_baked_shape;

_Static_assert(sizeof(mote_baked_shape) == 36, "it is stored as it stands, little-endian");
_Static_assert((int)MOTE_SPRITE_SIDE == (int)MOTE_BAKED_SPRITE, "another size needs resampling");

_Static_assert(MOTE_ORDER_MAP_WIDTH == 512 && MOTE_ORDER_MAP_HEIGHT == 256, "another size needs resampling");

/* A record's fields. A sprite's texel uses the first four. */
enum {
    MOTE_BAKED_X,
    MOTE_BAKED_NORMAL_U = 3,
    MOTE_BAKED_NORMAL_V,
    MOTE_BAKED_GREEN,
    MOTE_BAKED_RED_LESS_GREEN,
    MOTE_BAKED_BLUE_LESS_GREEN,
    MOTE_BAKED_OPENNESS,
    MOTE_BAKED_LOOSE,
    MOTE_BAKED_FIELDS
};

typedef struct mote_record {
    uint16_t fields[MOTE_BAKED_FIELDS];
} mote_record;

static inline float mote_baked_step(const mote_baked_shape *shape)
{
    float side = 1e-20f;
    for (int k = 0; k < 3; k++)
        side = MOTE_MAX(side, shape->max[k] - shape->min[k]);
    return side / MOTE_BAKED_STEPS;
}

/* crc.c: as zlib's crc32, starting from 0. */
uint32_t mote_crc32(uint32_t crc, const void *data, size_t size);

#endif
