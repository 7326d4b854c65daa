/* Large particles onto a layer, in blocks of four pixels by four. Blocks are listed, then covered, then laid,
 * so that the last two loops have no branch to wait for. */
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

enum { BLOCK_PIXELS = 16, MOST_BLOCKS = 48 };

/* Four pixels by four, whose first is (dx, dy) from its particle's centre. */
typedef struct block {
    int32_t particle, pixel;
    float dx, dy;
} block;

typedef struct blocks {
    _Alignas(64) float coverage[MOST_BLOCKS][BLOCK_PIXELS], shaded[MOST_BLOCKS][BLOCK_PIXELS];
    block list[MOST_BLOCKS];
    size_t count;
    const target *target;
    const marks *marks;
    mote_pass pass;
    int sprite;
    bool sliced;
} blocks;

FN bool is_shaded(int sprite, mote_pass pass)
{
    return (sprite == BEAD || sprite == STREAK) && pass != MOTE_PASS_NEAREST;
}

FN mote_sum *sums_of(const blocks *all, block b)
{
    return all->target->sums + b.pixel + (all->sliced ? all->marks->slices[b.particle] : 0);
}

FN void cover_as(blocks *restrict all, int sprite, bool shades)
{
    static const float across[BLOCK_PIXELS] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    static const float down[BLOCK_PIXELS] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    const mote_batch *batch = all->target->batch;
    const float softness = all->target->draw->moment.uniforms.softness;
    const size_t stride = all->target->canvas->stride;
    for (size_t n = 0; n < all->count; n++) {
        const block b = all->list[n];
        const float size = batch->size[b.particle], bead = batch->bead[b.particle];
        const float axis_x = batch->axis[0][b.particle], axis_y = batch->axis[1][b.particle];
        for (size_t row = 0; row < 4 && all->pass != MOTE_PASS_NEAREST; row++)
            fetch_row(sums_of(all, b) + row * stride, 4);
        MOTE_VECTOR_LOOP
        for (int k = 0; k < BLOCK_PIXELS; k++) {
            const float dx = b.dx + across[k], dy = b.dy + down[k];
            const float nearest_at = sprite == STREAK ? along_streak(dx, dy, axis_x, axis_y) : 0;
            const float x = sprite == STREAK ? dx - nearest_at * axis_x : dx;
            const float y = sprite == STREAK ? dy - nearest_at * axis_y : dy;
            const float covered = sprite == MOTE_SPRITE_FLAKE   ? flake_coverage(x, y, axis_x, axis_y, size)
                                  : sprite == STREAK            ? round_coverage(x, y, size, softness)
                                  : sprite == MOTE_SPRITE_ROUND ? disc_coverage(x, y, size, softness)
                                                                : square_coverage(x, y, size);
            all->coverage[n][k] = shades ? covered * bead_weight(x, y, size, bead) : covered;
            if (shades)
                all->shaded[n][k] = all->coverage[n][k] * bead_shade(x, y, size, bead);
        }
    }
}

static void cover(blocks *all)
{
    const bool shades = is_shaded(all->sprite, all->pass);
    if (all->sprite == STREAK && shades)
        cover_as(all, STREAK, true);
    else if (all->sprite == STREAK)
        cover_as(all, STREAK, false);
    else if (shades)
        cover_as(all, MOTE_SPRITE_ROUND, true);
    else if (all->sprite == MOTE_SPRITE_ROUND || all->sprite == BEAD)
        cover_as(all, MOTE_SPRITE_ROUND, false);
    else if (all->sprite == MOTE_SPRITE_FLAKE)
        cover_as(all, MOTE_SPRITE_FLAKE, false);
    else
        cover_as(all, MOTE_SPRITE_SQUARE, false);
}

FN void lay_as(const blocks *restrict all, mote_pass pass, bool is_image, bool shades)
{
    const target t = *all->target;
    const size_t stride = t.canvas->stride;
    const float thickness = t.draw->moment.uniforms.thickness;
    for (size_t n = 0; n < all->count; n++) {
        const block b = all->list[n];
        const float size = t.batch->size[b.particle], depth = t.batch->depth[b.particle];
        const floats4 deposit = *(const floats4 *)all->marks->deposits[b.particle];
        mote_sum *sums = sums_of(all, b);
        float *nearest = pass == MOTE_PASS_SUM ? NULL : t.nearest + b.pixel;
#if !MOTE_COMPACT
        UNROLLED
#endif
        for (size_t row = 0; row < 4; row++) {
            floats4 c = *(const floats4 *)(all->coverage[n] + 4 * row),
                    lit = shades ? *(const floats4 *)(all->shaded[n] + 4 * row) : c, texels[4] = {{0}};
            if (pass == MOTE_PASS_SUM_UNHIDDEN) {
                const ints4 shows = depth - thickness <= *(const floats4 *)(nearest + row * stride);
                c = only_where(c, shows);
                lit = only_where(lit, shows);
            }
            for (int k = 0; k < 4 && is_image; k++)
                if (c[k] > 0)
                    texels[k] = c[k] * image_at(t.draw, 0.5f + (b.dx + (float)k) * (0.5f / size),
                                                0.5f + (b.dy + (float)row) * (0.5f / size));
            if (pass == MOTE_PASS_NEAREST) {
                floats4 *front = (floats4 *)(nearest + row * stride);
                if (is_image)
                    c = (floats4){texels[0][3], texels[1][3], texels[2][3], texels[3][3]};
                *front = nearer_where(*front, depth, c);
            } else if (is_image) {
                for (size_t k = 0; k < 4; k++)
                    add_words4(sums + row * stride + k, ROUNDED(4, deposit * texels[k]));
            } else {
                add_words16(sums + row * stride, spread_over_four(deposit, lit, c));
            }
        }
    }
}

