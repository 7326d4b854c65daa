/* Lists of keys and reactions to one track for each option that they name. */
#include "base/error.h"
#include "base/words.h"
#include "plan/resolve.h"
#include <math.h>
#include <string.h>

typedef struct planner {
    mote_scene *scene;
    const mote_options *own; /* of the place that has the lists */
    bool in_body;
    mote_error *error;
} planner;

/* The camera's have a list to themselves, since what is auto in them depends on the picture's shape. */
static bool is_camera_option(mote_option_id id)
{
    return mote_option_table[id].scope & MOTE_IN_CAMERA_KEY;
}

static bool has_automatic_value(mote_option_id id)
{
    return is_camera_option(id) || id == MOTE_OPTION_position;
}

/* A uniform that no place sets has the value that its effect declares. */
static void put_declared_value(const mote_script *script, const mote_option_name *name, mote_options *options)
{
    const uint32_t key = mote_name_key(name->param);
    for (const mote_own_effect *own = script->effects; own; own = own->next)
        for (uint32_t i = 0; i < own->effect.program->uniform_count; i++) {
            const float *v = own->effect.program->uniforms[i].initial;
            if (own->effect.program->uniforms[i].key == key && !mote_params_find(&options->param, key))
                mote_params_put(&options->param, &(mote_param){key, 4, {v[0], v[1], v[2], v[3]}});
        }
}

static mote_options options_with(const planner *p, const mote_option_name *name, const char *text)
{
    mote_options options = *p->own;
    if (text)
        mote_setting_parse(name, text, &options, NULL);
    else if (name->id == MOTE_OPTION_param)
        put_declared_value(p->scene->script, name, &options);
    return options;
}

static uint32_t stops_of(const planner *p, const mote_option_name *name, const char *text)
{
    const mote_options options = options_with(p, name, text);
    return ((const mote_colors *)mote_option_field(&options, name->id))->count;
}

/* Gradients of different lengths meet at the longest that there can be. */
static uint32_t channels_for(const planner *p, const mote_option_name *name, const mote_node *first,
                             uint32_t count)
{
    const mote_option_type type = mote_option_table[name->id].type;
    if (type != MOTE_TYPE_COLOR && type != MOTE_TYPE_COLORS)
        return type == MOTE_TYPE_PARAMS ? 4 : type == MOTE_TYPE_VECTOR ? 3 : type == MOTE_TYPE_RANGE ? 2 : 1;
    uint32_t most = MOTE_MAX(stops_of(p, name, NULL), 1);
    for (; first && count--; first = first->next) {
        const uint32_t stops = stops_of(p, name, mote_node_text_of(first, name));
        most = stops <= 1 || stops == most ? most : most == 1 ? stops : MOTE_MOST_COLORS;
    }
    return 1 + 3 * most;
}

static mote_track *add_track(const planner *p, mote_track **list, const mote_option_name *name,
                             uint32_t channels, uint32_t room)
{
    const mote_option_id id = name->id;
    if (p->in_body && !(mote_option_table[id].scope & MOTE_IN_BODY)) {
        mote_error_set(p->error, MOTE_ERROR_ARGUMENT, "%s: this option belongs to the scene, not to a body",
                       mote_option_table[id].key);
        return NULL;
    }
    while (*list)
        list = &(*list)->next;
    mote_arena *arena = &p->scene->arena;
    mote_key *keys = mote_arena_zero(arena, room, sizeof *keys, p->error);
    if (keys && (*list = mote_arena_alloc(arena, 1, sizeof **list, p->error)))
        **list = (mote_track){.name = *name, .channels = channels, .keys = keys};
    return *list;
}

/* With no `text`, the key has the place's own value. */
static bool add_key(const planner *p, mote_track *track, const double *time, const mote_node *node,
                    const char *text)
{
    const char *easing = node ? mote_node_text(node, MOTE_OPTION_key_easing) : NULL;
    const mote_options options = options_with(p, &track->name, text);
    mote_key *key = &track->keys[track->key_count++];
    key->time = time;
    key->values = mote_arena_alloc(&p->scene->arena, track->channels, sizeof *key->values, p->error);
    if (!key->values || !mote_parse_curve(easing ? easing : "auto", &key->easing, p->error))
        return false;
    mote_channels_of(&options, &track->name, track->channels, key->values);
    const bool blank = mote_option_table[track->name.id].type == MOTE_TYPE_COLOR && !key->values[0];
    if (blank || (isnan(key->values[0]) && !has_automatic_value(track->name.id)))
        return mote_fail(p->error, MOTE_ERROR_ARGUMENT,
                         "%s: it cannot change to or from \"%s\"; give it a value",
                         mote_option_table[track->name.id].key, blank ? "transparent" : "auto");
    return true;
}

static mote_track **list_for(const planner *p, mote_track **tracks, mote_option_id id)
{
    return is_camera_option(id) ? &p->scene->camera_tracks : tracks;
}

