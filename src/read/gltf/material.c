/* The colours and textures of a material. */
#include "read/gltf/gltf.h"

#include <string.h>

static bool decode_image(gltf *g, const mote_json *json, gltf_image *image)
{
    mote_reader *in = g->in;
    const char *uri = mote_json_string(mote_json_get(json, "uri"), NULL);
    const uint32_t id = (uint32_t)(json - g->arrays[GLTF_IMAGES]->items);
    mote_bytes file;
    if (uri ? !mote_gltf_fetch(g, uri, MOTE_RESOURCE_TEXTURE, &file)
            : !mote_gltf_view(g, mote_json_get(json, "bufferView"), &file))
        return false;
    mote_image *decoded = mote_reader_keep(in, 1, sizeof *decoded);
    if (!decoded)
        return false;
    if (!in->platform->decode_image(in->platform->user, id, file, in->kept, decoded, in->error))
        return uri && strncmp(uri, "data:", 5) != 0 ? mote_fail_in(in->error, "texture %s", uri)
                                                    : mote_fail_in(in->error, "image %u", id);
    image->decoded = decoded;
    return true;
}

static bool load_image(gltf *g, const mote_json *texture, const mote_image **out)
{
    const mote_json *source = mote_json_get(texture, "source");
    if (!source)
        source = mote_json_get(mote_gltf_extension(texture, "EXT_texture_webp"), "source");
    if (!source)
        source = mote_json_get(mote_json_at(mote_json_get(texture, "extensions"), 0), "source");
    if (!source)
        return true;
    const mote_json *json = mote_gltf_item(g, GLTF_IMAGES, source);
    if (!json)
        return false;
    gltf_image *image = mote_gltf_cache(g, GLTF_IMAGES, json);
    const bool asked = image->asked;
    image->asked = true;
    if (!asked && !decode_image(g, json, image))
        return false;
    *out = image->decoded;
    return true;
}

static mote_wrap wrap_mode(const mote_json *sampler, const char *key)
{
    const uint32_t mode = mote_gltf_whole(sampler, key);
    return mode == 33071 ? MOTE_WRAP_CLAMP : mode == 33648 ? MOTE_WRAP_MIRROR : MOTE_WRAP_REPEAT;
}

