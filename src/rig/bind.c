/* Joints make a small table, and are right wherever a triangle's corners follow them alike. Where they do
 * not, or where it morphs, the corners become nodes of their own: as many as a modest table has room for. */
#include "rig/bind.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "rig/skin.h"
#include <string.h>

/* In longest sides. The last is kept to however large the table becomes. */
static const float tolerances[] = {0.0002f, 0.0005f, 0.001f, 0.002f, 0.004f};
enum { MODEST_TABLE = 6 << 20, GRAIN = 1 << 13 };
/* The frames that a live ride remembers: fewer, the more nodes it has. */
enum { SHORTEST_RING = 8, LONGEST_RING = 256, RING_BYTES = 48 << 20 };
#define REMEMBERED_SECONDS 4.25f
/* How far apart two joints may take one place: for each unit from where they meet, and in longest sides. */
#define SHARPEST_BEND 1.4f
#define FURTHEST_APART 0.25f

typedef struct planning {
    mote_binder *binder;
    mote_arena *arena;
    mote_error *error;
    float size;
    float *morphing;  /* for each vertex, the furthest that targets shift it */
    uint32_t *hashes; /* for each vertex, of its shifts */
    uint32_t *twins;  /* for each vertex, the first that moves just as it does, plus one; 0 until known */
    mote_skin *skin;
    mote_ride *ride;
    mote_skin_scratch *scratch; /* for each worker */
} planning;

static uint32_t hash_of(uint32_t hash, const void *floats, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint32_t word;
        memcpy(&word, (const char *)floats + at, sizeof word);
        hash = mote_hash(hash + word + 1);
    }
    return hash;
}

static void measure_morphing(const planning *job)
{
    const mote_rig *rig = job->binder->rig;
    for (size_t vertex = 0; vertex < rig->deformed_count; vertex++) {
        job->morphing[vertex] = job->size;
        job->hashes[vertex] = (uint32_t)vertex + 1;
    }
    for (size_t which = 0; which < rig->target_count; which++) {
        const mote_morph_target *target = &rig->targets[which];
        float strongest = 0;
        for (size_t frame = 0; frame < rig->frame_count; frame++)
            strongest = MOTE_MAX(strongest, fabsf(rig->weights[frame * rig->weight_count + target->weight]));
        for (size_t i = 0; i < target->vertex_count && strongest > 0; i++) {
            const float *shift = target->shifts + 3 * i;
            const size_t vertex = target->first_vertex + i;
            job->morphing[vertex] += strongest * (fabsf(shift[0]) + fabsf(shift[1]) + fabsf(shift[2]));
            job->hashes[vertex] = hash_of(job->hashes[vertex] + target->weight, shift, 3 * sizeof *shift);
        }
    }
}

/* The share of its weight that one vertex gives to other joints than its neighbour does. */
static float disagreement(const mote_influences *a, const mote_influences *b)
{
    float shared = 0;
    for (int i = 0; i < MOTE_INFLUENCES && a->weights[i] > 0; i++)
        for (int j = 0; j < MOTE_INFLUENCES && b->weights[j] > 0; j++)
            shared += a->joints[i] == b->joints[j] ? MOTE_MIN(a->weights[i], b->weights[j]) : 0;
    return 1 - shared;
}

/* Returns the share of the weight that the heaviest four joints have. */
static float blend_corners(const mote_binder *binder, size_t triangle, const float *shares,
                           mote_influences *out)
{
    *out = (mote_influences){0};
    for (size_t corner = 0; corner < 3; corner++) {
        const mote_influences *own =
            &binder->rig->influences[mote_mesh_corner(binder->mesh, triangle, corner)];
        for (int j = 0; j < MOTE_INFLUENCES && own->weights[j] > 0; j++)
            mote_influences_add(out, own->joints[j], shares[corner] * own->weights[j]);
    }
    return mote_influences_normalise(out, MOTE_BINDING_WORDS, 0);
}

