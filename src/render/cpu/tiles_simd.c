/* The passes over tiles, from the layers' sums to finished pixels. */
#include "render/cpu/lanes.h"
#include <string.h>

#include "motion/prelude.h"
#include "render/shared/resolve.h"

enum { WIDE = MOTE_TILE_WIDTH, HIGH = MOTE_TILE_HEIGHT };

/* Takes the place of a row of sums, which is the same size. */
typedef struct __attribute__((may_alias)) light_row {
    float red[WIDE], green[WIDE], blue[WIDE], alpha[WIDE];
} light_row;

typedef struct tile {
    size_t index, pixel;
    uint32_t x, y, width, height;
} tile;

static tile tile_at(const mote_canvas *canvas, size_t index)
{
    const uint32_t x = (uint32_t)index % canvas->tiles_across * WIDE,
                   y = (uint32_t)index / canvas->tiles_across * HIGH;
    return (tile){index,
                  mote_pixel_index(canvas, x, y),
                  x,
                  y,
                  MOTE_MIN(canvas->width - x, (uint32_t)WIDE),
                  MOTE_MIN(canvas->height - y, (uint32_t)HIGH)};
}

static void clear_nearest(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_canvas *canvas = ((const mote_resolving *)context)->canvas;
    for (size_t index = begin; index < end; index++) {
        float *row = canvas->layers->nearest + tile_at(canvas, index).pixel;
        for (int y = 0; y < HIGH && canvas->layers->occluded[index]; y++, row += canvas->stride)
            for (int x = 0; x < WIDE; x++)
                row[x] = MOTE_FAR;
        canvas->layers->occluded[index] = 0;
    }
}

static void merge_nearest(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_canvas *canvas = ((const mote_resolving *)context)->canvas;
    for (size_t index = begin; index < end; index++)
        for (const mote_layer *layer = canvas->layers + 1; layer < canvas->layers + canvas->layer_count;
             layer++) {
            if (!layer->occluded[index])
                continue;
            layer->occluded[index] = 0;
            canvas->layers->occluded[index] = 1;
            for (size_t y = 0, pixel = tile_at(canvas, index).pixel; y < HIGH; y++, pixel += canvas->stride) {
                float *restrict into = canvas->layers->nearest + pixel, *restrict from =
                                                                            layer->nearest + pixel;
                MOTE_VECTOR_LOOP
                for (int x = 0; x < WIDE; x++) {
                    into[x] = min(into[x], from[x]);
                    from[x] = MOTE_FAR;
                }
            }
        }
}

/* Into the first layer that has any, which is returned. */
static mote_sum *merge_sums(const mote_canvas *canvas, tile t)
{
    mote_sum *into = NULL;
    for (const mote_layer *layer = canvas->layers; layer < canvas->layers + canvas->layer_count; layer++) {
        if (!layer->summed[t.index])
            continue;
        layer->summed[t.index] = 0;
        for (size_t y = 0; y < HIGH && into; y++) {
            words16 *from = (words16 *)(layer->sums + t.pixel + y * canvas->stride);
            for (size_t x = 0; x < WIDE / 4; x++) {
                add_words16(into + y * canvas->stride + 4 * x, from[x]);
                from[x] = (words16){0};
            }
        }
        into = into ? into : layer->sums + t.pixel;
    }
    return into;
}

FN void light_of_row(const mote_sum *restrict sums, const mote_frame *frame, int width, bool additive,
                     light_row *restrict out)
{
    const float per_unit = 1 / frame->unit, glow = frame->finish.glow;
    MOTE_VECTOR_LOOP
    for (int x = 0; x < WIDE; x++) {
        const vec4 sum = scale4(vec4(to_float(sums[x].red), to_float(sums[x].green), to_float(sums[x].blue),
                                     to_float(sums[x].density)),
                                pick(x < width, per_unit, 0));
        const vec4 light = additive ? added_light(sum) : gathered_light(sum, glow);
        out->red[x] = light.x;
        out->green[x] = light.y;
        out->blue[x] = light.z;
        out->alpha[x] = light.w;
    }
}

