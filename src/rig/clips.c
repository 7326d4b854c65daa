#include "rig/clips.h"

#include "base/error.h"
#include "base/maths.h"
#include <string.h>

/* Keys at 24, 30 and 60 a second all fall on frames. */
#define FRAMES_A_SECOND 120
/* These are in longest sides of the mesh. */
#define SEAMLESS 0.015f
#define STRIDE_MISMATCH 0.08f
#define LEAST_STRIDE 0.03f
#define THINNING_ERROR 0.002f
#define LEAST_JUMP 0.005f
enum { MOST_FRAME_BYTES = 1 << 29, MOST_VALUES_SAMPLED = 1 << 30 };

/* Round the vertices that follow a joint. */
typedef struct reach {
    float low[3], high[3];
    float mass;
} reach;

typedef struct frame {
    mote_affine *joints;
    float *weights;
} frame;

/* A clip as it is played, and the way on from it. */
typedef struct leg {
    struct mote_played_clip clip;
    float travel[3]; /* taken out, from its start to its end */
    bool is_cyclic;  /* it ends as it starts */
    double mending;  /* otherwise, the seconds that the way back would take at its own pace */
    uint32_t frames, blend_frames;
} leg;

typedef struct sampling {
    const mote_clip_source *source;
    mote_rig *rig;
    reach *reaches;
    float *morph_reaches; /* for each weight, the furthest that it shifts a vertex */
    float size;
    double *values[2];
    frame spare[2];
} sampling;

static void measure_rig(sampling *job, const mote_mesh *mesh)
{
    const mote_rig *rig = job->rig;
    reach *all = &job->reaches[rig->joint_count];
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const mote_influences *own = &rig->influences[vertex];
        for (int j = -1; j < MOTE_INFLUENCES && (j < 0 || own->weights[j] > 0.02f); j++) {
            reach *r = j < 0 ? all : &job->reaches[own->joints[j]];
            for (size_t k = 0; k < 3; k++) {
                const float at = mesh->positions[3 * vertex + k];
                r->low[k] = r->mass ? MOTE_MIN(r->low[k], at) : at;
                r->high[k] = r->mass ? MOTE_MAX(r->high[k], at) : at;
            }
            r->mass += j < 0 ? 1 : own->weights[j];
        }
    }
    for (int k = 0; k < 3; k++)
        job->size = MOTE_MAX(job->size, all->high[k] - all->low[k]);
    for (uint32_t i = 0; i < rig->target_count; i++) {
        const mote_morph_target *target = &rig->targets[i];
        float *furthest = &job->morph_reaches[target->weight];
        for (size_t k = 0; k < 3 * (size_t)target->vertex_count; k++)
            *furthest = MOTE_MAX(*furthest, fabsf(target->shifts[k]));
    }
}

/* How far the joints of `b` are from those of `a`, on average and along the ground. */
static void mean_shift(const sampling *job, frame a, frame b, float *out)
{
    float mass = 1e-30f;
    memset(out, 0, 3 * sizeof *out);
    for (uint32_t j = 0; j < job->rig->joint_count; j++) {
        const reach *r = &job->reaches[j];
        float middle[3], before[3], after[3];
        for (int k = 0; k < 3; k++)
            middle[k] = (r->low[k] + r->high[k]) / 2;
        mote_transform_point(&a.joints[j], middle, before);
        mote_transform_point(&b.joints[j], middle, after);
        mass += r->mass;
        for (int k = 0; k < 3; k += 2)
            out[k] += (after[k] - before[k] - out[k]) * (r->mass / mass);
    }
}

/* About the furthest that any vertex is in `b` from where it is in `a` and then shifted, in longest sides. */
static float gap_between(const sampling *job, frame a, frame b, const float *shift)
{
    float gap = 0;
    for (uint32_t j = 0; j < job->rig->joint_count; j++)
        for (int k = 0; k < 3 && job->reaches[j].mass; k++) {
            const reach *r = &job->reaches[j];
            const float *before = a.joints[j].rows[k], *after = b.joints[j].rows[k];
            float middle = after[3] - before[3] - (shift ? shift[k] : 0), spread = 0;
            for (int i = 0; i < 3; i++) {
                middle += (after[i] - before[i]) * (r->low[i] + r->high[i]) / 2;
                spread += fabsf(after[i] - before[i]) * (r->high[i] - r->low[i]) / 2;
            }
            gap = MOTE_MAX(gap, fabsf(middle) + spread);
        }
    for (uint32_t i = 0; i < job->rig->weight_count; i++)
        gap += fabsf(b.weights[i] - a.weights[i]) * job->morph_reaches[i];
    return gap / MOTE_MAX(job->size, 1e-30f);
}

