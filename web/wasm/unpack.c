/* The way to web/src/unpack.ts. */
#include "open.h"

bool IMPORT(decompress)(bool is_zstd, const uint8_t *packed, size_t packed_size, uint8_t *out, size_t size);
/* A name and a size for each file. */
const mote_json *IMPORT(list_zip)(const uint8_t *zip, size_t zip_size);
bool IMPORT(unzip)(const uint8_t *zip, size_t zip_size, uint32_t index, uint8_t *out, size_t size);

bool web_decompress(void *user, mote_packing packing, mote_bytes packed, uint8_t *out, size_t size,
                    mote_error *error)
{
    (void)user, (void)error;
    return page_decompress(packing == MOTE_PACKED_ZSTD, packed.data, packed.size, out, size);
}

bool web_list_zip(void *user, mote_bytes zip, mote_arena *arena, mote_entry **out, size_t *count,
                  mote_error *error)
{
    (void)user;
    const mote_json *list = page_list_zip(zip.data, zip.size);
    *count = mote_json_count(list);
    if (!list || !(*out = mote_arena_zero(arena, *count, sizeof **out, error)))
        return false;
    for (size_t i = 0; i < *count; i++) {
        (*out)[i].name = list->items[i].items[0].string;
        (*out)[i].size = (uint64_t)list->items[i].items[1].number;
    }
    return true;
}

bool web_unzip(void *user, const mote_entry *entry, uint8_t *out, mote_error *error)
{
    (void)user, (void)error;
    return page_unzip(entry->zip.data, entry->zip.size, entry->index, out, (size_t)entry->size);
}
