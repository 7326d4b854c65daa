/* The models that a draw shows in place of its resting particles. */
#include "frame/look.h"

#include "motion/prelude.h"

mote_stage_set mote_yield_to_models(const mote_styling *s, mote_draw *draw)
{
    mote_moment *moment = &draw->moment;
    Uniforms *u = &moment->uniforms;
    const bool shows = s->frame->resolve == AS_MATTER && !draw->mirrored,
               holds = moment->stages & MOTE_STAGE(hold);
    u->from.has_model = shows && moment->from->model;
    u->to.has_model = shows && moment->to->model && !holds;
    u->model.opacity = min((float)s->options->opacity, 1);
    const bool is_pushed = moment->stages & MOTE_STAGE(push),
               has_model = u->from.has_model || u->to.has_model;
    draw->erodes = !holds;
    draw->only_casts = holds && has_model && !is_pushed;
    const mote_stage_set emerging = !is_pushed ? (holds ? 0 : MOTE_STAGE(emerge))
                                    : holds    ? MOTE_STAGE(be_pushed_out)
                                               : MOTE_STAGE(emerge_or_be_pushed);
    return (has_model ? emerging : 0) |
           (s->frame->has_models && !draw->mirrored ? MOTE_STAGE(read_model) | MOTE_STAGE(hide_behind_model)
                                                    : 0);
}

const mote_model *mote_model_at_end(mote_draw *draw, int end)
{
    Uniforms *u = &draw->moment.uniforms;
    const End *own = end ? &u->to : &u->from;
    if (!own->has_model)
        return NULL;
    const mote_model *model = (end ? draw->moment.to : draw->moment.from)->model;
    draw->shows_model = true;
    u->model = (ModelEnd){.front = end ? u->arrival : u->front,
                          .paint = own->color_offset,
                          .kept = 31 * own->color_scale.x * own->gain,
                          .blend = (float)end,
                          .opacity = u->model.opacity,
                          .textured = !model->is_painted,
                          .is_picture = model->kind != MOTE_MODEL_MESH,
                          .is_cut_out = model->kind == MOTE_MODEL_CUT_OUT};
    return model;
}
