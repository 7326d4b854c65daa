/* The formats that ffmpeg encodes, with frames laid out as each encoder wants them. */
#ifndef MOTE_WRITE_VIDEO_H
#define MOTE_WRITE_VIDEO_H

#include "base/memory.h"
#include "write/destination.h"
#include "write/frames.h"

typedef struct mote_video mote_video;

/* Lives in `arena`; call mote_video_stop before freeing that. `destination` is open, and the caller commits
 * it. */
mote_video *mote_video_start(mote_arena *arena, const mote_frames_desc *desc,
                             const mote_destination *destination, mote_error *error);
bool mote_video_write(mote_video *video, const uint8_t *rgba, mote_error *error);
bool mote_video_finish(mote_video *video, mote_error *error);
void mote_video_stop(mote_video *video);

#endif
