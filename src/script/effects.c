/* The users' effects that a script holds. */
#include "base/error.h"
#include "base/words.h"
#include "script/script.h"
#include <string.h>

const mote_own_effect *mote_script_own_effect(const mote_script *script, int number)
{
    const mote_own_effect *own = script->effects;
    while (own && (int)own->effect.id != number)
        own = own->next;
    return own;
}

void mote_script_drop_effect(mote_script *script, const char *name)
{
    mote_own_effect **slot = &script->effects;
    while (*slot && strcmp((*slot)->effect.name, name) != 0)
        slot = &(*slot)->next;
    *slot = *slot ? (*slot)->next : NULL;
}

/* An effect says how it moves, and has no say in what is loaded or how it is sampled. */
static bool read_defaults(mote_arena *arena, mote_own_effect *own, mote_error *error)
{
    own->defaults.place = MOTE_IN_STEP;
    if (!mote_node_parse(arena, &own->defaults, own->effect.defaults, error))
        return false;
    for (const mote_setting *setting = own->defaults.settings; setting; setting = setting->next) {
        const mote_option *option = &mote_option_table[setting->name.id];
        if (option->invalidates > MOTE_INVALIDATES_ENDING || option->scope != MOTE_SCOPE_STEP ||
            option->type == MOTE_TYPE_EFFECT || option->type == MOTE_TYPE_PARAMS)
            return mote_fail(error, MOTE_ERROR_FORMAT, "an effect cannot set %s", option->key);
    }
    return true;
}

/* With no `offset`, it stays the effect itself. */
static bool read_relative(const mote_effect *effect, uint32_t offset, bool leaves, mote_effect_id *out,
                          mote_error *error)
{
    int found = (int)effect->id;
    if (offset &&
        !mote_parse_choice(mote_effect_names, mote_program_part(effect->program, offset), &found, error))
        return false;
    if (offset && (found == MOTE_EFFECT_hold || (mote_effects[found].ending != MOTE_ENDS_SHAPED) != leaves))
        return mote_fail(error, MOTE_ERROR_FORMAT, "this must be an effect that %s a shape, unlike %s",
                         leaves ? "leaves" : "arrives at", mote_effects[found].name);
    *out = (mote_effect_id)found;
    return true;
}

static bool describe(mote_arena *arena, const char *name, const mote_program *program, mote_own_effect *out,
                     mote_error *error)
{
    mote_effect *effect = &out->effect;
    *effect = (mote_effect){.name = name,
                            .defaults = mote_program_part(program, program->options),
                            .ending = (mote_ending)program->ending,
                            .id = (mote_effect_id)mote_own_effect_number(name),
                            .shades = program->shade,
                            .program = program};
    const bool leaves = effect->ending != MOTE_ENDS_SHAPED;
    return (read_defaults(arena, out, error) || mote_fail_in(error, "%s:%u", name, program->options_line)) &&
           (read_relative(effect, program->partner, !leaves, &effect->partner, error) ||
            mote_fail_in(error, "%s:%u", name, program->partner_line)) &&
           (read_relative(effect, program->classic, leaves, &effect->classic, error) ||
            mote_fail_in(error, "%s:%u", name, program->classic_line));
}

bool mote_script_add_program(mote_script *script, const char *name, const mote_program *program,
                             mote_error *error)
{
    const mote_own_effect *known = mote_script_own_effect(script, mote_own_effect_number(name));
    if (known && strcmp(known->effect.name, name) != 0)
        return mote_fail(error, MOTE_ERROR_LIMIT, "%s: its name has the same hash as %s; rename one", name,
                         known->effect.name);
    uint32_t count = !known;
    for (const mote_own_effect *other = script->effects; other; other = other->next)
        count++;
    if (count > MOTE_MOST_OWN_EFFECTS)
        return mote_fail(error, MOTE_ERROR_LIMIT, "%s: a scene may have up to %d effects of its own", name,
                         MOTE_MOST_OWN_EFFECTS);
    mote_own_effect *own = mote_arena_zero(&script->arena, 1, sizeof *own, error);
    mote_program *copy = own ? mote_arena_alloc(&script->arena, 1, program->size, error) : NULL;
    const char *kept_name = copy ? mote_arena_text(&script->arena, name, strlen(name), error) : NULL;
    if (!kept_name || !describe(&script->arena, kept_name, memcpy(copy, program, program->size), own, error))
        return false;
    mote_script_drop_effect(script, kept_name);
    mote_own_effect **end = &script->effects;
    while (*end)
        end = &(*end)->next;
    return (*end = own);
}

