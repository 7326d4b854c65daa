/* Whether a step crosses an edge cannot be predicted, so each part of a step is taken by a whole
 * batch of sites in turn, with no branch in it. */
#include "sample/surface.h"

enum { MOST_CROSSINGS = 48 };

/* The weights of a triangle's corners, and how much the rest of the move changes them. */
typedef struct walker {
    mote_vector weights, change;
    uint32_t triangle, apex; /* the corner opposite the edge that it has reached */
} walker;

/* (corner + 1) % 3, for corners up to 3. */
static size_t after(size_t corner)
{
    return 0x49 >> 2 * corner & 3;
}

static walker start(const mote_surface *surface, mote_site site, mote_vector move)
{
    const size_t first = 3 * (size_t)site.triangle;
    const mote_vector origin = mote_corner_position(surface, first);
    const mote_vector second = mote_corner_position(surface, first + 1) - origin;
    const mote_vector third = mote_corner_position(surface, first + 2) - origin;
    const mote_vector normal = mote_cross(second, third), turned = mote_cross(normal, move);
    const float scale = 1 / mote_square(normal);
    const float u = mote_dot(turned, third) * scale, v = -mote_dot(turned, second) * scale;
    return (walker){{1 - site.u - site.v, site.u, site.v}, {-u - v, u, v}, site.triangle, 0};
}

/* Goes to the end of the move, or to the first edge on the way. True for an edge. */
static bool advance(walker *at)
{
    /* As integers, the shares of the move that reach each edge can carry the corner's number. */
    const mote_integers leaves = at->change<0, inside = at->weights> 0;
    const mote_integers share =
        (mote_integers)((mote_vector)((mote_integers)at->weights & inside) / -at->change);
    const mote_integers one = (mote_integers)(mote_vector){1, 1, 1, 1};
    const mote_integers reaches = (((share & leaves) | (one & ~leaves)) & ~3) | (mote_integers){0, 1, 2, 3};
    const int32_t first = MOTE_MIN(MOTE_MIN(reaches[0], reaches[1]), MOTE_MIN(reaches[2], one[0]));
    const mote_vector step = at->change * (mote_vector)(mote_integers){first, first, first, first};
    at->weights += step;
    at->change -= step;
    at->apex = first & 3;
    return first < one[0];
}

/* Lays the next triangle flat beside this one: the move keeps its parts along and across the edge. */
static void cross_edge(const mote_surface *surface, walker *at, size_t far_corner)
{
    const size_t apex = at->apex, from = after(apex), to = after(from), first = 3 * (size_t)at->triangle;
    const size_t next = far_corner / 3, far_apex = far_corner - 3 * next;
    const mote_vector origin = mote_corner_position(surface, first + from);
    const mote_vector edge = mote_corner_position(surface, first + to) - origin;
    const mote_vector behind = mote_corner_position(surface, first + apex) - origin;
    const mote_vector ahead = mote_corner_position(surface, far_corner) - origin;
    float *weights = (float *)&at->weights, *change = (float *)&at->change;
    /* Nothing here scales a vector by change[apex]: for WebAssembly, clang 14 would load it after the stores.
     */
    const float ratio = surface->areas[at->triangle] / surface->areas[next], inward = -change[apex] * ratio;
    const float along =
        change[to] + change[apex] * mote_dot(behind + ratio * ahead, edge) / mote_square(edge);
    const size_t is_same_way = surface->corners[3 * next + after(far_apex)] == surface->corners[first + from];
    const size_t far_to = after(far_apex + is_same_way), far_from = 3 - far_apex - far_to;
    const float share = MOTE_CLAMP(weights[to], 0, 1);
    at->triangle = (uint32_t)next;
    weights[far_apex] = 0;
    weights[far_to] = share;
    weights[far_from] = 1 - share;
    change[far_apex] = inward;
    change[far_to] = along;
    change[far_from] = -inward - along;
}

void mote_surface_walk(const mote_surface *surface, const mote_site *from, const mote_vector *moves,
                       size_t count, mote_site *to)
{
    walker walkers[MOTE_MOST_WALKERS];
    uint8_t moving[MOTE_MOST_WALKERS] = {0};
    for (size_t i = 0; i < count; i++) {
        walkers[i] = start(surface, from[i], moves[i]);
        moving[i] = (uint8_t)i;
    }
    for (size_t crossings = 0, left = count; left && crossings < MOST_CROSSINGS; crossings++) {
        size_t at_edges = 0;
        for (size_t i = 0; i < left; i++) {
            moving[at_edges] = moving[i];
            at_edges += advance(walkers + moving[i]);
        }
        left = 0;
        for (size_t i = 0; i < at_edges; i++) {
            const uint8_t index = moving[i];
            walker *at = walkers + index;
            const uint32_t far_corner = surface->across[3 * (size_t)at->triangle + at->apex];

            if (far_corner != MOTE_NONE) {
                cross_edge(surface, at, far_corner);
                moving[left++] = index;
            } else if (!crossings) {
                at->weights = (at->weights + (mote_vector){0, from[index].u, from[index].v}) / 2;
            }
        }
    }
    /* Rounding in a sliver must never take a point off its triangle. */
    for (size_t i = 0; i < count; i++) {
        const float u = MOTE_CLAMP(walkers[i].weights[1], 0, 1);
        to[i] = (mote_site){walkers[i].triangle, u, MOTE_CLAMP(walkers[i].weights[2], 0, 1 - u)};
    }
}
