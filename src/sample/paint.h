/* What a mesh's materials and vertices say about a site. */
#ifndef MOTE_SAMPLE_PAINT_H
#define MOTE_SAMPLE_PAINT_H

#include "sample/work.h"

enum { MOTE_ENCODING_STEPS = 4096 };

typedef struct mote_palette {
    const mote_sampling *work;
    float linear[256];
    uint8_t encoded[MOTE_ENCODING_STEPS];
} mote_palette;

void mote_palette_init(const mote_sampling *work, mote_palette *out);

/* Plain white where the mesh has no parts. */
const mote_part *mote_part_of(const mote_mesh *mesh, size_t triangle);

bool mote_mesh_has_color(const mote_mesh *mesh);

/* False where the site is cut out of its texture. */
bool mote_site_is_solid(const mote_mesh *mesh, const mote_part *part, mote_site site);

typedef struct mote_light mote_light;

/* Turns the sites in `cloud->positions` into positions, colours and, with `light`, normals. */
void mote_paint(const mote_palette *palette, const mote_light *light, const mote_cloud *cloud);

#endif
