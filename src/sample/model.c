/* Long triangles are halved until they are small, so that openness can live in the vertices and a
 * renderer need not clip. Equal vertices are then joined. */
#include "sample/model.h"

#include "base/shape.h"
#include "sample/parts.h"

/* In longest sides. It doubles until the halving adds few enough triangles. */
#define LONGEST_EDGE 0.05f
enum { SPARE_TRIANGLES = 24000, FLOATS = sizeof(mote_model_vertex) / sizeof(float) };

typedef struct corner {
    mote_model_vertex vertex;
    mote_vector in_grid;
    mote_site site;
} corner;

typedef struct modelling {
    mote_model head;
    mote_side side; /* of the triangle in hand */
    mote_sampling *work;
    const mote_light *light;
    float longest_square;
    uint64_t most_triangles;
    uint32_t *indices; /* NULL while counting */
    mote_model_vertex *vertices;
    mote_site *sites; /* for each vertex; it has room for one a corner */
    uint32_t *slots;  /* twice as many as there is room for vertices: each a vertex's number, plus one */
    size_t room;
} modelling;

static uint32_t *slot_for(const modelling *job, const mote_model_vertex *vertex)
{
    uint32_t words[FLOATS], hash = 0;
    memcpy(words, vertex, sizeof words);
    for (int k = 0; k < FLOATS; k++)
        hash += (words[k] ^ words[k] >> 15) * (0x9e3779b1U * (2 * (uint32_t)k + 1));
    for (size_t at = mote_hash(hash);; at++) {
        uint32_t *slot = &job->slots[at & (2 * job->room - 1)];
        if (!*slot || memcmp(words, (const char *)&job->vertices[*slot - 1], sizeof words) == 0)
            return slot;
    }
}

static bool make_room(modelling *job)
{
    const mote_host *host = job->work->host;
    job->room = MOTE_MAX(2 * job->room, 4096);
    mote_model_vertex *vertices = mote_alloc(host, job->room, sizeof *vertices, job->work->error);
    if (vertices && job->vertices)
        memcpy(vertices, job->vertices, job->head.vertex_count * sizeof *vertices);
    mote_free(host, job->vertices);
    mote_free(host, job->slots);
    job->vertices = vertices;
    job->slots = vertices ? mote_alloc_zero(host, 2 * job->room, sizeof *job->slots, job->work->error) : NULL;
    for (uint32_t i = 0; job->slots && i < job->head.vertex_count; i++)
        *slot_for(job, &vertices[i]) = i + 1;
    return job->slots;
}

static bool add_vertex(modelling *job, const corner *at, uint32_t *index)
{
    if (job->head.vertex_count == job->room && !make_room(job))
        return false;
    mote_model_vertex vertex = at->vertex;
    const uint32_t openness =
        job->light ? mote_light_openness(job->light, &job->side, at->in_grid) : MOTE_OPENNESS_FULL;
    vertex.openness = (float)(openness & MOTE_OPENNESS_FULL) / MOTE_OPENNESS_FULL;
    uint32_t *slot = slot_for(job, &vertex);
    if (!*slot) {
        job->vertices[job->head.vertex_count] = vertex;
        if (job->sites)
            job->sites[job->head.vertex_count] = at->site;
        *slot = ++job->head.vertex_count;
    }
    *index = *slot - 1;
    return true;
}

static corner halfway(const corner *a, const corner *b)
{
    float first[FLOATS], second[FLOATS];
    memcpy(first, &a->vertex, sizeof first);
    memcpy(second, &b->vertex, sizeof second);
    for (int k = 0; k < FLOATS; k++)
        first[k] = (first[k] + second[k]) / 2;
    corner middle = {.in_grid = (a->in_grid + b->in_grid) / 2,
                     .site = {a->site.triangle, (a->site.u + b->site.u) / 2, (a->site.v + b->site.v) / 2}};
    memcpy(&middle.vertex, first, sizeof first);
    return middle;
}

