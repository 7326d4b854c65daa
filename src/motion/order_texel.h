/* The host function of motion/shared/order_map.glsl. */
#ifndef MOTE_MOTION_ORDER_TEXEL_H
#define MOTE_MOTION_ORDER_TEXEL_H

#include "base/simd.h"
#include <stdint.h>

enum { MOTE_ORDER_MAP_WIDTH = 512, MOTE_ORDER_MAP_HEIGHT = 256 };

/* `turns` are a map's. Whole words are read, since vectors cannot gather bytes. */
MOTE_INLINE float order_texel(const void *turns, int x, int y)
{
    const uint32_t at =
        (uint32_t)(y * MOTE_ORDER_MAP_WIDTH + x) % (MOTE_ORDER_MAP_WIDTH * MOTE_ORDER_MAP_HEIGHT);
    return (float)(int32_t)(((const uint32_t *)turns)[at / 4] >> at % 4 * 8 & 255) * (1.0f / 255);
}

#endif
