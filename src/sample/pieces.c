#include "sample/pieces.h"

#include "base/order.h"
#include "sample/parts.h"
#include <string.h>

enum { TRIANGLE_GRAIN = 1024, PIECE_GRAIN = 128, MOST_TRIES = 12, MOST_CUTS = 40 };
/* Pieces are sized for a number of points within these bounds. */
enum { LEAST_DETAIL = 1 << 14, PLAIN_DETAIL = 1 << 17, MOST_DETAIL = 1 << 20 };

static size_t longest_side(const mote_piece *piece)
{
    const size_t longer = piece->sides[1] > piece->sides[0];
    return piece->sides[2] > piece->sides[longer] ? 2 : longer;
}

/* Cuts from the longest side to the corner opposite. `first` gets `share` of the area. */
static void split(mote_piece *piece, float share, mote_piece *first)
{
    const size_t apex = longest_side(piece), start = (apex + 1) % 3, end = (apex + 2) % 3;
    const float rest = 1 - share, base = piece->sides[apex];
    /* Stewart's theorem. */
    const float cut = rest * piece->sides[end] + share * piece->sides[start] - share * rest * base;
    *first = *piece;
    for (int k = 0; k < 2; k++)
        first->corners[end][k] = piece->corners[start][k] =
            rest * piece->corners[start][k] + share * piece->corners[end][k];
    first->sides[start] = piece->sides[end] = cut;
    first->sides[apex] = share * share * base;
    piece->sides[apex] = rest * rest * base;
    first->area *= share;
    piece->area *= rest;
    first->random = mote_hash(piece->random + 1);
    piece->random = first->random * 0x9e3779b1U;
}

/* From the centre at `jitter` 0 to anywhere in the piece at 1. */
static mote_site site_within(const mote_piece *piece, uint32_t random, float jitter)
{
    const float a = ((float)(random >> 16) + 0.5f) * 0x1p-16f,
                b = ((float)(random & 0xffff) + 0.5f) * 0x1p-16f;
    const float low = MOTE_MIN(a, b), high = MOTE_MAX(a, b), even = (1 - jitter) / 3;
    float at[2];
    for (int k = 0; k < 2; k++)
        at[k] = (even + jitter * low) * piece->corners[0][k] +
                (even + jitter * (high - low)) * piece->corners[1][k] +
                (even + jitter * (1 - high)) * piece->corners[2][k];
    return (mote_site){piece->triangle, at[0], at[1]};
}

static bool is_sliver(const mote_piece *piece)
{
    return piece->sides[0] + piece->sides[1] + piece->sides[2] > 40 * piece->area;
}

/* With less jitter than this, a regular mesh shows through as stripes. Slivers need all of it. */
mote_site mote_piece_site(const mote_piece *piece)
{
    /* Slivers share their random numbers. These steps, Roberts's R2 sequence, keep a row of them even. */
    return site_within(piece, piece->random + piece->triangle * 0xc13f91e1U, is_sliver(piece) ? 1 : 0.87f);
}

typedef struct tally {
    size_t count;
    double area;
} tally;

typedef struct cutting {
    mote_pieces *pieces;
    float *points; /* NULL while the pieces are only counted */
    tally *tallies;
    float piece_area, least_area;
} cutting;

static void cut_piece(const cutting *job, const mote_part *part, mote_piece *piece, int depth, tally *sum)
{
    const mote_sampling *work = job->pieces->work;
    /* A piece is kept or dropped whole, so where that is in question they are smaller. */
    const bool is_fine = part->alpha_cutoff > 0 || work->desc->mode == MOTE_SAMPLING_VISIBLE;
    const float longest = job->piece_area * (is_fine ? 2.5f : 10);
    while (piece->sides[longest_side(piece)] > longest && piece->area > job->piece_area / 4 &&
           ++depth < MOST_CUTS) {
        mote_piece first;
        split(piece, 0.5f, &first);
        cut_piece(job, part, &first, depth, sum);
    }
    const mote_site site = mote_piece_site(piece);
    if (!mote_site_is_solid(work->mesh, part, site))
        return;
    if (job->points) {
        job->pieces->all[sum->count] = *piece;
        mote_store(job->points + 3 * sum->count, mote_site_position(job->pieces->surface, site));
    }
    sum->count++;
    sum->area += piece->area;
}

static void cut_triangles(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const cutting *job = context;
    const mote_surface *surface = job->pieces->surface;
    tally sum = {.count = job->points ? job->tallies[begin / TRIANGLE_GRAIN].count : 0};
    for (size_t triangle = begin; triangle < end; triangle++) {
        const uint32_t random = mote_hash((uint32_t)triangle + job->pieces->work->seed);
        /* Of triangles far smaller than a point's share, a few stand for the rest. */
        if (surface->areas[triangle] <= job->least_area * mote_unit_float(mote_hash(random)))
            continue;
        mote_piece piece = {.corners = {{0, 0}, {1, 0}, {0, 1}},
                            .area = MOTE_MAX(surface->areas[triangle], job->least_area),
                            .triangle = (uint32_t)triangle,
                            .random = random};
        for (size_t k = 0; k < 3; k++)
            piece.sides[k] = mote_square(mote_corner_position(surface, 3 * triangle + (k + 1) % 3) -
                                         mote_corner_position(surface, 3 * triangle + (k + 2) % 3));
        if (is_sliver(&piece))
            piece.random = job->pieces->work->seed;
        cut_piece(job, mote_part_of(job->pieces->work->mesh, triangle), &piece, 0, &sum);
    }
    job->tallies[begin / TRIANGLE_GRAIN] = sum;
}

