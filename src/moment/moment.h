/* What a body is doing at one time, as the uniforms and stages that move its particles. */
#ifndef MOTE_MOMENT_MOMENT_H
#define MOTE_MOMENT_MOMENT_H

#include "plan/scene.h"

/* The steepest at which sand lies. */
#define MOTE_SAND_SLOPE 0.62f
/* In seconds or frames. */
#define MOTE_FOR_EVER 1e9f

typedef struct mote_moment {
    const mote_pose *from, *to;
    const mote_effect *effect;
    const mote_order_map *order; /* with the stage stagger_by_map */
    mote_stage_set stages;
    mote_stage_set painting;   /* what colours need beyond the stage `paint` */
    mote_paint paint;          /* that it has or is heading for, before keys */
    float pace;                /* step seconds in a scene second; negative in reverse */
    float fraction;            /* how far from `from` to `to` the step has got */
    bool lives;                /* its particles change in flight, as uniforms.life says */
    mote_film_texels films[2]; /* the frames that colour its ends */
    Uniforms uniforms;
} mote_moment;

/* clock.c: any time, to the same moment of the first period. A one-shot stays at either end. */
double mote_wrap_time(const mote_scene *scene, double time);

/* The scene's time as a body or clone with a delay has it. */
double mote_late_time(const mote_scene *scene, const mote_placement *placement, double time);

/* Turns made by `time` at about `rate` a second: in a loop, a whole number each period, and at least one. */
float mote_phase(const mote_scene *scene, double time, double rate);

/* Only a loop whose period is set shorter than the timeline hurries it. */
static inline double mote_body_pace(const mote_body *body)
{
    return body->pace;
}

/* The step in play, or the next one, with nothing elapsed, during a hold. After the last step of a one-shot,
 * that step, with endless time elapsed. NULL if the body never moves. */
const mote_step *mote_step_at(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                              double time, double *elapsed);

/* Seconds since the body last came to a pose; endless if it never has. */
double mote_time_since_arrival(const mote_scene *scene, const mote_body *body,
                               const mote_placement *placement, double time);

/* Of the stored particles. `time` is the scene's. */
void mote_moment_at(const mote_scene *scene, const mote_body *body, const mote_placement *placement,
                    double time, mote_moment *out);

/* generation.c: from the stored particles themselves to one generation of their children, if they have any.
 */
void mote_moment_descend(const mote_body *body, uint32_t generation, mote_moment *moment);

/* The start of the effect in `options`, between two poses. */
void mote_moment_of_step(const mote_scene *scene, const mote_body *body, const mote_options *options,
                         const mote_pose *from, const mote_pose *to, mote_moment *out);

/* paint.c: as this body or clone has it, with its keys applied. */
mote_paint mote_paint_for(const mote_placement *placement, mote_paint paint);
/* The ends are in the order of time. */
void mote_moment_paint(mote_moment *moment, mote_paint from, mote_paint to);
/* For a hold that has been painted: how far it has gone from one paint to the other. */
void mote_moment_fade(mote_moment *moment, float share);

static inline void mote_moment_bind(const mote_moment *moment, mote_batch *batch)
{
    batch->from_words = mote_pose_words(moment->from);
    batch->to_words = mote_pose_words(moment->to);
    batch->from_ride = moment->from->ride;
    batch->to_ride = moment->to->ride;
    batch->films = moment->films;
    batch->effect = moment->effect;
    batch->context = NULL;
    batch->turns = moment->order ? moment->order->turns : NULL;
}

/* Runs the moment's MOVE stages, and any others given, on the batch at batch->first. */
void mote_moment_move(const mote_host *host, const mote_moment *moment, mote_stage_set more,
                      mote_batch *batch);

/* The stages that work out everything a pose keeps of a particle. */
mote_stage_set mote_keeping_stages(const mote_moment *moment);

#endif
