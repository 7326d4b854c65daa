/* A sound, measured once, so that what follows it is a pure function of time. */
#ifndef MOTE_SOUND_SOUND_H
#define MOTE_SOUND_SOUND_H

#include <motefx/script.h>

enum { MOTE_SPECTRUM_RATE = 100, MOTE_OCTAVES = 10, MOTE_LONGEST_SOUND = 3600 };

/* Plain data in one block, the same on every platform. */
typedef struct mote_spectrum {
    uint32_t count; /* MOTE_SPECTRUM_RATE to a second */
    /* For octaves centred on 31.25 Hz to 16 kHz: eight steps to each doubling of power, up to 255 at full
     * scale. 0 is silence. */
    uint8_t levels[][MOTE_OCTAVES];
} mote_spectrum;

static inline size_t mote_spectrum_size(uint32_t count)
{
    return sizeof(mote_spectrum) + (size_t)count * MOTE_OCTAVES;
}

/* Free it with mote_free. */
mote_spectrum *mote_measure_sound(const mote_host *host, const mote_sound *sound, mote_error *error);

typedef struct mote_envelope_desc {
    double low, high; /* of the band, in hertz */
    bool onsets;      /* sudden rises, instead of the level */
    double decay;     /* seconds in which it falls to a twentieth */
} mote_envelope_desc;

/* Writes spectrum->count values from 0 to 1, where 1 is the most that the sound reaches. */
void mote_sound_envelope(const mote_spectrum *spectrum, const mote_envelope_desc *desc, float *out);

/* What is left of a pulse after `age` seconds. */
double mote_decayed(double age, double decay);

#endif
