/* Letting go of a scene, however far its preparation got. */
#include "plan/scene.h"

static void release_body(const mote_host *host, mote_body *body)
{
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        mote_pose_release(host, recipe->pose);
    mote_pose_release(host, body->interruption.from);
    mote_pose_release(host, body->interruption.to);
    mote_pose_release(host, body->interruption.home);
    mote_free(host, body->sprite);
    mote_free(host, body->order);
}

void mote_scene_destroy(mote_scene *scene)
{
    if (!scene)
        return;
    for (uint32_t i = 0; i < scene->body_count; i++)
        release_body(&scene->host, &scene->bodies[i]);
    release_body(&scene->host, &scene->floor);
    mote_free(&scene->host, scene->spectrum);
    mote_script_destroy(scene->script);
    mote_arena_free(&scene->arena);
    mote_free(&scene->host, scene);
}