static frame placed(const sampling *job, uint32_t clip, double time, frame out)
{
    job->source->pose(job->source->user, clip, time, job->values[0]);
    job->source->place(job->source->user, job->values[0], out.joints, out.weights);
    return out;
}

/* A stride ends as it began but further on, and is not merely a slide. */
static leg study_clip(const sampling *job, struct mote_played_clip clip, int root)
{
    leg out = {.clip = clip};
    float travel[3], early_shift[3];
    const frame first = placed(job, clip.clip, clip.start, job->spare[0]);
    const frame early = placed(job, clip.clip, clip.start + 0.3 * (clip.end - clip.start), job->spare[1]);
    mean_shift(job, first, early, early_shift);
    const bool has_gait = job->rig->is_skinned && gap_between(job, first, early, early_shift) > LEAST_STRIDE;
    const frame last = placed(job, clip.clip, clip.end, job->spare[1]);
    mean_shift(job, first, last, travel);
    const bool strides = has_gait && fabsf(travel[0]) + fabsf(travel[2]) > LEAST_STRIDE * job->size &&
                         gap_between(job, first, last, travel) < STRIDE_MISMATCH;
    if (strides || root == MOTE_CLIP_ROOT_FOLLOW || root == MOTE_CLIP_ROOT_REMOVE)
        memcpy(out.travel, travel, sizeof travel);
    const float gap = gap_between(job, first, last, out.travel);
    const double moment = 1.0 / 30;
    const frame before = placed(job, clip.clip, MOTE_MAX(clip.end - moment, clip.start), job->spare[0]);
    out.is_cyclic = gap < SEAMLESS;
    out.mending = moment * gap / (gap_between(job, before, last, NULL) + 1e-9);
    return out;
}

/* At any share of its length: a cyclic clip goes round, and another stays at its ends. Adds what travel it
 * has made to `shift`, times `weight`. */
static void pose_leg(const sampling *job, const leg *l, double share, double weight, double *values,
                     float *shift)
{
    share = l->is_cyclic ? share - floor(share + 1e-9) : MOTE_CLAMP(share, 0, 1);
    /* A little late, so that a key which steps has done so by its own frame. */
    job->source->pose(job->source->user, l->clip.clip,
                      l->clip.start + share * (l->clip.end - l->clip.start) + 1e-6, values);
    for (int k = 0; k < 3; k++)
        shift[k] += (float)(weight * share) * l->travel[k];
}

static void blend_poses(const mote_clip_source *source, double *a, double *b, double s)
{
    for (size_t i = 0; i < source->transform_count; i++) {
        double *first = a + i * MOTE_TRANSFORM_SIZE + MOTE_ROTATION, *second = b + (first - a), cosine = 0;
        for (int k = 0; k < 4; k++)
            cosine += first[k] * second[k];
        for (int k = 0; k < 4 && cosine < 0; k++)
            second[k] = -second[k];
    }
    for (size_t i = 0; i < source->value_count; i++)
        a[i] += s * (b[i] - a[i]);
}

static frame frame_of(const mote_rig *rig, size_t number)
{
    return (frame){rig->joints + number * rig->joint_count, rig->weights + number * rig->weight_count};
}

static void copy_frame(const mote_rig *rig, size_t to, size_t from)
{
    memmove(frame_of(rig, to).joints, frame_of(rig, from).joints, rig->joint_count * sizeof *rig->joints);
    memmove(frame_of(rig, to).weights, frame_of(rig, from).weights, rig->weight_count * sizeof *rig->weights);
}

