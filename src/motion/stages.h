/* Running the stages on the processor: each is one vector loop over a batch that stays in cache. */
#ifndef MOTE_MOTION_STAGES_H
#define MOTE_MOTION_STAGES_H

#include "motion/shared/maps.glsl.h"
#include "motion/shared/particle.glsl.h"
#include "motion/shared/run.glsl.h"
#include "motion/shared/uniforms.glsl.h"

typedef enum mote_stage {
#define MOVE(name) MOTE_STAGE_##name,
#define PREPARE MOVE
#define SHADE MOVE
#define OF_EFFECT MOVE
#include "motion/stages.def"
    MOTE_STAGE_COUNT
} mote_stage;

__extension__ typedef unsigned __int128 mote_stage_set;
#define MOTE_STAGE(name) ((mote_stage_set)1 << MOTE_STAGE_##name)
_Static_assert(MOTE_STAGE_COUNT <= 128, "a stage set has 128 bits");

/* What an effect that has a shade() adds to a draw. */
#define MOTE_EFFECT_SHADING                                                                                  \
    (MOTE_STAGE(before_shade) | MOTE_STAGE(shade) | MOTE_STAGE(after_shade) | MOTE_STAGE(grow))

#define MOTE_RIDING_FROM (MOTE_STAGE(find_from_frame) | MOTE_STAGE(read_from_nodes) | MOTE_STAGE(ride_from))
#define MOTE_RIDING_TO (MOTE_STAGE(find_to_frame) | MOTE_STAGE(read_to_nodes) | MOTE_STAGE(ride_to))
#define MOTE_FILM_STAGES (MOTE_STAGE(film_from) | MOTE_STAGE(film_to))
#define MOTE_SURFACE_STAGES (MOTE_STAGE(surface) | MOTE_STAGE(turn_normal) | MOTE_STAGE(turn_resting_normal))

enum { MOTE_BATCH = 256 };

/* The stored words of one end, padded to whole batches. Arrays that no stage reads may be NULL. */
typedef struct mote_words {
    const uint32_t *places; /* two words a particle */
    const uint32_t *details;
    const uint32_t *velocities;
    const uint32_t *bindings; /* four words a particle */
} mote_words;

/* One frame of a film. */
typedef struct mote_film_texels {
    const uint32_t *texels;
    uint32_t width, last;
} mote_film_texels;

typedef struct mote_batch {
    MOTE_PARTICLE_LANES /* such as float position[3][MOTE_BATCH] */
        _Alignas(64) mote_words from_words;
    mote_words to_words;
    size_t first; /* a multiple of MOTE_BATCH */
    const struct mote_ride *from_ride, *to_ride;
    const mote_film_texels *films; /* of both ends */
    const struct mote_effect *effect;
    const void *context; /* for host functions */
    const void *turns;   /* of the order map: the context of those in motion/ */
} mote_batch;

/* Runs the MOVE, PREPARE and OF_EFFECT stages that are in the set. */
typedef void mote_stage_runner(mote_batch *batch, const Uniforms *uniforms, mote_stage_set stages);
MOTE_DECLARE_KERNEL(mote_stage_runner, mote_move_batch);

#endif
