/* What streams off a shape is a small pose of its own: copies of some of its particles, so that its surface
 * stays whole. They come in stored order, and so neighbours in memory are still neighbours on screen. */
#include "prepare/prepare.h"
#include <string.h>

#include "motion/prelude.h"

#define LINE_WIDTH 0.05f
enum { LINE_PLENTY = 400, RIBBONS = 90, CANDIDATES = 1024 };
/* In the shape's own spacings, times the root of its count. */
#define RIBBON_WIDTH 0.011f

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
    const vec3 at = scale(mote_pose_position(shape, end, index), 1 / mote_longest_side(shape));
    const float line = wave(2.1f * at.x + 2.7f * at.y + 2.3f * at.z + 0.35f * lumps(scale(at, 0.9f)));
    return 1 + (uint32_t)(LINE_PLENTY * saturate(1 - abs(line) / LINE_WIDTH));
}

static void choose_veils(const mote_pose *shape, mote_pose *shed)
{
    const End end = mote_pose_end(shape);
    double total = 0, reached = 0;
    for (size_t i = 0; i < shape->count; i++)
        total += plenty_at(shape, &end, i);
    for (size_t i = 0, chosen = 0; i < shape->count; i++)
        for (reached += plenty_at(shape, &end, i);
             ((double)chosen + 0.5) * total < reached * (double)shed->count; chosen++)
            copy_particle(shape, i, shed, chosen);
}

/* Each ribbon comes from a short line across the surface: the particles near one, that are also level with
 * it. */
static void choose_ribbons(const mote_pose *shape, mote_pose *shed)
{
    const End end = mote_pose_end(shape);
    const float width = RIBBON_WIDTH * shape->stats.spacing * sqrtf((float)shape->count);
    for (size_t ribbon = 0; ribbon < RIBBONS; ribbon++) {
        const size_t middle = (size_t)((2 * (uint64_t)ribbon + 1) * shape->count / (2 * RIBBONS));
        const size_t reach = MOTE_MAX(CANDIDATES, shape->count / 500),
                     first = middle > reach ? middle - reach : 0;
        const vec3 at = mote_pose_position(shape, &end, middle);
        size_t sources[CANDIDATES] = {middle}, found = 1;
        for (size_t i = first; i < MOTE_MIN(middle + reach, shape->count) && found < CANDIDATES; i++) {
            const vec3 offset = sub(mote_pose_position(shape, &end, i), at);
            if (length(offset) < width &&
                fabsf(offset.x + offset.z) < MOTE_MAX(0.2f * width, shape->stats.spacing))
                sources[found++] = i;
        }
        for (size_t i = (size_t)((uint64_t)ribbon * shed->count / RIBBONS);
             i < (uint64_t)(ribbon + 1) * shed->count / RIBBONS; i++)
            copy_particle(shape, sources[i % found], shed, i);
    }
}

static mote_pose *make_shed(const mote_host *host, const mote_pose *shape, size_t count, bool in_ribbons,
                            mote_error *error)
{
    mote_pose *shed = mote_pose_create(host, &shape->stats, count, error);
    if (!shed)
        return NULL;
    (in_ribbons ? choose_ribbons : choose_veils)(shape, shed);
    shed->ride = shape->ride;
    shed->is_shed = true;
    shed->is_in_ribbons = in_ribbons;
    shed->stats.air = 1;
    mote_pose_finish(host, shed);
    return shed;
}

bool mote_prepare_shedding(const mote_host *host, const mote_options *body, mote_pose *shape,
                           mote_error *error)
{
    const size_t count = (size_t)(body->shed * (double)shape->count);
    const bool in_ribbons = body->trail_style == MOTE_TRAIL_STYLE_RIBBONS;
    if (shape->shed ? shape->shed->count == count && shape->shed->is_in_ribbons == in_ribbons : !count)
        return true;
    mote_pose_release(host, shape->shed);
    shape->shed = count ? make_shed(host, shape, count, in_ribbons, error) : NULL;
    return shape->shed || !count;
}
