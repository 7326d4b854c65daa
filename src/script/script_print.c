/* A script as a scene file. */
#include "base/format.h"
#include "base/words.h"
#include "script/script.h"
#include <string.h>

typedef struct printer {
    char *out;
    size_t size, length;
    int depth;
    bool first; /* nothing stands in the open object or array yet */
} printer;

static void put_bytes(printer *p, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++, p->length++)
        if (p->length + 1 < p->size)
            p->out[p->length] = text[i];
}

static void put(printer *p, const char *text)
{
    put_bytes(p, text, strlen(text));
}

static void put_hex(printer *p, unsigned byte)
{
    put_bytes(p, &"0123456789abcdef"[byte >> 4 & 15], 1);
    put_bytes(p, &"0123456789abcdef"[byte & 15], 1);
}

/* Escapes "<" too, so that the text is safe inside a page's script element. */
static void put_string(printer *p, const char *text, size_t length)
{
    put(p, "\"");
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)text[i];
        if (c < ' ' || c == '<') {
            put(p, "\\u00");
            put_hex(p, c);
            continue;
        }
        put(p, c == '"' || c == '\\' ? "\\" : "");
        put_bytes(p, text + i, 1);
    }
    put(p, "\"");
}

static void new_line(printer *p)
{
    put(p, "\n");
    for (int i = 0; i < p->depth; i++)
        put(p, "  ");
}

static void begin_item(printer *p, const char *key)
{
    put(p, p->first ? "" : ",");
    p->first = false;
    new_line(p);
    if (key) {
        put_string(p, key, strcspn(key, "."));
        put(p, ": ");
    }
}

static void open_with(printer *p, const char *bracket)
{
    put(p, bracket);
    p->depth++;
    p->first = true;
}

static void close_with(printer *p, const char *bracket)
{
    p->depth--;
    if (!p->first)
        new_line(p);
    put(p, bracket);
    p->first = false;
}

static void put_numbers(printer *p, const double *values, int count)
{
    char text[40];
    if (values[0] != values[0]) {
        put(p, "\"auto\"");
        return;
    }
    for (int i = 0; i < count; i++)
        put_bytes(p, text,
                  mote_format(text, sizeof text, "%s%g",
                              i           ? ", "
                              : count > 1 ? "["
                                          : "",
                              values[i]));
    put(p, count > 1 ? "]" : "");
}

static void put_word(printer *p, const char *list, int index)
{
    int length = 0;
    const char *word = mote_word_at(list, index, &length);
    put_string(p, word, (size_t)length);
}

static void put_colors(printer *p, const mote_option *option, const mote_colors *colors)
{
    if (!colors->count)
        put_word(p, option->choices, 0);
    for (uint32_t i = 0; i < colors->count; i++) {
        put(p, i ? ", \"#" : colors->count > 1 ? "[\"#" : "\"#");
        for (int shift = 0; shift < 24; shift += 8)
            put_hex(p, colors->rgb[i] >> shift);
        put(p, "\"");
    }
    put(p, colors->count > 1 ? "]" : "");
}

static void put_param(printer *p, const char *text)
{
    double numbers[4];
    const int count = mote_read_numbers(text, numbers, 4);
    if (count)
        put_numbers(p, numbers, count);
    else
        put_string(p, text, strlen(text));
}

