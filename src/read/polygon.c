#include "read/polygon.h"

#include "base/parallel.h"
#include <math.h>
#include <stdatomic.h>

enum { GRAIN = 1 << 14 };

typedef struct corner {
    double x, y;
    uint32_t values[MOTE_CORNER_ARRAYS];
    uint32_t previous, next;
} corner;

typedef struct search {
    const mote_fans *fans;
    uint8_t *concave; /* at the first triangle of each fan */
    atomic_bool any;
} search;

static size_t fan_size(const mote_fans *fans, size_t first)
{
    size_t count = 1;
    while (first + count < fans->triangle_count && fans->continues[first + count])
        count++;
    return count;
}

static void triangle_normal(const mote_fans *fans, size_t triangle, double *out)
{
    const uint32_t *index = fans->corners[0] + 3 * triangle;
    double u[3], v[3];
    for (size_t k = 0; k < 3; k++) {
        const double start = fans->positions[3 * (size_t)index[0] + k];
        u[k] = fans->positions[3 * (size_t)index[1] + k] - start;
        v[k] = fans->positions[3 * (size_t)index[2] + k] - start;
    }
    for (int k = 0; k < 3; k++)
        out[k] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];
}

/* A fan covers its polygon exactly unless one of its triangles faces backwards. */
static bool folds_over(const mote_fans *fans, size_t first, size_t count, double *normal)
{
    double own[3];
    normal[0] = normal[1] = normal[2] = 0;
    for (size_t i = first; i < first + count; i++) {
        triangle_normal(fans, i, own);
        for (int k = 0; k < 3; k++)
            normal[k] += own[k];
    }
    for (size_t i = first; i < first + count; i++) {
        triangle_normal(fans, i, own);
        if (own[0] * normal[0] + own[1] * normal[1] + own[2] * normal[2] < 0)
            return true;
    }
    return false;
}

static void find_concave(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    search *job = context;
    for (size_t i = begin; i < end; i++) {
        const size_t count = job->fans->continues[i] ? 0 : fan_size(job->fans, i);
        double normal[3];
        if (count > 1 && folds_over(job->fans, i, count, normal)) {
            job->concave[i] = true;
            job->any = true;
        }
    }
}

/* Projects the outline so that it runs anticlockwise. */
static void flatten(const mote_fans *fans, size_t first, uint32_t count, corner *ring)
{
    double normal[3];
    folds_over(fans, first, count - 2, normal);
    size_t axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    axis = fabs(normal[axis]) > fabs(normal[2]) ? axis : 2;
    for (uint32_t i = 0; i < count; i++) {
        const size_t at = i < 2 ? 3 * first + i : 3 * (first + i - 2) + 2;
        const float *position = fans->positions + 3 * (size_t)fans->corners[0][at];
        ring[i] = (corner){.x = position[(axis + 1) % 3],
                           .y = position[(axis + 2) % 3] * copysign(1, normal[axis]),
                           .previous = (i + count - 1) % count,
                           .next = (i + 1) % count};
        for (int a = 0; a < MOTE_CORNER_ARRAYS; a++)
            ring[i].values[a] = fans->corners[a] ? fans->corners[a][at] : 0;
    }
}

static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* Corners that coincide with the ear's are passed over: that is how holes are joined to outlines. */
static bool is_ear(const corner *ring, const corner *b, int64_t *steps_left)
{
    const corner *a = &ring[b->previous], *c = &ring[b->next];
    const double area = turn(a, b, c);
    if (area <= 0)
        return area == 0;
    for (const corner *p = &ring[c->next]; p != a; p = &ring[p->next], --*steps_left)
        if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !coincide(p, a) &&
            !coincide(p, b) && !coincide(p, c))
            return false;
    return true;
}

static void clip_ears(const mote_fans *fans, size_t triangle, uint32_t count, corner *ring,
                      int64_t *steps_left)
{
    const corner *b = ring;
    for (uint32_t tried = 0; count > 2 && --*steps_left > 0;) {
        /* An outline that crosses itself may have no ear; then any corner will do. */
        if (tried++ < count && !is_ear(ring, b, steps_left)) {
            b = &ring[b->next];
            continue;
        }
        const corner *ear[3] = {&ring[b->previous], b, &ring[b->next]};
        for (int a = 0; a < MOTE_CORNER_ARRAYS; a++)
            for (size_t k = 0; fans->corners[a] && k < 3; k++)
                fans->corners[a][3 * triangle + k] = ear[k]->values[a];
        ring[b->previous].next = b->next;
        ring[b->next].previous = b->previous;
        b = &ring[ear[2]->next];
        triangle++;
        count--;
        tried = 0;
    }
}

bool mote_mend_fans(mote_reader *in, const mote_fans *fans)
{
    search job = {.fans = fans, .concave = mote_reader_scratch(in, fans->triangle_count, 1)};
    if (!job.concave)
        return false;
    mote_parallel_for(in->host, fans->triangle_count, GRAIN, find_concave, &job);
    if (!job.any)
        return true;
    corner *ring =
        mote_reader_scratch(in, MOTE_MIN(fans->triangle_count + 2, MOTE_MAX_CONCAVE_CORNERS), sizeof *ring);
    if (!ring)
        return false;
    int64_t steps_left = 400000000 + 1000 * (int64_t)fans->triangle_count;
    for (size_t i = 0; i < fans->triangle_count; i++) {
        if (!job.concave[i])
            continue;
        const uint32_t count = (uint32_t)fan_size(fans, i) + 2;
        if (count > MOTE_MAX_CONCAVE_CORNERS)
            return mote_fail(in->error, MOTE_ERROR_LIMIT,
                             "a concave polygon has more than %d corners; export triangles",
                             MOTE_MAX_CONCAVE_CORNERS);
        flatten(fans, i, count, ring);
        clip_ears(fans, i, count, ring, &steps_left);
        if (steps_left <= 0)
            return mote_fail(in->error, MOTE_ERROR_LIMIT,
                             "its concave polygons are too intricate; export triangles");
    }
    return true;
}
