/* Frames to raw RGBA, PNG, a PNG sequence, MP4, WebM, ProRes 4444 or GIF.
 *
 * Use one from one thread, and ignore SIGPIPE if raw frames go to a pipe. A call that is kept waiting
 * asks the host's progress callback, after a signal and once a second, whether to go on. */
#ifndef MOTE_WRITE_FRAMES_H
#define MOTE_WRITE_FRAMES_H

#include "write/output.h"

typedef struct mote_frames_desc {
    mote_output output;
    uint32_t width, height;
    double fps;
    bool transparent; /* when false, alpha is ignored, except that raw frames are passed on as they are */
} mote_frames_desc;

typedef struct mote_frames mote_frames;

mote_frames *mote_frames_open(const mote_host *host, const mote_frames_desc *desc, mote_error *error);

/* `rgba` is sRGB with straight alpha, top row first, and is borrowed only for the call. `frame` names the
 * file of a sequence; a video takes frames in the order given. After a failure, abort. */
bool mote_frames_write(mote_frames *frames, uint64_t frame, const uint8_t *rgba, mote_error *error);

/* Both free it. Abort takes NULL, and keeps the finished files of a sequence. */
bool mote_frames_finish(mote_frames *frames, mote_error *error);
void mote_frames_abort(mote_frames *frames);

#endif
