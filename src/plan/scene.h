/* A scene from the inside: the plan that its script comes to, and the poses that the plan needs. */
#ifndef MOTE_PLAN_SCENE_H
#define MOTE_PLAN_SCENE_H

#include "base/cloud.h"
#include "plan/tracks.h"
#include "pose/order_map.h"
#include "read/read.h"
#include "script/script.h"
#include <motefx/scene.h>
#include <string.h>

struct mote_loader {
    bool (*shape)(void *user, const char *name, const mote_read_desc *desc, mote_shape *out,
                  mote_error *error);
    bool (*image)(void *user, const char *name, mote_arena *arena, mote_image *out, mote_error *error);
    void *user;
    /* Optional. An effect's text, which lives in `arena`. */
    bool (*text)(void *user, const char *name, mote_arena *arena, mote_bytes *out, mote_error *error);
    /* Optional. The samples live in `arena`. */
    bool (*sound)(void *user, const char *name, mote_arena *arena, mote_sound *out, mote_error *error);
};

/* What keeps every shape in the picture. */
enum { MOTE_FRAMED_ASPECTS = 5 };
typedef struct mote_framing {
    vec3 target, half_size;
    float azimuth, elevation;
    float sway;                          /* how much of the automatic orbit applies: 0 for a flat picture */
    float distance[MOTE_FRAMED_ASPECTS]; /* for pictures 4, 2, 1, 1/2 and 1/4 times as wide as high */
} mote_framing;

/* Colours laid over a pose's own. With none, those show. */
typedef struct mote_paint {
    mote_colors colors;
    int gradient;
    bool is_own;    /* set by a step or a shape; otherwise it follows the body's `color`, keys and all */
    bool is_baked;  /* a heap or a cloud already holds the gradient of the shape that it came from */
    bool is_hidden; /* under the colour that a life ended with */
} mote_paint;

static inline bool mote_same_colors(const mote_colors *a, const mote_colors *b)
{
    return a->count == b->count && a->kept == b->kept && !memcmp(a->rgb, b->rgb, a->count * sizeof *a->rgb);
}

/* How one pose is made: by sampling options.shape, or by an effect from another pose. */
typedef struct mote_recipe {
    struct mote_recipe *next;
    const struct mote_recipe *source; /* NULL for a shape */
    mote_options options;
    mote_ending ending;
    mote_paint paint;   /* a shape's, when it is arrived at; or what a derived pose bakes */
    int model_gradient; /* the `gradient` with which the pose holds the model's own colours; -1 if it does not
                         */
    uint64_t signature; /* of everything that the pose depends on */
    mote_pose *pose;
    mote_framing framing; /* of this pose alone, where the camera follows the shapes */
} mote_recipe;

typedef struct mote_step {
    struct mote_step *next;
    mote_options options;
    const mote_recipe *from, *to;
    double start, duration;
    const mote_node *node; /* NULL unless it was written */
    mote_paint from_paint, to_paint;
    bool has_path; /* it goes from shape to shape, and strays well outside both */
    vec3 path[6];  /* the furthest that it goes each way */
} mote_step;

/* A body, or one of its clones, as it stands in the scene. */
typedef struct mote_placement {
    mote_options options;
    double scale, spin;
    vec3 position;
    vec3 extent, middle; /* in a layout: of its shapes, turned but not scaled */
    bool recolored, color_is_keyed;
    const mote_node *node; /* of a clone */
} mote_placement;

/* What a retarget put in the timeline's place. */
typedef struct mote_interruption {
    mote_options options;
    mote_pose *from, *to; /* NULL until then */
    mote_pose *home;      /* the last shape it was sent to */
    mote_paint from_paint, to_paint, home_paint;
    mote_ending ending;
    double start;
} mote_interruption;

struct mote_target {
    mote_host host;
    mote_pose *pose;
};

/* A square picture, premultiplied. */
enum { MOTE_SPRITE_SIDE = 128, MOTE_SPRITE_LEVELS = 8, MOTE_SPRITE_TEXELS = (4 * 128 * 128 - 1) / 3 };
typedef struct mote_sprite {
    uint64_t content;
    vec4 linear[MOTE_SPRITE_SIDE * MOTE_SPRITE_SIDE];
    vec4
        texels[MOTE_SPRITE_TEXELS]; /* it and its halvings, largest first; sRGB where the blend is additive */
} mote_sprite;

