/* Putting points in order along a Hilbert curve, and the radix sort behind it. */
#ifndef MOTE_BASE_ORDER_H
#define MOTE_BASE_ORDER_H

#include "base/simd.h"

/* A key in the high half and an index in the low half. */
typedef uint64_t mote_keyed;

static inline mote_keyed mote_key(uint32_t key, size_t index)
{
    return (mote_keyed)key << 32 | index;
}

/* Room for the items, and for the working space that sorting them takes: 16 bytes an item. */
typedef struct mote_sorter {
    mote_keyed *items, *spare;
    uint32_t *tallies; /* only threads need these */
} mote_sorter;

/* Free it also after a failure. */
bool mote_sorter_create(const mote_host *host, size_t count, mote_sorter *out, mote_error *error);
void mote_sorter_free(const mote_host *host, mote_sorter *sorter);

/* Stable, by the top `bits` of the keys, which are 24 at most. */
void mote_sort_keyed(const mote_host *host, const mote_sorter *sorter, size_t count, int bits);

/* Leaves the indices of the points (x y z) in the low halves of `items`, with neighbours in space
 * together at every scale, however unevenly the points are spread. */
void mote_sort_points(const mote_host *host, const mote_sorter *sorter, const float *points, size_t count);

/* How many bits of a Hilbert key tell apart `count` points on a surface; 24 at most. */
int mote_curve_bits(size_t count);

/* The same host with no threads. With it, a job may call parallel code that does not allocate. */
static inline mote_host mote_serial_host(const mote_host *host)
{
    mote_host serial = *host;
    serial.jobs.workers = 1;
    return serial;
}

enum { MOTE_CURVE_BATCH = 64 };

/* Hilbert keys, in the top 30 bits, for points in the unit cube. Points outside it are moved in. */
typedef void mote_curve_keys_kernel(float points[3][MOTE_CURVE_BATCH], uint32_t keys[MOTE_CURVE_BATCH]);
MOTE_DECLARE_KERNEL(mote_curve_keys_kernel, mote_curve_keys);

#endif
