#include "motion/effects.h"

const mote_effect mote_effects[MOTE_EFFECT_COUNT] = {
#define EFFECT(name, ending, partner, classic, shades, defaults, help, reads)                                \
    {#name,                                                                                                  \
     defaults,                                                                                               \
     MOTE_ENDS_##ending,                                                                                     \
     MOTE_EFFECT_##name,                                                                                     \
     MOTE_EFFECT_##partner,                                                                                  \
     MOTE_EFFECT_##classic,                                                                                  \
     shades,                                                                                                 \
     NULL,                                                                                                   \
     reads},
#include "motion/effects.def"
};

const char mote_effect_names[] =
#define EFFECT(name, ...) #name "|"
#include "motion/effects.def"
    ;
