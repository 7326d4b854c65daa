/* A shaded batch onto a layer. A vector loop works out where each particle goes; then the particles
 * that touch one pixel, four pixels, or more each have a loop of their own. */
#include "render/cpu/lanes.h"
#include <string.h>

#include "motion/prelude.h"
#include "render/shared/coverage.glsl.h"

/* How many particles ahead their pixels are fetched. */
enum { AHEAD = 24 };
/* In pixels. A shorter streak is a spot. */
#define SHORTEST_AXIS 0.05f

typedef struct marks {
    _Alignas(64) float deposits[MOTE_BATCH][4];
    union {
        float corners[MOTE_BATCH][4];   /* coverage of the four pixels of a small particle */
        uint32_t whole[4 * MOTE_BATCH]; /* the deposits of dots: see whole_at */
    };
    int32_t pixels[MOTE_BATCH + AHEAD]; /* 0, in the margin, for one that is unseen or large */
    int32_t slices[MOTE_BATCH + AHEAD]; /* the first pixel of each one's slice */
    int32_t is_large[MOTE_BATCH];
    int32_t left, right, top, bottom, slice_bits;
} marks;

typedef struct target {
    const mote_canvas *canvas;
    mote_sum *sums;
    float *nearest; /* to write in the nearest pass, and otherwise to test against */
    const mote_draw *draw;
    const mote_batch *batch;
    bool has_axes; /* its particles are streaks or flakes */
} target;

/* Beside the sprites. */
enum { BEAD = -1, STREAK = -2 };

