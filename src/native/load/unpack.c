#include "native/load/unpack.h"

#include "base/error.h"
#include "base/maths.h"
#include "native/library.h"
#include <string.h>
#include <zip.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

/* clang-format off */
#define ZSTD_FUNCTIONS(F) F(ZSTD_createDCtx) F(ZSTD_decompressStream) F(ZSTD_freeDCtx) F(ZSTD_isError)
#define ZIP_FUNCTIONS(F) \
    F(zip_source_buffer_create) F(zip_source_free) F(zip_open_from_source) F(zip_discard) F(zip_get_num_entries) \
    F(zip_stat_index) F(zip_fopen_index) F(zip_fread) F(zip_fclose) F(zip_strerror) F(zip_file_strerror)
/* clang-format on */

/* Goes on to the end, for the checksum. */
static bool gunzip(mote_bytes packed, uint8_t *out, size_t size)
{
    enum { GZIP_ONLY = 16, PIECE = 1 << 30, HEADER = 16 };
    z_stream stream = {.next_in = packed.data};
    uint8_t unwanted[1 << 14];
    int status = inflateInit2(&stream, MAX_WBITS + GZIP_ONLY);
    while (status == Z_OK) {
        const bool wanted = stream.total_out < size;
        stream.avail_in = (uInt)MOTE_MIN(packed.size - stream.total_in, PIECE);
        stream.next_out = wanted ? out + stream.total_out : unwanted;
        stream.avail_out = (uInt)(wanted ? MOTE_MIN(size - stream.total_out, PIECE) : sizeof unwanted);
        status = inflate(&stream, Z_NO_FLUSH);
        /* Only a header is wanted, and the rest will be asked for. */
        status = status == Z_OK && size <= HEADER && stream.total_out == size ? Z_STREAM_END : status;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && stream.total_out >= size;
}

static bool unzstd(mote_bytes packed, uint8_t *out, size_t size, mote_error *error)
{
    struct {
        ZSTD_FUNCTIONS(MOTE_FUNCTION_POINTER)
    } lib;
    if (!mote_open_library("libzstd.so.1", "libzstd1", ZSTD_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    ZSTD_DCtx *context = lib.ZSTD_createDCtx();
    ZSTD_outBuffer to = {out, size, 0};
    const bool done = context && !lib.ZSTD_isError(lib.ZSTD_decompressStream(
                                     context, &to, &(ZSTD_inBuffer){packed.data, packed.size, 0}));
    lib.ZSTD_freeDCtx(context);
    return (done && to.pos == size) ||
           mote_fail(error, MOTE_ERROR_FORMAT, "its Zstandard data is damaged or cut off");
}

bool mote_decompress(void *user, mote_packing packing, mote_bytes packed, uint8_t *out, size_t size,
                     mote_error *error)
{
    (void)user;
    return packing == MOTE_PACKED_ZSTD
               ? unzstd(packed, out, size, error)
               : gunzip(packed, out, size) ||
                     mote_fail(error, MOTE_ERROR_FORMAT, "its gzip data is damaged or cut off");
}

typedef struct libzip {
    ZIP_FUNCTIONS(MOTE_FUNCTION_POINTER)
} libzip;

static zip_t *open_zip(mote_bytes bytes, libzip *lib, mote_error *error)
{
    if (!mote_open_library(MOTE_ZIP_LIBRARY, "libzip", ZIP_FUNCTIONS(MOTE_FUNCTION_NAME), lib, error))
        return NULL;
    zip_source_t *source = lib->zip_source_buffer_create(bytes.data, bytes.size, 0, NULL);
    zip_t *zip = source ? lib->zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!zip) {
        lib->zip_source_free(source);
        mote_error_set(error, MOTE_ERROR_FORMAT, "it is not a zip archive, or is cut off");
    }
    return zip;
}

bool mote_list_zip(void *user, mote_bytes bytes, mote_arena *arena, mote_entry **out, size_t *count,
                   mote_error *error)
{
    (void)user;
    libzip lib;
    zip_t *zip = open_zip(bytes, &lib, error);
    if (!zip)
        return false;
    *count = (size_t)lib.zip_get_num_entries(zip, 0);
    bool done = (*out = mote_arena_zero(arena, *count, sizeof **out, error));
    for (size_t i = 0; done && i < *count; i++) {
        zip_stat_t about;
        if (lib.zip_stat_index(zip, i, 0, &about) != 0)
            about = (zip_stat_t){.name = ""};
        (*out)[i].size = about.size;
        done = ((*out)[i].name = mote_arena_text(arena, about.name, strlen(about.name), error));
    }
    lib.zip_discard(zip);
    return done;
}

bool mote_unzip(void *user, const mote_entry *entry, uint8_t *out, mote_error *error)
{
    (void)user;
    libzip lib;
    zip_t *zip = open_zip(entry->zip, &lib, error);
    if (!zip)
        return false;
    zip_file_t *file = lib.zip_fopen_index(zip, entry->index, 0);
    /* The checksum is tested on reading past the end. */
    const bool done = file && lib.zip_fread(file, out, entry->size) == (zip_int64_t)entry->size &&
                      lib.zip_fread(file, &(char){0}, 1) == 0;
    if (!done)
        mote_error_set(error, MOTE_ERROR_FORMAT, "it cannot be unpacked (%s)",
                       file ? lib.zip_file_strerror(file) : lib.zip_strerror(zip));
    if (file)
        lib.zip_fclose(file);
    lib.zip_discard(zip);
    return done;
}
