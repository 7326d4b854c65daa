/* Buffer views and accessors: plain, interleaved, sparse, quantised and compressed. */
#include "read/gltf/gltf.h"

#include <string.h>

static bool slice(gltf *g, mote_bytes whole, const mote_json *json, uint64_t size, mote_bytes *out)
{
    const uint32_t offset = mote_gltf_whole(json, "byteOffset");
    if (offset > whole.size || size > whole.size - offset)
        return mote_gltf_invalid(g, "an accessor or buffer view reaches past the end of its data");
    *out = (mote_bytes){whole.data + offset, (size_t)size};
    return true;
}

static bool slice_buffer(gltf *g, const mote_json *view, mote_bytes *out)
{
    const mote_json *buffer = mote_gltf_item(g, GLTF_BUFFERS, mote_json_get(view, "buffer"));
    if (!buffer)
        return false;
    const mote_bytes *bytes = mote_gltf_cache(g, GLTF_BUFFERS, buffer);
    if (!bytes->data)
        return mote_fail(g->in->error, g->in->pending ? MOTE_ERROR_PENDING : MOTE_ERROR_FORMAT,
                         "a buffer has no data");
    return slice(g, *bytes, view, mote_gltf_whole(view, "byteLength"), out);
}

static uint8_t *unpacked_room(gltf *g, size_t count, size_t size)
{
    return mote_gltf_unpack(g, (uint64_t)count * size) ? mote_reader_scratch(g->in, count, size) : NULL;
}

static bool no_decoder(gltf *g, const char *name)
{
    return mote_fail(g->in->error, MOTE_ERROR_UNSUPPORTED, "there is no %s decoder here", name);
}

static bool decompress_view(gltf *g, const mote_json *json, mote_bytes *out)
{
    mote_meshopt_view view = {.count = mote_gltf_whole(json, "count"),
                              .stride = mote_gltf_whole(json, "byteStride"),
                              .mode = mote_json_string(mote_json_get(json, "mode"), ""),
                              .filter = mote_json_string(mote_json_get(json, "filter"), "NONE")};
    if (!g->in->platform->decode_meshopt)
        return no_decoder(g, "meshopt");
    if (!slice_buffer(g, json, &view.packed))
        return false;
    /* The codec's best case is 1,024 bytes from one. */
    if ((uint64_t)view.count * view.stride / 1024 > view.packed.size)
        return mote_gltf_invalid(g, "a compressed buffer view is too short");
    uint8_t *data = unpacked_room(g, view.count, view.stride);
    if (!data || !g->in->platform->decode_meshopt(&view, data, g->in->error))
        return false;
    *out = (mote_bytes){data, view.count * view.stride};
    return true;
}

bool mote_gltf_view(gltf *g, const mote_json *index, mote_bytes *out)
{
    const mote_json *view = mote_gltf_item(g, GLTF_VIEWS, index);
    if (!view)
        return false;
    mote_bytes *cached = mote_gltf_cache(g, GLTF_VIEWS, view);
    const mote_json *packed = mote_gltf_extension(view, "EXT_meshopt_compression");
    packed = packed ? packed : mote_gltf_extension(view, "KHR_meshopt_compression");
    if (!cached->data && !(packed ? decompress_view(g, packed, cached) : slice_buffer(g, view, cached)))
        return false;
    *out = *cached;
    return true;
}

static uint32_t component_size(uint32_t type)
{
    return type >= GLTF_INT ? 4 : type >= GLTF_SHORT ? 2 : 1;
}

/* The `size` bytes that `json` names by its bufferView and byteOffset. */
static bool locate(gltf *g, const mote_json *json, uint64_t size, const uint8_t **out)
{
    mote_bytes bytes;
    if (!mote_gltf_view(g, mote_json_get(json, "bufferView"), &bytes) || !slice(g, bytes, json, size, &bytes))
        return false;
    *out = bytes.data;
    return true;
}

static bool apply_sparse(gltf *g, const mote_json *sparse, gltf_accessor *accessor, uint32_t size)
{
    const mote_json *where = mote_json_get(sparse, "indices");
    gltf_accessor indices = {.count = mote_gltf_whole(sparse, "count"),
                             .type = mote_gltf_whole(where, "componentType")};
    indices.stride = component_size(indices.type);
    const uint8_t *values;
    if (!locate(g, where, (uint64_t)indices.count * indices.stride, &indices.data) ||
        !locate(g, mote_json_get(sparse, "values"), (uint64_t)indices.count * size, &values))
        return false;
    if (indices.count > accessor->count)
        return mote_gltf_invalid(g, "a sparse index is out of range");
    uint8_t *dense = unpacked_room(g, accessor->count, size);
    if (!dense)
        return false;
    for (size_t i = 0; accessor->stride && i < accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < indices.count; i++) {
        const size_t element = mote_gltf_index(&indices, i);
        if (element >= accessor->count)
            return mote_gltf_invalid(g, "a sparse index is out of range");
        memcpy(dense + element * size, values + i * size, size);
    }
    accessor->data = dense;
    accessor->stride = size;
    return true;
}

