#include "script/script.h"

#include "base/error.h"
#include "base/words.h"
#include <string.h>

const mote_list_kind mote_list_kinds[MOTE_LIST_COUNT] = {
    [MOTE_LIST_CAMERA_KEYS] = {"camera.keys", MOTE_IN_CAMERA_KEY, MOTE_SCOPE_SCENE, 1000},
    [MOTE_LIST_SHAPES] = {"shapes", MOTE_IN_STEP, MOTE_SCOPE_BODY, 250},
    [MOTE_LIST_TIMELINE] = {"timeline", MOTE_IN_STEP, MOTE_SCOPE_BODY, 1000},
    [MOTE_LIST_KEYS] = {"keys", MOTE_IN_KEY, MOTE_SCOPE_BODY, 1000},
    [MOTE_LIST_REACT] = {"react", MOTE_IN_REACTION, MOTE_SCOPE_BODY, 16},
    [MOTE_LIST_CLONES] = {"clones", MOTE_IN_CLONE, MOTE_SCOPE_BODY, 1000},
    [MOTE_LIST_BODIES] = {"bodies", MOTE_IN_BODY, MOTE_SCOPE_SCENE, 250},
};

mote_script *mote_script_create(const mote_host *host, mote_error *error)
{
    const mote_host chosen = host ? *host : mote_host_defaults();
    mote_script *script = mote_alloc_zero(&chosen, 1, sizeof *script, error);
    if (script) {
        script->host = chosen;
        script->arena.host = &script->host;
        script->root.place = MOTE_IN_SCENE;
    }
    return script;
}

void mote_script_destroy(mote_script *script)
{
    if (script) {
        mote_arena_free(&script->arena);
        mote_free(&script->host, script);
    }
}

uint32_t mote_node_count(const mote_node *first)
{
    uint32_t count = 0;
    for (; first; first = first->next)
        count++;
    return count;
}

static bool same_option(const mote_option_name *a, const mote_option_name *b)
{
    return a->id == b->id && strcmp(a->param, b->param) == 0;
}

static mote_setting **slot_of(mote_node *node, mote_option_name name)
{
    mote_setting **slot = &node->settings;
    while (*slot && (!same_option(&(*slot)->name, &name) || (*slot)->name.only_for != name.only_for))
        slot = &(*slot)->next;
    return slot;
}

const char *mote_node_text_of(const mote_node *node, const mote_option_name *name)
{
    const mote_setting *setting = *slot_of((mote_node *)node, *name);
    return setting ? setting->text : NULL;
}

const char *mote_node_text(const mote_node *node, mote_option_id id)
{
    return mote_node_text_of(node, &(mote_option_name){.id = id, .only_for = MOTE_EFFECT_COUNT});
}

static bool store(mote_arena *arena, mote_node *node, mote_option_name name, const char *text, size_t length,
                  mote_error *error)
{
    mote_options checked = {0};
    const char *copy = mote_arena_text(arena, text, length, error);
    if (!copy || !mote_setting_parse(&name, copy, &checked, error))
        return false;
    mote_setting **slot = slot_of(node, name);
    if (!*slot && !(*slot = mote_arena_zero(arena, 1, sizeof **slot, error)))
        return false;
    (*slot)->name = name;
    (*slot)->text = copy;
    return true;
}

static mote_node *item_of(mote_arena *arena, mote_node *node, mote_list list, uint32_t index,
                          mote_error *error)
{
    const mote_list_kind *kind = &mote_list_kinds[list];
    mote_node **slot = &node->lists[list];
    uint32_t at = 0;
    for (; *slot && at < index; at++)
        slot = &(*slot)->next;
    if (at < index || (!arena && !*slot))
        mote_error_set(error, MOTE_ERROR_ARGUMENT, "%s has %u items, numbered from 0", kind->name, at);
    else if (index >= kind->most)
        mote_error_set(error, MOTE_ERROR_LIMIT, "%s can hold at most %u items", kind->name, kind->most);
    else if (*slot || (*slot = mote_arena_zero(arena, 1, sizeof **slot, error))) {
        if (arena)
            (*slot)->place = kind->holds;
        return *slot;
    }
    return NULL;
}

/* Follows the "list.N" and "list[N]" parts at the start of a path, and leaves the rest in it. With no arena,
 * it adds no item. */
