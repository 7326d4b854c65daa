/* Turbulence is a chain of shears, each a wave that pushes across itself. Fine ones come first and coarse
 * ones stretch what they made, which is what draws dust out into wisps; the other way round it looks
 * crumpled. */
#include "moment/flow.h"

#include "motion/prelude.h"

/* In waves across `turbulence_size`. */
#define FINEST 9.5
#define COARSEST 0.6
/* Each also squeezes a little along itself, which gathers dust into veins. */
#define SQUEEZE 0.3f
/* Past this push for its wavelength, a shear only scrambles. */
#define MOST_STRAIN 0.26f
#define DIRECTIONS 7U

static vec3 any_direction(uint32_t number)
{
    return in_bell(mote_hash(DIRECTIONS * 1000 + number));
}

void mote_set_flow(const mote_options *options, vec3 carried, float fraction, Uniforms *u)
{
    vec3 push = vec3(0, 1, 0);
    for (uint32_t i = 0; i < SHEARS; i++) {
        /* The eddies lie between the finer of the others. */
        const bool is_eddy = i < EDDY_SHEARS;
        const double rank =
            is_eddy ? (i - 0.7) / (SHEARS - EDDY_SHEARS) : (i - EDDY_SHEARS + 1.0) / (SHEARS - EDDY_SHEARS);
        const double waves = FINEST * mote_pow(COARSEST / FINEST, rank);
        const float frequency = (float)(waves / options->turbulence_size);
        const vec3 along = direction(add(push, scale(any_direction(2 * i), 0.55f)));
        push = direction(cross(along, any_direction(2 * i + 1)));
        const float strength = is_eddy ? 0.7f * saturate(u->turbulence / EDDIES_FROM - 1) : 1;
        const float wanted = strength * u->turbulence * (float)mote_pow(waves / 0.7, -0.8);
        const float most = MOST_STRAIN / frequency * (1 + 3 * square(square((float)rank)));
        const vec3 wave = scale(along, frequency);
        const float phase = mote_unit_float(mote_hash(u->seed + i)) +
                            (i % 2 ? 0.3f : -0.3f) * sqrt((float)waves) * fraction - dot(wave, carried);
        u->shears[i] = (Shear){.wave = wave,
                               .phase = phase,
                               .push = scale(add(push, scale(along, SQUEEZE)),
                                             wanted * most / sqrt(square(wanted) + square(most)))};
    }
}