static void put_value(printer *p, const mote_setting *setting)
{
    const mote_option *option = &mote_option_table[setting->name.id];
    if (mote_option_is_time(option) && strpbrk(setting->text, "bB")) {
        put_string(p, setting->text, strlen(setting->text));
        return;
    }
    mote_options parsed = {0};
    mote_option_parse(setting->name.id, setting->text, &parsed, NULL);
    const void *field = mote_option_field(&parsed, setting->name.id);
    const double *numbers = field;
    switch (option->type) {
    case MOTE_TYPE_FLAG: put(p, *(const int *)field ? "true" : "false"); break;
    case MOTE_TYPE_CHOICE:
    case MOTE_TYPE_EFFECT:
        if (mote_setting_names_a_file(setting))
            put_string(p, setting->text, strlen(setting->text));
        else
            put_word(p, option->choices, *(const int *)field);
        break;
    case MOTE_TYPE_PARAMS: put_param(p, setting->text); break;
    case MOTE_TYPE_COLOR:
    case MOTE_TYPE_COLORS: put_colors(p, option, field); break;
    case MOTE_TYPE_TEXT:
    case MOTE_TYPE_FILE: put_string(p, setting->text, strlen(setting->text)); break;
    case MOTE_TYPE_VECTOR: put_numbers(p, numbers, 3); break;
    case MOTE_TYPE_RANGE: put_numbers(p, numbers, numbers[0] == numbers[1] ? 1 : 2); break;
    default: put_numbers(p, numbers, 1); break;
    }
}

static const char *name_in(const mote_node *node, const mote_setting *setting, char name[MOTE_PATH_SIZE])
{
    mote_setting_key(&setting->name, node->place, name, MOTE_PATH_SIZE);
    return name;
}

static void put_node(printer *p, const mote_node *node);

static void put_list(printer *p, const char *key, const mote_node *item)
{
    if (!item)
        return;
    begin_item(p, key);
    open_with(p, "[");
    for (; item; item = item->next) {
        begin_item(p, NULL);
        open_with(p, "{");
        put_node(p, item);
        close_with(p, "}");
    }
    close_with(p, "]");
}

/* Everything whose name starts as `member`'s does, up to the dot, as one object. */
static void put_group(printer *p, const mote_node *node, const char *member)
{
    const size_t length = strcspn(member, ".") + 1;
    const mote_node *keys = strncmp(member, "camera.", length) ? NULL : node->lists[MOTE_LIST_CAMERA_KEYS];
    bool opened = false;
    for (const mote_setting *setting = node->settings; setting || (keys && !opened);
         setting = setting ? setting->next : NULL) {
        char buffer[MOTE_PATH_SIZE];
        const char *name = setting ? name_in(node, setting, buffer) : member;
        if (strncmp(name, member, length) != 0)
            continue;
        if (!opened) {
            begin_item(p, member);
            open_with(p, "{");
            opened = true;
        }
        if (setting) {
            begin_item(p, name + length);
            put_value(p, setting);
        }
    }
    put_list(p, "keys", keys);
    if (opened)
        close_with(p, "}");
}

static void put_node(printer *p, const mote_node *node)
{
    char name[MOTE_PATH_SIZE];
    for (const mote_setting *setting = node->settings; setting; setting = setting->next)
        if (!strchr(name_in(node, setting, name), '.')) {
            begin_item(p, name_in(node, setting, name));
            put_value(p, setting);
        }
    const char *last_group = "";
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++) {
        const char *key = mote_option_table[id].key, *dot = strchr(key, '.');
        if (dot && strncmp(key, last_group, (size_t)(dot - key) + 1) != 0)
            put_group(p, node, last_group = key);
    }
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++) {
        mote_format(name, sizeof name, "%s.", mote_effects[effect].name);
        put_group(p, node, name);
    }
    for (mote_list list = MOTE_LIST_SHAPES; list < MOTE_LIST_COUNT; list++)
        put_list(p, mote_list_kinds[list].name, node->lists[list]);
}

size_t mote_script_print(const mote_script *script, char *out, size_t size)
{
    printer p = {.out = out, .size = out ? size : 0};
    open_with(&p, "{");
    begin_item(&p, "version");
    put_numbers(&p, &(double){MOTE_SCENE_VERSION}, 1);
    put_node(&p, &script->root);
    close_with(&p, "}\n");
    if (out && size)
        out[p.length < size ? p.length : size - 1] = 0;
    return p.length;
}