/* Whether an edge is halved depends only on its ends, so neighbours agree and leave no crack. */
static bool add_triangle(modelling *job, const corner *a, const corner *b, const corner *c)
{
    const corner *corners[5] = {a, b, c, a, b};
    float longest = job->longest_square;
    int first = -1;
    for (int k = 0; k < 3; k++) {
        const float square =
            mote_square(mote_load(corners[k]->vertex.position) - mote_load(corners[k + 1]->vertex.position));
        first = square > longest ? k : first;
        longest = MOTE_MAX(longest, square);
    }
    if (first >= 0) {
        const corner middle = halfway(corners[first], corners[first + 1]);
        return add_triangle(job, corners[first], &middle, corners[first + 2]) &&
               add_triangle(job, &middle, corners[first + 1], corners[first + 2]);
    }
    for (int k = 0; k < 3 && job->indices; k++)
        if (!add_vertex(job, corners[k], &job->indices[3 * (size_t)job->head.triangle_count + k]))
            return false;
    return ++job->head.triangle_count <= job->most_triangles;
}

static corner corner_of(const modelling *job, const mote_part *part, size_t triangle, size_t which)
{
    const mote_mesh *mesh = job->work->mesh;
    const size_t vertex = mote_mesh_corner(mesh, triangle, which);
    const float *emissive_uvs = mesh->emissive_uvs ? mesh->emissive_uvs : mesh->uvs;
    corner out = {.site = {(uint32_t)triangle, which == 1, which == 2}};
    mote_vector normal;
    mote_light_corner(job->light, &job->side, 3 * triangle + which, vertex, &normal, &out.in_grid);
    /* Lifted along its own normal and not the face's, so that the faces round a vertex agree. */
    mote_light_corner(job->light, &(mote_side){.normal = normal}, 3 * triangle + which, vertex, &normal,
                      &out.in_grid);
    mote_store(out.vertex.position, mote_fitted(&job->work->fitted, mesh->positions + 3 * vertex));
    mote_store(out.vertex.normal, normal);
    out.vertex.is_closed = job->side.is_closed && !(MOTE_MAX(part->alpha_cutoff, part->alpha_unseen) > 0);
    for (size_t k = 0; k < 4; k++) {
        const float level = mesh->colors ? (float)mesh->colors[4 * vertex + k] / 255 : 1;
        out.vertex.color[k] = part->color[k] * (k < 3 && level < 1 ? mote_srgb_to_linear(level) : level);
    }
    for (size_t k = 0; k < 2; k++) {
        out.vertex.uv[k] = mesh->uvs ? mesh->uvs[2 * vertex + k] : 0;
        out.vertex.emissive_uv[k] = emissive_uvs ? emissive_uvs[2 * vertex + k] : 0;
    }
    return out;
}

/* With no `materials`, only counts. */
static bool add_mesh(modelling *job, mote_materials *materials)
{
    const mote_mesh *mesh = job->work->mesh;
    for (size_t i = 0; i < MOTE_MAX(mesh->part_count, 1); i++) {
        const mote_part *part = mesh->part_count ? &mesh->parts[i] : mote_part_of(mesh, 0);
        const size_t end =
            mesh->part_count ? part->first_triangle + part->triangle_count : mesh->triangle_count;
        const uint32_t first = job->head.triangle_count;
        for (size_t triangle = part->first_triangle; triangle < end; triangle++) {
            if (!job->light->surface->areas[triangle])
                continue;
            mote_light_face(job->light, triangle, &job->side);
            const bool turned =
                mote_dot(mote_triangle_normal(job->light->surface, triangle), job->side.normal) < 0;
            const corner corners[3] = {corner_of(job, part, triangle, 0),
                                       corner_of(job, part, triangle, 1 + turned),
                                       corner_of(job, part, triangle, 2 - turned)};
            if (!add_triangle(job, corners, corners + 1, corners + 2))
                return false;
        }
        if (materials && !mote_materials_add(materials, part, first))
            return false;
    }
    return true;
}

