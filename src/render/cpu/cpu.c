#include <motefx/cpu.h>

#include "base/error.h"
#include "render/cpu/deep.h"
#include "render/cpu/models.h"
#include "render/cpu/strips.h"
#include <string.h>

/* Beyond this, more threads still resolve the picture but no longer draw particles. */
#define LAYERS_BUDGET ((uint64_t)1 << 30)
enum { FEWEST_LAYERS = 2 };

struct mote_cpu {
    mote_host host;
    mote_arena arena;
    mote_canvas canvas;
    mote_strips strips;
    mote_model_scratch models;
    bool has_nearest, has_drawn, kept_background;
    vec4 last_background;
};

mote_cpu *mote_cpu_create(const mote_host *host, mote_error *error)
{
    const mote_host chosen = host ? *host : mote_host_defaults();
    mote_cpu *cpu = mote_alloc_zero(&chosen, 1, sizeof *cpu, error);
    if (cpu) {
        cpu->host = chosen;
        cpu->arena.host = cpu->canvas.maps.arena.host = &cpu->host;
    }
    return cpu;
}

void mote_cpu_destroy(mote_cpu *cpu)
{
    if (cpu) {
        mote_arena_free(&cpu->arena);
        mote_arena_free(&cpu->canvas.maps.arena);
        mote_free(&cpu->host, cpu->models.block);
        mote_strips_free(&cpu->host, &cpu->strips);
        mote_free(&cpu->host, cpu);
    }
}

static size_t layer_rows(const mote_canvas *canvas)
{
    return canvas->tiles_down * MOTE_TILE_HEIGHT + 2 * MOTE_MARGIN;
}

static void clear_nearest_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_canvas *canvas = context;
    for (const mote_layer *layer = canvas->layers; layer < canvas->layers + canvas->layer_count; layer++)
        for (size_t i = begin * canvas->stride; layer->nearest && i < end * canvas->stride; i++)
            layer->nearest[i] = MOTE_FAR;
}

static bool allocate_canvas(mote_cpu *cpu, uint32_t bloom_shift, mote_error *error)
{
    mote_canvas *canvas = &cpu->canvas;
    mote_arena *arena = &cpu->arena;
    const size_t tiles = (size_t)canvas->tiles_across * canvas->tiles_down,
                 pixels = canvas->stride * layer_rows(canvas);
    const uint64_t affordable = MOTE_MAX(LAYERS_BUDGET / sizeof(mote_sum) / pixels, FEWEST_LAYERS);
    canvas->slice_size = pixels;
    canvas->layer_count = (uint32_t)MOTE_CLAMP(cpu->host.jobs.workers, 1, affordable);
    if (!(canvas->layers = mote_arena_zero(arena, canvas->layer_count, sizeof *canvas->layers, error)) ||
        !(canvas->light = mote_arena_alloc(arena, tiles, sizeof *canvas->light, error)) ||
        !(canvas->painted = mote_arena_zero(arena, tiles, 1, error)))
        return false;
    for (mote_layer *layer = canvas->layers; layer < canvas->layers + canvas->layer_count; layer++) {
        if (!(layer->sums =
                  mote_arena_alloc(arena, pixels, canvas->slice_count * sizeof *layer->sums, error)) ||
            !(layer->summed = mote_arena_zero(arena, tiles, 3, error)) ||
            (cpu->has_nearest && !(layer->nearest = mote_arena_alloc(arena, pixels, sizeof(float), error))))
            return false;
        layer->occluded = layer->summed + tiles;
        layer->zeroed = layer->occluded + tiles;
    }
    for (uint32_t level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        const uint32_t width = mote_bloom_side(canvas->width, bloom_shift + level);
        const uint32_t height = mote_bloom_side(canvas->height, bloom_shift + level);
        vec4 *texels = mote_arena_alloc(arena, 2 * (size_t)width * height, sizeof *texels, error);
        if (!texels)
            return false;
        canvas->halved[level] = (mote_bloom_level){texels, (int)width, (int)height};
        canvas->spread[level] = (mote_bloom_level){texels + (size_t)width * height, (int)width, (int)height};
    }
    mote_parallel_for(&cpu->host, layer_rows(canvas), 128, clear_nearest_rows, canvas);
    return true;
}

