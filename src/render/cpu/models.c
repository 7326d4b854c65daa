#include "render/cpu/models.h"

#include "base/error.h"
#include "moment/front.h"
#include <string.h>

enum { VERTICES_A_TASK = 4096, GROUPS_A_TASK = 64, CACHE_LINE = 64 };

/* Hands out a block in pieces. With no block, only adds up their sizes. */
typedef struct parting {
    char *block;
    uint64_t used;
} parting;

static void *take(parting *from, uint64_t count, size_t size)
{
    void *piece = from->block ? from->block + from->used : NULL;
    from->used += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return piece;
}

typedef struct modelling {
    const mote_host *host;
    const mote_canvas *canvas;
    mote_seen_model *seen;
    size_t seen_count;
    uint64_t triangle_count;
    mote_samples *samples; /* for each worker */
} modelling;

static uint32_t group_count(const mote_model *model)
{
    return (model->triangle_count + MOTE_TRIANGLES_A_GROUP - 1) / MOTE_TRIANGLES_A_GROUP;
}

static void lay_out(const mote_frame *frame, parting *memory, modelling *job)
{
    const uint32_t workers = MOTE_MAX(job->host->jobs.workers, 1);
    const int32_t quads_across = (int32_t)job->canvas->tiles_across * MOTE_TILE_WIDTH / 2;
    const size_t samples = (size_t)quads_across * (MOTE_TILE_HEIGHT / 2) * MOTE_QUAD;
    job->samples = take(memory, workers, sizeof *job->samples);
    for (uint32_t i = 0; i < workers; i++) {
        const mote_samples own = {take(memory, samples, sizeof(float)),
                                  take(memory, samples, sizeof(uint32_t)), quads_across, 0, 0};
        if (job->samples)
            job->samples[i] = own;
    }
    job->seen = take(memory, 2 * frame->most_draws, sizeof *job->seen);
    job->seen_count = 0;
    job->triangle_count = 0;
    const mote_frame instant = mote_casting_frame(frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);)
        for (int end = 0; end < 2; end++) {
            const mote_model *model = mote_model_at_end(&draw, end);
            if (!model)
                continue;
            const mote_seen_model seen = {
                .draw = draw,
                .model = model,
                .first_number = (uint32_t)job->triangle_count,
                .vertices = model->rides ? take(memory, model->vertex_count, sizeof(mote_model_vertex))
                                         : mote_model_vertices(model),
                .host = job->host,
                .corners = take(memory, model->vertex_count, sizeof(mote_corner)),
                .standing = take(memory, model->vertex_count, sizeof(float)),
                .doubt = mote_front_doubt(&draw.moment.uniforms.model.front, model->longest_edge) *
                         draw.moment.uniforms.spread * draw.moment.uniforms.longest,
                .triangle_bands = take(memory, model->triangle_count, sizeof(mote_bands)),
                .group_bands = take(memory, group_count(model), sizeof(mote_bands))};
            if (job->seen)
                job->seen[job->seen_count] = seen;
            job->seen_count++;
            job->triangle_count += model->triangle_count;
        }
}

static void forget_last_frame(const mote_canvas *canvas, size_t band)
{
    uint8_t *marks = canvas->model.drawn + band * canvas->tiles_across;
    for (size_t column = 0; column < canvas->tiles_across; column++) {
        for (size_t y = 0; y < MOTE_TILE_HEIGHT && marks[column]; y++)
            memset(canvas->model.nearness +
                       mote_pixel_index(canvas, column * MOTE_TILE_WIDTH, band * MOTE_TILE_HEIGHT + y),
                   0, sizeof(float[MOTE_TILE_WIDTH]));
        marks[column] = 0;
    }
}

static void draw_bands(void *context, size_t begin, size_t end, uint32_t worker)
{
    const modelling *job = context;
    mote_samples samples = job->samples[worker];
    for (size_t band = begin; band < end; band++) {
        forget_last_frame(job->canvas, band);
        samples.left = samples.right = 0;
        for (size_t i = 0; i < job->seen_count; i++)
            MOTE_PICK_KERNEL(job->host, mote_raster)->find_triangles(&job->seen[i], (uint32_t)band, &samples);
        /* The pointer is in pixels, and so the same for every model. */
        if (job->seen_count && job->seen->draw.moment.stages & MOTE_STAGE(push))
            MOTE_PICK_KERNEL(job->host, mote_raster)
                ->open_for_pointer(&job->seen->draw.moment.uniforms, (uint32_t)band, &samples);
        MOTE_PICK_KERNEL(job->host, mote_light_band)
        (job->host, job->canvas, job->seen, job->seen_count, (uint32_t)band, &samples);
    }
}

bool mote_cpu_draw_models(const mote_host *host, const mote_frame *frame, const mote_canvas *canvas,
                          mote_model_scratch *scratch, mote_error *error)
{
    modelling job = {.host = host, .canvas = canvas};
    parting needed = {0};
    lay_out(frame, &needed, &job);
    if (job.triangle_count >= MOTE_NO_TRIANGLE)
        return mote_fail(error, MOTE_ERROR_LIMIT,
                         "at_rest=source draws up to 4 billion triangles in a frame");
    if (needed.used > scratch->size) {
        mote_free(host, scratch->block);
        scratch->block = mote_alloc(host, (size_t)(needed.used / CACHE_LINE), CACHE_LINE, error);
        scratch->size = scratch->block ? (size_t)needed.used : 0;
        if (!scratch->block)
            return false;
    }
    lay_out(frame, &(parting){.block = scratch->block}, &job);
    const mote_model_kernels *kernels = MOTE_PICK_KERNEL(host, mote_raster);
    for (mote_seen_model *seen = job.seen; seen < job.seen + job.seen_count; seen++) {
        mote_parallel_for(host, seen->model->vertex_count, VERTICES_A_TASK, kernels->place_vertices, seen);
        mote_parallel_for(host, group_count(seen->model), GROUPS_A_TASK, kernels->sort_triangles, seen);
    }
    mote_parallel_for(host, canvas->tiles_down, 1, draw_bands, &job);
    return true;
}
