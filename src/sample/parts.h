/* What a mesh's materials say about a site. */
#ifndef MOTE_SAMPLE_PARTS_H
#define MOTE_SAMPLE_PARTS_H

#include "sample/work.h"

/* Plain white where the mesh has no parts. */
const mote_part *mote_part_of(const mote_mesh *mesh, size_t triangle);

bool mote_mesh_has_color(const mote_mesh *mesh);

bool mote_reaches_alpha(const mote_mesh *mesh, const mote_part *part, mote_site site, float least);

/* False where the site is cut out of its texture. */
static inline bool mote_site_is_solid(const mote_mesh *mesh, const mote_part *part, mote_site site)
{
    return mote_reaches_alpha(mesh, part, site, part->alpha_cutoff);
}

static inline size_t mote_texel_index(float at, uint32_t size, mote_wrap wrap)
{
    if (wrap == MOTE_WRAP_MIRROR)
        at = 1 - fabsf(at - 2 * floorf(at / 2) - 1);
    else if (wrap == MOTE_WRAP_REPEAT && !(at >= 0 && at <= 1))
        at -= floorf(at);
    return at > 0 ? MOTE_MIN((uint32_t)(MOTE_MIN(at, 1) * (float)size), size - 1) : 0;
}

/* The nearest texel: blending would bleed the colour of cut-out ones into the edge. */
static inline const uint8_t *mote_texel(const mote_texture *texture, float u, float v)
{
    static const uint8_t white[4] = {255, 255, 255, 255};
    const mote_image *image = texture->image;
    if (!image || !image->width || !image->height)
        return white;
    return image->pixels + 4 * (mote_texel_index(v, image->height, texture->wrap_v) * image->width +
                                mote_texel_index(u, image->width, texture->wrap_u));
}

#endif
