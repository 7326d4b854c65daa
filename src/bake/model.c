/* A model in a .mote file. Floats are stored as their halves, so that the block coder finds what neighbours
 * share. */
#include "bake/model.h"

#include "base/error.h"
#include <math.h>
#include <string.h>

/* So many items are turned into records at a time. */
enum { PIECE = 16 * MOTE_BLOCK_RECORDS };

typedef struct stored_head {
    uint32_t kind, is_painted;
    float longest_edge;
    uint32_t vertex_count, triangle_count, part_count, map_count;
} stored_head;

typedef struct stored_map {
    uint32_t width, height, wrap_u, wrap_v;
} stored_map;

_Static_assert(sizeof(stored_head) == 28 && sizeof(mote_model_part) == 52, "they are stored as they stand");

/* Which words of an item a run of records holds. A whole word takes two fields, and a rough float one. */
typedef struct layout {
    uint32_t item_words;
    bool is_rough;
    uint32_t count, words[MOTE_BAKED_FIELDS];
} layout;

static const layout vertex_layouts[] = {{16, false, 5, {0, 1, 2, 12, 13}},
                                        {16, true, 9, {3, 4, 5, 6, 7, 8, 9, 10, 11}},
                                        {16, false, 2, {14, 15}}};
static const layout triangle_layout = {3, false, 3, {0, 1, 2}};

/* With no `how`, the item is a texel. */
static mote_record record_of(const layout *how, const uint32_t *item)
{
    mote_record record = {{0}};
    if (!how) {
        const uint32_t green = *item >> 8 & 255;
        return (mote_record){{(uint16_t)green, (uint16_t)((*item & 255) - green),
                              (uint16_t)((*item >> 16 & 255) - green), (uint16_t)(*item >> 24)}};
    }
    for (size_t k = 0; k < how->count; k++) {
        const uint32_t word = item[how->words[k]];
        if (how->is_rough) {
            record.fields[k] = (uint16_t)((word + 0x8000) >> 16);
        } else {
            record.fields[2 * k] = (uint16_t)(word >> 16);
            record.fields[2 * k + 1] = (uint16_t)word;
        }
    }
    return record;
}

static void fill_item(const layout *how, const uint16_t *fields, uint32_t *item)
{
    if (!how)
        *item = ((fields[1] + fields[0]) & 255U) | (fields[0] & 255U) << 8 |
                ((fields[2] + fields[0]) & 255U) << 16 | (fields[3] & 255U) << 24;
    for (size_t k = 0; how && k < how->count; k++)
        item[how->words[k]] =
            how->is_rough ? (uint32_t)fields[k] << 16 : (uint32_t)fields[2 * k] << 16 | fields[2 * k + 1];
}

static bool put_items(mote_baking *out, const layout *how, const void *items, size_t count)
{
    const size_t words = how ? how->item_words : 1;
    mote_record *records = mote_alloc(out->host, MOTE_MIN(count, (size_t)PIECE), sizeof *records, out->error);
    bool done = records;
    for (size_t first = 0; done && first < count; first += PIECE) {
        const size_t taken = MOTE_MIN(count - first, (size_t)PIECE);
        for (size_t i = 0; i < taken; i++) {
            uint32_t item[16];
            memcpy(item, (const char *)items + 4 * words * (first + i), 4 * words);
            records[i] = record_of(how, item);
        }
        done = mote_put_records(out, records, taken);
    }
    mote_free(out->host, records);
    return done;
}

static bool take_items(mote_unbaking *in, const layout *how, void *items, size_t count)
{
    const size_t words = how ? how->item_words : 1;
    bool done = true;
    for (size_t first = 0; done && first < count; first += PIECE) {
        const size_t taken = MOTE_MIN(count - first, (size_t)PIECE);
        mote_arena arena = {.host = in->host};
        const mote_record *records = mote_take_records(in, &arena, taken);
        for (size_t i = 0; records && i < taken; i++) {
            uint32_t item[16];
            char *own = (char *)items + 4 * words * (first + i);
            memcpy(item, own, 4 * words);
            fill_item(how, records[i].fields, item);
            memcpy(own, item, 4 * words);
        }
        done = records;
        mote_arena_free(&arena);
    }
    return done;
}

bool mote_put_model(mote_baking *out, const mote_model *model)
{
    const stored_head head = {.kind = model->kind,
                              .is_painted = model->is_painted,
                              .longest_edge = model->longest_edge,
                              .vertex_count = model->vertex_count,
                              .triangle_count = model->triangle_count,
                              .part_count = model->part_count,
                              .map_count = model->map_count};
    const mote_model_map *maps = mote_model_maps(model), *const end = maps + model->map_count;
    bool done = mote_put(out, &head, sizeof head);
    for (const mote_model_map *map = maps; done && map < end; map++)
        done = mote_put(out, &(stored_map){map->width, map->height, map->wrap_u, map->wrap_v},
                        sizeof(stored_map));
    done = done && mote_put(out, mote_model_parts(model), model->part_count * sizeof(mote_model_part));
    for (size_t i = 0; done && i < MOTE_COUNT_OF(vertex_layouts); i++)
        done = put_items(out, &vertex_layouts[i], mote_model_vertices(model), model->vertex_count);
    done = done && put_items(out, &triangle_layout, mote_model_indices(model), model->triangle_count);
    for (const mote_model_map *map = maps; done && map < end; map++)
        done = put_items(out, NULL, mote_model_texels(model) + map->first_texel[0],
                         (size_t)map->width * map->height);
    return done;
}

