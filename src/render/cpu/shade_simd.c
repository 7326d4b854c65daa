#include "render/cpu/canvas.h"

#include "motion/stage_loop.h"
#include "render/shared/shading.h"

#define MOVE(name)
#define PREPARE(name)
#define SHADE STAGE_LOOP
#include "motion/stages.def"

void MOTE_KERNEL(mote_shade_batch)(mote_batch *batch, const Uniforms *uniforms, mote_stage_set stages)
{
#define MOVE(name)
#define PREPARE(name)
#define SHADE RUN_STAGE
#include "motion/stages.def"
}
