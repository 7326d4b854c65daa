/* OBJ lists to a mesh: chooses the part, gives materials their runs, and makes one index for each corner. */
#include "read/obj.h"

enum { LONGEST_SEARCH = 8 };

/* A position, with the texture coordinate, normal and material that some corner gives it. */
typedef struct variant {
    uint32_t position, uv, normal, mapping;
    uint32_t next; /* another of the same position; 0 for none */
} variant;

typedef struct assembly {
    mote_reader *in;
    obj_data *data;
    mote_part *parts;
    const obj_material **materials; /* for each part; NULL where it has none */
    size_t part_count;
    bool any_material, any_texture;
} assembly;

static bool names_part(const obj_statement *statement, const char *part)
{
    const size_t length = strlen(part);
    mote_text rest = statement->name;
    /* A group statement may list several names. */
    for (mote_text name = rest; name.at < name.end; name = mote_next_word(&rest))
        if ((size_t)(name.end - name.at) == length && memcmp(name.at, part, length) == 0)
            return true;
    return false;
}

static bool add_run(assembly *a, obj_library *library, mote_text name, size_t begin, size_t end)
{
    mote_mesh *mesh = a->in->mesh;
    const obj_material *material;
    if (!mote_obj_material(library, name, &material))
        return false;
    for (int list = 0; list < OBJ_LISTS && begin != mesh->triangle_count; list++)
        if (a->data->corners[list])
            memmove(a->data->corners[list] + 3 * mesh->triangle_count, a->data->corners[list] + 3 * begin,
                    3 * (end - begin) * sizeof(uint32_t));
    if (!a->part_count || a->materials[a->part_count - 1] != material) {
        mote_part *part = &a->parts[a->part_count];
        *part = material ? material->part : (mote_part){.color = {1, 1, 1, 1}};
        part->first_triangle = mesh->triangle_count;
        a->materials[a->part_count++] = material;
        a->any_material |= material != NULL;
        a->any_texture |=
            part->texture.image || part->emissive_texture.image || (material && material->mask.image);
    }
    a->parts[a->part_count - 1].triangle_count += end - begin;
    mesh->triangle_count += end - begin;
    return true;
}

static bool find_parts(assembly *a)
{
    const obj_data *data = a->data;
    const char *wanted = a->in->desc->part;
    obj_library *library = mote_obj_library(a->in, data);
    a->parts = mote_reader_keep(a->in, data->count.statements + 1, sizeof *a->parts);
    a->materials = mote_reader_scratch(a->in, data->count.statements + 1, sizeof(obj_material *));
    if (!library || !a->parts || !a->materials)
        return false;
    mote_text material = {"", NULL};
    material.end = material.at;
    bool in_object = false, in_group = false;
    for (size_t i = 0, begin = 0; i <= data->count.statements; i++) {
        const obj_statement *statement = i < data->count.statements ? &data->statements[i] : NULL;
        const size_t end = statement ? statement->triangle : data->count.triangles;
        if (end > begin && (!wanted || in_object || in_group) && !add_run(a, library, material, begin, end))
            return false;
        begin = end;
        if (statement && statement->keyword == OBJ_USEMTL)
            material = statement->name;
        if (statement && wanted && statement->keyword >= OBJ_OBJECT) {
            in_group = statement->keyword == OBJ_GROUP && names_part(statement, wanted);
            in_object = statement->keyword == OBJ_OBJECT ? names_part(statement, wanted) : in_object;
        }
    }
    if (!a->part_count)
        return mote_fail(a->in->error, MOTE_ERROR_ARGUMENT, "it has no object or group called \"%s\"",
                         wanted);
    bool done = mote_reader_has_everything(a->in);
    for (size_t i = 0; done && i < a->part_count; i++)
        done = mote_obj_apply_mask(a->in, a->materials[i], &a->parts[i]);
    return done;
}

/* Variant i is the first of position i. The search for others is cut short, so that the tip of a
 * cone with thousands of normals costs no more than any corner. */
static uint32_t find_variant(variant *variants, size_t *count, variant wanted)
{
    variant *first = &variants[wanted.position];
    if (first->position == OBJ_ABSENT) {
        *first = wanted;
        return wanted.position;
    }
    uint32_t at = wanted.position;
    for (int step = 0; step < LONGEST_SEARCH && (!step || at); step++, at = variants[at].next)
        if (variants[at].uv == wanted.uv && variants[at].normal == wanted.normal &&
            variants[at].mapping == wanted.mapping)
            return at;
    wanted.next = first->next;
    first->next = (uint32_t)*count;
    variants[*count] = wanted;
    return (uint32_t)(*count)++;
}

static bool moves_uvs(const obj_material *material)
{
    return material && (material->uv_offset[0] != 0 || material->uv_offset[1] != 0 ||
                        material->uv_scale[0] != 1 || material->uv_scale[1] != 1);
}

static bool grow(mote_reader *in, variant **variants, size_t *room)
{
    variant *larger = mote_alloc(in->host, 2 * *room, sizeof *larger, in->error);
    if (larger)
        memcpy(larger, *variants, *room * sizeof *larger);
    mote_free(in->host, *variants);
    *variants = larger;
    *room *= 2;
    return larger;
}

