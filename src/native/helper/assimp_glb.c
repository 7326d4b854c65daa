#define _GNU_SOURCE
#include "native/helper/assimp_glb.h"

#include "read/gltf/primitive.h"
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { INFLUENCES = 4 * GLTF_SKIN_SETS };

typedef struct writer {
    const mote_assimp *lib;
    const struct aiScene *scene;
    json_t *root, *node_numbers, *image_numbers; /* the last two by name */
    FILE *binary;
    bool has_linear_materials;
} writer;

static void *room_for(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

/* Appends to one of the document's arrays, and returns the index. */
static json_t *add(writer *w, const char *array, json_t *item)
{
    if (!json_object_get(w->root, array))
        json_object_set_new(w->root, array, json_array());
    json_t *items = json_object_get(w->root, array);
    if (json_array_append_new(items, item) != 0)
        abort();
    return json_integer((json_int_t)json_array_size(items) - 1);
}

/* Names in old files are in any encoding, and JSON holds only UTF-8. */
static json_t *name_of(const struct aiString *name)
{
    json_t *text = json_string(name->data);
    return text ? text : json_string("?");
}

static json_t *numbers(const float *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_real(isfinite(values[i]) ? values[i] : 0));
    return array;
}

static json_t *add_view(writer *w, const void *data, size_t size)
{
    const json_int_t offset = ftello(w->binary);
    if (fwrite(data, 1, size, w->binary) != size)
        abort();
    return add(w, "bufferViews",
               json_pack("{sisIsI}", "buffer", 0, "byteOffset", offset, "byteLength", (json_int_t)size));
}

