#include "plan/timeline.h"

#include "base/error.h"
#include <math.h>
#include <string.h>

#define LONGER_STAY 1.25

typedef struct builder {
    mote_scene *scene;
    mote_body *body;
    uint32_t index;
    mote_step **end, *last;
    const mote_recipe *current;        /* NULL at the start of a timeline that begins loose */
    const mote_recipe *shape;          /* the latest */
    const mote_node *shapes, *visited; /* the body's list, and the latest of it */
    const mote_node *first_node;       /* of the first move */
    mote_paint paint;                  /* of `current` */
    mote_error *error;
} builder;

/* Where a particle ends depends on where a moving shape was when it left. */
static void sign_departures(const mote_scene *scene, mote_body *body)
{
    for (const mote_step *step = body->steps; step; step = step->next) {
        const double timing[] = {scene->period,       scene->options.loop,       isnan(scene->options.period),
                                 step->start,         step->options.duration[0], step->duration,
                                 step->options.spread};
        mote_recipe *to = (mote_recipe *)step->to;
        if (to->source && to->source->options.animate)
            to->signature = mote_sign_bytes(to->signature, timing, sizeof timing);
    }
}

/* Each shape is paired with the others, so each depends on them all. */
void mote_sign_recipes(const mote_scene *scene, mote_body *body, uint32_t index)
{
    sign_departures(scene, body);
    uint64_t signature =
        mote_sign_options(2 * index + mote_is_lit(&body->options), &body->options, MOTE_INVALIDATES_BODY);
    for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        if (!recipe->source) {
            signature = mote_sign_bytes(signature, &recipe->signature, sizeof signature);
            signature = mote_sign_options(signature, &recipe->options, MOTE_INVALIDATES_PAIRING);
        }
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        recipe->signature = mote_sign_bytes(signature + (recipe->source && body->grounded),
                                            &recipe->signature, sizeof signature);
}

static uint64_t sign_ending(const mote_scene *scene, uint64_t signature, const mote_options *options)
{
    const mote_program *program = mote_effect_of(scene, options->effect)->program;
    if (program) {
        vec4 values[MOTE_MOST_UNIFORMS];
        mote_params_to_uniforms(&options->param, program, values);
        signature =
            mote_sign_bytes(signature + program->content, values, program->uniform_count * sizeof *values);
    }
    return mote_sign_options(signature, options, MOTE_INVALIDATES_ENDING);
}

static bool sets(const mote_node *node, mote_option_id id)
{
    return node && mote_node_text(node, id);
}

static mote_paint paint_of(const mote_node *node, const mote_options *options)
{
    return (mote_paint){
        .colors = options->color, .gradient = options->gradient, .is_own = sets(node, MOTE_OPTION_color)};
}

static bool same_paint(const mote_paint *a, const mote_paint *b)
{
    return mote_same_colors(&a->colors, &b->colors) && (a->gradient == b->gradient || a->colors.count == 1);
}

/* With a colour set they are not read at all, unless something goes back to them. */
static void keep_model_colors(mote_recipe *shape)
{
    shape->options.color = (mote_colors){0};
    shape->model_gradient = shape->options.gradient;
}

static bool body_shows_model_colors(const mote_body *body)
{
    bool shows = mote_tracks_reach_model_color(body->tracks);
    for (uint32_t i = 0; i < body->placement_count; i++)
        shows |= !body->placements[i].options.color.count;
    return shows;
}

static uint64_t sign_shape(const mote_options *options, uint32_t ordinal)
{
    const uint64_t signature = mote_sign_options(1 + ordinal, options, MOTE_INVALIDATES_SHAPE);
    return options->pair_color > 0 ? mote_sign_options(signature, options, MOTE_INVALIDATES_PAINT)
                                   : signature;
}

