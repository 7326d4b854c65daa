/* The JSON Schema of a scene file, from the table of options. */
#include "base/format.h"
#include "base/words.h"
#include "cli/manual.h"
#include "script/script.h"
#include <stdio.h>
#include <string.h>

static void print_words(const char *list)
{
    int length;
    const char *word;
    printf("\"enum\": [");
    for (int i = 0; (word = mote_word_at(list, i, &length)); i++)
        printf("%s\"%.*s\"", i ? ", " : "", length, word);
    printf("]");
}

static void print_numbers(const mote_option *option)
{
    char number[128];
    snprintf(number, sizeof number, "{\"type\": \"%s\", \"minimum\": %.10g, \"maximum\": %.10g}",
             option->type == MOTE_TYPE_WHOLE ? "integer" : "number", option->low, option->high);
    const int items = option->type == MOTE_TYPE_VECTOR ? 3 : option->type == MOTE_TYPE_RANGE ? 2 : 0;
    printf("\"anyOf\": [{\"$ref\": \"#/definitions/numbers_as_text\"}");
    if (items != 3)
        printf(", %s", number);
    if (items)
        printf(", {\"type\": \"array\", \"items\": %s, \"minItems\": %d, \"maxItems\": %d}", number, items,
               items);
    printf("%s]", strcmp(option->initial, "auto") ? "" : ", {\"const\": \"auto\"}");
}

static void print_option(mote_option_id id)
{
    const mote_option *option = &mote_option_table[id];
    printf("    \"%s\": {\"description\": \"%s\", ", option->key, mote_option_text_of(id).help);
    switch (option->type) {
    case MOTE_TYPE_FLAG: printf("\"type\": \"boolean\""); break;
    case MOTE_TYPE_CHOICE: print_words(option->choices); break;
    case MOTE_TYPE_EFFECT:
        printf("\"anyOf\": [{");
        print_words(option->choices);
        printf("}, {\"type\": \"string\", \"pattern\": \"[.][gG][lL][sS][lL]($|[?#])\"}]");
        break;
    case MOTE_TYPE_PARAMS:
        printf(
            "\"type\": \"object\", \"additionalProperties\": {\"anyOf\": [{\"type\": \"number\"}, {\"type\": "
            "\"boolean\"}, {\"type\": \"string\"}, "
            "{\"type\": \"array\", \"items\": {\"type\": \"number\"}, \"minItems\": 1, \"maxItems\": 4}]}");
        break;
    case MOTE_TYPE_COLORS:
        printf("\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"array\", \"items\": {\"type\": \"string\"}, "
               "\"minItems\": 1, \"maxItems\": %d}]",
               MOTE_MOST_COLORS);
        break;
    case MOTE_TYPE_COLOR:
    case MOTE_TYPE_TEXT:
    case MOTE_TYPE_FILE: printf("\"type\": \"string\""); break;
    default: print_numbers(option); break;
    }
    printf("},\n");
}

static void begin_object(const char *name)
{
    printf("    \"%s\": {\"type\": \"object\", \"additionalProperties\": false, \"properties\": {", name);
}

static void print_member(bool *first, const char *name, int length, const char *definition)
{
    printf("%s\n      \"%.*s\": {\"$ref\": \"#/definitions/%s\"}", *first ? "" : ",", length, name,
           definition);
    *first = false;
}

/* The options that may stand in `place` and start with `group`, which is "" or ends in a dot. */
static void print_members(bool *first, mote_place place, const char *group)
{
    const size_t skip = strlen(group);
    if (!*group && mote_option_stands_in(MOTE_OPTION_param, place))
        print_member(first, "param", (int)strlen("param"), mote_option_table[MOTE_OPTION_param].key);
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++) {
        const char *key = mote_option_key_in(id, place);
        if (mote_option_stands_in(id, place) && strncmp(key, group, skip) == 0 && !strchr(key + skip, '.'))
            print_member(first, key + skip, (int)strlen(key + skip), mote_option_table[id].key);
    }
}

