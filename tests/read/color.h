/* The mean colour of a mesh, worked out plainly, as a check on what the readers give the sampler. */
#ifndef MOTE_TESTS_READ_COLOR_H
#define MOTE_TESTS_READ_COLOR_H

#include "base/maths.h"
#include "base/shape.h"
#include <math.h>

static inline uint32_t texel_index(double t, uint32_t size, mote_wrap wrap)
{
    if (wrap == MOTE_WRAP_REPEAT)
        t -= floor(t);
    if (wrap == MOTE_WRAP_MIRROR)
        t = 1 - fabs(t - 2 * floor(t / 2) - 1);
    return (uint32_t)MOTE_CLAMP(t * size, 0, size - 1);
}

static inline double linear_channel(const uint8_t *pixel, int k)
{
    const double value = pixel[k] / 255.0;
    return k == 3 ? value : value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

/* Base colour and alpha, in linear light, at barycentric `weights`. */
static inline void surface_color(const mote_mesh *mesh, const mote_part *part, size_t triangle,
                                 const double *weights, double *out)
{
    double uv[2] = {0, 0}, tint[4] = {0, 0, 0, 0};
    for (size_t c = 0; c < 3; c++) {
        const size_t vertex = mote_mesh_corner(mesh, triangle, c);
        for (size_t k = 0; mesh->uvs && k < 2; k++)
            uv[k] += weights[c] * mesh->uvs[2 * vertex + k];
        for (int k = 0; k < 4; k++)
            tint[k] += weights[c] * (mesh->colors ? linear_channel(mesh->colors + 4 * vertex, k) : 1);
    }
    const mote_image *image = part->texture.image;
    for (int k = 0; k < 4; k++) {
        out[k] = tint[k] * part->color[k];
        if (!image)
            continue;
        const size_t x = texel_index(uv[0], image->width, part->texture.wrap_u);
        const size_t y = texel_index(uv[1], image->height, part->texture.wrap_v);
        out[k] *= linear_channel(image->pixels + 4 * (y * image->width + x), k);
    }
}

static inline double area_of(const mote_mesh *mesh, size_t triangle)
{
    double edges[2][3], squared = 0;
    for (size_t c = 0; c < 2; c++)
        for (size_t k = 0; k < 3; k++)
            edges[c][k] = (double)mesh->positions[3 * mote_mesh_corner(mesh, triangle, c + 1) + k] -
                          mesh->positions[3 * mote_mesh_corner(mesh, triangle, 0) + k];
    for (int k = 0; k < 3; k++)
        squared += pow(edges[0][k] * edges[1][(k + 1) % 3] - edges[0][(k + 1) % 3] * edges[1][k], 2);
    return sqrt(squared) / 2;
}

/* In sRGB from 0 to 255, weighted by area, leaving out what is cut away. */
static inline void mean_color(const mote_mesh *mesh, double *out)
{
    double sum[3] = {0, 0, 0}, total = 0;
    for (size_t i = 0; !mesh->triangle_count && i < mesh->vertex_count; i++, total++)
        for (size_t k = 0; k < 3; k++)
            sum[k] += mesh->colors ? mesh->colors[4 * i + k] : 255;
    const mote_part whole = {.triangle_count = mesh->triangle_count, .color = {1, 1, 1, 1}};
    const mote_part *part = mesh->part_count ? mesh->parts : &whole;
    uint32_t seed = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        while (part != &whole && i >= part->first_triangle + part->triangle_count)
            part++;
        const double area = area_of(mesh, i);
        for (size_t n = 0; n <= 40000 / mesh->triangle_count; n++) {
            const double root = sqrt((double)mote_unit_float(mote_hash(++seed)));
            const double along = mote_unit_float(mote_hash(++seed));
            double color[4] = {0};
            surface_color(mesh, part, i, (double[]){1 - root, root * along, root * (1 - along)}, color);
            if (color[3] < part->alpha_cutoff)
                continue;
            total += area;
            for (int k = 0; k < 3; k++)
                sum[k] += area * 255 * mote_linear_to_srgb((float)color[k]);
        }
    }
    for (int k = 0; k < 3; k++)
        out[k] = sum[k] / total;
}

#endif
