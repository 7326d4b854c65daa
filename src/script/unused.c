/* Options that stand in a step which has no use for them. */
#include "base/error.h"
#include "base/words.h"
#include "script/script.h"
#include <string.h>

typedef enum step_kind { UNKNOWN, HOLDS, LEAVES, ARRIVES, LISTED, LISTED_FOR_TIMELINE } step_kind;

typedef struct step {
    const mote_node *node;
    step_kind kind;
    bool gives_first_shape;
    const mote_effect *effect; /* if it is known, and built in */
} step;

/* Why the step has no use for the option; NULL if it has. */
typedef const char *judge(const step *s, mote_option_id id);

static bool sets(const mote_node *node, mote_option_id id)
{
    return mote_node_text(node, id);
}

static bool is_of_shape(mote_option_id id)
{
    return mote_option_table[id].invalidates == MOTE_INVALIDATES_SHAPE ||
           mote_option_table[id].invalidates == MOTE_INVALIDATES_PAIRING;
}

static bool is_paint(mote_option_id id)
{
    return mote_option_table[id].invalidates == MOTE_INVALIDATES_PAINT;
}

static bool reads(mote_effect_id effect, mote_option_id id)
{
    const char *key = mote_option_table[id].key;
    return mote_word_index(mote_effects[effect].reads, key, strlen(key)) >= 0;
}

/* `reach` also shapes the heap or cloud from which an arrival starts. */
static bool effect_ignores(const mote_effect *effect, mote_option_id id)
{
    return (id == MOTE_OPTION_swirl || id == MOTE_OPTION_reach || id == MOTE_OPTION_bounce) &&
           !reads(effect->id, id) && !reads(effect->classic, id) &&
           !(id == MOTE_OPTION_reach && reads(effect->partner, id));
}

static const char *why_unused(const step *s, mote_option_id id)
{
    if (s->kind == LISTED || s->kind == LISTED_FOR_TIMELINE)
        return id == MOTE_OPTION_effect ? "a shape in a list goes by the body's effect; write a timeline"
               : s->kind == LISTED_FOR_TIMELINE && !is_of_shape(id) && !is_paint(id)
                   ? "with a timeline, this belongs in one of its steps"
                   : NULL;
    if (is_of_shape(id))
        return s->gives_first_shape || s->kind == ARRIVES || s->kind == UNKNOWN
                   ? NULL
                   : "this step goes to no shape";
    if (s->effect && s->kind != HOLDS && effect_ignores(s->effect, id))
        return "its effect has no use for this";
    if (id == MOTE_OPTION_effect || id == MOTE_OPTION_duration || id == MOTE_OPTION_start ||
        s->kind != HOLDS || is_paint(id))
        return NULL;
    if (id == MOTE_OPTION_hold)
        return sets(s->node, MOTE_OPTION_duration) ? "this hold has a duration already" : NULL;
    const bool stirs = sets(s->node, MOTE_OPTION_turbulence),
               fades = sets(s->node, MOTE_OPTION_color) || sets(s->node, MOTE_OPTION_gradient);
    return id == MOTE_OPTION_turbulence || (id == MOTE_OPTION_turbulence_size && stirs) ||
                   (id == MOTE_OPTION_easing && fades)
               ? NULL
               : "a hold has no use for this";
}

/* Some that now do something did nothing then. */
static const char *why_unused_in_version_1(const step *s, mote_option_id id)
{
    const char *const reason = "version 1 ignored it";
    if (why_unused(s, id) || s->kind == LISTED || s->kind == LISTED_FOR_TIMELINE)
        return why_unused(s, id);
    if (is_of_shape(id) || is_paint(id))
        return s->gives_first_shape ||
                       (s->kind != HOLDS && s->kind != LEAVES &&
                        (sets(s->node, MOTE_OPTION_shape) || sets(s->node, MOTE_OPTION_color)))
                   ? NULL
                   : reason;
    if (s->kind == HOLDS)
        return id == MOTE_OPTION_effect || id == MOTE_OPTION_duration || id == MOTE_OPTION_hold ? NULL
                                                                                                : reason;
    return id == MOTE_OPTION_hold && s->kind != UNKNOWN ? reason : NULL;
}

