/* The scene's sound, as the curves that its options follow. */
#include "base/error.h"
#include "prepare/prepare.h"

bool mote_scene_load_sound(mote_scene *scene, mote_shape_source source, mote_error *error)
{
    if (!scene->listens)
        return true;
    const char *name = scene->options.audio;
    const mote_asset *asset = mote_script_asset(source.script, name, MOTE_ASSET_SOUND);
    if (!asset && !(source.loader && source.loader->sound))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "%s: no sound has this name, and there is no loader for files", name);
    mote_arena arena = {.host = &scene->host};
    mote_sound sound = asset ? asset->sound : (mote_sound){0};
    if ((asset || source.loader->sound(source.loader->user, name, &arena, &sound, error)) &&
        !(scene->spectrum = mote_measure_sound(&scene->host, &sound, error)))
        mote_error_prefix(error, "%s", name);
    mote_arena_free(&arena);
    return scene->spectrum;
}

bool mote_scene_listen(mote_scene *scene, mote_error *error)
{
    for (mote_reaction *reaction = scene->reactions; reaction; reaction = reaction->next) {
        if (reaction->to_beat)
            continue;
        reaction->envelope =
            mote_arena_alloc(&scene->arena, scene->spectrum->count, sizeof *reaction->envelope, error);
        if (!reaction->envelope)
            return false;
        mote_sound_envelope(scene->spectrum, &reaction->desc, reaction->envelope);
    }
    return true;
}