/* Returns the number of the next leg's first frame. */
static size_t sample_leg(const sampling *job, const leg *l, const leg *next, size_t number)
{
    const mote_clip_source *source = job->source;
    const uint32_t played = l->frames * l->clip.repeats;
    for (uint32_t i = 0; i < played + l->blend_frames; i++, number++) {
        const double along = i < played ? 0 : (double)(i - played) / l->blend_frames;
        /* A short gap is crossed steadily, as if it were one more key. */
        const double s = l->blend_frames < FRAMES_A_SECOND / 10 ? along : along * along * (3 - 2 * along);
        float shift[3] = {0};
        pose_leg(job, l, (double)(i < played ? i % l->frames : i - played + l->frames) / l->frames, 1 - s,
                 job->values[0], shift);
        if (s > 0) {
            pose_leg(job, next, ((double)(i - played) - l->blend_frames) / next->frames, s, job->values[1],
                     shift);
            blend_poses(source, job->values[0], job->values[1], s);
        }
        const frame out = frame_of(job->rig, number);
        source->place(source->user, job->values[0], out.joints, out.weights);
        for (uint32_t j = 0; j < job->rig->joint_count; j++)
            for (int k = 0; k < 3; k++)
                out.joints[j].rows[k][3] -= shift[k];
    }
    return number;
}

static bool is_steady_over(const sampling *job, uint32_t stride)
{
    const mote_rig *rig = job->rig;
    const frame mixed = job->spare[0];
    for (uint32_t i = 0; i < rig->frame_count; i++) {
        const frame a = frame_of(rig, i - i % stride), b = frame_of(rig, i - i % stride + stride);
        const float s = (float)(i % stride) / (float)stride;
        for (size_t k = 0; k < 12 * (size_t)rig->joint_count; k++)
            ((float *)mixed.joints)[k] = (1 - s) * ((float *)a.joints)[k] + s * ((float *)b.joints)[k];
        for (size_t k = 0; k < rig->weight_count; k++)
            mixed.weights[k] = (1 - s) * a.weights[k] + s * b.weights[k];
        if (!(gap_between(job, mixed, frame_of(rig, i), NULL) < THINNING_ERROR))
            return false;
    }
    return true;
}

/* Slow movement needs few frames. */
static void thin_frames(const sampling *job)
{
    mote_rig *rig = job->rig;
    for (uint32_t stride = 8; stride > 1; stride--)
        if (rig->frame_count % stride == 0 && rig->played_count % stride == 0 &&
            is_steady_over(job, stride)) {
            rig->frame_count /= stride;
            rig->played_count /= stride;
            for (size_t i = 0; i <= rig->frame_count; i++)
                copy_frame(rig, i, i * stride);
            return;
        }
}

static float gap_after(const sampling *job, uint32_t number)
{
    return gap_between(job, frame_of(job->rig, number), frame_of(job->rig, number + 1), NULL);
}

static void find_jumps(const sampling *job)
{
    const uint32_t count = job->rig->frame_count;
    float before = gap_after(job, count - 1), gap = gap_after(job, 0);
    for (uint32_t i = 0; i < count; i++) {
        const float after = gap_after(job, (i + 1) % count);
        job->rig->jumps[i] = gap > LEAST_JUMP + 4 * MOTE_MAX(before, after);
        before = gap, gap = after;
    }
}

static bool is_finite(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) < 1e18f))
            return false;
    return true;
}

