#include "base/memory.h"

#include "base/error.h"
#include <string.h>

enum { CACHE_LINE = 64, SHARED_BLOCK = 1 << 15, OWN_BLOCK_FROM = 1 << 12 };

struct mote_arena_block {
    _Alignas(CACHE_LINE) struct mote_arena_block *next;
};

static bool total_size(size_t count, size_t size, size_t *total, mote_error *error)
{
    if (__builtin_mul_overflow(count, size, total) || *total > SIZE_MAX / 2)
        return mote_fail(error, MOTE_ERROR_MEMORY, "out of memory (%zu items of %zu bytes)", count, size);
    return true;
}

void *mote_alloc(const mote_host *host, size_t count, size_t size, mote_error *error)
{
    size_t total;
    if (!total_size(count, size, &total, error))
        return NULL;
    unsigned char *raw = host->allocator.allocate(host->allocator.user, total + CACHE_LINE);
    if (!raw) {
        mote_error_set(error, MOTE_ERROR_MEMORY, "out of memory (%zu bytes)", total);
        return NULL;
    }
    /* The byte before the block says how far it was moved. */
    const size_t shift = CACHE_LINE - (uintptr_t)raw % CACHE_LINE;
    raw[shift - 1] = (unsigned char)shift;
    return raw + shift;
}

void *mote_alloc_zero(const mote_host *host, size_t count, size_t size, mote_error *error)
{
    void *memory = mote_alloc(host, count, size, error);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void mote_free(const mote_host *host, const void *memory)
{
    unsigned char *block = (unsigned char *)memory;
    if (block)
        host->allocator.release(host->allocator.user, block - block[-1]);
}

static char *add_block(mote_arena *arena, size_t size, mote_error *error)
{
    struct mote_arena_block *block = mote_alloc(arena->host, 1, sizeof *block + size, error);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return (char *)(block + 1);
}

void *mote_arena_alloc(mote_arena *arena, size_t count, size_t size, mote_error *error)
{
    size_t total;
    if (!total_size(count, size, &total, error))
        return NULL;
    if (total >= OWN_BLOCK_FROM)
        return add_block(arena, total, error);
    total = (total + 15) & ~(size_t)15;
    if (!arena->spare || total > arena->spare_size) {
        arena->spare = add_block(arena, SHARED_BLOCK, error);
        arena->spare_size = SHARED_BLOCK;
        if (!arena->spare)
            return NULL;
    }
    arena->spare += total;
    arena->spare_size -= total;
    return arena->spare - total;
}

void *mote_arena_zero(mote_arena *arena, size_t count, size_t size, mote_error *error)
{
    void *memory = mote_arena_alloc(arena, count, size, error);
    return memory ? memset(memory, 0, count * size) : NULL;
}

char *mote_arena_text(mote_arena *arena, const char *text, size_t length, mote_error *error)
{
    char *copy = mote_arena_alloc(arena, length + 1, 1, error);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = 0;
    }
    return copy;
}

void mote_arena_free(mote_arena *arena)
{
    /* The arena may live in one of its own blocks. */
    const mote_host host = *arena->host;
    struct mote_arena_block *block = arena->blocks;
    *arena = (mote_arena){.host = arena->host};
    while (block) {
        struct mote_arena_block *next = block->next;
        mote_free(&host, block);
        block = next;
    }
}