bool mote_script_add_effect(mote_script *script, const char *name, const char *text, size_t size,
                            mote_error *error)
{
    if (!script || !name || !text || !mote_names_an_effect_file(name))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "adding an effect needs a script, a name that ends in .glsl, and the text");
    mote_program *program = mote_program_compile(&script->host, name, text, size, error);
    const bool done = program && mote_script_add_program(script, name, program, error);
    mote_free(&script->host, program);
    return done;
}

static const char *missing_in(const mote_script *script, const mote_node *node)
{
    const char *name = mote_node_text(node, MOTE_OPTION_effect);
    if (name && mote_names_an_effect_file(name) &&
        !mote_script_own_effect(script, mote_own_effect_number(name)))
        return name;
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
        for (const mote_node *item = node->lists[list]; item; item = item->next)
            if ((name = missing_in(script, item)))
                return name;
    return NULL;
}

const char *mote_script_missing_effect(const mote_script *script)
{
    return missing_in(script, &script->root);
}

static bool check_param(const mote_script *script, const mote_setting *setting, mote_params *all,
                        mote_error *error)
{
    const char *name = setting->name.param;
    mote_param param = {.key = mote_name_key(name)};
    mote_parse_param(setting->text, &param, NULL);
    if (!mote_params_put(all, &param))
        return mote_fail(error, MOTE_ERROR_LIMIT, "there may be up to %d params", MOTE_MOST_PARAMS);
    mote_suggestion suggestion = {.wrong = name};
    const mote_uniform *named = NULL;
    for (const mote_own_effect *own = script->effects; own; own = own->next)
        for (uint32_t i = 0; i < own->effect.program->uniform_count; i++) {
            const mote_uniform *uniform = &own->effect.program->uniforms[i];
            mote_suggest(&suggestion, uniform->name, strlen(uniform->name));
            if (strcmp(uniform->name, name) != 0)
                continue;
            if (param.size == 1 || param.size == uniform->size || (param.size == 3 && uniform->size == 4))
                return true;
            named = uniform;
        }
    const char *owner = script->effects->next ? "none of the effects has a" : script->effects->effect.name;
    const char *verb = script->effects->next ? "" : " has no";
    if (named)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "expected %u number%s, not %u", named->size,
                         named->size > 1 ? "s" : "", param.size);
    if (!suggestion.nearest)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s%s uniform", owner, verb);
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s%s uniform of this name; did you mean \"%.*s\"?", owner,
                     verb, suggestion.nearest_length, suggestion.nearest);
}

static bool check_params(const mote_script *script, const mote_node *node, mote_params *all,
                         mote_error *error)
{
    for (const mote_setting *setting = node->settings; setting; setting = setting->next)
        if (setting->name.id == MOTE_OPTION_param && !check_param(script, setting, all, error))
            return mote_fail_in(error, "param.%s", setting->name.param);
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
        for (const mote_node *item = node->lists[list]; item; item = item->next)
            if (!check_params(script, item, all, error))
                return false;
    return true;
}

bool mote_script_check_effects(const mote_script *script, const mote_node *node, mote_error *error)
{
    const char *missing = missing_in(script, node);
    if (missing)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "%s: no effect of this name has been added or loaded",
                         missing);
    /* With built-in effects alone, params are ignored as `bounce` is by a morph. */
    return !script->effects || check_params(script, node, &(mote_params){0}, error);
}
