/* From a model's triangles to the samples that they cover. */
#include "render/cpu/triangle.h"

#include "render/shared/pointer.glsl.h"

/* Triangles are this much too large, in their own weights, so that rounding opens no crack between them. */
#define OVERLAP 1e-4f

/* By the stages that move particles. Leaves the places in `at`. */
static void ride_vertices(const mote_seen_model *seen, size_t first, size_t count, float at[3][MOTE_BATCH])
{
    const mote_moment *moment = &seen->draw.moment;
    const bool is_last = moment->uniforms.model.blend > 0;
    const mote_model_vertex *bound = mote_model_vertices(seen->model) + first;
    mote_batch batch;
    mote_moment_bind(moment, &batch);
    batch.first = 0;
    batch.from_words.bindings = batch.to_words.bindings =
        mote_model_bindings(seen->model) + MOTE_BINDING_WORDS * first;
    float(*places)[MOTE_BATCH] = is_last ? batch.to : batch.from,
    (*normals)[MOTE_BATCH] = is_last ? batch.to_normal : batch.from_normal;
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        mote_set_lane(places, i, mote_vec3(bound[i < count ? i : 0].position));
        mote_set_lane(normals, i, mote_vec3(bound[i < count ? i : 0].normal));
    }
    MOTE_PICK_KERNEL(seen->host, mote_move_batch)
    (&batch, &moment->uniforms, MOTE_STAGE(stay_on_ride) | (is_last ? MOTE_RIDING_TO : MOTE_RIDING_FROM));
    for (size_t i = 0; i < count; i++) {
        mote_model_vertex *out = &seen->vertices[first + i];
        *out = bound[i];
        for (size_t k = 0; k < 3; k++) {
            out->position[k] = at[k][i] = places[k][i];
            out->normal[k] = normals[k][i];
        }
    }
}

static void place_vertices(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_seen_model *seen = context;
    const Uniforms *restrict u = &seen->draw.moment.uniforms;
    const mote_model_vertex *vertices = mote_model_vertices(seen->model);
    for (size_t first = begin; first < end; first += MOTE_BATCH) {
        const size_t count = MOTE_MIN(end - first, (size_t)MOTE_BATCH);
        float bound[3][MOTE_BATCH], ridden[3][MOTE_BATCH],
            (*at)[MOTE_BATCH] = seen->model->rides ? ridden : bound;
        for (size_t i = 0; i < count; i++)
            mote_set_lane(bound, i, mote_vec3(vertices[first + i].position));
        if (seen->model->rides)
            ride_vertices(seen, first, count, ridden);
        float *restrict corners = &seen->corners[first].x, *restrict standing = seen->standing + first;
        MOTE_VECTOR_LOOP
        for (size_t i = 0; i < count; i++) {
            const vec4 place = projected(u, mote_lane(at, i));
            const float per_depth = pick(place.w > u->near, 1 / max(place.w, u->near), 0);
            corners[4 * i] = place.x * per_depth;
            corners[4 * i + 1] = place.y * per_depth;
            corners[4 * i + 2] = place.z;
            corners[4 * i + 3] = per_depth;
        }
        if (!seen->draw.erodes)
            continue;
        MOTE_VECTOR_LOOP
        for (size_t i = 0; i < count; i++)
            standing[i] = standing_for(u, model_turn(u, mote_lane(bound, i)));
    }
}

FN mote_bands bands_of(const mote_seen_model *seen, const uint32_t *indices)
{
    const Uniforms *u = &seen->draw.moment.uniforms;
    const mote_corner a = seen->corners[indices[0]], b = seen->corners[indices[1]],
                      c = seen->corners[indices[2]];
    const float area = twice_area_of(a, b, c), top = min(min(a.y, b.y), c.y),
                bottom = max(max(a.y, b.y), c.y);
    const float *standing = seen->standing;
    /* The inside of a closed shell shows only once it has holes. */
    const bool is_gone =
        seen->draw.erodes
            ? max(max(standing[indices[0]], standing[indices[1]]), standing[indices[2]]) < -seen->doubt
            : area > 0 && mote_model_vertices(seen->model)[indices[0]].is_closed > 0;
    const bool is_seen = min(min(a.per_depth, b.per_depth), c.per_depth) > 0 && abs(area) > 1e-9f &&
                         bottom > 0 && top < u->picture_height && max(max(a.x, b.x), c.x) > 0 &&
                         min(min(a.x, b.x), c.x) < u->picture_width;
    if (is_gone || !is_seen)
        return (mote_bands){UINT16_MAX, 0};
    return (mote_bands){(uint16_t)(max(top, 0) / MOTE_TILE_HEIGHT),
                        (uint16_t)(min(bottom, u->picture_height) / MOTE_TILE_HEIGHT + 1)};
}

