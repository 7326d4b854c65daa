/* A shaded batch onto a layer. A vector loop works out where each particle goes; then the particles
 * that touch one pixel, four, nine or more each have a loop of their own. */
#include "render/cpu/marks.h"

/* In pixels. A shorter streak is a spot. */
#define SHORTEST_AXIS 0.05f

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

FN void find_marks(const target *t, bool dots, mote_pass pass, bool sliced, int32_t count,
                   marks *restrict out)
{
    const mote_batch *restrict batch = t->batch;
    const Uniforms *u = &t->draw->moment.uniforms;
    const float width = u->picture_width, height = u->picture_height, unit = u->unit,
                slack = 1 + 0.65f * (t->draw->sprite == MOTE_SPRITE_ROUND);
    const vec4 mean = t->draw->image ? u->sprite_mean : vec4(1, 1, 1, 1);
    const bool has_axes = t->has_axes, occluders = pass == MOTE_PASS_NEAREST;
    const float largest_medium = has_axes ? 0.5f : LARGEST_PLAIN_SIZE;
    const int32_t stride = (int32_t)t->canvas->stride;
    const int32_t slice_size = (int32_t)t->canvas->slice_size;
    int32_t slice_bits = 0, kind_bits = 0, left = INT32_MAX, right = -1, top = INT32_MAX, bottom = -1;
    int32_t kinds[MOTE_BATCH];
    MOTE_VECTOR_LOOP
    for (int32_t i = 0; i < MOTE_BATCH; i++) {
        const float x = batch->x[i], y = batch->y[i], size = batch->size[i];
        const float axis = dots ? 0 : pick(has_axes, max(abs(batch->axis[0][i]), abs(batch->axis[1][i])), 0);
        const bool is_large = !dots && (size > largest_medium) | (axis > SHORTEST_AXIS);
        const float reach = dots ? 0 : pick(is_large, slack * size + 0.5f + axis, size - 0.01f);
        /* WebAssembly has no masked load, so there it is always made. */
        const float share = MOTE_COMPACT || occluders ? batch->occludes[i] : 1;
        const float weight = pick(i < count, batch->weight[i] * pick(occluders, share, 1), 0);
        const bool seen = is_visible(x, y, reach, weight, width, height);
        /* Measured from the margin's corner, so that truncating rounds down. */
        const float from_x = pick(seen & !is_large, x + (dots ? MOTE_MARGIN : MOTE_MARGIN - size), 0);
        const float from_y = pick(seen & !is_large, y + (dots ? MOTE_MARGIN : MOTE_MARGIN - size), 0);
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
        const bool is_medium = size > 0.5f;
        const float more = 2 * size - 1;
        store4(out->corners[i],
               vec4(pick(is_medium, 1 - dx, (1 - dx) * (1 - dy)), pick(is_medium, 1 - dy, dx * (1 - dy)),
                    pick(is_medium, dx + more, (1 - dx) * dy), pick(is_medium, dy + more, dx * dy)));
        store4(out->deposits[i], vec4(deposit.x * pick(tiny, mean.x, 1), deposit.y * pick(tiny, mean.y, 1),
                                      deposit.z * pick(tiny, mean.z, 1), deposit.w * pick(tiny, mean.w, 1)));
        kinds[i] =
            to_int(pick(seen, pick(is_large, 1 << LARGE, pick(is_medium, 1 << MEDIUM, 1 << SMALL)), 0));
        kind_bits |= kinds[i];
    }
    for (int32_t i = 0; i < MOTE_BATCH && !dots; i++)
        out->kinds[i] = (uint8_t)kinds[i];
    out->kind_bits = kind_bits;
    memset(out->pixels + MOTE_BATCH, 0, AHEAD * sizeof *out->pixels);
    memset(out->slices + MOTE_BATCH, 0, AHEAD * sizeof *out->slices);
    out->slice_bits = sliced ? slice_bits : 1;
    out->left = left;
    out->right = right;
    out->top = top;
    out->bottom = bottom;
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

FN void lay_small(const target *t, mote_pass pass, bool sliced, const marks *m)
{
    const float *depth = t->batch->depth, thickness = t->draw->moment.uniforms.thickness;
    const size_t stride = t->canvas->stride;
    mote_sum *sums = t->sums;
    float *nearest = t->nearest;
    mark_list list;
    list_marks(m, SMALL, &list);
    for (size_t k = 0; k < list.count; k++) {
        const size_t i = list.particles[k], pixel = (size_t)m->pixels[i];
        mote_sum *at = sums + sum_at(m, sliced, i);
        for (size_t y = 0; y < 2 && pass != MOTE_PASS_NEAREST; y++)
            fetch_row(sums + sum_at(m, sliced, list.particles[k + AHEAD]) + y * stride, 2);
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
        add_words8(at, __builtin_shufflevector(amounts, amounts, 0, 1, 2, 3, 4, 5, 6, 7));
        add_words8(at + stride, __builtin_shufflevector(amounts, amounts, 8, 9, 10, 11, 12, 13, 14, 15));
    }
}

FN void lay_medium(const target *t, bool sliced, const marks *m)
{
    const size_t stride = t->canvas->stride;
    mark_list list;
    list_marks(m, MEDIUM, &list);
    for (size_t k = 0; k < list.count; k++) {
        const size_t i = list.particles[k];
        for (size_t y = 0; y < 3; y++)
            fetch_row(t->sums + sum_at(m, sliced, list.particles[k + AHEAD]) + y * stride, 4);
        const floats4 edges = *(const floats4 *)m->corners[i];
        const floats4 second = (floats4)LESSER(words4, (words4)edges, ((words4)(floats4){1, 1, 1, 1})),
                      third = edges - second;
        const floats4 across = {edges[0], second[2], third[2], 0}, down = {edges[1], second[3], third[3], 0};
        const floats4 deposit = *(const floats4 *)m->deposits[i];
        const floats16 row = REPEATED(deposit) * FOURFOLD(across);
        mote_sum *sums = t->sums + sum_at(m, sliced, i);
        UNROLLED
        for (size_t y = 0; y < 3; y++)
            add_words16(sums + y * stride, ROUNDED(16, row * down[y]));
    }
}

FN void lay(const target *t, mote_pass pass, bool sliced, const marks *m)
{
    if (t->draw->point_side == 1) {
        lay_dots(t, pass, sliced, m);
        return;
    }
    if (m->kind_bits >> SMALL & 1)
        lay_small(t, pass, sliced, m);
    if (pass == MOTE_PASS_SUM && m->kind_bits >> MEDIUM & 1)
        lay_medium(t, sliced, m);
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
    if (dots && sliced)
        find_marks(&t, true, pass, true, (int32_t)count, &m);
    else if (dots)
        find_marks(&t, true, pass, false, (int32_t)count, &m);
    else if (sliced)
        find_marks(&t, false, pass, true, (int32_t)count, &m);
    else
        find_marks(&t, false, pass, false, (int32_t)count, &m);
    if (m.right < 0)
        return;
    note_tiles(canvas, layer, occluders, &m);
    if (pass == MOTE_PASS_SUM && !sliced)
        lay(&t, MOTE_PASS_SUM, false, &m);
    else if (pass == MOTE_PASS_SUM)
        lay(&t, MOTE_PASS_SUM, true, &m);
    else if (MOTE_COMPACT)
        lay(&t, occluders ? MOTE_PASS_NEAREST : MOTE_PASS_SUM_UNHIDDEN, sliced, &m);
    else if (occluders)
        lay(&t, MOTE_PASS_NEAREST, false, &m);
    else
        lay(&t, MOTE_PASS_SUM_UNHIDDEN, true, &m);
    if (pass != MOTE_PASS_SUM && m.kind_bits >> MEDIUM & 1)
        MOTE_KERNEL(mote_lay_blocks)(&t, pass, sliced, &m, MEDIUM);
    if (m.kind_bits >> LARGE & 1)
        MOTE_KERNEL(mote_lay_blocks)(&t, pass, sliced, &m, LARGE);
}
