/* From a plan to a scene that can be drawn: the poses, the stage and the floor. */
#ifndef MOTE_PREPARE_PREPARE_H
#define MOTE_PREPARE_PREPARE_H

#include "plan/resolve.h"

enum { MOTE_DEFAULT_COUNT = 200000 };

/* shapes.c */
typedef struct mote_shape_source {
    const mote_script *script; /* for its assets */
    const mote_loader *loader;
    bool as_stored;   /* see mote_read_desc */
    bool stays_still; /* whatever `animate` says */
} mote_shape_source;

/* Of `count` particles: few enough for the option `stored`, and as near as can be to a whole share of them.
 */
size_t mote_count_to_store(const mote_options *body, size_t count);
/* The body's count, if `stored` particles stand for more; otherwise 0. */
uint32_t mote_drawn_for(const mote_options *options, size_t stored);
/* The error gives the count that would fit. A limit of 0 is none. */
bool mote_memory_fits(uint64_t particles, uint64_t bytes, uint64_t limit, const char *memory,
                      mote_error *error);
bool mote_scene_check_memory(const mote_scene *scene, const mote_scene_desc *desc, mote_error *error);
bool mote_open_shape(const mote_options *options, mote_shape_source source, size_t count, mote_shape *shape,
                     mote_error *error);
/* Opens and samples options->shape. A count of 0 is automatic. */
bool mote_sample_shape(const mote_host *host, const mote_options *options, mote_shape_source source,
                       size_t count, uint32_t seed, mote_cloud *out, mote_error *error);
bool mote_body_sample(mote_scene *scene, mote_body *body, mote_shape_source source, mote_error *error);
/* One shape, paired with `positions`, which are in stored order. `ordinal` chooses its default colours. */
mote_pose *mote_shape_pose(const mote_host *host, const mote_options *options, mote_shape_source source,
                           const float *positions, size_t count, uint32_t ordinal, mote_error *error);

/* turn.c: the turned arrays live in the shape's arena. */
bool mote_turn_shape(mote_shape *shape, const double degrees[3], mote_error *error);

/* sprite.c */
/* Once the linear picture is written, makes the texels that the scene's blend needs. */
void mote_sprite_finish(mote_sprite *sprite, const mote_options *options);
/* A premultiplied texel, to or from linear light. */
vec4 mote_convert_texel(vec4 texel, float (*convert)(float));
bool mote_body_load_sprite(mote_scene *scene, mote_body *body, mote_shape_source source, mote_error *error);

bool mote_open_image(const char *name, mote_shape_source source, mote_arena *arena, mote_image *out,
                     mote_error *error);

/* orders.c */
bool mote_body_load_order(mote_scene *scene, mote_body *body, mote_shape_source source, mote_error *error);
/* For one end of a step; `shape` is NULL where that is no shape. */
bool mote_prepare_order(const mote_host *host, const mote_body *body, const mote_options *step,
                        mote_pose *shape, mote_error *error);
bool mote_body_prepare_orders(const mote_host *host, const mote_body *body, mote_error *error);

/* listen.c */
bool mote_scene_load_sound(mote_scene *scene, mote_shape_source source, mote_error *error);
bool mote_scene_listen(mote_scene *scene, mote_error *error);

/* effects.c */
/* Loads and compiles the effects that the script names but lacks. */
bool mote_script_load_effects(mote_script *script, const mote_loader *loader, mote_error *error);
/* As mote_scene_plan, having done that to the scene's own copy of the script. */
mote_scene *mote_scene_load_plan(const mote_script *script, const mote_loader *loader, mote_error *error);
/* Gives a retarget that is under way the params that have just changed. */
void mote_carry_params(const mote_params *before, const mote_params *after, mote_params *into);

/* derive.c: where the effect in `options` leaves the particles of `from`. `start` is when it begins, as the
 * body has the time. */
mote_pose *mote_derive_pose(const mote_scene *scene, const mote_body *body, const mote_options *options,
                            const mote_pose *from, double start, mote_paint baked, mote_error *error);

/* shedding.c: gives a shape the particles that stream off it, or takes them away. */
bool mote_prepare_shedding(const mote_host *host, const mote_options *body, mote_pose *shape,
                           mote_error *error);

/* paths.c */
void mote_body_measure_paths(const mote_scene *scene, const mote_body *body);

/* live.c: gives new pixels to every live film that has this id, which is not 0. */
bool mote_scene_show(mote_scene *scene, uint32_t id, const mote_image *image, mote_error *error);

/* Whether a live film or ride that can still be seen has this id. */
bool mote_scene_has_live(mote_scene *scene, uint32_t id);

/* staging.c: sets side by side the bodies and clones that have no position. */
void mote_scene_arrange(mote_scene *scene);
void mote_scene_frame(mote_scene *scene);

/* floor.c */
bool mote_scene_lay_floor(mote_scene *scene, mote_error *error);

/* scene.c: once the shapes have their poses, derives the other poses and sets the stage. */
bool mote_scene_complete(mote_scene *scene, mote_error *error);
/* As mote_scene_set, for a whole script. */
bool mote_scene_rescript(mote_scene *scene, const mote_script *script, mote_error *error);

#endif