/* One shape in two colours is sampled twice, so that a morph between them moves. */
static mote_recipe *shape_recipe(builder *b, const mote_node *node, const mote_options *options)
{
    const mote_paint paint = paint_of(node, options);
    mote_recipe **slot = &b->body->recipes;
    uint32_t ordinal = 0;
    for (; *slot; ordinal += !(*slot)->source, slot = &(*slot)->next)
        if (!(*slot)->source && (*slot)->paint.gradient == paint.gradient &&
            same_paint(&(*slot)->paint, &paint) &&
            mote_sign_options(1, &(*slot)->options, MOTE_INVALIDATES_SHAPE) ==
                mote_sign_options(1, options, MOTE_INVALIDATES_SHAPE))
            return *slot;
    if (!(*slot = mote_arena_alloc(&b->scene->arena, 1, sizeof **slot, b->error)))
        return NULL;
    **slot = (mote_recipe){
        .options = *options, .paint = paint, .model_gradient = -1, .signature = sign_shape(options, ordinal)};
    if (!paint.colors.count || (!paint.is_own && body_shows_model_colors(b->body)))
        keep_model_colors(*slot);
    return *slot;
}

/* A gradient goes by a particle's place on the shape, which the derived pose no longer has, so it is baked.
 */
static const mote_recipe *derived_recipe(builder *b, const mote_recipe *source, const mote_options *options,
                                         mote_paint *paint)
{
    const mote_paint baked = paint->colors.count > 1 ? *paint : (mote_paint){0};
    uint64_t signature = sign_ending(b->scene, source->signature + (uint64_t)baked.gradient, options);
    signature = mote_sign_bytes(signature, &baked.colors, sizeof baked.colors);
    paint->is_baked = baked.colors.count;
    paint->is_hidden |= options->life_color.count > 0;
    mote_recipe **slot = &b->body->recipes;
    while (*slot && (*slot)->signature != signature)
        slot = &(*slot)->next;
    if (!*slot && (*slot = mote_arena_alloc(&b->scene->arena, 1, sizeof **slot, b->error)))
        **slot = (mote_recipe){.source = source,
                               .options = *options,
                               .ending = mote_effect_of(b->scene, options->effect)->ending,
                               .paint = baked,
                               .model_gradient = -1,
                               .signature = signature};
    return *slot;
}

/* The colours that a step which stays with its shape changes to. */
static mote_paint repainted(builder *b, const mote_node *node, const mote_options *options)
{
    mote_paint paint = b->paint;
    if (sets(node, MOTE_OPTION_color))
        paint = (mote_paint){.colors = options->color, .gradient = paint.gradient, .is_own = true};
    if (sets(node, MOTE_OPTION_gradient))
        paint = (mote_paint){.colors = paint.colors, .gradient = options->gradient, .is_own = paint.is_own};
    if (!paint.colors.count)
        keep_model_colors((mote_recipe *)b->shape);
    return paint;
}

static mote_step *append(builder *b, const mote_node *node, const mote_options *options,
                         const mote_recipe *to, mote_paint paint)
{
    mote_step *step = to ? mote_arena_alloc(&b->scene->arena, 1, sizeof *step, b->error) : NULL;
    if (!step)
        return NULL;
    *step = (mote_step){.options = *options,
                        .from = b->current,
                        .to = to,
                        .start = b->body->length,
                        .duration = options->duration[1],
                        .node = node,
                        .from_paint = b->paint,
                        .to_paint = paint};
    b->body->length += step->duration;
    b->current = to;
    b->paint = paint;
    b->shape = to->source ? b->shape : to;
    b->last = *b->end = step;
    b->end = &step->next;
    return step;
}

/* A hold is only a gap between steps. */
static bool add_hold(builder *b, const double range[2], uint32_t which)
{
    b->body->length += mote_spread_over(b->scene, range, b->index, which);
    return true;
}

