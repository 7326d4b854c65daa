#include "read/ink.h"

#include "base/maths.h"
#include "read/regions.h"
#include "read/stencil.h"
#include <string.h>

enum {
    FAINTEST_LINE = 5,
    STRONGEST_LINE = 200,
    WIDENED_FROM = 1000,
    BLACK_UP_TO = 72,
    WHITE_FROM = 225,
    SOFT_EDGE = 3
};

static bool is_hairline(const uint8_t *alpha, ptrdiff_t row)
{
    const int clear = *alpha / 4;
    if (*alpha < FAINTEST_LINE || *alpha > STRONGEST_LINE ||
        !((alpha[-8] <= clear && alpha[8] <= clear) || (alpha[-2 * row] <= clear && alpha[2 * row] <= clear)))
        return false;
    /* A line goes on; a speck does not. */
    int near = 0;
    for (ptrdiff_t y = -2; y <= 2; y++)
        for (ptrdiff_t x = -2; x <= 2; x++)
            near += alpha[y * row + 4 * x] > clear;
    return near >= 5;
}

void mote_strengthen_hairlines(const mote_image *source, uint8_t *out)
{
    const ptrdiff_t row = 4 * (ptrdiff_t)source->width,
                    reach = MOTE_MAX(source->width, source->height) >= WIDENED_FROM;
    for (ptrdiff_t y = 2; y + 2 < (ptrdiff_t)source->height; y++)
        for (ptrdiff_t at = y * row + 8; at < (y + 1) * row - 8; at += 4) {
            if (!is_hairline(source->pixels + at + 3, row))
                continue;
            for (ptrdiff_t j = -reach; j <= reach; j++)
                for (ptrdiff_t i = -reach; i <= reach; i++) {
                    uint8_t *pixel = out + at + j * row + 4 * i;
                    memcpy(pixel, source->pixels + at, pixel[3] < 255 ? 3 : 0);
                    pixel[3] = 255;
                }
        }
}

/* The tones are kinds too. */
enum { EMPTY, OTHER_INK = 4, SETTLED };

static uint8_t kind_of(const uint8_t *pixel)
{
    return pixel[3] < MOTE_STENCIL_INSIDE                                    ? EMPTY
           : MOTE_MAX(pixel[0], MOTE_MAX(pixel[1], pixel[2])) <= BLACK_UP_TO ? MOTE_TONE_DARK
           : MOTE_MIN(pixel[0], MOTE_MIN(pixel[1], pixel[2])) >= WHITE_FROM  ? MOTE_TONE_LIGHT
                                                                             : OTHER_INK;
}

/* An outline, or a dark part of a photograph, has other colours along half of its edge or more. */
static bool stands_alone(const mote_regions *regions, size_t count)
{
    size_t edge = 0, open = 0;
    for (size_t n = 0; n < count; n++)
        for (int side = 0; side < 4; side++) {
            const uint8_t *kind = regions->kinds + regions->members[n] + regions->steps[side];
            if (*kind == SETTLED)
                continue;
            for (int i = 0; i < SOFT_EDGE && *kind != EMPTY; i++)
                kind += regions->steps[side];
            edge++;
            open += *kind == EMPTY;
        }
    return open > edge - edge / 4;
}

/* Keeps any tint, so that navy becomes pale blue. */
static void retone(uint8_t *pixel, unsigned tone)
{
    const int most = MOTE_MAX(pixel[0], MOTE_MAX(pixel[1], pixel[2])),
              shift = (tone == MOTE_TONE_DARK ? 235 : 40) - most;
    for (int k = 0; k < 3; k++)
        pixel[k] = (uint8_t)MOTE_CLAMP(pixel[k] + shift, 0, 255);
}

/* With its soft edge, whose pixels have its colour and little cover. */
static void retone_region(const mote_regions *regions, size_t count, unsigned tone, uint8_t *pixels)
{
    for (size_t n = 0; n < count; n++) {
        const ptrdiff_t i = regions->members[n];
        retone(pixels + 4 * i, tone);
        for (ptrdiff_t y = -1; y <= 1; y++)
            for (ptrdiff_t other = i + y * regions->steps[1] - 1, end = other + 3; other < end; other++)
                if (regions->kinds[other] == EMPTY)
                    memcpy(pixels + 4 * other, pixels + 4 * i, 3);
    }
}

bool mote_retone_ink(const mote_host *host, const mote_image *picture, unsigned vanishing,
                     unsigned *lone_tones, mote_error *error)
{
    mote_regions regions;
    if (!mote_regions_create(host, picture->width, picture->height, &regions, error))
        return false;
    size_t inside = 0;
    for (size_t i = 0; i < regions.count; i++)
        inside += (regions.kinds[i] = kind_of(picture->pixels + 4 * i)) != EMPTY;
    for (size_t i = 0; i < regions.count; i++) {
        const unsigned tone = regions.kinds[i];
        const size_t count =
            tone == MOTE_TONE_DARK || tone == MOTE_TONE_LIGHT ? mote_regions_flood(&regions, i, SETTLED) : 0;
        if (count <= inside / 5000 || !stands_alone(&regions, count))
            continue;
        *lone_tones |= tone;
        if (tone == vanishing)
            retone_region(&regions, count, tone, (uint8_t *)picture->pixels);
    }
    mote_free(host, regions.members);
    return true;
}