static __attribute__((noinline)) void cover_and_lay(blocks *all)
{
    const bool shades = is_shaded(all->sprite, all->pass);
    cover(all);
    if (all->sprite == MOTE_SPRITE_IMAGE)
        lay_as(all, all->pass, true, false);
    else if (all->pass == MOTE_PASS_NEAREST)
        lay_as(all, MOTE_PASS_NEAREST, false, false);
    else if (all->pass == MOTE_PASS_SUM_UNHIDDEN)
        lay_as(all, MOTE_PASS_SUM_UNHIDDEN, false, shades);
    else if (shades)
        lay_as(all, MOTE_PASS_SUM, false, true);
    else
        lay_as(all, MOTE_PASS_SUM, false, false);
    all->count = 0;
}

/* From the pixel that `left` lies in, and up to `right`. */
FN void list_row(blocks *all, int32_t i, int32_t row, float left, float right)
{
    const target *t = all->target;
    for (int32_t column = to_int(max(left, 0)); to_float(column) < right; column += 4) {
        all->list[all->count++] =
            (block){i, (int32_t)mote_pixel_index(t->canvas, (size_t)column, (size_t)row),
                    to_float(column) + 0.5f - t->batch->x[i], to_float(row) + 0.5f - t->batch->y[i]};
        if (all->count == MOST_BLOCKS)
            cover_and_lay(all);
    }
}

/* A streak or a flake has only the blocks that lie along its axis. */
FN void list_blocks(blocks *all, const mark_list *list, const float *reaches, bool has_axes)
{
    const mote_batch *batch = all->target->batch;
    const Uniforms *u = &all->target->draw->moment.uniforms;
    for (size_t k = 0; k < list->count; k++) {
        const int32_t i = list->particles[k];
        const vec2 axis = {batch->axis[0][i], batch->axis[1][i]};
        const float x = batch->x[i], y = batch->y[i], reach = reaches[i],
                    tall = has_axes ? reach + abs(axis.y) : reach;
        const float bottom = min(y + tall - 0.5f, u->picture_height);
        for (int32_t row = to_int(max(y - tall + 0.5f, 0)); to_float(row) < bottom; row += 4) {
            const float dy = to_float(row) + 0.5f - y;
            const vec2 span = has_axes ? span_of_rows(axis, reach, dy, dy + 3) : vec2(-reach, reach);
            list_row(all, i, row, x + span.x + 0.5f, min(x + span.y - 0.5f, u->picture_width));
        }
    }
}

static int sprite_for(const target *t, mark_kind kind, bool sliced)
{
    const int sprite = t->draw->sprite;
    if (t->has_axes)
        return sprite == MOTE_SPRITE_FLAKE ? sprite : STREAK;
    if (kind == MEDIUM || (sprite != MOTE_SPRITE_ROUND && sprite != MOTE_SPRITE_IMAGE))
        return MOTE_SPRITE_SQUARE;
    return sprite == MOTE_SPRITE_ROUND && sliced && t->draw->has_beads ? BEAD : sprite;
}

void MOTE_KERNEL(mote_lay_blocks)(const target *t, mote_pass pass, bool sliced, const marks *m,
                                  mark_kind kind)
{
    blocks all;
    all.count = 0;
    all.target = t;
    all.marks = m;
    all.pass = pass;
    all.sprite = sprite_for(t, kind, sliced);
    all.sliced = sliced;
    const bool is_round = all.sprite == MOTE_SPRITE_ROUND || all.sprite == BEAD || all.sprite == STREAK;
    const float softness = t->draw->moment.uniforms.softness, *sizes = t->batch->size;
    float reaches[MOTE_BATCH];
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++)
        reaches[i] = coverage_reach(sizes[i], softness, is_round);
    mark_list list;
    list_marks(m, kind, &list);
    if (t->has_axes)
        list_blocks(&all, &list, reaches, true);
    else
        list_blocks(&all, &list, reaches, false);
    cover_and_lay(&all);
}
