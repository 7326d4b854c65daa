/* The depth and motion of the nearest particle at each pixel. A drawn model's own particles stand in for it.
 */
#include "render/cpu/deep.h"
#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* Motion is measured over this share of a frame, so that a loop's last frame does not see its first. */
#define MEASURED_SHARE 0.0625f
/* Of the weight that the draw's particles have at most. */
#define FAINTEST 0.1f
/* A particle covers the nearest pixel's centre at least. */
#define LEAST_RADIUS 0.71f
/* Motion is stored in sixteenths of a pixel. */
enum { MOTION_STEPS = 16, MOTION_ZERO = 32768 };
#define NOTHING UINT64_MAX

/* A pixel is its depth's bits, then its motion, so the least is the nearest whichever thread comes first. */
typedef _Atomic uint64_t nearest;

typedef struct marking {
    const mote_host *host;
    const mote_view *view;
    const mote_moment *now, *soon;
    nearest *pixels;
} marking;

static void project_batch(const mote_host *host, const mote_moment *moment, mote_batch *batch)
{
    const mote_stage_set stages = mote_depth_stages(moment->stages) & (2 * MOTE_STAGE(grow) - 1);
    mote_moment_bind(moment, batch);
    MOTE_PICK_KERNEL(host, mote_move_batch)(batch, &moment->uniforms, stages);
    MOTE_PICK_KERNEL(host, mote_shade_batch)(batch, &moment->uniforms, stages);
}

static uint64_t stored_motion(float pixels)
{
    const float steps = pixels * (MOTION_STEPS / MEASURED_SHARE) + MOTION_ZERO + 0.5f;
    return steps > 0 ? (uint64_t)MOTE_MIN(steps, 65535) : 0;
}

static void mark_disc(const marking *job, float x, float y, float radius, uint64_t value)
{
    const float width = (float)job->view->width, height = (float)job->view->height;
    if (!(x + radius > 0 && y + radius > 0 && x - radius < width && y - radius < height))
        return;
    const size_t right = (size_t)fminf(x + radius + 1, width), bottom = (size_t)fminf(y + radius + 1, height);
    for (size_t row = (size_t)fmaxf(y - radius, 0); row < bottom; row++)
        for (size_t column = (size_t)fmaxf(x - radius, 0); column < right; column++) {
            const float across = (float)column + 0.5f - x, down = (float)row + 0.5f - y;
            nearest *pixel = &job->pixels[row * job->view->width + column];
            uint64_t old = atomic_load_explicit(pixel, memory_order_relaxed);
            while (value < old && across * across + down * down <= radius * radius &&
                   !atomic_compare_exchange_weak(pixel, &old, value))
                continue;
        }
}

static void mark_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const marking *job = context;
    const Uniforms *u = &job->now->uniforms;
    const float faintest = FAINTEST * fmaxf(u->from.weight, u->to.weight);
    mote_batch batch = {0};
    float later[2][MOTE_BATCH];
    for (batch.first = begin; batch.first < end; batch.first += MOTE_BATCH) {
        project_batch(job->host, job->soon, &batch);
        memcpy(later[0], batch.x, sizeof batch.x);
        memcpy(later[1], batch.y, sizeof batch.y);
        project_batch(job->host, job->now, &batch);
        for (size_t i = 0; i < MOTE_MIN(end - batch.first, (size_t)MOTE_BATCH); i++) {
            uint32_t depth;
            memcpy(&depth, &batch.depth[i], sizeof depth);
            if (batch.weight[i] > faintest)
                mark_disc(job, batch.x[i], batch.y[i],
                          MOTE_CLAMP(batch.size[i], LEAST_RADIUS, u->picture_height),
                          (uint64_t)depth << 32 | stored_motion(later[0][i] - batch.x[i]) << 16 |
                              stored_motion(batch.y[i] - later[1][i]));
        }
    }
}

static void unpack_pixels(const marking *job, const mote_deep_pixels *out)
{
    for (size_t i = 0; i < (size_t)job->view->width * job->view->height; i++) {
        const uint64_t pixel = job->pixels[i];
        const uint32_t depth = (uint32_t)(pixel >> 32);
        if (out->depth && pixel != NOTHING)
            memcpy(out->depth + i, &depth, sizeof depth);
        else if (out->depth)
            out->depth[i] = MOTE_NO_DEPTH;
        for (int k = 0; k < 2 && out->motion; k++)
            out->motion[2 * i + k] =
                pixel == NOTHING
                    ? 0
                    : (float)((int)(pixel >> (16 - 16 * k) & 65535) - MOTION_ZERO) / MOTION_STEPS;
    }
}

static bool is_before(const mote_draw *a, const mote_draw *b)
{
    return a->body != b->body             ? a->body < b->body
           : a->placement != b->placement ? a->placement < b->placement
           : a->mirrored != b->mirrored   ? a->mirrored < b->mirrored
           : a->sheds != b->sheds         ? a->sheds < b->sheds
                                          : a->generation < b->generation;
}

bool mote_draw_passes(const mote_host *host, const mote_scene *scene, const mote_view *view,
                      const mote_deep_pixels *out, mote_error *error)
{
    mote_view later = *view;
    later.time += out->motion ? out->frame_seconds * MEASURED_SHARE : 0;
    mote_frame now, soon;
    const size_t count = (size_t)view->width * view->height;
    marking job = {.host = host, .view = view};
    if (!mote_frame_begin(scene, view, &now, error) || !mote_frame_begin(scene, &later, &soon, error) ||
        !(job.pixels = mote_alloc(host, count, sizeof *job.pixels, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        atomic_init(&job.pixels[i], NOTHING);
    now.exposures = soon.exposures = 1;
    mote_draw draw = {0}, next = {0};
    bool has_next = mote_frame_next(&soon, &next);
    while (mote_frame_next(&now, &draw)) {
        while (has_next && is_before(&next, &draw))
            has_next = mote_frame_next(&soon, &next);
        draw.moment.uniforms.time += 0.5f * draw.moment.uniforms.shutter;
        mote_moment moved = (has_next && !is_before(&draw, &next) ? &next : &draw)->moment;
        moved.uniforms.time += has_next && !is_before(&draw, &next) ? 0.5f * moved.uniforms.shutter : 0;
        draw.moment.uniforms.shutter = moved.uniforms.shutter = 0;
        job.now = &draw.moment;
        job.soon = &moved;
        if (!draw.mirrored)
            mote_parallel_for(host, draw.moment.from->count, 32 * MOTE_BATCH, mark_range, &job);
    }
    unpack_pixels(&job, out);
    mote_free(host, (void *)job.pixels);
    return true;
}
