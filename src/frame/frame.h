/* (scene, view) to a list of draws, and what to do with their sums. Every renderer starts here. */
#ifndef MOTE_FRAME_FRAME_H
#define MOTE_FRAME_FRAME_H

#include "moment/camera.h"
#include "moment/keyed.h"
#include "moment/moment.h"

#include "motion/shared/finish.glsl.h"

enum { MOTE_BLOOM_LEVELS = 6, MOTE_SLICES = 3 };

typedef struct mote_bloom {
    bool blooms;
    uint32_t shift; /* the first level has one texel for 2^shift pixels each way */
    float weights[MOTE_BLOOM_LEVELS];
} mote_bloom;

typedef struct mote_frame {
    const mote_scene *scene; /* points at `keyed`, so a frame must not be moved */
    mote_scene keyed;
    const mote_view *view;
    size_t most_draws;
    double particle_count; /* over all draws */
    uint32_t exposures;    /* times at which everything is drawn, for motion blur */
    float streaked_share;  /* of an exposure, that a streak covers */
    bool has_solids, has_models;
    uint32_t generations_a_draw; /* 1, unless a renderer loops over more itself */
    float usual_weight;          /* of a particle on one pixel, over all draws */
    float unit;                  /* what a density of 1 comes to in an integer sum */
    int resolve;                 /* AS_GLOW, AS_ADDED or AS_MATTER; only the last has maps and slices */
    Maps maps;
    float caster_area; /* about what one caster should stand for */
    float cell;        /* the spacing of the sparsest casters */
    Finish finish;
    mote_bloom bloom;
} mote_frame;

typedef struct mote_draw {
    mote_moment moment;
    int sprite; /* MOTE_SPRITE_... */
    const mote_sprite *image;
    uint32_t image_level;
    bool occludes, has_beads;
    bool shows_model;       /* its uniforms have been set for one */
    bool only_casts;        /* a model stands in for all its particles */
    bool erodes;            /* its models come or go */
    uint32_t caster_stride; /* one particle in this many is a caster; 0 if none is */
    uint32_t point_side;    /* pixels across, if all are hard squares of one size; otherwise 0 */
    float usual_size;       /* half a side in pixels, at the body's middle */
    float largest_size;     /* the most to expect, for choosing how to draw */
    float usual_weight;     /* of such a particle, on one pixel */
    uint32_t body, placement, exposure;
    uint32_t generation, generations; /* the first, and how many */
    bool mirrored, started;
    bool sheds, trails; /* it is of what streams off a shape; and that is drawn in streaks */
    mote_camera camera;
} mote_draw;

/* Whether any shape is drawn as its source while at rest. */
bool mote_scene_has_models(const mote_scene *scene);

/* Whether any shape rides, sheds or is a moving picture. */
bool mote_scene_has_living_shapes(const mote_scene *scene);

bool mote_frame_begin(const mote_scene *scene, const mote_view *view, mote_frame *out, mote_error *error);

/* for (mote_draw draw = {0}; mote_frame_next(frame, &draw);) */
bool mote_frame_next(const mote_frame *frame, mote_draw *draw);

/* models.c: the model to draw for the start (0) or end (1) of a draw, if any. Sets its uniforms for that. */
const mote_model *mote_model_at_end(mote_draw *draw, int end);

/* The frame whose draws mark the maps: the same, at the middle of the shutter, with each body drawn once. */
static inline mote_frame mote_casting_frame(const mote_frame *frame)
{
    mote_frame instant = *frame;
    instant.exposures = 1;
    instant.generations_a_draw = INT32_MAX;
    return instant;
}

static inline size_t mote_caster_count(const mote_draw *draw)
{
    const size_t span = (size_t)CASTER_RUN * draw->caster_stride;
    return span ? draw->moment.from->count / span * CASTER_RUN : 0;
}

/* What colours a particle, and so is of no use in finding depths. */
#define MOTE_COLORING_STAGES                                                                                 \
    (MOTE_STAGE(add_gradients) | MOTE_STAGE(add_long_gradients) | MOTE_STAGE(exact_color) |                  \
     MOTE_STAGE(find_in_light) | MOTE_STAGE(read_light_map) | MOTE_STAGE(shadow) | MOTE_STAGE(unshadowed) |  \
     MOTE_STAGE(linearize) | MOTE_STAGE(emit) | MOTE_STAGE(light) | MOTE_STAGE(light_matter) |               \
     MOTE_STAGE(shine))

/* For the pass that finds the nearest solid particles. */
static inline mote_stage_set mote_depth_stages(mote_stage_set stages)
{
    return stages & ~MOTE_COLORING_STAGES;
}

/* A caster is a stored particle, and needs the stages up to those that read the maps. */
static inline mote_stage_set mote_caster_stages(mote_stage_set stages)
{
    return stages & (MOTE_STAGE(emerge) - 1) & ~(MOTE_COLORING_STAGES | MOTE_STAGE(descend));
}

/* What runs first, where a draw has streaks, to find their tails. */
static inline mote_stage_set mote_tail_stages(mote_stage_set stages)
{
    const mote_stage_set moving = stages & ((MOTE_STAGE(paint) - 1) | MOTE_STAGE(push)),
                         timed = moving & MOTE_STAGE(timing);
    return stages & MOTE_STAGE(streak)
               ? (moving ^ timed) | (timed ? MOTE_STAGE(earlier_timing) : 0) | MOTE_STAGE(note_tail)
               : 0;
}

/* For a host's shadow map: where a particle is and how it marks a picture, with no light and no maps. */
static inline mote_stage_set mote_shadow_stages(mote_stage_set stages)
{
    const mote_stage_set placing = MOTE_STAGE(measure) - 1, marking = ~(MOTE_STAGE(hard) - 1);
    return (mote_depth_stages(stages) & (placing | marking)) | MOTE_STAGE(solid);
}

static inline uint32_t mote_bloom_side(uint32_t pixels, uint32_t shift)
{
    return (pixels + (1U << shift) - 1) >> shift;
}

/* In texels, of all the maps together. */
static inline uint32_t mote_maps_width(const Maps *maps)
{
    return (uint32_t)MOTE_MAX(maps->regions[VIEW_MAP].width, maps->regions[LIGHT_MAP].width);
}

static inline uint32_t mote_maps_height(const Maps *maps)
{
    return (uint32_t)(maps->regions[FLOOR_MAP].top + maps->regions[FLOOR_MAP].height);
}

#endif