static bool fit_canvas(mote_cpu *cpu, const mote_frame *frame, mote_error *error)
{
    const uint32_t width = frame->view->width, height = frame->view->height;
    const uint32_t slices = frame->resolve == AS_MATTER ? MOTE_SLICES : 1;
    if (cpu->canvas.width == width && cpu->canvas.height == height && cpu->canvas.slice_count >= slices &&
        (cpu->has_nearest || !frame->has_solids))
        return true;
    mote_arena_free(&cpu->arena);
    cpu->has_nearest = frame->has_solids;
    cpu->has_drawn = false;
    cpu->canvas = (mote_canvas){.width = width,
                                .height = height,
                                .slice_count = slices,
                                .maps = cpu->canvas.maps,
                                .tiles_across = (width + MOTE_TILE_WIDTH - 1) / MOTE_TILE_WIDTH,
                                .tiles_down = (height + MOTE_TILE_HEIGHT - 1) / MOTE_TILE_HEIGHT};
    /* An odd number of cache lines, so that the rows of a tile do not compete for cache sets. */
    cpu->canvas.stride = cpu->canvas.tiles_across * MOTE_TILE_WIDTH + 3 * MOTE_MARGIN;
    if (allocate_canvas(cpu, frame->bloom.shift, error))
        return true;
    cpu->canvas.width = 0;
    return false;
}

static bool draw_models(mote_cpu *cpu, const mote_frame *frame, mote_error *error)
{
    mote_canvas *canvas = &cpu->canvas;
    mote_model_layer *layer = &canvas->model;
    if (!layer->drawn &&
        !((layer->light = mote_arena_zero(&cpu->arena, canvas->slice_size, sizeof(mote_sum), error)) &&
          (layer->nearness = mote_arena_zero(&cpu->arena, canvas->slice_size, sizeof(float), error)) &&
          (layer->drawn = mote_arena_zero(&cpu->arena, canvas->tiles_across, canvas->tiles_down, error))))
        return false;
    return mote_cpu_draw_models(&cpu->host, frame, canvas, &cpu->models, error);
}

typedef struct drawing {
    const mote_cpu *cpu;
    mote_pass pass;
} drawing;

/* The stages read in bursts, between which the processor's own prefetching loses the thread. */
static void fetch_ahead(const mote_pose *pose, size_t first, mote_stage_set stages)
{
    enum { LINE = 16 };
    for (size_t i = first; i < first + MOTE_BATCH && first < pose->count; i += LINE) {
        __builtin_prefetch(pose->places + 2 * i);
        __builtin_prefetch(pose->places + 2 * i + LINE);
        if (stages & MOTE_STAGE(surface))
            __builtin_prefetch(pose->details + i);
    }
}

static void draw_run(void *context, const mote_strip *strip, uint32_t item, uint32_t worker)
{
    const drawing *job = context;
    const mote_host *host = &job->cpu->host;
    const mote_canvas *canvas = &job->cpu->canvas;
    const mote_run *run = &strip->runs[item];
    const mote_moment *moment = &run->draw->moment;
    if (run->draw->only_casts || (job->pass == MOTE_PASS_NEAREST && !run->draw->occludes))
        return;
    const mote_stage_set stages =
        job->pass == MOTE_PASS_NEAREST ? mote_depth_stages(moment->stages) : moment->stages;
    mote_batch batch;
    mote_moment_bind(moment, &batch);
    batch.context = canvas;
    const mote_stage_set placing = stages & MOTE_STAGE(hide) ? stages & (2 * MOTE_STAGE(hide) - 1) : stages;
    const mote_stage_set tail = mote_tail_stages(stages);
    for (batch.first = run->begin; batch.first < run->end; batch.first += MOTE_BATCH) {
        if (tail) {
            MOTE_PICK_KERNEL(host, mote_move_batch)(&batch, &moment->uniforms, tail);
            MOTE_PICK_KERNEL(host, mote_shade_batch)(&batch, &moment->uniforms, tail);
        }
        MOTE_PICK_KERNEL(host, mote_move_batch)(&batch, &moment->uniforms, stages);
        fetch_ahead(moment->from, batch.first + MOTE_BATCH, stages);
        MOTE_PICK_KERNEL(host, mote_shade_batch)(&batch, &moment->uniforms, placing);
        fetch_ahead(moment->to, batch.first + MOTE_BATCH, stages);
        if (placing != stages) {
            /* Neighbours in memory are mostly hidden together, and then need no light. */
            if (!MOTE_PICK_KERNEL(host, mote_batch_shows)(&batch))
                continue;
            MOTE_PICK_KERNEL(host, mote_shade_batch)(&batch, &moment->uniforms, stages & ~placing);
        }
        MOTE_PICK_KERNEL(host, mote_deposit_batch)
        (canvas, &canvas->layers[worker], run->draw, job->pass, &batch,
         MOTE_MIN(run->end - batch.first, (size_t)MOTE_BATCH));
    }
}