/* Counts the maps' texels into `head`, and gives each its place in `placed`, if that is not NULL. */
static bool place_maps(const mote_unbaking *in, mote_bytes stored, mote_model *head, mote_model_map *placed)
{
    head->texel_count = 0;
    for (uint32_t i = 0; i < head->map_count; i++) {
        stored_map own;
        memcpy(&own, stored.data + i * sizeof own, sizeof own);
        if (own.width - 1 >= MOTE_LARGEST_MAP || own.height - 1 >= MOTE_LARGEST_MAP ||
            MOTE_MAX(own.wrap_u, own.wrap_v) > MOTE_WRAP_MIRROR)
            return mote_damaged(in, "a texture's size or wrapping makes no sense");
        mote_model_map map = {
            .width = own.width, .height = own.height, .wrap_u = own.wrap_u, .wrap_v = own.wrap_v};
        if (!mote_model_place_map(head, &map, in->error))
            return false;
        if (placed)
            placed[i] = map;
    }
    return true;
}

static bool is_sound(const mote_model *model)
{
    bool sound = true;
    uint64_t covered = 0;
    const mote_model_part *parts = mote_model_parts(model);
    for (const mote_model_part *part = parts; part < parts + model->part_count; part++) {
        sound &= part->first_triangle == covered;
        covered += part->triangle_count;
        for (int kind = 0; kind < MOTE_MAP_KINDS; kind++)
            sound &= part->material.maps[kind] >= MOTE_NO_MAP &&
                     part->material.maps[kind] < (int64_t)model->map_count;
    }
    for (size_t i = 0; i < 3 * (size_t)model->triangle_count; i++)
        sound &= mote_model_indices(model)[i] < model->vertex_count;
    for (size_t i = 0; i < 3 * (size_t)model->vertex_count; i++)
        sound &= fabsf(mote_model_vertices(model)[i / 3].position[i % 3]) < 1e18f;
    return sound && covered == model->triangle_count;
}

static bool fill_model(mote_unbaking *in, mote_bytes maps, mote_bytes parts, mote_model *model)
{
    mote_model counted = *model;
    memset(mote_model_vertices(model), 0, (size_t)(mote_model_size(model) - sizeof *model));
    memcpy(mote_model_parts(model), parts.data, parts.size);
    bool done = place_maps(in, maps, &counted, mote_model_maps(model));
    for (size_t i = 0; done && i < MOTE_COUNT_OF(vertex_layouts); i++)
        done = take_items(in, &vertex_layouts[i], mote_model_vertices(model), model->vertex_count);
    done = done && take_items(in, &triangle_layout, mote_model_indices(model), model->triangle_count);
    for (const mote_model_map *map = mote_model_maps(model);
         done && map < mote_model_maps(model) + model->map_count; map++)
        done = take_items(in, NULL, mote_model_texels(model) + map->first_texel[0],
                          (size_t)map->width * map->height);
    return done && (is_sound(model) || mote_damaged(in, "a model's triangles or parts make no sense"));
}

mote_model *mote_take_model(mote_unbaking *in, bool rides, uint64_t memory_limit)
{
    mote_bytes bytes, maps, parts;
    stored_head stored;
    if (!mote_take(in, sizeof stored, &bytes))
        return NULL;
    memcpy(&stored, bytes.data, sizeof stored);
    mote_model head = {.kind = stored.kind,
                       .is_painted = stored.is_painted != 0,
                       .rides = rides,
                       .longest_edge = stored.longest_edge,
                       .vertex_count = stored.vertex_count,
                       .triangle_count = stored.triangle_count,
                       .part_count = stored.part_count,
                       .map_count = stored.map_count};
    const bool is_sensible = head.kind <= MOTE_MODEL_CUT_OUT && head.longest_edge > 0 &&
                             head.triangle_count - 1 < MOTE_MOST_MODEL_TRIANGLES &&
                             head.vertex_count <= 3 * head.triangle_count &&
                             MOTE_MAX(head.part_count, head.map_count) <= MOTE_MOST_MODEL_TRIANGLES;
    if (!(is_sensible || mote_damaged(in, "a model's counts make no sense")) ||
        !mote_take(in, head.map_count * sizeof(stored_map), &maps) ||
        !mote_take(in, head.part_count * sizeof(mote_model_part), &parts) ||
        !place_maps(in, maps, &head, NULL))
        return NULL;
    /* Each block takes some room, so a small file cannot ask for a huge model. */
    const uint64_t blocks =
        ((uint64_t)head.vertex_count + head.triangle_count + head.texel_count / 2) / MOTE_BLOCK_RECORDS;
    if (blocks * MOTE_BLOCK_SMALLEST > in->rest.size && !mote_damaged(in, "a model is larger than its file"))
        return NULL;
    if (!mote_part_fits(in, "model", mote_model_size(&head), memory_limit))
        return NULL;
    mote_model *model = mote_model_create(in->host, &head, in->error);
    if (model && fill_model(in, maps, parts, model)) {
        mote_model_finish(in->host, model);
        return model;
    }
    mote_free(in->host, model);
    return NULL;
}
