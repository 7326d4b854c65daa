#include "read/stencil.h"

#include "base/parallel.h"
#include "read/ink.h"
#include "read/paper.h"
#include <string.h>

enum {
    ROWS = 32,
    PIXEL_ART_SIZE = 256,
    FAINTEST_INK = 2 * MOTE_PALE_BELOW,
    BLACK_UP_TO = 56,
    GREY_WITHIN = 40
};

typedef struct tally {
    size_t inside, black, white, tinted;
    uint32_t low[2], high[2];
} tally;

typedef struct cutting {
    const mote_image *picture;
    uint32_t width, height; /* border included */
    uint8_t *resized, *out; /* alpha in `resized` is the strength of the ink */
    tally *tallies;
    mote_paper paper;
    uint8_t peak_alpha;
    bool on_paper, is_opaque, cleans;
} cutting;

static uint8_t least_channel(const uint8_t *pixel)
{
    return MOTE_MIN(pixel[0], MOTE_MIN(pixel[1], pixel[2]));
}

static inline uint8_t ink_strength(const cutting *job, const uint8_t *pixel)
{
    if (job->cleans)
        return mote_color_distance(pixel, job->paper.color);
    int strength = 0;
    for (int k = 0; k < 3; k++)
        strength = MOTE_MAX(strength, job->paper.color[k] - pixel[k]);
    return (uint8_t)strength;
}

static void average(const mote_image *picture, size_t left, size_t right, size_t top, size_t bottom,
                    uint8_t *out)
{
    uint64_t sum[4] = {0, 0, 0, 0};
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++) {
            const uint8_t *pixel = picture->pixels + 4 * (y * picture->width + x);
            for (int k = 0; k < 4; k++)
                sum[k] += (uint32_t)pixel[3] * (k < 3 ? pixel[k] : 1u);
        }
    const double scale = sum[3] ? 1 / (double)sum[3] : 0;
    for (int k = 0; k < 3; k++)
        out[k] = (uint8_t)((double)sum[k] * scale + 0.5);
    out[3] = (uint8_t)((double)sum[3] / (double)((right - left) * (bottom - top)) + 0.5);
}

static void resize_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const cutting *job = context;
    const mote_image *picture = job->picture;
    const uint64_t width = job->width - 2, height = job->height - 2;
    for (size_t y = begin; y < end; y++) {
        uint8_t *out = job->resized + 4 * ((y + 1) * job->width + 1);
        const size_t top = (size_t)((uint64_t)y * picture->height / height);
        const size_t bottom = MOTE_MAX((size_t)((uint64_t)(y + 1) * picture->height / height), top + 1);
        if (width == picture->width && height == picture->height)
            memcpy(out, picture->pixels + 4 * y * picture->width, (size_t)4 * picture->width);
        else
            for (size_t x = 0, left = 0, right; x < width; x++, left = right) {
                right = (size_t)((uint64_t)(x + 1) * picture->width / width);
                average(picture, left, MOTE_MAX(right, left + 1), top, bottom, out + 4 * x);
            }
        for (size_t x = 0; job->on_paper && x < width; x++)
            out[4 * x + 3] = ink_strength(job, out + 4 * x);
    }
}

/* A pixel on the subject's edge is mixed with the background, or has no colour at all, so it takes
 * the colour of its strongest neighbour. On paper, that neighbour also shows what full cover is. */
static inline void clean_pixel(const cutting *job, size_t x, size_t y, uint8_t *out)
{
    const uint8_t *own = job->resized + 4 * (y * job->width + x), *strongest = own;
    uint8_t weakest = own[3];
    for (size_t j = y - (y > 0); own[3] < 255 && j <= y + 1 && j < job->height; j++)
        for (size_t i = x - (x > 0); i <= x + 1 && i < job->width; i++) {
            const uint8_t *other = job->resized + 4 * (j * job->width + i);
            strongest = other[3] > strongest[3] ? other : strongest;
            weakest = MOTE_MIN(weakest, other[3]);
        }
    const unsigned full = job->on_paper ? MOTE_MAX(strongest[3], FAINTEST_INK) : job->peak_alpha;
    const bool mixed = job->on_paper ? weakest < FAINTEST_INK / 2 : 2u * own[3] <= full;
    memcpy(out, mixed ? strongest : own, 3);
    /* A pale colour beside a strong one is still part of the subject. */
    out[3] = job->on_paper && !mixed ? 255 : full == 255 ? own[3] : (uint8_t)(own[3] * 255u / full);
}

static void clean_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const cutting *job = context;
    for (size_t y = begin; y < end; y++)
        for (size_t x = 0; x < job->width; x++)
            clean_pixel(job, x, y, job->out + 4 * (y * job->width + x));
}

static void tally_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const cutting *job = context;
    tally sum = {.low = {UINT32_MAX, UINT32_MAX}};
    for (uint32_t y = (uint32_t)begin; y < end; y++)
        for (uint32_t x = 0; x < job->width; x++) {
            const uint8_t *pixel = job->out + 4 * ((size_t)y * job->width + x);
            if (pixel[3] < MOTE_STENCIL_INSIDE)
                continue;
            const int least = least_channel(pixel), most = MOTE_MAX(pixel[0], MOTE_MAX(pixel[1], pixel[2]));
            sum = (tally){sum.inside + 1,
                          sum.black + (most <= BLACK_UP_TO),
                          sum.white + (least >= 250),
                          sum.tinted + (most - least > GREY_WITHIN),
                          {MOTE_MIN(sum.low[0], x), MOTE_MIN(sum.low[1], y)},
                          {MOTE_MAX(sum.high[0], x), y}};
        }
    job->tallies[begin / ROWS] = sum;
}

