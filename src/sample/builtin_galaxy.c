/* A spiral galaxy of radius about 1. Each star comes from its own index alone. */
#include "base/error.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "sample/builtin_parts.h"
#include <math.h>

enum { GRAIN = 1 << 13, CLUSTERS = 420 };

/* The shares of the stars, added up; the rest lie in the arms. */
static const float BULGE = 0.11f, DISC = 0.40f, CLUSTERED = 0.48f;

static const mote_palette by_radius = {{255, 226, 160}, {255, 150, 130}, {120, 130, 255}, {60, 170, 255}};
static const mote_palette young = {{255, 70, 160}, {255, 120, 210}, {130, 190, 255}, {215, 240, 255}};

static uint32_t next(uint32_t *state)
{
    return mote_hash(*state += 0x9e3779b9);
}

static float uniform(uint32_t *state)
{
    return mote_unit_float(next(state));
}

/* Near normal, with a deviation of 1: the sum of three 10-bit numbers. */
static float bell(uint32_t *state)
{
    const uint32_t bits = next(state);
    return (float)(int32_t)((bits & 1023) + (bits >> 10 & 1023) + (bits >> 22)) / 512 - 2.997f;
}

/* Returns the distance from the centre. */
static float place_in_disc(uint32_t *state, bool in_arm, float *position)
{
    const float along = uniform(state), pick = uniform(state);
    /* Few reach the rim, so the arms fade out. */
    float radius = (in_arm ? 0.08f : 0.04f) + 0.94f * (1 - sqrtf(1 - along)) + 0.3f * along * (1 - along),
          angle = (float)(2 * MOTE_PI) * pick;
    if (in_arm) {
        /* Two great arms, and two faint ones between them. Stars trail off one edge; the other is sharp,
         * and a lane of dust runs just behind it. */
        const float arm = pick < 0.76f ? (pick < 0.38f ? 0 : 2) : (pick < 0.88f ? 1 : 3);
        const float spread = bell(state), side = spread < 0 ? 0.6f * spread - 0.4f : spread;
        const float ripple = fabsf(9 * radius + arm / 3 - floorf(9 * radius + arm / 3) - 0.5f);
        angle = arm * (float)(MOTE_PI / 2) + 14 * radius / (radius + 0.8f) + 0.16f * ripple;
        radius += side * (0.02f + 0.04f * radius);
    }
    position[0] = radius * (float)mote_cos(angle);
    position[1] = radius * (float)mote_sin(angle);
    return radius;
}

static void make_stars(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_builder *builder = context;
    for (size_t i = begin; i < end; i++) {
        uint32_t state = mote_hash((uint32_t)i);
        float *position = builder->positions + 3 * i;
        position[0] = position[1] = position[2] = 0;
        const float kind = uniform(&state), size = uniform(&state);
        const bool clustered = kind >= DISC && kind < CLUSTERED;
        float scatter, tone;
        if (kind < BULGE) {
            scatter = 0.025f + 0.07f * size;
            tone = 0.15f * size;
        } else if (clustered) {
            const float rank = uniform(&state);
            uint32_t shared = mote_hash((uint32_t)(rank * sqrtf(rank) * CLUSTERS) + 7);
            const float radius = place_in_disc(&shared, true, position);
            scatter = (0.004f + 0.016f * size * size) * (radius < 0.25f ? 5 : 1);
            tone = uniform(&shared);
        } else {
            tone = 1.6f * place_in_disc(&state, kind >= DISC, position) + 0.3f * size - 0.2f;
            scatter = kind < DISC ? 0.03f : 0.003f + 0.03f * size * size * size * size;
            position[2] = 0.011f * bell(&state);
        }
        for (int k = 0; k < 3; k++)
            position[k] += (k < 2 ? scatter : 0.6f * scatter) * bell(&state);
        mote_palette_color(clustered ? young : by_radius, tone, builder->colors + 4 * i);
        mote_builtin_turn(position, 2, 1, 0.6f, 0.8f);
        mote_builtin_turn(position, 0, 1, 0.96f, 0.28f);
    }
}

bool mote_builtin_galaxy(size_t count, mote_shape *out, mote_error *error)
{
    if (!count)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "a galaxy needs at least one star");
    mote_builder builder;
    if (!mote_builder_start(&builder, out, count, 0, error))
        return false;
    mote_parallel_for(out->arena.host, count, GRAIN, make_stars, &builder);
    return true;
}
