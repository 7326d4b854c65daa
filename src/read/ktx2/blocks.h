/* Shared by the container (ktx2.c) and its codings, which both work in blocks of 4 by 4 pixels. */
#ifndef MOTE_READ_KTX2_BLOCKS_H
#define MOTE_READ_KTX2_BLOCKS_H

#include "read/reader.h"
#include <string.h>

/* Lowest bit first. Past the end, they are zeros. */
typedef struct ktx_bits {
    mote_bytes bytes;
    uint64_t at;
} ktx_bits;

/* Up to 25. */
static inline uint32_t mote_ktx_peek(const ktx_bits *bits, unsigned count)
{
    const uint64_t first = bits->at / 8;
    uint32_t word = 0;
    if (first + 4 <= bits->bytes.size)
        word = mote_load_u32(bits->bytes.data + first);
    else if (first < bits->bytes.size)
        memcpy(&word, bits->bytes.data + first, bits->bytes.size - (size_t)first);
    return word >> bits->at % 8 & ((1u << count) - 1);
}

static inline uint32_t mote_ktx_take(ktx_bits *bits, unsigned count)
{
    const uint32_t value = mote_ktx_peek(bits, count);
    bits->at += count;
    return value;
}

/* NULL where the block reaches past the picture. */
static inline uint8_t *mote_ktx_pixel(const mote_image *image, size_t block_x, size_t block_y, size_t texel)
{
    const size_t x = 4 * block_x + texel % 4, y = 4 * block_y + texel / 4;
    return x < image->width && y < image->height ? (uint8_t *)image->pixels + 4 * (y * image->width + x)
                                                 : NULL;
}

/* These fill the image's pixels. `blocks` has 16 bytes for each. */
void mote_decode_uastc(const mote_host *host, const uint8_t *blocks, const mote_image *image);
bool mote_decode_etc1s(mote_arena *scratch, mote_bytes global_data, mote_bytes level, const mote_image *image,
                       mote_error *error);

#endif
