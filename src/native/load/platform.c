#include "native/load/platform.h"

#include "base/parallel.h"
#include "native/load.h"
#include "native/load/draco.h"
#include "native/load/draw.h"
#include "native/load/image.h"
#include "native/load/unpack.h"
#include "read/ktx2/ktx2.h"
#include "read/meshopt.h"
#include "read/reader.h"
#include <string.h>

#define MAX_TEXTURE_PIXELS ((uint64_t)1 << 31)
enum { MOST_PASSED_OVER = 1024 };

typedef struct mote_waiting_image {
    struct mote_waiting_image *next;
    mote_image_file file;
    uint8_t *pixels;
    const char *name;
    mote_error error;
} waiting_image;

static bool fetch(void *user, const char *name, mote_resource kind, mote_bytes *out, mote_error *error)
{
    mote_native_platform *native = user;
    native->fetched_name = mote_arena_text(&native->scratch, name, strlen(name), error);
    if (!native->fetched_name ||
        !(native->archive.entries
              ? mote_archive_fetch(&native->archive, native->path, name, out, error)
              : mote_files_open_resource(&native->files, native->path, name, kind, out, error)))
        return false;
    native->fetched = out->data;
    return true;
}

/* Opening one is enough for mote_observe_files. */
static void pass_over(void *user, const char *name)
{
    mote_native_platform *native = user;
    mote_bytes unused;
    if (!native->archive.entries && native->passed_over++ < MOST_PASSED_OVER)
        mote_files_open_resource(&native->files, native->path, name, MOTE_RESOURCE_TEXTURE, &unused,
                                 &(mote_error){0});
}

static bool queue_image(mote_native_platform *native, mote_image_file file, mote_arena *arena,
                        mote_image *out, mote_error *error)
{
    waiting_image *image = mote_arena_alloc(&native->scratch, 1, sizeof *image, error);
    if (!image || !mote_image_prepare(&file, arena, out, error))
        return false;
    const char *name = file.bytes.data == native->fetched ? native->fetched_name : "inside the model";
    *image = (waiting_image){native->waiting, file, (uint8_t *)out->pixels, name, {0}};
    native->waiting = image;
    return true;
}

static bool decode_image(void *user, uint32_t id, mote_bytes bytes, mote_arena *arena, mote_image *out,
                         mote_error *error)
{
    (void)id;
    mote_native_platform *native = user;
    const mote_image_file file = {.bytes = bytes, .codec = mote_find_codec(bytes)};
    if (!(file.codec            ? queue_image(native, file, arena, out, error)
          : mote_is_ktx2(bytes) ? mote_decode_ktx2(&native->platform, bytes, arena, out, error)
                                : mote_draw_rare_image(&native->files, bytes, out, error) &&
                                      mote_image_keep(arena, out, error)))
        return false;
    native->pixel_count += (uint64_t)out->width * out->height;
    return native->pixel_count <= MAX_TEXTURE_PIXELS ||
           mote_fail(error, MOTE_ERROR_LIMIT, "the textures have more than 2^31 pixels in all");
}

static void decode_waiting(void *context, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    waiting_image *image = ((waiting_image **)context)[index];
    image->file.codec(&image->file, image->pixels, &image->error);
}

static bool finish_images(void *user, mote_error *error)
{
    mote_native_platform *native = user;
    size_t count = 0;
    for (const waiting_image *image = native->waiting; image; image = image->next)
        count++;
    waiting_image **images = mote_arena_alloc(&native->scratch, count, sizeof(waiting_image *), error);
    if (!images)
        return false;
    for (size_t i = count; i--; native->waiting = native->waiting->next)
        images[i] = native->waiting;
    mote_parallel_for(native->scratch.host, count, 1, decode_waiting, images);
    for (size_t i = 0; i < count; i++)
        if (images[i]->error.kind != MOTE_OK)
            return mote_fail(error, images[i]->error.kind, "texture %s: %s", images[i]->name,
                             images[i]->error.message);
    return true;
}

static bool decode_draco(void *user, uint32_t id, mote_bytes packed, int32_t attribute, uint32_t components,
                         mote_arena *arena, mote_bytes *out, mote_error *error)
{
    mote_native_platform *native = user;
    if (!native->draco || native->draco_id != id) {
        mote_draco_destroy(native->draco);
        native->draco = mote_draco_decode(packed.data, packed.size);
        native->draco_id = id;
    }
    if (!native->draco)
        return mote_fail(error, MOTE_ERROR_FORMAT, "its Draco data is damaged");
    const bool indices = attribute == MOTE_DRACO_INDICES;
    const size_t count = indices ? 3 * mote_draco_triangle_count(native->draco)
                                 : components * mote_draco_vertex_count(native->draco);
    void *values = mote_arena_alloc(arena, count, 4, error);
    if (!values)
        return false;
    *out = (mote_bytes){values, 4 * count};
    if (indices)
        mote_draco_indices(native->draco, values);
    return indices || mote_draco_attribute(native->draco, (uint32_t)attribute, components, values) ||
           mote_fail(error, MOTE_ERROR_FORMAT, "its Draco data lacks attribute %d", attribute);
}

static void evict(void *user, mote_bytes bytes)
{
    const mote_native_platform *native = user;
    mote_files_evict(&native->files, bytes);
}

void mote_native_platform_open(mote_native_platform *native, const mote_host *host, const char *path)
{
    *native = (mote_native_platform){.platform = {.user = native,
                                                  .parse_json = mote_parse_json,
                                                  .fetch = fetch,
                                                  .decode_image = decode_image,
                                                  .decode_draco = decode_draco,
                                                  .decode_meshopt = mote_decode_meshopt,
                                                  .decompress = mote_decompress,
                                                  .list_zip = mote_list_zip,
                                                  .unzip = mote_unzip,
                                                  .finish_images = finish_images,
                                                  .pass_over = pass_over,
                                                  .evict = evict},
                                     .path = path,
                                     .scratch.host = host,
                                     .files.arena = &native->scratch};
}

void mote_native_platform_close(mote_native_platform *native)
{
    mote_draco_destroy(native->draco);
    mote_files_close(&native->files);
    mote_arena_free(&native->scratch);
}
