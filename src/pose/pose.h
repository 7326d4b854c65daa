/* A pose is all of a body's particles at rest: one end of a step. Every pose of a body keeps its
 * particles in the same order, so steps share poses and an index is a particle's identity.
 *
 * places   x:16 y:16 | z:16 red:5 green:6 blue:5         on a lattice over the pose's own bounds
 * details  normal:14 openness:4 loose:3 colour error:11  only where the body is lit or coloured
 * velocities  x:9 y:9 z:9 flight:5                             only in a pose caught in flight
 * bindings    four times node:20 weight:12                     only in a pose that rides; see rig/ride.h */
#ifndef MOTE_POSE_POSE_H
#define MOTE_POSE_POSE_H

#include "base/film.h"
#include "base/maths.h"
#include "base/model.h"
#include "motion/stages.h"
#include "rig/ride.h"

enum { MOTE_OUTLINE_POINTS = 64 };

/* Plain data, the same on every platform. */
typedef struct mote_pose_stats {
    uint64_t content;     /* a hash of the words: equal poses can share a GPU buffer */
    float min[3], max[3]; /* of a pose that rides: over its whole ride, which has those of its lattice */
    float spacing;        /* between neighbours in the shape that this pose came from */
    float presence;       /* 0 once it has faded away */
    float air;            /* 0 for a shape, 1 for a cloud */
    float luminance;      /* mean, in linear light */
    float velocity_scale; /* units a second for one stored step */
    uint32_t color;       /* with MOTE_ONE_COLOR: every particle's */
    uint32_t flags;
    uint32_t drawn; /* the body's count, where that is more than is stored; otherwise 0 */
} mote_pose_stats;

enum {
    MOTE_ONE_COLOR = 1,
    MOTE_MODEL_COLOR = 2,
    MOTE_HAS_DETAILS = 4,
    MOTE_HAS_VELOCITIES = 8,
    MOTE_BANDED = 16,
    MOTE_RIDES = 128,
    MOTE_OWN_PAINT = 64, /* a target that was given a colour of its own */
    MOTE_SCATTERED = 32  /* neighbours in memory have parted */
};

typedef struct mote_order_map mote_order_map;

typedef struct mote_pose {
    mote_pose_stats stats;
    vec3 outline[MOTE_OUTLINE_POINTS]; /* its outermost particles, for the camera to frame */
    vec3 bulk[MOTE_OUTLINE_POINTS];    /* the same, leaving out about one in a hundred */
    bool has_unseen;                   /* enough to have turned up in a sample */
    uint8_t lone_tones;                /* of the mote_shape that it was sampled from */
    bool is_bare;                      /* a picture, or points with no surface: nothing for a lamp to model */
    bool is_cloud;                     /* such points, too uneven to be a surface */
    size_t count;                      /* of those stored */
    uint32_t *places, *details, *velocities, *bindings;
    mote_order_map *letters; /* once a step has needed them */
    mote_model *model;       /* to draw in place of resting particles; often NULL */
    mote_ride *ride; /* with MOTE_RIDES. Its places are then the bind pose, and `outline` is of that */
    vec3 swept[MOTE_OUTLINE_POINTS]; /* and this is the outline of the whole ride */
    mote_film *film;                 /* that colours it; often NULL */
    struct mote_pose *shed; /* the particles that stream off it; often NULL. It borrows `ride` and `film` */
    bool is_shed, is_in_ribbons;
    uint32_t users;
} mote_pose;

/* A pose's streams lie one after another, each padded to whole batches: here, and in a GPU's buffers. */
typedef enum mote_stream {
    MOTE_PLACES,
    MOTE_DETAILS,
    MOTE_VELOCITIES,
    MOTE_BINDINGS,
    MOTE_STREAM_COUNT
} mote_stream;

static const struct {
    uint32_t words; /* for a particle */
    uint32_t flags; /* that a pose needs in order to have it */
} mote_stream_table[MOTE_STREAM_COUNT] = {
    {2, 0}, {1, MOTE_HAS_DETAILS}, {1, MOTE_HAS_VELOCITIES}, {MOTE_BINDING_WORDS, MOTE_RIDES}};

static inline uint32_t mote_stream_words(mote_stream stream)
{
    return mote_stream_table[stream].words;
}

static inline bool mote_has_stream(const mote_pose *pose, mote_stream stream)
{
    return (pose->stats.flags & mote_stream_table[stream].flags) == mote_stream_table[stream].flags;
}

/* The words for each particle that lie before a stream; for MOTE_STREAM_COUNT, all of them. */
static inline uint32_t mote_stream_start(const mote_pose *pose, mote_stream stream)
{
    uint32_t words = 0;
    for (mote_stream before = 0; before < stream; before++)
        words += mote_has_stream(pose, before) ? mote_stream_words(before) : 0;
    return words;
}

