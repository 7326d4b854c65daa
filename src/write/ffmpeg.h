/* An ffmpeg process, and the thread that feeds it frames while the caller draws the next. */
#ifndef MOTE_WRITE_FFMPEG_H
#define MOTE_WRITE_FFMPEG_H

#include "base/memory.h"
#include "write/destination.h"

typedef struct mote_ffmpeg mote_ffmpeg;

/* Searches PATH. */
bool mote_ffmpeg_find(char program[PATH_MAX], mote_error *error);

/* `arguments` ends with NULL, and reads from pipe:0. The process has `destination` as its standard output,
 * and is killed if the calling thread ends. Lives in `arena`; call mote_ffmpeg_stop before freeing that. */
mote_ffmpeg *mote_ffmpeg_start(mote_arena *arena, char *const *arguments, size_t frame_size,
                               const mote_destination *destination, mote_error *error);

/* Waits for room for a frame. Fill it, then send it. */
uint8_t *mote_ffmpeg_reserve(mote_ffmpeg *ffmpeg, mote_error *error);
void mote_ffmpeg_send(mote_ffmpeg *ffmpeg);

/* Waits until the file is complete. */
bool mote_ffmpeg_finish(mote_ffmpeg *ffmpeg, mote_error *error);
/* Ends the process and the thread if they still run. */
void mote_ffmpeg_stop(mote_ffmpeg *ffmpeg);

#endif
