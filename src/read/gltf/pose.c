/* Sets the nodes as an animation has them at one time. */
#include "read/gltf/gltf.h"

#include <math.h>
#include <string.h>

typedef struct track {
    gltf_accessor times, values;
    size_t width; /* numbers in one value */
    bool cubic, step;
} track;

static double number_at(const gltf_accessor *accessor, size_t index)
{
    float element[16];
    mote_gltf_read(accessor, index / accessor->components, element, 16);
    return element[index % accessor->components];
}

/* A cubic key holds its in-tangent (part 0), value (1) and out-tangent (2). */
static double key_number(const track *t, size_t key, size_t part, size_t k)
{
    return number_at(&t->values, (t->cubic ? 3 * key + part : key) * t->width + k);
}

/* The weights of two unit quaternions in their spherical interpolation. */
static void slerp_weights(double cosine, double s, double *first, double *second)
{
    double low = 0, high = MOTE_PI / 2;
    for (int i = 0; i < 40; i++) {
        const double middle = (low + high) / 2;
        *(mote_cos(middle) > fabs(cosine) ? &low : &high) = middle;
    }
    *first = mote_sin((1 - s) * high) / mote_sin(high);
    *second = copysign(mote_sin(s * high) / mote_sin(high), cosine);
}

static void evaluate(const track *t, double time, bool rotation, double *out)
{
    size_t key = 0, next = t->times.count - 1;
    while (next - key > 1) {
        const size_t middle = key + (next - key) / 2;
        *(number_at(&t->times, middle) <= time ? &key : &next) = middle;
    }
    const double start = number_at(&t->times, key), span = number_at(&t->times, next) - start;
    double s = span > 0 ? MOTE_CLAMP((time - start) / span, 0, 1) : 0;
    s = t->step ? floor(s) : s;
    double second = t->cubic ? s * s * (3 - 2 * s) : s, first = 1 - second;
    if (rotation && !t->cubic) {
        double cosine = 0;
        for (size_t k = 0; k < 4; k++)
            cosine += key_number(t, key, 1, k) * key_number(t, next, 1, k);
        slerp_weights(cosine, s, &first, &second);
    }
    for (size_t k = 0; k < t->width; k++) {
        out[k] = first * key_number(t, key, 1, k) + second * key_number(t, next, 1, k);
        if (t->cubic)
            out[k] +=
                span * s * (1 - s) * ((1 - s) * key_number(t, key, 2, k) - s * key_number(t, next, 0, k));
    }
}

static bool apply_channel(gltf *g, const mote_json *animation, const mote_json *channel)
{
    const mote_json *target = mote_json_get(channel, "target"), *index = mote_json_get(target, "node");
    if (!index)
        return true;
    const mote_json *json = mote_gltf_item(g, GLTF_NODES, index);
    if (!json)
        return false;
    gltf_node *node = mote_gltf_cache(g, GLTF_NODES, json);
    const mote_json *sampler =
        mote_json_at(mote_json_get(animation, "samplers"), mote_gltf_whole(channel, "sampler"));
    const bool rotation = mote_gltf_is(target, "path", "rotation");
    track t = {.width = rotation ? 4 : 3,
               .cubic = mote_gltf_is(sampler, "interpolation", "CUBICSPLINE"),
               .step = mote_gltf_is(sampler, "interpolation", "STEP")};
    double *out = node->trs + (rotation ? GLTF_ROTATION : GLTF_TRANSLATION);
    if (mote_gltf_is(target, "path", "scale")) {
        out = node->trs + GLTF_SCALE;
    } else if (mote_gltf_is(target, "path", "weights")) {
        out = node->weights;
        t.width = node->weight_count;
    } else if (!rotation && !mote_gltf_is(target, "path", "translation")) {
        return true;
    }
    if (!mote_gltf_accessor(g, mote_json_get(sampler, "input"), &t.times) ||
        !mote_gltf_accessor(g, mote_json_get(sampler, "output"), &t.values))
        return false;
    const uint64_t needed = (uint64_t)t.times.count * t.width * (t.cubic ? 3 : 1);
    if (!t.times.count || needed > (uint64_t)t.values.count * t.values.components)
        return mote_gltf_invalid(g, "an animation has too few keys");
    node->posed |= out != node->weights;
    evaluate(&t, g->in->desc->pose_time, rotation, out);
    return true;
}

bool mote_gltf_pose(gltf *g)
{
    const mote_read_desc *desc = g->in->desc;
    const mote_json *animations = mote_json_get(g->root, "animations");
    const mote_json *animation = mote_gltf_find(animations, desc->animation ? desc->animation : "0");
    if (!animation && desc->animation)
        return mote_gltf_no_such(g, "animation", desc->animation, animations);
    MOTE_JSON_EACH (channel, mote_json_get(animation, "channels"))
        if (!apply_channel(g, animation, channel))
            return false;
    return true;
}
