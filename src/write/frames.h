/* Frames to raw RGBA, PNG, a PNG sequence, MP4, WebM, ProRes 4444, GIF, WebP or APNG.
 *
 * Use one from one thread, and ignore SIGPIPE if raw frames go to a pipe. A call that is kept waiting
 * asks the host's progress callback, after a signal and once a second, whether to go on. */
#ifndef MOTE_WRITE_FRAMES_H
#define MOTE_WRITE_FRAMES_H

#include "write/output.h"
#include <motefx/script.h>

typedef enum mote_quality {
    MOTE_QUALITY_HIGH,
    MOTE_QUALITY_DRAFT,
    MOTE_QUALITY_WEB,
    MOTE_QUALITY_MASTER
} mote_quality;

typedef struct mote_frames_desc {
    mote_output output;
    uint32_t width, height;
    double fps;
    bool transparent;  /* when false, alpha is ignored, except that raw frames are passed on as they are */
    const char *label; /* optional, for PNG; borrowed until the end */
    unsigned h264_encoder; /* which to use, of MOTE_H264_ENCODERS; the best is 0 */

    /* The rest are for video. */
    mote_quality quality;
    double coarsening; /* doublings of the quantiser beyond the quality's own */
    bool plays_once;
    const mote_sound *sound; /* optional; borrowed for mote_frames_open, and repeated to fill `seconds` */
    double seconds;
    /* With most_bytes, a file of a size outside these is not kept, and finishing fails with MOTE_ERROR_LIMIT.
     */
    uint64_t least_bytes, most_bytes;
    uint64_t *bytes; /* optional: is then given the size */
} mote_frames_desc;

/* If ffmpeg cannot start the one asked for, a call fails with MOTE_ERROR_UNSUPPORTED: start again with the
 * next. */
enum { MOTE_H264_ENCODERS = 6 };

typedef struct mote_frames mote_frames;

mote_frames *mote_frames_open(const mote_host *host, const mote_frames_desc *desc, mote_error *error);

/* `rgba` is sRGB with straight alpha, top row first, and is borrowed only for the call. `frame` names the
 * file of a sequence; a video takes frames in the order given. After a failure, abort. */
bool mote_frames_write(mote_frames *frames, uint64_t frame, const uint8_t *rgba, mote_error *error);

/* Both free it. Abort takes NULL, and keeps the finished files of a sequence. */
bool mote_frames_finish(mote_frames *frames, mote_error *error);
void mote_frames_abort(mote_frames *frames);

#endif
