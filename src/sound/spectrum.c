/* Samples to the power in each octave. */
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "sound/sound.h"
#include <math.h>

/* One pass would let a loud bass show in every band. */
enum { PASSES = 2 };

/* Band-pass biquads, side by side so that they run as vectors. */
typedef struct filters {
    double gain[MOTE_OCTAVES], a1[MOTE_OCTAVES], a2[MOTE_OCTAVES];
    double z1[PASSES][MOTE_OCTAVES], z2[PASSES][MOTE_OCTAVES];
} filters;

static filters filters_for(uint32_t rate)
{
    filters f = {0};
    for (int band = 0; band < MOTE_OCTAVES; band++) {
        const double angle = 2 * MOTE_PI * 31.25 * (1 << band) / rate, alpha = 0.5 * mote_sin(angle);
        if (angle > 0.9 * MOTE_PI)
            break;
        f.gain[band] = alpha / (1 + alpha);
        f.a1[band] = -2 * mote_cos(angle) / (1 + alpha);
        f.a2[band] = (1 - alpha) / (1 + alpha);
    }
    return f;
}

static void add_power(filters *f, double sample, double power[MOTE_OCTAVES])
{
    for (int band = 0; band < MOTE_OCTAVES; band++) {
        double x = sample;
        for (int pass = 0; pass < PASSES; pass++) {
            const double y = f->gain[band] * x + f->z1[pass][band];
            f->z1[pass][band] = f->z2[pass][band] - f->a1[band] * y;
            f->z2[pass][band] = -f->gain[band] * x - f->a2[band] * y;
            x = y;
        }
        power[band] += x * x;
    }
}

static double mono_sample(const mote_sound *sound, size_t frame)
{
    double sum = 0;
    for (uint32_t channel = 0; channel < sound->channels; channel++)
        sum += sound->samples[frame * sound->channels + channel];
    /* A trace of noise keeps the filters out of denormal numbers, which are slow. */
    return (isfinite(sum) ? sum / sound->channels : 0) + 1e-12 * mote_unit_float(mote_hash((uint32_t)frame));
}

static uint8_t level_of(double power)
{
    const double level = power > 0 ? 255.5 + 8 * mote_log(power) / mote_log(2) : 0;
    return (uint8_t)MOTE_CLAMP(level, 0, 255);
}

static bool check_sound(const mote_sound *sound, mote_error *error)
{
    if (!sound->samples || !sound->frame_count || !sound->channels || sound->rate < 1000)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "a sound needs samples, channels and a rate from 1000 Hz");
    return sound->frame_count / sound->rate < MOTE_LONGEST_SOUND ||
           mote_fail(error, MOTE_ERROR_LIMIT, "a sound must be shorter than an hour");
}

mote_spectrum *mote_measure_sound(const mote_host *host, const mote_sound *sound, mote_error *error)
{
    if (!check_sound(sound, error))
        return NULL;
    const uint32_t count =
        (uint32_t)((uint64_t)(sound->frame_count - 1) * MOTE_SPECTRUM_RATE / sound->rate + 1);
    mote_spectrum *spectrum = mote_alloc(host, mote_spectrum_size(count), 1, error);
    if (!spectrum)
        return NULL;
    spectrum->count = count;
    filters f = filters_for(sound->rate);
    size_t frame = 0;
    for (uint32_t i = 0; i < count; i++) {
        double power[MOTE_OCTAVES] = {0};
        const uint64_t end = (uint64_t)(i + 1) * sound->rate / MOTE_SPECTRUM_RATE;
        for (; frame < end && frame < sound->frame_count; frame++)
            add_power(&f, mono_sample(sound, frame), power);
        for (int band = 0; band < MOTE_OCTAVES; band++)
            spectrum->levels[i][band] = level_of(power[band] * MOTE_SPECTRUM_RATE / sound->rate);
    }
    return spectrum;
}
