/* The GLB container, the JSON document and the files that it refers to. */
#include "read/gltf/gltf.h"

#include <string.h>

static const struct {
    char name[12];
    uint32_t cache_size;
} arrays[GLTF_ARRAYS] = {{"buffers", sizeof(mote_bytes)},
                         {"bufferViews", sizeof(mote_bytes)},
                         {"accessors", sizeof(gltf_accessor)},
                         {"images", sizeof(gltf_image)},
                         {"nodes", sizeof(gltf_node)},
                         {"meshes", sizeof(void *)},
                         {"skins", sizeof(void *)},
                         {"materials", 0},
                         {"textures", 0},
                         {"samplers", 0},
                         {"scenes", 0}};

static uint32_t whole(const mote_json *value)
{
    const double number = mote_json_number(value, -1);
    return number >= 0 && number < UINT32_MAX && number == (uint32_t)number ? (uint32_t)number : UINT32_MAX;
}

uint32_t mote_gltf_whole(const mote_json *object, const char *key)
{
    const mote_json *value = mote_json_get(object, key);
    return value ? whole(value) : 0;
}

const mote_json *mote_gltf_extension(const mote_json *object, const char *name)
{
    return mote_json_get(mote_json_get(object, "extensions"), name);
}

void mote_gltf_numbers(const mote_json *object, const char *key, double *out, size_t count)
{
    const mote_json *array = mote_json_get(object, key);
    for (size_t i = 0; i < count; i++)
        out[i] = mote_json_number(mote_json_at(array, i), out[i]);
}

bool mote_gltf_is(const mote_json *object, const char *key, const char *text)
{
    const char *value = mote_json_string(mote_json_get(object, key), NULL);
    return value && strcmp(value, text) == 0;
}

const mote_json *mote_gltf_item(gltf *g, gltf_array array, const mote_json *index)
{
    const mote_json *item = mote_json_at(g->arrays[array], whole(index));
    if (!item)
        mote_error_set(g->in->error, MOTE_ERROR_FORMAT, "it refers to %s[%g], which does not exist",
                       arrays[array].name, mote_json_number(index, -1));
    return item;
}

void *mote_gltf_cache(gltf *g, gltf_array array, const mote_json *item)
{
    return (char *)g->caches[array] + (size_t)(item - g->arrays[array]->items) * arrays[array].cache_size;
}

bool mote_gltf_invalid(gltf *g, const char *what)
{
    return mote_fail(g->in->error, MOTE_ERROR_FORMAT, "%s", what);
}

bool mote_gltf_unpack(gltf *g, uint64_t bytes)
{
    const uint64_t most = (uint64_t)8 << 30;
    g->unpacked += MOTE_MIN(bytes, most + 1);
    return g->unpacked <= most || mote_fail(g->in->error, MOTE_ERROR_LIMIT, "it unpacks to more than 8 GiB");
}

static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

/* In place. Padding and line breaks are passed over. */
static size_t decode_base64(uint8_t *text, size_t size)
{
    size_t length = 0;
    uint32_t bits = 0, held = 0;
    for (size_t i = 0; i < size; i++) {
        const int digit = base64_digit((char)text[i]);
        if (digit < 0)
            continue;
        bits = bits << 6 | (uint32_t)digit;
        held += 6;
        if (held >= 8) {
            held -= 8;
            text[length++] = (uint8_t)(bits >> held);
        }
    }
    return length;
}

static size_t decode_percents(const char *text, uint8_t *out)
{
    size_t length = 0;
    for (; *text; text++) {
        const bool escaped = *text == '%' && mote_hex_digit(text[1]) >= 0 && mote_hex_digit(text[2]) >= 0;
        out[length++] = (uint8_t)(escaped ? mote_hex_digit(text[1]) * 16 + mote_hex_digit(text[2]) : *text);
        text += escaped ? 2 : 0;
    }
    return length;
}

bool mote_gltf_fetch(gltf *g, const char *uri, mote_resource kind, mote_bytes *out)
{
    const mote_platform *platform = g->in->platform;
    const char *comma = strncmp(uri, "data:", 5) == 0 ? strchr(uri, ',') : NULL;
    uint8_t *text = mote_reader_scratch(g->in, strlen(uri) + 1, 1);
    if (!text)
        return false;
    const size_t size = decode_percents(comma ? comma + 1 : uri, text);
    if (!comma)
        return platform->fetch(platform->user, (const char *)text, kind, out, g->in->error);
    const bool base64 = comma - uri >= 12 && strncmp(comma - 7, ";base64", 7) == 0;
    *out = (mote_bytes){text, base64 ? decode_base64(text, size) : size};
    return true;
}

static bool cut_off(gltf *g, const char *what, size_t size, size_t expected)
{
    return mote_fail(g->in->error, MOTE_ERROR_TRUNCATED, "%s is cut off: it has %zu of %zu bytes", what, size,
                     expected);
}

