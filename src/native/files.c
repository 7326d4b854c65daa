#include <motefx/files.h>

#include "bake/format.h"
#include "base/error.h"
#include "native/load.h"
#include "native/load/project.h"
#include "plan/scene.h"
#include <string.h>

static bool load_shape(void *user, const char *name, const mote_read_desc *desc, mote_shape *out,
                       mote_error *error)
{
    (void)user;
    return mote_load_shape(name, desc, out, error);
}

static bool load_image(void *user, const char *name, mote_arena *arena, mote_image *out, mote_error *error)
{
    (void)user;
    return mote_load_image(arena, name, out, error);
}

static bool load_sound(void *user, const char *name, mote_arena *arena, mote_sound *out, mote_error *error)
{
    (void)user;
    return mote_load_sound(arena, name, out, error);
}

static bool load_text(void *user, const char *name, mote_arena *arena, mote_bytes *out, mote_error *error)
{
    (void)user;
    return mote_load_file(arena, name, &out->data, &out->size, error) &&
           (mote_convert_utf16(arena, out, error) || mote_fail_in(error, "%s", name));
}

const mote_loader *mote_file_loader(void)
{
    static const mote_loader loader = {
        .shape = load_shape, .image = load_image, .text = load_text, .sound = load_sound};
    return &loader;
}

/* Whether the place `here` is `path` or leads to it. */
static bool leads_to(const char *here, size_t length, const char *path)
{
    return strncmp(here, path, length) == 0 && strchr(".[", path[length]);
}

/* The parser keeps no positions, so this walks the text, which is known to be valid, to find `path`.
 * Returns the line of the last place on the way there. */
static unsigned line_of(const char *text, const char *path)
{
    enum { DEEPEST = 16 };
    struct {
        size_t length;
        unsigned index;
        bool is_list;
    } open[DEEPEST] = {{0}};
    char here[MOTE_PATH_SIZE] = "";
    unsigned line = 1, found = 1, depth = 0;
    size_t length = 0;
    for (bool at_item = false; *text; text++) {
        line += *text == '\n';
        if (strchr(" \t\r\n", *text))
            continue;
        const char *end = text;
        while (*text == '"' && *++end != '"')
            end += *end == '\\';
        if (at_item && depth && depth < DEEPEST) {
            length = open[depth].length;
            length += open[depth].is_list
                          ? mote_format(here + length, sizeof here - length, "[%u]", open[depth].index++)
                          : mote_format(here + length, sizeof here - length, "%s%.*s", length ? "." : "",
                                        (int)(end > text ? end - text - 1 : 0), text + 1);
            found = leads_to(here, length, path) ? line : found;
        }
        at_item = strchr("{[,", *text);
        if ((*text == '{' || *text == '[') && ++depth < DEEPEST) {
            open[depth].length = length;
            open[depth].index = 0;
            open[depth].is_list = *text == '[';
        }
        depth -= *text == '}' || *text == ']';
        text = end;
    }
    return found;
}

static bool read_scene(mote_script *script, mote_arena *arena, const char *path, mote_bytes file,
                       mote_error *error)
{
    if (!mote_convert_utf16(arena, &file, error))
        return mote_fail_in(error, "%s", path);
    char *text = (char *)file.data; /* the arena's */
    mote_json_blank_extras(text);
    char place[MOTE_PATH_SIZE];
    const mote_json *root = mote_parse_json(arena, text, file.size, error);
    if (!root)
        return mote_fail_in(error, "%s", path);
    if (!mote_script_read(script, root, place, error))
        return mote_fail_in(error, "%s:%u", path, line_of(text, place));
    const char *slash = strrchr(path, '/');
    const char *folder = slash ? mote_arena_text(arena, path, (size_t)(slash - path), error) : NULL;
    return !slash || (folder && mote_script_rebase(script, folder, error));
}

/* For a project, `path` becomes that of the scene inside it. */
static bool load_scene_file(mote_arena *arena, const char **path, mote_bytes *out, mote_error *error)
{
    if (mote_is_project(*path, strlen(*path))) {
        const size_t size = strlen(*path) + sizeof "/" MOTE_PROJECT_SCENE;
        char *inner = mote_arena_alloc(arena, size, 1, error);
        if (!inner)
            return false;
        mote_format(inner, size, "%s/%s", *path, MOTE_PROJECT_SCENE);
        *path = inner;
    }
    return mote_load_file(arena, *path, &out->data, &out->size, error);
}

bool mote_script_load(mote_script *script, const char *path, mote_error *error)
{
    mote_arena arena = {.host = &script->host};
    mote_bytes file;
    const bool done =
        load_scene_file(&arena, &path, &file, error) && read_scene(script, &arena, path, file, error);
    mote_arena_free(&arena);
    return done;
}

mote_scene *mote_scene_load(const mote_host *host, const char *path, const mote_scene_desc *desc,
                            mote_error *error)
{
    mote_scene_desc chosen = desc ? *desc : mote_scene_desc_defaults();
    chosen.loader = chosen.loader ? chosen.loader : mote_file_loader();
    mote_script *script = path || mote_fail(error, MOTE_ERROR_ARGUMENT, "loading a scene needs a path")
                              ? mote_script_create(host, error)
                              : NULL;
    if (!script)
        return NULL;
    mote_bytes file;
    mote_scene *scene = NULL;
    if (load_scene_file(&script->arena, &path, &file, error)) {
        const bool is_baked = *file.data == (uint8_t)*MOTE_BAKED_MAGIC;
        if (is_baked || read_scene(script, &script->arena, path, file, error)) {
            scene = is_baked ? mote_scene_from_baked(host, file.data, file.size, &chosen, error)
                             : mote_scene_create(script, &chosen, error);
            if (!scene)
                mote_error_prefix(error, "%s", path);
        }
    }
    mote_script_destroy(script);
    return scene;
}
