/* Running the stages on the processor: each is one vector loop over a batch that stays in cache. */
#ifndef MOTE_MOTION_STAGES_H
#define MOTE_MOTION_STAGES_H

#include "motion/types.h"

typedef enum mote_stage {
#define MOVE(name) MOTE_STAGE_##name,
#define PREPARE MOVE
#define SHADE MOVE
#include "motion/stages.def"
    MOTE_STAGE_COUNT
} mote_stage;

typedef uint64_t mote_stage_set;
#define MOTE_STAGE(name) ((mote_stage_set)1 << MOTE_STAGE_##name)
_Static_assert(MOTE_STAGE_COUNT <= 64, "a stage set has 64 bits");

enum { MOTE_BATCH = 256 };

#define MOTE_UINT_LANES(name) uint name[MOTE_BATCH];
#define MOTE_FLOAT_LANES(name) float name[MOTE_BATCH];
#define MOTE_VEC3_LANES(name) float name[3][MOTE_BATCH];

/* The stored words of one end, padded to whole batches. Arrays that no stage reads may be NULL. */
typedef struct mote_words {
    const uint32_t *places; /* two words a particle */
    const uint32_t *details;
    const uint32_t *velocities;
} mote_words;

typedef struct mote_batch {
    PARTICLE_FIELDS(MOTE_UINT_LANES, MOTE_FLOAT_LANES, MOTE_VEC3_LANES)
    _Alignas(64) mote_words from_words;
    mote_words to_words;
    size_t first; /* a multiple of MOTE_BATCH */
} mote_batch;

/* Runs the MOVE and PREPARE stages that are in the set. */
typedef void mote_stage_runner(mote_batch *batch, const Uniforms *uniforms, mote_stage_set stages);
MOTE_DECLARE_KERNEL(mote_stage_runner, mote_move_batch);

#endif
