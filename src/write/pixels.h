/* Rows of straight sRGB RGBA into what encoders take. YUV is BT.709 in limited range. */
#ifndef MOTE_WRITE_PIXELS_H
#define MOTE_WRITE_PIXELS_H

#include "base/simd.h"

/* What is added, from 0 to 1, to the samples in even and odd columns before their fractions are dropped. */
typedef struct mote_rounding {
    float even, odd;
} mote_rounding;

typedef struct mote_pixel_kernels {
    void (*drop_alpha)(const uint8_t *rgba, size_t width, uint8_t *rgb);
    /* PNG's Paeth filter over `size` bytes, `step` to a pixel. */
    void (*paeth)(const uint8_t *row, const uint8_t *above, size_t size, size_t step, uint8_t *out);
    /* Composites in sRGB, as a browser or an editor would. */
    void (*on_black)(const uint8_t *rgba, size_t width, uint8_t *out);
    void (*luma)(const uint8_t *rgba, size_t width, mote_rounding rounding, uint8_t *y);
    void (*alpha)(const uint8_t *rgba, size_t width, uint8_t *a);
    /* One sample for each 2x2 block, rounded up. `by_alpha` keeps unseen colours out of the mean. */
    void (*chroma)(const uint8_t *top, const uint8_t *bottom, size_t width, mote_rounding rounding,
                   bool by_alpha, uint8_t *u, uint8_t *v);
    /* Y, U and V at 10 bits and full size, in planes `stride` samples apart. */
    void (*yuv10)(const uint8_t *rgba, size_t width, size_t stride, uint16_t *out);
    void (*alpha10)(const uint8_t *rgba, size_t width, uint16_t *a);
} mote_pixel_kernels;

MOTE_DECLARE_KERNEL(const mote_pixel_kernels, mote_pixels);

#endif
