/* The table of effects, whose rows are generated from the files in effects/. */
#ifndef MOTE_MOTION_EFFECTS_H
#define MOTE_MOTION_EFFECTS_H

#include "motion/stages.h"

typedef enum mote_effect_id {
#define EFFECT(name, ...) MOTE_EFFECT_##name,
#include "motion/effects.def"
    MOTE_EFFECT_COUNT,
    /* A user's effect has a number from here up, made from its name. */
    MOTE_EFFECT_FIRST_OWN = 1 << 30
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
    mote_ending ending;
    mote_effect_id id;
    /* For one that leaves a shape, what brings it back; itself, by running backwards. For one that arrives,
     * the effect whose ending it starts from; itself, if it starts from a shape. */
    mote_effect_id partner;
    mote_effect_id classic; /* takes its place under the option of that name */
    bool shades;
    const struct mote_program *program; /* of a user's effect; NULL for a built-in */
    const char *reads; /* of a built-in: which of swirl, reach and bounce, each followed by a bar */
} mote_effect;

extern const mote_effect mote_effects[MOTE_EFFECT_COUNT];

/* The names in order, each followed by a bar. */
extern const char mote_effect_names[];

static inline bool mote_ends_on_floor(mote_ending ending)
{
    return ending == MOTE_ENDS_HEAPED || ending == MOTE_ENDS_FLAT;
}

#endif