/* A step's `start` lengthens or shortens the hold before it. */
static bool wait_for(builder *b, double start)
{
    const double free_at = b->last ? b->last->start + b->last->duration : 0;
    if (start < free_at - 1e-6)
        return mote_fail(b->error, MOTE_ERROR_ARGUMENT,
                         "start: a step cannot begin at %g s, since the one before it lasts until %g s",
                         start, free_at);
    b->body->length = isnan(start) ? b->body->length : MOTE_MAX(start, free_at);
    return true;
}

/* A step with a colour or a shape's options, but no shape, goes to the same shape with those. */
static bool names_its_own_shape(const mote_node *node)
{
    for (const mote_setting *setting = node ? node->settings : NULL; setting; setting = setting->next) {
        const mote_invalidated what = mote_option_table[setting->name.id].invalidates;
        if (what == MOTE_INVALIDATES_SHAPE || what == MOTE_INVALIDATES_PAINT)
            return true;
    }
    return false;
}

/* `shape`, if given, is where the step goes whatever the node says. */
static bool add_move(builder *b, const mote_node *node, int effect, bool reverse, const mote_recipe *shape)
{
    mote_options options;
    mote_step_options(b->scene, b->body, node, effect, &options);
    options.reverse |= reverse;
    b->first_node = b->last ? b->first_node : node;
    const mote_effect *played = mote_effect_of(b->scene, options.effect);
    b->body->grounded |= mote_ends_on_floor(played->ending) ||
                         mote_ends_on_floor(mote_effect_of(b->scene, played->partner)->ending);
    b->body->banded |= options.duration[1] > 1.3 * options.duration[0] ||
                       (options.stagger == MOTE_STAGGER_RANDOM && options.spread > 0.2);
    const mote_recipe *to = shape ? shape : b->shape;
    mote_paint paint = shape ? shape->paint : b->paint;
    if (played->ending != MOTE_ENDS_SHAPED && !options.reverse) {
        paint = repainted(b, node, &options);
        to = derived_recipe(b, b->current ? b->current : b->shape, &options, &paint);
    } else if (!shape && names_its_own_shape(node)) {
        options.shape = sets(node, MOTE_OPTION_shape) ? options.shape : b->shape->options.shape;
        to = shape_recipe(b, node, &options);
        paint = paint_of(node, &options);
    } else {
        paint.is_baked = paint.is_hidden = false;
    }
    return wait_for(b, options.start) && append(b, node, &options, to, paint);
}

/* A hold that changes colour is a step. One with turbulence is a morph that goes nowhere. */
static bool add_written_hold(builder *b, const mote_node *node, mote_options options)
{
    const double length =
        mote_spread_over(b->scene, sets(node, MOTE_OPTION_duration) ? options.duration : options.hold,
                         b->index, b->last != NULL);
    const mote_paint paint = repainted(b, node, &options);
    const bool stirs = sets(node, MOTE_OPTION_turbulence) && options.turbulence > 0;
    if (!wait_for(b, options.start))
        return false;
    if (!stirs && same_paint(&paint, &b->paint))
        return add_hold(b, (double[]){length, length}, 0);
    options.effect = stirs ? MOTE_EFFECT_morph : MOTE_EFFECT_hold;
    options.duration[0] = options.duration[1] = length;
    options.swirl = options.spread = 0;
    return append(b, node, &options, b->current, paint);
}

static bool leaves(const builder *b, int effect)
{
    return mote_effect_of(b->scene, effect)->ending != MOTE_ENDS_SHAPED;
}

static bool starts_loose(const builder *b, int effect, bool reverse)
{
    return leaves(b, effect) ? reverse : (int)mote_effect_of(b->scene, effect)->partner != effect;
}

static bool add_return(builder *b, const mote_node *node, int left_by, const mote_recipe *shape)
{
    const int partner = (int)mote_effect_of(b->scene, left_by)->partner;
    return add_move(b, node, partner, partner == left_by, shape);
}

