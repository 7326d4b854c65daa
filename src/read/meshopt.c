#include "read/meshopt.h"

#include "read/reader.h"
#include <math.h>
#include <string.h>

enum { GROUP = 16, LONGEST_BLOCK = 256, WIDEST_ELEMENT = 256, FIFO = 16 };

/* Reading past the end gives zeros, and is noticed at the end. */
typedef struct stream {
    const uint8_t *data;
    size_t at, size;
} stream;

static inline uint8_t peek(const stream *in, size_t at)
{
    return at < in->size ? in->data[at] : 0;
}

static inline uint8_t take(stream *in)
{
    return peek(in, in->at++);
}

static inline uint32_t unzigzag(uint32_t value)
{
    return value >> 1 ^ (0 - (value & 1));
}

/* Sixteen packed values, then a whole byte for each that is all ones. */
static void read_group(stream *in, unsigned bits, uint8_t *out)
{
    const size_t start = in->at;
    const unsigned escape = (1u << bits) - 1;
    in->at += (size_t)2 * bits;
    for (unsigned i = 0; i < GROUP; i++) {
        const unsigned shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        const unsigned value = peek(in, start + i * bits / 8) >> shift & escape;
        out[i] = value == escape && bits < 8 ? take(in) : (uint8_t)value;
    }
}

/* The deltas of one byte of every element in a block. Control 4 stands for version 0. */
static void read_deltas(stream *in, unsigned control, size_t count, uint8_t *out)
{
    static const uint8_t widths[5][4] = {{0, 1, 2, 4}, {1, 2, 4, 8}, [4] = {0, 2, 4, 8}};
    const size_t groups = (count + GROUP - 1) / GROUP, header = in->at;
    memset(out, 0, groups * GROUP);
    for (size_t i = 0; control == 3 && i < count; i++)
        out[i] = take(in);
    if (control == 2 || control == 3)
        return;
    in->at += (groups + 3) / 4;
    for (size_t g = 0; g < groups; g++) {
        const unsigned bits = widths[control][peek(in, header + g / 4) >> g % 4 * 2 & 3];
        if (bits)
            read_group(in, bits, out + g * GROUP);
    }
}

/* Deltas apply to each byte, to each half, or to the whole word by a rotated exclusive or. */
static inline uint32_t apply_delta(uint32_t previous, uint32_t delta, unsigned mode)
{
    if ((mode & 15) == 2)
        return previous ^ (delta >> (mode >> 4) | delta << ((32 - (mode >> 4)) & 31));
    const unsigned bits = mode ? 16 : 8, mask = (1u << bits) - 1;
    uint32_t out = 0;
    for (unsigned shift = 0; shift < 32; shift += bits)
        out |= (((previous >> shift) + unzigzag(delta >> shift & mask)) & mask) << shift;
    return out;
}

static bool decode_attributes(const mote_meshopt_view *view, uint8_t *out)
{
    const size_t stride = view->stride, size = view->packed.size;
    if (!size || (view->packed.data[0] | 1) != 0xa1 || !stride || stride % 4 || stride > WIDEST_ELEMENT)
        return false;
    const bool newer = view->packed.data[0] & 1;
    const size_t tail = stride + (newer ? stride / 4 : 0), padded_tail = MOTE_MAX(tail, newer ? 24u : 32u);
    if (size <= padded_tail)
        return false;
    stream in = {view->packed.data, 1, size - padded_tail};
    const uint8_t *before = in.data + size - tail, *modes = before + stride;
    const size_t block = MOTE_MIN(8192 / stride / GROUP * GROUP, LONGEST_BLOCK);
    for (size_t left = view->count, count; left && in.at <= in.size; left -= count) {
        count = MOTE_MIN(left, block);
        const size_t controls = in.at;
        in.at += newer ? stride / 4 : 0;
        for (size_t word = 0; word < stride / 4; word++) {
            const unsigned mode = newer ? modes[word] : 0;
            if (mode > 1 && (mode & 15) != 2)
                return false;
            uint8_t deltas[4][LONGEST_BLOCK];
            for (int k = 0; k < 4; k++)
                read_deltas(&in, newer ? peek(&in, controls + word) >> 2 * k & 3 : 4, count, deltas[k]);
            uint32_t value = mote_load_u32(before + 4 * word);
            for (size_t i = 0; i < count; i++) {
                const uint8_t delta[4] = {deltas[0][i], deltas[1][i], deltas[2][i], deltas[3][i]};
                value = apply_delta(value, mote_load_u32(delta), mode);
                memcpy(out + i * stride + 4 * word, &value, sizeof value);
            }
        }
        out += count * stride;
        before = out - stride;
    }
    return in.at == in.size;
}