/* Whether this is the first option in `place` of a group such as "camera", whose name it then gives. */
static bool opens_group(mote_option_id id, mote_place place, char name[MOTE_PATH_SIZE])
{
    const char *key = mote_option_key_in(id, place);
    const size_t length = strcspn(key, ".");
    bool opens = key[length] && id != MOTE_OPTION_param && mote_option_stands_in(id, place);
    for (mote_option_id earlier = 0; opens && earlier < id; earlier++)
        opens = !mote_option_stands_in(earlier, place) ||
                strncmp(mote_option_key_in(earlier, place), key, length + 1) != 0;
    mote_format(name, MOTE_PATH_SIZE, "%.*s", (int)length, key);
    return opens;
}

static void print_place(const char *name, mote_place place, const char *group)
{
    bool first = true;
    begin_object(name);
    print_members(&first, place, group);
    for (const mote_list_kind *list = mote_list_kinds; list < mote_list_kinds + MOTE_LIST_COUNT; list++) {
        const char *own = list->name + strlen(group);
        if ((list->stands_in & place) && strncmp(list->name, group, strlen(group)) == 0 && !strchr(own, '.'))
            print_member(&first, own, (int)strlen(own), list->name);
    }
    for (mote_effect_id effect = MOTE_EFFECT_hold + 1;
         effect < MOTE_EFFECT_COUNT && (place & MOTE_SCOPE_BODY) && !*group; effect++)
        print_member(&first, mote_effects[effect].name, (int)strlen(mote_effects[effect].name), "step");
    char inner[MOTE_PATH_SIZE];
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT && !*group; id++)
        if (opens_group(id, place, inner))
            print_member(&first, inner, (int)strlen(inner), inner);
    if (place == MOTE_IN_SCENE && !*group) {
        print_member(&first, "$schema", (int)strlen("$schema"), "schema");
        print_member(&first, "version", (int)strlen("version"), "version");
    }
    printf("}},\n");
}

void mote_print_schema(void)
{
    static const char *const items[MOTE_LIST_COUNT] = {
        "camera_key", "shape_or_step", "effect_or_step", "key", "reaction", "clone", "body"};
    printf("{\n  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n  \"title\": \"motefx scene\",\n"
           "  \"allOf\": [{\"$ref\": \"#/definitions/scene\"}],\n  \"definitions\": {\n");
    print_place("scene", MOTE_IN_SCENE, "");
    char name[MOTE_PATH_SIZE], group[MOTE_PATH_SIZE];
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        if (opens_group(id, MOTE_IN_SCENE, name) && mote_format(group, sizeof group, "%s.", name))
            print_place(name, MOTE_IN_SCENE, group);
    print_place("camera_key", MOTE_IN_CAMERA_KEY, "");
    print_place("key", MOTE_IN_KEY, "");
    print_place("reaction", MOTE_IN_REACTION, "");
    print_place("body", MOTE_IN_BODY, "");
    print_place("step", MOTE_IN_STEP, "");
    print_place("clone", MOTE_IN_CLONE, "");
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
        printf("    \"%s\": {\"type\": \"array\", \"maxItems\": %u, \"items\": {\"$ref\": "
               "\"#/definitions/%s\"}},\n",
               mote_list_kinds[list].name, mote_list_kinds[list].most, items[list]);
    for (mote_option_id id = 0; id < MOTE_OPTION_COUNT; id++)
        print_option(id);
    printf("    \"shape_or_step\": {\"anyOf\": [{\"$ref\": \"#/definitions/shape\"}, {\"$ref\": "
           "\"#/definitions/step\"}]},\n"
           "    \"effect_or_step\": {\"anyOf\": [{\"$ref\": \"#/definitions/effect\"}, {\"$ref\": "
           "\"#/definitions/step\"}]},\n"
           "    \"numbers_as_text\": {\"type\": \"string\", \"pattern\": \"^[-+0-9.][-+0-9.,eEkKmMgGbBats "
           "]*$\"},\n"
           "    \"schema\": {\"type\": \"string\"},\n    \"version\": {\"enum\": [1, %d]}\n  }\n}\n",
           MOTE_SCENE_VERSION);
}