static bool add_written_step(builder *b, const mote_node *node)
{
    mote_options options;
    mote_step_options(b->scene, b->body, node, MOTE_EFFECT_hold, &options);
    options.effect = b->body->options.effect;
    if (sets(node, MOTE_OPTION_effect))
        mote_option_parse(MOTE_OPTION_effect, mote_node_text(node, MOTE_OPTION_effect), &options, NULL);
    if (options.effect == MOTE_EFFECT_hold)
        return add_written_hold(b, node, options);
    const int effect = options.effect;
    if (!b->last && starts_loose(b, effect, options.reverse))
        b->current = NULL;
    const mote_recipe *shape = NULL;
    /* A step that names no shape takes the next from the body's list. */
    if ((!leaves(b, effect) || options.reverse) && b->current && b->shapes && !names_its_own_shape(node)) {
        mote_options listed;
        b->visited = b->visited->next ? b->visited->next : b->shapes;
        mote_step_options(b->scene, b->body, b->visited, MOTE_EFFECT_hold, &listed);
        if (!(shape = shape_recipe(b, b->visited, &listed)))
            return false;
    }
    return add_move(b, node, effect, false, shape) &&
           (!sets(node, MOTE_OPTION_hold) || add_hold(b, options.hold, 2));
}

static bool fade_back(builder *b, const mote_paint *paint)
{
    mote_options options;
    mote_step_options(b->scene, b->body, NULL, MOTE_EFFECT_hold, &options);
    options.duration[0] = options.duration[1] = options.hold[1];
    return same_paint(&b->paint, paint) || append(b, NULL, &options, b->current, *paint);
}

/* Adds whatever a written timeline lacks to end as it began. */
static bool close_loop(builder *b)
{
    mote_step *first = b->body->steps;
    if (!b->scene->options.loop || !first || !b->last || (!first->from && b->current->source))
        return true;
    if (b->current == first->from)
        return fade_back(b, &first->from_paint);
    const mote_recipe *reached = b->current;
    if (b->last->start + b->last->duration == b->body->length)
        add_hold(b, reached->source ? b->body->options.rest : b->body->options.hold, 1);
    if (!first->from) {
        const int effect = first->options.effect;
        return add_move(b, NULL, leaves(b, effect) ? effect : (int)mote_effect_of(b->scene, effect)->partner,
                        false, NULL);
    }
    return reached->source ? add_return(b, NULL, reached->options.effect, first->from)
                           : add_move(b, NULL, MOTE_EFFECT_morph, false, first->from);
}

/* A shape that moves is given longer to be seen, unless the time is set. */
static bool add_stay(builder *b, const double range[2], const double usual[2], uint32_t which)
{
    const bool is_usual = range[0] == usual[0] && range[1] == usual[1];
    b->body->length += is_usual && b->shape->options.animate ? LONGER_STAY : 0;
    return add_hold(b, range, which);
}

static bool add_rest_on(builder *b, const mote_node *node)
{
    mote_options options;
    mote_step_options(b->scene, b->body, node, MOTE_EFFECT_hold, &options);
    return add_stay(b, options.hold, b->scene->defaults.hold, 2);
}