static tally tally_subject(const mote_host *host, cutting *job)
{
    mote_parallel_for(host, job->height, ROWS, tally_rows, job);
    tally all = job->tallies[0];
    for (size_t i = 1; i * ROWS < job->height; i++) {
        const tally *part = &job->tallies[i];
        all.inside += part->inside;
        all.black += part->black;
        all.white += part->white;
        all.tinted += part->tinted;
        for (int k = 0; k < 2; k++) {
            all.low[k] = MOTE_MIN(all.low[k], part->low[k]);
            all.high[k] = MOTE_MAX(all.high[k], part->high[k]);
        }
    }
    return all;
}

static bool cut(const mote_host *host, cutting *job, tally *out, mote_error *error)
{
    const mote_image resized = {job->width, job->height, job->resized};
    mote_parallel_for(host, job->height - 2, ROWS, resize_rows, job);
    if (job->on_paper && !job->paper.is_white && mote_fades_into_paper(&resized, &job->paper)) {
        *out = (tally){0};
        return true;
    }
    if (job->on_paper && job->cleans && !mote_keep_pale_parts(host, &resized, &job->paper, error))
        return false;
    mote_parallel_for(host, job->height, ROWS, clean_rows, job);
    if (job->cleans && !job->is_opaque)
        mote_strengthen_hairlines(&resized, job->out);
    *out = tally_subject(host, job);
    return true;
}

static void plan(cutting *job, bool may_lose_paper, uint32_t most_pixels)
{
    const mote_image *picture = job->picture;
    const uint32_t longest = MOTE_MAX(picture->width, picture->height);
    uint8_t least = 255, greatest = 0, partial = 0;
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        const uint8_t alpha = picture->pixels[4 * i + 3];
        least = MOTE_MIN(least, alpha);
        greatest = MOTE_MAX(greatest, alpha);
        partial |= (uint8_t)(alpha + 1) > 1;
    }
    job->peak_alpha = MOTE_MAX(greatest, 1);
    job->is_opaque = least >= MOTE_STENCIL_INSIDE;
    job->on_paper = may_lose_paper && job->is_opaque && mote_find_paper(picture, &job->paper) &&
                    (job->cleans || job->paper.is_white);
    /* Small hard-edged pictures are enlarged, so that their pixels keep square corners. */
    const uint32_t times =
        partial || job->on_paper || longest >= PIXEL_ART_SIZE / 2 ? 1 : PIXEL_ART_SIZE / longest;
    const uint32_t over = (longest - 1) / most_pixels + 1;
    job->width = 2 + (picture->width * times + over - 1) / over;
    job->height = 2 + (picture->height * times + over - 1) / over;
}

bool mote_stencil_cut(const mote_host *host, const mote_image *picture, mote_picture_kind kind,
                      const mote_read_desc *desc, uint32_t most_pixels, mote_stencil *out, mote_error *error)
{
    if (!picture->width || !picture->height)
        return mote_fail(error, MOTE_ERROR_FORMAT, "the picture has no pixels");
    cutting job = {.picture = picture, .cleans = kind == MOTE_PICTURE && desc->cleanup == MOTE_CLEANUP_AUTO};
    plan(&job, kind == MOTE_PICTURE && desc->cleanup != MOTE_CLEANUP_NONE, most_pixels);
    const size_t count = (size_t)job.width * job.height;
    job.out = mote_alloc(host, count, 4, error);
    job.resized = mote_alloc_zero(host, count, 4, error);
    job.tallies = mote_alloc(host, job.height / ROWS + 1, sizeof *job.tallies, error);
    tally all = {0};
    bool done = job.out && job.resized && job.tallies && cut(host, &job, &all, error);
    if (done && !all.inside && job.on_paper) {
        job.on_paper = false;
        done = cut(host, &job, &all, error);
    }
    mote_free(host, job.resized);
    mote_free(host, job.tallies);
    done = done && (all.inside ||
                    mote_fail(error, MOTE_ERROR_FORMAT, "there is nothing to draw: it is all transparent"));
    /* Black is what a logo is drawn in when it has no colour, and would not show as light. */
    const bool plain = kind == MOTE_PICTURE_OF_TEXT
                           ? all.white == all.inside
                           : all.black >= all.inside - all.inside / 10 && all.tinted <= all.inside / 1000;
    *out = (mote_stencil){.image = {job.width, job.height, job.out},
                          .longest_side = 1 + MOTE_MAX(all.high[0] - all.low[0], all.high[1] - all.low[1]),
                          .colored = !plain,
                          .lost_paper = job.on_paper};
    if (done && job.cleans && !plain && !desc->skip_color && (job.on_paper || !job.is_opaque))
        done = mote_retone_ink(host, &out->image, desc->background, &out->lone_tones, error);
    if (!done)
        mote_free(host, job.out);
    return done;
}
