/* (scene, view) to a list of draws, and what to do with their sums. Every renderer starts here. */
#ifndef MOTE_FRAME_FRAME_H
#define MOTE_FRAME_FRAME_H

#include "moment/camera.h"
#include "moment/keyed.h"
#include "moment/moment.h"

enum { MOTE_BLOOM_LEVELS = 6 };

typedef struct mote_finish {
    vec4 background; /* sRGB, premultiplied */
    bool additive;
    float exposure, glow;
    float grain, grain_cells_a_pixel;
    uint32_t grain_seed;
    bool blooms;
    uint32_t bloom_shift; /* the first level has one texel for 2^shift pixels each way */
    float bloom_weights[MOTE_BLOOM_LEVELS];
} mote_finish;

typedef struct mote_frame {
    const mote_scene *scene; /* points at `keyed`, so a frame must not be moved */
    mote_scene keyed;
    const mote_view *view;
    size_t most_draws;
    double particle_count; /* over all draws */
    uint32_t exposures;    /* times at which everything is drawn, for motion blur */
    bool has_solids;
    float usual_weight; /* of a particle on one pixel, over all draws */
    float unit;         /* what a density of 1 comes to in an integer sum */
    mote_finish finish;
} mote_frame;

typedef struct mote_draw {
    mote_moment moment;
    int sprite; /* MOTE_SPRITE_... */
    const mote_sprite *image;
    uint32_t image_level;
    bool occludes;
    uint32_t stamp;     /* pixels across, if all are hard squares of one size; otherwise 0 */
    float usual_size;   /* half a side in pixels, at the body's middle */
    float largest_size; /* the most to expect, for choosing how to draw */
    float usual_weight; /* of such a particle, on one pixel */
    uint32_t body, placement, exposure;
    bool mirrored, started;
    mote_camera camera;
} mote_draw;

bool mote_frame_begin(const mote_scene *scene, const mote_view *view, mote_frame *out, mote_error *error);

/* for (mote_draw draw = {0}; mote_frame_next(frame, &draw);) */
bool mote_frame_next(const mote_frame *frame, mote_draw *draw);

/* look.c: adds to a draw's moment how its particles are lit, sized and marked. */
void mote_apply_look(const mote_frame *frame, const mote_body *body, const mote_placement *placement,
                     double time, mote_draw *draw);

/* pointer.c: false if nothing is pushed. `pointer` may be NULL. */
bool mote_pointer_samples(const mote_pointer *pointer, float width, float height, vec4 *samples);

/* The pass that finds the nearest solid particles needs no colour. */
static inline mote_stage_set mote_depth_stages(mote_stage_set stages)
{
    return stages & ~(MOTE_STAGE(surface) | MOTE_STAGE(light) | MOTE_STAGE(linearize));
}

static inline uint32_t mote_bloom_side(uint32_t pixels, uint32_t shift)
{
    return (pixels + (1U << shift) - 1) >> shift;
}

#endif