/* With no timeline written, the body goes through its shapes by its one effect. */
static bool add_tour(builder *b, const mote_node *shapes)
{
    static const int solos[] = {[MOTE_SOLO_GATHER] = MOTE_EFFECT_gather,
                                [MOTE_SOLO_REVEAL] = MOTE_EFFECT_reveal,
                                [MOTE_SOLO_DISSOLVE] = MOTE_EFFECT_dissolve,
                                [MOTE_SOLO_CRUMBLE] = MOTE_EFFECT_crumble};
    const mote_options *options = &b->body->options;
    int effect = options->effect;
    if (effect == MOTE_EFFECT_morph && !(shapes && shapes->next))
        effect = solos[options->solo];
    const int partner = (int)mote_effect_of(b->scene, effect)->partner;
    const bool loops = b->scene->options.loop, alone = !shapes || !shapes->next;
    const mote_node *node = shapes;
    if (starts_loose(b, effect, false)) {
        b->current = NULL;
        do {
            if (!add_move(b, node, effect, false, NULL) || !add_rest_on(b, node))
                return false;
            node = node ? node->next : NULL;
            if ((node || loops) &&
                !(add_move(b, NULL, partner, false, NULL) && add_hold(b, options->rest, 1)))
                return false;
        } while (node);
        return true;
    }
    add_stay(b, options->lead, b->scene->defaults.lead, 0);
    do {
        node = node && node->next ? node->next : shapes;
        const mote_recipe *home = node == shapes ? b->body->recipes : NULL;
        if (leaves(b, effect) && !(add_move(b, NULL, effect, false, NULL) && add_hold(b, options->rest, 1)))
            return false;
        if (leaves(b, effect) && alone && !loops)
            return true;
        if (!(leaves(b, effect) ? add_return(b, node, effect, home)
                                : add_move(b, node, effect, false, home)) ||
            !add_rest_on(b, node))
            return false;
    } while (node != shapes && (loops || node->next));
    return true;
}

static bool add_first_shape(builder *b, const mote_node *shapes, const mote_node *timeline)
{
    mote_options options;
    for (const mote_node *node = shapes; node; node = node->next)
        if (!sets(node, MOTE_OPTION_shape))
            return mote_fail(b->error, MOTE_ERROR_ARGUMENT, "an item of \"shapes\" has no \"shape\"");
    const mote_node *node = shapes;
    mote_step_options(b->scene, b->body, node, MOTE_EFFECT_hold, &options);
    for (; !*options.shape && timeline; timeline = timeline->next)
        mote_step_options(b->scene, b->body, node = timeline, MOTE_EFFECT_hold, &options);
    if (!*options.shape)
        return mote_fail(b->error, MOTE_ERROR_ARGUMENT,
                         "there is nothing to draw: set \"shape\" or \"shapes\"");
    b->current = b->shape = shape_recipe(b, node, &options);
    b->paint = paint_of(node, &options);
    return b->shape;
}

/* A timeline that starts as a cloud or a heap starts where its loop ends, or else where its first step,
 * played the other way, would end. */
static bool start_loose(builder *b)
{
    mote_step *first = b->body->steps;
    first->from = b->current;
    first->from_paint = b->scene->options.loop ? b->paint : first->to_paint;
    if (b->scene->options.loop)
        return true;
    mote_options options = first->options;
    if (!leaves(b, options.effect))
        mote_step_options(b->scene, b->body, b->first_node,
                          (int)mote_effect_of(b->scene, options.effect)->partner, &options);
    first->from = derived_recipe(b, first->to, &options, &first->from_paint);
    return first->from;
}

bool mote_plan_timeline(mote_scene *scene, mote_body *body, uint32_t index, mote_error *error)
{
    builder b = {.scene = scene, .body = body, .index = index, .end = &body->steps, .error = error};
    const bool own_shape = sets(body->node, MOTE_OPTION_shape) && !body->node->lists[MOTE_LIST_SHAPES];
    const mote_node *shapes = own_shape ? NULL : mote_body_list(scene, body, MOTE_LIST_SHAPES);
    const mote_node *timeline = mote_body_list(scene, body, MOTE_LIST_TIMELINE);
    b.shapes = b.visited = shapes;
    if (!add_first_shape(&b, shapes, timeline))
        return false;
    if (body->options.is_static || (!timeline && body->options.effect == MOTE_EFFECT_hold))
        return true;
    for (const mote_node *node = timeline; node; node = node->next)
        if (!add_written_step(&b, node))
            return false;
    if (!(timeline ? close_loop(&b) : add_tour(&b, shapes)))
        return false;
    return !body->steps || body->steps->from || start_loose(&b);
}