static mote_node *descend(mote_arena *arena, mote_node *node, const char **path, mote_error *error)
{
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++) {
        const mote_list_kind *kind = &mote_list_kinds[list];
        const size_t length = strlen(kind->name);
        if (!(kind->stands_in & node->place) || strncmp(*path, kind->name, length) != 0)
            continue;
        const char *at = *path + length;
        if ((*at != '.' && *at != '[') || at[1] < '0' || at[1] > '9')
            continue;
        uint32_t index = 0;
        for (at++; *at >= '0' && *at <= '9'; at++)
            index = index < kind->most ? index * 10 + (uint32_t)(*at - '0') : index;
        at += *at == ']';
        /* An item given as a plain value is its shape, or in a timeline its effect. */
        *path = *at ? at + (*at == '.') : list == MOTE_LIST_TIMELINE ? "effect" : "shape";
        node = item_of(arena, node, list, index, error);
        return node ? descend(arena, node, path, error) : NULL;
    }
    return node;
}

/* A hold's length, a step's effect and a clone's or a reaction's own values are what those places are for. */
static bool keeps_its_own(const mote_node *node, mote_option_name name)
{
    const char *effect = mote_node_text(node, MOTE_OPTION_effect);
    if (node->place == MOTE_IN_STEP && name.only_for != MOTE_EFFECT_COUNT)
        return !effect || strcmp(effect, mote_effects[name.only_for].name) != 0;
    return node->place == MOTE_IN_CLONE || node->place == MOTE_IN_REACTION ||
           (node->place == MOTE_IN_STEP &&
            (name.id == MOTE_OPTION_effect || name.id == MOTE_OPTION_shape ||
             (name.id == MOTE_OPTION_duration && effect && !strcmp(effect, "hold"))));
}

static void forget(mote_node *node, mote_option_name name)
{
    for (mote_setting **slot = &node->settings; *slot && !keeps_its_own(node, name);) {
        const mote_option_name old = (*slot)->name;
        if (same_option(&old, &name) && (name.only_for == MOTE_EFFECT_COUNT ||
                                         old.only_for == name.only_for || node->place == MOTE_IN_STEP))
            *slot = (*slot)->next;
        else
            slot = &(*slot)->next;
    }
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
        for (mote_node *item = node->lists[list]; item; item = item->next)
            forget(item, name);
}

static bool set(mote_script *script, const char *path, const char *value, bool wins, mote_error *error)
{
    if (!script || !path || !value)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "setting an option needs a script, a name and a value");
    const char *key = path;
    mote_option_name name;
    mote_options checked = {0};
    mote_node *node = descend(&script->arena, &script->root, &key, error);
    if (!node || !mote_option_find(key, node->place, &name, error) ||
        !mote_setting_parse(&name, value, &checked, error))
        return mote_fail_in(error, "%s", path);
    if (wins)
        forget(node, name);
    return store(&script->arena, node, name, value, strlen(value), error);
}

bool mote_script_set(mote_script *script, const char *path, const char *value, mote_error *error)
{
    return set(script, path, value, true, error);
}

bool mote_script_put(mote_script *script, const char *path, const char *value, mote_error *error)
{
    return set(script, path, value, false, error);
}

const mote_node *mote_script_place(const mote_script *script, const char **path, mote_error *error)
{
    return descend(NULL, (mote_node *)&script->root, path, error);
}

bool mote_script_touch(mote_script *script, const char *path, mote_error *error)
{
    const char *rest = path;
    return descend(&script->arena, &script->root, &rest, error) || mote_fail_in(error, "%s", path);
}

bool mote_node_parse(mote_arena *arena, mote_node *node, const char *text, mote_error *error)
{
    while (text && *(text += strspn(text, "; "))) {
        const size_t length = strcspn(text, ";"), key_length = strcspn(text, "=;");
        const char *key = mote_arena_text(arena, text, key_length, error);
        const size_t value_at = key_length + (key_length < length);
        mote_option_name name;
        if (!key)
            return false;
        if (!mote_option_find(key, node->place, &name, error) ||
            !store(arena, node, name, text + value_at, length - value_at, error))
            return mote_fail_in(error, "%s", key);
        text += length;
    }
    return true;
}

