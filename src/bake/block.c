#include "bake/block.h"

#include <string.h>

/* Changes below PLAIN are their own token. Above, the token gives the length and the lower bits follow. */
enum { PLAIN = 16, LENGTH_BIAS = 11, LOWEST_STATE = 1 << 16, UNUSED = 255 };

static uint32_t bit_length(uint32_t value)
{
    return 31 - (uint32_t)__builtin_clz(2 * value + 1);
}

/* The same field's last change and the change just coded say how large this one is likely to be. */
static uint32_t table_for(uint32_t field, uint32_t above, uint32_t before)
{
    return field * MOTE_BLOCK_CONTEXTS + bit_length(MOTE_MIN(above + before, 127U));
}

/* 0, -1, 1, -2 become 0, 1, 2, 3. Records before the first are all zero. */
static mote_record changes_at(const mote_record *records, size_t index, size_t back)
{
    mote_record changes = {{0}};
    for (int k = 0; index >= back && k < MOTE_BAKED_FIELDS; k++) {
        const uint16_t change = (uint16_t)(records[index - back].fields[k] -
                                           (index > back ? records[index - back - 1].fields[k] : 0));
        changes.fields[k] = (uint16_t)(change << 1 ^ -(change >> 15));
    }
    return changes;
}

static uint32_t token_of(uint32_t change)
{
    return change < PLAIN ? change : LENGTH_BIAS + bit_length(change);
}

static void count_tokens(const mote_record *records, size_t count, mote_block_model *model)
{
    memset(model->tokens, 0, sizeof model->tokens);
    mote_record above = {{0}};
    for (size_t i = 0; i < count; i++) {
        const mote_record now = changes_at(records, i, 0);
        for (uint32_t k = 0, before = 0; k < MOTE_BAKED_FIELDS; before = now.fields[k++])
            model->tokens[table_for(k, above.fields[k], before)][token_of(now.fields[k])].share++;
        above = now;
    }
}

/* Turns a table's counts into shares, none of them 0 for a token in use, and writes them. */
static uint8_t *write_table(mote_block_model *model, int table, uint8_t *out)
{
    __typeof__(**model->tokens) *tokens = model->tokens[table];
    uint32_t total = 0, used = 0, length = 0, commonest = 0, given = 0;
    for (uint32_t t = 0; t < MOTE_BLOCK_TOKENS; t++) {
        total += tokens[t].share;
        used += tokens[t].share > 0;
        length = tokens[t].share ? t + 1 : length;
        commonest = tokens[t].share > tokens[commonest].share ? t : commonest;
    }
    for (uint32_t t = 0; t < length; t++)
        if (tokens[t].share)
            given += tokens[t].share = 1 + tokens[t].share * (MOTE_BLOCK_SHARES - used) / total;
    tokens[commonest].share += MOTE_BLOCK_SHARES - given;
    *out++ = (uint8_t)length;
    for (uint32_t t = 0, start = 0; t < length; start += tokens[t++].share) {
        tokens[t].start = start;
        if (tokens[t].share > 127)
            *out++ = (uint8_t)(128 | tokens[t].share >> 8);
        *out++ = (uint8_t)tokens[t].share;
    }
    return out;
}

/* rANS writes backwards, last symbol first. */
typedef struct encoder {
    uint32_t state;
    uint8_t *at;
} encoder;

static void push(encoder *out, uint32_t start, uint32_t share, uint32_t bits)
{
    if (out->state >> (32 - bits) >= share) {
        memcpy(out->at -= 2, &(uint16_t){(uint16_t)out->state}, 2);
        out->state >>= 16;
    }
    out->state = (out->state / share << bits) + out->state % share + start;
}

size_t mote_block_encode(const mote_record *records, size_t count, mote_block_model *model, uint8_t *out)
{
    uint8_t *const end = out + mote_block_room(count), *at = out;
    count_tokens(records, count, model);
    for (int table = 0; table < MOTE_BLOCK_TABLES; table++)
        at = write_table(model, table, at);
    encoder stream = {LOWEST_STATE, end};
    mote_record now = changes_at(records, count, 1);
    for (size_t i = count; i--;) {
        const mote_record above = changes_at(records, i, 1);
        for (uint32_t k = MOTE_BAKED_FIELDS; k--;) {
            const uint32_t change = now.fields[k], token = token_of(change);
            const uint32_t table = table_for(k, above.fields[k], k ? now.fields[k - 1] : 0);
            if (token >= PLAIN)
                push(&stream, change - (1U << (token - LENGTH_BIAS - 1)), 1, token - LENGTH_BIAS - 1);
            push(&stream, model->tokens[table][token].start, model->tokens[table][token].share,
                 MOTE_BLOCK_SHARE_BITS);
        }
        now = above;
    }
    memcpy(at, &stream.state, 4);
    memmove(at + 4, stream.at, (size_t)(end - stream.at));
    return (size_t)(at + 4 - out) + (size_t)(end - stream.at);
}

/* Past the end it gives zeros, and `at` still advances, so one check at the end is enough. */
typedef struct decoder {
    mote_bytes block;
    size_t at;
} decoder;

static uint32_t next_byte(decoder *in)
{
    return in->at++ < in->block.size ? in->block.data[in->at - 1] : 0;
}

static uint32_t next_word(decoder *in)
{
    const uint32_t low = next_byte(in);
    return low | next_byte(in) << 8;
}

static bool read_table(decoder *in, mote_block_model *model, int table)
{
    const uint32_t length = next_byte(in);
    uint32_t start = 0;
    memset(model->token_at[table], UNUSED, MOTE_BLOCK_SHARES);
    for (uint32_t t = 0; t < length; t++) {
        uint32_t share = next_byte(in);
        share = share > 127 ? (share & 127) << 8 | next_byte(in) : share;
        if (t >= MOTE_BLOCK_TOKENS || share > MOTE_BLOCK_SHARES - start)
            return false;
        model->tokens[table][t].start = start;
        model->tokens[table][t].share = share;
        memset(model->token_at[table] + start, (int)t, share);
        start += share;
    }
    return true;
}

static uint32_t refilled(decoder *in, uint32_t state)
{
    return state < LOWEST_STATE ? state << 16 | next_word(in) : state;
}

bool mote_block_decode(mote_bytes block, mote_block_model *model, mote_record *records, size_t count)
{
    decoder in = {block, 0};
    for (int table = 0; table < MOTE_BLOCK_TABLES; table++)
        if (!read_table(&in, model, table))
            return false;
    uint32_t state = next_word(&in), above[MOTE_BAKED_FIELDS] = {0};
    state |= next_word(&in) << 16;
    mote_record record = {{0}};
    for (size_t i = 0; i < count; records[i++] = record)
        for (uint32_t k = 0, change = 0; k < MOTE_BAKED_FIELDS; above[k++] = change) {
            const uint32_t table = table_for(k, above[k], change), slot = state % MOTE_BLOCK_SHARES;
            change = model->token_at[table][slot];
            if (change == UNUSED)
                return false;
            state = refilled(&in, model->tokens[table][change].share * (state >> MOTE_BLOCK_SHARE_BITS) +
                                      slot - model->tokens[table][change].start);
            if (change >= PLAIN) {
                const uint32_t bits = change - LENGTH_BIAS - 1;
                change = 1U << bits | (state & ((1U << bits) - 1));
                state = refilled(&in, state >> bits);
            }
            record.fields[k] += (uint16_t)(change >> 1 ^ -(change & 1));
        }
    return state == LOWEST_STATE && in.at == block.size;
}
