/* UASTC: each block has up to three pairs of end colours, and a weight between them for each texel. */
#include "base/parallel.h"
#include "read/ktx2/blocks.h"

enum { SOLID_MODE = 8, MOST_ENDPOINTS = 18, BLOCK_ROWS_A_TASK = 8 };

typedef struct mode {
    uint8_t code, code_bits, hint_bits, channels, subsets, planes;
    uint8_t endpoint_bits, endpoint_base; /* each value also has a digit in base 3 or 5, unless that is 1 */
    uint8_t weight_bits;
} mode;

static const mode modes[] = {
    {0x01, 4, 15, 3, 1, 1, 6, 3, 4}, {0x35, 6, 15, 3, 1, 1, 8, 1, 2}, {0x1d, 5, 15, 3, 2, 1, 4, 1, 3},
    {0x03, 5, 15, 3, 3, 1, 2, 3, 2}, {0x13, 5, 15, 3, 2, 1, 3, 5, 2}, {0x0b, 5, 15, 3, 1, 1, 8, 1, 3},
    {0x1b, 5, 15, 3, 1, 2, 5, 5, 2}, {0x07, 5, 15, 3, 2, 1, 3, 5, 2}, {0x17, 5, 0, 4, 0, 0, 0, 0, 0},
    {0x0f, 5, 23, 4, 2, 1, 4, 1, 2}, {0x02, 3, 17, 4, 1, 1, 4, 3, 4}, {0x00, 2, 17, 4, 1, 2, 4, 3, 2},
    {0x06, 3, 17, 4, 1, 1, 6, 3, 3}, {0x1f, 5, 23, 4, 1, 2, 8, 1, 1}, {0x0d, 5, 23, 4, 1, 1, 8, 1, 2},
    {0x05, 7, 23, 2, 1, 1, 8, 1, 4}, {0x15, 6, 23, 2, 2, 1, 8, 1, 2}, {0x25, 6, 23, 2, 1, 2, 8, 1, 2},
    {0x09, 4, 15, 3, 1, 1, 5, 1, 5}};

/* The subset of each texel, in two bits. */
static const uint32_t two_subsets[] = {
    0x50505050, 0x40404040, 0x01010101, 0x54505040, 0x05151555, 0x55545450, 0x00010515, 0x01051555,
    0x50400000, 0x00000105, 0x55544000, 0x01155555, 0x00000115, 0x00005555, 0x55555500, 0x00555555,
    0x55551501, 0x40545555, 0x00405054, 0x00004050, 0x15050100, 0x50545555, 0x15050501, 0x00404050,
    0x50545455, 0x14141414, 0x55000055, 0x11111111, 0x00550055, 0x05145041};
static const uint32_t three_subsets[] = {0xa5a50000, 0xaa005555, 0xaa000055, 0x0000aa55,
                                         0x25252525, 0x94949494, 0x58585858, 0x56560202,
                                         0x92929292, 0x55aa0055, 0xa05050a0};
static const uint32_t mode_7_subsets[] = {0x00005500, 0x10101010, 0x00010505, 0x50504000, 0x55005555,
                                          0x04040404, 0x55555040, 0x50505054, 0x05500005, 0x00005454,
                                          0x15150000, 0x05000005, 0x00005054, 0x55554000, 0x14555555,
                                          0x01050505, 0x01015555, 0x01051450, 0x00005455};

static bool read_pattern(ktx_bits *bits, const mode *m, uint32_t *out)
{
    const bool three = m->subsets == 3, mode_7 = m == &modes[7];
    const size_t index = mote_ktx_take(bits, three ? 4 : 5);
    if (index >= (three    ? MOTE_COUNT_OF(three_subsets)
                  : mode_7 ? MOTE_COUNT_OF(mode_7_subsets)
                           : MOTE_COUNT_OF(two_subsets)))
        return false;
    *out = (three ? three_subsets : mode_7 ? mode_7_subsets : two_subsets)[index];
    return true;
}

/* Widens a value by repeating its bits. */
static uint32_t repeat_bits(uint32_t value, unsigned from, unsigned to)
{
    uint32_t wide = 0;
    unsigned count = 0;
    for (; count < to; count += from)
        wide = wide << from | value;
    return wide >> (count - to);
}

/* ASTC's unquantisation: the lowest bit mirrors the range, and the others are spread between the digit's
 * steps. */
