/* What the caller gives a running scene for each frame: a mesh's pose, or a picture's pixels. */
#include "base/error.h"
#include "prepare/prepare.h"

typedef bool pose_visitor(const mote_host *host, mote_pose *pose, const void *context, mote_error *error);

static bool visit_poses(mote_scene *scene, pose_visitor *visit, const void *context, mote_error *error)
{
    for (mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        const mote_interruption *in = &body->interruption;
        for (mote_recipe *recipe = body->recipes; recipe && !in->to; recipe = recipe->next)
            if (!visit(&scene->host, recipe->pose, context, error))
                return false;
        if (in->to && (!visit(&scene->host, in->home, context, error) ||
                       (in->from != in->home && !visit(&scene->host, in->from, context, error))))
            return false;
    }
    return true;
}

static bool pose_mesh(const mote_host *host, mote_pose *pose, const void *context, mote_error *error)
{
    const mote_pose_desc *desc = context;
    return !pose->ride || !pose->ride->skin_size || pose->ride->id != desc->id ||
           mote_ride_pose(host, pose->ride, desc, error);
}

mote_pose_desc mote_pose_desc_defaults(void)
{
    return (mote_pose_desc){0};
}

bool mote_scene_pose(mote_scene *scene, const mote_pose_desc *desc, mote_error *error)
{
    return scene && desc ? visit_poses(scene, pose_mesh, desc, error)
                         : mote_fail(error, MOTE_ERROR_ARGUMENT, "posing needs a scene and a pose");
}

typedef struct showing {
    uint32_t id;
    const mote_image *image;
} showing;

static bool show_image(const mote_host *host, mote_pose *pose, const void *context, mote_error *error)
{
    (void)host;
    const showing *job = context;
    mote_film *film = pose->film;
    if (!film || film->id != job->id)
        return true;
    if (film->width != job->image->width || film->height != job->image->height)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "a moving picture must keep its size");
    memcpy(mote_film_frame(film, 0), job->image->pixels, 4 * (size_t)film->width * film->height);
    /* It is now unlike any other film that began the same. */
    film->content += film->shown_count++ ? 0 : (uintptr_t)film;
    return true;
}

bool mote_scene_show(mote_scene *scene, uint32_t id, const mote_image *image, mote_error *error)
{
    return visit_poses(scene, show_image, &(showing){id, image}, error);
}

static bool lacks_id(const mote_host *host, mote_pose *pose, const void *context, mote_error *error)
{
    (void)host, (void)error;
    const uint32_t id = *(const uint32_t *)context;
    return !(pose->film && pose->film->id == id) &&
           !(pose->ride && pose->ride->skin_size && pose->ride->id == id);
}

bool mote_scene_has_live(mote_scene *scene, uint32_t id)
{
    return !visit_poses(scene, lacks_id, &id, NULL);
}
