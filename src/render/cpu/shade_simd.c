#include "motion/stage_loop.h"
#include "render/cpu/lanes.h"

#include "motion/prelude.h"
#include "render/loops.h"

/* Whole texels are copied and then parted, which is several times faster than gathering each channel. */
static void loop_read_view_map(mote_batch *restrict batch, const Uniforms *restrict uniforms)
{
    (void)uniforms;
    const mote_cpu_maps *maps = &((const mote_canvas *)batch->context)->maps;
    const uint32_t stride = maps->stride, last = stride * maps->rows - 1;
    const floats4 *texels = (const floats4 *)maps->texels;
    uint32_t indices[MOTE_BATCH];
    _Alignas(64) float copies[4 * MOTE_BATCH];
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++) {
        const uint32_t index =
            to_uint(max(batch->in_map[1][i], 0)) * stride + to_uint(max(batch->in_map[0][i], 0));
        indices[i] = MOTE_MIN(index, last);
    }
    for (size_t i = 0; i < MOTE_BATCH; i++)
        ((floats4 *)copies)[i] = texels[indices[i]];
    for (size_t i = 0; i < MOTE_BATCH; i += 16)
        part_channels(copies + 4 * i, &batch->texel[0][i], MOTE_BATCH);
}

#define loop_read_light_map loop_read_view_map

static void loop_read_model(mote_batch *restrict batch, const Uniforms *restrict uniforms)
{
    const mote_canvas *canvas = batch->context;
    const uint32_t stride = (uint32_t)canvas->stride;
    const float *nearness = canvas->model.nearness + mote_pixel_index(canvas, 0, 0);
    uint32_t pixels[MOTE_BATCH];
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++)
        pixels[i] = to_uint(clamp(batch->y[i], 0, uniforms->picture_height - 1)) * stride +
                    to_uint(clamp(batch->x[i], 0, uniforms->picture_width - 1));
    for (size_t i = 0; i < MOTE_BATCH; i++)
        batch->texel[0][i] = nearness[pixels[i]];
}

void MOTE_KERNEL(mote_shade_batch)(mote_batch *batch, const Uniforms *uniforms, mote_stage_set stages)
{
#define MOVE(name)
#define PREPARE(name)
#define OF_EFFECT(name)
#define SHADE RUN_STAGE
#include "motion/stages.def"
}

bool MOTE_KERNEL(mote_batch_shows)(const mote_batch *batch)
{
    int32_t any = 0;
    MOTE_VECTOR_LOOP
    for (size_t i = 0; i < MOTE_BATCH; i++)
        any |= batch->weight[i] > 0;
    return any;
}
