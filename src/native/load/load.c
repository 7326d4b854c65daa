/* Chooses how to load what a name stands for. */
#include "native/load.h"

#include "native/load/assimp.h"
#include "native/load/draw.h"
#include "native/load/image.h"
#include "native/load/video.h"
#include "read/exif.h"
#include "read/ktx2/ktx2.h"
#include "read/picture.h"
#include "read/text.h"
#include <iconv.h>

static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && mote_text_among((mote_text){dot + 1, dot + strlen(dot)}, extensions);
}

#define PICTURE_EXTENSIONS "png jpg jpeg webp tga bmp gif tif tiff ico avif heic heif ktx2"
#define VIDEO_EXTENSIONS "mp4 m4v mov webm mkv avi ogv"
#define ASSIMP_EXTENSIONS "fbx dae"

bool mote_names_a_shape(const char *name)
{
    return strncmp(name, "text:", 5) == 0 ||
           has_extension(name, PICTURE_EXTENSIONS " svg svgz zip 3ds blend " ASSIMP_EXTENSIONS
                                                  " " VIDEO_EXTENSIONS) ||
           (!has_extension(name, "txt") && mote_find_format(name, (mote_bytes){(const uint8_t *)"", 0}));
}

static bool is_svg(const char *path, mote_bytes file)
{
    mote_text start = mote_text_of((mote_bytes){file.data, MOTE_MIN(file.size, 1024)}), line;
    const bool tagged = mote_text_contains(start, "<svg");
    return has_extension(path, "svg svgz") || (tagged && mote_next_line(&start, &line) && *line.at == '<');
}

static bool open_file(mote_native_platform *native, mote_bytes *file, mote_error *error)
{
    static const char pointer[] = "version https://git-lfs";
    if (!mote_files_open(&native->files, native->path, file, error))
        return false;
    if (file->size >= sizeof pointer && memcmp(file->data, pointer, sizeof pointer - 1) == 0)
        return mote_fail(error, MOTE_ERROR_FORMAT,
                         "it is only a Git LFS pointer; fetch the file with `git lfs pull`");
    return file->size || mote_fail(error, MOTE_ERROR_TRUNCATED, "the file is empty");
}

/* The pixels last as long as `native`. `desc` is NULL for a sprite. */
static bool decode_picture(mote_native_platform *native, mote_bytes bytes, const mote_read_desc *desc,
                           mote_image *out, mote_error *error)
{
    mote_image_file file = {.bytes = bytes, .codec = mote_find_codec(bytes)};
    if (mote_is_ktx2(bytes))
        return mote_decode_ktx2(&native->platform, bytes, &native->scratch, out, error);
    if (!file.codec && is_svg(native->path, bytes))
        return mote_draw_svg(&native->files, bytes, desc != NULL, desc, out, error);
    const bool decoded = file.codec ? mote_image_prepare(&file, &native->scratch, out, error) &&
                                          file.codec(&file, (uint8_t *)out->pixels, error)
                                    : mote_draw_rare_image(&native->files, bytes, out, error);
    return decoded && mote_exif_turn(mote_exif_find(bytes), &native->scratch, out, error);
}

bool mote_load_image(mote_arena *arena, const char *path, mote_image *out, mote_error *error)
{
    mote_native_platform native;
    mote_native_platform_open(&native, arena->host, path);
    mote_bytes file;
    const bool done = open_file(&native, &file, error) && decode_picture(&native, file, NULL, out, error) &&
                      mote_image_keep(arena, out, error);
    mote_native_platform_close(&native);
    return done || mote_fail_in(error, "%s", path);
}

bool mote_convert_utf16(mote_arena *arena, mote_bytes *file, mote_error *error)
{
    if (file->size < 4 || (memcmp(file->data, "\xff\xfe", 2) != 0 && memcmp(file->data, "\xfe\xff", 2) != 0))
        return true;
    size_t left = file->size, room = file->size / 2 * 3;
    char *from = (char *)file->data, *text = mote_arena_zero(arena, room + 1, 1, error), *to = text;
    if (!text)
        return false;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "it is UTF-16; save it as UTF-8");
    if (iconv(converter, &from, &left, &to, &room) == 0)
        *file = (mote_bytes){(const uint8_t *)text, (size_t)(to - text)};
    iconv_close(converter);
    return true;
}

static bool load_bytes(mote_native_platform *native, mote_bytes file, const mote_read_desc *desc,
                       mote_shape *out, mote_error *error)
{
    if (has_extension(native->path, VIDEO_EXTENSIONS))
        return mote_read_video(&native->files, file, desc, out, error);
    mote_image image;
    mote_read_format *format = mote_find_format(native->path, file);
    const bool is_raw = format == mote_read_splat; /* so its first bytes may be anything */
    if ((!is_raw && mote_find_codec(file)) ||
        (!format && (is_svg(native->path, file) || has_extension(native->path, PICTURE_EXTENSIONS))))
        return decode_picture(native, file, desc, &image, error) &&
               mote_picture_shape(&image, MOTE_PICTURE, desc, out, error);
    if (!format)
        return mote_read_with_assimp(native, file, desc, out, error);
    mote_error cause;
    if ((is_raw || mote_convert_utf16(&native->scratch, &file, &cause)) &&
        mote_read(format, file, &native->platform, desc, out, &cause))
        return true;
    /* The core's readers leave a 3MF's textures and a DXF's faces to Assimp. */
    if (cause.kind == MOTE_ERROR_UNSUPPORTED && (format == mote_read_3mf || format == mote_read_dxf))
        return mote_read_with_assimp(native, file, desc, out, error);
    return mote_fail(error, cause.kind, "%s", cause.message);
}

static bool load_from_zip(mote_native_platform *native, mote_bytes zip, mote_read_desc desc, mote_shape *out,
                          mote_error *error)
{
    const mote_entry *model =
        mote_archive_open(&native->platform, &native->scratch, zip, &native->archive, error)
            ? mote_archive_model(&native->archive, ASSIMP_EXTENSIONS, &desc, error)
            : NULL;
    mote_bytes file;
    if (!model || !mote_archive_unpack(&native->archive, model, &file, error))
        return false;
    native->path = model->name;
    return load_bytes(native, file, &desc, out, error) || mote_fail_in(error, "%s", model->name);
}

static bool load_file(mote_native_platform *native, const mote_read_desc *desc, mote_shape *out,
                      mote_error *error)
{
    mote_bytes file;
    return open_file(native, &file, error) &&
           (has_extension(native->path, "zip") ? load_from_zip(native, file, *desc, out, error)
                                               : load_bytes(native, file, desc, out, error));
}

static bool load_text(mote_native_platform *native, const char *text, const mote_read_desc *desc,
                      mote_shape *out, mote_error *error)
{
    mote_image image;
    return mote_draw_text(&native->files, text, desc, &image, error) &&
           mote_picture_shape(&image, MOTE_PICTURE_OF_TEXT, desc, out, error);
}

bool mote_load_shape(const char *name, const mote_read_desc *desc, mote_shape *out, mote_error *error)
{
    mote_native_platform native;
    mote_native_platform_open(&native, out->arena.host, name);
    const bool done = strncmp(name, "text:", 5) == 0 ? load_text(&native, name + 5, desc, out, error)
                                                     : load_file(&native, desc, out, error);
    mote_native_platform_close(&native);
    return done || mote_fail_in(error, "%s", name);
}
