/* The scene's camera as an animated glTF file, which Blender and Houdini both import. */
#define _POSIX_C_SOURCE 200809L
#include "base/error.h"
#include "cli/inputs.h"
#include "cli/points.h"
#include "moment/camera.h"
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* 36 bytes, so that each comes to a whole number of base64 groups. */
typedef struct camera_key {
    float time, translation[3], rotation[4], yfov;
} camera_key;

enum { MOST_KEYS = 10000000 };

/* Of the rotation whose columns are right, up and back, found from whichever part is largest. */
static void set_quaternion(const mote_camera *camera, const float *previous, float *q)
{
    const vec3 x = camera->right, y = camera->up, z = camera->back;
    const float products[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                  {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                  {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                  {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int largest = 0;
    for (int i = 1; i < 4; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    float agreement = 0;
    for (int i = 0; i < 4; i++)
        agreement += products[largest][i] * previous[i];
    /* q and -q are one rotation, but a player would spin between them. */
    const float factor = copysignf(0.5f / sqrtf(products[largest][largest]), agreement);
    for (int i = 0; i < 4; i++)
        q[i] = products[largest][i] * factor;
}

static camera_key key_at(const mote_scene *scene, const mote_request *request, double time,
                         camera_key previous)
{
    mote_camera camera;
    mote_camera_at(scene, &(mote_view){.width = request->width, .height = request->height}, time, &camera,
                   NULL);
    camera_key key = {.time = (float)fmax(time, 0),
                      .translation = {camera.eye.x, camera.eye.y, camera.eye.z},
                      .yfov = 2 * atanf(0.5f * (float)request->height / camera.pixels_a_unit)};
    set_quaternion(&camera, previous.rotation, key.rotation);
    return key;
}

/* `size` is a multiple of 3. */
static void put_base64(FILE *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (const uint8_t *at = bytes; at < bytes + size; at += 3)
        for (int shift = 18; shift >= 0; shift -= 6)
            putc(digits[(at[0] << 16 | at[1] << 8 | at[2]) >> shift & 63], out);
}

/* glTF wants an animation's values packed, each kind together. */
static const struct {
    const char *type;
    size_t offset, size;
} streams[] = {{"SCALAR", offsetof(camera_key, time), 4},
               {"VEC3", offsetof(camera_key, translation), 12},
               {"VEC4", offsetof(camera_key, rotation), 16},
               {"SCALAR", offsetof(camera_key, yfov), 4}};

static void put_document(FILE *out, const mote_request *request, camera_key first, camera_key last,
                         const uint8_t *data, size_t count)
{
    const float *t = first.translation, *r = first.rotation;
    fprintf(out,
            "{\"asset\":{\"version\":\"2.0\",\"generator\":\"motefx\"},\"scene\":0,\n"
            "\"scenes\":[{\"nodes\":[0],\"extras\":{\"fps\":%.17g,\"width\":%u,\"height\":%u}}],\n"
            "\"nodes\":[{\"name\":\"motefx "
            "camera\",\"camera\":0,\"translation\":[%.9g,%.9g,%.9g],\"rotation\":[%.9g,%.9g,%.9g,%.9g]}],\n"
            "\"cameras\":[{\"type\":\"perspective\",\"perspective\":{\"yfov\":%.9g,\"aspectRatio\":%.9g,"
            "\"znear\":0.01,\"zfar\":1000}}],\n"
            "\"extensionsUsed\":[\"KHR_animation_pointer\"],\n"
            "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1},{\"input\":0,\"output\":2},{\"input\":"
            "0,\"output\":3}],\"channels\":[\n"
            "{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}},{\"sampler\":1,\"target\":{"
            "\"node\":0,\"path\":\"rotation\"}},\n"
            "{\"sampler\":2,\"target\":{\"path\":\"pointer\",\"extensions\":{\"KHR_animation_pointer\":{"
            "\"pointer\":\"/cameras/0/perspective/yfov\"}}}}]}],\n"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"accessors\":[",
            request->fps, request->width, request->height, t[0], t[1], t[2], r[0], r[1], r[2], r[3],
            first.yfov, (double)request->width / request->height, count * sizeof first);
    for (size_t i = 0; i < MOTE_COUNT_OF(streams); i++) {
        fprintf(
            out,
            "%s\n{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5126,\"count\":%zu,\"type\":\"%s\"",
            i ? "," : "", streams[i].offset * count, count, streams[i].type);
        if (!i)
            fprintf(out, ",\"min\":[%.9g],\"max\":[%.9g]", first.time, last.time);
        putc('}', out);
    }
    fprintf(out, "],\n\"buffers\":[{\"byteLength\":%zu,\"uri\":\"data:application/octet-stream;base64,",
            count * sizeof first);
    put_base64(out, data, count * sizeof first);
    fputs("\"}]}\n", out);
}

/* dust.ply, dust%04d.ply and dust_%04d.ply all have dust.camera.gltf. */
static void name_camera(const mote_output *output, char path[PATH_MAX])
{
    const char *name = output->path + mote_folder_length(output->path);
    const char *end = output->sequence ? strrchr(name, '%') : strrchr(name, '.');
    while (end > name && strchr("._- ", end[-1]))
        end--;
    mote_format(path, PATH_MAX, "%.*s%scamera.gltf", (int)(end - output->path), output->path,
                end > name ? "." : "");
}

bool mote_write_camera(const mote_scene *scene, const mote_request *request, double start, uint64_t count,
                       mote_error *error)
{
    char path[PATH_MAX];
    name_camera(&request->output, path);
    if (count > MOST_KEYS)
        return mote_fail(error, MOTE_ERROR_LIMIT, "%s: a camera holds at most %d frames", path, MOST_KEYS);
    if (!mote_inputs_check_output(&(mote_output){.path = path, .kind = MOTE_OUTPUT_PLY}, 0, 1, error))
        return false;
    /* The keys, and then room for the text. */
    const size_t size = count * sizeof(camera_key), room = 2 * size + 4096;
    uint8_t *data = mote_alloc(&scene->host, size + room, 1, error);
    FILE *text = data ? fmemopen(data + size, room, "w") : NULL;
    camera_key first = {0}, key = {0};
    for (size_t frame = 0; text && frame < count; frame++) {
        key = key_at(scene, request, start + (double)frame / request->fps, key);
        first = frame ? first : key;
        for (size_t i = 0; i < MOTE_COUNT_OF(streams); i++)
            memcpy(data + streams[i].offset * count + frame * streams[i].size,
                   (char *)&key + streams[i].offset, streams[i].size);
    }
    bool done = text || mote_fail(error, MOTE_ERROR_MEMORY, "%s: out of memory", path);
    if (done) {
        put_document(text, request, first, key, data, count);
        const size_t length = (size_t)ftell(text);
        fclose(text);
        mote_file *file = mote_file_open(&scene->host, path, error);
        done = mote_file_finish(file, file && mote_file_write(file, data + size, length, error), error);
    }
    mote_free(&scene->host, data);
    return done;
}
