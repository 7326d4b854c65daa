/* Large particles onto a layer, four pixels by four at a time. */
#include "render/cpu/marks.h"

/* Beside the sprites. */
enum { BEAD = -1, STREAK = -2 };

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

FN void lay_all(const target *t, mote_pass pass, bool sliced, const marks *m)
{
    const int sprite = t->draw->sprite;
    mark_list list;
    list_marks(m, LARGE, &list);
    for (size_t k = 0; k < list.count; k++) {
        const size_t i = list.particles[k];
        const floats4 deposit = *(const floats4 *)m->deposits[i];
        target own = *t;
        own.sums += sliced ? m->slices[i] : 0;
        if (t->has_axes)
            lay_along(&own, pass, i, deposit);
        else if (t->batch->size[i] <= LARGEST_PLAIN_SIZE ||
                 (sprite != MOTE_SPRITE_ROUND && sprite != MOTE_SPRITE_IMAGE))
            lay_large_as(&own, pass, MOTE_SPRITE_SQUARE, i, deposit);
        else if (sprite == MOTE_SPRITE_IMAGE)
            lay_image(&own, pass, i, deposit);
        else if (sliced && t->draw->has_beads)
            lay_large_as(&own, pass, BEAD, i, deposit);
        else
            lay_large_as(&own, pass, MOTE_SPRITE_ROUND, i, deposit);
    }
}

void MOTE_KERNEL(mote_lay_large)(const target *t, mote_pass pass, bool sliced, const marks *m)
{
    if (pass == MOTE_PASS_SUM)
        lay_all(t, MOTE_PASS_SUM, sliced, m);
    else if (MOTE_COMPACT)
        lay_all(t, pass == MOTE_PASS_NEAREST ? MOTE_PASS_NEAREST : MOTE_PASS_SUM_UNHIDDEN, sliced, m);
    else if (pass == MOTE_PASS_NEAREST)
        lay_all(t, MOTE_PASS_NEAREST, false, m);
    else
        lay_all(t, MOTE_PASS_SUM_UNHIDDEN, sliced, m);
}