/* In camera.keys each key starts from the one before, and so is a key of every track. */
static bool add_camera_keys(const planner *p, mote_track *track, const mote_node *node, const double *time)
{
    track->returns = true;
    for (const char *text = NULL; node; node = node->next, time++) {
        text = mote_node_text_of(node, &track->name) ? mote_node_text_of(node, &track->name) : text;
        if (!add_key(p, track, time, node, text))
            return false;
    }
    return true;
}

static bool add_keys(const planner *p, mote_track *track, const mote_node *first, const double *times,
                     bool lone)
{
    static const double beginning = 0;
    const double *time = times;
    for (const mote_node *node = first; node; node = node->next, time++) {
        const char *text = mote_node_text_of(node, &track->name);
        /* An option in one key alone goes there from its own value. */
        if (text && lone && (node != first || *time > 0) &&
            !add_key(p, track, node == first ? &beginning : time - 1, NULL, NULL))
            return false;
        if (text && !add_key(p, track, time, node, text))
            return false;
    }
    return true;
}

static bool is_named_from(const mote_node *node, const mote_option_name *name)
{
    while (node && !mote_node_text_of(node, name))
        node = node->next;
    return node;
}

static bool has_track(const mote_track *track, const mote_option_name *name)
{
    while (track && (track->name.id != name->id || strcmp(track->name.param, name->param) != 0))
        track = track->next;
    return track;
}

static bool plan_keys(const planner *p, const mote_node *first, mote_key_times *when, mote_track **tracks)
{
    when->count = mote_node_count(first);
    if (first &&
        !(when->times = mote_arena_alloc(&p->scene->arena, when->count, sizeof *when->times, p->error)))
        return false;
    const mote_option_name time_name = {.id = MOTE_OPTION_key_time};
    double *time = when->times;
    for (const mote_node *node = first; node; node = node->next)
        *time++ = options_with(p, &time_name, mote_node_text(node, time_name.id)).key_time;
    mote_track *made = NULL;
    for (const mote_node *node = first; node; node = node->next)
        for (const mote_setting *setting = node->settings; setting; setting = setting->next) {
            const mote_option_name *name = &setting->name;
            if (!mote_option_is_keyable(name->id) || has_track(made, name))
                continue;
            mote_track *track =
                add_track(p, &made, name, channels_for(p, name, first, when->count), when->count + 1);
            if (!track || !(first->place == MOTE_IN_CAMERA_KEY
                                ? add_camera_keys(p, track, first, when->times)
                                : add_keys(p, track, first, when->times, !is_named_from(node->next, name))))
                return false;
        }
    for (mote_track *next; made; made = next) {
        next = made->next;
        mote_track **list = list_for(p, tracks, made->name.id);
        if (has_track(*list, &made->name))
            return mote_fail(p->error, MOTE_ERROR_ARGUMENT, "%s is in both keys and camera.keys",
                             mote_option_table[made->name.id].key);
        made->next = *list;
        *list = made;
    }
    return true;
}

static mote_reaction *add_reaction(const planner *p, const mote_node *node)
{
    static const double bands[][2] = {
        [MOTE_REACT_TO_LOUDNESS] = {20, 20000}, [MOTE_REACT_TO_BASS] = {20, 160},
        [MOTE_REACT_TO_MID] = {200, 2500},      [MOTE_REACT_TO_TREBLE] = {3000, 20000},
        [MOTE_REACT_TO_ONSETS] = {20, 20000},   [MOTE_REACT_TO_BEAT] = {20, 20000}};
    mote_options options = *p->own;
    mote_apply_node(&options, node);
    const double *band = isnan(options.react_band[0]) ? bands[options.react_to] : options.react_band;
    const bool to_beat = options.react_to == MOTE_REACT_TO_BEAT;
    if (to_beat ? band == options.react_band : !*options.audio) {
        mote_error_set(p->error, MOTE_ERROR_ARGUMENT,
                       to_beat ? "the beat has no band" : "there is no sound to follow: set \"audio\"");
        return NULL;
    }
    mote_reaction *reaction = mote_arena_alloc(&p->scene->arena, 1, sizeof *reaction, p->error);
    if (!reaction)
        return NULL;
    *reaction = (mote_reaction){
        .next = p->scene->reactions,
        .desc = {band[0], band[1], options.react_to == MOTE_REACT_TO_ONSETS, options.react_decay},
        .to_beat = to_beat};
    p->scene->listens |= !to_beat;
    return p->scene->reactions = reaction;
}

static bool plan_reaction(const planner *p, const mote_node *node, mote_track **tracks)
{
    const mote_reaction *reaction = add_reaction(p, node);
    for (const mote_setting *setting = node->settings; reaction && setting; setting = setting->next) {
        const mote_option_id id = setting->name.id;
        if (!mote_option_is_keyable(id))
            continue;
        const bool has_keys = has_track(*tracks, &setting->name);
        mote_track *track = add_track(p, list_for(p, tracks, id), &setting->name,
                                      channels_for(p, &setting->name, node, 1), 2);
        /* Where no keys give it one, the place's own value must be fit to start from. */
        if (!track || !add_key(p, track, NULL, NULL, setting->text) ||
            (!has_keys && !add_key(p, track, NULL, NULL, NULL)))
            return false;
        track->key_count = 1;
        track->reaction = reaction;
    }
    return reaction;
}

