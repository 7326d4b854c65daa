/* Chooses how to load what a name stands for. */
#include "native/load.h"

#include "base/error.h"
#include "native/load/image.h"
#include "native/load/platform.h"

static bool decode_picture(mote_bytes bytes, mote_arena *arena, mote_image *out, mote_error *error)
{
    mote_image_file file = {.bytes = bytes, .codec = mote_find_codec(bytes)};
    if (!file.codec)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "it is not a PNG, JPEG or WebP picture");
    return mote_image_prepare(&file, arena, out, error) && file.codec(&file, (uint8_t *)out->pixels, error) &&
           mote_image_orient(bytes, arena, out, error);
}

bool mote_load_image(mote_arena *arena, const char *path, mote_image *out, mote_error *error)
{
    mote_native_platform native;
    mote_native_platform_open(&native, arena->host, path);
    mote_bytes file;
    const bool done =
        mote_files_open(&native.files, path, &file, error) && decode_picture(file, arena, out, error);
    mote_native_platform_close(&native);
    return done || mote_fail_in(error, "%s", path);
}

static bool load_model(mote_native_platform *native, const mote_read_desc *desc, mote_shape *out,
                       mote_error *error)
{
    mote_bytes file;
    if (!mote_files_open(&native->files, native->path, &file, error))
        return false;
    mote_read_format *format = mote_find_format(native->path, file);
    if (!format)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "it is not in a format that motefx reads");
    return mote_read(format, file, &native->platform, desc, out, error);
}

bool mote_load_shape(const char *name, const mote_read_desc *desc, mote_shape *out, mote_error *error)
{
    mote_native_platform native;
    mote_native_platform_open(&native, out->arena.host, name);
    const bool done = load_model(&native, desc, out, error);
    mote_native_platform_close(&native);
    return done || mote_fail_in(error, "%s", name);
}
