/* What streams off a shape is a small pose of its own: copies of some of its particles, so that its surface
 * stays whole. They come in stored order, and so neighbours in memory are still neighbours on screen. */
#include "base/parallel.h"
#include "pose/order.h"
#include "prepare/prepare.h"
#include <string.h>

#include "motion/prelude.h"

#define LINE_WIDTH 0.05f
enum { LINE_PLENTY = 400, RIBBONS = 26, CANDIDATES = 1024 };
/* In the shape's own spacings, times the root of its count. */
#define RIBBON_WIDTH 0.022f

static void copy_particle(const mote_pose *from, size_t source, mote_pose *to, size_t index)
{
    for (mote_stream stream = 0; stream < MOTE_STREAM_COUNT; stream++) {
        const size_t words = mote_stream_words(stream);
        if (mote_has_stream(to, stream))
            memcpy(mote_pose_stream(to, stream) + words * index,
                   mote_pose_stream(from, stream) + words * source, words * sizeof(uint32_t));
    }
}

/* Most of a trail comes from thin lines that wind over the surface. Each draws out a veil, which the flow
 * folds. */
static uint32_t plenty_at(const mote_pose *shape, const End *end, size_t index)
{
    /* A flat shape has little area, and needs more of them. */
    const vec3 at = scale(mote_pose_position(shape, end, index),
                          (mote_is_flat(shape) ? 2.6f : 1) / mote_longest_side(shape));
    const float line = wave(2.1f * at.x + 2.7f * at.y + 2.3f * at.z + 0.35f * lumps(scale(at, 0.9f)));
    return 1 + (uint32_t)(LINE_PLENTY * saturate(1 - abs(line) / LINE_WIDTH));
}

typedef struct weighing {
    const mote_pose *shape;
    uint16_t *plenty;
} weighing;

static void weigh_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const weighing *job = context;
    const End lattice = mote_pose_end(job->shape);
    for (size_t i = begin; i < end; i++)
        job->plenty[i] = (uint16_t)plenty_at(job->shape, &lattice, i);
}

static bool choose_veils(const mote_host *host, const mote_pose *shape, uint32_t *chosen, size_t count,
                         mote_error *error)
{
    weighing job = {shape, mote_alloc(host, shape->count, sizeof *job.plenty, error)};
    if (!job.plenty)
        return false;
    mote_parallel_for(host, shape->count, 1 << 14, weigh_range, &job);
    double total = 0, reached = 0;
    for (size_t i = 0; i < shape->count; i++)
        total += job.plenty[i];
    for (size_t i = 0, next = 0; i < shape->count; i++)
        for (reached += job.plenty[i]; ((double)next + 0.5) * total < reached * (double)count; next++)
            chosen[next] = (uint32_t)i;
    mote_free(host, job.plenty);
    return true;
}

/* Each ribbon comes from a short line across the surface: the particles near one, that are also level with
 * it. */
static void choose_ribbons(const mote_pose *shape, uint32_t *chosen, size_t count)
{
    const End end = mote_pose_end(shape);
    const float width = RIBBON_WIDTH * shape->stats.spacing * sqrtf((float)shape->count);
    for (size_t ribbon = 0; ribbon < RIBBONS; ribbon++) {
        const size_t middle = (size_t)((2 * (uint64_t)ribbon + 1) * shape->count / (2 * RIBBONS));
        const size_t reach = MOTE_MAX(CANDIDATES, shape->count / 100),
                     first = middle > reach ? middle - reach : 0;
        const vec3 at = mote_pose_position(shape, &end, middle);
        size_t sources[CANDIDATES] = {middle}, found = 1;
        for (size_t i = first; i < MOTE_MIN(middle + reach, shape->count) && found < CANDIDATES; i++) {
            const vec3 offset = sub(mote_pose_position(shape, &end, i), at);
            if (length(offset) < width &&
                fabsf(offset.x + offset.z) < MOTE_MAX(0.06f * width, shape->stats.spacing))
                sources[found++] = i;
        }
        for (size_t i = (size_t)((uint64_t)ribbon * count / RIBBONS);
             i < (uint64_t)(ribbon + 1) * count / RIBBONS; i++)
            chosen[i] = (uint32_t)sources[i % found];
    }
}

static mote_pose *make_shed(const mote_host *host, const mote_pose *shape, size_t count, bool in_ribbons,
                            mote_error *error)
{
    uint32_t *chosen = mote_alloc(host, count, sizeof *chosen, error);
    if (chosen && in_ribbons)
        choose_ribbons(shape, chosen, count);
    mote_pose *shed = chosen && (in_ribbons || choose_veils(host, shape, chosen, count, error))
                          ? mote_pose_create(host, &shape->stats, count, error)
                          : NULL;
    const mote_order order = mote_shed_order(shape->count, count);
    for (size_t i = 0; shed && i < count; i++)
        copy_particle(shape, chosen[mote_order_source(order, (uint32_t)i)], shed, i);
    mote_free(host, chosen);
    if (!shed)
        return NULL;
    shed->ride = shape->ride;
    shed->film = shape->film;
    shed->is_shed = true;
    shed->is_in_ribbons = in_ribbons;
    shed->stats.air = 1;
    mote_pose_finish(host, shed);
    return shed;
}

bool mote_prepare_shedding(const mote_host *host, const mote_options *body, mote_pose *shape,
                           mote_error *error)
{
    const size_t count = (size_t)MOTE_MIN(body->shed * (double)shape->count, INT32_MAX);
    const bool in_ribbons = body->trail_style == MOTE_TRAIL_STYLE_RIBBONS;
    if (shape->shed ? shape->shed->count == count && shape->shed->is_in_ribbons == in_ribbons : !count)
        return true;
    mote_pose_release(host, shape->shed);
    shape->shed = count ? make_shed(host, shape, count, in_ribbons, error) : NULL;
    return shape->shed || !count;
}
