/* 3MF: meshes, components and colours, and the production extension's objects in other files of the zip. The
 * build is walked twice, to count and then to fill. */
#include "read/archive.h"
#include "read/gltf/gltf.h"
#include "read/xml.h"
#include <math.h>

enum { DEEPEST = 32, BUCKETS = 1024 };

/* An object, or a group of colours. */
typedef struct resource {
    struct resource *next; /* in its bucket */
    const mote_entry *file;
    mote_xml_tag tag;
    mote_text body;
    uint32_t id;
    size_t vertex_count, triangle_count, component_count, color_count;
    uint8_t (*colors)[4];
} resource;

typedef struct package {
    mote_reader *in;
    mote_archive archive;
    mote_text *builds; /* for each entry that has been read: the text from its <build> on */
    resource *buckets[BUCKETS];
    uint64_t vertex_count, triangle_count, placements;
    bool colored;
    float *positions; /* NULL while counting */
    uint32_t *indices;
    uint8_t *corner_colors;
} package;

static double number_of(const mote_xml_tag *tag, const char *name, double otherwise)
{
    mote_text text = mote_xml_attribute(tag, name);
    double value;
    return text.at && mote_next_number(&text, &value) ? value : otherwise;
}

static uint32_t index_of(const mote_xml_tag *tag, const char *name, uint32_t otherwise)
{
    const double value = number_of(tag, name, otherwise);
    return value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static bool opens(const mote_xml_tag *tag, const char *name)
{
    return !tag->closes && mote_text_is(tag->name, name);
}

static bool read_colors(package *p, resource *group)
{
    if (!(group->colors = mote_reader_scratch(p->in, group->color_count, 4)))
        return false;
    mote_text rest = group->body;
    uint8_t(*color)[4] = group->colors;
    for (mote_xml_tag tag; mote_xml_next(&rest, &tag);) {
        if (!opens(&tag, "base") && !opens(&tag, "color"))
            continue;
        const mote_text hex = mote_xml_attribute(&tag, opens(&tag, "base") ? "displaycolor" : "color");
        memset(*color, 255, 4);
        for (int i = 0; hex.end - hex.at >= 7 && i < 6; i++)
            (*color)[i / 2] = (uint8_t)((*color)[i / 2] << 4 | (mote_hex_digit(hex.at[1 + i]) & 15));
        color++;
    }
    return true;
}

/* Notes where each resource is, and how much it holds. */
static bool index_file(package *p, const mote_entry *file)
{
    mote_bytes bytes;
    if (!mote_archive_unpack(&p->archive, file, &bytes, p->in->error))
        return false;
    mote_text rest = mote_text_of(bytes), *build = &p->builds[file->index];
    *build = (mote_text){rest.end, rest.end};
    resource *current = NULL;
    mote_xml_tag tag = {0};
    while (mote_xml_next(&rest, &tag)) {
        if (current) {
            current->vertex_count += opens(&tag, "vertex");
            current->triangle_count += opens(&tag, "triangle");
            current->component_count += opens(&tag, "component");
            current->color_count += opens(&tag, "base") || opens(&tag, "color");
            current->body.end = rest.at;
        }
        if (opens(&tag, "texture2d"))
            return mote_fail(p->in->error, MOTE_ERROR_UNSUPPORTED,
                             "a page cannot read a 3MF with textures; export it as GLB");
        *build = opens(&tag, "build") ? rest : *build;
        if (opens(&tag, "vertex") || opens(&tag, "triangle") ||
            !mote_text_among(tag.name, "object basematerials colorgroup"))
            continue;
        if (current && current->color_count && !read_colors(p, current))
            return false;
        current = NULL;
        if (tag.closes)
            continue;
        if (!(current = mote_reader_scratch(p->in, 1, sizeof *current)))
            return false;
        const uint32_t id = index_of(&tag, "id", 0);
        *current = (resource){
            .next = p->buckets[id % BUCKETS], .file = file, .tag = tag, .body = {rest.at, rest.at}, .id = id};
        p->buckets[id % BUCKETS] = current;
    }
    return (tag.closes && mote_text_is(tag.name, "model")) ||
           mote_fail(p->in->error, MOTE_ERROR_TRUNCATED, "%s is cut off", file->name);
}

static const resource *find_resource(const package *p, const mote_entry *file, uint32_t id)
{
    const resource *found = p->buckets[id % BUCKETS];
    while (found && (found->id != id || found->file != file))
        found = found->next;
    return found;
}

static const mote_entry *open_file(package *p, mote_text path)
{
    char name[512];
    mote_format(name, sizeof name, "%.*s", (int)MOTE_MIN(path.end - path.at, 511), path.at);
    const mote_entry *file = mote_archive_find(&p->archive, "", name);
    if (!file)
        mote_error_set(p->in->error, MOTE_ERROR_FORMAT, "it lacks %s", name);
    return file && (p->builds[file->index].at || index_file(p, file)) ? file : NULL;
}

static void color_corners(const package *p, const resource *object, const mote_xml_tag *triangle,
                          uint8_t *out)
{
    const uint32_t own_group = index_of(triangle, "pid", UINT32_MAX),
                   first = index_of(triangle, "p1", UINT32_MAX);
    const resource *group = find_resource(
        p, object->file, own_group == UINT32_MAX ? index_of(&object->tag, "pid", UINT32_MAX) : own_group);
    const uint32_t usual = first == UINT32_MAX ? index_of(&object->tag, "pindex", 0) : first;
    const uint32_t chosen[] = {usual, index_of(triangle, "p2", usual), index_of(triangle, "p3", usual)};
    for (size_t k = 0; k < 3; k++)
        memcpy(out + 4 * k,
               group && group->colors && chosen[k] < group->color_count
                   ? group->colors[chosen[k]]
                   : (const uint8_t[]){255, 255, 255, 255},
               4);
}

static bool fill_mesh(const package *p, const resource *object, const gltf_matrix *place)
{
    float *position = p->positions + 3 * p->vertex_count;
    size_t triangle = (size_t)p->triangle_count;
    mote_text rest = object->body;
    for (mote_xml_tag tag; mote_xml_next(&rest, &tag);)
        if (opens(&tag, "vertex")) {
            const double v[] = {number_of(&tag, "x", NAN), number_of(&tag, "y", NAN),
                                number_of(&tag, "z", NAN)};
            for (int k = 0; k < 3; k++)
                *position++ = (float)(v[0] * place->column[0][k] + v[1] * place->column[1][k] +
                                      v[2] * place->column[2][k] + place->column[3][k]);
        } else if (opens(&tag, "triangle")) {
            const uint32_t corners[] = {index_of(&tag, "v1", UINT32_MAX), index_of(&tag, "v2", UINT32_MAX),
                                        index_of(&tag, "v3", UINT32_MAX)};
            for (size_t k = 0; k < 3; k++) {
                if (corners[k] >= object->vertex_count)
                    return mote_fail(p->in->error, MOTE_ERROR_FORMAT,
                                     "a triangle names a vertex that is not among the %zu given",
                                     object->vertex_count);
                p->indices[3 * triangle + k] = (uint32_t)p->vertex_count + corners[k];
            }
            if (p->corner_colors)
                color_corners(p, object, &tag, p->corner_colors + 12 * triangle);
            triangle++;
        }
    return true;
}

static bool is_named(const resource *object, const char *name)
{
    const mote_text own = mote_xml_attribute(&object->tag, "name");
    return own.at && (size_t)(own.end - own.at) == strlen(name) && memcmp(own.at, name, strlen(name)) == 0;
}

/* `use` is an item of the build or a component. `part` is the name still looked for, if any. */
static bool place_object(package *p, const mote_entry *file, const mote_xml_tag *use,
                         const gltf_matrix *parent, const char *part, int depth)
{
    if (depth > DEEPEST || ++p->placements > MOTE_MAX_PLACEMENTS)
        return mote_fail(p->in->error, MOTE_ERROR_LIMIT,
                         "its components are nested more than %d deep, or are too many", DEEPEST);
    const mote_text path = mote_xml_attribute(use, "path");
    if (path.at && !(file = open_file(p, path)))
        return false;
    const resource *object = find_resource(p, file, index_of(use, "objectid", UINT32_MAX));
    if (!object)
        return mote_fail(p->in->error, MOTE_ERROR_FORMAT, "it refers to an object that does not exist");
    /* Slicers keep their modifiers and cutting volumes as "other". */
    if (depth && mote_text_is(mote_xml_attribute(&object->tag, "type"), "other"))
        return true;
    gltf_matrix own = mote_gltf_compose(mote_gltf_rest);
    mote_text numbers = mote_xml_attribute(use, "transform"), rest = object->body;
    for (int i = 0; numbers.at && i < 12; i++)
        mote_next_number(&numbers, &own.column[i / 3][i % 3]);
    const gltf_matrix place = mote_gltf_multiply(parent, &own);
    part = part && is_named(object, part) ? NULL : part;
    for (mote_xml_tag tag; object->component_count && mote_xml_next(&rest, &tag);)
        if (opens(&tag, "component") && !place_object(p, file, &tag, &place, part, depth + 1))
            return false;
    if (part)
        return true;
    if (p->positions && !fill_mesh(p, object, &place))
        return false;
    p->vertex_count += object->vertex_count;
    p->triangle_count += object->triangle_count;
    return mote_reader_allow(p->in, p->vertex_count, "vertices") &&
           mote_reader_allow(p->in, p->triangle_count, "triangles");
}

static bool place_build(package *p, const mote_entry *root)
{
    const gltf_matrix identity = mote_gltf_compose(mote_gltf_rest);
    mote_text rest = p->builds[root->index];
    p->vertex_count = p->triangle_count = p->placements = 0;
    for (mote_xml_tag tag; mote_xml_next(&rest, &tag);)
        if (opens(&tag, "item") && !place_object(p, root, &tag, &identity, p->in->desc->part, 0))
            return false;
    return true;
}

static const mote_entry *open_root(package *p)
{
    static const char usual[] = "3D/3dmodel.model";
    mote_text path = {usual, usual + strlen(usual)};
    const mote_entry *relations = mote_archive_find(&p->archive, "_rels/", "_rels/.rels");
    mote_bytes bytes = {(const uint8_t *)"", 0};
    if (relations && !mote_archive_unpack(&p->archive, relations, &bytes, p->in->error))
        return NULL;
    mote_text rest = mote_text_of(bytes);
    for (mote_xml_tag tag; mote_xml_next(&rest, &tag);) {
        const mote_text type = mote_xml_attribute(&tag, "type"), target = mote_xml_attribute(&tag, "target");
        path = type.at && target.at && mote_text_contains(type, "/3dmodel") ? target : path;
    }
    return open_file(p, path);
}

/* Colours belong to corners, so each corner becomes a vertex. */
static bool unshare_corners(const package *p)
{
    mote_mesh *mesh = p->in->mesh;
    float *positions = mote_reader_keep(p->in, mesh->triangle_count, 9 * sizeof *positions);
    for (size_t i = 0; positions && i < 3 * mesh->triangle_count; i++)
        memcpy(positions + 3 * i, p->positions + 3 * (size_t)p->indices[i], 3 * sizeof *positions);
    *mesh = (mote_mesh){.vertex_count = 3 * mesh->triangle_count,
                        .positions = positions,
                        .colors = p->corner_colors,
                        .triangle_count = mesh->triangle_count};
    return positions;
}

bool mote_read_3mf(mote_reader *in, mote_bytes file)
{
    package *p = mote_reader_scratch(in, 1, sizeof *p);
    if (!p || !mote_archive_open(in->platform, &in->scratch, file, &p->archive, in->error) ||
        !(p->builds = mote_reader_scratch(in, p->archive.count, sizeof *p->builds)))
        return false;
    p->in = in;
    const mote_entry *root = open_root(p);
    if (!root || !place_build(p, root))
        return false;
    if (in->desc->part && !p->vertex_count)
        return mote_fail(in->error, MOTE_ERROR_ARGUMENT, "it has no object called \"%s\"", in->desc->part);
    for (size_t i = 0; i < BUCKETS; i++)
        for (const resource *group = p->buckets[i]; group; group = group->next)
            p->colored |= group->colors != NULL;
    const size_t vertices = (size_t)p->vertex_count, triangles = (size_t)p->triangle_count;
    if (!(p->positions = mote_reader_keep(in, vertices, 3 * sizeof *p->positions)) ||
        !(p->indices = mote_reader_keep(in, triangles, 3 * sizeof *p->indices)) ||
        (p->colored && !(p->corner_colors = mote_reader_keep(in, triangles, 12))) || !place_build(p, root))
        return false;
    *in->mesh = (mote_mesh){.vertex_count = vertices,
                            .positions = p->positions,
                            .triangle_count = triangles,
                            .indices = triangles ? p->indices : NULL};
    in->declares_z_up = true;
    return !p->colored || unshare_corners(p);
}
