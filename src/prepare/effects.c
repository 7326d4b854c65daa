/* Users' effects: loading those that a script names, and changing them in a live scene. */
#include "base/error.h"
#include "prepare/prepare.h"
#include <string.h>

bool mote_script_load_effects(mote_script *script, const mote_loader *loader, mote_error *error)
{
    bool done = true;
    for (const char *name; done && loader && loader->text && (name = mote_script_missing_effect(script));) {
        mote_arena arena = {.host = &script->host};
        mote_bytes text;
        done = loader->text(loader->user, name, &arena, &text, error) &&
               mote_script_add_effect(script, name, (const char *)text.data, text.size, error);
        mote_arena_free(&arena);
    }
    return done;
}

mote_scene *mote_scene_load_plan(const mote_script *script, const mote_loader *loader, mote_error *error)
{
    if (!script || !mote_script_missing_effect(script))
        return mote_scene_plan(script, error);
    mote_script *loaded = mote_script_copy(script, error);
    mote_scene *scene =
        loaded && mote_script_load_effects(loaded, loader, error) ? mote_scene_plan(loaded, error) : NULL;
    mote_script_destroy(loaded);
    return scene;
}

bool mote_scene_add_effect(mote_scene *scene, const char *name, const char *text, size_t size,
                           mote_error *error)
{
    mote_script *script = mote_script_copy(scene->script, error);
    const bool done = script && mote_script_add_effect(script, name, text, size, error) &&
                      mote_scene_rescript(scene, script, error);
    mote_script_destroy(script);
    return done;
}

void mote_carry_params(const mote_params *before, const mote_params *after, mote_params *into)
{
    for (const mote_param *param = after->items; param < after->items + after->count; param++) {
        const mote_param *old = mote_params_find(before, param->key);
        bool same = old && old->size == param->size;
        for (uint32_t i = 0; same && i < param->size; i++)
            same = old->value[i] == param->value[i];
        if (!same)
            mote_params_put(into, param);
    }
}
