/* ETC1S in BasisLZ: each block takes a colour and a pattern from two shared lists, by Huffman codes. Alpha is
 * a second, grey picture. */
#include "read/ktx2/blocks.h"

enum { LONGEST_CODE = 16, MOST_SYMBOLS = 1 << 14, GLOBAL_HEADER = 20, IMAGE_HEADER = 20 };

/* Canonical, as in Deflate. */
typedef struct code_table {
    uint32_t counts[LONGEST_CODE + 1];
    uint16_t symbols[MOST_SYMBOLS];
} code_table;

typedef struct endpoint {
    uint8_t color[3], intensity;
} endpoint;

typedef struct decoder {
    ktx_bits bits;
    bool damaged;
    uint32_t endpoint_count, selector_count, history_size;
    endpoint *endpoints;
    uint8_t (*selectors)[4]; /* two bits for each texel of each row */
    code_table tables[4];
    uint8_t lengths[MOST_SYMBOLS];
    uint16_t history[1 << 13];
} decoder;

/* What the tables are while a picture is read. */
enum { PREDICTIONS, ENDPOINT_STEPS, SELECTORS, SELECTOR_RUNS };

static uint32_t take_symbol(decoder *d, const code_table *table)
{
    uint32_t bits = mote_ktx_peek(&d->bits, LONGEST_CODE), code = 0, first = 0, skipped = 0;
    for (unsigned length = 1; length <= LONGEST_CODE; length++, bits >>= 1) {
        code = code << 1 | (bits & 1);
        if (code - first < table->counts[length]) {
            d->bits.at += length;
            return table->symbols[skipped + code - first];
        }
        skipped += table->counts[length];
        first = (first + table->counts[length]) << 1;
    }
    d->damaged = true;
    return 0;
}

static void build_table(const uint8_t *lengths, uint32_t count, code_table *out)
{
    uint32_t next = 0;
    for (unsigned length = 1; length <= LONGEST_CODE; length++) {
        const uint32_t first = next;
        for (uint32_t symbol = 0; symbol < count; symbol++)
            if (lengths[symbol] == length)
                out->symbols[next++] = (uint16_t)symbol;
        out->counts[length] = next - first;
    }
}

static void read_table(decoder *d, code_table *out)
{
    enum { FEW_ZEROS = 17, MANY_ZEROS, FEW_REPEATS, LENGTH_CODES = 21 };
    static const uint8_t order[LENGTH_CODES] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    static const uint8_t run_bits[] = {3, 7, 2, 7}, shortest_run[] = {3, 11, 3, 7};
    const uint32_t count = mote_ktx_take(&d->bits, 14), given = count ? mote_ktx_take(&d->bits, 5) : 0;
    uint8_t length_lengths[LENGTH_CODES] = {0};
    for (uint32_t i = 0; i < MOTE_MIN(given, LENGTH_CODES); i++)
        length_lengths[order[i]] = (uint8_t)mote_ktx_take(&d->bits, 3);
    build_table(length_lengths, LENGTH_CODES, out);
    for (uint32_t i = 0; i < count;) {
        const uint32_t code = take_symbol(d, out);
        const uint8_t length = code < FEW_ZEROS           ? (uint8_t)code
                               : code >= FEW_REPEATS && i ? d->lengths[i - 1]
                                                          : 0;
        uint32_t run = code < FEW_ZEROS ? 1
                                        : shortest_run[code - FEW_ZEROS] +
                                              mote_ktx_take(&d->bits, run_bits[code - FEW_ZEROS]);
        d->damaged |= run > count - i;
        for (; run && i < count; run--)
            d->lengths[i++] = length;
    }
    build_table(d->lengths, count, out);
}

/* In pieces, each with a bit that says whether another follows. */
static uint32_t take_long_number(decoder *d, unsigned piece_bits)
{
    uint32_t value = 0;
    for (unsigned shift = 0, more = true; more && shift < 32; shift += piece_bits) {
        value |= mote_ktx_take(&d->bits, piece_bits) << shift;
        more = mote_ktx_take(&d->bits, 1);
    }
    return value;
}

