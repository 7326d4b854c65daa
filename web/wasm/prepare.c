/* A worker's part: opening shapes, then sampling and pairing them. The instance ends with its job, so only
 * large things are freed. */
#include "prepare/prepare.h"
#include "handover.h"
#include "open.h"
#include <string.h>

/* Shapes are asked for in the same order on every pass, so each is read once. */
typedef struct opened {
    struct opened *next;
    mote_shape shape;
    bool done;
} opened;

static opened *first_opened, **next_opened = &first_opened;

static bool load_shape(void *user, const char *name, const mote_read_desc *desc, mote_shape *out,
                       mote_error *error)
{
    (void)user;
    if (!*next_opened && !(*next_opened = mote_alloc_zero(&web.host, 1, sizeof(opened), error)))
        return false;
    opened *known = *next_opened;
    next_opened = &known->next;
    if (!known->done) {
        known->shape = (mote_shape){.arena.host = &web.host};
        if (!(known->done = web_open_shape(name, desc, &known->shape)))
            mote_arena_free(&known->shape.arena);
    }
    out->mesh = known->shape.mesh;
    out->picture = known->shape.picture;
    out->rig = known->shape.rig;
    /* Whoever takes a shape takes its film, and it may be asked for again. */
    const mote_film *film = known->shape.film;
    if (film && !(out->film = mote_alloc(&web.host, mote_film_size(film), 1, error)))
        return false;
    if (film)
        memcpy(out->film, film, mote_film_size(film));
    out->lone_tones = known->shape.lone_tones;
    return known->done || mote_fail_in(error, "%s", name);
}

static bool load_image(void *user, const char *name, mote_arena *arena, mote_image *out, mote_error *error)
{
    (void)user;
    return web_open_image(name, arena, out) || mote_fail_in(error, "%s", name);
}

static bool load_text(void *user, const char *name, mote_arena *arena, mote_bytes *out, mote_error *error)
{
    (void)user, (void)arena;
    return web_open_text(name, out) || mote_fail_in(error, "%s", name);
}

static bool load_sound(void *user, const char *name, mote_arena *arena, mote_sound *out, mote_error *error)
{
    (void)user, (void)arena;
    return web_open_sound(name, out) || mote_fail_in(error, "%s", name);
}

static const mote_loader *rewound_loader(void)
{
    static const mote_loader loader = {
        .shape = load_shape, .image = load_image, .text = load_text, .sound = load_sound};
    next_opened = &first_opened;
    return &loader;
}

/* Asks for everything at once, so that no sampling is thrown away for want of a later file. */
static bool open_all(const mote_scene *plan)
{
    const mote_shape_source from = {.script = web.script, .loader = rewound_loader()};
    bool pending = false;
    for (const mote_body *body = plan->bodies; body < plan->bodies + plan->body_count; body++)
        for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next) {
            mote_shape shape = {0};
            if (body->options.at_rest == MOTE_AT_REST_SOURCE)
                page_require("shapes");
            if (recipe->options.animate || body->options.shed > 0)
                page_require("riding");
            if (recipe->options.animate)
                page_require("rigs");
            if (recipe->source)
                page_require("motion");
            else if (strncmp(recipe->options.shape, "shape:", 6) == 0)
                page_require("shapes");
            else if (!mote_open_shape(&recipe->options, from, 0, &shape, &web.error)) {
                if (web.error.kind != MOTE_ERROR_PENDING)
                    return false;
                pending = true;
            } else if (shape.film) {
                mote_free(&web.host, shape.film);
                page_require("riding");
            }
        }
    return !pending || mote_fail(&web.error, MOTE_ERROR_PENDING, "waiting");
}

bool EXPORT(load_effects)(void)
{
    return mote_script_load_effects(web.script, rewound_loader(), &web.error);
}

/* Of the script alone, which has been given its name. */
bool EXPORT(give_effect)(void)
{
    const bool done = web_load_effects();
    if (done)
        page_give(web.script->effects->effect.program, web.script->effects->effect.program->size);
    return done;
}

/* A scene that stores more than this takes long enough to be worth showing coarsely first. */
enum { MOST_PREPARED_AT_ONCE = 125000, MOST_COARSE_GENERATIONS = 40 };
#define COARSE_STORED "30k"

static bool is_coarse;

static double stored_by(const mote_scene *plan)
{
    double total = 0;
    for (const mote_body *body = plan->bodies; body < plan->bodies + plan->body_count; body++)
        total += mote_count_to_store(&body->options,
                                     (size_t)mote_unless_auto(body->options.count, MOTE_DEFAULT_COUNT));
    return total;
}

/* NULL if it would save little. */
static mote_script *coarse_script(const mote_scene *plan)
{
    mote_script *script = stored_by(plan) > MOST_PREPARED_AT_ONCE ? mote_script_copy(web.script, NULL) : NULL;
    mote_scene *coarse = script && mote_script_set(script, "stored", COARSE_STORED, NULL)
                             ? mote_scene_plan(script, NULL)
                             : NULL;
    const bool saves = coarse && 4 * stored_by(coarse) < stored_by(plan);
    mote_scene_destroy(coarse);
    return saves ? script : NULL;
}

bool EXPORT(prepare)(bool may_be_coarse)
{
    mote_scene_destroy(web.scene);
    web.scene = NULL;
    mote_scene *plan = web_load_effects() ? mote_scene_plan(web.script, &web.error) : NULL;
    const bool is_open = plan && open_all(plan);
    const mote_script *coarse = is_open && may_be_coarse ? coarse_script(plan) : NULL;
    mote_scene_destroy(plan);
    if (is_open) {
        const mote_scene_desc desc = {.loader = rewound_loader(), .memory_limit = WEB_MEMORY_LIMIT};
        web.scene = mote_scene_create(coarse ? coarse : web.script, &desc, &web.error);
    }
    is_coarse = coarse;
    /* Generations cost draws, and so few parents could not show a larger count anyway. */
    for (uint32_t i = 0; coarse && web.scene && i < web.scene->body_count; i++) {
        mote_pose *first = web.scene->bodies[i].recipes->pose;
        first->stats.drawn = MOTE_MIN(first->stats.drawn, MOST_COARSE_GENERATIONS * first->count);
    }
    return web.scene;
}

bool EXPORT(is_coarse)(void)
{
    return is_coarse;
}

/* Once the worker has taken the script. `positions` are the body's. */
bool EXPORT(give_target)(const char *shape, const char *options, uint32_t body, const float *positions,
                         size_t count)
{
    mote_target *target = mote_target_create(web.script,
                                             &(mote_target_desc){.shape = shape,
                                                                 .body = body,
                                                                 .options = options,
                                                                 .positions = positions,
                                                                 .count = count,
                                                                 .loader = rewound_loader(),
                                                                 .jobs = NULL},
                                             &web.error);
    const bool done = target && web_pass_target(WEB_GIVE, &target);
    mote_target_destroy(target);
    return done;
}