FN int32_t lesser(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

FN int32_t greater(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

FN void store4(float *to, vec4 v)
{
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
    to[3] = v.w;
}

/* Clang interleaves four channels badly for WebAssembly, so there they lie apart and are turned by hand. */
#ifdef MOTE_WASM_VECTORS
FN int32_t whole_at(int32_t i, int32_t channel)
{
    return channel * MOTE_BATCH + i;
}

FN words4 whole_of(const marks *m, size_t four, size_t k)
{
    const words4 *red = (const words4 *)(m->whole + four), *green = red + MOTE_BATCH / 4,
                 *blue = green + MOTE_BATCH / 4, *density = blue + MOTE_BATCH / 4;
    const words4 a = k < 2 ? __builtin_shufflevector(*red, *blue, 0, 4, 1, 5)
                           : __builtin_shufflevector(*red, *blue, 2, 6, 3, 7);
    const words4 b = k < 2 ? __builtin_shufflevector(*green, *density, 0, 4, 1, 5)
                           : __builtin_shufflevector(*green, *density, 2, 6, 3, 7);
    return k % 2 ? __builtin_shufflevector(a, b, 2, 6, 3, 7) : __builtin_shufflevector(a, b, 0, 4, 1, 5);
}
#else
FN int32_t whole_at(int32_t i, int32_t channel)
{
    return 4 * i + channel;
}

FN words4 whole_of(const marks *m, size_t four, size_t k)
{
    return ((const words4 *)m->whole)[four + k];
}
#endif

/* Returns how many are large. */
FN int32_t find_marks(const target *t, bool dots, bool occluders, bool sliced, int32_t count,
                      marks *restrict out)
{
    const mote_batch *restrict batch = t->batch;
    const Uniforms *u = &t->draw->moment.uniforms;
    const float width = u->picture_width, lines = u->picture_height, unit = u->unit,
                slack = 1 + 0.65f * (t->draw->sprite == MOTE_SPRITE_ROUND);
    const vec4 mean = t->draw->image ? u->sprite_mean : vec4(1, 1, 1, 1);
    const bool has_axes = t->has_axes;
    const int32_t stride = (int32_t)t->canvas->stride;
    const int32_t slice_size = (int32_t)t->canvas->slice_size;
    int32_t slice_bits = 0, left = INT32_MAX, right = -1, top = INT32_MAX, bottom = -1, large = 0;
    MOTE_VECTOR_LOOP
    for (int32_t i = 0; i < MOTE_BATCH; i++) {
        const float x = batch->x[i], y = batch->y[i], size = batch->size[i];
        const float axis = dots ? 0 : pick(has_axes, max(abs(batch->axis[0][i]), abs(batch->axis[1][i])), 0);
        const bool is_large = !dots && (size > 0.5f) | (axis > SHORTEST_AXIS);
        const float reach = dots ? 0 : pick(is_large, slack * size + 0.5f + axis, 0.49f);
        /* WebAssembly has no masked load, so there it is always made. */
        const float share = MOTE_COMPACT || occluders ? batch->occludes[i] : 1;
        const float weight = pick(i < count, batch->weight[i] * pick(occluders, share, 1), 0);
        const bool seen = is_visible(x, y, reach, weight, width, lines);
        /* Measured from the margin's corner, so that truncating rounds down. */
        const float from_x = pick(seen & !is_large, x + (dots ? MOTE_MARGIN : MOTE_MARGIN - 0.5f), 0);
        const float from_y = pick(seen & !is_large, y + (dots ? MOTE_MARGIN : MOTE_MARGIN - 0.5f), 0);
        const int32_t column = to_int(from_x) - MOTE_MARGIN, row = to_int(from_y) - MOTE_MARGIN;
        out->pixels[i] = to_int(from_y) * stride + to_int(from_x);
        if (sliced) {
            const float slice = batch->slice[i];
            out->slices[i] = to_int(slice) * slice_size;
            slice_bits |= to_int(pick(seen, max(2 * slice, 1), 0));
        }
        /* An unseen dot's column and row are negative, and so huge without their signs. */
        left = lesser(left, dots ? column & INT32_MAX : to_int(pick(seen, x - reach - 0.01f, 1e9f)));
        right = greater(right, dots ? column : to_int(pick(seen, x + reach + 0.01f, -1)));
        top = lesser(top, dots ? row & INT32_MAX : to_int(pick(seen, y - reach - 0.01f, 1e9f)));
        bottom = greater(bottom, dots ? row : to_int(pick(seen, y + reach + 0.01f, -1)));

        const vec4 deposit = deposit_of(mote_lane(batch->color, (size_t)i), weight, unit);
        if (dots) {
            out->whole[whole_at(i, 0)] = to_uint(deposit.x + 0.5f);
            out->whole[whole_at(i, 1)] = to_uint(deposit.y + 0.5f);
            out->whole[whole_at(i, 2)] = to_uint(deposit.z + 0.5f);
            out->whole[whole_at(i, 3)] = to_uint(deposit.w + 0.5f);
            continue;
        }
        const bool tiny = size <= LARGEST_PLAIN_SIZE;
        const float dx = from_x - to_float(to_int(from_x)), dy = from_y - to_float(to_int(from_y));
        store4(out->corners[i], vec4((1 - dx) * (1 - dy), dx * (1 - dy), (1 - dx) * dy, dx * dy));
        store4(out->deposits[i], vec4(deposit.x * pick(tiny, mean.x, 1), deposit.y * pick(tiny, mean.y, 1),
                                      deposit.z * pick(tiny, mean.z, 1), deposit.w * pick(tiny, mean.w, 1)));
        out->is_large[i] = seen & is_large;
        large += seen & is_large;
    }
    memset(out->pixels + MOTE_BATCH, 0, AHEAD * sizeof *out->pixels);
    memset(out->slices + MOTE_BATCH, 0, AHEAD * sizeof *out->slices);
    out->slice_bits = sliced ? slice_bits : 1;
    out->left = left;
    out->right = right;
    out->top = top;
    out->bottom = bottom;
    return large;
}

static void zero_tile(const mote_canvas *canvas, const mote_layer *layer, int32_t column, int32_t row,
                      uint32_t slices)
{
    const size_t first =
        mote_pixel_index(canvas, (size_t)column * MOTE_TILE_WIDTH, (size_t)row * MOTE_TILE_HEIGHT);
    for (size_t slice = 0; slice < MOTE_SLICES; slice++)
        for (size_t y = 0; y < MOTE_TILE_HEIGHT && slices >> slice & 1; y++)
            memset(layer->sums + slice * canvas->slice_size + first + y * canvas->stride, 0,
                   sizeof(mote_sum[MOTE_TILE_WIDTH]));
}

static void note_tiles(const mote_canvas *canvas, const mote_layer *layer, bool occluders, const marks *m)
{
    const int32_t first = greater(m->left, 0) / MOTE_TILE_WIDTH;
    const int32_t last = lesser(m->right / MOTE_TILE_WIDTH, (int32_t)canvas->tiles_across - 1);
    const int32_t last_row = lesser(m->bottom / MOTE_TILE_HEIGHT, (int32_t)canvas->tiles_down - 1);
    const uint8_t bits = (uint8_t)m->slice_bits;
    for (int32_t row = greater(m->top, 0) / MOTE_TILE_HEIGHT; row <= last_row; row++) {
        const size_t start = (size_t)row * canvas->tiles_across;
        uint8_t *touched = (occluders ? layer->occluded : layer->summed) + start,
                *zeroed = layer->zeroed + start;
        for (int32_t column = first; column <= last; column++) {
            if (!(bits & ~touched[column]))
                continue;
            touched[column] |= bits;
            if (!occluders && bits & ~zeroed[column]) {
                zero_tile(canvas, layer, column, row, bits & ~zeroed[column]);
                zeroed[column] |= bits;
            }
        }
    }
}

/* The nearest particles are of all slices together, so a pixel's number there is the same in each. */
FN size_t sum_at(const marks *m, bool sliced, size_t i)
{
    return (size_t)m->pixels[i] + (sliced ? (size_t)m->slices[i] : 0);
}

FN void lay_dots(const target *t, mote_pass pass, bool sliced, const marks *m)
{
    const float *depth = t->batch->depth, thickness = t->draw->moment.uniforms.thickness;
    mote_sum *sums = t->sums;
    float *nearest = t->nearest;
    for (size_t four = 0; four < MOTE_BATCH; four += 4) {
        const words4 whole[4] = {whole_of(m, four, 0), whole_of(m, four, 1), whole_of(m, four, 2),
                                 whole_of(m, four, 3)};
        UNROLLED
        for (size_t k = 0; k < 4; k++) {
            const size_t i = four + k;
            const int32_t pixel = m->pixels[i];
            if (pass != MOTE_PASS_NEAREST)
                __builtin_prefetch(sums + sum_at(m, sliced, i + AHEAD), 1);
            if (pass == MOTE_PASS_NEAREST)
                nearest[pixel] = min(nearest[pixel], depth[i]);
            else
                add_words4(sums + sum_at(m, sliced, i),
                           whole[k] &
                               -(uint32_t)(pass == MOTE_PASS_SUM || depth[i] - thickness <= nearest[pixel]));
        }
    }
}

FN floats4 only_where(floats4 values, ints4 mask)
{
    return (floats4)((ints4)values & mask);
}

FN floats4 nearer_where(floats4 nearest, float depth, floats4 coverage)
{
    /* Depths are positive, so their bits are in the same order as they are. */
    const words4 old = (words4)nearest, offered = (words4)(floats4){depth, depth, depth, depth} |
                                                  ~(words4)(coverage > OCCLUDING_COVERAGE);
    return (floats4)LESSER(words4, old, offered);
}

FN words16 spread_over_four(floats4 deposit, floats4 for_color, floats4 for_density)
{
    return ROUNDED(
        16,
        __builtin_shufflevector(deposit, deposit, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3) *
            __builtin_shufflevector(for_color, for_density, 0, 0, 0, 4, 1, 1, 1, 5, 2, 2, 2, 6, 3, 3, 3, 7));
}

FN void lay_small(const target *t, mote_pass pass, bool sliced, const marks *m)
{
    const float *depth = t->batch->depth, thickness = t->draw->moment.uniforms.thickness;
    const size_t stride = t->canvas->stride;
    mote_sum *sums = t->sums;
    float *nearest = t->nearest;
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        const size_t pixel = (size_t)m->pixels[i];
        if (pass != MOTE_PASS_NEAREST) {
            __builtin_prefetch(sums + sum_at(m, sliced, i + AHEAD) + 1, 1);
            __builtin_prefetch(sums + sum_at(m, sliced, i + AHEAD) + stride, 1);
        }
        floats4 corners = *(const floats4 *)m->corners[i];
        if (pass != MOTE_PASS_SUM) {
            floats2 *upper = (floats2 *)(nearest + pixel), *lower = (floats2 *)(nearest + pixel + stride);
            floats4 front = __builtin_shufflevector(*upper, *lower, 0, 1, 2, 3);
            if (pass == MOTE_PASS_NEAREST) {
                front = nearer_where(front, depth[i], corners);
                *upper = __builtin_shufflevector(front, front, 0, 1);
                *lower = __builtin_shufflevector(front, front, 2, 3);
                continue;
            }
            corners = only_where(corners, depth[i] - thickness <= front);
        }
        const floats4 deposit = *(const floats4 *)m->deposits[i];
        const words16 amounts = spread_over_four(deposit, corners, corners);
        add_words8(sums + sum_at(m, sliced, i),
                   __builtin_shufflevector(amounts, amounts, 0, 1, 2, 3, 4, 5, 6, 7));
        add_words8(sums + sum_at(m, sliced, i) + stride,
                   __builtin_shufflevector(amounts, amounts, 8, 9, 10, 11, 12, 13, 14, 15));
    }
}

static floats4 image_at(const mote_draw *draw, float u, float v)
{
    const int side = MOTE_SPRITE_SIDE >> draw->image_level;
    const floats4 *texels =
        (const floats4 *)draw->image->texels + 4 * (MOTE_SPRITE_SIDE * MOTE_SPRITE_SIDE - side * side) / 3;
    const float x = clamp(u * (float)side - 0.5f, 0, (float)side - 1.001f), across = x - (float)(int)x;
    const float y = clamp(v * (float)side - 0.5f, 0, (float)side - 1.001f), down = y - (float)(int)y;
    const floats4 *upper = texels + (int)y * side + (int)x, *lower = upper + side;
    return (upper[0] * (1 - across) + upper[1] * across) * (1 - down) +
           (lower[0] * (1 - across) + lower[1] * across) * down;
}

/* Four pixels by four, whose first is (dx, dy) from the particle's centre. */
FN void lay_block(const target *t, mote_pass pass, int sprite, size_t i, floats4 deposit, size_t pixel,
                  float dx, float dy)
{
    static const float across[16] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static const float down[16] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const float size = t->batch->size[i], depth = t->batch->depth[i];
    const float softness = t->draw->moment.uniforms.softness,
                behind = depth - t->draw->moment.uniforms.thickness;
    const size_t stride = t->canvas->stride;
    mote_sum *sums = t->sums + pixel;
    float *nearest = pass == MOTE_PASS_SUM ? NULL : t->nearest + pixel;
    const bool is_shaded = (sprite == BEAD || sprite == STREAK) && pass != MOTE_PASS_NEAREST;
    const float axis_x = t->batch->axis[0][i], axis_y = t->batch->axis[1][i];
    const float bead = t->batch->bead[i];
    _Alignas(64) float coverage[16], shaded[16];
    MOTE_VECTOR_LOOP
    for (int k = 0; k < 16; k++) {
        const float nearest_at =
            sprite == STREAK ? along_streak(dx + across[k], dy + down[k], axis_x, axis_y) : 0;
        const float x = sprite == STREAK ? dx + across[k] - nearest_at * axis_x : dx + across[k];
        const float y = sprite == STREAK ? dy + down[k] - nearest_at * axis_y : dy + down[k];
        const float covered = sprite == MOTE_SPRITE_FLAKE ? flake_coverage(x, y, axis_x, axis_y, size)
                              : sprite == MOTE_SPRITE_ROUND || sprite == BEAD || sprite == STREAK
                                  ? round_coverage(x, y, size, softness)
                                  : square_coverage(x, y, size);
        coverage[k] = is_shaded ? covered * bead_weight(x, y, size, bead) : covered;
        shaded[k] = coverage[k] * bead_shade(x, y, size, bead);
    }
#if !MOTE_COMPACT
    UNROLLED
#endif
    for (size_t row = 0; row < 4; row++) {
        floats4 c = *(const floats4 *)(coverage + 4 * row), lit = *(const floats4 *)(shaded + 4 * row),
                texels[4] = {{0}};
        if (pass == MOTE_PASS_SUM_UNHIDDEN) {
            const ints4 shows = behind <= *(const floats4 *)(nearest + row * stride);
            c = only_where(c, shows);
            lit = only_where(lit, shows);
        }
        for (int k = 0; k < 4 && sprite == MOTE_SPRITE_IMAGE; k++)
            if (c[k] > 0)
                texels[k] = c[k] * image_at(t->draw, 0.5f + (dx + (float)k) * (0.5f / size),
                                            0.5f + (dy + (float)row) * (0.5f / size));
        if (pass == MOTE_PASS_NEAREST) {
            floats4 *front = (floats4 *)(nearest + row * stride);
            if (sprite == MOTE_SPRITE_IMAGE)
                c = (floats4){texels[0][3], texels[1][3], texels[2][3], texels[3][3]};
            *front = nearer_where(*front, depth, c);
        } else if (sprite == MOTE_SPRITE_IMAGE) {
            for (size_t k = 0; k < 4; k++)
                add_words4(sums + row * stride + k, ROUNDED(4, deposit * texels[k]));
        } else {
            add_words16(sums + row * stride, spread_over_four(deposit, is_shaded ? lit : c, c));
        }
    }
}

FN void lay_large_as(const target *t, mote_pass pass, int sprite, size_t i, floats4 deposit)
{
    const Uniforms *u = &t->draw->moment.uniforms;
    const float x = t->batch->x[i], y = t->batch->y[i];
    const float reach =
        coverage_reach(t->batch->size[i], u->softness, sprite == MOTE_SPRITE_ROUND || sprite == BEAD);
    const int32_t left = to_int(max(x - reach + 0.5f, 0)), top = to_int(max(y - reach + 0.5f, 0));
    const float right = min(x + reach - 0.5f, u->picture_width),
                bottom = min(y + reach - 0.5f, u->picture_height);
    for (int32_t row = top; to_float(row) < bottom; row += 4)
        for (int32_t column = left; to_float(column) < right; column += 4)
            lay_block(t, pass, sprite, i, deposit, mote_pixel_index(t->canvas, (size_t)column, (size_t)row),
                      to_float(column) + 0.5f - x, to_float(row) + 0.5f - y);
}

/* Only the blocks that lie along its axis. */
FN void lay_along_as(const target *t, mote_pass pass, int sprite, size_t i, floats4 deposit)
{
    const Uniforms *u = &t->draw->moment.uniforms;
    const float x = t->batch->x[i], y = t->batch->y[i];
    const vec2 axis = {t->batch->axis[0][i], t->batch->axis[1][i]};
    const float reach = coverage_reach(t->batch->size[i], u->softness, sprite == STREAK),
                tall = reach + abs(axis.y);
    const float bottom = min(y + tall - 0.5f, u->picture_height);
    for (int32_t row = to_int(max(y - tall + 0.5f, 0)); to_float(row) < bottom; row += 4) {
        const float dy = to_float(row) + 0.5f - y;
        const vec2 span = span_of_rows(axis, reach, dy, dy + 3);
        const float right = min(x + span.y - 0.5f, u->picture_width);
        for (int32_t column = to_int(max(x + span.x + 0.5f, 0)); to_float(column) < right; column += 4)
            lay_block(t, pass, sprite, i, deposit, mote_pixel_index(t->canvas, (size_t)column, (size_t)row),
                      to_float(column) + 0.5f - x, dy);
    }
}

static __attribute__((noinline)) void lay_along(const target *t, mote_pass pass, size_t i, floats4 deposit)
{
    if (t->draw->sprite == MOTE_SPRITE_FLAKE)
        lay_along_as(t, pass, MOTE_SPRITE_FLAKE, i, deposit);
    else
        lay_along_as(t, pass, STREAK, i, deposit);
}

static __attribute__((noinline)) void lay_image(const target *t, mote_pass pass, size_t i, floats4 deposit)
{
    lay_large_as(t, pass, MOTE_SPRITE_IMAGE, i, deposit);
}

FN target in_slice(target t, bool sliced, const marks *m, size_t i)
{
    t.sums += sliced ? m->slices[i] : 0;
    return t;
}

FN void lay_large(const target *t, mote_pass pass, bool sliced, const marks *m)
{
    /* Two lists, made without a branch, since sizes come in no order. */
    uint8_t plain[MOTE_BATCH + 1], shaped[MOTE_BATCH + 1];
    size_t plain_count = 0, shaped_count = 0;
    const int sprite = t->draw->sprite;
    const float shaped_from = t->has_axes ? 0
                              : sprite == MOTE_SPRITE_ROUND || sprite == MOTE_SPRITE_IMAGE
                                  ? LARGEST_PLAIN_SIZE
                                  : MOTE_FAR;
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        const int32_t is_shaped = t->batch->size[i] > shaped_from;
        plain[plain_count] = shaped[shaped_count] = (uint8_t)i;
        plain_count += (size_t)(m->is_large[i] & ~is_shaped);
        shaped_count += (size_t)(m->is_large[i] & is_shaped);
    }
    for (size_t k = 0; k < plain_count; k++) {
        const target own = in_slice(*t, sliced, m, plain[k]);
        lay_large_as(&own, pass, MOTE_SPRITE_SQUARE, plain[k], *(const floats4 *)m->deposits[plain[k]]);
    }
    for (size_t k = 0; k < shaped_count; k++) {
        const floats4 deposit = *(const floats4 *)m->deposits[shaped[k]];
        const target own = in_slice(*t, sliced, m, shaped[k]);
        if (t->has_axes)
            lay_along(&own, pass, shaped[k], deposit);
        else if (sprite == MOTE_SPRITE_IMAGE)
            lay_image(&own, pass, shaped[k], deposit);
        else if (sliced && t->draw->has_beads)
            lay_large_as(&own, pass, BEAD, shaped[k], deposit);
        else
            lay_large_as(&own, pass, MOTE_SPRITE_ROUND, shaped[k], deposit);
    }
}

