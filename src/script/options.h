/* Options: their table, their values, and the text they are written as. */
#ifndef MOTE_SCRIPT_OPTIONS_H
#define MOTE_SCRIPT_OPTIONS_H

#include "choices.h"
#include "motion/program.h"

/* The places in a script where an option can stand. */
typedef enum mote_place {
    MOTE_IN_SCENE = 1,
    MOTE_IN_BODY = 2,
    MOTE_IN_STEP = 4,
    MOTE_IN_CLONE = 8,
    MOTE_IN_KEY = 16,
    MOTE_IN_CAMERA_KEY = 32,
    MOTE_IN_REACTION = 64
} mote_place;

enum {
    MOTE_SCOPE_SCENE = MOTE_IN_SCENE,
    MOTE_SCOPE_CAMERA = MOTE_IN_SCENE | MOTE_IN_CAMERA_KEY,
    MOTE_SCOPE_KEY_ONLY = MOTE_IN_KEY | MOTE_IN_CAMERA_KEY,
    MOTE_SCOPE_REACTION_ONLY = MOTE_IN_REACTION,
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
    MOTE_TYPE_FILE,
    MOTE_TYPE_PARAMS
} mote_option_type;

/* What must be made again when an option changes. */
typedef enum mote_invalidated {
    MOTE_INVALIDATES_NOTHING,
    MOTE_INVALIDATES_STAGE,  /* the floor, the framing or a rate: quick to work out, but not for each frame */
    MOTE_INVALIDATES_ENDING, /* the heap or cloud that a step leaves, which a live scene can make again */
    MOTE_INVALIDATES_PAINT,  /* nothing, unless the model's own colours are wanted and were never read */
    MOTE_INVALIDATES_SHAPE,  /* that shape's particles, and so its pairing with the others */
    MOTE_INVALIDATES_PAIRING, /* of all the body's shapes */
    MOTE_INVALIDATES_BODY,    /* all its particles */
    MOTE_INVALIDATES_DETAILS, /* whether normals are stored: see mote_is_lit */
    MOTE_INVALIDATES_SPRITE,
    MOTE_INVALIDATES_SOUND,   /* its spectrum, if any option follows it */
    MOTE_INVALIDATES_INDIRECT /* whatever the options or steps that it stands for do */
} mote_invalidated;

enum { MOTE_MOST_COLORS = 12 };

/* A count of 0 means the option's one word, such as "transparent". */
typedef struct mote_colors {
    uint32_t count;
    uint32_t rgb[MOTE_MOST_COLORS]; /* red in the low byte */
    float kept; /* the share of the model's own colour that shows, on the way to or from a key */
} mote_colors;

/* Values for the uniforms of users' effects, by name, since a place may be shared by several effects. */
enum { MOTE_MOST_PARAMS = 32 };
typedef struct mote_param {
    uint32_t key;  /* mote_name_key of its name */
    uint32_t size; /* 1 fills a vector, and 3 gives a vec4 an alpha of 1 */
    float value[4];
} mote_param;

typedef struct mote_params {
    uint32_t count;
    mote_param items[MOTE_MOST_PARAMS];
} mote_params;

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
#define MOTE_FIELD_PARAMS(name) mote_params name;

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

enum { MOTE_SPRITE_IMAGE = MOTE_SPRITE_CHOICES };

typedef struct mote_option {
    const char *key;
    const char *choices; /* each followed by a bar */
    const char *initial;
    double low, high;
    uint16_t offset;
    uint8_t type, scope, invalidates;
} mote_option;

extern const mote_option mote_option_table[MOTE_OPTION_COUNT];

/* An option, perhaps for one effect alone, as in "crumble.duration". */
typedef struct mote_option_name {
    mote_option_id id;
    mote_effect_id only_for;            /* MOTE_EFFECT_COUNT for any */
    char param[MOTE_UNIFORM_NAME_SIZE]; /* the NAME of param.NAME; otherwise empty */
} mote_option_name;

/* Whether it can change from frame to frame, by keys or with a sound. */
bool mote_option_is_keyable(mote_option_id id);
bool mote_option_stands_in(mote_option_id id, mote_place place);
/* As it is written there: "keys.time" is "time" in a key, "shapes.scale" is "scale" in a step, and
 * "camera.fov" is "fov" in a camera key. */
const char *mote_option_key_in(mote_option_id id, mote_place place);

static inline bool mote_option_is_time(const mote_option *option)
{
    return option->type < MOTE_TYPE_VECTOR && *option->choices;
}

/* A wrong name's error gives the nearest right one. */
bool mote_option_find(const char *key, mote_place place, mote_option_name *out, mote_error *error);

/* Numbers between commas, perhaps in brackets. Returns how many, or 0 for anything else. */
int mote_read_numbers(const char *text, double *out, int most);

/* Stores the value in its field. Text is borrowed, and beats go by into->bpm. */
bool mote_option_parse(mote_option_id id, const char *text, mote_options *into, mote_error *error);

/* The same for any setting, param.NAME too. */
bool mote_setting_parse(const mote_option_name *name, const char *text, mote_options *into,
                        mote_error *error);
/* As it is written in that place: "bloom", "camera.fov", "crumble.duration", "param.lift". */
size_t mote_setting_key(const mote_option_name *name, mote_place place, char *out, size_t size);

/* params.c */
bool mote_parse_param(const char *text, mote_param *out, mote_error *error);
/* Adds or replaces. False if there is no room. */
bool mote_params_put(mote_params *params, const mote_param *param);
const mote_param *mote_params_find(const mote_params *params, uint32_t key);
/* Each of the program's uniforms, as it is set or else as it is declared. */
void mote_params_to_uniforms(const mote_params *params, const mote_program *program,
                             vec4 out[MOTE_MOST_UNIFORMS]);

/* Whether it ends in .glsl, or in a page has that before a query. */
bool mote_names_an_effect_file(const char *name);
/* The same for a name in every script, so that options can hold it. */
static inline int mote_own_effect_number(const char *name)
{
    return (int)(MOTE_EFFECT_FIRST_OWN | mote_name_key(name) >> 2);
}

/* One of "a|b|c|", as its number. The error gives the nearest. */
bool mote_parse_choice(const char *choices, const char *text, int *field, mote_error *error);

/* Hashes onto `signature` the value of every option that invalidates `what`. */
uint64_t mote_sign_options(uint64_t signature, const mote_options *options, mote_invalidated what);
uint64_t mote_sign_bytes(uint64_t signature, const void *bytes, size_t size);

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
