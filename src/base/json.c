#include "base/json.h"

#include <string.h>

uint32_t mote_json_count(const mote_json *array_or_object)
{
    return array_or_object && array_or_object->kind >= MOTE_JSON_ARRAY ? array_or_object->count : 0;
}

const mote_json *mote_json_at(const mote_json *array_or_object, size_t index)
{
    return index < mote_json_count(array_or_object) ? &array_or_object->items[index] : NULL;
}

const mote_json *mote_json_get(const mote_json *object, const char *key)
{
    if (object && object->kind == MOTE_JSON_OBJECT)
        for (uint32_t i = 0; i < object->count; i++)
            if (strcmp(object->items[i].key, key) == 0)
                return &object->items[i];
    return NULL;
}

double mote_json_number(const mote_json *value, double otherwise)
{
    return value && value->kind == MOTE_JSON_NUMBER ? value->number : otherwise;
}

const char *mote_json_string(const mote_json *value, const char *otherwise)
{
    return value && value->kind == MOTE_JSON_STRING ? value->string : otherwise;
}

void mote_json_blank_extras(char *text)
{
    char *comma = NULL;
    for (; *text; text++) {
        const char *close = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
        const size_t comment = close                              ? (size_t)(close + 2 - text)
                               : text[0] == '/' && text[1] == '/' ? strcspn(text, "\r\n")
                                                                  : 0;
        for (size_t i = 0; i < comment; i++)
            text[i] = text[i] == '\n' ? '\n' : ' ';
        if (strchr(" \t\r\n", *text))
            continue;
        if (comma && (*text == '}' || *text == ']'))
            *comma = ' ';
        comma = *text == ',' ? text : NULL;
        if (*text == '"')
            while (text[1] && *++text != '"')
                text += *text == '\\' && text[1];
    }
}