static void sort_triangles(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_seen_model *seen = context;
    const uint32_t *indices = mote_model_indices(seen->model);
    for (size_t group = begin; group < end; group++) {
        mote_bands all = {UINT16_MAX, 0};
        const size_t last =
            MOTE_MIN((group + 1) * MOTE_TRIANGLES_A_GROUP, (size_t)seen->model->triangle_count);
        for (size_t index = group * MOTE_TRIANGLES_A_GROUP; index < last; index++) {
            const mote_bands own = seen->triangle_bands[index] = bands_of(seen, indices + 3 * index);
            all = (mote_bands){MOTE_MIN(all.first, own.first), MOTE_MAX(all.end, own.end)};
        }
        seen->group_bands[group] = all;
    }
}

static void empty_quads(const mote_samples *samples, int32_t row, int32_t left, int32_t count)
{
    const size_t first = ((size_t)row * (size_t)samples->quads_across + (size_t)left) * MOTE_QUAD;
    memset(samples->nearness + first, 0, (size_t)count * sizeof(float[MOTE_QUAD]));
    memset(samples->triangles + first, 0xff, (size_t)count * sizeof(uint32_t[MOTE_QUAD]));
}

static void empty_columns(const mote_samples *samples, int32_t left, int32_t right)
{
    for (int32_t row = 0; row < MOTE_TILE_HEIGHT / 2; row++)
        empty_quads(samples, row, left, right - left);
}

/* Samples are emptied a tile at a time, as triangles first reach them. */
static void reach_quads(mote_samples *samples, int32_t left, int32_t right)
{
    enum { QUADS = MOTE_TILE_WIDTH / 2 };
    left = left / QUADS * QUADS;
    right = (right + QUADS - 1) / QUADS * QUADS;
    if (!samples->right)
        samples->left = samples->right = left;
    if (left < samples->left)
        empty_columns(samples, left, samples->left);
    if (right > samples->right)
        empty_columns(samples, samples->right, right);
    samples->left = MOTE_MIN(samples->left, left);
    samples->right = MOTE_MAX(samples->right, right);
}

FN void keep_nearer(const float *restrict nearness, uint32_t number, size_t quad, const mote_samples *samples)
{
    float *restrict nearest = samples->nearness + quad;
    uint32_t *restrict numbers = samples->triangles + quad;
    MOTE_VECTOR_LOOP
    for (int k = 0; k < MOTE_QUAD; k++) {
        const uint32_t wins = -(uint32_t)(nearness[k] > nearest[k]);
        numbers[k] = (number & wins) | (numbers[k] & ~wins);
        nearest[k] = max(nearest[k], nearness[k]);
    }
}

/* Quads near an eroding edge wait, so that their pixels' turns are found in one long loop. */
enum { QUAD_PIXELS = MOTE_QUAD / MOTE_SAMPLES, MOST_DOUBTFUL = MOTE_BATCH / QUAD_PIXELS };
typedef struct doubtful_quads {
    _Alignas(64) float nearness[MOST_DOUBTFUL][MOTE_QUAD];
    float places[3][MOTE_BATCH]; /* of their pixels, in the bind pose */
    size_t quads[MOST_DOUBTFUL], count;
    uint32_t numbers[MOST_DOUBTFUL];
} doubtful_quads;

static void settle_doubts(const mote_moment *moment, doubtful_quads *restrict d, const mote_samples *samples)
{
    const Uniforms *restrict u = &moment->uniforms;
    float turns[MOTE_BATCH];
    find_turns(u, turns_of(moment), d->places[0], d->places[1], d->places[2], d->count * QUAD_PIXELS, turns);
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < d->count * QUAD_PIXELS; i++)
        turns[i] = pick(standing_for(u, turns[i]) < 0, 0, 1);
    for (size_t i = 0; i < d->count; i++) {
        const floats4 stands = ((const floats4 *)turns)[i];
        *(floats16 *)d->nearness[i] *= FOURFOLD(stands);
        keep_nearer(d->nearness[i], d->numbers[i], d->quads[i], samples);
    }
    d->count = 0;
}

/* What may take pixels out of a triangle. */
typedef struct holes {
    const mote_moment *moment;
    doubtful_quads *doubts; /* NULL unless it erodes */
    float alpha_cutoff;
    map_reader color;
} holes;

