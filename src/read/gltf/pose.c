/* Sets the nodes as an animation has them at one time. */
#include "read/gltf/gltf.h"

#include <math.h>
#include <string.h>

static double number_at(const gltf_accessor *accessor, size_t index)
{
    float element[16];
    mote_gltf_read(accessor, index / accessor->components, element, 16);
    return element[index % accessor->components];
}

/* A cubic key holds its in-tangent (part 0), value (1) and out-tangent (2). */
static double key_number(const gltf_track *t, size_t key, size_t part, size_t k)
{
    return number_at(&t->values, (t->cubic ? 3 * key + part : key) * t->width + k);
}

/* The weights of two unit quaternions in their spherical interpolation. */
static void slerp_weights(double cosine, double s, double *first, double *second)
{
    /* Over so small an angle, a straight line is within a millionth of a radian. */
    if (fabs(cosine) > 0.9998) {
        *first = 1 - s;
        *second = copysign(s, cosine);
        return;
    }
    double low = 0, high = MOTE_PI / 2;
    for (int i = 0; i < 40; i++) {
        const double middle = (low + high) / 2;
        *(mote_cos(middle) > fabs(cosine) ? &low : &high) = middle;
    }
    *first = mote_sin((1 - s) * high) / mote_sin(high);
    *second = copysign(mote_sin(s * high) / mote_sin(high), cosine);
}

void mote_gltf_evaluate(const gltf_track *t, double time, double *out)
{
    const bool rotation = !t->is_weights && t->offset == GLTF_ROTATION;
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

bool mote_gltf_open_track(gltf *g, const mote_json *animation, const mote_json *channel, gltf_track *out)
{
    const mote_json *target = mote_json_get(channel, "target"), *index = mote_json_get(target, "node");
    const mote_json *sampler =
        mote_json_at(mote_json_get(animation, "samplers"), mote_gltf_whole(channel, "sampler"));
    const bool turns = mote_gltf_is(target, "path", "rotation"),
               scales = mote_gltf_is(target, "path", "scale");
    *out = (gltf_track){.is_weights = mote_gltf_is(target, "path", "weights"),
                        .offset = turns    ? GLTF_ROTATION
                                  : scales ? GLTF_SCALE
                                           : GLTF_TRANSLATION,
                        .cubic = mote_gltf_is(sampler, "interpolation", "CUBICSPLINE"),
                        .step = mote_gltf_is(sampler, "interpolation", "STEP")};
    if (!index || !(turns || scales || out->is_weights || mote_gltf_is(target, "path", "translation")))
        return true;
    const mote_json *json = mote_gltf_item(g, GLTF_NODES, index);
    if (!json || !mote_gltf_accessor(g, mote_json_get(sampler, "input"), &out->times) ||
        !mote_gltf_accessor(g, mote_json_get(sampler, "output"), &out->values))
        return false;
    out->node = mote_gltf_cache(g, GLTF_NODES, json);
    out->width = out->is_weights ? out->node->weight_count : turns ? 4 : 3;
    const uint64_t needed = (uint64_t)out->times.count * out->width * (out->cubic ? 3 : 1);
    return (out->times.count && needed <= (uint64_t)out->values.count * out->values.components) ||
           mote_gltf_invalid(g, "an animation has too few keys");
}

bool mote_gltf_pose(gltf *g)
{
    const mote_read_desc *desc = g->in->desc;
    const mote_json *animations = mote_json_get(g->root, "animations");
    const mote_json *animation = mote_gltf_find(animations, desc->animation ? desc->animation : "0");
    if (!animation && desc->animation)
        return mote_gltf_no_such(g, "animation", desc->animation, animations);
    MOTE_JSON_EACH (channel, mote_json_get(animation, "channels")) {
        gltf_track track;
        if (!mote_gltf_open_track(g, animation, channel, &track))
            return false;
        if (!track.node)
            continue;
        track.node->posed |= !track.is_weights;
        mote_gltf_evaluate(&track, desc->pose_time,
                           track.is_weights ? track.node->weights : track.node->trs + track.offset);
    }
    return true;
}
