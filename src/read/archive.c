#include "read/archive.h"

#include "read/text.h"

#define MOST_UNPACKED ((uint64_t)8 << 30)
enum { MOST_INNER_ZIPS = 16 };

bool mote_archive_open(const mote_platform *platform, mote_arena *arena, mote_bytes zip, mote_archive *out,
                       mote_error *error)
{
    *out = (mote_archive){.platform = platform, .arena = arena};
    if (!platform->list_zip(platform->user, zip, arena, &out->entries, &out->count, error))
        return false;
    for (size_t i = 0; i < out->count; i++) {
        out->entries[i].zip = zip;
        out->entries[i].index = (uint32_t)i;
    }
    return true;
}

bool mote_archive_unpack(mote_archive *archive, const mote_entry *entry, mote_bytes *out, mote_error *error)
{
    archive->unpacked += MOTE_MIN(entry->size, MOST_UNPACKED + 1);
    if (archive->unpacked > MOTE_MIN(MOST_UNPACKED, SIZE_MAX / 2))
        return mote_fail(error, MOTE_ERROR_LIMIT, "it unpacks to more than %d GiB",
                         SIZE_MAX > UINT32_MAX ? 8 : 2);
    uint8_t *data = mote_arena_alloc(archive->arena, (size_t)entry->size, 1, error);
    *out = (mote_bytes){data, (size_t)entry->size};
    return data && (archive->platform->unzip(archive->platform->user, entry, data, error) ||
                    mote_fail_in(error, "%s", entry->name));
}

static char folded(char c)
{
    return c == '\\' ? '/' : c >= 'A' && c <= 'Z' ? (char)(c + 'a' - 'A') : c;
}

/* How many whole parts the two paths share at their ends. */
static size_t parts_in_common(const char *a, const char *b)
{
    size_t parts = 0;
    for (size_t i = strlen(a), j = strlen(b);; i--, j--) {
        const char x = i ? folded(a[i - 1]) : '/', y = j ? folded(b[j - 1]) : '/';
        parts += x == '/' && y == '/';
        if (x != y || !i || !j)
            return parts;
    }
}

const mote_entry *mote_archive_find(const mote_archive *archive, const char *model, const char *name)
{
    const mote_entry *best = NULL;
    size_t best_parts = 0, best_shared = 0;
    for (const mote_entry *entry = archive->entries; entry < archive->entries + archive->count; entry++) {
        const size_t parts = entry->size ? parts_in_common(entry->name, name) : 0;
        size_t shared = 0;
        while (parts && model[shared] && model[shared] == entry->name[shared])
            shared++;
        if (parts > best_parts || (parts == best_parts && shared > best_shared)) {
            best = entry;
            best_parts = parts;
            best_shared = shared;
        }
    }
    return best;
}

bool mote_archive_fetch(mote_archive *archive, const char *model, const char *name, mote_bytes *out,
                        mote_error *error)
{
    const mote_entry *entry = mote_archive_find(archive, model, name);
    return entry ? mote_archive_unpack(archive, entry, out, error)
                 : mote_fail(error, MOTE_ERROR_IO, "\"%s\" is not in the zip", name);
}

static bool has_extension(const mote_entry *entry, const char *extensions)
{
    const char *dot = strrchr(entry->name, '.');
    return dot && entry->size && !strstr(entry->name, "__MACOSX") &&
           mote_text_among((mote_text){dot + 1, dot + strlen(dot)}, extensions);
}

static bool add_inner_zips(mote_archive *archive, mote_error *error)
{
    const size_t outer_count = archive->count;
    for (size_t i = 0, opened = 0; i < outer_count && opened < MOST_INNER_ZIPS; i++) {
        if (!has_extension(&archive->entries[i], "zip"))
            continue;
        mote_bytes zip;
        mote_archive inner;
        mote_entry *all;
        if (!mote_archive_unpack(archive, &archive->entries[i], &zip, error) ||
            !mote_archive_open(archive->platform, archive->arena, zip, &inner, error) ||
            !(all = mote_arena_alloc(archive->arena, archive->count + inner.count, sizeof *all, error)))
            return false;
        memcpy(all + archive->count, inner.entries, inner.count * sizeof *all);
        archive->entries = memcpy(all, archive->entries, archive->count * sizeof *all);
        archive->count += inner.count;
        opened++;
    }
    return true;
}

/* The largest file of the first kind that there is any of; the kinds that keep most come first. */
static const mote_entry *best_model(const mote_archive *archive, const char *more_extensions, size_t *rivals)
{
    const char *const kinds[] = {"glb gltf vrm", more_extensions,   "obj", "ply spz splat", "3mf",
                                 "stl",          "las pcd pts xyz", "dxf", "csv tsv"};
    const mote_entry *best = NULL;
    for (size_t kind = 0; !best && kind < MOTE_COUNT_OF(kinds); kind++)
        for (const mote_entry *entry = archive->entries; entry < archive->entries + archive->count; entry++)
            if (has_extension(entry, kinds[kind])) {
                *rivals += best != NULL;
                best = best && best->size >= entry->size ? best : entry;
            }
    return best;
}

const mote_entry *mote_archive_model(mote_archive *archive, const char *more_extensions, mote_read_desc *desc,
                                     mote_error *error)
{
    size_t rivals = 0;
    if (!best_model(archive, more_extensions, &(size_t){0}) && !add_inner_zips(archive, error))
        return NULL;
    const mote_entry *model = desc->part ? mote_archive_find(archive, "", desc->part) : NULL;
    if (model)
        desc->part = NULL;
    else if (!(model = best_model(archive, more_extensions, &rivals)))
        mote_error_set(error, MOTE_ERROR_UNSUPPORTED,
                       "the zip holds no model or cloud that can be read here");
    if (model && rivals)
        mote_read_warn(desc, "took %s, the largest of %zu models; part=FILE takes another", model->name,
                       rivals + 1);
    return model;
}
