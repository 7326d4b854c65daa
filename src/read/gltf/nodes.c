/* The node tree: where each node is, which are shown, and the joints of skins. */
#include "read/gltf/rigging.h"

#include <string.h>

const double mote_gltf_rest[GLTF_TRS_SIZE] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};

gltf_matrix mote_gltf_compose(const double *trs)
{
    const double *q = trs + GLTF_ROTATION, norm = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    const double two = norm > 0 ? 2 / norm : 0;
    gltf_matrix out;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        const double scale = trs[GLTF_SCALE + i];
        out.column[i][i] = scale * (1 - two * (q[j] * q[j] + q[k] * q[k]));
        out.column[i][j] = scale * two * (q[i] * q[j] + q[k] * q[3]);
        out.column[i][k] = scale * two * (q[i] * q[k] - q[j] * q[3]);
        out.column[3][i] = trs[GLTF_TRANSLATION + i];
    }
    return out;
}

gltf_matrix mote_gltf_multiply(const gltf_matrix *a, const gltf_matrix *b)
{
    gltf_matrix out;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 3; k++)
            out.column[i][k] = a->column[0][k] * b->column[i][0] + a->column[1][k] * b->column[i][1] +
                               a->column[2][k] * b->column[i][2] + (i == 3 ? a->column[3][k] : 0);
    return out;
}

static gltf_node *find_node(gltf *g, const mote_json *index)
{
    const mote_json *json = mote_gltf_item(g, GLTF_NODES, index);
    return json ? mote_gltf_cache(g, GLTF_NODES, json) : NULL;
}

static bool read_node(gltf *g, const mote_json *json)
{
    gltf_node *node = mote_gltf_cache(g, GLTF_NODES, json);
    node->json = json;
    memcpy(node->trs, mote_gltf_rest, sizeof node->trs);
    mote_gltf_numbers(json, "translation", node->trs + GLTF_TRANSLATION, 3);
    mote_gltf_numbers(json, "rotation", node->trs + GLTF_ROTATION, 4);
    mote_gltf_numbers(json, "scale", node->trs + GLTF_SCALE, 3);
    const mote_json *visible = mote_json_get(mote_gltf_extension(json, "KHR_node_visibility"), "visible");
    node->hidden = visible && visible->kind == MOTE_JSON_BOOL && !visible->number;
    MOTE_JSON_EACH (index, mote_json_get(json, "children")) {
        gltf_node *child = find_node(g, index);
        if (!child)
            return false;
        if (child->has_parent)
            return mote_gltf_invalid(g, "a node has two parents");
        child->has_parent = true;
    }
    const mote_json *mesh = mote_json_get(json, "mesh");
    node->mesh = mesh ? mote_gltf_item(g, GLTF_MESHES, mesh) : NULL;
    if (!node->mesh)
        return !mesh;
    const char *part = g->in->desc->part;
    node->in_part = part && mote_gltf_is(node->mesh, "name", part);
    const mote_json *first = mote_json_at(mote_json_get(node->mesh, "primitives"), 0);
    node->weight_count = mote_json_count(mote_json_get(first, "targets"));
    if (!mote_gltf_unpack(g, (uint64_t)node->weight_count * 256))
        return false;
    node->weights = mote_reader_scratch(g->in, node->weight_count, sizeof *node->weights);
    if (node->weights)
        mote_gltf_numbers(mote_json_get(json, "weights") ? json : node->mesh, "weights", node->weights,
                          node->weight_count);
    return node->weights;
}

gltf_matrix mote_gltf_local_matrix(const gltf_node *node)
{
    gltf_matrix out = mote_gltf_compose(node->trs);
    const mote_json *matrix = node->posed ? NULL : mote_json_get(node->json, "matrix");
    for (size_t i = 0; i < 4; i++)
        for (size_t k = 0; k < 3; k++)
            out.column[i][k] = mote_json_number(mote_json_at(matrix, 4 * i + k), out.column[i][k]);
    return out;
}

static bool mark_scene(gltf *g)
{
    const mote_json *index = mote_json_get(g->root, "scene"),
                    *scene = mote_json_at(g->arrays[GLTF_SCENES], 0);
    if (scene && index)
        scene = mote_gltf_item(g, GLTF_SCENES, index);
    MOTE_JSON_EACH (root, mote_json_get(scene, "nodes")) {
        gltf_node *node = find_node(g, root);
        if (!node)
            return false;
        node->in_scene = true;
    }
    return scene || !mote_json_count(g->arrays[GLTF_SCENES]);
}

const mote_json *mote_gltf_find(const mote_json *items, const char *name)
{
    MOTE_JSON_EACH (item, items)
        if (mote_gltf_is(item, "name", name))
            return item;
    size_t number = 0;
    for (; *name >= '0' && *name <= '9' && number < UINT32_MAX / 10; name++)
        number = 10 * number + (size_t)(*name - '0');
    return *name ? NULL : mote_json_at(items, number);
}

