/* A scene file to a script: each value in the file is one option, named by its place. */
#include "base/error.h"
#include "script/script.h"
#include <string.h>

enum { LONGEST_VALUE = 256 };

typedef struct reading {
    mote_script *script;
    char *path;
    mote_error *error;
} reading;

static bool ends_with_list_name(const char *path, size_t length)
{
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++) {
        const size_t size = strlen(mote_list_kinds[list].name);
        if (length >= size && strcmp(path + length - size, mote_list_kinds[list].name) == 0 &&
            (length == size || (length > size + 1 && !strncmp(path + length - size - 2, "].", 2))))
            return true;
    }
    return false;
}

static size_t put_scalar(char *out, size_t size, const mote_json *value)
{
    switch (value->kind) {
    case MOTE_JSON_NUMBER: return mote_format(out, size, "%g", value->number);
    case MOTE_JSON_STRING: return mote_format(out, size, "%s", value->string);
    case MOTE_JSON_BOOL: return mote_format(out, size, "%s", value->number ? "true" : "false");
    default: return mote_format(out, size, "%s", value->kind == MOTE_JSON_NULL ? "null" : "...");
    }
}

static bool read_value(const reading *in, const mote_json *value)
{
    if (value->kind == MOTE_JSON_STRING)
        return mote_script_put(in->script, in->path, value->string, in->error);
    if (value->kind == MOTE_JSON_NULL)
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "%s: null is not a value; leave the key out",
                         in->path);
    char text[LONGEST_VALUE] = "";
    size_t length = value->kind == MOTE_JSON_ARRAY ? 0 : put_scalar(text, sizeof text, value);
    MOTE_JSON_EACH (item, value) {
        length += mote_format(text + length, sizeof text - length, "%s", item == value->items ? "" : ",");
        length += put_scalar(text + length, sizeof text - length, item);
    }
    return mote_script_put(in->script, in->path, text, in->error);
}

static bool read_place(const reading *in, size_t length, const mote_json *value)
{
    const bool is_list = ends_with_list_name(in->path, length);
    if (is_list && value->kind != MOTE_JSON_ARRAY)
        return mote_fail(in->error, MOTE_ERROR_ARGUMENT, "%s: expected a list, in square brackets", in->path);
    if (!is_list && value->kind != MOTE_JSON_OBJECT)
        return read_value(in, value);
    MOTE_JSON_EACH (item, value) {
        char *end = in->path + length;
        const size_t room = MOTE_PATH_SIZE - length;
        if (!is_list && !length && (!strcmp(item->key, "version") || !strcmp(item->key, "$schema")))
            continue;
        const size_t added = is_list ? mote_format(end, room, "[%u]", (unsigned)(item - value->items))
                                     : mote_format(end, room, "%s%s", length ? "." : "", item->key);
        if (added + 1 == room || !added)
            return mote_fail(in->error, MOTE_ERROR_FORMAT, "%s: no option has such a name", in->path);
        if ((is_list && !mote_script_touch(in->script, in->path, in->error)) ||
            !read_place(in, length + added, item))
            return false;
    }
    return true;
}

bool mote_script_read(mote_script *script, const mote_json *root, char path[MOTE_PATH_SIZE],
                      mote_error *error)
{
    *path = 0;
    if (root->kind != MOTE_JSON_OBJECT)
        return mote_fail(error, MOTE_ERROR_FORMAT, "a scene is a JSON object, in braces");
    const mote_json *stated = mote_json_get(root, "version");
    char text[8] = "";
    if (stated)
        put_scalar(text, sizeof text, stated);
    const int version = stated ? *text - '0' : MOTE_SCENE_VERSION;
    if (text[1] || version < 1 || version > MOTE_SCENE_VERSION) {
        mote_format(path, MOTE_PATH_SIZE, "version");
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "version: this motefx reads scenes up to version %d",
                         MOTE_SCENE_VERSION);
    }
    return read_place(&(reading){script, path, error}, 0, root) &&
           mote_script_upgrade(script, (uint32_t)version, error);
}
