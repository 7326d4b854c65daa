/* Options: their table, their values, and the text they are written as. */
#ifndef MOTE_SCRIPT_OPTIONS_H
#define MOTE_SCRIPT_OPTIONS_H

#include "motion/effects.h"

/* The places in a script where an option can stand. */
typedef enum mote_place {
    MOTE_IN_SCENE = 1,
    MOTE_IN_BODY = 2,
    MOTE_IN_STEP = 4,
    MOTE_IN_CLONE = 8,
    MOTE_IN_KEY = 16
} mote_place;

enum {
    MOTE_SCOPE_SCENE = MOTE_IN_SCENE,
    MOTE_SCOPE_KEY = MOTE_IN_SCENE | MOTE_IN_KEY,
    MOTE_SCOPE_KEY_ONLY = MOTE_IN_KEY,
    MOTE_SCOPE_BODY = MOTE_IN_SCENE | MOTE_IN_BODY,
    MOTE_SCOPE_STEP = MOTE_SCOPE_BODY | MOTE_IN_STEP,
    MOTE_SCOPE_STEP_ONLY = MOTE_IN_STEP,
    MOTE_SCOPE_CLONE = MOTE_SCOPE_BODY | MOTE_IN_CLONE,
    MOTE_SCOPE_ANY = MOTE_SCOPE_STEP | MOTE_IN_CLONE
};

typedef enum mote_option_type {
    MOTE_TYPE_NUMBER,
    MOTE_TYPE_WHOLE,
    MOTE_TYPE_RANGE,
    MOTE_TYPE_VECTOR,
    MOTE_TYPE_FLAG,
    MOTE_TYPE_CHOICE,
    MOTE_TYPE_EFFECT,
    MOTE_TYPE_COLOR,
    MOTE_TYPE_COLORS,
    MOTE_TYPE_TEXT,
    MOTE_TYPE_FILE
} mote_option_type;

enum { MOTE_MOST_COLORS = 12 };

/* A count of 0 means the option's one word, such as "transparent". */
typedef struct mote_colors {
    uint32_t count;
    uint32_t rgb[MOTE_MOST_COLORS]; /* red in the low byte */
} mote_colors;

/* "auto" is NaN. */
#define MOTE_FIELD_NUMBER(name) double name;
#define MOTE_FIELD_WHOLE(name) double name;
#define MOTE_FIELD_RANGE(name) double name[2];
#define MOTE_FIELD_VECTOR(name) double name[3];
#define MOTE_FIELD_FLAG(name) int name;
#define MOTE_FIELD_CHOICE(name) int name;
#define MOTE_FIELD_EFFECT(name) int name;
#define MOTE_FIELD_COLOR(name) mote_colors name;
#define MOTE_FIELD_COLORS(name) mote_colors name;
#define MOTE_FIELD_TEXT(name) const char *name;
#define MOTE_FIELD_FILE(name) const char *name;

typedef struct mote_options { /* NOLINT(clang-analyzer-optin.performance.Padding): the table's order */
#define SECTION(title)
#define OPTION(field, key, type, ...) MOTE_FIELD_##type(field)
#include "script/options.def"
} mote_options;

typedef enum mote_option_id {
#define SECTION(title)
#define OPTION(field, ...) MOTE_OPTION_##field,
#include "script/options.def"
    MOTE_OPTION_COUNT
} mote_option_id;

/* Choices, in the table's order. */
enum { MOTE_BLEND_NATURAL, MOTE_BLEND_ADDITIVE };
enum { MOTE_FLOOR_AUTO, MOTE_FLOOR_NONE, MOTE_FLOOR_GRID, MOTE_FLOOR_DISC };
enum { MOTE_FRAME_FIT, MOTE_FRAME_FILL };
enum { MOTE_EASING_SMOOTH, MOTE_EASING_LINEAR, MOTE_EASING_BURST = 5 };
enum { MOTE_LOOK_GLOW, MOTE_LOOK_SOLID };
enum { MOTE_AT_REST_PARTICLES, MOTE_AT_REST_SOURCE };
enum { MOTE_GRADIENT_Y, MOTE_GRADIENT_X, MOTE_GRADIENT_Z, MOTE_GRADIENT_RADIAL };
enum { MOTE_SPRITE_ROUND, MOTE_SPRITE_SQUARE, MOTE_SPRITE_PIXEL, MOTE_SPRITE_IMAGE };
enum {
    MOTE_STAGGER_RANDOM,
    MOTE_STAGGER_X,
    MOTE_STAGGER_MINUS_X = MOTE_STAGGER_X + 3,
    MOTE_STAGGER_RADIAL = MOTE_STAGGER_MINUS_X + 3,
    MOTE_STAGGER_MINUS_RADIAL,
    MOTE_STAGGER_NOISE,
    MOTE_STAGGER_WIND
};

typedef struct mote_option {
    const char *key;
    const char *choices; /* each followed by a bar */
    const char *initial;
    double low, high;
    uint16_t offset;
    uint8_t type, scope;
} mote_option;

extern const mote_option mote_option_table[MOTE_OPTION_COUNT];

/* An option, perhaps for one effect alone, as in "crumble.duration". */
typedef struct mote_option_name {
    mote_option_id id;
    mote_effect_id only_for; /* MOTE_EFFECT_COUNT for any */
} mote_option_name;

/* A wrong name's error gives the nearest right one. In a camera key, names lack "camera.". */
bool mote_option_find(const char *key, mote_place place, mote_option_name *out, mote_error *error);

/* Stores the value in its field. Text is borrowed. */
bool mote_option_parse(mote_option_id id, const char *text, mote_options *into, mote_error *error);

/* One of "a|b|c|", as its number. The error gives the nearest. */
bool mote_parse_choice(const char *choices, const char *text, int *field, mote_error *error);

static inline void *mote_option_field(const mote_options *options, mote_option_id id)
{
    return (char *)options + mote_option_table[id].offset;
}

static inline double mote_unless_auto(double value, double automatic)
{
    return value == value ? value : automatic;
}

/* The text of the preset with this number: "key=value;key=value". */
const char *mote_preset_text(int preset);

#endif