static uint32_t take_varint(stream *in)
{
    uint32_t value = 0, byte = 128;
    for (int shift = 0; shift < 32 && byte >= 128; shift += 7) {
        byte = take(in);
        value |= (byte & 127) << shift;
    }
    return value;
}

typedef struct history {
    stream extra;
    uint32_t edges[FIFO][2], vertices[FIFO];
    uint32_t edge_count, vertex_count, next, last;
} history;

static void remember_edge(history *h, uint32_t a, uint32_t b)
{
    uint32_t *edge = h->edges[h->edge_count++ % FIFO];
    edge[0] = a;
    edge[1] = b;
}

/* 0 is the next new vertex, 15 one that is spelled out, and the rest count back from `newest`. */
static uint32_t take_vertex(history *h, unsigned code, uint32_t newest)
{
    if (code && code < 15)
        return h->vertices[(newest - code) % FIFO];
    return code ? h->last += unzigzag(take_varint(&h->extra)) : h->next++;
}

static void decode_triangle(history *h, unsigned code, const uint8_t *table, uint32_t *out)
{
    const unsigned low = code & 15;
    if (code < 0xf0) {
        memcpy(out, h->edges[(h->edge_count - 1 - (code >> 4)) % FIFO], 2 * sizeof *out);
        out[2] = low == 13 ? --h->last : low == 14 ? ++h->last : take_vertex(h, low, h->vertex_count - 1);
        if (!low || low >= 13)
            h->vertices[h->vertex_count++ % FIFO] = out[2];
    } else {
        const unsigned pair = low < 14 ? table[low] : take(&h->extra);
        const unsigned codes[3] = {low == 15 ? 15 : 0, pair >> 4, pair & 15};
        if (low >= 14 && !pair)
            h->next = 0;
        for (int k = 0; k < 3; k++)
            out[k] = take_vertex(h, codes[k], h->vertex_count);
        for (int k = 0; k < 3; k++)
            if (codes[k] % 15 == 0)
                h->vertices[h->vertex_count++ % FIFO] = out[k];
        remember_edge(h, out[1], out[0]);
    }
    remember_edge(h, out[2], out[1]);
    remember_edge(h, out[0], out[2]);
}

static bool decode_triangles(const mote_meshopt_view *view, uint8_t *out)
{
    const mote_bytes packed = view->packed;
    const size_t count = view->count / 3;
    if (view->count % 3 || packed.size < 1 + count + FIFO || packed.data[0] != 0xe1)
        return false;
    history h = {.extra = {packed.data, 1 + count, packed.size - FIFO}};
    for (size_t i = 0; i < count; i++) {
        uint32_t corners[3];
        decode_triangle(&h, packed.data[1 + i], packed.data + packed.size - FIFO, corners);
        for (size_t k = 0; k < 3; k++)
            memcpy(out + (3 * i + k) * view->stride, &corners[k], view->stride);
    }
    return h.extra.at == h.extra.size;
}

static bool decode_indices(const mote_meshopt_view *view, uint8_t *out)
{
    if (view->packed.size < 5 || view->packed.size - 5 < view->count || view->packed.data[0] != 0xd1)
        return false;
    stream in = {view->packed.data, 1, view->packed.size - 4};
    uint32_t last[2] = {0, 0};
    for (size_t i = 0; i < view->count; i++) {
        const uint32_t code = take_varint(&in);
        last[code & 1] += unzigzag(code >> 1);
        memcpy(out + i * view->stride, &last[code & 1], view->stride);
    }
    return in.at == in.size;
}

/* These filters rewrite an element of four signed integers, whose greatest value is `most`. */
typedef void element_filter(int32_t *values, int32_t most);

