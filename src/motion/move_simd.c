#include "motion/stage_loop.h"

#include "motion/shared/words.h"

#include "motion/shared/disturb.h"
#include "motion/shared/timing.h"
#include "motion/shared/unpack.h"

#include "effect_sources.h"

#define MOVE STAGE_LOOP
#define PREPARE STAGE_LOOP
#define SHADE(name)
#include "motion/stages.def"

void MOTE_KERNEL(mote_move_batch)(mote_batch *batch, const Uniforms *uniforms, mote_stage_set stages)
{
#define MOVE RUN_STAGE
#define PREPARE RUN_STAGE
#define SHADE(name)
#include "motion/stages.def"
}
