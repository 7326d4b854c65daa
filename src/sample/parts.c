#include "sample/parts.h"

const mote_part *mote_part_of(const mote_mesh *mesh, size_t triangle)
{
    static const mote_part plain = {.color = {1, 1, 1, 1}};
    size_t low = 0;
    for (size_t high = mesh->part_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(mesh->parts[middle].first_triangle <= triangle ? &low : &high) = middle;
    }
    return mesh->part_count ? mesh->parts + low : &plain;
}

bool mote_mesh_has_color(const mote_mesh *mesh)
{
    bool found = mesh->colors;
    for (size_t i = 0; i < mesh->part_count; i++)
        found |=
            mesh->parts[i].texture.image ||
            mesh->parts[i].emissive[0] + mesh->parts[i].emissive[1] + mesh->parts[i].emissive[2] > 0 ||
            MOTE_MIN(MOTE_MIN(mesh->parts[i].color[0], mesh->parts[i].color[1]), mesh->parts[i].color[2]) < 1;
    return found;
}

bool mote_reaches_alpha(const mote_mesh *mesh, const mote_part *part, mote_site site, float least)
{
    if (!(least > 0))
        return true;
    const float weights[3] = {1 - site.u - site.v, site.u, site.v};
    float uv[2] = {0}, alpha = mesh->colors ? 0 : 255;
    for (size_t corner = 0; corner < 3; corner++) {
        const size_t vertex = mote_mesh_corner(mesh, site.triangle, corner);
        for (size_t k = 0; k < 2 && mesh->uvs; k++)
            uv[k] += weights[corner] * mesh->uvs[2 * vertex + k];
        alpha += mesh->colors ? weights[corner] * (float)mesh->colors[4 * vertex + 3] : 0;
    }
    /* The half keeps rounding from cutting out what is exactly at the cutoff. */
    return part->color[3] * alpha * (float)mote_texel(&part->texture, uv[0], uv[1])[3] + 0.5f >=
           least * 255 * 255;
}