static int32_t rounded(float value)
{
    return fabsf(value) < 1e9f ? (int32_t)(value + copysignf(0.5f, value)) : 0;
}

static void unfold_octahedron(int32_t *values, int32_t most)
{
    float v[3] = {(float)values[0], (float)values[1]};
    v[2] = (float)values[2] - fabsf(v[0]) - fabsf(v[1]);
    for (int k = 0; k < 2 && v[2] < 0; k++)
        v[k] -= copysignf(v[2], v[k]);
    const float scale = (float)most / sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int k = 0; k < 3; k++)
        values[k] = rounded(v[k] * scale);
}

static void complete_quaternion(int32_t *values, int32_t most)
{
    const int omitted = values[3] & 3;
    float q[4], rest = 1;
    for (int k = 0; k < 3; k++) {
        q[k + 1] = (float)values[k] / (float)(values[3] | 3) * 0.70710678f;
        rest -= q[k + 1] * q[k + 1];
    }
    q[0] = sqrtf(MOTE_MAX(rest, 0));
    for (int k = 0; k < 4; k++)
        values[(omitted + k) % 4] = rounded(q[k] * (float)most);
}

static void ycocg_to_rgb(int32_t *values, int32_t most)
{
    const int32_t full = 2 * most + 1, luma = values[0] & full, orange = values[1], green = values[2];
    const int32_t range = (int32_t)(UINT32_MAX >> __builtin_clz((uint32_t)(values[3] & full) | 1));
    const int32_t alpha = values[3] & range >> 1;
    const int32_t rgba[4] = {luma + orange - green, luma + green, luma - orange - green,
                             2 * alpha + alpha % 2};
    for (int k = 0; k < 4; k++)
        values[k] = rounded((float)rgba[k] * ((float)full / (float)range));
}

static bool filter_elements(const mote_meshopt_view *view, element_filter *filter, uint8_t *data)
{
    const size_t size = view->stride / 4;
    if (view->stride != 4 && view->stride != 8)
        return false;
    for (size_t i = 0; i < view->count; i++, data += view->stride) {
        int32_t values[4];
        for (size_t k = 0; k < 4; k++)
            values[k] = size == 1 ? (data[k] ^ 128) - 128 : (int16_t)(data[2 * k] | data[2 * k + 1] << 8);
        filter(values, size == 1 ? INT8_MAX : INT16_MAX);
        for (size_t k = 0; k < view->stride; k++)
            data[k] = (uint8_t)((uint32_t)values[k / size] >> k % size * 8);
    }
    return true;
}

static bool apply_filter(const mote_meshopt_view *view, uint8_t *data)
{
    if (strcmp(view->filter, "OCTAHEDRAL") == 0)
        return filter_elements(view, unfold_octahedron, data);
    if (strcmp(view->filter, "QUATERNION") == 0)
        return view->stride == 8 && filter_elements(view, complete_quaternion, data);
    if (strcmp(view->filter, "COLOR") == 0)
        return filter_elements(view, ycocg_to_rgb, data);
    if (strcmp(view->filter, "EXPONENTIAL") != 0)
        return strcmp(view->filter, "NONE") == 0;
    for (size_t at = 0; at < view->count * view->stride; at += 4) {
        const uint32_t bits = mote_load_u32(data + at), power = (bits >> 24) + 127;
        float value;
        memcpy(&value, &(uint32_t){(power & 255) << 23}, sizeof value);
        value *= (float)(int32_t)(bits << 8) / 256;
        memcpy(data + at, &value, sizeof value);
    }
    return true;
}

bool mote_decode_meshopt(const mote_meshopt_view *view, uint8_t *out, mote_error *error)
{
    const bool index_sized = view->stride == 2 || view->stride == 4;
    bool done = false;
    if (strcmp(view->mode, "ATTRIBUTES") == 0)
        done = decode_attributes(view, out) && apply_filter(view, out);
    else if (strcmp(view->mode, "TRIANGLES") == 0)
        done = index_sized && decode_triangles(view, out);
    else if (strcmp(view->mode, "INDICES") == 0)
        done = index_sized && decode_indices(view, out);
    return done || mote_fail(error, MOTE_ERROR_FORMAT, "its meshopt data is damaged");
}