static void read_endpoints(decoder *d)
{
    for (int i = 0; i < 4; i++)
        read_table(d, &d->tables[i]);
    const bool grey = mote_ktx_take(&d->bits, 1);
    endpoint last = {{16, 16, 16}, 0};
    for (uint32_t i = 0; i < d->endpoint_count; i++) {
        last.intensity = (last.intensity + take_symbol(d, &d->tables[3])) & 7;
        for (int k = 0; k < 3; k++)
            last.color[k] = grey && k
                                ? last.color[0]
                                : (last.color[k] +
                                   take_symbol(d, &d->tables[(last.color[k] > 9) + (last.color[k] > 21)])) &
                                      31;
        d->endpoints[i] = last;
    }
}

static void read_selectors(decoder *d)
{
    d->damaged |= mote_ktx_take(&d->bits, 2) != 0; /* codebooks that KTX2 does not allow */
    const bool raw = mote_ktx_take(&d->bits, 1);
    if (!raw)
        read_table(d, d->tables);
    for (uint32_t i = 0; i < d->selector_count; i++)
        for (int row = 0; row < 4; row++)
            d->selectors[i][row] =
                (uint8_t)(raw || !i ? mote_ktx_take(&d->bits, 8)
                                    : take_symbol(d, d->tables) ^ d->selectors[i - 1][row]);
}

/* What carries over from one block to the next. */
typedef struct slice {
    uint32_t predictions, last_predictions, prediction_run, endpoint, selector_run, history_end;
    uint16_t *above, *here;     /* the endpoints of two rows of blocks */
    uint8_t *lower_predictions; /* for the second row of each pair */
} slice;

/* One symbol predicts two by two blocks. */
static void next_predictions(decoder *d, slice *s, size_t x, size_t y)
{
    enum { REPEAT = 256 };
    if (y % 2) {
        s->predictions = s->lower_predictions[x];
        return;
    }
    if (s->prediction_run) {
        s->prediction_run--;
    } else {
        const uint32_t symbol = take_symbol(d, &d->tables[PREDICTIONS]);
        s->prediction_run = symbol == REPEAT ? take_long_number(d, 4) + 2 : 0;
        s->last_predictions = symbol == REPEAT ? s->last_predictions : symbol;
    }
    s->predictions = s->last_predictions;
    s->lower_predictions[x] = (uint8_t)(s->predictions >> 4);
}

static const endpoint *next_endpoint(decoder *d, slice *s, size_t x, size_t y)
{
    enum { LEFT, ABOVE, ABOVE_LEFT, STEP };
    if (x % 2 == 0)
        next_predictions(d, s, x, y);
    const uint32_t prediction = s->predictions & 3;
    s->predictions >>= 2;
    if (prediction == STEP)
        s->endpoint = (s->endpoint + take_symbol(d, &d->tables[ENDPOINT_STEPS])) % d->endpoint_count;
    else if (prediction != LEFT)
        s->endpoint = s->above[x - (prediction == ABOVE_LEFT && x)];
    s->here[x] = (uint16_t)s->endpoint;
    return &d->endpoints[s->endpoint];
}

/* Past the selectors' own numbers, a symbol is a place in a list of recent ones, or starts a run of its
 * first. */
static const uint8_t *next_selector(decoder *d, slice *s)
{
    enum { LONG_RUN = 63, SHORTEST_RUN = 3 };
    const uint32_t symbol = s->selector_run ? d->selector_count : take_symbol(d, &d->tables[SELECTORS]);
    if (symbol < d->selector_count) {
        d->history[s->history_end++] = (uint16_t)symbol;
        s->history_end = s->history_end >= d->history_size ? d->history_size / 2 : s->history_end;
        return d->selectors[symbol];
    }
    uint32_t place = symbol - d->selector_count;
    if (place >= d->history_size && !s->selector_run) {
        const uint32_t run = take_symbol(d, &d->tables[SELECTOR_RUNS]);
        s->selector_run = SHORTEST_RUN + (run == LONG_RUN ? take_long_number(d, 7) : run);
        place = 0;
    }
    s->selector_run -= s->selector_run > 0;
    const uint16_t selector = d->history[place];
    d->history[place] = d->history[place / 2];
    d->history[place / 2] = selector;
    return d->selectors[selector];
}