static bool describe(gltf *g, const mote_json *json, gltf_accessor *out)
{
    static const char types[][7] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
    static const float scales[] = {1.0f / 127, 1.0f / 255, 1.0f / 32767, 1.0f / 65535};
    static const uint8_t zeros[64] = {0};
    *out = (gltf_accessor){
        zeros, mote_gltf_whole(json, "count"), 0, mote_gltf_whole(json, "componentType"), 0, 1};
    for (uint32_t i = 0; i < MOTE_COUNT_OF(types); i++)
        if (mote_gltf_is(json, "type", types[i]))
            out->components = i < 4 ? i + 1 : 16;
    if (!out->components || out->type < GLTF_BYTE || out->type > GLTF_FLOAT)
        return mote_gltf_invalid(g, "an accessor has an unknown type");
    const mote_json *normalized = mote_json_get(json, "normalized");
    if (normalized && normalized->kind == MOTE_JSON_BOOL && normalized->number && out->type < GLTF_INT)
        out->scale = scales[out->type - GLTF_BYTE];
    return true;
}

bool mote_gltf_accessor(gltf *g, const mote_json *index, gltf_accessor *out)
{
    *out = (gltf_accessor){0};
    if (!index)
        return true;
    const mote_json *json = mote_gltf_item(g, GLTF_ACCESSORS, index);
    if (!json)
        return false;
    gltf_accessor *cached = mote_gltf_cache(g, GLTF_ACCESSORS, json);
    if (cached->data) {
        *out = *cached;
        return true;
    }
    if (!describe(g, json, out))
        return false;
    const uint32_t size = out->components * component_size(out->type);
    const mote_json *sparse = mote_json_get(json, "sparse");
    if (mote_json_get(json, "bufferView") && out->count) {
        const mote_json *view = mote_json_at(g->arrays[GLTF_VIEWS], mote_gltf_whole(json, "bufferView"));
        const uint32_t stride = mote_gltf_whole(view, "byteStride");
        out->stride = stride ? stride : size;
        if (!locate(g, json, (uint64_t)(out->count - 1) * out->stride + size, &out->data))
            return false;
    }
    if (sparse && !apply_sparse(g, sparse, out, size))
        return false;
    *cached = *out;
    return true;
}

/* The count comes from the stream: exporters often give the one from before compression. */
bool mote_gltf_draco_accessor(gltf *g, const mote_json *draco, int32_t attribute, const mote_json *index,
                              gltf_accessor *out)
{
    const mote_platform *platform = g->in->platform;
    if (!platform->decode_draco)
        return no_decoder(g, "Draco");
    *out = (gltf_accessor){.type = GLTF_UINT, .components = 1};
    if (attribute != MOTE_DRACO_INDICES) {
        const mote_json *json = mote_gltf_item(g, GLTF_ACCESSORS, index);
        if (!json || !describe(g, json, out))
            return false;
        out->type = GLTF_FLOAT;
    }
    mote_bytes packed, values;
    if (!mote_gltf_view(g, mote_json_get(draco, "bufferView"), &packed) ||
        !platform->decode_draco(platform->user, mote_gltf_whole(draco, "bufferView"), packed, attribute,
                                out->components, &g->in->scratch, &values, g->in->error))
        return false;
    out->data = values.data;
    out->stride = 4 * out->components;
    out->count = (uint32_t)(values.size / out->stride);
    return mote_gltf_unpack(g, values.size);
}

void mote_gltf_read(const gltf_accessor *accessor, size_t element, float *out, uint32_t most)
{
    for (size_t k = 0; k < MOTE_MIN(accessor->components, most); k++) {
        const uint8_t *at = accessor->data + element * accessor->stride;
        float value;
        if (accessor->type == GLTF_FLOAT) {
            memcpy(&value, at + 4 * k, sizeof value);
        } else if (accessor->type >= GLTF_INT) {
            value = (float)mote_load_u32(at + 4 * k);
        } else if (accessor->type >= GLTF_SHORT) {
            const int bits = at[2 * k] | at[2 * k + 1] << 8;
            value = (float)(accessor->type == GLTF_SHORT ? (int16_t)bits : bits);
        } else {
            value = (float)(accessor->type == GLTF_BYTE ? (int8_t)at[k] : at[k]);
        }
        out[k] = accessor->scale < 1 ? MOTE_MAX(value * accessor->scale, -1.0f) : value;
    }
}
