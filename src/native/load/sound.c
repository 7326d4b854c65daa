/* A sound file's samples, decoded by the ffmpeg program, which video needs anyway. */
#include "sound/sound.h"
#include "base/error.h"
#include "native/load.h"
#include "native/load/child.h"
#include <string.h>

enum { CHANNELS = 2, RATE = 48000 };

static bool read_sound(mote_files *files, const char *path, mote_sound *out, mote_error *error)
{
    mote_bytes file, decoded;
    if (!mote_files_open(files, path, &file, error))
        return false;
    /* A sound grows far more than a model does when it is decoded. */
    mote_child_desc desc = mote_child_defaults("ffmpeg", (mote_bytes){NULL, 8 * file.size});
    desc.input = file;
    if (!mote_run_child(files, &desc, &decoded, error))
        return false;
    const size_t frames = decoded.size / (CHANNELS * sizeof(float));
    if (!frames || frames / RATE >= MOTE_LONGEST_SOUND)
        return mote_fail(error, frames ? MOTE_ERROR_LIMIT : MOTE_ERROR_FORMAT,
                         frames ? "a sound must be shorter than an hour" : "its sound is empty");
    float *samples = mote_arena_alloc(files->arena, frames, CHANNELS * sizeof(float), error);
    if (samples)
        *out = (mote_sound){.samples = memcpy(samples, decoded.data, frames * CHANNELS * sizeof(float)),
                            .frame_count = frames,
                            .channels = CHANNELS,
                            .rate = RATE};
    return samples;
}

bool mote_load_sound(mote_arena *arena, const char *path, mote_sound *out, mote_error *error)
{
    mote_files files = {.arena = arena};
    const bool done = read_sound(&files, path, out, error);
    mote_files_close(&files);
    return done || mote_fail_in(error, "%s", path);
}
