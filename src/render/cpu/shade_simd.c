#include "motion/stage_loop.h"
#include "render/cpu/canvas.h"

#include "render/loops.h"

void MOTE_KERNEL(mote_shade_batch)(mote_batch *batch, const Uniforms *uniforms, mote_stage_set stages)
{
#define MOVE(name)
#define PREPARE(name)
#define OF_EFFECT(name)
#define SHADE RUN_STAGE
#include "motion/stages.def"
}
