/* From the samples of a band to the light of its pixels. Each fragment is read from its triangle and its maps
 * by itself; a batch of them is then lit together. */
#include "render/cpu/triangle.h"

enum { WHOLE = 16 };

/* Each is four floats. */
enum { POSITION, NORMAL, TINT, TEXEL, EMISSION, LEAN, FINISH, BOUND, MOMENTS, GROUPS };

typedef struct fragments {
    floats4 groups[GROUPS][MOTE_BATCH];
    float *pixels[MOTE_BATCH]; /* its red, in a row of light */
    size_t count;
} fragments;

/* The triangle that the last fragment was of. */
typedef struct in_hand {
    uint32_t number;
    const mote_seen_model *seen;
    const mote_model_part *part;
    triangle t;
    map_reader maps[MOTE_MAP_KINDS];
    floats4 red_lean, green_lean;
} in_hand;

typedef struct lighting {
    const mote_host *host;
    const mote_canvas *canvas;
    const mote_seen_model *seen;
    size_t seen_count;
    in_hand hand;
    fragments waiting;
} lighting;

typedef float lanes[4][MOTE_BATCH];

FN void part_group(const fragments *f, int group, size_t count, lanes out)
{
    for (size_t i = 0; i < count; i += WHOLE)
        part_channels(&f->groups[group][i], &out[0][i], MOTE_BATCH);
}

FN vec4 four_of(lanes all, size_t i)
{
    return vec4(all[0][i], all[1][i], all[2][i], all[3][i]);
}

FN void find_sun(const mote_cpu_maps *maps, const Uniforms *restrict u, fragments *f, size_t count,
                 lanes position, lanes normal, float *restrict sun)
{
    float across[MOTE_BATCH], down[MOTE_BATCH];
    uint32_t indices[MOTE_BATCH];
    const uint32_t stride = maps->stride, last = stride * (maps->rows - 1) - 2;
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < count; i++) {
        const vec3 at = model_in_light(u, mote_lane(position, i), mote_lane(normal, i), normal[3][i]);
        const float x = max(at.x, 0), y = max(at.y, 0);
        const uint32_t index = to_uint(y) * stride + to_uint(x);
        indices[i] = MOTE_MIN(index, last);
        across[i] = x - to_float(to_int(x));
        down[i] = y - to_float(to_int(y));
        sun[i] = at.z;
    }
    for (size_t i = 0; i < count; i++) {
        const floats4 *upper = (const floats4 *)maps->texels + indices[i], *lower = upper + stride;
        const floats4 first = upper[0] + (upper[1] - upper[0]) * across[i],
                      second = lower[0] + (lower[1] - lower[0]) * across[i];
        f->groups[MOMENTS][i] = first + (second - first) * down[i];
    }
    lanes moments;
    part_group(f, MOMENTS, count, moments);
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < count; i++)
        sun[i] = light_reaching(four_of(moments, i), sun[i]);
}

/* A gradient is laid over a model by the stages that lay it over particles. */
static void find_paint(const mote_host *host, const mote_moment *moment, lanes position,
                       float paint[3][MOTE_BATCH])
{
    const ModelEnd *end = &moment->uniforms.model;
    mote_batch batch;
    mote_moment_bind(moment, &batch);
    batch.first = 0;
    memcpy(batch.from, position, sizeof batch.from);
    memcpy(batch.to, position, sizeof batch.to);
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        mote_set_lane(batch.color, i, end->paint);
        batch.blend[i] = end->blend;
    }
    MOTE_PICK_KERNEL(host, mote_move_batch)(&batch, &moment->uniforms, moment->painting & ~MOTE_FILM_STAGES);
    memcpy(paint, batch.color, sizeof batch.color);
}

