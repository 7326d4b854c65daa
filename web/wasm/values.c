/* Fills in structs for worker/values.ts, which then needs to know nothing of their layout. What is
 * passed by address is kept. */
#include "glue.h"
#include <string.h>

/* It starts as null. */
mote_json *EXPORT(new_json)(void)
{
    return web_allocate(sizeof(mote_json));
}

void EXPORT(json_number)(mote_json *node, double number, bool is_bool)
{
    node->kind = is_bool ? MOTE_JSON_BOOL : MOTE_JSON_NUMBER;
    node->number = number;
}

void EXPORT(json_string)(mote_json *node, const char *string)
{
    node->kind = MOTE_JSON_STRING;
    node->count = strlen(string);
    node->string = string;
}

bool EXPORT(json_list)(mote_json *node, uint32_t count, bool is_object)
{
    node->kind = is_object ? MOTE_JSON_OBJECT : MOTE_JSON_ARRAY;
    node->count = count;
    return (node->items = mote_alloc_zero(&web.host, count, sizeof *node->items, &web.error));
}

mote_json *EXPORT(json_item)(mote_json *list, uint32_t index, const char *key)
{
    mote_json *item = (mote_json *)&list->items[index];
    item->key = key;
    return item;
}

void EXPORT(set_bytes)(mote_bytes *bytes, const uint8_t *data, size_t size)
{
    *bytes = (mote_bytes){data, size};
}

/* Makes one if `image` is NULL. */
mote_image *EXPORT(set_image)(mote_image *image, uint32_t width, uint32_t height, const uint8_t *pixels)
{
    if (image || (image = web_allocate(sizeof *image)))
        *image = (mote_image){.width = width, .height = height, .pixels = pixels};
    return image;
}

bool EXPORT(set_mesh)(mote_mesh *mesh, size_t vertex_count, const float *positions, const float *normals,
                      const float *uvs, const float *emissive_uvs, const uint8_t *colors,
                      size_t triangle_count, const uint32_t *indices, size_t part_count)
{
    *mesh = (mote_mesh){
        .vertex_count = vertex_count,
        .positions = positions,
        .normals = normals,
        .uvs = uvs,
        .emissive_uvs = emissive_uvs,
        .colors = colors,
        .triangle_count = triangle_count,
        .indices = indices,
        .part_count = part_count,
        .parts = mote_alloc_zero(&web.host, part_count, sizeof *mesh->parts, &web.error),
    };
    return mesh->parts;
}

void EXPORT(set_mesh_motion)(mote_mesh *mesh, uint32_t id, uint32_t joint_count, const uint16_t *joints,
                             const float *weights, size_t deformed_count)
{
    mesh->id = id;
    mesh->joint_count = joint_count;
    mesh->joints = joints;
    mesh->weights = weights;
    mesh->deformed_count = deformed_count;
}

/* Parts are set in order. */
void EXPORT(set_part)(mote_mesh *mesh, size_t index, size_t triangle_count, const mote_image *image,
                      const mote_image *emissive_image, mote_wrap wrap_u, mote_wrap wrap_v,
                      float alpha_cutoff, const float color_then_emissive[7])
{
    mote_part *part = (mote_part *)&mesh->parts[index];
    part->first_triangle = index ? part[-1].first_triangle + part[-1].triangle_count : 0;
    part->triangle_count = triangle_count;
    part->texture = (mote_texture){.image = image, .wrap_u = wrap_u, .wrap_v = wrap_v};
    part->emissive_texture = (mote_texture){.image = emissive_image, .wrap_u = wrap_u, .wrap_v = wrap_v};
    part->alpha_cutoff = alpha_cutoff;
    memcpy(part->color, color_then_emissive, sizeof part->color);
    memcpy(part->emissive, color_then_emissive + 4, sizeof part->emissive);
}
