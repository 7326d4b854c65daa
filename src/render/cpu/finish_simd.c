/* From a tile's light, with the ground under it and the bloom over it, to finished pixels. */
#include "render/cpu/tiles.h"

/* Only the floor's map is read here, which has one channel. */
MOTE_INLINE vec4 map_texel(const void *context, int x, int y)
{
    const mote_cpu_maps *maps = context;
    return vec4(((const float *)maps->texels)[4 * (y * (int)maps->stride + x)], 0, 0, 0);
}

#include "render/shared/ground.glsl.h"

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

FN vec3 color_in(const light_row *row, int x)
{
    return vec3(row->red[x], row->green[x], row->blue[x]);
}

APART void blend_bloom(const light_row *upper, const light_row *lower, float down, light_row *restrict out)
{
    MOTE_VECTOR_LOOP
    for (int x = 0; x < WIDE; x++) {
        const vec3 glow = bloom_above_floor(mix3(color_in(upper, x), color_in(lower, x), down));
        out->red[x] = glow.x;
        out->green[x] = glow.y;
        out->blue[x] = glow.z;
    }
}

APART void encode_row(light_row *row)
{
    float *channels = (float *)row;
    MOTE_VECTOR_LOOP
    for (int i = 0; i < 3 * WIDE; i++)
        channels[i] = encode_srgb(channels[i]);
}

/* The steps of finished() each have a loop, since a processor overlaps only short ones. `bloom` and `ground`
 * may be NULL. */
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
        for (size_t x = 0; x < WIDE && rows->any && rows->rows[(y + 2) % HIGH]; x += 4)
            __builtin_prefetch(rows->rows[(y + 2) % HIGH] + x, 1);
        if (!row && !bloom && !ground && finish.grain == 0) {
            put_row(job, t, y, background);
            continue;
        }
        _Alignas(64) light_row grounded, blended, colors;
        const light_row *light = row ? (const light_row *)row : &dark, *glow = bloom ? &blended : &dark;
        if (resolve == AS_MATTER && ground) {
            lay_on_ground(ground, y, light, &grounded);
            light = &grounded;
        }
        const float at = bloom ? ((float)y + 0.5f) * bloom->per_pixel + 0.5f : 0, down = at - (float)(int)at;
        const light_row *upper = bloom ? &bloom->rows[(int)at] : &dark, *lower = upper + (bloom != NULL);
        if (job->observer)
            job->observer(job, &(mote_finished_row){t.x, t.y + y, t.width, (const void *)light,
                                                    (const void *)upper, (const void *)lower, down});
        if (bloom)
            blend_bloom(upper, lower, down, &blended);
        /* Where there is no matter, only its haze shows. */
        const light_row *color = resolve == AS_MATTER && !row && !ground ? &dark : &colors;
        if (color != &dark) {
            MOTE_VECTOR_LOOP
            for (int x = 0; x < WIDE; x++)
                put_light(&colors, x, exposed(finish, light_in(light, x), color_in(glow, x), resolve));
            if (resolve != AS_ADDED)
                encode_row(&colors);
        }
        uint32_t pixels[WIDE];
        MOTE_VECTOR_LOOP
        for (int x = 0; x < WIDE; x++)
            pixels[x] = packed(displayed(finish, light_in(color, x), color_in(glow, x),
                                         to_float(t.x + (uint)x), to_float(t.y + y), resolve, plain));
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

void MOTE_KERNEL(mote_finish_tiles)(const mote_resolving *job, size_t begin, size_t end)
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

void MOTE_KERNEL(mote_finish_unbloomed)(const mote_resolving *job, size_t begin, size_t end)
{
    for (size_t index = begin; index < end; index++)
        finish_tile(job, tile_at(job->canvas, index), NULL);
}