static uint8_t endpoint_level(const mode *m, uint32_t digit, uint32_t value)
{
    if (m->endpoint_base == 1)
        return (uint8_t)repeat_bits(value, m->endpoint_bits, 8);
    static const uint8_t steps[] = {[2] = 93, [3] = 26, [4] = 22, [5] = 6, [6] = 5};
    const uint32_t high = value >> 1, mirror = value & 1 ? 0x1ff : 0;
    const uint32_t spread[] = {[2] = high * 0x116,
                               [3] = high << 7 | high << 1 | high >> 1,
                               [4] = high << 6 | high,
                               [5] = high << 5 | high >> 3,
                               [6] = high << 4 | high >> 4};
    return (uint8_t)((mirror & 0x80) |
                     ((digit * steps[m->endpoint_bits] + spread[m->endpoint_bits]) ^ mirror) >> 2);
}

/* The digits come first, five to a group in base 3 and three in base 5. */
static void read_endpoints(ktx_bits *bits, const mode *m, uint8_t *out)
{
    static const uint8_t trit_bits[] = {0, 2, 4, 5, 7, 8}, quint_bits[] = {0, 3, 5, 7};
    const unsigned count = 2u * m->channels * m->subsets, base = m->endpoint_base, group = base == 3 ? 5 : 3;
    uint32_t digits[MOST_ENDPOINTS] = {0};
    for (unsigned i = 0, packed = 0; base > 1 && i < count; i++, packed /= base) {
        if (i % group == 0)
            packed = mote_ktx_take(bits, (base == 3 ? trit_bits : quint_bits)[MOTE_MIN(count - i, group)]);
        digits[i] = packed % base;
    }
    for (unsigned i = 0; i < count; i++)
        out[i] = endpoint_level(m, digits[i], mote_ktx_take(bits, m->endpoint_bits));
}

static bool decode_block(const uint8_t *block, uint8_t out[16][4])
{
    const mode *m = modes;
    while (m < modes + MOTE_COUNT_OF(modes) && (block[0] & ((1 << m->code_bits) - 1)) != m->code)
        m++;
    if (m == modes + MOTE_COUNT_OF(modes))
        return false;
    ktx_bits bits = {{block, 16}, (uint64_t)m->code_bits + m->hint_bits};
    if (m == &modes[SOLID_MODE]) {
        for (int i = 0; i < 64; i++)
            out[i / 4][i % 4] = i < 4 ? (uint8_t)mote_ktx_take(&bits, 8) : out[0][i % 4];
        return true;
    }
    uint32_t pattern = 0, subsets_seen = 0;
    if (m->subsets > 1 && !read_pattern(&bits, m, &pattern))
        return false;
    const uint32_t second_plane = m->planes == 1 ? 4 : m->channels == 2 ? 3 : mote_ktx_take(&bits, 2);
    uint8_t endpoints[MOST_ENDPOINTS] = {0};
    read_endpoints(&bits, m, endpoints);
    for (int texel = 0; texel < 16; texel++, pattern >>= 2) {
        /* The first weight of each subset has no top bit. */
        const uint32_t subset = pattern & 3, is_anchor = !(subsets_seen >> subset & 1);
        subsets_seen |= 1u << subset;
        uint32_t weights[2] = {0};
        for (int plane = 0; plane < m->planes; plane++) {
            weights[plane] = repeat_bits(mote_ktx_take(&bits, m->weight_bits - is_anchor), m->weight_bits, 6);
            weights[plane] += weights[plane] > 32;
        }
        out[texel][3] = 255;
        for (uint32_t k = 0; k < (m->channels == 3 ? 3 : 4); k++) {
            const uint8_t *ends = endpoints + 2 * (subset * m->channels + (m->channels == 2 ? k == 3 : k));
            const uint32_t weight = weights[k == second_plane];
            out[texel][k] = (uint8_t)((257 * (ends[0] * (64 - weight) + ends[1] * weight) + 32) >> 14);
        }
    }
    return true;
}

typedef struct decoding {
    const uint8_t *blocks;
    const mote_image *image;
} decoding;

static void decode_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    static const uint8_t error_color[4] = {255, 0, 255, 255};
    const decoding *job = context;
    const size_t across = (job->image->width + 3) / 4;
    for (size_t y = begin; y < end; y++)
        for (size_t x = 0; x < across; x++) {
            uint8_t texels[16][4], *pixel;
            const bool valid = decode_block(job->blocks + 16 * (y * across + x), texels);
            for (size_t i = 0; i < 16; i++)
                if ((pixel = mote_ktx_pixel(job->image, x, y, i)))
                    memcpy(pixel, valid ? texels[i] : error_color, 4);
        }
}

void mote_decode_uastc(const mote_host *host, const uint8_t *blocks, const mote_image *image)
{
    mote_parallel_for(host, (image->height + 3) / 4, BLOCK_ROWS_A_TASK, decode_rows,
                      &(decoding){blocks, image});
}
