/* The host function of motion/shared/film.glsl. */
#ifndef MOTE_MOTION_FILM_TEXEL_H
#define MOTE_MOTION_FILM_TEXEL_H

#include "base/maths.h"
#include "motion/stages.h"

MOTE_INLINE vec4 film_texel(const void *films, int end, int x, int y)
{
    const mote_film_texels *film = (const mote_film_texels *)films + end;
    const uint32_t at = (uint32_t)y * film->width + (uint32_t)x, last = film->last;
    const int32_t texel = (int32_t)film->texels[(int32_t)MOTE_MIN(at, last)];
    return vec4((float)(texel & 255) * (1.0f / 255), (float)(texel >> 8 & 255) * (1.0f / 255),
                (float)(texel >> 16 & 255) * (1.0f / 255), (float)(texel >> 24 & 255) * (1.0f / 255));
}

#endif
