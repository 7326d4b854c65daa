/* A parsed JSON document. The platform parses; the core only walks this tree. */
#ifndef MOTE_BASE_JSON_H
#define MOTE_BASE_JSON_H

#include <motefx/host.h>

typedef enum mote_json_kind {
    MOTE_JSON_NULL,
    MOTE_JSON_BOOL,
    MOTE_JSON_NUMBER,
    MOTE_JSON_STRING,
    MOTE_JSON_ARRAY,
    MOTE_JSON_OBJECT
} mote_json_kind;

typedef struct mote_json {
    mote_json_kind kind;
    uint32_t count;  /* items of an array or object, bytes of a string */
    const char *key; /* in an object; NULL elsewhere */
    union {
        double number;      /* 0 or 1 for a bool */
        const char *string; /* terminated UTF-8 */
        const struct mote_json *items;
    };
} mote_json;

/* Each takes NULL or a value of another kind, and then finds nothing, so look-ups can be chained. */
uint32_t mote_json_count(const mote_json *array_or_object);
const mote_json *mote_json_at(const mote_json *array_or_object, size_t index);
const mote_json *mote_json_get(const mote_json *object, const char *key);
double mote_json_number(const mote_json *value, double otherwise);
const char *mote_json_string(const mote_json *value, const char *otherwise);

/* Comments and trailing commas become blanks, so that lines and columns stay as they were. */
void mote_json_blank_extras(char *text);

#define MOTE_JSON_EACH(item, parent)                                                                         \
    for (const mote_json *item##_in = (parent), *(item) = mote_json_at(item##_in, 0); (item);                \
         (item) = mote_json_at(item##_in, (size_t)((item)-item##_in->items) + 1))

#endif
