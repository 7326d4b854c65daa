#include "base/model.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/parallel.h"

enum { MOST_TEXELS = 1 << 29 };

uint64_t mote_model_size(const mote_model *head)
{
    return sizeof *head + (uint64_t)head->vertex_count * sizeof(mote_model_vertex) +
           (uint64_t)mote_model_binding_words(head) * sizeof(uint32_t) +
           (uint64_t)head->triangle_count * 3 * sizeof(uint32_t) +
           (uint64_t)head->part_count * sizeof(mote_model_part) +
           (uint64_t)head->map_count * sizeof(mote_model_map) +
           (uint64_t)head->texel_count * sizeof(uint32_t);
}

mote_model *mote_model_create(const mote_host *host, const mote_model *head, mote_error *error)
{
    mote_model *model = mote_alloc(host, (size_t)(mote_model_size(head) / 4), 4, error);
    if (model)
        *model = *head;
    return model;
}

bool mote_model_place_map(mote_model *head, mote_model_map *map, mote_error *error)
{
    if (head->texel_count > MOST_TEXELS)
        return mote_fail(error, MOTE_ERROR_LIMIT, "its textures come to more than 2 GB");
    map->level_count = 0;
    for (uint32_t level = 0; MOTE_MAX(map->width, map->height) >> level; level++) {
        map->first_texel[map->level_count++] = head->texel_count;
        head->texel_count += mote_map_side(map->width, level) * mote_map_side(map->height, level);
    }
    return true;
}

typedef struct shrinking {
    const uint32_t *from;
    uint32_t *to;
    uint32_t from_width, from_height, width, height;
} shrinking;

/* How much of old texel `old` lies in new texel `at`, in units that make an old one `side` long. */
static uint32_t overlap(uint32_t old, uint32_t at, uint32_t old_side, uint32_t side)
{
    return MOTE_MIN((old + 1) * side, (at + 1) * old_side) - MOTE_MAX(old * side, at * old_side);
}

static void shrink_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const shrinking job = *(const shrinking *)context;
    const float share = 1 / ((float)job.from_width * (float)job.from_height);
    for (uint32_t y = (uint32_t)begin; y < end; y++)
        for (uint32_t x = 0; x < job.width; x++) {
            float sums[4] = {0};
            for (uint32_t j = y * job.from_height / job.height; j * job.height < (y + 1) * job.from_height;
                 j++)
                for (uint32_t i = x * job.from_width / job.width; i * job.width < (x + 1) * job.from_width;
                     i++) {
                    const uint32_t texel = job.from[(size_t)j * job.from_width + i];
                    const float weight = (float)(overlap(i, x, job.from_width, job.width) *
                                                 overlap(j, y, job.from_height, job.height));
                    for (int k = 0; k < 4; k++)
                        sums[k] += weight * (float)(texel >> 8 * k & 255);
                }
            uint32_t texel = 0;
            for (int k = 0; k < 4; k++)
                texel |= (uint32_t)(sums[k] * share + 0.5f) << 8 * k;
            job.to[(size_t)y * job.width + x] = texel;
        }
}

void mote_shrink_texels(const mote_host *host, const uint32_t *from, uint32_t from_width,
                        uint32_t from_height, uint32_t *to, uint32_t width, uint32_t height)
{
    mote_parallel_for(host, height, 32, shrink_rows,
                      &(shrinking){from, to, from_width, from_height, width, height});
}

void mote_model_finish(const mote_host *host, mote_model *model)
{
    uint32_t *texels = mote_model_texels(model);
    const mote_model_map *maps = mote_model_maps(model);
    for (const mote_model_map *map = maps; map < maps + model->map_count; map++)
        for (uint32_t level = 1; level < map->level_count; level++)
            mote_shrink_texels(host, texels + map->first_texel[level - 1],
                               mote_map_side(map->width, level - 1), mote_map_side(map->height, level - 1),
                               texels + map->first_texel[level], mote_map_side(map->width, level),
                               mote_map_side(map->height, level));
    const uint32_t *words = (const uint32_t *)(model + 1);
    model->content = mote_digest(host, words, (size_t)(texels + model->texel_count - words),
                                 model->kind + 4 * model->is_painted);
}
