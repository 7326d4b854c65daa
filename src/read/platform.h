/* What the readers borrow: system libraries natively, the browser's own in a page. */
#ifndef MOTE_READ_PLATFORM_H
#define MOTE_READ_PLATFORM_H

#include "base/json.h"
#include "base/memory.h"
#include <motefx/mesh.h>

typedef struct mote_bytes {
    const uint8_t *data;
    size_t size;
} mote_bytes;

typedef enum mote_resource {
    MOTE_RESOURCE_BUFFER,
    MOTE_RESOURCE_MATERIAL,
    MOTE_RESOURCE_TEXTURE
} mote_resource;

/* A buffer view of EXT_meshopt_compression or KHR_meshopt_compression. */
typedef struct mote_meshopt_view {
    mote_bytes packed;
    size_t count, stride;
    const char *mode, *filter; /* as the file spells them */
} mote_meshopt_view;

typedef enum mote_packing { MOTE_PACKED_GZIP, MOTE_PACKED_ZSTD } mote_packing;

/* A file in a zip archive. */
typedef struct mote_entry {
    const char *name;
    uint64_t size;
    mote_bytes zip;
    uint32_t index;
} mote_entry;

enum { MOTE_DRACO_INDICES = -1 };

/* Any function that takes an error may fail with MOTE_ERROR_PENDING. The reader then asks for
 * whatever else it can already name, and fails with the same. An `id` is the same for the same
 * bytes in every run over one file, so it can key the answers kept between runs. */
typedef struct mote_platform {
    void *user;
    const mote_json *(*parse_json)(mote_arena *arena, const char *text, size_t size, mote_error *error);
    /* `name` is a path from the model's folder, already percent-decoded. The bytes must last until
     * the read returns. A resource that does not exist is MOTE_ERROR_IO. */
    bool (*fetch)(void *user, const char *name, mote_resource kind, mote_bytes *out, mote_error *error);
    /* The pixels must last as long as `arena`. */
    bool (*decode_image)(void *user, uint32_t id, mote_bytes file, mote_arena *arena, mote_image *out,
                         mote_error *error);

    /* The rest are optional. */

    /* Gives `components` floats a vertex, not normalised, for the attribute with this unique id, or
     * three uint32_t a triangle for MOTE_DRACO_INDICES. They must last as long as `arena`. */
    bool (*decode_draco)(void *user, uint32_t id, mote_bytes packed, int32_t attribute, uint32_t components,
                         mote_arena *arena, mote_bytes *out, mote_error *error);
    /* Fills count * stride bytes: mote_decode_meshopt, wherever it was linked. */
    bool (*decode_meshopt)(const mote_meshopt_view *view, uint8_t *out, mote_error *error);
    /* Fills `out` with the first `size` bytes that `packed` holds. */
    bool (*decompress)(void *user, mote_packing packing, mote_bytes packed, uint8_t *out, size_t size,
                       mote_error *error);
    /* Lists the names and sizes of a zip's files, which last as long as `arena`. */
    bool (*list_zip)(void *user, mote_bytes zip, mote_arena *arena, mote_entry **out, size_t *count,
                     mote_error *error);
    /* Fills the entry's size in bytes. */
    bool (*unzip)(void *user, const mote_entry *entry, uint8_t *out, mote_error *error);
    /* Lets decode_image leave its pixels unfilled until this is called, so as to decode all at once. */
    bool (*finish_images)(void *user, mote_error *error);
    /* Told of textures that the model has but that may not be fetched, so that nothing overwrites them. */
    void (*pass_over)(void *user, const char *name);
    /* A hint, from any thread, that these bytes need not stay in memory. They may be read again. */
    void (*evict)(void *user, mote_bytes bytes);
} mote_platform;

#endif