typedef struct mote_body {
    const mote_node *node;
    uint32_t index;
    mote_options options;
    mote_key_times keys;
    mote_track *tracks;
    mote_recipe *recipes; /* shapes, and each derived pose after its source */
    mote_step *steps;
    double length;  /* of the steps together */
    double repeats; /* times that they play in a period; what they leave of it is a hold */
    double pace;    /* seconds of the timeline in one of the scene's */
    bool grounded;  /* its particles stay above its floor */
    bool banded;
    mote_placement *placements;
    uint32_t placement_count;
    mote_sprite *sprite;
    mote_order_map *order; /* of its stagger_image */
    mote_interruption interruption;
} mote_body;

struct mote_scene {
    mote_host host;
    mote_arena arena; /* holds the plan */
    mote_script *script;
    mote_node preset, effect_defaults[MOTE_EFFECT_COUNT];
    mote_options defaults, options;
    double period;
    double aspect;    /* of the picture that a layout is for */
    double idle_time; /* seconds for which the particles have lived on while a host held the time still */
    mote_body *bodies;
    uint32_t body_count;
    mote_key_times keys, camera_keys;
    mote_track *tracks, *camera_tracks;
    bool camera_has_keys;
    mote_reaction *reactions;
    bool listens;            /* some reaction needs the sound */
    mote_spectrum *spectrum; /* if it does */
    mote_body floor;         /* has no placement if there is none */
    float floor_level;
    mote_framing framing, old_framing;
    vec3 middle; /* of a ball round every shape and heap */
    float radius;
    vec3 old_middle; /* and as they were when `reframing` began */
    float old_radius;
    mote_span reframing; /* when the camera moves from the old one */
};

/* plan.c: everything but the poses. */
mote_scene *mote_scene_plan(const mote_script *script, mote_error *error);

/* plan.c: once the shapes have their poses, lengthens an automatic period until their clips go round in it.
 */
void mote_fit_period_to_rides(mote_scene *scene);

/* The nearest to its own at which a clip goes round a whole number of times. */
static inline double mote_looped_speed(double speed, double seconds, double period)
{
    const double laps = floor(period * speed / seconds + 0.5);
    return speed > 0 ? MOTE_MAX(laps, 1) * seconds / period : 0;
}

/* channels.c: `along` is from 0 to 1, and there is at least one colour. */
vec3 mote_gradient_at(const mote_colors *colors, float along);

/* By a value of the option `effect`. A retarget may outlive its effect, and then goes on as a morph. */
static inline const mote_effect *mote_effect_of(const mote_scene *scene, int number)
{
    if (number < MOTE_EFFECT_COUNT)
        return &mote_effects[number];
    const mote_own_effect *own = mote_script_own_effect(scene->script, number);
    return own ? &own->effect : &mote_effects[MOTE_EFFECT_morph];
}

static inline const mote_pose *mote_first_pose(const mote_body *body)
{
    return body->recipes->pose;
}

static inline bool mote_staggers_by_letters(int kind)
{
    return kind == MOTE_STAGGER_LETTERS || kind == MOTE_STAGGER_MINUS_LETTERS;
}

static inline bool mote_staggers_by_picture(int kind)
{
    return kind == MOTE_STAGGER_PICTURE || kind == MOTE_STAGGER_MINUS_PICTURE;
}

static inline bool mote_is_lit(const mote_options *options)
{
    return options->lighting > 0 || options->sparkle > 0;
}

/* 0 for black, 1 for white. A transparent frame may end up on either. */
static inline float mote_background_lightness(const mote_options *options)
{
    return options->background.count ? dot(mote_rgb(options->background.rgb[0]), vec3(0.25f, 0.65f, 0.1f))
                                     : 0.4f;
}

static inline unsigned mote_background_tone(const mote_options *options)
{
    const float lightness = mote_background_lightness(options);
    return !options->background.count ? MOTE_TONE_UNKNOWN
           : lightness < 0.3f         ? MOTE_TONE_DARK
           : lightness > 0.8f         ? MOTE_TONE_LIGHT
                                      : 0;
}

/* Light that only adds can hide nothing. */
static inline int mote_look_of(const mote_scene *scene, const mote_options *options)
{
    return scene->options.blend == MOTE_BLEND_ADDITIVE ? MOTE_LOOK_GLOW : options->look;
}

#endif
