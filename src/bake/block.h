/* Up to 65,536 records as bytes: each field's change from the record before, coded with rANS. */
#ifndef MOTE_BAKE_BLOCK_H
#define MOTE_BAKE_BLOCK_H

#include "bake/format.h"

enum {
    MOTE_BLOCK_RECORDS = 1 << 16,
    MOTE_BLOCK_CONTEXTS = 8,
    MOTE_BLOCK_TABLES = MOTE_BAKED_FIELDS * MOTE_BLOCK_CONTEXTS,
    MOTE_BLOCK_TOKENS = 28,
    MOTE_BLOCK_SHARE_BITS = 10,
    MOTE_BLOCK_SHARES = 1 << MOTE_BLOCK_SHARE_BITS,
    MOTE_BLOCK_SMALLEST = MOTE_BLOCK_TABLES + 4
};

/* Working space for one block. */
typedef struct mote_block_model {
    struct {
        uint32_t share, start;
    } tokens[MOTE_BLOCK_TABLES][MOTE_BLOCK_TOKENS];
    uint8_t token_at[MOTE_BLOCK_TABLES][MOTE_BLOCK_SHARES];
} mote_block_model;

static inline size_t mote_block_count(size_t records)
{
    return (records - 1) / MOTE_BLOCK_RECORDS + 1;
}

static inline size_t mote_block_room(size_t count)
{
    return MOTE_BLOCK_TABLES * (1 + 2 * MOTE_BLOCK_TOKENS) + 4 + count * MOTE_BAKED_FIELDS * 4;
}

/* `out` holds mote_block_room(count) bytes. Returns how many were used. */
size_t mote_block_encode(const mote_record *records, size_t count, mote_block_model *model, uint8_t *out);
bool mote_block_decode(mote_bytes block, mote_block_model *model, mote_record *records, size_t count);

#endif