FN void lay(const target *t, mote_pass pass, bool sliced, const marks *m, int32_t large)
{
    if (t->draw->point_side == 1) {
        lay_dots(t, pass, sliced, m);
        return;
    }
    if (large < MOTE_BATCH)
        lay_small(t, pass, sliced, m);
    if (large)
        lay_large(t, pass, sliced, m);
}

void MOTE_KERNEL(mote_deposit_batch)(const mote_canvas *canvas, const mote_layer *layer,
                                     const mote_draw *draw, mote_pass pass, const mote_batch *batch,
                                     size_t count)
{
    const bool occluders = pass == MOTE_PASS_NEAREST;
    const target t = {
        canvas, layer->sums, occluders ? layer->nearest : canvas->layers->nearest,
        draw,   batch,       (draw->moment.stages & (MOTE_STAGE(streak) | MOTE_STAGE(tumble))) != 0};
    marks m;
    const bool sliced = !occluders && draw->moment.stages & (MOTE_STAGE(hide) | MOTE_STAGE(lie_behind));
    const bool dots = draw->point_side == 1;
    const int32_t large = dots && sliced ? find_marks(&t, true, occluders, true, (int32_t)count, &m)
                          : dots         ? find_marks(&t, true, occluders, false, (int32_t)count, &m)
                          : sliced       ? find_marks(&t, false, occluders, true, (int32_t)count, &m)
                                         : find_marks(&t, false, occluders, false, (int32_t)count, &m);
    if (m.right < 0)
        return;
    note_tiles(canvas, layer, occluders, &m);
    if (pass == MOTE_PASS_SUM && !sliced)
        lay(&t, MOTE_PASS_SUM, false, &m, large);
    else if (pass == MOTE_PASS_SUM)
        lay(&t, MOTE_PASS_SUM, true, &m, large);
    else if (MOTE_COMPACT)
        lay(&t, occluders ? MOTE_PASS_NEAREST : MOTE_PASS_SUM_UNHIDDEN, sliced, &m, large);
    else if (occluders)
        lay(&t, MOTE_PASS_NEAREST, false, &m, large);
    else
        lay(&t, MOTE_PASS_SUM_UNHIDDEN, true, &m, large);
}
