#include "motion/effects.h"

const mote_effect mote_effects[MOTE_EFFECT_COUNT] = {
#define LEAVE(name, stage, place, end, partner, classic, defaults, help)                                     \
    {#name,                                                                                                  \
     defaults,                                                                                               \
     MOTE_STAGE_##stage,                                                                                     \
     MOTE_STAGE_##place,                                                                                     \
     MOTE_ENDS_##end,                                                                                        \
     MOTE_EFFECT_##partner,                                                                                  \
     MOTE_EFFECT_##classic},
#define LEAVE_AS LEAVE
#define ARRIVE(name, stage, ...) LEAVE(name, stage, hold, SHAPED, __VA_ARGS__)
#define ARRIVE_AS ARRIVE
#include "motion/effects.def"
};

const char mote_effect_names[] =
#define ARRIVE(name, ...) #name "|"
#define ARRIVE_AS ARRIVE
#define LEAVE ARRIVE
#define LEAVE_AS ARRIVE
#include "motion/effects.def"
    ;
