/* Options that change with time: by keys, or with a sound. moment/keyed.h reads them. */
#ifndef MOTE_PLAN_TRACKS_H
#define MOTE_PLAN_TRACKS_H

#include "script/easing.h"
#include "script/script.h"
#include "sound/sound.h"

/* An option's value as numbers that can be blended. Colours are the share that is not the model's own, then
 * red, green and blue for each stop, times that share. */
enum { MOTE_MOST_CHANNELS = 1 + 3 * MOTE_MOST_COLORS };

/* One list of keys. */
typedef struct mote_key_times {
    double *times; /* NaN where none is given, until the period is known */
    uint32_t count;
} mote_key_times;

typedef struct mote_key {
    const double *time;
    mote_curve easing; /* the way into it */
    double *values;
} mote_key;

/* One item of `react`. */
typedef struct mote_reaction {
    struct mote_reaction *next;
    mote_envelope_desc desc;
    bool to_beat;
    float *envelope; /* NULL to the beat, and until the scene has its sound */
} mote_reaction;

typedef struct mote_track {
    struct mote_track *next;
    mote_option_name name;
    uint32_t channels, key_count;
    mote_key *keys;
    const mote_reaction *reaction; /* if so, the one key is where it takes the option */
    bool returns;                  /* in a loop, a key at the period's end is the first one again */
} mote_track;

typedef struct mote_scene mote_scene;
typedef struct mote_body mote_body;

void mote_channels_of(const mote_options *options, const mote_option_name *name, uint32_t channels,
                      double *out);
void mote_set_channels(mote_options *options, const mote_option_name *name, uint32_t channels,
                       const double *values);

const mote_track *mote_find_track(const mote_track *first, mote_option_id id);
/* Whether any key or reaction has `color` as the model's own. */
bool mote_tracks_reach_model_color(const mote_track *first);

bool mote_plan_scene_tracks(mote_scene *scene, mote_error *error);
/* The scene's, for options that the body does not set, and its own. */
bool mote_plan_body_tracks(mote_scene *scene, mote_body *body, mote_error *error);

/* What is ever above zero, or ever has a colour, is prepared for as if it always were. `inner`, which may be
 * NULL, is a place whose own options the tracks leave alone. */
void mote_allow_for_tracks(const mote_track *tracks, const mote_node *inner, mote_options *options);

/* -1 if no key has a time. */
double mote_last_key_time(const mote_scene *scene);
/* Once the period is known. */
bool mote_time_keys(mote_scene *scene, mote_error *error);

#endif