bool mote_gltf_no_such(gltf *g, const char *what, const char *name, const mote_json *items)
{
    char names[300] = " none";
    size_t length = 0;
    MOTE_JSON_EACH (item, items) {
        const char *other = mote_json_string(mote_json_get(item, "name"), NULL);
        if (other && length + strlen(other) + 3 < sizeof names)
            length += mote_format(names + length, sizeof names - length, length ? ", %s" : " %s", other);
    }
    return mote_fail(g->in->error, MOTE_ERROR_ARGUMENT, "it has no %s \"%s\"; names to choose from:%s", what,
                     name, names);
}

/* Breadth first, so that depth costs no stack. */
static bool walk_tree(gltf *g, gltf_node *nodes, size_t count)
{
    const char *part = g->in->desc->part;
    gltf_node **queue = g->ordered;
    size_t queued = 0;
    for (size_t i = 0; i < count; i++) {
        nodes[i].world = mote_gltf_local_matrix(&nodes[i]);
        nodes[i].in_scene |= !mote_json_count(g->arrays[GLTF_SCENES]);
        if (!nodes[i].has_parent)
            queue[queued++] = &nodes[i];
    }
    for (size_t i = 0; i < queued; i++) {
        gltf_node *node = queue[i];
        node->in_part |= !part || mote_gltf_is(node->json, "name", part);
        MOTE_JSON_EACH (index, mote_json_get(node->json, "children")) {
            gltf_node *child = queue[queued++] = &nodes[(size_t)index->number];
            child->world = mote_gltf_multiply(&node->world, &child->world);
            child->parent = node;
            child->in_scene |= node->in_scene;
            child->in_part |= node->in_part;
            child->hidden |= node->hidden;
        }
        if (node->mesh && node->in_scene && node->in_part && !node->hidden)
            g->shown[g->shown_count++] = node;
    }
    if (queued < count)
        return mote_gltf_invalid(g, "a node is its own ancestor");
    return !part || g->shown_count ||
           mote_gltf_no_such(g, "part with a mesh called", part, g->arrays[GLTF_NODES]);
}

static bool set_pose(gltf *g)
{
    const mote_read_desc *desc = g->in->desc;
    if (desc->clips)
        return mote_gltf_start_rig(g);
    return (!desc->as_stored || mote_gltf_list_clips(g)) &&
           ((!desc->animation && desc->pose_time == 0) || mote_gltf_pose(g));
}

bool mote_gltf_place_nodes(gltf *g)
{
    size_t count = mote_json_count(g->arrays[GLTF_NODES]);
    MOTE_JSON_EACH (json, g->arrays[GLTF_NODES])
        if (!read_node(g, json))
            return false;
    if (!count) {
        /* A library of meshes with no nodes: show each where it is. */
        count = mote_json_count(g->arrays[GLTF_MESHES]);
        gltf_node *nodes = g->caches[GLTF_NODES] = mote_reader_scratch(g->in, count, sizeof *nodes);
        if (!nodes)
            return false;
        for (size_t i = 0; i < count; i++) {
            nodes[i].mesh = mote_json_at(g->arrays[GLTF_MESHES], i);
            memcpy(nodes[i].trs, mote_gltf_rest, sizeof nodes->trs);
        }
    }
    g->shown = mote_reader_scratch(g->in, count, sizeof(gltf_node *));
    g->ordered = mote_reader_scratch(g->in, count, sizeof(gltf_node *));
    return g->shown && g->ordered && mark_scene(g) && (set_pose(g) || mote_reader_can_go_on(g->in)) &&
           walk_tree(g, g->caches[GLTF_NODES], count);
}

const gltf_matrix *mote_gltf_joints(gltf *g, const mote_json *index, uint32_t *count)
{
    const mote_json *skin = mote_gltf_item(g, GLTF_SKINS, index);
    if (!skin)
        return NULL;
    const mote_json *joints = mote_json_get(skin, "joints");
    gltf_matrix **cached = mote_gltf_cache(g, GLTF_SKINS, skin);
    *count = mote_json_count(joints);
    if (*cached)
        return *cached;
    gltf_accessor inverses;
    gltf_matrix *matrices = mote_reader_scratch(g->in, *count, sizeof *matrices);
    if (!matrices || !mote_gltf_accessor(g, mote_json_get(skin, "inverseBindMatrices"), &inverses))
        return NULL;
    if (!*count || (inverses.data && inverses.count < *count)) {
        mote_gltf_invalid(g, "a skin lacks joints or bind matrices");
        return NULL;
    }
    for (size_t i = 0; i < *count; i++) {
        const gltf_node *joint = find_node(g, mote_json_at(joints, i));
        if (!joint)
            return NULL;
        float values[16] = {[0] = 1, [5] = 1, [10] = 1};
        mote_gltf_read(&inverses, i, values, 16);
        gltf_matrix inverse;
        for (int k = 0; k < 12; k++)
            inverse.column[k / 3][k % 3] = values[k + k / 3];
        matrices[i] = mote_gltf_multiply(&joint->world, &inverse);
    }
    return *cached = matrices;
}
