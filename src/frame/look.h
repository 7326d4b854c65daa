/* Working out how one draw looks. */
#ifndef MOTE_FRAME_LOOK_H
#define MOTE_FRAME_LOOK_H

#include "frame/frame.h"

typedef struct mote_styling {
    const mote_frame *frame;
    const mote_body *body;
    const mote_placement *placement;
    const mote_options *options;
    const mote_camera *camera;
    mote_transform transform; /* from the body's frame to the scene's */
    int look;                 /* MOTE_LOOK_..., as it is drawn */
    float pixels_a_unit;      /* at the camera's target */
    float depth;              /* of the body's middle */
} mote_styling;

/* look.c: adds to a draw's moment how its particles are lit, sized and marked. */
void mote_apply_look(const mote_frame *frame, const mote_body *body, const mote_placement *placement,
                     double time, mote_draw *draw);

mote_transform mote_drawn_transform(const mote_scene *scene, const mote_placement *placement, double time,
                                    bool mirrored);

/* The spacing of a pose's particles in the scene, or less where they are too sparse to close a surface. */
float mote_closed_spacing(const mote_body *body, const mote_placement *placement, const mote_pose *pose);

/* lights.c */
vec3 mote_key_light(const mote_options *scene, const mote_camera *camera);
mote_stage_set mote_set_lights(const mote_styling *s, mote_draw *draw);

/* maps.c: sets the frame's maps and its ground; then a draw's place in them. */
void mote_plan_maps(mote_frame *frame, const mote_camera *camera);
mote_stage_set mote_place_in_maps(const mote_styling *s, mote_draw *draw);

/* pointer.c: nothing, unless the pointer is moving particles. */
mote_stage_set mote_set_pointer(const mote_styling *s, Uniforms *u);

/* models.c */
mote_stage_set mote_yield_to_models(const mote_styling *s, mote_draw *draw);

/* mark.c */
mote_stage_set mote_set_mark(const mote_styling *s, mote_draw *draw);

/* Between the particles that are drawn, in the body's own frame. */
float mote_drawn_spacing(const mote_body *body, const mote_pose *pose);

/* A row that measures places in the scene, made to measure them in a body. */
static inline vec4 mote_row_in_body(vec4 row, const mote_transform *t)
{
    const vec3 axis = vec3(row.x, row.y, row.z);
    return vec4(dot(axis, t->x), dot(axis, t->y), dot(axis, t->z), dot(axis, t->origin) + row.w);
}

#endif