static void light_waiting(lighting *job)
{
    fragments *f = &job->waiting;
    if (!f->count)
        return;
    const mote_moment *moment = &job->hand.seen->draw.moment;
    const Uniforms *restrict u = &moment->uniforms;
    const size_t count = (f->count + WHOLE - 1) / WHOLE * WHOLE;
    lanes all[MOMENTS], light;
    float sun[MOTE_BATCH], paint[3][MOTE_BATCH];
    const bool rides = job->hand.seen->model->rides;
    const int bound = rides ? BOUND : POSITION;
    for (int group = 0; group < (rides ? MOMENTS : BOUND); group++) {
        for (size_t i = f->count; i < count; i++)
            f->groups[group][i] = f->groups[group][0];
        part_group(f, group, count, all[group]);
    }
    for (size_t i = 0; i < count; i++) {
        sun[i] = 1;
        mote_set_lane(paint, i, u->model.paint);
    }
    if (u->shadow > 0)
        find_sun(&job->canvas->maps, u, f, count, all[POSITION], all[NORMAL], sun);
    if (moment->painting)
        find_paint(job->host, moment, all[bound], paint);
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < count; i++) {
        const Surface surface = {.position = mote_lane(all[POSITION], i),
                                 .openness = all[POSITION][3][i],
                                 .normal = mote_lane(all[NORMAL], i),
                                 .reversed = all[NORMAL][3][i],
                                 .tint = four_of(all[TINT], i),
                                 .texel = four_of(all[TEXEL], i),
                                 .paint = mote_lane(paint, i),
                                 .emission = mote_lane(all[EMISSION], i),
                                 .lean = mote_lane(all[LEAN], i),
                                 .metalness = all[FINISH][0][i],
                                 .smoothness = all[FINISH][1][i],
                                 .cover = all[FINISH][2][i]};
        const vec4 own = model_light(u, surface, sun[i]);
        mote_set_lane(light, i, vec3(own.x, own.y, own.z));
        light[3][i] = own.w;
    }
    if (moment->lives) {
        float turns[MOTE_BATCH];
        find_turns(u, turns_of(moment), all[bound][0], all[bound][1], all[bound][2], count, turns);
        MOTE_VECTOR_LOOP
        for (size_t i = 0; i < count; i++)
            mote_set_lane(light, i,
                          add(mote_lane(light, i), scale(model_edge_light(u, turns[i]), light[3][i])));
    }
    for (size_t i = 0; i < f->count; i++)
        for (size_t channel = 0; channel < 4; channel++)
            f->pixels[i][channel * MOTE_TILE_WIDTH] += light[channel][i];
    f->count = 0;
}

FN bool has_triangle(const mote_seen_model *seen, uint32_t number)
{
    return seen && number - seen->first_number < seen->model->triangle_count;
}

static const mote_seen_model *model_with(const lighting *job, uint32_t number)
{
    size_t low = 0;
    for (size_t high = job->seen_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(job->seen[middle].first_number <= number ? &low : &high) = middle;
    }
    return job->seen + low;
}

FN floats4 lean_of(const triangle *t, float red, float green)
{
    const mote_model_vertex *a = t->vertices[0], *b = t->vertices[1], *c = t->vertices[2];
    const vec3 lean = leaning(sub(mote_vec3(b->position), mote_vec3(a->position)),
                              sub(mote_vec3(c->position), mote_vec3(a->position)),
                              vec2(b->uv[0] - a->uv[0], b->uv[1] - a->uv[1]),
                              vec2(c->uv[0] - a->uv[0], c->uv[1] - a->uv[1]), red, green);
    return (floats4){lean.x, lean.y, lean.z, 0};
}

FN void take_triangle(lighting *job, uint32_t number)
{
    in_hand *hand = &job->hand;
    if (!has_triangle(hand->seen, number)) {
        light_waiting(job);
        hand->seen = model_with(job, number);
        hand->part = mote_model_parts(hand->seen->model);
    }
    const mote_model *model = hand->seen->model;
    const uint32_t index = number - hand->seen->first_number;
    if (index - hand->part->first_triangle >= hand->part->triangle_count)
        hand->part = part_of(model, index);
    const mote_model_material *material = &hand->part->material;
    hand->number = number;
    hand->t = triangle_of(hand->seen, index);
    for (int kind = 0; kind < MOTE_MAP_KINDS; kind++)
        hand->maps[kind] = reader_of(model, &hand->t, material->maps[kind], kind == MOTE_MAP_EMISSIVE);
    if (hand->maps[MOTE_MAP_NORMAL].map) {
        hand->red_lean = lean_of(&hand->t, material->normal_scale, 0);
        hand->green_lean = lean_of(&hand->t, 0, material->normal_scale);
    }
}

