/* The passes over tiles, from the layers' sums to finished pixels. */
#include "render/cpu/lanes.h"
#include <string.h>

#include "motion/prelude.h"
#include "render/shared/resolve.glsl.h"

/* Only the floor's map is read here, which has one channel. */
MOTE_INLINE vec4 map_texel(const void *context, int x, int y)
{
    const mote_cpu_maps *maps = context;
    return vec4(((const float *)maps->texels)[4 * (y * (int)maps->stride + x)], 0, 0, 0);
}

#include "render/shared/ground.glsl.h"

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

FN vec4 light_in(const light_row *row, int x)
{
    return vec4(row->red[x], row->green[x], row->blue[x], row->alpha[x]);
}

FN void put_light(light_row *row, int x, vec4 light)
{
    row->red[x] = light.x;
    row->green[x] = light.y;
    row->blue[x] = light.z;
    row->alpha[x] = light.w;
}

/* Inlined, its first store would be carried into the loop that reads them, and Clang would leave that scalar.
 */
#define APART static __attribute__((noinline))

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

/* Whether a tile may see the pool, or the part of the floor's map that has anything in it. */
static bool sees_ground(const mote_resolving *job, tile t)
{
    const Ground *ground = &job->frame->finish.ground;
    if (!ground->map_height)
        return false;
    vec2 low = {1e9f, 1e9f}, high = {-1e9f, -1e9f};
    int above_horizon = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const vec2 place =
            floor_place(*ground, (float)(t.x + corner % 2 * WIDE), (float)(t.y + (corner < 2 ? 0 : HIGH)));
        above_horizon += place.x == ABOVE_HORIZON;
        low = vec2(min(low.x, place.x), min(low.y, place.y));
        high = vec2(max(high.x, place.x), max(high.y, place.y));
    }
    if (above_horizon)
        return above_horizon < 4;
    const vec2 first = texel_of_place(region_of(*ground), low),
               last = texel_of_place(region_of(*ground), high);
    const mote_box filled = job->canvas->maps.filled[FLOOR_MAP];
    const float from_middle = square(clamp(0, low.x, high.x)) + square(clamp(0, low.y, high.y));
    return (ground->pool_spread > 0 && ground->pool_spread * from_middle < 1) ||
           (last.x + 1 > (float)filled.left && first.x - 1 < (float)filled.right &&
            last.y + 1 > (float)filled.top && first.y - 1 < (float)filled.bottom);
}

/* The ground is soft, so it is looked up at every fourth column. Each channel has a run to itself. */
enum { GROUND_COLUMNS = WIDE / 4 + 1, GROUND_SAMPLES = GROUND_COLUMNS * HIGH };
typedef struct ground_samples {
    float channels[4][GROUND_SAMPLES];
} ground_samples;

/* Returns whether any of it shows. */
static bool sample_ground(const mote_resolving *job, tile t, ground_samples *restrict out)
{
    const Ground ground = job->frame->finish.ground;
    const mote_cpu_maps maps = {.texels = job->canvas->maps.texels, .stride = job->canvas->maps.stride};
    int32_t shows = 0;
    MOTE_VECTOR_LOOP
    for (uint32_t i = 0; i < GROUND_SAMPLES; i++) {
        const uint32_t x = t.x + 4 * (i % GROUND_COLUMNS), y = t.y + i / GROUND_COLUMNS;
        const vec4 light = ground_light(&maps, ground, to_float(x), to_float(y) + 0.5f);
        out->channels[0][i] = light.x;
        out->channels[1][i] = light.y;
        out->channels[2][i] = light.z;
        out->channels[3][i] = light.w;
        shows |= light.w > 0;
    }
    return shows;
}

APART void widen_ground(const ground_samples *ground, size_t y, light_row *out)
{
    const floats16 across = REPEATED(((floats4){0.125f, 0.375f, 0.625f, 0.875f}));
    float *const runs[4] = {out->red, out->green, out->blue, out->alpha};
    for (size_t channel = 0; channel < 4; channel++)
        for (size_t x = 0; x < WIDE; x += 16) {
            const float *samples = ground->channels[channel] + y * GROUND_COLUMNS + x / 4;
            const floats4 left = *(const floats4 *)samples, step = *(const floats4 *)(samples + 1) - left;
            *(floats16 *)(runs[channel] + x) = FOURFOLD(left) + FOURFOLD(step) * across;
        }
}