static bool copy_node(mote_arena *arena, mote_node *to, const mote_node *from, mote_error *error)
{
    to->place = from->place;
    for (const mote_setting *setting = from->settings; setting; setting = setting->next)
        if (!store(arena, to, setting->name, setting->text, strlen(setting->text), error))
            return false;
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++) {
        mote_node **slot = &to->lists[list];
        for (const mote_node *item = from->lists[list]; item; item = item->next, slot = &(*slot)->next)
            if (!(*slot = mote_arena_zero(arena, 1, sizeof **slot, error)) ||
                !copy_node(arena, *slot, item, error))
                return false;
    }
    return true;
}

const mote_asset *mote_script_asset(const mote_script *script, const char *name, mote_asset_kind kind)
{
    const mote_asset *asset = script->assets;
    while (asset && (asset->kind != kind || strcmp(asset->name, name) != 0))
        asset = asset->next;
    return asset;
}

static bool add_asset(mote_script *script, mote_asset added, bool has_data, mote_error *error)
{
    if (!script || !added.name || !has_data)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "adding a mesh, an image or a sound needs a script, a name and the data");
    mote_asset *known = (mote_asset *)mote_script_asset(script, added.name, added.kind);
    mote_asset *asset = known ? known : mote_arena_alloc(&script->arena, 1, sizeof *asset, error);
    added.name = known ? known->name : mote_arena_text(&script->arena, added.name, strlen(added.name), error);
    added.next = known ? known->next : script->assets;
    if (!asset || !added.name)
        return false;
    *asset = added;
    script->assets = known ? script->assets : asset;
    return true;
}

mote_script *mote_script_copy(const mote_script *script, mote_error *error)
{
    mote_script *copy = mote_script_create(&script->host, error);
    bool done = copy && copy_node(&copy->arena, &copy->root, &script->root, error);
    for (const mote_asset *asset = script->assets; done && asset; asset = asset->next)
        done = add_asset(copy, *asset, true, error);
    for (const mote_own_effect *own = script->effects; done && own; own = own->next)
        done = mote_script_add_program(copy, own->effect.name, own->effect.program, error);
    if (done)
        return copy;
    mote_script_destroy(copy);
    return NULL;
}

bool mote_is_font_file(const char *font)
{
    const char *dot = strrchr(font, '.');
    return dot && mote_word_index("ttf|otf|ttc|woff|woff2|", dot + 1, strlen(dot + 1)) >= 0;
}

bool mote_setting_names_a_file(const mote_setting *setting)
{
    if (setting->name.id == MOTE_OPTION_font)
        return mote_is_font_file(setting->text);
    if (setting->name.id == MOTE_OPTION_effect)
        return mote_names_an_effect_file(setting->text);
    return mote_option_table[setting->name.id].type == MOTE_TYPE_FILE && *setting->text &&
           strncmp(setting->text, "text:", 5) != 0;
}

static bool rebase_node(mote_arena *arena, mote_node *node, const char *folder, mote_error *error)
{
    for (mote_setting *setting = node->settings; setting; setting = setting->next) {
        const char *name = setting->text;
        if (!mote_setting_names_a_file(setting) || *name == '/' || !strncmp(name, "shape:", 6))
            continue;
        const size_t size = strlen(folder) + strlen(name) + 2;
        char *joined = mote_arena_alloc(arena, size, 1, error);
        if (!joined)
            return false;
        mote_format(joined, size, "%s/%s", folder, name);
        setting->text = joined;
    }
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
        for (mote_node *item = node->lists[list]; item; item = item->next)
            if (!rebase_node(arena, item, folder, error))
                return false;
    return true;
}

bool mote_script_rebase(mote_script *script, const char *folder, mote_error *error)
{
    return rebase_node(&script->arena, &script->root, folder, error);
}

bool mote_script_add_mesh(mote_script *script, const char *name, const mote_mesh *mesh, mote_error *error)
{
    return add_asset(
        script, (mote_asset){.name = name, .kind = MOTE_ASSET_MESH, .mesh = mesh ? *mesh : (mote_mesh){0}},
        mesh, error);
}

bool mote_script_add_image(mote_script *script, const char *name, const mote_image *image, mote_error *error)
{
    return add_asset(
        script,
        (mote_asset){.name = name, .kind = MOTE_ASSET_IMAGE, .image = image ? *image : (mote_image){0}},
        image, error);
}

bool mote_script_add_sound(mote_script *script, const char *name, const mote_sound *sound, mote_error *error)
{
    return add_asset(
        script,
        (mote_asset){.name = name, .kind = MOTE_ASSET_SOUND, .sound = sound ? *sound : (mote_sound){0}},
        sound, error);
}
