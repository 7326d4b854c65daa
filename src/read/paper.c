#include "read/paper.h"

#include "read/regions.h"
#include <string.h>

enum {
    WHITE_FROM = 224,
    LIGHT_FROM = 150,
    FLAT_WITHIN = 10,
    SCAN_WITHIN = 28,
    LEVEL_STEP = 2,
    MOST_MARKS = 512
};

static uint8_t least_channel(const uint8_t *pixel)
{
    return MOTE_MIN(pixel[0], MOTE_MIN(pixel[1], pixel[2]));
}

/* Goes round the edge: NULL past its last pixel. */
static const uint8_t *edge_pixel(const mote_image *picture, size_t n)
{
    const size_t width = picture->width, height = picture->height;
    if (n < 2 * width)
        return picture->pixels + 4 * (n % 2 * (height - 1) * width + n / 2);
    n -= 2 * width;
    return n / 2 + 2 < height ? picture->pixels + 4 * ((n / 2 + 1) * width + n % 2 * (width - 1)) : NULL;
}

/* The least value that `share` of the first `end` counts do not pass. */
static uint8_t quantile(const size_t *counts, size_t end, double share)
{
    size_t total = 0, value = 0;
    for (size_t i = 0; i < end; i++)
        total += counts[i];
    for (size_t sum = counts[0]; (double)sum < share * (double)total; sum += counts[value])
        value++;
    return (uint8_t)value;
}

bool mote_find_paper(const mote_image *picture, mote_paper *out)
{
    size_t levels[3][256] = {{0}}, distances[256] = {0}, edge = 0, white = 0;
    uint64_t white_sum[3] = {0, 0, 0};
    for (const uint8_t *pixel; (pixel = edge_pixel(picture, edge)); edge++) {
        const bool is_white = least_channel(pixel) >= WHITE_FROM;
        white += is_white;
        for (int k = 0; k < 3; k++) {
            levels[k][pixel[k]]++;
            white_sum[k] += is_white ? pixel[k] : 0;
        }
    }
    out->is_white = white && 10 * white >= 6 * edge;
    for (int k = 0; k < 3; k++)
        out->color[k] = out->is_white ? (uint8_t)(white_sum[k] / white) : quantile(levels[k], 256, 0.5);
    for (size_t n = 0; n < edge; n++)
        distances[mote_color_distance(edge_pixel(picture, n), out->color)]++;
    out->noise = quantile(distances, MOTE_PALE_BELOW, 0.9);
    /* A sky or a wall is less even than a fill; paper under a scanner is in between. */
    return out->is_white || quantile(distances, 256, 0.88) <=
                                (least_channel(out->color) >= LIGHT_FROM ? SCAN_WITHIN : FLAT_WITHIN);
}

static int tolerance(const mote_paper *paper)
{
    return paper->noise + paper->noise / 2 + 4;
}

bool mote_fades_into_paper(const mote_image *inked, const mote_paper *paper)
{
    const size_t count = (size_t)inked->width * inked->height;
    size_t between = 0;
    for (size_t i = 0; i < count; i++)
        between += inked->pixels[4 * i + 3] > tolerance(paper) && inked->pixels[4 * i + 3] < MOTE_PALE_BELOW;
    return between > count / 10;
}

enum { BORDER, OUTSIDE, PALE, INK, STROKE, SOLID, SETTLED };

/* A connected piece of ink. */
typedef struct mark {
    uint32_t seed, height;
    uint8_t color[3];
    bool is_flat, is_thick;
} mark;

typedef struct sorting {
    mote_regions regions;
    uint8_t *pixels;
    uint16_t *depths; /* thirds of a pixel to the nearest of another kind */
    uint32_t width, height;
    int tolerance;
} sorting;

static int strength_at(const sorting *job, size_t i)
{
    return job->pixels[4 * i + 3];
}

/* From the edge, over the paper and gentle slopes away from it, which are shadows and uneven light. */
static void flood_outside(const sorting *job)
{
    uint8_t *kinds = job->regions.kinds;
    size_t count = 0;
    for (size_t y = 1; y + 1 < job->height; y++)
        for (size_t x = 1, i = y * job->width + 1; x + 1 < job->width; x++, i++) {
            const bool on_edge = x == 1 || y == 1 || x + 2 == job->width || y + 2 == job->height;
            kinds[i] = strength_at(job, i) >= MOTE_PALE_BELOW             ? INK
                       : on_edge && strength_at(job, i) <= job->tolerance ? OUTSIDE
                                                                          : PALE;
            if (kinds[i] == OUTSIDE)
                job->regions.members[count++] = (uint32_t)i;
        }
    for (size_t n = 0; n < count; n++)
        for (int side = 0; side < 4; side++) {
            const size_t i = job->regions.members[n],
                         next = (size_t)((ptrdiff_t)i + job->regions.steps[side]);
            if (kinds[next] == PALE && (strength_at(job, next) <= job->tolerance ||
                                        abs(strength_at(job, next) - strength_at(job, i)) <= LEVEL_STEP)) {
                kinds[next] = OUTSIDE;
                job->regions.members[count++] = (uint32_t)next;
            }
        }
}