static bool plan_lists(const planner *p, const mote_node *place, mote_key_times *when, mote_track **tracks)
{
    if (!plan_keys(p, place->lists[MOTE_LIST_KEYS], when, tracks))
        return mote_fail_in(p->error, "keys");
    unsigned index = 0;
    for (const mote_node *node = place->lists[MOTE_LIST_REACT]; node; node = node->next, index++)
        if (!plan_reaction(p, node, tracks))
            return mote_fail_in(p->error, "react[%u]", index);
    return true;
}

bool mote_plan_scene_tracks(mote_scene *scene, mote_error *error)
{
    const planner p = {scene, &scene->options, false, error};
    const mote_node *root = &scene->script->root;
    if (!plan_keys(&p, root->lists[MOTE_LIST_CAMERA_KEYS], &scene->camera_keys, NULL) ||
        !plan_lists(&p, root, &scene->keys, &scene->tracks))
        return false;
    scene->camera_has_keys = scene->camera_keys.count;
    for (const mote_track *track = scene->camera_tracks; track; track = track->next)
        scene->camera_has_keys |= !track->reaction;
    mote_allow_for_tracks(scene->tracks, NULL, &scene->options);
    return true;
}

bool mote_plan_body_tracks(mote_scene *scene, mote_body *body, mote_error *error)
{
    mote_track *own = NULL, **end = &body->tracks;
    if (body->node &&
        !plan_lists(&(planner){scene, &body->options, true, error}, body->node, &body->keys, &own))
        return false;
    for (const mote_track *track = scene->tracks; track; track = track->next) {
        if (body->node && mote_node_text_of(body->node, &track->name))
            continue;
        if (!(*end = mote_arena_alloc(&scene->arena, 1, sizeof **end, error)))
            return false;
        **end = *track;
        end = &(*end)->next;
    }
    *end = own;
    mote_allow_for_tracks(body->tracks, NULL, &body->options);
    return true;
}

void mote_allow_for_tracks(const mote_track *tracks, const mote_node *inner, mote_options *options)
{
    for (const mote_track *track = tracks; track; track = track->next) {
        const mote_option_type type = mote_option_table[track->name.id].type;
        void *field = mote_option_field(options, track->name.id);
        if (inner && mote_node_text_of(inner, &track->name))
            continue;
        if (type == MOTE_TYPE_COLOR && !track->reaction)
            mote_set_channels(options, &track->name, track->channels, track->keys->values);
        /* A reaction's second key is the value that it starts from. */
        if (type == MOTE_TYPE_PARAMS && track->reaction && track->keys[1].values &&
            !mote_params_find(field, mote_name_key(track->name.param)))
            mote_set_channels(options, &track->name, track->channels, track->keys[1].values);
        for (uint32_t i = 0; type == MOTE_TYPE_NUMBER && i < track->key_count; i++)
            if (*(double *)field == 0 && track->keys[i].values[0] > 0)
                *(double *)field = 1e-30;
    }
}

const mote_track *mote_find_track(const mote_track *first, mote_option_id id)
{
    while (first && first->name.id != id)
        first = first->next;
    return first;
}

bool mote_tracks_reach_model_color(const mote_track *first)
{
    for (const mote_track *track = first; (track = mote_find_track(track, MOTE_OPTION_color));
         track = track->next)
        for (uint32_t i = 0; i < track->key_count; i++)
            if (track->keys[i].values[0] < 1)
                return true;
    return false;
}

static double last_time(const mote_key_times *when, double last)
{
    for (uint32_t i = 0; i < when->count; i++)
        last = when->times[i] > last ? when->times[i] : last;
    return last;
}

double mote_last_key_time(const mote_scene *scene)
{
    double last = last_time(&scene->keys, last_time(&scene->camera_keys, -1));
    for (uint32_t i = 0; i < scene->body_count; i++)
        last = last_time(&scene->bodies[i].keys, last);
    return last;
}

static bool time_list(const mote_scene *scene, const mote_key_times *when, const char *name,
                      mote_error *error)
{
    const bool loops = scene->options.loop;
    for (uint32_t i = 0; i < when->count; i++) {
        double *time = &when->times[i];
        *time = mote_unless_auto(*time, scene->period * i / MOTE_MAX(when->count - !loops, 1));
        if (i && *time <= time[-1])
            return mote_fail(error, MOTE_ERROR_ARGUMENT,
                             "%s[%u].time: keys must be in order, and %g s is not after %g s", name, i, *time,
                             time[-1]);
        if (loops && *time > scene->period)
            return mote_fail(error, MOTE_ERROR_ARGUMENT,
                             "%s[%u].time: keys must be within the loop's period of %g s", name, i,
                             scene->period);
    }
    return true;
}

bool mote_time_keys(mote_scene *scene, mote_error *error)
{
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (!time_list(scene, &scene->bodies[i].keys, "keys", error))
            return mote_fail_in(error, "bodies[%u]", i);
    return time_list(scene, &scene->keys, "keys", error) &&
           time_list(scene, &scene->camera_keys, "camera.keys", error);
}