static void put_bloom_row(const mote_canvas *canvas, tile t, uint32_t y, uint32_t shift,
                          const light_row *columns)
{
    const mote_bloom_level *level = &canvas->halved[0];
    const float share = 1.0f / (float)(1 << 2 * shift);
    vec4 *texel = level->texels + (size_t)((t.y + y) >> shift) * (size_t)level->width + (t.x >> shift);
    for (uint32_t x = 0; x < t.width; texel++) {
        vec4 sum = vec4(0, 0, 0, 0);
        for (const uint32_t end = x + (1U << shift); x < end && columns; x++)
            sum = add4(sum, vec4(columns->red[x], columns->green[x], columns->blue[x], 0));
        x += columns ? 0 : 1U << shift;
        *texel = scale4(sum, share);
    }
}

/* Leaves the light where the sums were. */
static void gather_for_bloom(const mote_resolving *job, tile t, mote_sum *sums)
{
    const uint32_t shift = job->frame->finish.bloom_shift;
    for (uint32_t band = 0; band < t.height; band += 1U << shift) {
        if (!sums) {
            put_bloom_row(job->canvas, t, band, shift, NULL);
            continue;
        }
        light_row columns = {0};
        for (uint32_t y = band; y < MOTE_MIN(band + (1U << shift), t.height); y++) {
            mote_sum *row = sums + y * job->canvas->stride;
            light_row light;
            if (job->frame->finish.additive)
                light_of_row(row, job->frame, (int)t.width, true, &light);
            else
                light_of_row(row, job->frame, (int)t.width, false, &light);
            *(light_row *)row = light;
            MOTE_VECTOR_LOOP
            for (int x = 0; x < WIDE; x++) {
                columns.red[x] += light.red[x];
                columns.green[x] += light.green[x];
                columns.blue[x] += light.blue[x];
            }
        }
        put_bloom_row(job->canvas, t, band, shift, &columns);
    }
}

/* The bloom's rows that a tile lies between, widened to pixels. */
typedef struct bloom_rows {
    light_row rows[HIGH + 2];
    int first;
    float per_pixel;
} bloom_rows;

static bool has_bloom(const mote_bloom_level *level, tile t, uint32_t shift)
{
    const int left = (int)(t.x >> shift), top = (int)(t.y >> shift);
    floats4 excess = {0};
    for (int y = MOTE_MAX(top - 1, 0); y <= MOTE_MIN(top + (HIGH >> shift), level->height - 1); y++)
        for (int x = MOTE_MAX(left - 1, 0); x <= MOTE_MIN(left + (WIDE >> shift), level->width - 1); x++) {
            const floats4 texel = *(const floats4 *)&level->texels[y * level->width + x];
            excess = (floats4)((ints4)excess | (texel > BLOOM_FLOOR));
        }
    return ((ints4)excess)[0] | ((ints4)excess)[1] | ((ints4)excess)[2];
}

static void widen_bloom(const mote_bloom_level *level, tile t, uint32_t shift, bloom_rows *out)
{
    const int span = 1 << shift, left = (int)(t.x >> shift) - 1;
    out->first = (int)(t.y >> shift) - 1;
    out->per_pixel = 1 / (float)span;
    for (int row = 0; row < (HIGH >> shift) + 2; row++) {
        const vec4 *texels =
            level->texels + MOTE_CLAMP(out->first + row, 0, level->height - 1) * level->width;
        light_row wide = {0};
        for (int k = 0; k < (WIDE >> shift) + 2; k++) {
            const vec4 texel = texels[MOTE_CLAMP(left + k, 0, level->width - 1)];
            MOTE_VECTOR_LOOP
            for (int x = 0; x < WIDE; x++) {
                const float weight = max(1 - abs(((float)x + 0.5f) * out->per_pixel + 0.5f - (float)k), 0);
                wide.red[x] += texel.x * weight;
                wide.green[x] += texel.y * weight;
                wide.blue[x] += texel.z * weight;
            }
        }
        out->rows[row] = wide;
    }
}

FN uint32_t packed(vec4 c)
{
    return to_uint(saturate(c.x) * 255 + 0.5f) | to_uint(saturate(c.y) * 255 + 0.5f) << 8 |
           to_uint(saturate(c.z) * 255 + 0.5f) << 16 | to_uint(saturate(c.w) * 255 + 0.5f) << 24;
}

