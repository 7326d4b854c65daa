#include "write/deflate.h"

#include "base/maths.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bits are stored a word at a time");

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    LONGEST_CODE = 14, /* so that four fit in the bit buffer */
    WORD = 8,
    LONGEST_RUN = 256,
    SYMBOL_BITS = 9
};

typedef struct huffman {
    uint16_t codes[SYMBOLS];
    uint8_t lengths[SYMBOLS];
} huffman;

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} bit_writer;

/* At most 56 bits. */
static inline void put(bit_writer *out, uint64_t bits, unsigned count)
{
    out->bits |= bits << out->count;
    out->count += count;
    memcpy(out->at, &out->bits, sizeof out->bits);
    out->at += out->count / 8;
    out->bits >>= out->count & ~7u;
    out->count %= 8;
}

static uint16_t reverse_bits(unsigned bits, unsigned count)
{
    unsigned reversed = 0;
    for (; count--; bits >>= 1)
        reversed = reversed << 1 | (bits & 1);
    return (uint16_t)reversed;
}

static int compare_keys(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Huffman's algorithm with two queues, over keys sorted by count. False if a code comes out too long. */
static bool find_lengths(const uint64_t *keys, int leaves, uint64_t least_weight, uint8_t *lengths)
{
    uint64_t weights[2 * SYMBOLS] = {0};
    int parents[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0};
    for (int i = 0; i < leaves; i++)
        weights[i] = MOTE_MAX(keys[i] >> SYMBOL_BITS, least_weight);
    const int root = 2 * leaves - 2;
    for (int node = leaves, leaf = 0, branch = leaves; node <= root; node++)
        for (int side = 0; side < 2; side++) {
            const bool take_leaf = leaf < leaves && (branch == node || weights[leaf] <= weights[branch]);
            const int child = take_leaf ? leaf++ : branch++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    for (int i = root - 1; i >= 0; i--) {
        depths[i] = depths[parents[i]] + 1;
        if (depths[i] > LONGEST_CODE)
            return false;
        if (i < leaves)
            lengths[keys[i] % (1 << SYMBOL_BITS)] = (uint8_t)depths[i];
    }
    return true;
}

static huffman make_code(const uint32_t counts[SYMBOLS])
{
    uint64_t keys[SYMBOLS];
    int leaves = 0;
    for (unsigned symbol = 0; symbol < SYMBOLS; symbol++)
        if (counts[symbol])
            keys[leaves++] = (uint64_t)counts[symbol] << SYMBOL_BITS | symbol;
    qsort(keys, (size_t)leaves, sizeof *keys, compare_keys);
    huffman code = {0};
    for (uint64_t least_weight = 1; !find_lengths(keys, leaves, least_weight, code.lengths);)
        least_weight *= 2;
    for (unsigned length = 1, next = 0; length <= LONGEST_CODE; length++, next *= 2)
        for (int symbol = 0; symbol < SYMBOLS; symbol++)
            if (code.lengths[symbol] == length)
                code.codes[symbol] = reverse_bits(next++, length);
    return code;
}

/* The length of the run of zeros here, in whole words. */
static inline unsigned zero_run(const uint8_t *at, const uint8_t *end)
{
    unsigned run = 0;
    for (; run < LONGEST_RUN && end - at >= WORD; run += WORD, at += WORD) {
        uint64_t word;
        memcpy(&word, at, WORD);
        if (word)
            break;
    }
    return run;
}

typedef struct match {
    unsigned symbol, extra, extra_bits;
} match;

/* A run is one literal zero and then a match at distance 1, of a length from 7 to 255. */
static inline match match_for_run(unsigned run)
{
    const unsigned above_shortest = run - 4, extra_bits = 29 - (unsigned)__builtin_clz(above_shortest);
    return (match){END_OF_BLOCK + 1 + 4 * extra_bits + (above_shortest >> extra_bits),
                   above_shortest & ((1u << extra_bits) - 1), extra_bits};
}

static void count_symbols(const uint8_t *at, const uint8_t *end, uint32_t counts[SYMBOLS])
{
    /* A table for each byte of a word, so that equal neighbours do not wait for each other. */
    uint32_t lanes[WORD][256] = {0};
    while (end - at >= WORD) {
        const unsigned run = zero_run(at, end);
        if (run) {
            counts[0]++;
            counts[match_for_run(run).symbol]++;
            at += run;
            continue;
        }
        for (int k = 0; k < WORD; k++)
            lanes[k][at[k]]++;
        at += WORD;
    }
    for (; at < end; at++)
        counts[*at]++;
    for (int k = 0; k < WORD; k++)
        for (int byte = 0; byte < 256; byte++)
            counts[byte] += lanes[k][byte];
}

static void put_block_header(bit_writer *out, const huffman *code)
{
    put(out, 2 << 1, 3); /* not the last block; dynamic codes */
    put(out, SYMBOLS - 257, 5);
    put(out, 0, 5); /* one distance code */
    /* Code lengths are themselves plain 4-bit numbers: the three repeat codes, listed first, are unused. */
    put(out, 19 - 4, 4);
    for (int i = 0; i < 19; i++)
        put(out, i < 3 ? 0 : 4, 3);
    for (int symbol = 0; symbol <= SYMBOLS; symbol++)
        put(out, reverse_bits(symbol < SYMBOLS ? code->lengths[symbol] : 1, 4), 4);
}

static inline void put_four(bit_writer *out, const huffman *code, const uint8_t *at)
{
    uint64_t bits = 0;
    unsigned count = 0;
    for (int k = 3; k >= 0; k--) {
        bits = bits << code->lengths[at[k]] | code->codes[at[k]];
        count += code->lengths[at[k]];
    }
    put(out, bits, count);
}

static inline void put_symbol(bit_writer *out, const huffman *code, unsigned symbol)
{
    put(out, code->codes[symbol], code->lengths[symbol]);
}

size_t mote_deflate_bound(size_t size)
{
    return size * LONGEST_CODE / 8 + 256;
}

size_t mote_deflate_piece(const uint8_t *data, size_t size, uint8_t *out)
{
    const uint8_t *at = data, *end = data + size;
    uint32_t counts[SYMBOLS] = {[0] = 1, [END_OF_BLOCK] = 1}; /* A code needs two symbols. */
    count_symbols(at, end, counts);
    const huffman code = make_code(counts);

    bit_writer header = {.at = out};
    put_block_header(&header, &code);
    bit_writer bits = header; /* A copy whose address goes nowhere stays in registers. */
    while (end - at >= WORD) {
        const unsigned run = zero_run(at, end);
        if (run) {
            const match zeros = match_for_run(run);
            put_symbol(&bits, &code, 0);
            put_symbol(&bits, &code, zeros.symbol);
            put(&bits, zeros.extra, zeros.extra_bits + 1); /* and the distance, a single 0 bit */
            at += run;
            continue;
        }
        put_four(&bits, &code, at);
        put_four(&bits, &code, at + 4);
        at += WORD;
    }
    for (; at < end; at++)
        put_symbol(&bits, &code, *at);
    put_symbol(&bits, &code, END_OF_BLOCK);

    /* An empty stored block brings the stream to a whole byte. */
    put(&bits, 0, 3);
    put(&bits, 0, -bits.count % 8);
    put(&bits, 0xffff0000, 32);
    return (size_t)(bits.at - out);
}
