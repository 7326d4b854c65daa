#include "sample/sky.h"

enum { SCOUT_GRAIN = 4096, PIECE_GRAIN = 16 * MOTE_SKY_BATCH };

/* A pixel this many scouts wide is never missed by a surface that covers it. */
#define SCOUTS_ACROSS 2.6f
/* A point this many pixels above a plane clears its map from any angle. */
#define LIFT 1.45f

/* A Fibonacci spiral over the upper half of the sphere. */
static void choose_axes(mote_sky *sky)
{
    for (uint32_t i = 0; i < sky->axis_count; i++) {
        const double angle = 2.399963229728653 * i + 0.3;
        const float y = ((float)i + 0.5f) / (float)sky->axis_count, radius = sqrtf(1 - y * y);
        const float x = (float)mote_cos(angle), z = (float)mote_sin(angle);
        mote_vector *axis = sky->axes[i];
        axis[0] = (mote_vector){-z, 0, x};
        axis[2] = (mote_vector){radius * x, y, radius * z};
        axis[1] = mote_cross(axis[0], axis[2]);
    }
}

static void set_lane(mote_sky_batch *batch, size_t lane, mote_vector value)
{
    for (int k = 0; k < 3; k++)
        batch->at[k][lane] = value[k];
}

static void locate_scouts(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_sky *sky = context;
    for (size_t i = begin; i < end; i++)
        set_lane(sky->scout_batches + i / MOTE_SKY_BATCH, i % MOTE_SKY_BATCH,
                 mote_site_position(sky->pieces->surface, sky->scouts[i]));
}

bool mote_sky_create(const mote_pieces *pieces, bool fine, mote_sky *out)
{
    const mote_sampling *work = pieces->work;
    const size_t scouts = fine ? 1 << 19 : 1 << 16;
    *out = (mote_sky){.pieces = pieces, .scout_count = scouts, .axis_count = fine ? MOTE_MOST_SKY_AXES : 24};
    const float diagonal = sqrtf(mote_square(work->extent));
    const float pixel = SCOUTS_ACROSS * sqrtf((float)pieces->area / (float)scouts);
    out->pixel = MOTE_CLAMP(pixel, diagonal / (fine ? 320 : 128), 0.25f);
    /* The margin holds lifted points. */
    out->side = (uint32_t)(diagonal / out->pixel) + 6;
    const size_t texels = (size_t)out->axis_count * out->side * out->side;
    if (!(out->scouts = mote_alloc(work->host, 6 * scouts + texels, sizeof(uint32_t), work->error)))
        return false;
    out->scout_batches = (mote_sky_batch *)(out->scouts + scouts);
    out->maps = (uint32_t *)(out->scouts + 2 * scouts);
    choose_axes(out);
    mote_pieces_place(pieces, out->scouts, scouts);
    mote_parallel_for(work->host, scouts, SCOUT_GRAIN, locate_scouts, out);
    mote_parallel_for(work->host, out->axis_count, 1, MOTE_PICK_KERNEL(work->host, mote_sky_kernel)->draw,
                      out);
    return true;
}

void mote_sky_free(const mote_host *host, mote_sky *sky)
{
    mote_free(host, sky->scouts);
    sky->scouts = NULL;
}

void mote_sky_look(const mote_sky *sky, const mote_site *sites, size_t count, float out[2][MOTE_SKY_BATCH])
{
    mote_sky_batch points = {0}, normals = {0};
    for (size_t i = 0; i < count; i++) {
        set_lane(&points, i, mote_site_position(sky->pieces->surface, sites[i]));
        set_lane(&normals, i, mote_normalise(mote_triangle_normal(sky->pieces->surface, sites[i].triangle)));
    }
    for (int back = 0; back < 2; back++)
        MOTE_PICK_KERNEL(sky->pieces->work->host, mote_sky_kernel)
            ->look(sky, &points, &normals, back ? -1 : 1, LIFT * sky->pixel, out[back]);
}

static void empty_hidden(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_sky *sky = context;
    mote_site sites[MOTE_SKY_BATCH];
    float seen[2][MOTE_SKY_BATCH];
    for (; begin < end; begin += MOTE_SKY_BATCH) {
        mote_piece *pieces = sky->pieces->all + begin;
        const size_t count = MOTE_MIN(end - begin, MOTE_SKY_BATCH);
        for (size_t i = 0; i < count; i++)
            sites[i] = mote_piece_site(pieces + i);
        mote_sky_look(sky, sites, count, seen);
        for (size_t i = 0; i < count; i++)
            pieces[i].area = seen[0][i] + seen[1][i] > 0 ? pieces[i].area : 0;
    }
}

bool mote_drop_hidden_pieces(mote_pieces *pieces)
{
    const mote_sampling *work = pieces->work;
    mote_sky sky;
    if (!mote_sky_create(pieces, true, &sky))
        return false;
    mote_parallel_for(work->host, pieces->count, PIECE_GRAIN, empty_hidden, &sky);
    mote_sky_free(work->host, &sky);
    pieces->area = 0;
    for (size_t i = 0; i < pieces->count; i++)
        pieces->area += pieces->all[i].area;
    return pieces->area > 0 || mote_fail(work->error, MOTE_ERROR_FORMAT, "no part of it is visible");
}
