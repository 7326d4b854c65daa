/* A mesh's parts and images, as a model's materials and maps. */
#include "sample/model.h"

bool mote_materials_start(mote_sampling *work, mote_model *head, mote_materials *out)
{
    const size_t parts = work->mesh->part_count + 1;
    *out = (mote_materials){.work = work, .head = head};
    return (out->parts = mote_sampling_alloc(work, parts, sizeof *out->parts)) &&
           (out->sources = mote_sampling_alloc(work, parts, MOTE_MAP_KINDS * sizeof *out->sources));
}

static bool find_map(mote_materials *materials, mote_texture texture, bool has_alpha, int32_t *index)
{
    *index = MOTE_NO_MAP;
    if (!texture.image || !texture.image->width || !texture.image->height)
        return true;
    for (*index = 0; (uint32_t)*index < materials->head->map_count; ++*index) {
        const mote_map_source *known = &materials->sources[*index];
        if (known->texture.image == texture.image && known->texture.wrap_u == texture.wrap_u &&
            known->texture.wrap_v == texture.wrap_v && known->has_alpha == has_alpha)
            return true;
    }
    mote_map_source *source = &materials->sources[materials->head->map_count++];
    *source = (mote_map_source){texture,
                                has_alpha,
                                {.width = MOTE_MIN(texture.image->width, (uint32_t)MOTE_LARGEST_MAP),
                                 .height = MOTE_MIN(texture.image->height, (uint32_t)MOTE_LARGEST_MAP),
                                 .wrap_u = MOTE_MIN((uint32_t)texture.wrap_u, MOTE_WRAP_MIRROR),
                                 .wrap_v = MOTE_MIN((uint32_t)texture.wrap_v, MOTE_WRAP_MIRROR)}};
    return mote_model_place_map(materials->head, &source->map, materials->work->error);
}

bool mote_materials_add(mote_materials *materials, const mote_part *part, uint32_t first)
{
    mote_model *head = materials->head;
    mote_model_material material = {.emissive = {part->emissive[0], part->emissive[1], part->emissive[2]},
                                    .alpha_cutoff = MOTE_MAX(part->alpha_cutoff, part->alpha_unseen),
                                    .metalness = part->metalness,
                                    .smoothness = part->smoothness,
                                    .normal_scale = part->normal_scale};
    const mote_texture textures[MOTE_MAP_KINDS] = {part->texture, part->emissive_texture,
                                                   part->normal_texture, part->finish_texture};
    for (int kind = 0; kind < MOTE_MAP_KINDS; kind++)
        if (!find_map(materials, textures[kind], kind == MOTE_MAP_COLOR && material.alpha_cutoff > 0,
                      &material.maps[kind]))
            return false;
    /* Colours are in the vertices, so many parts in a row often come to one. */
    mote_model_part *next = materials->parts + head->part_count;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal bits only cost a part */
    if (head->part_count && memcmp(&next[-1].material, &material, sizeof material) == 0) {
        next[-1].triangle_count = head->triangle_count - next[-1].first_triangle;
        return true;
    }
    *next = (mote_model_part){first, head->triangle_count - first, material};
    head->part_count++;
    return true;
}

static void premultiply(const mote_map_source *source, uint32_t *texels)
{
    const mote_image *image = source->texture.image;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        const uint8_t *pixel = image->pixels + 4 * i;
        const uint32_t alpha = source->has_alpha ? pixel[3] : 255;
        texels[i] = alpha << 24;
        for (int k = 0; k < 3; k++)
            texels[i] |= (pixel[k] * alpha + 127) / 255 << 8 * k;
    }
}

static bool write_map(const mote_sampling *work, const mote_map_source *source, uint32_t *texels)
{
    const mote_image *image = source->texture.image;
    if (image->width == source->map.width && image->height == source->map.height) {
        premultiply(source, texels);
        return true;
    }
    uint32_t *whole = mote_alloc(work->host, image->height, image->width * sizeof *whole, work->error);
    if (!whole)
        return false;
    premultiply(source, whole);
    mote_shrink_texels(work->host, whole, image->width, image->height, texels, source->map.width,
                       source->map.height);
    mote_free(work->host, whole);
    return true;
}

bool mote_materials_write(const mote_materials *materials, mote_model *model)
{
    memcpy(mote_model_parts(model), materials->parts, model->part_count * sizeof *materials->parts);
    for (uint32_t i = 0; i < model->map_count; i++) {
        const mote_map_source *source = &materials->sources[i];
        mote_model_maps(model)[i] = source->map;
        if (!write_map(materials->work, source, mote_model_texels(model) + source->map.first_texel[0]))
            return false;
    }
    return true;
}
