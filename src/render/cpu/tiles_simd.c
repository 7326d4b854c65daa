/* The passes over tiles that merge the layers, and turn their sums into light. */
#include "render/cpu/tiles.h"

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

/* Each row goes into the first layer that has anything in it. */
static void merge_sums(const mote_canvas *canvas, tile t, uint32_t slice, mote_tile_rows *out)
{
    out->any = false;
    for (const mote_layer *layer = canvas->layers; layer < canvas->layers + canvas->layer_count; layer++) {
        if (!(layer->summed[t.index] >> slice & 1))
            continue;
        layer->summed[t.index] ^= (uint8_t)(1 << slice);
        if (!out->any)
            *out = (mote_tile_rows){.any = true};
        mote_sum *row = layer->sums + slice * canvas->slice_size + t.pixel;
        for (size_t y = 0; y < HIGH; y++, row += canvas->stride) {
            for (size_t x = 0; x < WIDE; x += 4)
                __builtin_prefetch(row + WIDE + x, 1);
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

APART void part_row(const mote_sum *sums, uint32_t channels[4][WIDE])
{
    for (size_t x = 0; x < WIDE; x += 16)
        part_channels(sums + x, &channels[0][x], WIDE);
}

/* `out` may be where the sums are. With `behind`, the light goes behind what is there. */
FN void light_of_row(const mote_sum *sums, const mote_frame *frame, int width, int resolve, bool behind,
                     light_row *out)
{
    const float per_unit = 1 / frame->unit, glow = frame->finish.glow;
    uint32_t channels[4][WIDE];
    part_row(sums, channels);
    MOTE_LONG_VECTOR_LOOP(2)
    for (int x = 0; x < WIDE; x++) {
        const vec4 sum = scale4(vec4(to_float(channels[0][x]), to_float(channels[1][x]),
                                     to_float(channels[2][x]), to_float(channels[3][x])),
                                pick(x < width, per_unit, 0));
        const vec4 light = resolve == AS_ADDED  ? added_light(sum)
                           : resolve == AS_GLOW ? gathered_light(sum, glow)
                                                : slice_light(sum);
        put_light(out, x, behind ? over(light_in(out, x), light) : light);
    }
}

/* Leaves each row's light where the sums of its frontmost slice were. */
static void light_of_matter(const mote_resolving *job, tile t, mote_tile_rows *out)
{
    out->any = false;
    for (uint32_t slice = 0; slice < MOTE_SLICES; slice++) {
        mote_tile_rows sums;
        merge_sums(job->canvas, t, slice, &sums);
        if (sums.any && !out->any)
            *out = (mote_tile_rows){.any = true};
        for (uint32_t y = 0; sums.any && y < t.height; y++) {
            light_row *front = (light_row *)out->rows[y];
            if (sums.rows[y] && front) {
                light_of_row(sums.rows[y], job->frame, (int)t.width, AS_MATTER, true, front);
                clear_row(sums.rows[y]);
            } else if (sums.rows[y]) {
                light_of_row(sums.rows[y], job->frame, (int)t.width, AS_MATTER, false,
                             (light_row *)sums.rows[y]);
                out->rows[y] = sums.rows[y];
            }
        }
    }
}

static void lay_over_model(const mote_canvas *canvas, tile t, mote_tile_rows *light)
{
    if (!light->any)
        *light = (mote_tile_rows){.any = true};
    mote_sum *row = canvas->model.light + t.pixel;
    for (uint32_t y = 0; y < t.height; y++, row += canvas->stride) {
        light_row *restrict front = (light_row *)light->rows[y];
        if (!front) {
            light->rows[y] = row;
            continue;
        }
        MOTE_VECTOR_LOOP
        for (int x = 0; x < WIDE; x++)
            put_light(front, x, over(light_in(front, x), light_in((const light_row *)row, x)));
        clear_row(row);
    }
}

static void light_of_tile(const mote_resolving *job, tile t, mote_tile_rows *out)
{
    if (job->frame->resolve == AS_MATTER) {
        light_of_matter(job, t, out);
        if (job->frame->has_models && job->canvas->model.drawn[t.index])
            lay_over_model(job->canvas, t, out);
        return;
    }
    merge_sums(job->canvas, t, 0, out);
    for (uint32_t y = 0; out->any && y < t.height; y++) {
        mote_sum *row = out->rows[y];
        if (row && job->frame->resolve == AS_ADDED)
            light_of_row(row, job->frame, (int)t.width, AS_ADDED, false, (light_row *)row);
        else if (row)
            light_of_row(row, job->frame, (int)t.width, AS_GLOW, false, (light_row *)row);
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

FN void add_to_bloom(const light_row *light, float glow, bool is_matter, light_row *restrict columns)
{
    MOTE_VECTOR_LOOP
    for (int x = 0; x < WIDE; x++) {
        const vec4 own = light_in(light, x);
        const vec3 share = is_matter ? matter_bloom(own, glow) : vec3(own.x, own.y, own.z);
        columns->red[x] += share.x;
        columns->green[x] += share.y;
        columns->blue[x] += share.z;
    }
}

static void gather_for_bloom(const mote_resolving *job, tile t, const mote_tile_rows *light)
{
    const uint32_t shift = job->frame->bloom.shift;
    for (uint32_t band = 0; band < t.height; band += 1U << shift) {
        if (!light->any) {
            put_bloom_row(job->canvas, t, band, shift, NULL);
            continue;
        }
        light_row columns = {0};
        for (uint32_t y = band; y < MOTE_MIN(band + (1U << shift), t.height); y++) {
            const light_row *row = (const light_row *)light->rows[y];
            if (row && job->frame->resolve == AS_MATTER)
                add_to_bloom(row, job->frame->finish.glow, true, &columns);
            else if (row)
                add_to_bloom(row, 0, false, &columns);
        }
        put_bloom_row(job->canvas, t, band, shift, &columns);
    }
}

static void gather(const mote_resolving *job, size_t begin, size_t end)
{
    for (size_t index = begin; index < end; index++) {
        const tile t = tile_at(job->canvas, index);
        light_of_tile(job, t, &job->canvas->light[index]);
        if (job->frame->bloom.blooms)
            gather_for_bloom(job, t, &job->canvas->light[index]);
        else
            MOTE_KERNEL(mote_finish_unbloomed)(job, index, index + 1);
    }
}

const mote_tile_passes MOTE_KERNEL(mote_tiles) = {clear_nearest, merge_nearest, gather,
                                                  MOTE_KERNEL(mote_finish_tiles)};
