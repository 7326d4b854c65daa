#include "read/gltf/rigging.h"

#include <math.h>
#include <string.h>

/* A joint's matrix is its node's, after this way back from the bind pose. */
typedef struct joint {
    const gltf_node *node;
    gltf_matrix inverse;
} joint;

typedef struct node_rigging {
    double rest[GLTF_TRS_SIZE];
    uint32_t first_weight; /* plus one, if a clip morphs it */
    uint32_t joint;        /* plus one, once it carries a mesh */
    bool is_sized;
} node_rigging;

typedef struct clip_tracks {
    gltf_track *tracks;
    size_t count;
} clip_tracks;

typedef struct gltf_rigging {
    gltf_node *nodes;
    size_t node_count;
    node_rigging *rigged; /* for each node */
    uint32_t *skins;      /* for each, its first joint plus one, once it is used */
    clip_tracks *clips;   /* of those that are played */
    mote_playlist playlist;
    joint *joints;
    mote_rig rig;
} gltf_rigging;

static double last_key(const gltf_accessor *times)
{
    float time = 0;
    if (times->count)
        mote_gltf_read(times, times->count - 1, &time, 1);
    return time;
}

bool mote_gltf_list_clips(gltf *g)
{
    const mote_json *animations = mote_json_get(g->root, "animations");
    mote_shape *shape = g->in->shape;
    mote_clip *clip = mote_reader_keep(g->in, mote_json_count(animations), sizeof *clip);
    shape->clips = clip;
    shape->clip_count = 0;
    if (!clip)
        return false;
    MOTE_JSON_EACH (animation, animations) {
        const char *name = mote_json_string(mote_json_get(animation, "name"), "");
        *clip = (mote_clip){mote_arena_text(g->in->kept, name, strlen(name), g->in->error), 0};
        MOTE_JSON_EACH (sampler, mote_json_get(animation, "samplers")) {
            gltf_accessor times;
            if (!mote_gltf_accessor(g, mote_json_get(sampler, "input"), &times))
                return false;
            clip->seconds =
                isfinite(last_key(&times)) ? MOTE_MAX(clip->seconds, last_key(&times)) : clip->seconds;
        }
        if (!clip++->name)
            return false;
        shape->clip_count++;
    }
    return true;
}

