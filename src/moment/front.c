/* The front that sweeps a shape and sets its particles going. */
#include "moment/front.h"

#include <math.h>

static vec3 sweep_of(int kind, vec3 wind, vec3 extent)
{
    if (kind == MOTE_STAGGER_WIND)
        return scale(add(wind, vec3(0, 0.8f * length(wind), 0)), -1);
    if (kind == MOTE_STAGGER_NOISE)
        return vec3(extent.x * extent.x + 0.2f * extent.y * extent.y, -extent.y * extent.y, 0);
    /* At an end that has no map, a sweep keeps roughly in step with letters. */
    if (kind >= MOTE_STAGGER_LETTERS)
        return vec3(kind == MOTE_STAGGER_MINUS_LETTERS ? -1 : 1, 0, 0);
    const int along = (kind - MOTE_STAGGER_X) % 3;
    return scale(vec3(along == 0, along == 1, along == 2), kind < MOTE_STAGGER_MINUS_X ? 1 : -1);
}

Front mote_front_of(int kind, const Uniforms *u, const mote_pose *from, const mote_pose *to, float end)
{
    const vec3 extent = mix3(sub(mote_vec3(from->stats.max), mote_vec3(from->stats.min)),
                             sub(mote_vec3(to->stats.max), mote_vec3(to->stats.min)), end);
    if (kind == MOTE_STAGGER_RANDOM)
        return (Front){.offset = 0.5f, .ragged = 0.5f};
    Front front = {.lumpy = kind == MOTE_STAGGER_NOISE ? 0.2f : 0.11f,
                   .ragged = kind == MOTE_STAGGER_WIND ? 0.075f : 0.045f};
    if (kind == MOTE_STAGGER_RADIAL || kind == MOTE_STAGGER_MINUS_RADIAL)
        front.radial = kind == MOTE_STAGGER_RADIAL ? 1 : -1;
    else
        front.axis = sweep_of(kind, u->wind, extent);
    /* It starts at one side of the shape itself, not of its box, so no time is spent crossing empty corners.
     */
    float first = front.radial > 0 ? 0 : INFINITY, last = front.radial < 0 ? 0 : -INFINITY;
    for (int k = 0; k < MOTE_OUTLINE_POINTS; k++) {
        const vec3 at = mix3(from->outline[k], to->outline[k], end);
        const float order = dot(at, front.axis) + front.radial * length(sub(at, u->origin));
        first = fminf(first, order);
        last = fmaxf(last, order);
    }
    const float per_unit = (1 - front.lumpy) / fmaxf(last - first, 1e-3f * length(front.axis) + 1e-9f);
    front.axis = scale(front.axis, per_unit);
    front.radial *= per_unit;
    front.offset = 0.5f - per_unit * (first + last) / 2;
    return front;
}

static uint32_t letter_count(const mote_pose *pose)
{
    return pose->letters ? pose->letters->letter_count : 0;
}

mote_stage_set mote_map_front(const mote_body *body, int kind, float end, bool both_ends, mote_moment *moment)
{
    /* Of two shapes, it is laid over the one with more letters, or else the one arrived at. */
    const bool by_letters = mote_staggers_by_letters(kind);
    const bool at_last =
        end == 0.5f ? !by_letters || letter_count(moment->to) >= letter_count(moment->from) : end > 0;
    const mote_pose *shape = at_last ? moment->to : moment->from;
    moment->order = by_letters ? shape->letters : mote_staggers_by_picture(kind) ? body->order : NULL;
    if (!moment->order)
        return 0;
    const float *low = shape->stats.min, *high = shape->stats.max;
    const float across = MOTE_ORDER_MAP_WIDTH / fmaxf(high[0] - low[0], 1e-9f),
                down = -MOTE_ORDER_MAP_HEIGHT / fmaxf(high[1] - low[1], 1e-9f);
    const bool backwards = kind == MOTE_STAGGER_MINUS_LETTERS || kind == MOTE_STAGGER_MINUS_PICTURE;
    const Front front = {.ragged = 0.012f,
                         .mapped = backwards ? -0.97f : 0.97f,
                         .to_map = vec4(across, down, -low[0] * across, -high[1] * down)};
    Uniforms *u = &moment->uniforms;
    u->front = both_ends && at_last ? u->front : front;
    u->arrival = both_ends && !at_last ? u->arrival : front;
    u->map_end = at_last;
    u->stagger_random = 0.03f;
    return MOTE_STAGE(stagger_by_map);
}

float mote_front_doubt(const Front *front, float edge)
{
    if (front->mapped)
        return 2;
    return front->ragged * fminf(60 * edge, 1.8f) + front->lumpy * fminf(8 * edge, 2) +
           0.6f * edge * fabsf(front->radial);
}