static void measure_triangles(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const planning *job = context;
    const mote_mesh *mesh = job->binder->mesh;
    const mote_influences *influences = job->binder->rig->influences;
    for (size_t triangle = begin; triangle < end; triangle++) {
        float furthest = 0;
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t a = mote_mesh_corner(mesh, triangle, corner),
                         b = mote_mesh_corner(mesh, triangle, (corner + 1) % 3);
            float squared = 0;
            for (size_t k = 0; k < 3; k++) {
                const float along = mesh->positions[3 * a + k] - mesh->positions[3 * b + k];
                squared += along * along;
            }
            const float bulge =
                0.25f * SHARPEST_BEND * sqrtf(squared) * disagreement(&influences[a], &influences[b]);
            furthest = MOTE_MAX(furthest, bulge + job->morphing[a]);
        }
        mote_influences kept;
        const float lost =
            1 - blend_corners(job->binder, triangle, (const float[]){1.0f / 3, 1.0f / 3, 1.0f / 3}, &kept);
        job->binder->errors[triangle] = furthest / job->size + FURTHEST_APART * lost;
    }
}

static bool are_twins(const planning *job, size_t a, size_t b)
{
    const float *positions = job->binder->mesh->positions;
    const mote_influences *influences = job->binder->rig->influences;
    return job->hashes[a] == job->hashes[b] && positions[3 * a] == positions[3 * b] &&
           positions[3 * a + 1] == positions[3 * b + 1] && positions[3 * a + 2] == positions[3 * b + 2] &&
           disagreement(&influences[a], &influences[b]) < 1e-5f;
}

/* Seams and flat shading repeat a vertex several times over. */
static bool find_twins(const planning *job)
{
    const mote_mesh *mesh = job->binder->mesh;
    size_t room = 64;
    while (room < 2 * mesh->vertex_count)
        room *= 2;
    uint32_t *slots = mote_arena_zero(job->arena, room, sizeof *slots, job->error);
    for (size_t corner = 0; slots && corner < 3 * mesh->triangle_count; corner++) {
        const size_t vertex = mote_mesh_corner(mesh, corner / 3, corner % 3);
        if (job->twins[vertex] || !(job->binder->errors[corner / 3] > tolerances[0]))
            continue;
        size_t at = hash_of(hash_of(job->hashes[vertex], mesh->positions + 3 * vertex, sizeof(float[3])),
                            &job->binder->rig->influences[vertex], sizeof(mote_influences));
        while (slots[at &= room - 1] && !are_twins(job, vertex, slots[at] - 1))
            at++;
        job->twins[vertex] = slots[at] = slots[at] ? slots[at] : (uint32_t)vertex + 1;
    }
    return slots;
}

static bool morphs(const planning *job, size_t triangle)
{
    float sum = 0;
    for (size_t corner = 0; corner < 3; corner++)
        sum += job->morphing[mote_mesh_corner(job->binder->mesh, triangle, corner)];
    return sum > 0;
}

/* Numbers the vertices that are nodes, and counts them into `head`; or with the skin, lists them there. */
static void number_vertices(const planning *job, mote_skin *head)
{
    const mote_binder *binder = job->binder;
    const mote_mesh *mesh = binder->mesh;
    memset(binder->nodes, 0, mesh->vertex_count * sizeof *binder->nodes);
    head->vertex_count = head->triangle_count = 0;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        if (!(binder->errors[triangle] > binder->tolerance))
            continue;
        const bool is_listed = morphs(job, triangle);
        for (size_t corner = 0; corner < 3; corner++) {
            const size_t vertex = mote_mesh_corner(mesh, triangle, corner), twin = job->twins[vertex] - 1;
            if (!binder->nodes[twin])
                binder->nodes[twin] = head->joint_count + head->vertex_count++;
            const uint32_t number = (binder->nodes[vertex] = binder->nodes[twin]) - head->joint_count;
            if (!job->skin)
                continue;
            mote_skin_vertex *listed = mote_skin_vertices(job->skin) + number;
            *listed =
                (mote_skin_vertex){.index = (uint32_t)twin, .influences = binder->rig->influences[twin]};
            memcpy(listed->position, mesh->positions + 3 * twin, sizeof listed->position);
            if (is_listed)
                mote_skin_triangles(job->skin)[3 * (size_t)head->triangle_count + corner] = number;
        }
        head->triangle_count += is_listed;
    }
}

