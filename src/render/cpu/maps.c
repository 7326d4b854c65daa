#include "render/cpu/maps.h"

#include "base/parallel.h"
#include <string.h>

enum { CASTERS_A_TASK = 8 * MOTE_BATCH, ROWS_A_TASK = 8 };
static const mote_box nothing = {INT32_MAX, INT32_MAX, 0, 0};

static bool fit_maps(const mote_host *host, const Maps *plan, mote_cpu_maps *maps, mote_error *error)
{
    const uint32_t width = mote_maps_width(plan), height = mote_maps_height(plan);
    if (width <= maps->stride && height <= maps->rows)
        return true;
    mote_arena_free(&maps->arena);
    /* With some to spare, since the view's map changes as the camera moves. */
    const uint32_t stride = (MOTE_MAX(width, maps->stride) * 9 / 8 + 16) / 16 * 16,
                   rows = MOTE_MAX(height, maps->rows) * 9 / 8 + 1;
    const size_t texels = (size_t)stride * rows;
    *maps =
        (mote_cpu_maps){.arena.host = host,
                        .layer_count = MOTE_CLAMP(host->jobs.workers, 1, (uint32_t)MOTE_MOST_CELL_LAYERS)};
    for (uint32_t i = 0; i < maps->layer_count; i++)
        if (!(maps->layers[i].cells = mote_arena_zero(&maps->arena, texels, 4 * sizeof(uint16_t), error)))
            return false;
    if (!(maps->merged = mote_arena_zero(&maps->arena, texels, 4 * sizeof(uint16_t), error)) ||
        !(maps->gathered = mote_arena_alloc(&maps->arena, texels, sizeof(vec4), error)) ||
        !(maps->widened = mote_arena_alloc(&maps->arena, texels, sizeof(vec4), error)) ||
        !(maps->texels = mote_arena_zero(&maps->arena, texels, sizeof(vec4), error)))
        return false;
    maps->stride = stride;
    maps->rows = rows;
    return true;
}

typedef struct casting {
    const mote_host *host;
    const mote_draw *draw;
    mote_cpu_maps *maps;
} casting;

static void cast_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    const casting *job = context;
    for (; begin < end; begin += MOTE_BATCH)
        MOTE_PICK_KERNEL(job->host, mote_cast_batch)
    (job->host, job->draw, begin, MOTE_MIN(end - begin, (size_t)MOTE_BATCH), 2 * (size_t)job->maps->stride,
     &job->maps->layers[worker]);
}

static void cast_all(const mote_host *host, const mote_frame *frame, mote_cpu_maps *maps)
{
    mote_host few = *host;
    few.jobs.workers = maps->layer_count;
    for (uint32_t i = 0; i < maps->layer_count; i++)
        for (int map = 0; map < MAP_COUNT; map++)
            maps->layers[i].marked[map] = nothing;
    const mote_frame instant = mote_casting_frame(frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);)
        mote_parallel_for(&few, mote_caster_count(&draw), CASTERS_A_TASK, cast_range,
                          &(casting){host, &draw, maps});
}

/* In texels. */
static mote_box marked_in(const mote_cpu_maps *maps, int map)
{
    mote_box all = nothing;
    for (uint32_t i = 0; i < maps->layer_count; i++) {
        const mote_box cells = maps->layers[i].marked[map];
        all = (mote_box){MOTE_MIN(all.left, (cells.left - 1) / 2), MOTE_MIN(all.top, (cells.top - 1) / 2),
                         MOTE_MAX(all.right, (cells.right + 1) / 2),
                         MOTE_MAX(all.bottom, (cells.bottom + 1) / 2)};
    }
    return all.right > 0 ? all : (mote_box){0};
}

static mote_box grown(mote_box box, int32_t across, int32_t down)
{
    return box.right ? (mote_box){box.left - across, box.top - down, box.right + across, box.bottom + down}
                     : box;
}

typedef struct filtering {
    const mote_cpu_maps *maps;
    const Maps *plan;
    mote_map_pass *pass;
    mote_box boxes[MAP_COUNT];
} filtering;

static void filter_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const filtering *job = context;
    for (int map = 0; map < MAP_COUNT; map++) {
        const mote_box box = job->boxes[map];
        for (int y = MOTE_MAX((int)begin, box.top); y < MOTE_MIN((int)end, box.bottom); y++)
            job->pass(job->maps, job->plan, map, y, box.left, box.right);
    }
}

/* Over what was marked, and so many of the filter's reaches round it. */
static void filter(const mote_host *host, filtering *job, mote_map_pass *pass, int across, int down, int more)
{
    job->pass = pass;
    for (int map = 0; map < MAP_COUNT; map++)
        job->boxes[map] = grown(marked_in(job->maps, map), across * filter_reach(map) + more,
                                down * filter_reach(map) + more);
    mote_parallel_for(host, mote_maps_height(job->plan), ROWS_A_TASK, filter_rows, job);
}

bool mote_cpu_make_maps(const mote_host *host, const mote_frame *frame, mote_cpu_maps *maps,
                        mote_error *error)
{
    if (!fit_maps(host, &frame->maps, maps, error))
        return false;
    for (const mote_box *old = maps->filled; old < maps->filled + MAP_COUNT; old++)
        for (int32_t y = old->top; y < old->bottom; y++)
            memset(maps->texels + (size_t)y * maps->stride + old->left, 0,
                   (size_t)(old->right - old->left) * sizeof(vec4));
    cast_all(host, frame, maps);
    const mote_map_passes *passes = MOTE_PICK_KERNEL(host, mote_map_filters);
    filtering job = {.maps = maps, .plan = &frame->maps};
    filter(host, &job, passes->merge, 2, 2, 1);
    filter(host, &job, passes->across, 1, 2, 0);
    filter(host, &job, passes->down, 1, 1, 0);
    memcpy(maps->filled, job.boxes, sizeof maps->filled);
    return true;
}
