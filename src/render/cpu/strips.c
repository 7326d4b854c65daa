#include "render/cpu/strips.h"

enum { RUNS_A_STRIP = 96, MOST_COLUMNS = MOTE_LARGEST_SIDE / MOTE_TILE_WIDTH };

static uint32_t guess_column(const mote_draw *draw, size_t index, const mote_canvas *canvas)
{
    const mote_moment *moment = &draw->moment;
    const Uniforms *u = &moment->uniforms;
    const vec3 p = mix3(mote_pose_position(moment->from, &u->from, index),
                        mote_pose_position(moment->to, &u->to, index), moment->fraction);
    const float x = dot(vec3(u->row_x.x, u->row_x.y, u->row_x.z), p) + u->row_x.w;
    const float depth = dot(vec3(u->row_w.x, u->row_w.y, u->row_w.z), p) + u->row_w.w;
    const float column = x / MOTE_MAX(depth, u->near) / MOTE_TILE_WIDTH;
    return (uint32_t)MOTE_CLAMP(column, 0, (float)canvas->tiles_across - 1);
}

static size_t list_runs(const mote_frame *frame, const mote_canvas *canvas, mote_draw *draws, mote_run *runs,
                        size_t wanted)
{
    const size_t length = mote_padded((size_t)(1.01 * frame->particle_count / (double)wanted) + 1);
    size_t count = 0;
    for (mote_draw draw = {0}; mote_frame_next(frame, &draw); draws++) {
        *draws = draw;
        const size_t particles = draw.moment.from->count;
        /* A draw can fade in between exposures, and so be missing from the frame's count. */
        const size_t step =
            MOTE_MAX(length, mote_padded(particles / (wanted > count ? wanted - count : 1) + 1));
        for (size_t begin = 0; begin < particles; begin += step) {
            const size_t end = MOTE_MIN(begin + step, particles);
            runs[count++] = (mote_run){draws, begin, end, guess_column(draws, (begin + end) / 2, canvas)};
        }
    }
    return count;
}

static void sort_by_column(const mote_run *runs, size_t count, mote_run *sorted)
{
    uint32_t starts[MOST_COLUMNS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[runs[i].column + 1]++;
    for (size_t column = 1; column < MOST_COLUMNS; column++)
        starts[column] += starts[column - 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[runs[i].column]++] = runs[i];
}

bool mote_strips_plan(const mote_host *host, mote_strips *strips, const mote_frame *frame,
                      const mote_canvas *canvas, mote_error *error)
{
    strips->count = canvas->layer_count;
    const size_t wanted = (size_t)strips->count * RUNS_A_STRIP, most_runs = wanted + frame->most_draws;
    const size_t size = strips->count * sizeof(mote_strip) + frame->most_draws * sizeof(mote_draw) +
                        2 * most_runs * sizeof(mote_run);
    if (size > strips->size) {
        mote_free(host, strips->strips);
        strips->strips = mote_alloc(host, 1, size, error);
        strips->size = strips->strips ? size : 0;
        if (!strips->strips)
            return false;
    }
    mote_draw *draws = (mote_draw *)(strips->strips + strips->count);
    mote_run *runs = (mote_run *)(draws + frame->most_draws), *sorted = runs + most_runs;
    const size_t count = list_runs(frame, canvas, draws, runs, wanted);
    sort_by_column(runs, count, sorted);
    for (size_t i = 0; i < strips->count; i++) {
        const size_t first = i * count / strips->count, end = (i + 1) * count / strips->count;
        mote_strip *strip = &strips->strips[i];
        strip->runs = sorted + first;
        strip->run_count = (uint32_t)(end - first);
        strip->first_column = i ? strip[-1].end_column : 0;
        strip->end_column = end < count ? sorted[end].column : canvas->tiles_across;
    }
    return true;
}

void mote_strips_free(const mote_host *host, mote_strips *strips)
{
    mote_free(host, strips->strips);
    *strips = (mote_strips){0};
}

typedef struct sharing {
    const mote_strips *strips;
    uint32_t rows;
    mote_strip_task *task;
    void *context;
} sharing;

static void take_items(void *context, uint32_t worker)
{
    const sharing *job = context;
    for (uint32_t i = 0; i < job->strips->count; i++) {
        const uint32_t index = (worker + i) % job->strips->count;
        mote_strip *strip = &job->strips->strips[index];
        const uint32_t items = job->rows ? job->rows : strip->run_count;
        /* Every other strip is walked backwards, so that what is left over lies by a neighbour. */
        for (uint32_t item;
             (item = atomic_fetch_add_explicit(&strip->taken, 1, memory_order_relaxed)) < items;)
            job->task(job->context, strip, index % 2 && !job->rows ? items - 1 - item : item, worker);
    }
}

void mote_strips_run(const mote_host *host, const mote_strips *strips, uint32_t workers, uint32_t rows,
                     mote_strip_task *task, void *context)
{
    sharing job = {strips, rows, task, context};
    for (uint32_t i = 0; i < strips->count; i++)
        atomic_init(&strips->strips[i].taken, 0);
    if (workers > 1)
        host->jobs.run(host->jobs.user, take_items, &job, workers);
    else
        take_items(&job, 0);
}
