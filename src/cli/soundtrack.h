/* A scene's sound on the scene's clock: from audio_start, cut at the period, and repeated by a loop. */
#ifndef MOTE_CLI_SOUNDTRACK_H
#define MOTE_CLI_SOUNDTRACK_H

#include "plan/scene.h"

/* Writes `count` frames, from the one numbered `first` since time 0. */
void mote_soundtrack_read(const mote_scene *scene, const mote_sound *sound, int64_t first, size_t count,
                          float *out);

/* What a video of `seconds` from the time `start` plays, over and over if it is shorter. Lives in `arena`. */
bool mote_soundtrack_for_video(mote_arena *arena, const mote_scene *scene, double start, double seconds,
                               mote_sound *out, mote_error *error);

#endif
