/* From a sound's spectrum to one curve that an option can follow. */
#include "base/maths.h"
#include "sound/sound.h"
#include <math.h>

/* A band that never comes within 30 dB of the whole sound is as good as empty. */
#define FAINTEST_BAND 0.03f
/* Of the strongest onset. */
#define WEAKEST_ONSET 0.2f
/* A rise is measured over this many values, and an onset is the largest rise as far to either side. */
enum { ONSET_SPAN = 4 };

typedef struct listener {
    const mote_spectrum *spectrum;
    int first, last; /* octaves */
    float amplitude[256];
} listener;

static int octave_of(double hertz)
{
    const double octave = mote_log(hertz / 31.25) / mote_log(2) + 0.5;
    return (int)MOTE_CLAMP(octave, 0, MOTE_OCTAVES - 1);
}

static float level_at(const listener *l, uint32_t at, int first, int last)
{
    float power = 0;
    for (int band = first; band <= last; band++)
        power += l->amplitude[l->spectrum->levels[at][band]] * l->amplitude[l->spectrum->levels[at][band]];
    return sqrtf(power);
}

/* Against the loudest of the recent past, so that the ripple of a low note is no rise. */
static float rise_at(const listener *l, uint32_t at)
{
    float rise = 0;
    for (int band = l->first; band <= l->last; band++) {
        uint8_t before = 0;
        for (uint32_t back = ONSET_SPAN / 2; back <= ONSET_SPAN + 1 && back <= at; back++)
            before = MOTE_MAX(before, l->spectrum->levels[at - back][band]);
        rise += fmaxf(l->amplitude[l->spectrum->levels[at][band]] - l->amplitude[before], 0);
    }
    return rise;
}

/* An onset goes where its rise is half done. */
static void keep_onsets(float *rises, uint32_t count)
{
    for (uint32_t at = 0; at < count;) {
        const uint32_t end = MOTE_MIN(at + 2 * ONSET_SPAN, count);
        float peak = 0;
        for (uint32_t i = at; i < MOTE_MIN(at + ONSET_SPAN, count); i++)
            peak = fmaxf(peak, rises[i]);
        const bool begins = peak > WEAKEST_ONSET && rises[at] >= 0.5f * peak;
        rises[at++] = begins ? peak : 0;
        while (begins && at < end)
            rises[at++] = 0;
    }
}

double mote_decayed(double age, double decay)
{
    return age < 10 * decay ? mote_exp(-3 * age / decay) : 0;
}

void mote_sound_envelope(const mote_spectrum *spectrum, const mote_envelope_desc *desc, float *out)
{
    listener l = {.spectrum = spectrum, .first = octave_of(desc->low), .last = octave_of(desc->high)};
    for (int level = 1; level < 256; level++)
        l.amplitude[level] = (float)mote_pow(2, (level - 255) / 16.0);
    float most = 1e-4f;
    for (uint32_t at = 0; at < spectrum->count; at++) {
        out[at] = desc->onsets ? rise_at(&l, at) : level_at(&l, at, l.first, l.last);
        most = fmaxf(most, fmaxf(out[at], FAINTEST_BAND * level_at(&l, at, 0, MOTE_OCTAVES - 1)));
    }
    for (uint32_t at = 0; at < spectrum->count; at++)
        out[at] /= most;
    if (desc->onsets)
        keep_onsets(out, spectrum->count);
    const float kept = (float)mote_decayed(1.0 / MOTE_SPECTRUM_RATE, desc->decay);
    for (uint32_t at = 1; at < spectrum->count; at++)
        out[at] = fmaxf(out[at], out[at - 1] > 1e-4f ? out[at - 1] * kept : 0);
}
