/* The table of effects. */
#ifndef MOTE_MOTION_EFFECTS_H
#define MOTE_MOTION_EFFECTS_H

#include "motion/stages.h"

typedef enum mote_effect_id {
#define ARRIVE(name, ...) MOTE_EFFECT_##name,
#define ARRIVE_AS ARRIVE
#define LEAVE ARRIVE
#define LEAVE_AS ARRIVE
#include "motion/effects.def"
    MOTE_EFFECT_COUNT
} mote_effect_id;

typedef enum mote_ending {
    MOTE_ENDS_SHAPED,
    MOTE_ENDS_AIRBORNE,
    MOTE_ENDS_HEAPED,
    MOTE_ENDS_FLAT,
    MOTE_ENDS_GONE
} mote_ending;

typedef struct mote_effect {
    const char *name, *defaults;
    mote_stage stage, place;
    mote_ending ending;
    mote_effect_id partner, classic;
} mote_effect;

extern const mote_effect mote_effects[MOTE_EFFECT_COUNT];

/* The names in order, each followed by a bar. */
extern const char mote_effect_names[];

static inline bool mote_ends_on_floor(mote_ending ending)
{
    return ending == MOTE_ENDS_HEAPED || ending == MOTE_ENDS_FLAT;
}

#endif