static void start_from_bind_pose(const mote_skin *skin, mote_skin_scratch *vertices)
{
    for (uint32_t i = 0; i < skin->vertex_count; i++) {
        vertices[i] = (mote_skin_scratch){0};
        memcpy(vertices[i].position, mote_skin_vertices(skin)[i].position, sizeof vertices[i].position);
    }
}

static bool make_skin(planning *job, const mote_bind_desc *desc)
{
    mote_binder *binder = job->binder;
    mote_skin head = {.joint_count = binder->rig->joint_count,
                      .offset = {(float)desc->offset[0], (float)desc->offset[1], (float)desc->offset[2]},
                      .scale = (float)desc->scale};
    for (size_t i = 0; i < MOTE_COUNT_OF(tolerances); i++) {
        binder->tolerance = tolerances[i];
        number_vertices(job, &head);
        if ((uint64_t)head.vertex_count * (binder->rig->is_live ? LONGEST_RING : binder->rig->frame_count) *
                sizeof(mote_affine) <=
            MODEST_TABLE)
            break;
    }
    const size_t workers = MOTE_MAX(job->arena->host->jobs.workers, 1);
    if (!(job->skin = mote_arena_alloc(job->arena, mote_skin_size(&head), 1, job->error)) ||
        !(job->scratch =
              mote_arena_alloc(job->arena, head.vertex_count, workers * sizeof *job->scratch, job->error)))
        return false;
    *job->skin = head;
    number_vertices(job, &head);
    start_from_bind_pose(job->skin, job->scratch);
    mote_skin_add_normals(job->skin, job->scratch);
    for (uint32_t i = 0; i < head.vertex_count; i++)
        memcpy(mote_skin_vertices(job->skin)[i].normal, job->scratch[i].normal,
               sizeof job->scratch[i].normal);
    return true;
}

static void fill_frames(void *context, size_t begin, size_t end, uint32_t worker)
{
    const planning *job = context;
    const mote_rig *rig = job->binder->rig;
    const mote_skin *skin = job->skin;
    mote_skin_scratch *vertices = job->scratch + (size_t)worker * skin->vertex_count;
    for (size_t frame = begin; frame < end; frame++) {
        start_from_bind_pose(skin, vertices);
        for (size_t which = 0; which < rig->target_count; which++) {
            const mote_morph_target *target = &rig->targets[which];
            const float weight = rig->weights[frame * rig->weight_count + target->weight];
            for (uint32_t i = 0; i < skin->vertex_count && weight != 0; i++) {
                const size_t own = (size_t)mote_skin_vertices(skin)[i].index - target->first_vertex;
                for (size_t k = 0; k < 3 && own < target->vertex_count; k++)
                    vertices[i].position[k] += weight * target->shifts[3 * own + k];
            }
        }
        mote_skin_frame(skin, rig->joints + frame * rig->joint_count, vertices,
                        mote_ride_frame(job->ride, frame));
    }
}

