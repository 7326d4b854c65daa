/* Sites to particles, with their colours and light. */
#ifndef MOTE_SAMPLE_PAINT_H
#define MOTE_SAMPLE_PAINT_H

#include "sample/light.h"

enum { MOTE_ENCODING_STEPS = 4096 };

typedef struct mote_srgb_tables {
    const mote_sampling *work;
    float linear[256];
    uint8_t encoded[MOTE_ENCODING_STEPS];
} mote_srgb_tables;

void mote_srgb_tables_init(const mote_sampling *work, mote_srgb_tables *out);

/* Turns the sites in `cloud->positions` into positions, colours and, with `light`, normals. */
void mote_paint(const mote_srgb_tables *tables, const mote_light *light, const mote_cloud *cloud);

#endif