static const float pixel_x[MOTE_QUAD] = {0.5f, 0.5f, 0.5f, 0.5f, 1.5f, 1.5f, 1.5f, 1.5f,
                                         0.5f, 0.5f, 0.5f, 0.5f, 1.5f, 1.5f, 1.5f, 1.5f};
static const float pixel_y[MOTE_QUAD] = {0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f,
                                         1.5f, 1.5f, 1.5f, 1.5f, 1.5f, 1.5f, 1.5f, 1.5f};

FN void add_doubt(const triangle *t, float x, float y, const float *nearness, doubtful_quads *restrict d)
{
    const vec3 a = mote_vec3(t->bound[0]->position), to_b = sub(mote_vec3(t->bound[1]->position), a),
               to_c = sub(mote_vec3(t->bound[2]->position), a);
    static const float across[QUAD_PIXELS] = {0.5f, 1.5f, 0.5f, 1.5f},
                       down[QUAD_PIXELS] = {0.5f, 0.5f, 1.5f, 1.5f};
    const size_t first = QUAD_PIXELS * d->count;
    MOTE_VECTOR_LOOP
    for (size_t k = 0; k < QUAD_PIXELS; k++) {
        float second, third;
        weights_at(t, x + across[k], y + down[k], &second, &third);
        mote_set_lane(d->places, first + k, add(a, add(scale(to_b, second), scale(to_c, third))));
    }
    memcpy(d->nearness[d->count++], nearness, sizeof *d->nearness);
}

FN void cut_out(const triangle *t, const holes *h, float x, float y, float *restrict nearness)
{
    const Uniforms *restrict u = &h->moment->uniforms;
    for (int k = 0; k < MOTE_QUAD && h->alpha_cutoff > 0; k += MOTE_SAMPLES) {
        float second, third;
        weights_at(t, x + pixel_x[k], y + pixel_y[k], &second, &third);
        const floats4 uv = BLENDED(t->vertices, uv, second, third);
        const float alpha = sharpened(u, read_map(&h->color, uv[0], uv[1])[3], h->color.texels_a_pixel);
        if (alpha * BLENDED(t->vertices, color, second, third)[3] < h->alpha_cutoff)
            *(floats4 *)(nearness + k) = (floats4){0};
    }
}

FN bool any_above(const float *restrict values, const float *restrict others)
{
    int32_t any = 0;
    MOTE_VECTOR_LOOP
    for (int k = 0; k < MOTE_QUAD; k++)
        any |= values[k] > others[k];
    return any;
}

/* `h` is NULL for a whole triangle. */
FN void fill_triangle(const triangle *t, uint32_t number, const holes *h, uint32_t band,
                      mote_samples *samples)
{
    const mote_corner a = t->corners[0], b = t->corners[1], c = t->corners[2];
    const float band_top = (float)(band * MOTE_TILE_HEIGHT);
    /* No sample is within an eighth of a pixel's edge. */
    const int32_t left = to_int(max(0.5f * min(min(a.x, b.x), c.x) + 0.06f, 0));
    const int32_t right = to_int(min(0.5f * max(max(a.x, b.x), c.x) + 0.94f, (float)samples->quads_across));
    const int32_t top = to_int(max(0.5f * (min(min(a.y, b.y), c.y) - band_top) + 0.06f, 0));
    const int32_t bottom =
        to_int(min(0.5f * (max(max(a.y, b.y), c.y) - band_top) + 0.94f, MOTE_TILE_HEIGHT / 2.0f));
    if (left >= right)
        return;
    if (left < samples->left || right > samples->right)
        reach_quads(samples, left, right);
    const float second_x = t->second_x, second_y = t->second_y, third_x = t->third_x, third_y = t->third_y;
    float sample_x[MOTE_QUAD], sample_y[MOTE_QUAD];
    UNROLLED
    for (int k = 0; k < MOTE_QUAD; k++) {
        sample_x[k] = pixel_x[k] + mote_sample_x[k % MOTE_SAMPLES];
        sample_y[k] = pixel_y[k] + mote_sample_y[k % MOTE_SAMPLES];
    }
    for (int32_t row = top; row < bottom; row++)
        for (int32_t column = left; column < right; column++) {
            const size_t quad = ((size_t)row * (size_t)samples->quads_across + (size_t)column) * MOTE_QUAD;
            const float x = (float)(2 * column), y = band_top + (float)(2 * row);
            _Alignas(64) float nearness[MOTE_QUAD];
            MOTE_VECTOR_LOOP
            for (int k = 0; k < MOTE_QUAD; k++) {
                const float dx = sample_x[k] + (x - a.x), dy = sample_y[k] + (y - a.y);
                const float second = second_x * dx + second_y * dy, third = third_x * dx + third_y * dy;
                nearness[k] = pick(
                    min(min(second, third), 1 - second - third) > -OVERLAP,
                    a.nearness + second * (b.nearness - a.nearness) + third * (c.nearness - a.nearness), 0);
            }
            if (h && !any_above(nearness, samples->nearness + quad))
                continue;
            if (h)
                cut_out(t, h, x, y, nearness);
            if (!h || !h->doubts) {
                keep_nearer(nearness, number, quad, samples);
                continue;
            }
            h->doubts->quads[h->doubts->count] = quad;
            h->doubts->numbers[h->doubts->count] = number;
            add_doubt(t, x, y, nearness, h->doubts);
            if (h->doubts->count == MOST_DOUBTFUL)
                settle_doubts(h->moment, h->doubts, samples);
        }
}

