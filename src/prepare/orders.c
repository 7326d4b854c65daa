/* The maps by which a body's particles leave: its picture, and the letters of its shapes. */
#include "base/error.h"
#include "prepare/prepare.h"

bool mote_body_load_order(mote_scene *scene, mote_body *body, mote_shape_source source, mote_error *error)
{
    mote_arena arena = {.host = &scene->host};
    mote_image image;
    if (*body->options.stagger_image &&
        mote_open_image(body->options.stagger_image, source, &arena, &image, error))
        body->order = mote_order_of_picture(&scene->host, &image, error);
    mote_arena_free(&arena);
    return body->order || !*body->options.stagger_image;
}

bool mote_prepare_order(const mote_host *host, const mote_body *body, const mote_options *step,
                        mote_pose *shape, mote_error *error)
{
    if (mote_staggers_by_picture(step->stagger) && !body->order)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "stagger: a picture's order needs \"stagger_image\"");
    return !mote_staggers_by_letters(step->stagger) || !shape || mote_find_letters(host, shape, error);
}

bool mote_body_prepare_orders(const mote_host *host, const mote_body *body, mote_error *error)
{
    for (const mote_step *step = body->steps; step; step = step->next)
        if (!mote_prepare_order(host, body, &step->options, step->from->source ? NULL : step->from->pose,
                                error) ||
            !mote_prepare_order(host, body, &step->options, step->to->source ? NULL : step->to->pose, error))
            return false;
    return true;
}
