/* The passes over tiles, from the layers' sums to finished pixels. */
#include "render/cpu/lanes.h"
#include <string.h>

#include "motion/prelude.h"
#include "render/shared/resolve.glsl.h"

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

static void clear_nearest(const mote_resolving *job, size_t begin, size_t end)
{
    const mote_canvas *canvas = job->canvas;
    for (size_t index = begin; index < end; index++) {
        float *row = canvas->layers->nearest + tile_at(canvas, index).pixel;
        for (int y = 0; y < HIGH && canvas->layers->occluded[index]; y++, row += canvas->stride)
            for (int x = 0; x < WIDE; x++)
                row[x] = MOTE_FAR;
        canvas->layers->occluded[index] = 0;
    }
}

static void merge_nearest(const mote_resolving *job, size_t begin, size_t end)
{
    const mote_canvas *canvas = job->canvas;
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

FN bool is_empty(const mote_sum *row)
{
    words16 any = {0};
    for (size_t x = 0; x < WIDE / 4; x++)
        any |= ((const words16 *)row)[x];
    const words8 half = __builtin_shufflevector(any, any, 0, 1, 2, 3, 4, 5, 6, 7) |
                        __builtin_shufflevector(any, any, 8, 9, 10, 11, 12, 13, 14, 15);
    const words4 quarter =
        __builtin_shufflevector(half, half, 0, 1, 2, 3) | __builtin_shufflevector(half, half, 4, 5, 6, 7);
    return !(quarter[0] | quarter[1] | quarter[2] | quarter[3]);
}

FN void clear_row(mote_sum *row)
{
    for (size_t x = 0; x < WIDE / 4; x++)
        ((words16 *)row)[x] = (words16){0};
}

/* Each row goes into the first layer that has anything in it. */
static void merge_sums(const mote_canvas *canvas, tile t, mote_tile_rows *out)
{
    out->any = false;
    for (const mote_layer *layer = canvas->layers; layer < canvas->layers + canvas->layer_count; layer++) {
        if (!layer->summed[t.index])
            continue;
        layer->summed[t.index] = 0;
        if (!out->any)
            *out = (mote_tile_rows){.any = true};
        mote_sum *row = layer->sums + t.pixel;
        for (size_t y = 0; y < HIGH; y++, row += canvas->stride) {
            if (is_empty(row))
                continue;
            for (size_t x = 0; x < WIDE / 4 && out->rows[y]; x++)
                add_words16(out->rows[y] + 4 * x, ((const words16 *)row)[x]);
            if (out->rows[y] || y >= t.height)
                clear_row(row);
            else
                out->rows[y] = row;
        }
    }
}

FN void light_of_row(const mote_sum *restrict sums, const mote_frame *frame, int width, bool additive,
                     light_row *restrict out)
{
    const float per_unit = 1 / frame->unit, glow = frame->finish.glow;
    /* Two rounds of taking alternate words part the four channels; compilers do that without gathers. */
    const uint32_t *words = &sums->red;
    uint32_t even[2 * WIDE], odd[2 * WIDE];
    for (size_t i = 0; i < 2 * WIDE / 16; i++) {
        const words16 a = ((const words16 *)words)[2 * i], b = ((const words16 *)words)[2 * i + 1];
        ((words16 *)even)[i] =
            __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
        ((words16 *)odd)[i] =
            __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    }
    MOTE_LONG_VECTOR_LOOP(2)
    for (int x = 0; x < WIDE; x++) {
        const vec4 sum = scale4(vec4(to_float(even[2 * x]), to_float(odd[2 * x]), to_float(even[2 * x + 1]),
                                     to_float(odd[2 * x + 1])),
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
static void gather_for_bloom(const mote_resolving *job, tile t, const mote_tile_rows *sums)
{
    const uint32_t shift = job->frame->finish.bloom_shift;
    for (uint32_t band = 0; band < t.height; band += 1U << shift) {
        if (!sums->any) {
            put_bloom_row(job->canvas, t, band, shift, NULL);
            continue;
        }
        light_row columns = {0};
        for (uint32_t y = band; y < MOTE_MIN(band + (1U << shift), t.height); y++) {
            mote_sum *row = sums->rows[y];
            if (!row)
                continue;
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
FN void finish_rows(const mote_resolving *job, tile t, const mote_tile_rows *sums, const bloom_rows *bloom,
                    bool additive, bool plain)
{
    static const light_row dark;
    const mote_finish finish = job->frame->finish;
    uint32_t background[WIDE];
    for (int x = 0; x < WIDE; x++)
        background[x] = packed(finish.background);
    for (uint32_t y = 0; y < t.height; y++) {
        mote_sum *row = sums->any ? sums->rows[y] : NULL;
        if (!row && !bloom && finish.grain == 0) {
            put_row(job, t, y, background);
            continue;
        }
        light_row own;
        const light_row *light = row ? (const light_row *)row : &dark;
        if (row && !finish.blooms) {
            light_of_row(row, job->frame, WIDE, additive, &own);
            light = &own;
        }
        const float at = bloom ? ((float)y + 0.5f) * bloom->per_pixel + 0.5f : 0, down = at - (float)(int)at;
        const light_row *upper = bloom ? &bloom->rows[(int)at] : &dark, *lower = upper + (bloom != NULL);
        uint32_t pixels[WIDE];
        MOTE_LONG_VECTOR_LOOP(2)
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
        if (row)
            clear_row(row);
    }
}

static void finish_tile(const mote_resolving *job, tile t, const bloom_rows *bloom)
{
    const mote_finish *finish = &job->frame->finish;
    const mote_tile_rows *sums = &job->canvas->light[t.index];
    const bool painted = sums->any || bloom || finish->grain > 0,
               plain = finish->grain == 0 && finish->background.w == 1;
    if (!painted && !job->canvas->painted[t.index] && job->background_stands)
        return;
    job->canvas->painted[t.index] = painted;
    for (size_t y = 0; y < t.height; y++)
        for (size_t x = 0; x < t.width; x += 16)
            __builtin_prefetch(job->rgba + (t.y + y) * job->stride + 4 * (t.x + x), 1);
    if (plain && finish->additive)
        finish_rows(job, t, sums, bloom, true, true);
    else if (plain && !MOTE_COMPACT)
        finish_rows(job, t, sums, bloom, false, true);
    else if (finish->additive)
        finish_rows(job, t, sums, bloom, true, false);
    else
        finish_rows(job, t, sums, bloom, false, false);
}

static void gather(const mote_resolving *job, size_t begin, size_t end)
{
    for (size_t index = begin; index < end; index++) {
        const tile t = tile_at(job->canvas, index);
        merge_sums(job->canvas, t, &job->canvas->light[index]);
        if (job->frame->finish.blooms)
            gather_for_bloom(job, t, &job->canvas->light[index]);
        else
            finish_tile(job, t, NULL);
    }
}

static void finish(const mote_resolving *job, size_t begin, size_t end)
{
    const uint32_t shift = job->frame->finish.bloom_shift;
    bloom_rows bloom;
    for (size_t index = begin; index < end; index++) {
        const tile t = tile_at(job->canvas, index);
        const bool glows = has_bloom(&job->canvas->spread[0], t, shift);
        if (glows)
            widen_bloom(&job->canvas->spread[0], t, shift, &bloom);
        finish_tile(job, t, glows ? &bloom : NULL);
    }
}

const mote_tile_passes MOTE_KERNEL(mote_tiles) = {clear_nearest, merge_nearest, gather, finish};
