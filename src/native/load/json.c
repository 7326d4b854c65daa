/* Jansson's tree, copied into the core's. */
#include "base/error.h"
#include "native/load.h"
#include "read/reader.h"
#include <jansson.h>
#include <string.h>

static bool copy_value(mote_arena *arena, json_t *value, mote_json *out, mote_error *error);

static bool copy_items(mote_arena *arena, json_t *value, mote_json *out, mote_error *error)
{
    const bool object = json_is_object(value);
    out->kind = object ? MOTE_JSON_OBJECT : MOTE_JSON_ARRAY;
    out->count = (uint32_t)(object ? json_object_size(value) : json_array_size(value));
    mote_json *items = mote_arena_zero(arena, out->count, sizeof *items, error);
    out->items = items;
    void *member = json_object_iter(value);
    for (size_t i = 0; items && i < out->count; i++, member = json_object_iter_next(value, member)) {
        if (object) {
            const char *key = json_object_iter_key(member);
            items[i].key = mote_arena_text(arena, key, strlen(key), error);
        }
        json_t *item = object ? json_object_iter_value(member) : json_array_get(value, i);
        if ((object && !items[i].key) || !copy_value(arena, item, &items[i], error))
            return false;
    }
    return items;
}

/* Jansson limits the depth to 2,048. */
static bool copy_value(mote_arena *arena, json_t *value, mote_json *out, mote_error *error)
{
    if (json_is_object(value) || json_is_array(value))
        return copy_items(arena, value, out, error);
    if (json_is_string(value)) {
        out->kind = MOTE_JSON_STRING;
        out->count = (uint32_t)json_string_length(value);
        out->string = mote_arena_text(arena, json_string_value(value), out->count, error);
        return out->string;
    }
    out->kind = json_is_number(value)    ? MOTE_JSON_NUMBER
                : json_is_boolean(value) ? MOTE_JSON_BOOL
                                         : MOTE_JSON_NULL;
    out->number = json_is_true(value) ? 1 : json_number_value(value);
    return true;
}

const mote_json *mote_parse_json(mote_arena *arena, const char *text, size_t size, mote_error *error)
{
    const mote_bytes bytes = mote_skip_bom((mote_bytes){(const uint8_t *)(text ? text : ""), size});
    if (size > INT32_MAX) {
        mote_error_set(error, MOTE_ERROR_LIMIT, "the JSON is longer than 2 GiB");
        return NULL;
    }
    json_error_t fault;
    json_t *document = json_loadb((const char *)bytes.data, bytes.size,
                                  JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!document) {
        const bool cut = json_error_code(&fault) == json_error_premature_end_of_input;
        mote_error_set(error, cut ? MOTE_ERROR_TRUNCATED : MOTE_ERROR_FORMAT, "%s at line %d, column %d: %s",
                       cut ? "the JSON is cut off" : "bad JSON", fault.line, fault.column, fault.text);
        return NULL;
    }
    mote_json *root = mote_arena_zero(arena, 1, sizeof *root, error);
    const bool copied = root && copy_value(arena, document, root, error);
    json_decref(document);
    return copied ? root : NULL;
}
