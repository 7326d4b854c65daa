/* What crosses from a worker to the page. Each pass_ function is run at both ends, so giving and taking
 * cannot disagree: to send more of a scene, add a line to pass_body or web_pass_target. Both ends have the
 * same plan, since the script goes first. */
#include "handover.h"
#include "bake/settings.h"
#include "prepare/prepare.h"
#include <string.h>

/* Memory that both ends already have. Pointers in it arrive stale, and must be passed next. */
static void pass_bytes(web_direction direction, void *data, size_t size)
{
    if (direction == WEB_GIVE)
        page_give(data, size);
    else
        page_take(data);
}

/* Memory that the taker allocates with mote_alloc; `size` matters only to the giver. NULL stays NULL. */
static bool pass_block(web_direction direction, void **block, size_t size)
{
    if (direction == WEB_TAKE) {
        size = page_next_size();
        *block = size ? mote_alloc(&web.host, size, 1, &web.error) : NULL;
        if (size && !*block)
            return false;
    }
    pass_bytes(direction, *block, *block ? size : 0);
    return true;
}

static bool pass_pose(web_direction direction, mote_pose **pose)
{
    mote_pose head = direction == WEB_GIVE ? **pose : (mote_pose){0};
    pass_bytes(direction, &head, sizeof head);
    const bool sheds = head.shed;
    if (direction == WEB_TAKE) {
        if (!(*pose = mote_pose_create(&web.host, &head.stats, head.count, &web.error)))
            return false;
        head.places = (*pose)->places;
        mote_pose_find_streams(&head);
        head.ride = NULL;
        head.shed = NULL;
        head.film = NULL;
        head.model = NULL;
        head.letters = NULL;
        head.users = 1;
        **pose = head;
    }
    pass_bytes(direction, head.places, mote_pose_word_count(&head) * sizeof(uint32_t));
    if ((!head.is_shed && !pass_block(direction, (void **)&(*pose)->ride,
                                      head.ride ? (size_t)mote_ride_size(head.ride) : 0)) ||
        (sheds && !pass_pose(direction, &(*pose)->shed)))
        return false;
    if (!head.is_shed &&
        !pass_block(direction, (void **)&(*pose)->film, head.film ? mote_film_size(head.film) : 0))
        return false;
    if (sheds) {
        (*pose)->shed->ride = (*pose)->ride;
        (*pose)->shed->film = (*pose)->film;
    }
    return pass_block(direction, (void **)&(*pose)->letters, sizeof *head.letters) &&
           pass_block(direction, (void **)&(*pose)->model,
                      head.model ? (size_t)mote_model_size(head.model) : 0);
}

/* Derived poses travel too, so that the page does none of the slow work. */
static bool pass_body(web_direction direction, mote_body *body)
{
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        if (!pass_pose(direction, &recipe->pose))
            return false;
    return pass_block(direction, (void **)&body->sprite, sizeof *body->sprite) &&
           pass_block(direction, (void **)&body->order, sizeof *body->order);
}

static bool pass_bodies(web_direction direction, mote_scene *scene)
{
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (!pass_body(direction, &scene->bodies[i]))
            return false;
    return pass_block(direction, (void **)&scene->spectrum,
                      scene->spectrum ? mote_spectrum_size(scene->spectrum->count) : 0);
}

bool web_pass_target(web_direction direction, mote_target **target)
{
    if (direction == WEB_TAKE) {
        if (!(*target = web_allocate(sizeof **target)))
            return false;
        (*target)->host = web.host;
    }
    return pass_pose(direction, &(*target)->pose);
}

bool web_take_effect(mote_script *script, const char *name)
{
    void *program;
    const bool done =
        pass_block(WEB_TAKE, &program, 0) && mote_script_add_program(script, name, program, &web.error);
    mote_free(&web.host, program);
    return done;
}

/* Compiled, each after its name. An empty name ends the list. */
static void give_effects(const mote_script *script)
{
    for (const mote_own_effect *own = script->effects; own; own = own->next) {
        page_give(own->effect.name, strlen(own->effect.name) + 1);
        page_give(own->effect.program, own->effect.program->size);
    }
    page_give(NULL, 0);
}

static bool take_effects(void)
{
    for (void *name; pass_block(WEB_TAKE, &name, 0);) {
        const bool done = !name || web_take_effect(web.script, name);
        mote_free(&web.host, name);
        if (!name || !done)
            return done;
    }
    return false;
}

bool EXPORT(give_script)(void)
{
    const mote_script *script = web.scene->script;
    char *text = web_allocate(mote_settings_write(script, NULL));
    if (text)
        page_give(text, mote_settings_write(script, text));
    give_effects(script);
    mote_free(&web.host, text);
    return text;
}

bool EXPORT(take_script)(void)
{
    const size_t size = page_next_size();
    uint8_t *text = web_start() ? mote_arena_alloc(&web.script->arena, size, 1, &web.error) : NULL;
    if (text)
        page_take(text);
    return text && mote_settings_read(web.script, (mote_bytes){text, size}, &web.error) && take_effects();
}

bool EXPORT(give_scene)(void)
{
    return web_give_script() && pass_bodies(WEB_GIVE, web.scene);
}

bool EXPORT(take_next_scene)(void)
{
    mote_scene *scene = web_take_script() ? mote_scene_plan(web.script, &web.error) : NULL;
    const bool done = scene && pass_bodies(WEB_TAKE, scene) && mote_scene_complete(scene, &web.error);
    mote_scene_destroy(done ? web.next_scene : scene);
    web.next_scene = done ? scene : web.next_scene;
    return done;
}

void EXPORT(swap_scenes)(void)
{
    mote_scene *other = web.scene;
    web.scene = web.next_scene;
    web.next_scene = other;
}

bool EXPORT(use_next_scene)(void)
{
    mote_scene_destroy(web.scene);
    web.scene = web.next_scene;
    web.next_scene = NULL;
    return true;
}

bool EXPORT(take_scene)(void)
{
    return web_take_next_scene() && web_use_next_scene();
}