/* `share` is that of the pixel's samples. */
FN void add_fragment(lighting *job, uint32_t number, float x, float y, float share, float *pixel)
{
    const in_hand *hand = &job->hand;
    if (number != hand->number)
        take_triangle(job, number);
    const triangle *t = &hand->t;
    const mote_model_material *material = &hand->part->material;
    const Uniforms *u = &hand->seen->draw.moment.uniforms;
    fragments *f = &job->waiting;
    const size_t i = f->count++;
    float second, third;
    weights_at(t, x, y, &second, &third);
    floats4 normal = BLENDED(t->vertices, normal, second, third);
    normal[3] = t->twice_area > 0;
    const floats4 uv = BLENDED(t->vertices, uv, second, third),
                  texel = read_map(&hand->maps[MOTE_MAP_COLOR], uv[0], uv[1]);
    const floats4 finish = read_map(&hand->maps[MOTE_MAP_FINISH], uv[0], uv[1]);
    floats4 emission = {material->emissive[0], material->emissive[1], material->emissive[2], 0}, lean = {0};
    if (hand->maps[MOTE_MAP_EMISSIVE].map) {
        const floats4 glow = read_map(&hand->maps[MOTE_MAP_EMISSIVE], uv[2], uv[3]);
        emission *= (floats4){decode_srgb(glow[0]), decode_srgb(glow[1]), decode_srgb(glow[2]), 0};
    }
    if (hand->maps[MOTE_MAP_NORMAL].map) {
        const floats4 bump = 2 * read_map(&hand->maps[MOTE_MAP_NORMAL], uv[0], uv[1]) - 1;
        lean = (hand->red_lean * bump[0] + hand->green_lean * bump[1]) * (1 / max(bump[2], FLATTEST_BUMP));
    }
    const float cover =
        u->model.is_picture > 0 ? sharpened(u, texel[3], hand->maps[MOTE_MAP_COLOR].texels_a_pixel) : 1;
    f->groups[POSITION][i] = BLENDED(t->vertices, position, second, third);
    if (hand->seen->model->rides)
        f->groups[BOUND][i] = BLENDED(t->bound, position, second, third);
    f->groups[NORMAL][i] = normal;
    f->groups[TINT][i] = BLENDED(t->vertices, color, second, third);
    f->groups[TEXEL][i] = texel;
    f->groups[EMISSION][i] = emission;
    f->groups[LEAN][i] = lean;
    f->groups[FINISH][i] = (floats4){material->metalness * finish[2],
                                     1 - (1 - material->smoothness) * finish[1], cover * share, 0};
    f->pixels[i] = pixel;
    if (f->count == MOTE_BATCH)
        light_waiting(job);
}

/* Triangles that share a vertex meet smoothly, so one of them can be lit for both. */
FN bool meet_smoothly(const mote_seen_model *seen, uint32_t number, uint32_t other)
{
    if (!has_triangle(seen, number) || !has_triangle(seen, other))
        return false;
    const uint32_t *indices = mote_model_indices(seen->model);
    const uint32_t *a = indices + 3 * (size_t)(number - seen->first_number),
                   *b = indices + 3 * (size_t)(other - seen->first_number);
    int shared = 0;
    for (int k = 0; k < 3; k++)
        shared |= (a[k] == b[0]) | (a[k] == b[1]) | (a[k] == b[2]);
    return shared;
}