/* Sizes the pieces for the area that is not cut out, which takes a few tries if that is little. */
static void count_pieces(cutting *job)
{
    mote_pieces *pieces = job->pieces;
    const size_t triangles = pieces->work->mesh->triangle_count,
                 wanted = MOTE_MAX(pieces->work->desc->count, LEAST_DETAIL);
    const size_t detail = MOTE_MIN(wanted, MOTE_MIN(PLAIN_DETAIL + wanted / 32, MOST_DETAIL));
    for (double area = pieces->surface->area;; area = MOTE_MAX(pieces->area, area / 8)) {
        job->piece_area = (float)(area / (double)detail);
        job->least_area = (float)(area / (double)wanted / 8);
        mote_parallel_for(pieces->work->host, triangles, TRIANGLE_GRAIN, cut_triangles, job);
        pieces->count = 0;
        pieces->area = 0;
        for (size_t i = 0; i * TRIANGLE_GRAIN < triangles; i++) {
            const size_t count = job->tallies[i].count;
            job->tallies[i].count = pieces->count;
            pieces->count += count;
            pieces->area += job->tallies[i].area;
        }
        if (pieces->area > area / 2 || pieces->surface->area / job->piece_area > MOST_DETAIL)
            return;
    }
}

static bool cut_and_sort(cutting *job, mote_sorter *sorter)
{
    mote_pieces *pieces = job->pieces;
    const mote_sampling *work = pieces->work;
    count_pieces(job);
    if (!pieces->count)
        return mote_fail(work->error, MOTE_ERROR_FORMAT,
                         "there is nothing to draw: all of it is transparent");
    if (!(pieces->all = mote_alloc(work->host, pieces->count + 1, sizeof(mote_piece) + 2 * sizeof(uint32_t),
                                   work->error)) ||
        !(job->points = mote_alloc(work->host, pieces->count, 3 * sizeof(float), work->error)) ||
        !mote_sorter_create(work->host, pieces->count, sorter, work->error))
        return false;
    pieces->order = (uint32_t *)(pieces->all + pieces->count);
    pieces->firsts = pieces->order + pieces->count;
    mote_parallel_for(work->host, work->mesh->triangle_count, TRIANGLE_GRAIN, cut_triangles, job);
    mote_sort_points(work->host, sorter, job->points, pieces->count);
    for (size_t i = 0; i < pieces->count; i++)
        pieces->order[i] = (uint32_t)sorter->items[i];
    return true;
}

bool mote_pieces_cut(const mote_sampling *work, const mote_surface *surface, mote_pieces *out)
{
    *out = (mote_pieces){.work = work, .surface = surface};
    const size_t ranges = work->mesh->triangle_count / TRIANGLE_GRAIN + 1;
    cutting job = {.pieces = out, .tallies = mote_alloc(work->host, ranges, sizeof(tally), work->error)};
    mote_sorter sorter = {0};
    const bool done = job.tallies && cut_and_sort(&job, &sorter);
    mote_sorter_free(work->host, &sorter);
    mote_free(work->host, job.points);
    mote_free(work->host, job.tallies);
    return done;
}

void mote_pieces_free(mote_pieces *pieces)
{
    if (pieces->all)
        mote_free(pieces->work->host, pieces->all);
    pieces->all = NULL;
}

typedef struct placing {
    const mote_pieces *pieces;
    mote_site *sites;
    const mote_piece *whole;
    const mote_part *part;
} placing;

/* A cut-out site tries elsewhere in its cell, then in the whole piece, whose own site is solid. */
static mote_site solid_site(const placing *job, const mote_piece *cell)
{
    mote_site site = mote_piece_site(cell);
    for (uint32_t tries = 0;
         job->part->alpha_cutoff > 0 && !mote_site_is_solid(job->pieces->work->mesh, job->part, site);
         tries++) {
        if (tries == MOST_TRIES)
            return mote_piece_site(job->whole);
        site = site_within(tries < MOST_TRIES / 4 ? cell : job->whole, mote_hash(cell->random + tries), 1);
    }
    return site;
}

static void fill_cell(const placing *job, mote_piece *cell, mote_site *sites, uint32_t count)
{
    while (count > 1) {
        mote_piece first;
        const uint32_t half = (count >> 1) + (count & cell->random >> 16 & 1);
        split(cell, (float)half / (float)count, &first);
        fill_cell(job, &first, sites, half);
        sites += half;
        count -= half;
    }
    *sites = solid_site(job, cell);
}

static void fill_pieces(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    placing job = *(placing *)context;
    const uint32_t *firsts = job.pieces->firsts;
    for (size_t i = begin; i < end; i++) {
        if (firsts[i + 1] == firsts[i])
            continue;
        job.whole = job.pieces->all + job.pieces->order[i];
        job.part = mote_part_of(job.pieces->work->mesh, job.whole->triangle);
        mote_piece cell = *job.whole;
        fill_cell(&job, &cell, job.sites + firsts[i], firsts[i + 1] - firsts[i]);
    }
}

void mote_pieces_place(const mote_pieces *pieces, mote_site *sites, size_t count)
{
    const double per_area = (double)count / pieces->area;
    double due = 0.25 + mote_unit_float(pieces->work->seed) / 2;
    pieces->firsts[0] = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        due += pieces->all[pieces->order[i]].area * per_area;
        pieces->firsts[i + 1] = (uint32_t)MOTE_MIN(due, (double)count);
    }
    pieces->firsts[pieces->count] = (uint32_t)count;
    placing job = {.pieces = pieces, .sites = sites};
    mote_parallel_for(pieces->work->host, pieces->count, PIECE_GRAIN, fill_pieces, &job);
}
