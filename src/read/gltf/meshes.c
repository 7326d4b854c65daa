/* Joins the shown nodes' meshes into one: first counts them and asks for their data, then copies. */
#include "read/gltf/rigging.h"

#include <math.h>

/* What the points, the lines or the triangles of the scene add up to. */
typedef struct totals {
    uint64_t vertices, elements, parts;
    bool has[GLTF_MORPHED_SLOTS], materials;
} totals;

typedef struct instances {
    gltf_accessor trs[3];
    uint32_t count;
} instances;

/* Opens one slot from the primitive's attributes, or from those of a morph target. */
static bool open_slot(gltf *g, const gltf_primitive *p, const mote_json *attributes, const mote_json *draco,
                      int slot, gltf_accessor *out)
{
    static const char plain[][9] = {"POSITION", "NORMAL", "COLOR_0"};
    const mote_part *part = &p->material.part;
    char numbered[48];
    if (slot >= GLTF_SPLAT_COLOR)
        mote_format(numbered, sizeof numbered, "KHR_gaussian_splatting:%s",
                    slot == GLTF_SPLAT_COLOR ? "SH_DEGREE_0_COEF_0" : "OPACITY");
    else if (slot >= GLTF_WEIGHTS)
        mote_format(numbered, sizeof numbered, "WEIGHTS_%d", slot - GLTF_WEIGHTS);
    else if (slot >= GLTF_JOINTS)
        mote_format(numbered, sizeof numbered, "JOINTS_%d", slot - GLTF_JOINTS);
    else if (slot >= GLTF_UV &&
             (slot == GLTF_UV ? mote_part_uses_uvs(part) : part->emissive_texture.image != NULL))
        mote_format(numbered, sizeof numbered, "TEXCOORD_%u", p->material.uv_set[slot - GLTF_UV]);
    else
        numbered[0] = 0;
    const char *name = slot < GLTF_UV ? plain[slot] : numbered;
    const mote_json *index = mote_json_get(attributes, name), *packed = mote_json_get(draco, "attributes");
    if (index && mote_json_get(packed, name)
            ? !mote_gltf_draco_accessor(g, draco, (int32_t)(mote_gltf_whole(packed, name) & INT32_MAX), index,
                                        out)
            : !mote_gltf_accessor(g, index, out))
        return false;
    return !out->data || out->count >= p->slots[GLTF_POSITION].count ||
           mote_gltf_invalid(g, "an attribute has fewer values than there are vertices");
}

static bool open_primitive(gltf *g, gltf_primitive *p)
{
    const mote_json *draco = mote_gltf_extension(p->json, "KHR_draco_mesh_compression");
    const mote_json *indices = mote_json_get(p->json, "indices");
    p->mode = mote_json_get(p->json, "mode") ? mote_gltf_whole(p->json, "mode") : GLTF_TRIANGLES;
    p->has_linear_splats = mote_gltf_is(mote_gltf_extension(p->json, "KHR_gaussian_splatting"), "colorSpace",
                                        "lin_rec709_display");
    if (p->mode > GLTF_FAN)
        return mote_gltf_invalid(g, "a primitive has an unknown mode");
    if (!mote_gltf_material(g, p->json, &p->material))
        return false;
    for (int slot = 0; slot < GLTF_SLOTS; slot++)
        if (!open_slot(g, p, mote_json_get(p->json, "attributes"), draco, slot, &p->slots[slot]))
            return false;
    if (draco && p->mode >= GLTF_TRIANGLES) {
        p->mode = GLTF_TRIANGLES;
        if (!mote_gltf_draco_accessor(g, draco, MOTE_DRACO_INDICES, NULL, &p->indices))
            return false;
    } else if (!mote_gltf_accessor(g, indices, &p->indices)) {
        return false;
    }
    const uint32_t vertices = p->slots[GLTF_POSITION].count,
                   listed = p->indices.data ? p->indices.count : vertices;
    p->corners = p->mode >= GLTF_TRIANGLES ? 3 : p->mode ? 2 : 1;
    if (!p->slots[GLTF_POSITION].data || listed < p->corners)
        return true;
    const bool separate = p->mode == GLTF_LINES || p->mode == GLTF_TRIANGLES;
    p->count = separate ? listed / p->corners : p->mode == GLTF_LINE_LOOP ? listed : listed - p->corners + 1;
    /* Primitives often index small pieces of one large array, which must not be copied for each. */
    p->unshared = p->corners < 3 || vertices > listed;
    p->vertex_count = p->unshared ? (uint64_t)p->count * p->corners : vertices;
    return true;
}

/* The list ends with a primitive that has no `json`. */
static gltf_primitive *open_mesh(gltf *g, const mote_json *mesh)
{
    gltf_primitive **cached = mote_gltf_cache(g, GLTF_MESHES, mesh);
    if (*cached)
        return *cached;
    const mote_json *list = mote_json_get(mesh, "primitives");
    gltf_primitive *p = *cached = mote_reader_scratch(g->in, (size_t)mote_json_count(list) + 1, sizeof *p);
    if (!p)
        return NULL;
    MOTE_JSON_EACH (json, list) {
        p->json = json;
        if (!open_primitive(g, p++) && !mote_reader_can_go_on(g->in))
            return NULL;
    }
    return *cached;
}

