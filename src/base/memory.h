/* Allocation through the host. Sizes are checked for overflow, and failure fills `error`. */
#ifndef MOTE_BASE_MEMORY_H
#define MOTE_BASE_MEMORY_H

#include <motefx/host.h>

#define MOTE_COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Blocks start on a cache line. A count of 0 still gives a block. */
void *mote_alloc(const mote_host *host, size_t count, size_t size, mote_error *error);
void *mote_alloc_zero(const mote_host *host, size_t count, size_t size, mote_error *error);
void mote_free(const mote_host *host, const void *memory);

/* Blocks that are freed together. Start one with {.host = host}. */
typedef struct mote_arena {
    const mote_host *host;
    struct mote_arena_block *blocks;
    char *spare;
    size_t spare_size;
} mote_arena;

/* Aligned to 16 bytes, or to a cache line from 4 kB up. */
void *mote_arena_alloc(mote_arena *arena, size_t count, size_t size, mote_error *error);
void *mote_arena_zero(mote_arena *arena, size_t count, size_t size, mote_error *error);
/* A terminated copy of `length` bytes. */
char *mote_arena_text(mote_arena *arena, const char *text, size_t length, mote_error *error);
/* Frees every block and leaves the arena ready for use. */
void mote_arena_free(mote_arena *arena);

#endif