static json_t *add_accessor(writer *w, const void *data, size_t count, size_t components, int type)
{
    static const char *const shapes[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    return add(w, "accessors",
               json_pack("{sosIsiss}", "bufferView", add_view(w, data, 4 * count * components), "count",
                         (json_int_t)count, "componentType", type, "type", shapes[components]));
}

/* Takes over `values`. */
static json_t *add_floats(writer *w, float *values, size_t count, size_t components)
{
    json_t *index = add_accessor(w, values, count, components, GLTF_FLOAT);
    free(values);
    return index;
}

static void to_columns(const struct aiMatrix4x4 *matrix, float *out)
{
    float rows[16];
    memcpy(rows, matrix, sizeof rows);
    for (int i = 0; i < 16; i++)
        out[i] = rows[i % 4 * 4 + i / 4];
}

static const char *base_name(const char *path)
{
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (*path == '*' ? strtoul(path + 1, NULL, 10) == i
                         : strcmp(base_name(scene->mTextures[i]->mFilename.data), base_name(path)) == 0)
            return scene->mTextures[i];
    return NULL;
}

/* Assimp's raw texels are in the order of a TGA file. */
static json_t *add_embedded(writer *w, const struct aiTexture *texture)
{
    if (!texture->mHeight)
        return add_view(w, texture->pcData, texture->mWidth);
    enum { HEADER = 18, TOP_FIRST_WITH_ALPHA = 0x28 };
    const size_t size = (size_t)4 * texture->mWidth * texture->mHeight;
    uint8_t *tga = room_for(HEADER + size, 1);
    tga[2] = 2;
    memcpy(
        tga + 12,
        (uint16_t[]){(uint16_t)texture->mWidth, (uint16_t)texture->mHeight, TOP_FIRST_WITH_ALPHA << 8 | 32},
        6);
    memcpy(tga + HEADER, texture->pcData, size);
    json_t *view = add_view(w, tga, HEADER + size);
    free(tga);
    return view;
}

static json_t *add_image(writer *w, const struct aiString *path)
{
    char uri[3 * sizeof path->data + 1] = "";
    for (size_t i = 0; i < sizeof path->data && path->data[i]; i++)
        snprintf(uri + 3 * i, 4, "%%%02x", (uint8_t)path->data[i]);
    if (!json_object_get(w->image_numbers, uri)) {
        const struct aiTexture *embedded = find_embedded(w->scene, path->data);
        json_t *image = embedded ? json_pack("{so}", "bufferView", add_embedded(w, embedded))
                                 : json_pack("{ss}", "uri", uri);
        json_object_set_new(w->image_numbers, uri, add(w, "images", image));
    }
    return json_object_get(w->image_numbers, uri);
}

static int wrap_code(enum aiTextureMapMode mode)
{
    return mode == aiTextureMapMode_Wrap ? 10497 : mode == aiTextureMapMode_Mirror ? 33648 : 33071;
}

/* NULL if the material has no texture of this type. */
static json_t *add_texture(writer *w, const struct aiMaterial *material, enum aiTextureType type)
{
    struct aiString path;
    unsigned uv_set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (w->lib->aiGetMaterialTexture(material, type, 0, &path, NULL, &uv_set, NULL, NULL, modes, NULL) !=
            aiReturn_SUCCESS ||
        !path.length)
        return NULL;
    json_t *sampler =
        add(w, "samplers", json_pack("{sisi}", "wrapS", wrap_code(modes[0]), "wrapT", wrap_code(modes[1])));
    json_t *texture =
        add(w, "textures", json_pack("{sOso}", "source", add_image(w, &path), "sampler", sampler));
    return json_pack("{sosi}", "index", texture, "texCoord",
                     uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? (int)uv_set : 0);
}

static void to_linear(struct aiColor4D color, float *out)
{
    const float encoded[3] = {color.r, color.g, color.b};
    for (int k = 0; k < 3; k++)
        out[k] = mote_srgb_to_linear(MOTE_CLAMP(encoded[k], 0, 1));
    out[3] = 1;
}

static bool is_all_white(const struct aiMesh *mesh)
{
    for (const struct aiColor4D *color = mesh->mColors[0]; color < mesh->mColors[0] + mesh->mNumVertices;
         color++)
        if (color->r < 1 || color->g < 1 || color->b < 1)
            return false;
    return true;
}

/* A texture takes the place of the diffuse colour, and vertex colours multiply it. NULL for Assimp's own
 * default. */
static json_t *add_material(writer *w, const struct aiMesh *mesh)
{
    if (mesh->mMaterialIndex >= w->scene->mNumMaterials)
        return NULL;
    const struct aiMaterial *material = w->scene->mMaterials[mesh->mMaterialIndex];
    json_t *texture = mesh->mTextureCoords[0] ? add_texture(w, material, aiTextureType_DIFFUSE) : NULL;
    texture =
        texture || !mesh->mTextureCoords[0] ? texture : add_texture(w, material, aiTextureType_BASE_COLOR);
    struct aiString name = {0};
    w->lib->aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (!texture &&
        (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 || strcmp(name.data, "%%%DEFAULT") == 0))
        return NULL;
    struct aiColor4D diffuse = {1, 1, 1, 1}, emissive = {0, 0, 0, 0};
    if (!texture)
        w->lib->aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &diffuse);
    /* Exporters leave their default grey, or black, under painted vertices. */
    if (mesh->mColors[0] && diffuse.r == diffuse.g && diffuse.g == diffuse.b && !is_all_white(mesh))
        diffuse = (struct aiColor4D){1, 1, 1, 1};
    if (!name.length && diffuse.r == 0.6f && diffuse.g == 0.6f && diffuse.b == 0.6f)
        return NULL;
    /* Game assets keep other things in a texture's alpha, so it counts only if the material says so. */
    const bool see_through = texture && w->lib->aiGetMaterialTextureCount(material, aiTextureType_OPACITY);
    json_t *glow_map = mesh->mTextureCoords[0] ? add_texture(w, material, aiTextureType_EMISSIVE) : NULL;
    w->lib->aiGetMaterialColor(material, AI_MATKEY_COLOR_EMISSIVE, &emissive);
    float base[4], glow[4];
    to_linear(diffuse, base);
    to_linear(emissive, glow);
    if (w->has_linear_materials) {
        memcpy(base, &diffuse, 3 * sizeof *base);
        memcpy(glow, &emissive, 3 * sizeof *glow);
    }
    return add(w, "materials",
               json_pack("{s{soso*}soso*ss}", "pbrMetallicRoughness", "baseColorFactor", numbers(base, 4),
                         "baseColorTexture", texture, "emissiveFactor", numbers(glow, 3), "emissiveTexture",
                         glow_map, "alphaMode", see_through ? "BLEND" : "OPAQUE"));
}

static void set_numbered(json_t *attributes, const char *name, unsigned number, json_t *accessor)
{
    char key[32];
    mote_format(key, sizeof key, "%s_%u", name, number);
    json_object_set_new(attributes, key, accessor);
}

/* Each vertex keeps its heaviest bones. */
static void add_weights(writer *w, const struct aiMesh *mesh, json_t *attributes)
{
    const size_t count = mesh->mNumVertices;
    float *joints[GLTF_SKIN_SETS] = {0}, *weights[GLTF_SKIN_SETS] = {0};
    for (unsigned b = 0; b < mesh->mNumBones; b++)
        for (unsigned i = 0; i < mesh->mBones[b]->mNumWeights; i++) {
            const struct aiVertexWeight given = mesh->mBones[b]->mWeights[i];
            float *lightest = NULL, *joint = NULL;
            for (size_t k = 0; given.mVertexId < count && k < INFLUENCES && (!lightest || *lightest != 0);
                 k++) {
                if (!weights[k / 4]) {
                    weights[k / 4] = room_for(count, 4 * sizeof(float));
                    joints[k / 4] = room_for(count, 4 * sizeof(float));
                }
                const size_t at = (size_t)4 * given.mVertexId + k % 4;
                if (!lightest || weights[k / 4][at] < *lightest) {
                    lightest = &weights[k / 4][at];
                    joint = &joints[k / 4][at];
                }
            }
            if (lightest && given.mWeight > *lightest) {
                *lightest = given.mWeight;
                *joint = (float)b;
            }
        }
    for (unsigned set = 0; set < GLTF_SKIN_SETS && weights[set]; set++) {
        set_numbered(attributes, "JOINTS", set, add_floats(w, joints[set], count, 4));
        set_numbered(attributes, "WEIGHTS", set, add_floats(w, weights[set], count, 4));
    }
}

