#include "bake/settings.h"

#include "base/error.h"
#include <string.h>

typedef struct listing {
    char *out, path[MOTE_PATH_SIZE];
    size_t size;
} listing;

static void add_text(listing *list, const char *text)
{
    const size_t size = strlen(text) + 1;
    if (list->out)
        memcpy(list->out + list->size, text, size);
    list->size += size;
}

static void add_node(listing *list, const mote_node *node, size_t length)
{
    char *const end = list->path + length;
    const size_t room = MOTE_PATH_SIZE - length;
    for (const mote_setting *setting = node->settings; setting; setting = setting->next) {
        mote_setting_key(&setting->name, node->place, end, room);
        add_text(list, list->path);
        add_text(list, setting->text);
    }
    for (mote_list kind = 0; kind < MOTE_LIST_COUNT; kind++) {
        unsigned index = 0;
        for (const mote_node *item = node->lists[kind]; item; item = item->next) {
            const size_t added = mote_format(end, room, "%s.%u.", mote_list_kinds[kind].name, index++);
            add_text(list, list->path);
            add_text(list, "");
            add_node(list, item, length + added);
        }
    }
}

size_t mote_settings_write(const mote_script *script, char *out)
{
    listing list;
    list.out = out;
    list.size = 0;
    add_node(&list, &script->root, 0);
    return list.size;
}

bool mote_settings_read(mote_script *script, mote_bytes settings, mote_error *error)
{
    const char *text = (const char *)settings.data;
    for (size_t at = 0; at < settings.size;) {
        const size_t value = text[settings.size - 1] ? settings.size : at + strlen(text + at) + 1;
        if (value == settings.size || !text[at])
            return mote_fail(error, MOTE_ERROR_FORMAT, "the options are damaged");
        if (text[value - 2] == '.' ? !mote_script_touch(script, text + at, error)
                                   : !mote_script_put(script, text + at, text + value, error))
            return false;
        at = value + strlen(text + value) + 1;
    }
    return true;
}