/* A chamfer distance: once forwards and once back. */
static void measure_depths(const sorting *job)
{
    const uint8_t *kinds = job->regions.kinds;
    const ptrdiff_t width = job->width, count = (ptrdiff_t)job->regions.count,
                    behind[] = {1, width, width - 1, width + 1};
    memset(job->depths, 0x7f, job->regions.count * sizeof *job->depths);
    for (ptrdiff_t way = 1; way >= -1; way -= 2)
        for (ptrdiff_t i = way > 0 ? 0 : count - 1; i >= 0 && i < count; i += way)
            for (int k = 0; k < 4 && kinds[i] >= PALE; k++) {
                const ptrdiff_t other = i - way * behind[k];
                const int depth = (kinds[other] == kinds[i] ? job->depths[other] : 0) + (k < 2 ? 3 : 4);
                job->depths[i] = (uint16_t)MOTE_MIN(job->depths[i], depth);
            }
}

static uint32_t deepest_member(const sorting *job, size_t count)
{
    uint32_t deepest = job->regions.members[0];
    for (size_t n = 1; n < count; n++)
        deepest =
            job->depths[job->regions.members[n]] > job->depths[deepest] ? job->regions.members[n] : deepest;
    return deepest;
}

static mark study_mark(const sorting *job, size_t count)
{
    const uint32_t deepest = deepest_member(job, count);
    const uint8_t *color = job->pixels + 4 * (size_t)deepest;
    uint32_t low[2] = {UINT32_MAX, UINT32_MAX}, high[2] = {0, 0};
    size_t inner = 0, alike = 0;
    for (size_t n = 0; n < count; n++) {
        const uint32_t i = job->regions.members[n], place[2] = {i % job->width, i / job->width};
        for (int k = 0; k < 2; k++) {
            low[k] = MOTE_MIN(low[k], place[k]);
            high[k] = MOTE_MAX(high[k], place[k]);
        }
        inner += job->depths[i] > 4;
        alike += job->depths[i] > 4 && mote_color_distance(job->pixels + 4 * (size_t)i, color) < 32;
    }
    const bool is_flat = alike >= inner - inner / 12,
               is_black = MOTE_MAX(color[0], MOTE_MAX(color[1], color[2])) < 80;
    const float thickness =
        2.0f / 3 * (float)job->depths[deepest] / (float)(1 + MOTE_MAX(high[0] - low[0], high[1] - low[1]));
    return (mark){deepest,
                  high[1] - low[1] + 1,
                  {color[0], color[1], color[2]},
                  is_flat,
                  is_flat ? !is_black && thickness > 0.34f : thickness > 0.2f};
}

/* Small bold letters are as thick as a badge, but come several alike. */
static bool is_a_letter(const mark *marks, size_t count, const mark *one)
{
    size_t alike = 0;
    for (const mark *other = marks; other < marks + count; other++)
        alike += 2 * other->height > one->height && other->height < 2 * one->height &&
                 (one->is_flat ? mote_color_distance(other->color, one->color) < 32
                               : other->height < 1.5f * (float)one->height);
    return alike >= 3;
}

/* What a stroke encloses is a hole; what a solid area encloses is part of it. */
static void sort_ink(const sorting *job)
{
    mark marks[MOST_MARKS];
    size_t count = 0;
    for (size_t i = 0; i < job->regions.count; i++) {
        const size_t size = job->regions.kinds[i] == INK ? mote_regions_flood(&job->regions, i, STROKE) : 0;
        if (size > job->regions.count / 20000 && count < MOST_MARKS)
            marks[count++] = study_mark(job, size);
    }
    for (size_t n = 0; n < count; n++)
        if (marks[n].is_thick && !is_a_letter(marks, count, &marks[n]))
            mote_regions_flood(&job->regions, marks[n].seed, SOLID);
}

static bool is_part_of_subject(const sorting *job, size_t count)
{
    size_t touches[SETTLED + 1] = {0}, level = 0, tinted = 0;
    for (size_t n = 0; n < count; n++) {
        const size_t i = job->regions.members[n];
        for (int side = 0; side < 4; side++)
            touches[job->regions.kinds[(ptrdiff_t)i + job->regions.steps[side]]]++;
        level += abs(strength_at(job, i + 1) - strength_at(job, i)) <= LEVEL_STEP &&
                 abs(strength_at(job, i + job->width) - strength_at(job, i)) <= LEVEL_STEP;
        tinted += strength_at(job, i) > job->tolerance;
    }
    /* Unlike a soft edge or a JPEG's ripples. */
    const bool is_area =
        job->depths[deepest_member(job, count)] > 3 * MOTE_MAX(2, MOTE_MAX(job->width, job->height) / 400) &&
        level > count / 2;
    if (touches[OUTSIDE] || touches[BORDER])
        return is_area;
    return touches[SOLID] > touches[STROKE] || (is_area && tinted > count - count / 4);
}

bool mote_keep_pale_parts(const mote_host *host, const mote_image *inked, const mote_paper *paper,
                          mote_error *error)
{
    sorting job = {.pixels = (uint8_t *)inked->pixels,
                   .width = inked->width,
                   .height = inked->height,
                   .tolerance = tolerance(paper)};
    const bool allocated = mote_regions_create(host, job.width, job.height, &job.regions, error) &&
                           (job.depths = mote_alloc(host, job.regions.count, sizeof *job.depths, error));
    if (allocated) {
        flood_outside(&job);
        measure_depths(&job);
        sort_ink(&job);
    }
    for (size_t i = 0; allocated && i < job.regions.count; i++) {
        const size_t size = job.regions.kinds[i] == PALE ? mote_regions_flood(&job.regions, i, SETTLED) : 0;
        if (size && is_part_of_subject(&job, size))
            for (size_t n = 0; n < size; n++)
                job.pixels[4 * (size_t)job.regions.members[n] + 3] = 255;
    }
    mote_free(host, job.regions.members);
    mote_free(host, job.depths);
    return allocated;
}
