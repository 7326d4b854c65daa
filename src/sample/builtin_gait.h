/* The skeleton of shape:figure, and its walk and run. */
#ifndef MOTE_SAMPLE_BUILTIN_GAIT_H
#define MOTE_SAMPLE_BUILTIN_GAIT_H

#include "rig/clips.h"

/* From the thigh on, there is one on each side. */
enum { PELVIS, CHEST, HEAD, THIGH, SHIN, FOOT, UPPER_ARM, FOREARM, BONES };

/* `side` is 0 for the figure's right, at negative x, and 1 for its left. */
static inline uint8_t mote_figure_joint(int bone, int side)
{
    return (uint8_t)(bone >= THIGH && side ? bone + BONES - THIGH : bone);
}

void mote_list_figure_clips(mote_shape *shape);

/* `joints` has the one that each vertex is nearest to. */
bool mote_rig_figure(const uint8_t *joints, const mote_clip_desc *desc, mote_shape *shape, mote_error *error);

#endif