static void draw_all(mote_cpu *cpu, mote_pass pass)
{
    mote_strips_run(&cpu->host, &cpu->strips, cpu->canvas.layer_count, 0, draw_run, &(drawing){cpu, pass});
}

typedef struct tiling {
    mote_tile_pass *pass;
    const mote_resolving *resolving;
} tiling;

static void pass_over_row(void *context, const mote_strip *strip, uint32_t row, uint32_t worker)
{
    (void)worker;
    const tiling *job = context;
    const size_t start = (size_t)row * job->resolving->canvas->tiles_across;
    job->pass(job->resolving, start + strip->first_column, start + strip->end_column);
}

static void pass_over_tiles(mote_cpu *cpu, mote_tile_pass *pass, const mote_resolving *resolving)
{
    mote_strips_run(&cpu->host, &cpu->strips, cpu->host.jobs.workers, cpu->canvas.tiles_down, pass_over_row,
                    &(tiling){pass, resolving});
}

bool mote_cpu_draw_observed(mote_cpu *cpu, const mote_scene *scene, const mote_view *view,
                            const mote_pixels *pixels, mote_row_observer *observer, const void *context,
                            mote_error *error)
{
    mote_frame frame;
    if (!mote_frame_begin(scene, view, &frame, error))
        return false;
    if (!cpu || !pixels || !pixels->rgba || (pixels->stride && pixels->stride < 4 * (size_t)view->width))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "drawing needs a renderer, and pixels with room for the view");
    if (!fit_canvas(cpu, &frame, error) ||
        !mote_strips_plan(&cpu->host, &cpu->strips, &frame, &cpu->canvas, error) ||
        (frame.resolve == AS_MATTER && !mote_cpu_make_maps(&cpu->host, &frame, &cpu->canvas.maps, error)) ||
        (frame.has_models && !draw_models(cpu, &frame, error)))
        return false;

    const mote_host *host = &cpu->host;
    const mote_tile_passes *passes = MOTE_PICK_KERNEL(host, mote_tiles);
    const vec4 now = frame.finish.background, last = cpu->last_background;
    mote_resolving job = {&cpu->canvas,
                          &frame,
                          pixels->rgba,
                          pixels->stride ? pixels->stride : 4 * (size_t)view->width,
                          pixels->hold_last_frame && cpu->has_drawn && now.x == last.x && now.y == last.y &&
                              now.z == last.z && now.w == last.w,
                          observer,
                          context};
    if (frame.has_solids) {
        pass_over_tiles(cpu, passes->clear_nearest, &job);
        draw_all(cpu, MOTE_PASS_NEAREST);
        pass_over_tiles(cpu, passes->merge_nearest, &job);
    }
    draw_all(cpu, frame.has_solids ? MOTE_PASS_SUM_UNHIDDEN : MOTE_PASS_SUM);
    pass_over_tiles(cpu, passes->gather, &job);
    if (frame.bloom.blooms) {
        mote_spread_bloom(host, &cpu->canvas, &frame.bloom);
        pass_over_tiles(cpu, passes->finish, &job);
    }
    cpu->has_drawn = !observer;
    cpu->kept_background = job.background_stands;
    cpu->last_background = now;
    return true;
}

bool mote_cpu_draw(mote_cpu *cpu, const mote_scene *scene, const mote_view *view, const mote_pixels *pixels,
                   mote_error *error)
{
    return mote_cpu_draw_observed(cpu, scene, view, pixels, NULL, NULL, error);
}

const mote_host *mote_cpu_host(const mote_cpu *cpu)
{
    return &cpu->host;
}

void mote_cpu_widen_to_painted(const mote_cpu *cpu, uint32_t box[4])
{
    const mote_canvas *canvas = &cpu->canvas;
    const uint8_t *painted = canvas->painted;
    for (uint32_t y = 0; y < canvas->height; y += MOTE_TILE_HEIGHT)
        for (uint32_t x = 0; x < canvas->width; x += MOTE_TILE_WIDTH)
            if (*painted++ || !cpu->kept_background) {
                box[0] = MOTE_MIN(box[0], x);
                box[1] = MOTE_MIN(box[1], y);
                box[2] = MOTE_MAX(box[2], MOTE_MIN(x + MOTE_TILE_WIDTH, canvas->width));
                box[3] = MOTE_MAX(box[3], MOTE_MIN(y + MOTE_TILE_HEIGHT, canvas->height));
            }
}
