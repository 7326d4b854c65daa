/* The surface of a heap: as high as the grains that end on each spot would pile, at sand's slope. */
#ifndef MOTE_PREPARE_HEAP_H
#define MOTE_PREPARE_HEAP_H

#include "moment/moment.h"

enum { MOTE_HEAP_CELLS = 96 };

typedef struct mote_heap {
    float left, back, cells_a_unit, floor_y;
    float height[MOTE_HEAP_CELLS][MOTE_HEAP_CELLS];
} mote_heap;

/* `moment` leaves each particle's position on the floor. */
void mote_heap_pile(const mote_host *host, const mote_moment *moment, mote_heap *heap);

/* Lifts a batch from the floor onto the heap, and turns its normals to suit. */
void mote_heap_settle(const mote_heap *heap, mote_batch *batch);

#endif