static bool open_instances(gltf *g, const gltf_node *node, instances *out)
{
    static const char names[][12] = {"TRANSLATION", "ROTATION", "SCALE"};
    const mote_json *attributes =
        mote_json_get(mote_gltf_extension(node->json, "EXT_mesh_gpu_instancing"), "attributes");
    bool any = false;
    out->count = 1;
    for (int i = 0; i < 3; i++) {
        if (!mote_gltf_accessor(g, mote_json_get(attributes, names[i]), &out->trs[i]))
            return false;
        if (!out->trs[i].data)
            continue;
        if (any && out->count != out->trs[i].count)
            return mote_gltf_invalid(g, "the attributes of instances differ in count");
        out->count = out->trs[i].count;
        any = true;
    }
    return true;
}

static gltf_matrix instance_matrix(const instances *all, size_t i)
{
    float values[GLTF_TRS_SIZE];
    double trs[GLTF_TRS_SIZE];
    for (int k = 0; k < GLTF_TRS_SIZE; k++)
        values[k] = (float)mote_gltf_rest[k];
    mote_gltf_read(&all->trs[0], i, values + GLTF_TRANSLATION, 3);
    mote_gltf_read(&all->trs[1], i, values + GLTF_ROTATION, 4);
    mote_gltf_read(&all->trs[2], i, values + GLTF_SCALE, 3);
    for (int k = 0; k < GLTF_TRS_SIZE; k++)
        trs[k] = values[k];
    return mote_gltf_compose(trs);
}

/* `sums` is indexed by the corners of an element, less one. */
static bool count_scene(gltf *g, totals *sums)
{
    uint64_t placements = 0;
    for (size_t n = 0; n < g->shown_count; n++) {
        instances copies;
        const gltf_primitive *p = open_mesh(g, g->shown[n]->mesh);
        if (!p || (!open_instances(g, g->shown[n], &copies) && !mote_reader_can_go_on(g->in)))
            return false;
        for (; p->json; p++) {
            placements += MOTE_MAX(copies.count, 1);
            if (placements > MOTE_MAX_PLACEMENTS)
                return mote_fail(g->in->error, MOTE_ERROR_LIMIT, "it has more than %d instances",
                                 MOTE_MAX_PLACEMENTS);
            if (!p->count)
                continue;
            totals *sum = &sums[p->corners - 1];
            sum->vertices += p->vertex_count * copies.count;
            sum->elements += (uint64_t)p->count * copies.count;
            sum->parts++;
            sum->materials |= mote_json_get(p->json, "material") || g->in->desc->variant;
            for (int slot = 0; slot < GLTF_MORPHED_SLOTS; slot++)
                sum->has[slot] |= p->slots[slot].data != NULL;
            sum->has[GLTF_COLOR] |= p->slots[GLTF_SPLAT_COLOR].data != NULL;
            g->in->has_opacity |= p->slots[GLTF_SPLAT_OPACITY].data != NULL;
            sum->has[GLTF_UV + GLTF_BASE_MAP] |= mote_part_uses_uvs(&p->material.part);
            sum->has[GLTF_UV + GLTF_EMISSIVE_MAP] |= p->material.part.emissive_texture.image != NULL;
        }
    }
    return true;
}

static bool allocate(mote_reader *in, const totals *sum, bool triangles, gltf_output *out)
{
    if (!mote_reader_allow(in, sum->vertices, "vertices") ||
        !mote_reader_allow(in, sum->elements, "triangles"))
        return false;
    static const uint8_t sizes[GLTF_MORPHED_SLOTS] = {12, 12, 4, 8, 8};
    void *arrays[GLTF_MORPHED_SLOTS] = {0};
    for (int slot = 0; slot < GLTF_MORPHED_SLOTS; slot++) {
        if (!sum->has[slot] && !(slot == GLTF_COLOR && sum->materials && !triangles))
            continue;
        arrays[slot] = mote_reader_keep(in, (size_t)sum->vertices, sizes[slot]);
        if (!arrays[slot])
            return false;
    }
    mote_mesh *mesh = in->mesh;
    mesh->positions = out->positions = arrays[GLTF_POSITION];
    mesh->normals = out->normals = arrays[GLTF_NORMAL];
    mesh->colors = out->colors = arrays[GLTF_COLOR];
    mesh->uvs = out->uvs[GLTF_BASE_MAP] = arrays[GLTF_UV + GLTF_BASE_MAP];
    mesh->emissive_uvs = out->uvs[GLTF_EMISSIVE_MAP] = arrays[GLTF_UV + GLTF_EMISSIVE_MAP];
    if (out->colors) {
        uint8_t *table = mote_reader_scratch(in, GLTF_SRGB_STEPS + 1, 1);
        if (!table)
            return false;
        for (int i = 0; i <= GLTF_SRGB_STEPS; i++)
            table[i] = mote_to_byte(255 * mote_linear_to_srgb((float)i / GLTF_SRGB_STEPS));
        out->to_srgb = table;
    }
    if (triangles)
        mesh->indices = out->indices = mote_reader_keep(in, (size_t)sum->elements, 3 * sizeof(uint32_t));
    return !triangles || out->indices;
}

