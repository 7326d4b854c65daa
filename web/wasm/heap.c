/* A first-fit heap, a tenth the size of the C library's. The core asks for few, large blocks. */
#include <stdint.h>
#include <stdlib.h>

enum { PAGE = 1 << 16 };

typedef struct block {
    size_t size; /* with this header */
    struct block *next;
} block;

static block *spare; /* in order of address */

static void join_with_next(block *first)
{
    if ((char *)first + first->size == (char *)first->next) {
        first->size += first->next->size;
        first->next = first->next->next;
    }
}

void free(void *memory)
{
    block *freed = (block *)memory - 1, *before = NULL, **slot = &spare;
    for (; *slot && *slot < freed; slot = &before->next)
        before = *slot;
    freed->next = *slot;
    *slot = freed;
    join_with_next(freed);
    if (before)
        join_with_next(before);
}

void *malloc(size_t size)
{
    size = (size + 2 * sizeof(block) - 1) / sizeof(block) * sizeof(block);
    for (;;) {
        for (block **slot = &spare; *slot; slot = &(*slot)->next) {
            block *found = *slot, *rest = (block *)((char *)found + size);
            if (found->size < size + sizeof(block))
                continue;
            *rest = (block){found->size - size, found->next};
            *slot = rest;
            found->size = size;
            return found + 1;
        }
        /* Growing is slow, so it goes in steps. */
        const size_t pages = size / PAGE + 32, old = __builtin_wasm_memory_grow(0, pages);
        if (old == SIZE_MAX)
            return NULL;
        block *added = (block *)(old * PAGE);
        added->size = pages * PAGE;
        free(added + 1);
    }
}