static mote_ride *make_ring(planning *job, mote_ride head)
{
    const mote_mesh *mesh = job->binder->mesh;
    head.frame_count = head.played_count =
        (uint32_t)MOTE_CLAMP(RING_BYTES / sizeof(mote_affine) / head.node_count, SHORTEST_RING, LONGEST_RING);
    head.seconds = REMEMBERED_SECONDS;
    head.skin_size = (uint32_t)mote_skin_size(job->skin);
    head.id = mesh->id;
    head.given_joints = mesh->joint_count;
    head.given_positions = (uint32_t)mesh->deformed_count;
    head.turned = job->binder->rig->turned;
    if (!(job->ride = mote_ride_create(job->arena->host, &head, job->error)))
        return NULL;
    fill_frames(job, 0, 1, 0);
    for (size_t frame = 1; frame <= head.frame_count; frame++)
        memcpy(mote_ride_frame(job->ride, frame), mote_ride_frame(job->ride, 0),
               head.node_count * sizeof(mote_affine));
    memcpy(mote_ride_skin(job->ride), job->skin, head.skin_size);
    return job->ride;
}

mote_ride *mote_bind(const mote_rig *rig, const mote_mesh *mesh, const mote_bind_desc *desc,
                     mote_arena *arena, mote_binder *out, mote_error *error)
{
    *out = (mote_binder){.mesh = mesh, .rig = rig};
    planning job = {
        .binder = out, .arena = arena, .error = error, .size = (float)MOTE_MAX(desc->size, 1e-30)};
    const size_t count = mesh->vertex_count;
    if (!(out->errors = mote_arena_alloc(arena, mesh->triangle_count, sizeof *out->errors, error)) ||
        !(out->nodes = mote_arena_alloc(arena, count, sizeof *out->nodes, error)) ||
        !(job.morphing = mote_arena_zero(arena, count, sizeof *job.morphing, error)) ||
        !(job.hashes = mote_arena_zero(arena, count, sizeof *job.hashes, error)) ||
        !(job.twins = mote_arena_zero(arena, count, sizeof *job.twins, error)))
        return NULL;
    measure_morphing(&job);
    mote_parallel_for(arena->host, mesh->triangle_count, GRAIN, measure_triangles, &job);
    if (!find_twins(&job) || !make_skin(&job, desc))
        return NULL;
    const mote_ride head = {.joint_count = rig->joint_count,
                            .node_count = rig->joint_count + job.skin->vertex_count,
                            .frame_count = rig->frame_count,
                            .played_count = rig->played_count,
                            .seconds = (float)rig->seconds};
    if (rig->is_live)
        return make_ring(&job, head);
    if (!(job.ride = mote_ride_create(arena->host, &head, error)))
        return NULL;
    mote_parallel_for(arena->host, (size_t)rig->frame_count + 1, 4, fill_frames, &job);
    memcpy(mote_ride_jumps(job.ride), rig->jumps, rig->frame_count);
    return job.ride;
}

static void pack_joints(const mote_influences *influences, uint32_t *binding)
{
    const uint16_t *joints = influences->joints;
    mote_pack_binding((const uint32_t[]){joints[0], joints[1], joints[2], joints[3]}, influences->weights,
                      binding);
}

void mote_bind_site(const mote_binder *binder, size_t triangle, float u, float v, uint32_t *binding)
{
    const float shares[3] = {MOTE_MAX(1 - u - v, 0), u, v};
    if (binder->errors[triangle] > binder->tolerance) {
        uint32_t nodes[MOTE_BINDING_WORDS] = {0};
        for (size_t corner = 0; corner < 3; corner++)
            nodes[corner] = binder->nodes[mote_mesh_corner(binder->mesh, triangle, corner)];
        mote_pack_binding(nodes, (const float[]){shares[0], u, v, 0}, binding);
        return;
    }
    mote_influences blend;
    blend_corners(binder, triangle, shares, &blend);
    pack_joints(&blend, binding);
}

void mote_bind_point(const mote_binder *binder, size_t vertex, uint32_t *binding)
{
    mote_influences heaviest = binder->rig->influences[vertex];
    mote_influences_normalise(&heaviest, MOTE_BINDING_WORDS, 0);
    pack_joints(&heaviest, binding);
}