/* Every leg has frames as far apart as the first one's. */
static bool time_legs(const sampling *job, leg *legs, uint32_t count, double blend, mote_error *error)
{
    mote_rig *rig = job->rig;
    const double first_length = MOTE_MAX(legs->clip.end - legs->clip.start, 1.0 / FRAMES_A_SECOND);
    const double interval = first_length / ceil(first_length * FRAMES_A_SECOND - 0.01);
    double frames = 0;
    for (uint32_t i = 0; i < count; i++) {
        leg *l = &legs[i];
        const leg *next = &legs[(i + 1) % count];
        const double own = MOTE_MAX(floor((l->clip.end - l->clip.start) / interval + 0.5), 1);
        const double seconds = next->clip.clip != l->clip.clip ? blend
                               : l->is_cyclic                  ? 0
                                                               : MOTE_MIN(blend, l->mending);
        const double blending = l->is_cyclic && !seconds ? 0 : MOTE_MAX(floor(seconds / interval + 0.5), 1);
        frames += own * l->clip.repeats + blending;
        if (!(frames * interval <= MOTE_LONGEST_ANIMATION))
            return mote_fail(error, MOTE_ERROR_LIMIT,
                             "its animation lasts more than %d s; choose a part of it with clip.range",
                             MOTE_LONGEST_ANIMATION);
        l->frames = (uint32_t)own;
        l->blend_frames = (uint32_t)blending;
        for (int k = 0; k < 3; k++)
            rig->travel[k] += l->travel[k] * (float)(l->clip.repeats + blending / own);
    }
    rig->frame_count = (uint32_t)frames;
    rig->played_count = rig->frame_count - (legs[count - 1].is_cyclic ? 0 : legs[count - 1].blend_frames);
    rig->seconds = frames * interval;
    for (int k = 0; k < 3; k++)
        rig->travel[k] /= (float)rig->seconds;
    const double bytes =
        frames * (rig->joint_count * sizeof(mote_affine) + rig->weight_count * sizeof(float));
    return (bytes < MOST_FRAME_BYTES && frames * job->source->value_count < MOST_VALUES_SAMPLED) ||
           mote_fail(error, MOTE_ERROR_LIMIT,
                     "%u joints and %u nodes are too many for %g s of animation; choose a part of it with "
                     "clip.range",
                     rig->joint_count, job->source->transform_count, rig->seconds);
}

static bool allocate(sampling *job, mote_arena *scratch, mote_error *error)
{
    const mote_rig *rig = job->rig;
    for (int i = 0; i < 2; i++)
        if (!(job->values[i] = mote_arena_zero(scratch, job->source->value_count, sizeof(double), error)) ||
            !(job->spare[i].joints =
                  mote_arena_zero(scratch, rig->joint_count, sizeof(mote_affine), error)) ||
            !(job->spare[i].weights = mote_arena_zero(scratch, rig->weight_count, sizeof(float), error)))
            return false;
    return (job->reaches = mote_arena_zero(scratch, rig->joint_count + 1, sizeof(reach), error)) &&
           (job->morph_reaches = mote_arena_zero(scratch, rig->weight_count, sizeof(float), error));
}

static bool sample_legs(sampling *job, const mote_playlist *playlist, const mote_clip_desc *desc,
                        mote_shape *shape, mote_error *error)
{
    mote_rig *rig = job->rig;
    leg legs[MOTE_MOST_PLAYED_CLIPS] = {0};
    measure_rig(job, &shape->mesh);
    for (uint32_t i = 0; i < playlist->count; i++)
        legs[i] = study_clip(job, playlist->items[i], (int)desc->root);
    if (!time_legs(job, legs, playlist->count, desc->blend, error))
        return false;
    const size_t count = (size_t)rig->frame_count + 1;
    if (!(rig->joints =
              mote_arena_alloc(&shape->arena, count * rig->joint_count, sizeof(mote_affine), error)) ||
        !(rig->weights = mote_arena_alloc(&shape->arena, count * rig->weight_count, sizeof(float), error)) ||
        !(rig->jumps = mote_arena_zero(&shape->arena, count, 1, error)))
        return false;
    for (size_t i = 0, number = 0; i < playlist->count; i++)
        number = sample_leg(job, &legs[i], &legs[(i + 1) % playlist->count], number);
    copy_frame(rig, rig->frame_count, 0);
    if (!is_finite((const float *)rig->joints, 12 * count * rig->joint_count) ||
        !is_finite(rig->weights, count * rig->weight_count) ||
        !is_finite(job->morph_reaches, rig->weight_count))
        return mote_fail(error, MOTE_ERROR_FORMAT,
                         "its animation has a number that is not finite, or is absurdly large");
    thin_frames(job);
    find_jumps(job);
    return true;
}

bool mote_sample_clips(const mote_clip_source *source, const mote_playlist *playlist,
                       const mote_clip_desc *desc, mote_shape *shape, mote_error *error)
{
    mote_arena scratch = {.host = shape->arena.host};
    sampling job = {.source = source, .rig = shape->rig};
    const bool done = allocate(&job, &scratch, error) && sample_legs(&job, playlist, desc, shape, error);
    mote_arena_free(&scratch);
    return done;
}
