#include "write/pixels.h"

#include <string.h>

typedef struct color {
    float r, g, b, a; /* 0 to 255 */
} color;

MOTE_INLINE uint32_t load_word(const uint8_t *rgba, size_t x)
{
    uint32_t word;
    memcpy(&word, rgba + 4 * x, sizeof word);
    return word;
}

MOTE_INLINE color load_color(const uint8_t *rgba, size_t x)
{
    const uint32_t word = load_word(rgba, x);
    return (color){(float)(int32_t)(word & 255), (float)(int32_t)(word >> 8 & 255),
                   (float)(int32_t)(word >> 16 & 255), (float)(int32_t)(word >> 24)};
}

MOTE_INLINE float brightness(color c)
{
    return 0.2126f * c.r + 0.7152f * c.g + 0.0722f * c.b;
}

/* `scale` is 1 for 8 bits and 4 for 10. `rounding` is from 0 to 1. */
MOTE_INLINE int32_t to_y(color c, float scale, float rounding)
{
    return (int32_t)(brightness(c) * (scale * 219 / 255) + scale * 16 + rounding);
}

MOTE_INLINE int32_t to_u(color c, float scale, float rounding)
{
    return (int32_t)((c.b - brightness(c)) * (scale * 224 / 255 / 1.8556f) + scale * 128 + rounding);
}

MOTE_INLINE int32_t to_v(color c, float scale, float rounding)
{
    return (int32_t)((c.r - brightness(c)) * (scale * 224 / 255 / 1.5748f) + scale * 128 + rounding);
}

MOTE_INLINE float rounding_at(mote_rounding rounding, size_t x)
{
    return (uint32_t)x & 1 ? rounding.odd : rounding.even;
}

static void drop_alpha(const uint8_t *rgba, size_t width, uint8_t *rgb)
{
    /* Four pixels are three words. */
    size_t x = 0;
    for (; x + 4 <= width; x += 4) {
        const uint32_t a = load_word(rgba, x), b = load_word(rgba, x + 1);
        const uint32_t c = load_word(rgba, x + 2), d = load_word(rgba, x + 3);
        const uint32_t words[3] = {(a & 0xffffff) | b << 24, (b >> 8 & 0xffff) | c << 16,
                                   (c >> 16 & 0xff) | d << 8};
        memcpy(rgb + 3 * x, words, sizeof words);
    }
    for (; x < width; x++)
        memcpy(rgb + 3 * x, rgba + 4 * x, 3);
}

MOTE_INLINE int16_t magnitude(int16_t x)
{
    return (int16_t)(x < 0 ? -x : x);
}

static void paeth(const uint8_t *row, const uint8_t *above, size_t size, size_t step, uint8_t *out)
{
    for (size_t i = 0; i < step; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
    MOTE_VECTOR_LOOP
    for (size_t i = step; i < size; i++) {
        const uint8_t left = row[i - step], up = above[i], corner = above[i - step];
        const int16_t across = (int16_t)(up - corner), down = (int16_t)(left - corner);
        const int16_t to_left = magnitude(across), to_up = magnitude(down);
        const int16_t to_corner = magnitude((int16_t)(across + down));
        const uint8_t other = to_up <= to_corner ? up : corner;
        out[i] = (uint8_t)(row[i] - (to_left <= to_up && to_left <= to_corner ? left : other));
    }
}

static void on_black(const uint8_t *rgba, size_t width, uint8_t *out)
{
    MOTE_VECTOR_LOOP
    for (size_t x = 0; x < width; x++) {
        const color c = load_color(rgba, x);
        const float a = c.a * (1.0f / 255);
        const uint32_t word = (uint32_t)((int32_t)(c.r * a + 0.5f) | (int32_t)(c.g * a + 0.5f) << 8 |
                                         (int32_t)(c.b * a + 0.5f) << 16);
        memcpy(out + 4 * x, &word, sizeof word);
    }
}

static void luma(const uint8_t *rgba, size_t width, mote_rounding rounding, uint8_t *y)
{
    MOTE_VECTOR_LOOP
    for (size_t x = 0; x < width; x++)
        y[x] = (uint8_t)to_y(load_color(rgba, x), 1, rounding_at(rounding, x));
}

static void alpha(const uint8_t *rgba, size_t width, uint8_t *a)
{
    MOTE_VECTOR_LOOP
    for (size_t x = 0; x < width; x++)
        a[x] = (uint8_t)(load_word(rgba, x) >> 24);
}

MOTE_INLINE color add_weighted(color sum, color c, bool by_alpha)
{
    const float weight = by_alpha ? c.a + 0.01f : 1;
    return (color){sum.r + c.r * weight, sum.g + c.g * weight, sum.b + c.b * weight, sum.a + weight};
}

MOTE_INLINE void block_chroma(const uint8_t *top, const uint8_t *bottom, size_t left, size_t right,
                              bool by_alpha, float rounding, uint8_t *u, uint8_t *v)
{
    color sum = add_weighted((color){0}, load_color(top, left), by_alpha);
    sum = add_weighted(sum, load_color(top, right), by_alpha);
    sum = add_weighted(sum, load_color(bottom, left), by_alpha);
    sum = add_weighted(sum, load_color(bottom, right), by_alpha);
    const float share = 1 / sum.a;
    const color mean = {sum.r * share, sum.g * share, sum.b * share, 0};
    *u = (uint8_t)to_u(mean, 1, rounding);
    *v = (uint8_t)to_v(mean, 1, rounding);
}

static void chroma(const uint8_t *top, const uint8_t *bottom, size_t width, mote_rounding rounding,
                   bool by_alpha, uint8_t *u, uint8_t *v)
{
    const size_t pairs = width / 2;
    MOTE_VECTOR_LOOP
    for (size_t x = 0; x < pairs; x++)
        block_chroma(top, bottom, 2 * x, 2 * x + 1, by_alpha, rounding_at(rounding, x), u + x, v + x);
    if (width % 2)
        block_chroma(top, bottom, width - 1, width - 1, by_alpha, rounding_at(rounding, pairs), u + pairs,
                     v + pairs);
}

static void yuv10(const uint8_t *rgba, size_t width, size_t stride, uint16_t *out)
{
    MOTE_VECTOR_LOOP
    for (size_t x = 0; x < width; x++) {
        const color c = load_color(rgba, x);
        out[x] = (uint16_t)to_y(c, 4, 0.5f);
        out[x + stride] = (uint16_t)to_u(c, 4, 0.5f);
        out[x + 2 * stride] = (uint16_t)to_v(c, 4, 0.5f);
    }
}

static void alpha10(const uint8_t *rgba, size_t width, uint16_t *a)
{
    MOTE_VECTOR_LOOP
    for (size_t x = 0; x < width; x++)
        a[x] = (uint16_t)((load_word(rgba, x) >> 24) * 257 >> 6);
}

const mote_pixel_kernels MOTE_KERNEL(mote_pixels) = {drop_alpha, paeth,  on_black, luma,
                                                     alpha,      chroma, yuv10,    alpha10};