static bool split_glb(gltf *g, mote_bytes file, mote_bytes *json, mote_bytes *binary)
{
    enum { HEADER = 12, CHUNK_HEADER = 8, BINARY_CHUNK = 0x004e4942 };
    const size_t size = file.size < HEADER ? HEADER + CHUNK_HEADER : mote_load_u32(file.data + 8);
    if (file.size >= HEADER && mote_load_u32(file.data + 4) != 2)
        return mote_fail(g->in->error, MOTE_ERROR_UNSUPPORTED, "it is not glTF 2; export it again");
    if (size > file.size)
        return cut_off(g, "the file", file.size, size);
    for (size_t at = HEADER; at + CHUNK_HEADER <= size && !binary->data;) {
        const mote_bytes chunk = {file.data + at + CHUNK_HEADER, mote_load_u32(file.data + at)};
        if (chunk.size > size - at - CHUNK_HEADER)
            return cut_off(g, "a chunk", size - at - CHUNK_HEADER, chunk.size);
        if (at == HEADER)
            *json = chunk;
        else if (mote_load_u32(file.data + at + 4) == BINARY_CHUNK)
            *binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    /* Some writers pad the JSON with zeros instead of spaces. */
    while (json->size && !json->data[json->size - 1])
        json->size--;
    return true;
}

/* Besides those that are read, any that only changes how a surface is lit will do. */
static bool check_extensions(gltf *g)
{
    static const char *const prefixes[] = {"KHR_materials_",
                                           "KHR_texture_",
                                           "EXT_texture_",
                                           "KHR_lights_",
                                           "EXT_lights_",
                                           "KHR_mesh_quantization",
                                           "KHR_draco_mesh_compression",
                                           "EXT_meshopt_compression",
                                           "KHR_meshopt_compression",
                                           "EXT_mesh_gpu_instancing",
                                           "KHR_node_",
                                           "KHR_gaussian_splatting",
                                           "KHR_animation_pointer",
                                           "KHR_xmp",
                                           "KHR_technique",
                                           "MSFT_",
                                           "CESIUM_RTC"};
    MOTE_JSON_EACH (required, mote_json_get(g->root, "extensionsRequired")) {
        const char *name = mote_json_string(required, "");
        bool known = false;
        for (size_t i = 0; i < MOTE_COUNT_OF(prefixes); i++)
            known |= strncmp(name, prefixes[i], strlen(prefixes[i])) == 0;
        if (!known)
            return mote_fail(g->in->error, MOTE_ERROR_UNSUPPORTED,
                             "it needs the extension %s; export it again without", name);
    }
    return true;
}

/* A buffer that has no data, or is still awaited, is left NULL. */
static bool load_buffers(gltf *g, mote_bytes binary)
{
    MOTE_JSON_EACH (buffer, g->arrays[GLTF_BUFFERS]) {
        mote_bytes *bytes = mote_gltf_cache(g, GLTF_BUFFERS, buffer);
        const char *uri = mote_json_string(mote_json_get(buffer, "uri"), NULL);
        const size_t size = mote_gltf_whole(buffer, "byteLength");
        const mote_json *fallback =
            mote_json_get(mote_json_at(mote_json_get(buffer, "extensions"), 0), "fallback");
        if (fallback && fallback->kind == MOTE_JSON_BOOL && fallback->number)
            continue;
        if (!uri) {
            *bytes = binary;
            binary = (mote_bytes){0};
        } else if (!mote_gltf_fetch(g, uri, MOTE_RESOURCE_BUFFER, bytes)) {
            if (!mote_reader_can_go_on(g->in))
                return false;
            *bytes = (mote_bytes){0};
        }
        if (bytes->data && bytes->size < size)
            return cut_off(g, uri && strncmp(uri, "data:", 5) != 0 ? uri : "a buffer", bytes->size, size);
    }
    return true;
}

static void pass_over_images(gltf *g)
{
    const mote_platform *platform = g->in->platform;
    MOTE_JSON_EACH (image, g->arrays[GLTF_IMAGES]) {
        const char *uri = mote_json_string(mote_json_get(image, "uri"), "");
        uint8_t path[1024] = {0};
        if (platform->pass_over && *uri && strlen(uri) < sizeof path && strncmp(uri, "data:", 5) != 0) {
            decode_percents(uri, path);
            platform->pass_over(platform->user, (const char *)path);
        }
    }
}

bool mote_read_gltf(mote_reader *in, mote_bytes file)
{
    gltf g = {.in = in};
    mote_bytes json = file, binary = {0};
    if (file.size >= 4 && memcmp(file.data, "glTF", 4) == 0 && !split_glb(&g, file, &json, &binary))
        return false;
    json = mote_skip_bom(json);
    g.root = in->platform->parse_json(&in->scratch, (const char *)json.data, json.size, in->error);
    if (!g.root)
        return false;
    if (*mote_json_string(mote_json_get(mote_json_get(g.root, "asset"), "version"), "") != '2')
        return mote_fail(in->error, MOTE_ERROR_UNSUPPORTED, "it is not glTF 2; export it again");
    for (int i = 0; i < GLTF_ARRAYS; i++) {
        g.arrays[i] = mote_json_get(g.root, arrays[i].name);
        g.caches[i] = mote_reader_scratch(in, mote_json_count(g.arrays[i]), arrays[i].cache_size);
        if (!g.caches[i])
            return false;
    }
    in->custom = mote_gltf_extension(g.root, "VRM") && !mote_gltf_extension(g.root, "VRMC_vrm")
                     ? MOTE_CUSTOM_VRM_0
                     : MOTE_CUSTOM_Y_UP;
    pass_over_images(&g);
    return check_extensions(&g) && load_buffers(&g, binary) && mote_gltf_place_nodes(&g) &&
           mote_gltf_build(&g);
}