static void paint_block(const endpoint *end, const uint8_t *selector, bool is_alpha, const mote_image *image,
                        size_t x, size_t y)
{
    static const uint8_t near[] = {2, 5, 9, 13, 18, 24, 33, 47}, far[] = {8, 17, 29, 42, 60, 80, 106, 183};
    const int changes[] = {-far[end->intensity], -near[end->intensity], near[end->intensity],
                           far[end->intensity]};
    uint8_t colors[4][4], *pixel;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            colors[i][k] =
                k == 3 ? 255
                       : (uint8_t)MOTE_CLAMP((end->color[k] << 3 | end->color[k] >> 2) + changes[i], 0, 255);
    for (size_t i = 0; i < 16; i++) {
        const uint8_t *color = colors[selector[i / 4] >> 2 * (i % 4) & 3];
        if (!(pixel = mote_ktx_pixel(image, x, y, i)))
            continue;
        if (is_alpha)
            pixel[3] = color[1];
        else
            memcpy(pixel, color, 4);
    }
}

/* `rows` is room for three rows of blocks. */
static void read_slice(decoder *d, uint16_t *rows, bool is_alpha, const mote_image *image)
{
    const size_t across = (image->width + 3) / 4;
    slice s = {.history_end = d->history_size / 2, .lower_predictions = (uint8_t *)(rows + 2 * across)};
    memset(d->history, 0, sizeof d->history);
    for (size_t y = 0; y < (image->height + 3) / 4 && !d->damaged; y++) {
        s.here = rows + y % 2 * across;
        s.above = rows + (y + 1) % 2 * across;
        for (size_t x = 0; x < across; x++) {
            const endpoint *end = next_endpoint(d, &s, x, y);
            paint_block(end, next_selector(d, &s), is_alpha, image, x, y);
        }
    }
}

/* Moves on to `size` bytes of `data`. The bits read so far must have been there. */
static void start_section(decoder *d, mote_bytes data, uint64_t offset, uint64_t size)
{
    const bool inside = offset <= data.size && size <= data.size - offset;
    d->damaged |= !inside || d->bits.at > 8 * (uint64_t)d->bits.bytes.size;
    d->bits = (ktx_bits){{data.data + (inside ? offset : 0), inside ? (size_t)size : 0}, 0};
}

bool mote_decode_etc1s(mote_arena *scratch, mote_bytes global_data, mote_bytes level, const mote_image *image,
                       mote_error *error)
{
    /* The counts; the sizes of the endpoints, selectors, tables and extensions; and the first picture's
     * flags, then the offset and size of its colour and of its alpha. */
    uint32_t head[(GLOBAL_HEADER + IMAGE_HEADER) / 4] = {0};
    memcpy(head, global_data.data, MOTE_MIN(sizeof head, global_data.size));
    const uint32_t *sizes = head + 1, *color = head + 6, *alpha = head + 8;
    decoder *d = mote_arena_zero(scratch, 1, sizeof *d, error);
    uint16_t *rows = mote_arena_zero(scratch, (image->width + 3) / 4, 3 * sizeof *rows, error);
    if (!d || !rows ||
        !(d->endpoints =
              mote_arena_alloc(scratch, d->endpoint_count = head[0] & 0xffff, sizeof *d->endpoints, error)) ||
        !(d->selectors = mote_arena_alloc(scratch, d->selector_count = head[0] >> 16, 4, error)))
        return false;
    d->damaged = !d->endpoint_count || !d->selector_count;
    const uint64_t start = (uint64_t)global_data.size - sizes[0] - sizes[1] - sizes[2] - sizes[3];
    start_section(d, global_data, start, sizes[0]);
    read_endpoints(d);
    start_section(d, global_data, start + sizes[0], sizes[1]);
    read_selectors(d);
    start_section(d, global_data, start + sizes[0] + sizes[1], sizes[2]);
    for (int i = 0; i < 4; i++)
        read_table(d, &d->tables[i]);
    d->history_size = mote_ktx_take(&d->bits, 13);
    start_section(d, level, color[0], color[1]);
    read_slice(d, rows, false, image);
    start_section(d, level, alpha[0], alpha[1]);
    if (alpha[1])
        read_slice(d, rows, true, image);
    start_section(d, level, 0, 0);
    return !d->damaged || mote_fail(error, MOTE_ERROR_FORMAT, "the KTX2 data is damaged");
}
