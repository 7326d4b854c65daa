#include "cli/soundtrack.h"

#include "base/error.h"
#include "native/load.h"
#include <math.h>

/* A cut in the middle of a sound would click. */
#define FADE_SECONDS 0.004

void mote_soundtrack_read(const mote_scene *scene, const mote_sound *sound, int64_t first, size_t count,
                          float *out)
{
    const int64_t period = MOTE_MAX(llround(scene->period * sound->rate), 1);
    const int64_t skipped = llround(scene->options.audio_start * sound->rate),
                  length = (int64_t)sound->frame_count - skipped;
    const float per_frame = (float)(1 / (FADE_SECONDS * sound->rate));
    for (int64_t frame = first; frame < first + (int64_t)count; frame++) {
        const int64_t at = scene->options.loop ? (frame % period + period) % period : frame;
        const float gain = fminf(fminf(skipped ? (float)at * per_frame : 1,
                                       length > period ? (float)(period - at) * per_frame : 1),
                                 1);
        const bool sounds = at >= 0 && at < period && at < length;
        for (uint32_t channel = 0; channel < sound->channels; channel++)
            *out++ = sounds ? gain * sound->samples[(at + skipped) * sound->channels + channel] : 0;
    }
}

bool mote_soundtrack_for_video(mote_arena *arena, const mote_scene *scene, double start, double seconds,
                               mote_sound *out, mote_error *error)
{
    mote_sound whole;
    if (!mote_load_sound(arena, scene->options.audio, &whole, error))
        return false;
    const size_t count = (size_t)MOTE_MAX(
        llround((scene->options.loop ? fmin(seconds, scene->period) : seconds) * whole.rate), 1);
    float *samples = mote_arena_alloc(arena, count, whole.channels * sizeof *samples, error);
    if (!samples)
        return false;
    mote_soundtrack_read(scene, &whole, llround(start * whole.rate), count, samples);
    *out = (mote_sound){
        .samples = samples, .frame_count = count, .channels = whole.channels, .rate = whole.rate};
    return true;
}