/* Rewrites the corners' positions as indices of the variants returned, which the caller frees. */
static variant *list_variants(const assembly *a, size_t *count)
{
    uint32_t *const *corners = a->data->corners;
    *count = a->data->count.lists[OBJ_POSITIONS];
    size_t room = *count + *count / 4 + 1;
    variant *variants = mote_alloc(a->in->host, room, sizeof *variants, a->in->error);
    for (size_t i = 0; variants && i < *count; i++)
        variants[i] = (variant){OBJ_ABSENT, OBJ_ABSENT, OBJ_ABSENT, 0, 0};
    for (size_t p = 0; variants && p < a->part_count; p++) {
        const mote_part *part = &a->parts[p];
        const uint32_t mapping = moves_uvs(a->materials[p]) ? (uint32_t)p + 1 : 0;
        for (size_t i = 3 * part->first_triangle; i < 3 * (part->first_triangle + part->triangle_count);
             i++) {
            if (*count == room && !grow(a->in, &variants, &room))
                return NULL;
            const variant wanted = {corners[OBJ_POSITIONS][i],
                                    corners[OBJ_UVS] ? corners[OBJ_UVS][i] : OBJ_ABSENT,
                                    corners[OBJ_NORMALS] ? corners[OBJ_NORMALS][i] : OBJ_ABSENT, mapping, 0};
            corners[OBJ_POSITIONS][i] = find_variant(variants, count, wanted);
        }
    }
    return variants;
}

static void write_uv(const assembly *a, const variant *v, float *out)
{
    for (size_t k = 0; k < 2; k++) {
        out[k] = v->uv == OBJ_ABSENT ? 0 : a->data->lists[OBJ_UVS][2 * (size_t)v->uv + k];
        if (v->mapping)
            out[k] = out[k] * a->materials[v->mapping - 1]->uv_scale[k] +
                     a->materials[v->mapping - 1]->uv_offset[k];
    }
    out[1] = 1 - out[1];
}

static bool write_variants(const assembly *a, const variant *variants, size_t count)
{
    mote_mesh *mesh = a->in->mesh;
    const obj_data *data = a->data;
    const bool split = count > mesh->vertex_count;
    float *positions = split ? mote_reader_keep(a->in, count, 3 * sizeof(float)) : NULL;
    uint8_t *colors = split && data->colors ? mote_reader_keep(a->in, count, 4) : NULL;
    float *normals = data->corners[OBJ_NORMALS] ? mote_reader_keep(a->in, count, 3 * sizeof(float)) : NULL;
    float *uvs = a->any_texture ? mote_reader_keep(a->in, count, 2 * sizeof(float)) : NULL;
    if ((split && (!positions || (data->colors && !colors))) || (data->corners[OBJ_NORMALS] && !normals) ||
        (a->any_texture && !uvs))
        return false;
    for (size_t i = 0; i < count; i++) {
        const variant *v = &variants[i];
        const size_t source = i < mesh->vertex_count ? i : v->position;
        if (positions)
            memcpy(positions + 3 * i, mesh->positions + 3 * source, 3 * sizeof(float));
        if (colors)
            memcpy(colors + 4 * i, data->colors + 4 * source, 4);
        for (size_t k = 0; normals && k < 3; k++)
            normals[3 * i + k] =
                v->normal == OBJ_ABSENT ? 0 : data->lists[OBJ_NORMALS][3 * (size_t)v->normal + k];
        if (uvs)
            write_uv(a, v, uvs + 2 * i);
    }
    mesh->positions = split ? positions : mesh->positions;
    mesh->colors = split ? colors : mesh->colors;
    mesh->normals = normals;
    mesh->uvs = uvs;
    mesh->vertex_count = count;
    return true;
}

static bool trace_segments(mote_reader *in, const obj_data *data)
{
    const size_t count = 2 * data->count.segments;
    float *positions = mote_reader_scratch(in, count, 3 * sizeof *positions);
    uint8_t *colors = mote_reader_scratch(in, count, 4);
    if (!positions || !colors)
        return false;
    for (size_t i = 0; i < count; i++) {
        memcpy(positions + 3 * i, in->mesh->positions + 3 * (size_t)data->segments[i], 3 * sizeof *positions);
        if (data->colors)
            memcpy(colors + 4 * i, data->colors + 4 * (size_t)data->segments[i], 4);
    }
    in->mesh->positions = positions;
    in->mesh->colors = data->colors ? colors : NULL;
    in->mesh->vertex_count = count;
    return mote_reader_trace_lines(in);
}

bool mote_obj_mesh(mote_reader *in, obj_data *data)
{
    mote_mesh *mesh = in->mesh;
    mesh->colors = data->colors;
    if (data->segments)
        return trace_segments(in, data);
    if (!data->count.triangles) {
        mesh->normals =
            data->count.lists[OBJ_NORMALS] == mesh->vertex_count ? data->lists[OBJ_NORMALS] : NULL;
        return true;
    }
    assembly a = {.in = in, .data = data};
    if (!find_parts(&a))
        return false;
    mesh->indices = data->corners[OBJ_POSITIONS];
    mesh->parts = a.any_material ? a.parts : NULL;
    mesh->part_count = a.any_material ? a.part_count : 0;
    if (!a.any_texture)
        data->corners[OBJ_UVS] = NULL;
    if (!a.any_texture && !data->corners[OBJ_NORMALS])
        return true;
    size_t count;
    variant *variants = list_variants(&a, &count);
    const bool done = variants && write_variants(&a, variants, count);
    mote_free(in->host, variants);
    return done;
}
