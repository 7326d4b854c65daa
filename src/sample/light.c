/* Some thousands of probes look at the sky from both sides of the surface. Each shell faces the way
 * that its probes see more of it, so no particle turns alone. What the probes see is blurred into a
 * coarse grid, from which any number of particles read. */
#include "sample/light.h"

#include "sample/sky.h"
#include <string.h>

enum { SCOUTS_A_PROBE = 4, PROBE_GRAIN = 8 * MOTE_SKY_BATCH, FEW_PROBES = 4, CELLS = 40, MARGIN = 1 };

/* In cells. Reading the grid above the surface keeps the two faces of a wall apart. */
#define LIFT 0.6f
/* The cosine of the sharpest angle between a face and a vertex normal that is smoothed over. */
#define SHALLOW 0.8f

typedef struct mote_shell {
    float seen[2]; /* in front and behind, summed over its probes */
    uint32_t probes;
    bool has_border, is_reversed, is_two_sided, is_hidden;
} shell;

/* Winds everything joined to `first` the same way. */
static bool flood(const mote_light *light, uint32_t first, uint32_t number, uint32_t *stack)
{
    const mote_surface *surface = light->surface;
    bool has_border = false;
    light->shell_of[first] = 2 * number;
    stack[0] = first;
    for (size_t waiting = 1; waiting;) {
        const size_t triangle = stack[--waiting];
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            const uint32_t far = surface->across[corner];
            has_border |= far == MOTE_NONE;
            if (far == MOTE_NONE || light->shell_of[far / 3] != MOTE_NONE)
                continue;
            const bool is_opposed =
                surface->corners[mote_next_corner(corner)] == surface->corners[mote_next_corner(far)];
            light->shell_of[far / 3] = light->shell_of[triangle] ^ is_opposed;
            stack[waiting++] = far / 3;
        }
    }
    return has_border;
}

/* Returns their number, or 0 on failure. */
static size_t find_shells(mote_sampling *work, mote_light *light)
{
    const size_t triangles = work->mesh->triangle_count;
    uint32_t *stack, count = 0;
    if (!(light->shell_of = mote_sampling_alloc(work, triangles, sizeof(uint32_t))) ||
        !(stack = mote_alloc(work->host, triangles, sizeof *stack + sizeof(bool), work->error)))
        return 0;
    bool *has_border = (bool *)(stack + triangles);
    memset(light->shell_of, 0xff, triangles * sizeof(uint32_t));
    for (uint32_t triangle = 0; triangle < triangles; triangle++)
        if (light->shell_of[triangle] == MOTE_NONE) {
            has_border[count] = flood(light, triangle, count, stack);
            count++;
        }
    light->shells = mote_sampling_alloc(work, count, sizeof(shell));
    for (size_t i = 0; light->shells && i < count; i++)
        light->shells[i] = (shell){.has_border = has_border[i]};
    mote_free(work->host, stack);
    return light->shells ? count : 0;
}

typedef struct probing {
    mote_sky sky;
    float (*seen)[2][MOTE_SKY_BATCH];
} probing;

static void probe(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const probing *job = context;
    mote_site sites[MOTE_SKY_BATCH];
    for (; begin < end; begin += MOTE_SKY_BATCH) {
        for (size_t i = 0; i < MOTE_SKY_BATCH; i++)
            sites[i] = job->sky.scouts[(begin + i) * SCOUTS_A_PROBE];
        mote_sky_look(&job->sky, sites, MOTE_SKY_BATCH, job->seen[begin / MOTE_SKY_BATCH]);
    }
}

/* What a probe sees in front of its shell, or behind. */
static float seen_by(const mote_light *light, const probing *job, size_t probe, bool behind)
{
    const uint32_t label = light->shell_of[job->sky.scouts[probe * SCOUTS_A_PROBE].triangle];
    return job->seen[probe / MOTE_SKY_BATCH][(label & 1) ^ behind][probe % MOTE_SKY_BATCH];
}

/* Shells too small to have their own probes vote together. */
static void turn_shells(const mote_light *light, size_t shells, const probing *job, size_t probes)
{
    for (size_t i = 0; i < probes; i++) {
        shell *own = light->shells + light->shell_of[job->sky.scouts[i * SCOUTS_A_PROBE].triangle] / 2;
        own->probes++;
        for (int side = 0; side < 2; side++)
            own->seen[side] += seen_by(light, job, i, side);
    }
    float pooled[2] = {0};
    for (size_t i = 0; i < shells; i++)
        for (int side = 0; side < 2 && light->shells[i].probes < FEW_PROBES; side++)
            pooled[side] += light->shells[i].seen[side];
    for (size_t i = 0; i < shells; i++) {
        shell *own = light->shells + i;
        const float *seen = own->probes < FEW_PROBES ? pooled : own->seen;
        const float most = MOTE_MAX(seen[0], seen[1]);
        own->is_reversed = seen[1] > 1.2f * seen[0];
        own->is_two_sided = own->has_border && MOTE_MIN(seen[0], seen[1]) >= most / 4;
        own->is_hidden = own->probes >= FEW_PROBES && most == 0;
        own->is_two_sided &= !own->is_hidden;
    }
}

void mote_light_face(const mote_light *light, size_t triangle, mote_side *out)
{
    const uint32_t label = light->shell_of[triangle];
    const shell *own = light->shells + label / 2;
    out->normal = mote_normalise(mote_triangle_normal(light->surface, triangle)) *
                  ((label & 1) == own->is_reversed ? 1.0f : -1.0f);
    out->is_two_sided = own->is_two_sided;
    out->is_hidden = own->is_hidden;
    out->is_closed = !own->has_border;
}