FN void put_row(const mote_resolving *job, tile t, uint32_t y, const uint32_t pixels[WIDE])
{
    uint8_t *to = job->rgba + (t.y + y) * job->stride + 4 * (size_t)t.x;
    if (t.width == WIDE)
        memcpy(to, pixels, WIDE * sizeof *pixels);
    else
        memcpy(to, pixels, t.width * sizeof *pixels);
}

/* With no `bloom`, `sums` are still sums; otherwise they have become light. */
FN void finish_rows(const mote_resolving *job, tile t, const mote_sum *sums, const bloom_rows *bloom,
                    bool additive, bool plain)
{
    static const light_row dark;
    const mote_finish finish = job->frame->finish;
    for (uint32_t y = 0; y < t.height; y++) {
        light_row own;
        const light_row *light = sums ? (const light_row *)(sums + y * job->canvas->stride) : &dark;
        if (sums && !finish.blooms) {
            light_of_row(sums + y * job->canvas->stride, job->frame, WIDE, additive, &own);
            light = &own;
        }
        const float at = bloom ? ((float)y + 0.5f) * bloom->per_pixel + 0.5f : 0, down = at - (float)(int)at;
        const light_row *upper = bloom ? &bloom->rows[(int)at] : &dark, *lower = upper + (bloom != NULL);
        uint32_t pixels[WIDE];
        MOTE_VECTOR_LOOP
        for (int x = 0; x < WIDE; x++) {
            const vec3 glow = mix3(vec3(upper->red[x], upper->green[x], upper->blue[x]),
                                   vec3(lower->red[x], lower->green[x], lower->blue[x]), down);
            const uint cell = grain_cell(to_float(t.x + (uint)x), to_float(t.y + y),
                                         finish.grain_cells_a_pixel, finish.grain_seed);
            pixels[x] =
                packed(finished(vec4(light->red[x], light->green[x], light->blue[x], light->alpha[x]), glow,
                                finish.background, finish.exposure, finish.grain, cell, additive, plain));
        }
        put_row(job, t, y, pixels);
    }
}

static void finish_tile(const mote_resolving *job, tile t, mote_sum *sums, const bloom_rows *bloom)
{
    const mote_finish *finish = &job->frame->finish;
    const bool painted = sums || bloom || finish->grain > 0,
               plain = finish->grain == 0 && finish->background.w == 1;
    if (painted && plain && finish->additive) {
        finish_rows(job, t, sums, bloom, true, true);
    } else if (painted && plain) {
        finish_rows(job, t, sums, bloom, false, true);
    } else if (painted && finish->additive) {
        finish_rows(job, t, sums, bloom, true, false);
    } else if (painted) {
        finish_rows(job, t, sums, bloom, false, false);
    } else if (job->canvas->painted[t.index] || !job->background_stands) {
        uint32_t pixels[WIDE];
        for (int x = 0; x < WIDE; x++)
            pixels[x] = packed(finish->background);
        for (uint32_t y = 0; y < t.height; y++)
            put_row(job, t, y, pixels);
    }
    job->canvas->painted[t.index] = painted;
    for (size_t y = 0; y < HIGH && sums; y++)
        for (size_t x = 0; x < WIDE / 4; x++)
            ((words16 *)(sums + y * job->canvas->stride))[x] = (words16){0};
}

static void gather(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_resolving *job = context;
    for (size_t index = begin; index < end; index++) {
        const tile t = tile_at(job->canvas, index);
        mote_sum *sums = job->canvas->light[index] = merge_sums(job->canvas, t);
        if (job->frame->finish.blooms)
            gather_for_bloom(job, t, sums);
        else
            finish_tile(job, t, sums, NULL);
    }
}

static void finish(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_resolving *job = context;
    const uint32_t shift = job->frame->finish.bloom_shift;
    bloom_rows bloom;
    for (size_t index = begin; index < end; index++) {
        const tile t = tile_at(job->canvas, index);
        const bool glows = has_bloom(&job->canvas->spread[0], t, shift);
        if (glows)
            widen_bloom(&job->canvas->spread[0], t, shift, &bloom);
        finish_tile(job, t, job->canvas->light[index], glows ? &bloom : NULL);
    }
}

const mote_tile_passes MOTE_KERNEL(mote_tiles) = {clear_nearest, merge_nearest, gather, finish};
