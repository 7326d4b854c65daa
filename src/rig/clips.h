/* From a model's clips to a rig's frames: choosing them, blending one into the next, and root motion. */
#ifndef MOTE_RIG_CLIPS_H
#define MOTE_RIG_CLIPS_H

#include "choices.h"
#include "rig/rig.h"

typedef struct mote_clip_desc {
    const char *names; /* such as "Walk*2,Run"; NULL for the first clip */
    double range[2];   /* seconds, of each clip; NaN for all of it */
    double blend;      /* seconds from one clip to the next */
    enum mote_clip_root_choice root;
} mote_clip_desc;

enum { MOTE_MOST_PLAYED_CLIPS = 32, MOTE_LONGEST_ANIMATION = 600 };

typedef struct mote_playlist {
    uint32_t count;
    struct mote_played_clip {
        uint32_t clip, repeats;
        double start, end;
    } items[MOTE_MOST_PLAYED_CLIPS];
} mote_playlist;

bool mote_choose_clips(const mote_clip *clips, size_t count, const mote_clip_desc *desc, mote_playlist *out,
                       mote_error *error);

/* A pose is a list of numbers: ten for each transform, and then any others. */
enum { MOTE_TRANSLATION = 0, MOTE_ROTATION = 3, MOTE_SCALE = 7, MOTE_TRANSFORM_SIZE = 10 };

typedef struct mote_clip_source {
    void *user;
    uint32_t transform_count, value_count;
    void (*pose)(void *user, uint32_t clip, double time, double *values);
    /* Rotations are quaternions of any length. */
    void (*place)(void *user, const double *values, mote_affine *joints, float *weights);
} mote_clip_source;

/* Gives the shape's rig its frames. */
bool mote_sample_clips(const mote_clip_source *source, const mote_playlist *playlist,
                       const mote_clip_desc *desc, mote_shape *shape, mote_error *error);

#endif