/* NULL if the pose lacks it. */
uint32_t *mote_pose_stream(const mote_pose *pose, mote_stream stream);
/* Points `details` and the others at their streams. */
void mote_pose_find_streams(mote_pose *pose);
/* Of all streams, padding included. */
size_t mote_pose_word_count(const mote_pose *pose);

/* With room for the arrays that stats->flags asks for, and one user. */
mote_pose *mote_pose_create(const mote_host *host, const mote_pose_stats *stats, size_t count,
                            mote_error *error);
mote_pose *mote_pose_share(mote_pose *pose);
void mote_pose_release(const mote_host *host, mote_pose *pose);

/* Once the words are written: pads them, and works out the content, luminance and outline. */
void mote_pose_finish(const mote_host *host, mote_pose *pose);

/* Sets position and color, and for details normal, openness and loose, of the batch at batch->first.
 * Called from many threads, and perhaps twice for a batch. A velocity goes in `to`, beside `flight`. */
typedef void mote_pose_source(const void *context, mote_batch *batch);

/* With `measure`, the bounds and the velocity scale are found instead of taken from `stats`. */
mote_pose *mote_pose_build(const mote_host *host, const mote_pose_stats *stats, bool measure, size_t count,
                           mote_pose_source *source, const void *context, mote_error *error);

/* For a pose that was built with MOTE_RIDES over the ride's own bounds, once its bindings are written. It
 * takes over the ride; `low` and `high` are the bounds of all that. */
void mote_pose_mount(const mote_host *host, mote_pose *pose, mote_ride *ride, const float *low,
                     const float *high);

static inline size_t mote_padded(size_t count)
{
    return (count + MOTE_BATCH - 1) / MOTE_BATCH * MOTE_BATCH;
}

static inline size_t mote_drawn_count(const mote_pose *pose)
{
    return pose->stats.drawn ? pose->stats.drawn : pose->count;
}

/* Times that the stored particles are drawn. In each, every one has a child with its own place and path,
 * whose number is generation * count + index. The last generation may lack a few. */
static inline uint32_t mote_generations(const mote_pose *pose)
{
    return (uint32_t)((mote_drawn_count(pose) - 1) / pose->count + 1);
}

static inline float mote_longest_side(const mote_pose *pose)
{
    const float *low = pose->stats.min, *high = pose->stats.max;
    return MOTE_MAX(MOTE_MAX(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
}

/* A picture, text or the like, which is best seen from straight ahead. */
static inline bool mote_is_flat(const mote_pose *pose)
{
    const float *low = pose->stats.min, *high = pose->stats.max;
    return high[2] - low[2] < 1e-4f * MOTE_MIN(high[0] - low[0], high[1] - low[1]);
}

static inline mote_words mote_pose_words(const mote_pose *pose)
{
    return (mote_words){pose->places, pose->details, pose->velocities, pose->bindings};
}

static inline vec3 mote_vec3(const float v[3])
{
    return vec3(v[0], v[1], v[2]);
}

static inline vec3 mote_rgb(uint32_t color)
{
    return scale(vec3((float)(color & 255), (float)(color >> 8 & 255), (float)(color >> 16 & 255)),
                 1.0f / 255);
}

static inline uint32_t mote_pack_level(float value)
{
    return (uint32_t)(int32_t)(MOTE_CLAMP(value, 0.0f, 1.0f) * 255 + 0.5f);
}

static inline uint32_t mote_pack_rgb(vec3 color)
{
    return mote_pack_level(color.x) | mote_pack_level(color.y) << 8 | mote_pack_level(color.z) << 16;
}

static inline void mote_set_lane(float lanes[3][MOTE_BATCH], size_t i, vec3 value)
{
    lanes[0][i] = value.x;
    lanes[1][i] = value.y;
    lanes[2][i] = value.z;
}

static inline vec3 mote_lane(const float lanes[3][MOTE_BATCH], size_t i)
{
    return vec3(lanes[0][i], lanes[1][i], lanes[2][i]);
}

/* How to read the pose's positions and colours. Size and weight are left for the look to fill in. */
End mote_pose_end(const mote_pose *pose);
vec3 mote_pose_position(const mote_pose *pose, const End *end, size_t index);
vec3 mote_pose_color(const mote_pose *pose, const End *end, size_t index);

typedef void mote_pose_packer(const mote_batch *batch, const mote_pose *pose);
MOTE_DECLARE_KERNEL(mote_pose_packer, mote_pack_batch);

#endif