static json_t *add_attributes(writer *w, const struct aiMesh *mesh)
{
    const size_t count = mesh->mNumVertices;
    json_t *attributes =
        json_pack("{so}", "POSITION", add_accessor(w, mesh->mVertices, count, 3, GLTF_FLOAT));
    if (mesh->mNormals)
        json_object_set_new(attributes, "NORMAL", add_accessor(w, mesh->mNormals, count, 3, GLTF_FLOAT));
    if (mesh->mColors[0]) {
        float *colors = room_for(count, 4 * sizeof *colors);
        for (size_t i = 0; i < count; i++)
            to_linear(mesh->mColors[0][i], colors + 4 * i);
        set_numbered(attributes, "COLOR", 0, add_floats(w, colors, count, 4));
    }
    for (unsigned set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set]; set++) {
        float *uvs = room_for(count, 2 * sizeof *uvs);
        for (size_t i = 0; i < count; i++) {
            uvs[2 * i] = mesh->mTextureCoords[set][i].x;
            uvs[2 * i + 1] = 1 - mesh->mTextureCoords[set][i].y;
        }
        set_numbered(attributes, "TEXCOORD", set, add_floats(w, uvs, count, 2));
    }
    add_weights(w, mesh, attributes);
    return attributes;
}

static void add_mesh(writer *w, const struct aiMesh *mesh)
{
    const size_t corners = mesh->mNumFaces ? MOTE_CLAMP(mesh->mFaces[0].mNumIndices, 1, 3) : 1;
    uint32_t *indices = room_for(mesh->mNumFaces, corners * sizeof *indices);
    size_t count = 0;
    for (size_t i = 0; i < mesh->mNumFaces; i++)
        for (size_t k = 0; mesh->mFaces[i].mNumIndices == corners && k < corners; k++)
            indices[count++] = mesh->mFaces[i].mIndices[k];
    json_t *primitive = json_pack("{siso*}", "mode", corners == 3 ? GLTF_TRIANGLES : (int)corners - 1,
                                  "indices", count ? add_accessor(w, indices, count, 1, GLTF_UINT) : NULL);
    free(indices);
    json_object_set_new(primitive, "attributes", add_attributes(w, mesh));
    json_object_set_new(primitive, "material", add_material(w, mesh));
    add(w, "meshes", json_pack("{sos[o]}", "name", name_of(&mesh->mName), "primitives", primitive));
}

/* A glTF node has one mesh, so each of Assimp's gets a child. Skin i belongs to mesh i. */
static json_t *add_node(writer *w, const struct aiNode *node)
{
    json_t *children = json_array();
    float matrix[16];
    to_columns(&node->mTransformation, matrix);
    json_t *number = add(w, "nodes",
                         json_pack("{sososo}", "name", name_of(&node->mName), "matrix", numbers(matrix, 16),
                                   "children", children));
    if (!json_object_get(w->node_numbers, node->mName.data))
        json_object_set_nocheck(w->node_numbers, node->mName.data, number);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const json_int_t mesh = node->mMeshes[i];
        json_array_append_new(children, add(w, "nodes", json_pack("{sIsI}", "mesh", mesh, "skin", mesh)));
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        json_array_append_new(children, add_node(w, node->mChildren[i]));
    return number;
}

/* Without all its bones, a mesh is left as it was bound. */
static void add_skin(writer *w, const struct aiMesh *mesh, size_t number)
{
    json_t *joints = json_array();
    float *inverses = room_for(mesh->mNumBones, 16 * sizeof *inverses);
    for (size_t b = 0; b < mesh->mNumBones; b++) {
        json_array_append(joints, json_object_get(w->node_numbers, mesh->mBones[b]->mName.data));
        to_columns(&mesh->mBones[b]->mOffsetMatrix, inverses + 16 * b);
    }
    json_t *primitives =
        json_object_get(json_array_get(json_object_get(w->root, "meshes"), number), "primitives");
    if (json_array_size(joints) < mesh->mNumBones)
        json_object_del(json_object_get(json_array_get(primitives, 0), "attributes"), "JOINTS_0");
    add(w, "skins",
        json_pack("{soso}", "joints", joints, "inverseBindMatrices",
                  add_floats(w, inverses, mesh->mNumBones, 16)));
}