/* A step without an effect takes its body's, which for a list that bodies share may be any. */
static step step_of(const mote_script *script, const mote_node *place, const mote_node *node,
                    bool gives_first_shape)
{
    const bool is_shared = place == &script->root && place->lists[MOTE_LIST_BODIES];
    const char *name = mote_node_text(node, MOTE_OPTION_effect),
               *reverse = mote_node_text(node, MOTE_OPTION_reverse);
    name = name || is_shared ? name : mote_node_text(place, MOTE_OPTION_effect);
    mote_options options = {0};
    if (!name || !mote_option_parse(MOTE_OPTION_effect, name, &options, NULL) ||
        options.effect >= MOTE_EFFECT_COUNT)
        return (step){node, UNKNOWN, gives_first_shape, NULL};
    if (reverse)
        mote_option_parse(MOTE_OPTION_reverse, reverse, &options, NULL);
    const mote_effect *effect = &mote_effects[options.effect];
    const step_kind kind = effect->id == MOTE_EFFECT_hold                           ? HOLDS
                           : effect->ending != MOTE_ENDS_SHAPED && !options.reverse ? LEAVES
                                                                                    : ARRIVES;
    return (step){node, kind, gives_first_shape, effect};
}

/* With `drops`, what is unused is taken out; otherwise it is an error. */
static bool judge_step(step s, judge *why, bool drops, mote_error *error)
{
    for (mote_setting **slot = &((mote_node *)s.node)->settings; *slot;) {
        const char *reason = why(&s, (*slot)->name.id);
        char key[MOTE_PATH_SIZE];
        if (reason && !drops && mote_setting_key(&(*slot)->name, MOTE_IN_STEP, key, sizeof key))
            return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s: %s", key, reason);
        if (reason)
            *slot = (*slot)->next;
        else
            slot = &(*slot)->next;
    }
    return true;
}

static bool names_shapes(const mote_node *place)
{
    return sets(place, MOTE_OPTION_shape) || place->lists[MOTE_LIST_SHAPES];
}

static bool judge_place(const mote_script *script, const mote_node *place, judge *why, bool drops,
                        mote_error *error)
{
    unsigned index = 0;
    for (const mote_node *node = place->lists[MOTE_LIST_SHAPES]; node; node = node->next, index++)
        if (!judge_step(
                (step){node, place->lists[MOTE_LIST_TIMELINE] ? LISTED_FOR_TIMELINE : LISTED, false, NULL},
                why, drops, error))
            return mote_fail_in(error, "shapes[%u]", index);
    bool has_shape = names_shapes(place) || names_shapes(&script->root);
    index = 0;
    for (const mote_node *node = place->lists[MOTE_LIST_TIMELINE]; node; node = node->next, index++) {
        const bool gives_first = !has_shape && sets(node, MOTE_OPTION_shape);
        has_shape |= gives_first;
        if (!judge_step(step_of(script, place, node, gives_first), why, drops, error))
            return mote_fail_in(error, "timeline[%u]", index);
    }
    index = 0;
    for (const mote_node *body = place->lists[MOTE_LIST_BODIES]; body; body = body->next, index++)
        if (!judge_place(script, body, why, drops, error))
            return mote_fail_in(error, "bodies[%u]", index);
    return true;
}

bool mote_script_check_steps(const mote_script *script, mote_error *error)
{
    return judge_place(script, &script->root, why_unused, false, error);
}

void mote_script_drop_what_version_1_ignored(mote_script *script)
{
    judge_place(script, &script->root, why_unused_in_version_1, true, NULL);
}