static void read_uv_transform(const mote_json *info, gltf_material *out, int map)
{
    const mote_json *transform = mote_gltf_extension(info, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    mote_gltf_numbers(transform, "offset", offset, 2);
    mote_gltf_numbers(transform, "scale", scale, 2);
    const double angle = mote_json_number(mote_json_get(transform, "rotation"), 0);
    const double sine = mote_sin(angle), cosine = mote_cos(angle);
    const double rows[2][3] = {{cosine * scale[0], sine * scale[1], offset[0]},
                               {-sine * scale[0], cosine * scale[1], offset[1]}};
    for (int i = 0; i < 6; i++)
        out->uv_matrix[map][i / 3][i % 3] = (float)rows[i / 3][i % 3];
    out->uv_set[map] = mote_gltf_whole(mote_json_get(transform, "texCoord") ? transform : info, "texCoord");
}

static bool read_map(gltf *g, const mote_json *info, gltf_material *material, int map, mote_texture *out)
{
    if (!info)
        return true;
    const mote_json *texture = mote_gltf_item(g, GLTF_TEXTURES, mote_json_get(info, "index"));
    if (!texture)
        return false;
    if (mote_json_get(texture, "sampler")) {
        const mote_json *sampler =
            mote_json_at(g->arrays[GLTF_SAMPLERS], mote_gltf_whole(texture, "sampler"));
        out->wrap_u = wrap_mode(sampler, "wrapS");
        out->wrap_v = wrap_mode(sampler, "wrapT");
    }
    read_uv_transform(info, material, map);
    return load_image(g, texture, &out->image) || mote_reader_can_lose_texture(g->in);
}

static bool read_emission(gltf *g, const mote_json *json, gltf_material *out)
{
    double color[3] = {0, 0, 0};
    mote_gltf_numbers(json, "emissiveFactor", color, 3);
    if (color[0] + color[1] + color[2] <= 0 || mote_gltf_extension(json, "KHR_materials_unlit"))
        return true;
    const mote_json *boost = mote_gltf_extension(json, "KHR_materials_emissive_strength");
    const double strength = mote_json_number(mote_json_get(boost, "emissiveStrength"), 1);
    for (int k = 0; k < 3; k++)
        out->part.emissive[k] = (float)MOTE_CLAMP(color[k] * strength, 0, 1e6);
    return read_map(g, mote_json_get(json, "emissiveTexture"), out, GLTF_EMISSIVE_MAP,
                    &out->part.emissive_texture);
}

/* These go by the base colour's coordinates, or by their own where it has no texture. */
static bool read_surface_map(gltf *g, const mote_json *info, gltf_material *material, mote_texture *out)
{
    gltf_material own = *material;
    return read_map(g, info, mote_part_uses_uvs(&material->part) ? &own : material, GLTF_BASE_MAP, out);
}

static bool read_surface(gltf *g, const mote_json *json, const mote_json *glossy, gltf_material *out)
{
    const mote_json *metal = mote_json_get(json, "pbrMetallicRoughness"),
                    *normal = mote_json_get(json, "normalTexture");
    const double metalness =
        glossy || !json ? 0 : mote_json_number(mote_json_get(metal, "metallicFactor"), 1);
    const double smoothness = glossy ? 0.6 * mote_json_number(mote_json_get(glossy, "glossinessFactor"), 1)
                                     : 1 - mote_json_number(mote_json_get(metal, "roughnessFactor"), 1);
    out->part.metalness = (float)MOTE_CLAMP(metalness, 0, 1);
    out->part.smoothness = (float)MOTE_CLAMP(smoothness, 0, 1);
    out->part.normal_scale =
        (float)MOTE_CLAMP(mote_json_number(mote_json_get(normal, "scale"), 1), -100, 100);
    return read_surface_map(g, normal, out, &out->part.normal_texture) &&
           (glossy || read_surface_map(g, mote_json_get(metal, "metallicRoughnessTexture"), out,
                                       &out->part.finish_texture));
}

static bool choose_variant(gltf *g, const mote_json *primitive, const mote_json **index)
{
    static const char extension[] = "KHR_materials_variants";
    const mote_json *variants = mote_json_get(mote_gltf_extension(g->root, extension), "variants");
    const mote_json *variant = mote_gltf_find(variants, g->in->desc->variant);
    if (!variant)
        return mote_gltf_no_such(g, "variant", g->in->desc->variant, variants);
    const mote_json *mappings = mote_json_get(mote_gltf_extension(primitive, extension), "mappings");
    MOTE_JSON_EACH (mapping, mappings) {
        const mote_json *numbers = mote_json_get(mapping, "variants");
        MOTE_JSON_EACH (number, numbers)
            if (number->kind == MOTE_JSON_NUMBER && number->number == (double)(variant - variants->items))
                *index = mote_json_get(mapping, "material");
    }
    return true;
}

bool mote_gltf_material(gltf *g, const mote_json *primitive, gltf_material *out)
{
    const mote_json *index = mote_json_get(primitive, "material");
    if (g->in->desc->variant && !choose_variant(g, primitive, &index))
        return false;
    const mote_json *json = index ? mote_gltf_item(g, GLTF_MATERIALS, index) : NULL;
    if (index && !json)
        return false;
    const mote_json *glossy = mote_gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const mote_json *model = glossy ? glossy : mote_json_get(json, "pbrMetallicRoughness");
    double color[4] = {1, 1, 1, 1};
    mote_gltf_numbers(model, glossy ? "diffuseFactor" : "baseColorFactor", color, 4);
    for (int k = 0; k < 4; k++)
        out->part.color[k] = (float)MOTE_CLAMP(color[k], 0, 1);
    const bool masks = mote_gltf_is(json, "alphaMode", "MASK");
    out->blends = mote_gltf_is(json, "alphaMode", "BLEND");
    if (masks)
        out->part.alpha_cutoff = (float)mote_json_number(mote_json_get(json, "alphaCutoff"), 0.5);
    const bool skip_color = g->in->desc->skip_color;
    const mote_json *base = mote_json_get(model, glossy ? "diffuseTexture" : "baseColorTexture");
    return ((skip_color && !masks && !out->blends) ||
            read_map(g, base, out, GLTF_BASE_MAP, &out->part.texture)) &&
           (skip_color || read_emission(g, json, out)) &&
           (!g->in->desc->keep_surface || read_surface(g, json, glossy, out));
}

/* Half of the material's greatest alpha: holes are cut, but evenly tinted glass stays. */
float mote_gltf_blend_cutoff(gltf *g, const mote_part *part)
{
    if (!part->texture.image)
        return part->color[3] / 255;
    gltf_image *image = g->caches[GLTF_IMAGES];
    while (image->decoded != part->texture.image)
        image++;
    if (!image->peak_alpha)
        image->peak_alpha = mote_peak_alpha(image->decoded) | 1;
    return part->color[3] * (float)image->peak_alpha / 510;
}