static bool add_picture(modelling *job, mote_materials *materials)
{
    const mote_picture *picture = job->work->desc->picture;
    const float *axes = mote_picture_axes(picture);
    corner corners[4];
    for (int k = 0; k < 4; k++) {
        const float u = (float)(k & 1), v = (float)(k >> 1);
        corners[k] = (corner){
            .vertex = {.normal = {axes[6], axes[7], axes[8]}, .color = {1, 1, 1, 1}, .uv = {u, 1 - v}}};
        float at[3];
        for (int i = 0; i < 3; i++)
            at[i] = u * picture->width * axes[i] + v * picture->height * axes[3 + i];
        mote_store(corners[k].vertex.position, mote_fitted(&job->work->fitted, at));
    }
    const mote_part part = {.texture = {&picture->image, MOTE_WRAP_CLAMP, MOTE_WRAP_CLAMP},
                            .alpha_cutoff = picture->is_opaque ? 0 : 0.5f / 255};
    job->head.kind = picture->is_cut_out ? MOTE_MODEL_CUT_OUT : MOTE_MODEL_PICTURE;
    return add_triangle(job, corners, corners + 1, corners + 3) &&
           add_triangle(job, corners, corners + 3, corners + 2) &&
           (!materials || mote_materials_add(materials, &part, 0));
}

static bool add_all(modelling *job, mote_materials *materials)
{
    job->head.triangle_count = 0;
    return job->work->desc->picture ? add_picture(job, materials) : add_mesh(job, materials);
}

static mote_model *write_model(const modelling *job, const mote_materials *materials)
{
    const mote_host *host = job->work->host;
    mote_model *model = mote_model_create(host, &job->head, job->work->error);
    if (!model || !mote_materials_write(materials, model)) {
        mote_free(host, model);
        return NULL;
    }
    memcpy(mote_model_vertices(model), job->vertices, model->vertex_count * sizeof *job->vertices);
    memcpy(mote_model_indices(model), job->indices, 3 * sizeof *job->indices * model->triangle_count);
    memset(mote_model_bindings(model), 0, mote_model_binding_words(model) * sizeof(uint32_t));
    for (size_t i = 0; model->rides && i < model->vertex_count; i++)
        mote_bind_site(&job->work->binder, job->sites[i].triangle, job->sites[i].u, job->sites[i].v,
                       mote_model_bindings(model) + MOTE_BINDING_WORDS * i);
    return model;
}

mote_model *mote_make_model(mote_sampling *work, const mote_light *light)
{
    const size_t given = work->desc->picture ? 2 : work->mesh->triangle_count;
    if (given > MOTE_MOST_MODEL_TRIANGLES / 2) {
        mote_error_set(work->error, MOTE_ERROR_LIMIT,
                       "at_rest=source draws up to %d triangles, and it has %zu",
                       MOTE_MOST_MODEL_TRIANGLES / 2, given);
        return NULL;
    }
    const float longest = LONGEST_EDGE * (float)(work->fitted.scale / work->unit.scale);
    modelling job = {.work = work,
                     .light = work->desc->picture ? NULL : light,
                     .longest_square = longest * longest,
                     .most_triangles = given + given / 4 + SPARE_TRIANGLES};
    while (!add_all(&job, NULL))
        job.longest_square *= 4;
    job.head.longest_edge = sqrtf(job.longest_square);
    job.head.rides = work->out->ride != NULL;
    mote_materials materials;
    const bool done =
        (!job.head.rides ||
         (job.sites = mote_sampling_alloc(work, job.head.triangle_count, 3 * sizeof *job.sites))) &&
        (job.indices = mote_sampling_alloc(work, job.head.triangle_count, 3 * sizeof *job.indices)) &&
        mote_materials_start(work, &job.head, &materials) && add_all(&job, &materials);
    mote_model *model = done ? write_model(&job, &materials) : NULL;
    mote_free(work->host, job.vertices);
    mote_free(work->host, job.slots);
    return model;
}