/* Lists the morph targets that have any weight. */
static bool open_targets(gltf *g, const gltf_node *node, uint32_t copies, gltf_target *targets,
                         gltf_placement *placement)
{
    const gltf_primitive *p = placement->primitive;
    const mote_json *list = mote_json_get(p->json, "targets");
    placement->targets = targets;
    for (size_t t = 0; t < MOTE_MIN(node->weight_count, mote_json_count(list)); t++) {
        if (!mote_gltf_unpack(g, node->weights[t] == 0 ? 16 : 1024 + p->vertex_count * copies * 12))
            return false;
        if (node->weights[t] == 0)
            continue;
        gltf_target *target = &targets[placement->target_count++];
        target->weight = (float)node->weights[t];
        for (int slot = 0; slot < GLTF_MORPHED_SLOTS; slot++)
            if (!open_slot(g, p, mote_json_at(list, t), NULL, slot, &target->slots[slot]))
                return false;
    }
    return true;
}

/* A model set down on the globe is far from zero, where floats are coarse. */
static void choose_origin(const gltf_matrix *first, double *origin)
{
    for (int k = 0; k < 3; k++)
        if (fabs(first->column[3][k]) > 4096)
            origin[k] = first->column[3][k];
}

static bool place_node(gltf *g, const gltf_node *node, uint32_t corners, gltf_output *out, mote_part *parts)
{
    mote_mesh *mesh = g->in->mesh;
    const mote_json *skin = mote_json_get(node->json, "skin");
    gltf_target *targets = mote_reader_scratch(g->in, node->weight_count, sizeof *targets);
    instances copies;
    if (!targets || !open_instances(g, node, &copies))
        return false;
    for (const gltf_primitive *p = open_mesh(g, node->mesh); p && p->json; p++) {
        if (!p->count || p->corners != corners)
            continue;
        gltf_placement placement = {.in = g->in,
                                    .evicts = copies.count == 1 && !p->unshared && p->count > 1 << 16,
                                    .primitive = p,
                                    .out = out};
        const bool is_skinned = skin && p->slots[GLTF_JOINTS].data;
        if (is_skinned) {
            placement.joints = mote_gltf_joints(g, skin, &placement.joint_count);
            if (!placement.joints)
                return false;
        }
        if (!open_targets(g, node, copies.count, targets, &placement))
            return false;
        mote_part part = p->material.part;
        part.first_triangle = out->triangle_count;
        part.triangle_count = (size_t)p->count * copies.count;
        if (p->material.blends)
            part.alpha_unseen = mote_gltf_blend_cutoff(g, &part);
        if (p->material.blends && g->in->desc->cleanup == MOTE_CLEANUP_AUTO)
            part.alpha_cutoff = part.alpha_unseen;
        if (parts)
            parts[mesh->part_count++] = part;
        for (size_t i = 0; i < copies.count; i++) {
            const gltf_matrix local = instance_matrix(&copies, i);
            placement.matrix = mote_gltf_multiply(&node->world, &local);
            if (g->rigging && !mote_gltf_rig_primitive(g, node, is_skinned ? skin : NULL, &placement))
                return false;
            if (!out->vertex_count && !g->rigging)
                choose_origin(placement.joints ? placement.joints : &placement.matrix, mesh->origin);
            if (!mote_gltf_place(g, &placement))
                return false;
        }
    }
    return true;
}

bool mote_gltf_build(gltf *g)
{
    mote_reader *in = g->in;
    totals sums[3] = {0};
    if (!count_scene(g, sums) || !mote_reader_has_everything(in))
        return false;
    /* A shape is of one kind: triangles if there are any, else points, else lines. */
    const uint32_t corners = sums[2].elements ? 3 : sums[0].elements ? 1 : 2;
    const totals *sum = &sums[corners - 1];
    gltf_output out = {.origin = in->mesh->origin};
    mote_part *parts = NULL;
    if (!allocate(in, sum, corners == 3, &out))
        return false;
    if (g->rigging && corners == 2)
        return mote_fail(in->error, MOTE_ERROR_UNSUPPORTED,
                         "it is only lines, which animate=true cannot move");
    if (g->rigging && !mote_gltf_size_rig(g, (size_t)sum->vertices))
        return false;
    if (corners == 3 && sum->materials) {
        in->mesh->parts = parts = mote_reader_keep(in, (size_t)sum->parts, sizeof *parts);
        if (!parts)
            return false;
    }
    for (size_t n = 0; n < g->shown_count; n++)
        if (!place_node(g, g->shown[n], corners, &out, parts))
            return false;
    in->mesh->vertex_count = out.vertex_count;
    in->mesh->triangle_count = out.triangle_count;
    if (g->rigging)
        return mote_gltf_finish_rig(g);
    return corners != 2 || mote_reader_trace_lines(in);
}