static mote_vector to_grid(const mote_light *light, const mote_side *side, mote_vector position)
{
    return (position + light->work->extent / 2) * (float)CELLS + (float)MARGIN + LIFT * side->normal;
}

/* The eight cells round a place, as four pairs that lie side by side along x. */
typedef struct stencil {
    float *pairs[4];
    mote_vector along_x, across;
} stencil;

static stencil stencil_at(const mote_light *light, mote_vector at)
{
    const mote_integers cell = mote_truncate(at);
    const mote_vector far = at - __builtin_convertvector(cell, mote_vector), near = 1 - far;
    const size_t row = 2 * light->sides[0], layer = row * light->sides[1];
    float *first = light->grid + 2 * (size_t)cell[0] + (size_t)cell[1] * row + (size_t)cell[2] * layer;
    return (stencil){{first, first + row, first + layer, first + layer + row},
                     __builtin_shufflevector(near, far, 0, 0, 4, 4),
                     __builtin_shufflevector(near, far, 1, 5, 1, 5) *
                         __builtin_shufflevector(near, far, 2, 2, 6, 6)};
}

static void blur_into_grid(const mote_light *light, const probing *job, size_t probes)
{
    for (size_t i = 0; i < probes; i++) {
        const mote_site site = job->sky.scouts[i * SCOUTS_A_PROBE];
        mote_side side;
        mote_light_face(light, site.triangle, &side);
        const bool is_reversed = light->shells[light->shell_of[site.triangle] / 2].is_reversed;
        const float facing = seen_by(light, job, i, is_reversed);
        const float behind = side.is_two_sided ? seen_by(light, job, i, !is_reversed) : 0;
        /* Open probes count for more, or a hidden layer would blotch the one over it. */
        const float openness = MOTE_MAX(facing, behind), say = openness + 0.1f;
        const stencil near =
            stencil_at(light, to_grid(light, &side, mote_site_position(light->surface, site)));
        const mote_vector added = (mote_vector){openness, 1, openness, 1} * say * near.along_x;
        for (int j = 0; j < 4; j++) {
            const mote_vector sum = mote_load_padded(near.pairs[j]) + added * near.across[j];
            memcpy(near.pairs[j], &sum, sizeof sum);
        }
    }
}

uint32_t mote_light_openness(const mote_light *light, const mote_side *side, mote_vector in_grid)
{
    const stencil near = stencil_at(light, in_grid);
    mote_vector sum = {0};
    for (int j = 0; j < 4; j++)
        sum += mote_load_padded(near.pairs[j]) * near.across[j];
    /* A speck that no probe came near is in the open. */
    sum = sum * near.along_x + 1e-9f;
    const float openness = side->is_hidden ? 0 : (sum[0] + sum[2]) / (sum[1] + sum[3]);
    return (uint32_t)((int)(openness * MOTE_OPENNESS_FULL + 0.5f) |
                      side->is_two_sided << (MOTE_TWO_SIDED_SHIFT - MOTE_OPENNESS_SHIFT));
}

/* A place gets the mean normal of its faces if all of them are close to it, and otherwise none. */
static void smooth_normals(const mote_light *light)
{
    const mote_surface *surface = light->surface;
    for (int pass = 0; pass < 2; pass++)
        for (size_t triangle = 0; triangle < light->work->mesh->triangle_count; triangle++) {
            mote_side side;
            mote_light_face(light, triangle, &side);
            for (size_t corner = 3 * triangle; corner < 3 * triangle + 3 && surface->areas[triangle];
                 corner++) {
                mote_vector *sum = light->smooth_normals + surface->corners[corner];
                const float along = mote_dot(*sum, side.normal);
                if (!pass)
                    *sum += side.normal * surface->areas[triangle];
                else if (along * fabsf(along) < SHALLOW * SHALLOW * mote_square(*sum))
                    *sum = (mote_vector){0};
            }
        }
}

void mote_light_corner(const mote_light *light, const mote_side *side, size_t corner, size_t vertex,
                       mote_vector *normal, mote_vector *in_grid)
{
    const mote_vector given = light->smooth_normals ? light->smooth_normals[light->surface->corners[corner]]
                                                    : mote_load(light->work->mesh->normals + 3 * vertex);
    const float square = mote_square(given);
    *normal = square > 0 && square < INFINITY
                  ? given * copysignf(1 / sqrtf(square), mote_dot(given, side->normal))
                  : side->normal;
    *in_grid = to_grid(light, side, mote_corner_position(light->surface, corner));
}

bool mote_light_create(mote_sampling *work, const mote_pieces *pieces, mote_light *out)
{
    *out = (mote_light){.work = work, .surface = pieces->surface};
    for (int k = 0; k < 3; k++)
        out->sides[k] = (size_t)(work->extent[k] * CELLS) + 2 * MARGIN + 2;
    const size_t shells = find_shells(work, out), cells = out->sides[0] * out->sides[1] * out->sides[2];
    probing job;
    if (!shells || !(out->grid = mote_arena_zero(&work->arena, cells, 2 * sizeof *out->grid, work->error)) ||
        (!work->mesh->normals &&
         !(out->smooth_normals =
               mote_arena_zero(&work->arena, out->surface->place_count, sizeof(mote_vector), work->error))) ||
        !mote_sky_create(pieces, false, &job.sky))
        return false;
    /* The maps are drawn, so the scouts' positions can make way. */
    job.seen = (void *)job.sky.scout_batches;
    const size_t probes = job.sky.scout_count / SCOUTS_A_PROBE;
    mote_parallel_for(work->host, probes, PROBE_GRAIN, probe, &job);
    turn_shells(out, shells, &job, probes);
    blur_into_grid(out, &job, probes);
    mote_sky_free(work->host, &job.sky);
    if (out->smooth_normals)
        smooth_normals(out);
    return true;
}