/* A node that has a matrix is not meant to be animated, but those that Assimp reads are. */
static void decompose(const gltf_matrix *m, double *trs)
{
    double r[3][3];
    const double determinant =
        m->column[0][0] * (m->column[1][1] * m->column[2][2] - m->column[1][2] * m->column[2][1]) -
        m->column[0][1] * (m->column[1][0] * m->column[2][2] - m->column[1][2] * m->column[2][0]) +
        m->column[0][2] * (m->column[1][0] * m->column[2][1] - m->column[1][1] * m->column[2][0]);
    for (int i = 0; i < 3; i++) {
        const double *c = m->column[i];
        const double scale = copysign(sqrt(c[0] * c[0] + c[1] * c[1] + c[2] * c[2]), determinant);
        trs[GLTF_TRANSLATION + i] = m->column[3][i];
        trs[GLTF_SCALE + i] = scale;
        for (int k = 0; k < 3; k++)
            r[i][k] = scale != 0 ? c[k] / scale : i == k;
    }
    /* Each row is the quaternion times four times one of its parts. The largest part is the safest. */
    const double products[4][4] = {
        {1 + r[0][0] - r[1][1] - r[2][2], r[0][1] + r[1][0], r[0][2] + r[2][0], r[1][2] - r[2][1]},
        {r[0][1] + r[1][0], 1 - r[0][0] + r[1][1] - r[2][2], r[1][2] + r[2][1], r[2][0] - r[0][2]},
        {r[0][2] + r[2][0], r[1][2] + r[2][1], 1 - r[0][0] - r[1][1] + r[2][2], r[0][1] - r[1][0]},
        {r[1][2] - r[2][1], r[2][0] - r[0][2], r[0][1] - r[1][0], 1 + r[0][0] + r[1][1] + r[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = products[i][i] > products[best][best] ? i : best;
    for (int k = 0; k < 4; k++)
        trs[GLTF_ROTATION + k] = products[best][k] / (2 * sqrt(products[best][best]));
}

static bool has_keys_in_order(const gltf_accessor *times)
{
    float before = -INFINITY, time = 0;
    for (size_t i = 0; i < times->count; i++, before = time) {
        mote_gltf_read(times, i, &time, 1);
        if (!(time >= before && isfinite(time)))
            return false;
    }
    return true;
}

/* Particles are spread over a part at the largest size that it grows to. */
static void take_largest_scale(const gltf_track *track, node_rigging *rigged,
                               const struct mote_played_clip *clip)
{
    enum { TIMES = 16 };
    double *largest = track->node->trs + GLTF_SCALE, scale[3];
    for (int i = 0; i <= TIMES; i++, rigged->is_sized = true) {
        mote_gltf_evaluate(track, clip->start + (clip->end - clip->start) * i / TIMES, scale);
        for (int k = 0; k < 3; k++)
            largest[k] = !rigged->is_sized || fabs(scale[k]) > fabs(largest[k]) ? scale[k] : largest[k];
    }
}

static void note_track(gltf_rigging *r, const gltf_track *track, const struct mote_played_clip *clip)
{
    gltf_node *node = track->node;
    node_rigging *rigged = &r->rigged[node - r->nodes];
    if (track->is_weights && !rigged->first_weight) {
        rigged->first_weight = r->rig.weight_count + 1;
        r->rig.weight_count += node->weight_count;
    }
    if (track->is_weights)
        return;
    if (!node->posed && mote_json_get(node->json, "matrix")) {
        const gltf_matrix matrix = mote_gltf_local_matrix(node);
        decompose(&matrix, node->trs);
        memcpy(rigged->rest, node->trs, sizeof node->trs);
    }
    node->posed = true;
    if (track->offset == GLTF_SCALE)
        take_largest_scale(track, rigged, clip);
}

static bool open_clip(gltf *g, gltf_rigging *r, const struct mote_played_clip *clip)
{
    const mote_json *animation = mote_json_at(mote_json_get(g->root, "animations"), clip->clip);
    const mote_json *channels = mote_json_get(animation, "channels");
    clip_tracks *own = &r->clips[clip->clip];
    if (own->tracks)
        return true;
    if (!(own->tracks = mote_reader_scratch(g->in, mote_json_count(channels), sizeof *own->tracks)))
        return false;
    MOTE_JSON_EACH (channel, channels) {
        gltf_track *track = &own->tracks[own->count];
        if (!mote_gltf_open_track(g, animation, channel, track))
            return false;
        if (!track->node)
            continue;
        if (!mote_gltf_unpack(g, 4 * (uint64_t)track->times.count + 4096 * (uint64_t)track->width))
            return false;
        if (!has_keys_in_order(&track->times))
            return mote_gltf_invalid(g,
                                     "the times of an animation's keys are out of order, or are not numbers");
        note_track(r, track, clip);
        own->count++;
    }
    return true;
}

bool mote_gltf_start_rig(gltf *g)
{
    mote_reader *in = g->in;
    const mote_shape *shape = in->shape;
    if (!mote_gltf_list_clips(g))
        return false;
    if (!shape->clip_count) {
        mote_read_warn(in->desc, "it has no animation, so it stays still");
        return true;
    }
    gltf_rigging *r = mote_reader_scratch(in, 1, sizeof *r);
    if (!r || !mote_choose_clips(shape->clips, shape->clip_count, in->desc->clips, &r->playlist, in->error))
        return false;
    r->nodes = g->caches[GLTF_NODES];
    r->node_count = mote_json_count(g->arrays[GLTF_NODES]);
    if (!r->node_count)
        return mote_gltf_invalid(g, "it has an animation, but no nodes to move");
    if (!(r->rigged = mote_reader_scratch(in, r->node_count, sizeof *r->rigged)) ||
        !(r->skins = mote_reader_scratch(in, mote_json_count(g->arrays[GLTF_SKINS]), sizeof *r->skins)) ||
        !(r->clips = mote_reader_scratch(in, shape->clip_count, sizeof *r->clips)))
        return false;
    for (size_t i = 0; i < r->node_count; i++)
        memcpy(r->rigged[i].rest, r->nodes[i].trs, sizeof r->rigged[i].rest);
    for (uint32_t i = 0; i < r->playlist.count; i++)
        if (!open_clip(g, r, &r->playlist.items[i]))
            return false;
    g->rigging = r;
    return true;
}

bool mote_gltf_size_rig(gltf *g, size_t vertex_count)
{
    gltf_rigging *r = g->rigging;
    size_t most_joints = g->shown_count;
    MOTE_JSON_EACH (skin, g->arrays[GLTF_SKINS])
        most_joints += mote_json_count(mote_json_get(skin, "joints"));
    return (r->joints =
                mote_reader_scratch(g->in, MOTE_MIN(most_joints, MOTE_MOST_JOINTS), sizeof *r->joints)) &&
           (r->rig.influences = mote_reader_keep(g->in, vertex_count, sizeof *r->rig.influences)) &&
           (r->rig.targets = mote_reader_keep(g->in, r->rig.weight_count ? MOTE_MOST_MORPH_TARGETS : 0,
                                              sizeof *r->rig.targets));
}

/* Zero for a matrix that flattens, so that what it carries stays collapsed. */
static gltf_matrix inverse_of(const gltf_matrix *m)
{
    gltf_matrix out = {0};
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = m->column[(i + 1) % 3], *b = m->column[(i + 2) % 3];
        for (int k = 0; k < 3; k++)
            out.column[k][i] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
        determinant += m->column[i][0] * out.column[0][i];
    }
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++) {
            out.column[i][k] = determinant != 0 ? out.column[i][k] / determinant : 0;
            out.column[3][k] -= out.column[i][k] * m->column[3][i];
        }
    return out;
}

/* `bound` takes the mesh from its bind pose to where the joint has it now. */
static bool add_joint(gltf *g, const gltf_node *node, const gltf_matrix *bound)
{
    gltf_rigging *r = g->rigging;
    if (r->rig.joint_count == MOTE_MOST_JOINTS)
        return mote_fail(g->in->error, MOTE_ERROR_LIMIT, "it has more than %d joints and moving parts",
                         MOTE_MOST_JOINTS);
    const gltf_matrix back = inverse_of(&node->world);
    r->joints[r->rig.joint_count++] = (joint){node, bound ? mote_gltf_multiply(&back, bound) : back};
    return true;
}

/* The whole skin is placed by its first joint. */
static bool rig_skin(gltf *g, const mote_json *index, gltf_placement *placement, uint32_t *first_joint)
{
    gltf_rigging *r = g->rigging;
    const mote_json *joints = mote_json_get(mote_gltf_item(g, GLTF_SKINS, index), "joints");
    const gltf_matrix *matrices = mote_gltf_joints(g, index, &placement->joint_count);
    uint32_t *known = &r->skins[(size_t)index->number];
    placement->matrix = matrices[0];
    placement->joints = NULL;
    r->rig.is_skinned = true;
    const gltf_matrix back = inverse_of(matrices);
    const uint32_t first = r->rig.joint_count;
    for (uint32_t i = 0; i < placement->joint_count && !*known; i++) {
        const gltf_matrix bound = mote_gltf_multiply(&matrices[i], &back);
        if (!add_joint(g, &r->nodes[(size_t)mote_json_at(joints, i)->number], &bound))
            return false;
    }
    *known = *known ? *known : first + 1;
    *first_joint = *known - 1;
    return true;
}

static size_t source_vertex(const gltf_primitive *p, size_t i)
{
    const size_t vertex = p->unshared ? mote_gltf_corner(p, i / p->corners, i % p->corners) : i;
    /* One that does not exist is reported when the primitive is placed. */
    return MOTE_MIN(vertex, p->slots[GLTF_POSITION].count - 1);
}

static bool read_influences(gltf *g, const gltf_placement *placement, uint32_t first_joint, bool is_skinned)
{
    const gltf_primitive *p = placement->primitive;
    for (size_t i = 0; i < p->vertex_count; i++) {
        mote_influences *own = &g->rigging->rig.influences[placement->out->vertex_count + i];
        *own = (mote_influences){0};
        for (int set = 0; set < GLTF_SKIN_SETS && is_skinned && p->slots[GLTF_JOINTS + set].data; set++) {
            float joints[4] = {0}, weights[4] = {0};
            mote_gltf_read(&p->slots[GLTF_JOINTS + set], source_vertex(p, i), joints, 4);
            mote_gltf_read(&p->slots[GLTF_WEIGHTS + set], source_vertex(p, i), weights, 4);
            for (int j = 0; j < 4; j++) {
                if (weights[j] != 0 && !(joints[j] >= 0 && (double)joints[j] < placement->joint_count))
                    return mote_gltf_invalid(g, "a primitive names a joint that does not exist");
                if (!isfinite(weights[j]))
                    return mote_gltf_invalid(g, "a joint's weight is not a finite number");
                if (weights[j] > 0)
                    mote_influences_add(own, first_joint + (uint32_t)joints[j], weights[j]);
            }
        }
        mote_influences_normalise(own, MOTE_INFLUENCES, first_joint);
    }
    return true;
}

static bool add_target(gltf *g, const gltf_placement *placement, const gltf_accessor *shifts, uint32_t weight)
{
    const gltf_primitive *p = placement->primitive;
    mote_rig *rig = &g->rigging->rig;
    if (shifts->count < p->slots[GLTF_POSITION].count)
        return mote_gltf_invalid(g, "a morph target has fewer values than there are vertices");
    if (rig->target_count == MOTE_MOST_MORPH_TARGETS)
        return mote_fail(g->in->error, MOTE_ERROR_LIMIT, "it animates more than %d morph targets",
                         MOTE_MOST_MORPH_TARGETS);
    float *out = mote_gltf_unpack(g, 12 * p->vertex_count)
                     ? mote_reader_keep(g->in, (size_t)p->vertex_count, 3 * sizeof *out)
                     : NULL;
    if (!out)
        return false;
    rig->targets[rig->target_count++] =
        (mote_morph_target){(uint32_t)placement->out->vertex_count, (uint32_t)p->vertex_count, weight, out};
    const double(*axes)[3] = placement->matrix.column;
    for (size_t i = 0; i < p->vertex_count; i++) {
        float shift[3] = {0};
        mote_gltf_read(shifts, source_vertex(p, i), shift, 3);
        for (size_t k = 0; k < 3; k++)
            if (!isfinite(out[3 * i + k] =
                              (float)(axes[0][k] * shift[0] + axes[1][k] * shift[1] + axes[2][k] * shift[2])))
                return mote_gltf_invalid(g, "a morph target has a number that is not finite");
    }
    return true;
}

bool mote_gltf_rig_primitive(gltf *g, const gltf_node *node, const mote_json *skin, gltf_placement *placement)
{
    gltf_rigging *r = g->rigging;
    node_rigging *rigged = &r->rigged[node - r->nodes];
    if (!skin && !rigged->joint) {
        if (!add_joint(g, node, NULL))
            return false;
        rigged->joint = r->rig.joint_count;
    }
    uint32_t first_joint = rigged->joint - 1;
    if ((skin && !rig_skin(g, skin, placement, &first_joint)) ||
        !read_influences(g, placement, first_joint, skin))
        return false;
    const mote_json *targets = mote_json_get(placement->primitive->json, "targets");
    for (uint32_t t = 0; rigged->first_weight && t < node->weight_count; t++) {
        gltf_accessor shifts;
        if (!mote_gltf_accessor(g, mote_json_get(mote_json_at(targets, t), "POSITION"), &shifts) ||
            (shifts.data && !add_target(g, placement, &shifts, rigged->first_weight - 1 + t)))
            return false;
    }
    return true;
}

/* Morph weights count from those that the mesh was placed with. */
static void pose_nodes(void *user, uint32_t clip, double time, double *values)
{
    const gltf_rigging *r = ((const gltf *)user)->rigging;
    double *weights = values + r->node_count * GLTF_TRS_SIZE;
    for (size_t i = 0; i < r->node_count; i++)
        memcpy(values + i * GLTF_TRS_SIZE, r->rigged[i].rest, sizeof r->rigged[i].rest);
    memset(weights, 0, r->rig.weight_count * sizeof *weights);
    for (size_t i = 0; i < r->clips[clip].count; i++) {
        const gltf_track *track = &r->clips[clip].tracks[i];
        const size_t node = (size_t)(track->node - r->nodes);
        double *out = track->is_weights ? weights + r->rigged[node].first_weight - 1
                                        : values + node * GLTF_TRS_SIZE + track->offset;
        mote_gltf_evaluate(track, time, out);
        for (size_t k = 0; track->is_weights && k < track->width; k++)
            out[k] -= track->node->weights[k];
    }
}

static void place_joints(void *user, const double *values, mote_affine *joints, float *weights)
{
    const gltf *g = user;
    const gltf_rigging *r = g->rigging;
    for (size_t i = 0; i < r->node_count; i++) {
        gltf_node *node = g->ordered[i];
        memcpy(node->trs, values + (node - r->nodes) * GLTF_TRS_SIZE, sizeof node->trs);
        const gltf_matrix local = mote_gltf_local_matrix(node);
        node->world = node->parent ? mote_gltf_multiply(&node->parent->world, &local) : local;
    }
    for (uint32_t j = 0; j < r->rig.joint_count; j++) {
        const gltf_matrix matrix = mote_gltf_multiply(&r->joints[j].node->world, &r->joints[j].inverse);
        for (int i = 0; i < 12; i++)
            joints[j].rows[i / 4][i % 4] = (float)matrix.column[i % 4][i / 4];
    }
    for (uint32_t i = 0; i < r->rig.weight_count; i++)
        weights[i] = (float)values[r->node_count * GLTF_TRS_SIZE + i];
}

bool mote_gltf_finish_rig(gltf *g)
{
    const gltf_rigging *r = g->rigging;
    mote_shape *shape = g->in->shape;
    const mote_clip_source source = {.user = g,
                                     .transform_count = (uint32_t)r->node_count,
                                     .value_count =
                                         (uint32_t)r->node_count * GLTF_TRS_SIZE + r->rig.weight_count,
                                     .pose = pose_nodes,
                                     .place = place_joints};
    if (!(shape->rig = mote_reader_keep(g->in, 1, sizeof *shape->rig)))
        return false;
    *shape->rig = r->rig;
    return mote_sample_clips(&source, &r->playlist, g->in->desc->clips, shape, g->in->error);
}