FN void lay_on_ground(const ground_samples *ground, size_t y, const light_row *light, light_row *restrict out)
{
    light_row row;
    widen_ground(ground, y, &row);
    MOTE_VECTOR_LOOP
    for (int x = 0; x < WIDE; x++)
        put_light(out, x, over(light_in(light, x), light_in(&row, x)));
}

/* `bloom` and `ground` may be NULL. */
FN void finish_rows(const mote_resolving *job, tile t, const bloom_rows *bloom, const ground_samples *ground,
                    int resolve, bool plain)
{
    static const light_row dark;
    const Finish finish = job->frame->finish;
    const mote_tile_rows *rows = &job->canvas->light[t.index];
    uint32_t background[WIDE];
    for (int x = 0; x < WIDE; x++)
        background[x] = packed(finish.background);
    for (uint32_t y = 0; y < t.height; y++) {
        mote_sum *row = rows->any ? rows->rows[y] : NULL;
        if (!row && !bloom && !ground && finish.grain == 0) {
            put_row(job, t, y, background);
            continue;
        }
        light_row grounded;
        const light_row *light = row ? (const light_row *)row : &dark;
        if (resolve == AS_MATTER && ground) {
            lay_on_ground(ground, y, light, &grounded);
            light = &grounded;
        }
        const float at = bloom ? ((float)y + 0.5f) * bloom->per_pixel + 0.5f : 0, down = at - (float)(int)at;
        const light_row *upper = bloom ? &bloom->rows[(int)at] : &dark, *lower = upper + (bloom != NULL);
        if (job->observer)
            job->observer(job, &(mote_finished_row){t.x, t.y + y, t.width, (const void *)light,
                                                    (const void *)upper, (const void *)lower, down});
        uint32_t pixels[WIDE];
        MOTE_LONG_VECTOR_LOOP(2)
        for (int x = 0; x < WIDE; x++) {
            const vec3 glow = mix3(vec3(upper->red[x], upper->green[x], upper->blue[x]),
                                   vec3(lower->red[x], lower->green[x], lower->blue[x]), down);
            pixels[x] = packed(finished(finish, light_in(light, x), glow, to_float(t.x + (uint)x),
                                        to_float(t.y + y), resolve, plain));
        }
        put_row(job, t, y, pixels);
        if (row)
            clear_row(row);
    }
}

static void finish_tile(const mote_resolving *job, tile t, const bloom_rows *bloom)
{
    const Finish *finish = &job->frame->finish;
    ground_samples samples;
    const ground_samples *ground = sees_ground(job, t) && sample_ground(job, t, &samples) ? &samples : NULL;
    const bool plain = is_plain(*finish) && !MOTE_COMPACT;
    const bool painted = job->canvas->light[t.index].any || bloom || ground || finish->grain > 0;
    if (!painted && !job->canvas->painted[t.index] && job->background_stands)
        return;
    job->canvas->painted[t.index] = painted;
    for (size_t y = 0; y < t.height; y++)
        for (size_t x = 0; x < t.width; x += 16)
            __builtin_prefetch(job->rgba + (t.y + y) * job->stride + 4 * (t.x + x), 1);
    const int resolve = job->frame->resolve;
    if (resolve == AS_ADDED && is_plain(*finish))
        finish_rows(job, t, bloom, NULL, AS_ADDED, true);
    else if (resolve == AS_ADDED)
        finish_rows(job, t, bloom, NULL, AS_ADDED, false);
    else if (resolve == AS_GLOW && plain)
        finish_rows(job, t, bloom, NULL, AS_GLOW, true);
    else if (resolve == AS_GLOW)
        finish_rows(job, t, bloom, NULL, AS_GLOW, false);
    else if (plain)
        finish_rows(job, t, bloom, ground, AS_MATTER, true);
    else
        finish_rows(job, t, bloom, ground, AS_MATTER, false);
}

static void gather(const mote_resolving *job, size_t begin, size_t end)
{
    for (size_t index = begin; index < end; index++) {
        const tile t = tile_at(job->canvas, index);
        light_of_tile(job, t, &job->canvas->light[index]);
        if (job->frame->bloom.blooms)
            gather_for_bloom(job, t, &job->canvas->light[index]);
        else
            finish_tile(job, t, NULL);
    }
}

static void finish(const mote_resolving *job, size_t begin, size_t end)
{
    const uint32_t shift = job->frame->bloom.shift;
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