/* Where surfaces end or meet: each is read in the middle of its own samples, which lies within it. */
static __attribute__((noinline)) void add_edge(lighting *job, const uint32_t *numbers, float x, float y,
                                               float *pixel)
{
    unsigned taken = 0;
    for (int k = 0; k < MOTE_SAMPLES; k++) {
        if (taken >> k & 1 || numbers[k] == MOTE_NO_TRIANGLE)
            continue;
        float count = 0, dx = 0, dy = 0;
        for (int j = k; j < MOTE_SAMPLES; j++)
            if (!(taken >> j & 1) && (numbers[j] == numbers[k] ||
                                      meet_smoothly(model_with(job, numbers[k]), numbers[k], numbers[j]))) {
                taken |= 1U << j;
                count++;
                dx += mote_sample_x[j];
                dy += mote_sample_y[j];
            }
        add_fragment(job, numbers[k], x + dx / count, y + dy / count, count / MOTE_SAMPLES, pixel);
    }
}

FN bool is_one_surface(const mote_seen_model *seen, const uint32_t *numbers)
{
    bool is_one = true;
    for (int k = 1; k < MOTE_SAMPLES && is_one; k++)
        is_one = numbers[k] == numbers[0] || numbers[k] == numbers[k - 1] ||
                 meet_smoothly(seen, numbers[0], numbers[k]);
    return is_one && numbers[0] != MOTE_NO_TRIANGLE;
}

FN bool is_untouched(const uint32_t *numbers, int count)
{
    uint32_t all = MOTE_NO_TRIANGLE;
    for (int k = 0; k < count; k++)
        all &= numbers[k];
    return all == MOTE_NO_TRIANGLE;
}

static void light_quad(lighting *job, const mote_samples *samples, uint32_t band, uint32_t column,
                       uint32_t row)
{
    const mote_canvas *canvas = job->canvas;
    const size_t quad = ((size_t)row * (size_t)samples->quads_across + column) * MOTE_QUAD;
    if (is_untouched(samples->triangles + quad, MOTE_QUAD))
        return;
    const uint32_t tile = 2 * column / MOTE_TILE_WIDTH;
    canvas->model.drawn[band * canvas->tiles_across + tile] = 1;
    for (uint32_t k = 0; k < 4; k++) {
        const uint32_t x = 2 * column + k % 2, y = band * MOTE_TILE_HEIGHT + 2 * row + k / 2;
        const uint32_t *numbers = samples->triangles + quad + k * MOTE_SAMPLES;
        if (x >= canvas->width || y >= canvas->height)
            continue;
        canvas->model.nearness[mote_pixel_index(canvas, x, y)] = samples->nearness[quad + k * MOTE_SAMPLES];
        float *pixel =
            (float *)(canvas->model.light + mote_pixel_index(canvas, (size_t)tile * MOTE_TILE_WIDTH, y)) +
            x % MOTE_TILE_WIDTH;
        if (is_one_surface(job->hand.seen, numbers))
            add_fragment(job, numbers[0], (float)x + 0.5f, (float)y + 0.5f, 1, pixel);
        else
            add_edge(job, numbers, (float)x + 0.5f, (float)y + 0.5f, pixel);
    }
}

void MOTE_KERNEL(mote_light_band)(const mote_host *host, const mote_canvas *canvas,
                                  const mote_seen_model *seen, size_t seen_count, uint32_t band,
                                  mote_samples *samples)
{
    lighting job;
    job.host = host;
    job.canvas = canvas;
    job.seen = seen;
    job.seen_count = seen_count;
    job.hand = (in_hand){.number = MOTE_NO_TRIANGLE};
    job.waiting.count = 0;
    /* Down each column and up the next, so that most quads follow one of the same triangle. */
    enum { ROWS = MOTE_TILE_HEIGHT / 2 };
    for (uint32_t column = (uint32_t)samples->left; column < (uint32_t)samples->right; column++)
        for (uint32_t row = 0; row < ROWS; row++)
            light_quad(&job, samples, band, column, column % 2 ? ROWS - 1 - row : row);
    light_waiting(&job);
}