static __attribute__((noinline)) void fill_with_holes(const mote_seen_model *seen, uint32_t index,
                                                      doubtful_quads *doubts,
                                                      const mote_model_material *material, uint32_t band,
                                                      mote_samples *samples)
{
    const triangle t = triangle_of(seen, index);
    const holes h = {&seen->draw.moment, doubts, material->alpha_cutoff,
                     reader_of(seen->model, &t,
                               material->alpha_cutoff > 0 ? material->maps[MOTE_MAP_COLOR] : MOTE_NO_MAP,
                               false)};
    fill_triangle(&t, seen->first_number + index, &h, band, samples);
}

FN bool is_in_band(mote_bands bands, uint32_t band)
{
    return bands.first <= band && band < bands.end;
}

static void find_triangles(const mote_seen_model *seen, uint32_t band, mote_samples *samples)
{
    const mote_model *model = seen->model;
    const mote_model_part *part = mote_model_parts(model);
    doubtful_quads doubts;
    doubts.count = 0;
    for (uint32_t first = 0; first < model->triangle_count; first += MOTE_TRIANGLES_A_GROUP) {
        if (!is_in_band(seen->group_bands[first / MOTE_TRIANGLES_A_GROUP], band))
            continue;
        /* Listed without a branch, since they come in no order. */
        uint32_t listed[MOTE_TRIANGLES_A_GROUP + 1], count = 0;
        for (uint32_t index = first; index < MOTE_MIN(first + MOTE_TRIANGLES_A_GROUP, model->triangle_count);
             index++) {
            listed[count] = index;
            count += (seen->triangle_bands[index].first <= band) & (band < seen->triangle_bands[index].end);
        }
        for (const uint32_t *index = listed; index < listed + count; index++) {
            while (*index >= part->first_triangle + part->triangle_count)
                part++;
            const uint32_t *corners = mote_model_indices(model) + 3 * (size_t)*index;
            const float *standing = seen->standing;
            const bool erodes = seen->draw.erodes && min(min(standing[corners[0]], standing[corners[1]]),
                                                         standing[corners[2]]) < seen->doubt;
            if (erodes || part->material.alpha_cutoff > 0) {
                fill_with_holes(seen, *index, erodes ? &doubts : NULL, &part->material, band, samples);
                continue;
            }
            const triangle t = triangle_of(seen, *index);
            fill_triangle(&t, seen->first_number + *index, NULL, band, samples);
        }
    }
    settle_doubts(&seen->draw.moment, &doubts, samples);
}

/* By whole quads, since particles cover the hole's edge. */
static void open_for_pointer(const Uniforms *restrict u, uint32_t band, const mote_samples *samples)
{
    enum { QUADS = MOTE_TILE_WIDTH / 2 };
    for (int32_t row = 0; row < MOTE_TILE_HEIGHT / 2; row++)
        for (int32_t left = samples->left; left < samples->right; left += QUADS) {
            const float y = (float)(band * MOTE_TILE_HEIGHT + 2 * (uint32_t)row + 1);
            float stirred[QUADS];
            MOTE_VECTOR_LOOP
            for (int32_t k = 0; k < QUADS; k++)
                stirred[k] = stirred_at(u, vec2(to_float(2 * (left + k) + 1), y));
            for (int32_t k = 0; k < QUADS; k++)
                if (stirred[k] > 1)
                    empty_quads(samples, row, left + k, 1);
        }
}

const mote_model_kernels MOTE_KERNEL(mote_raster) = {place_vertices, sort_triangles, find_triangles,
                                                     open_for_pointer};
