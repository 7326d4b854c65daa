#include "native/load/platform.h"

#include "base/parallel.h"
#include "native/load.h"
#include "native/load/image.h"
#include "read/reader.h"
#include <string.h>

#define MAX_TEXTURE_PIXELS ((uint64_t)1 << 31)

typedef struct mote_waiting_image {
    struct mote_waiting_image *next;
    mote_image_file file;
    uint8_t *pixels;
    mote_error error;
} waiting_image;

static bool fetch(void *user, const char *name, mote_resource kind, mote_bytes *out, mote_error *error)
{
    mote_native_platform *native = user;
    return mote_files_open_resource(&native->files, native->path, name, kind, out, error);
}

static bool decode_image(void *user, uint32_t id, mote_bytes bytes, mote_arena *arena, mote_image *out,
                         mote_error *error)
{
    (void)id;
    mote_native_platform *native = user;
    mote_image_file file = {.bytes = bytes, .codec = mote_find_codec(bytes)};
    if (!file.codec)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "it is not a PNG, JPEG or WebP picture");
    waiting_image *image = mote_arena_alloc(&native->scratch, 1, sizeof *image, error);
    if (!image || !mote_image_prepare(&file, arena, out, error))
        return false;
    native->pixel_count += (uint64_t)file.width * file.height;
    if (native->pixel_count > MAX_TEXTURE_PIXELS)
        return mote_fail(error, MOTE_ERROR_LIMIT, "the textures have more than 2^31 pixels in all");
    *image = (waiting_image){native->waiting, file, (uint8_t *)out->pixels, {0}};
    native->waiting = image;
    return true;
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
            return mote_fail(error, images[i]->error.kind, "a texture: %s", images[i]->error.message);
    return true;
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
                                                  .finish_images = finish_images,
                                                  .evict = evict},
                                     .path = path,
                                     .scratch.host = host,
                                     .files.arena = &native->scratch};
}

void mote_native_platform_close(mote_native_platform *native)
{
    mote_files_close(&native->files);
    mote_arena_free(&native->scratch);
}