typedef enum track { TRANSLATION, ROTATION, SCALE } track;

static void add_track(writer *w, const struct aiNodeAnim *channel, track kind, double ticks_a_second,
                      json_t *animation)
{
    static const char *const paths[] = {"translation", "rotation", "scale"};
    const struct aiVectorKey *vectors = kind == SCALE ? channel->mScalingKeys : channel->mPositionKeys;
    const size_t count =
        (unsigned[]){channel->mNumPositionKeys, channel->mNumRotationKeys, channel->mNumScalingKeys}[kind];
    json_t *node = json_object_get(w->node_numbers, channel->mNodeName.data);
    if (!count || !node)
        return;
    const size_t width = kind == ROTATION ? 4 : 3;
    float *times = room_for(count, sizeof *times), *values = room_for(count, width * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        times[i] =
            (float)((kind == ROTATION ? channel->mRotationKeys[i].mTime : vectors[i].mTime) / ticks_a_second);
        if (kind == ROTATION) {
            const struct aiQuaternion q = channel->mRotationKeys[i].mValue;
            memcpy(values + 4 * i, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof *values);
        } else {
            memcpy(values + 3 * i, &vectors[i].mValue, 3 * sizeof *values);
        }
    }
    json_t *samplers = json_object_get(animation, "samplers");
    json_array_append_new(json_object_get(animation, "channels"),
                          json_pack("{sIs{sOss}}", "sampler", (json_int_t)json_array_size(samplers), "target",
                                    "node", node, "path", paths[kind]));
    json_array_append_new(samplers, json_pack("{soso}", "input", add_floats(w, times, count, 1), "output",
                                              add_floats(w, values, count, width)));
}

static void add_animation(writer *w, const struct aiAnimation *source)
{
    json_t *animation = json_pack("{sos[]s[]}", "name", name_of(&source->mName), "samplers", "channels");
    for (unsigned i = 0; i < source->mNumChannels; i++)
        for (track kind = TRANSLATION; kind <= SCALE; kind++)
            add_track(w, source->mChannels[i], kind,
                      source->mTicksPerSecond > 0 ? source->mTicksPerSecond : 25, animation);
    add(w, "animations", animation);
}

/* Which writes its materials' colours as it keeps them, in linear light. */
static bool is_from_blender(const struct aiScene *scene)
{
    const struct aiMetadata *about = scene->mMetaData;
    for (unsigned i = 0; about && i < about->mNumProperties; i++)
        if (strcmp(about->mKeys[i].data, "SourceAsset_Generator") == 0 &&
            about->mValues[i].mType == AI_AISTRING)
            return strncmp(((const struct aiString *)about->mValues[i].mData)->data, "Blender", 7) == 0;
    return false;
}

bool mote_write_assimp_glb(const mote_assimp *lib, const struct aiScene *scene, bool animations, FILE *out,
                           mote_error *error)
{
    char *binary = NULL;
    size_t binary_size = 0;
    writer w = {lib,
                scene,
                json_pack("{s{ss}}", "asset", "version", "2.0"),
                json_object(),
                json_object(),
                open_memstream(&binary, &binary_size),
                is_from_blender(scene)};
    if (!w.binary)
        abort();
    add(&w, "scenes", json_pack("{s[O]}", "nodes", add_node(&w, scene->mRootNode)));
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        add_mesh(&w, scene->mMeshes[i]);
        add_skin(&w, scene->mMeshes[i], i);
    }
    for (unsigned i = 0; animations && i < scene->mNumAnimations; i++)
        add_animation(&w, scene->mAnimations[i]);
    fclose(w.binary);
    add(&w, "buffers", json_pack("{sI}", "byteLength", (json_int_t)binary_size));
    const char *json = json_dumps(w.root, JSON_COMPACT);
    if (!json)
        abort();
    const uint64_t size = 28 + (uint64_t)strlen(json) + binary_size;
    if (size >= UINT32_MAX)
        return mote_fail(error, MOTE_ERROR_LIMIT,
                         "it holds more than 4 GiB of geometry; export it as PLY or OBJ");
    fputs("glTF", out);
    fwrite((uint32_t[]){2, (uint32_t)size, (uint32_t)strlen(json)}, 4, 3, out);
    fprintf(out, "JSON%s", json);
    fwrite(&(uint32_t){(uint32_t)binary_size}, 4, 1, out);
    fwrite("BIN", 1, 4, out);
    fwrite(binary, 1, binary_size, out);
    return true;
}
