/* A hashed grid whose cells are twice a search radius wide, so that a search covers two along each axis. */
#ifndef MOTE_SAMPLE_GRID_H
#define MOTE_SAMPLE_GRID_H

#include "sample/work.h"

/* Whether floats up to `farthest` can tell apart points at this distance, and cells can be numbered. */
static inline bool mote_grid_resolves(float distance, float farthest)
{
    return distance > farthest * 1e-6f && distance > 1e-18f && distance < 1e18f;
}

/* `at` is in cells. */
static inline mote_integers mote_grid_cell(mote_vector at)
{
    const mote_integers toward_zero = mote_truncate(at);
    return toward_zero + (at < __builtin_convertvector(toward_zero, mote_vector));
}

/* Cells along x are side by side. */
static inline uint32_t mote_grid_hash(mote_integers cell)
{
    return (uint32_t)cell[0] + (((uint32_t)cell[1] * 0x9e3779b1U + (uint32_t)cell[2] * 0x85ebca77U) >> 8);
}

static inline uint32_t mote_grid_mask(size_t at_least)
{
    return UINT32_MAX >> __builtin_clz((uint32_t)at_least | 255);
}

#endif
