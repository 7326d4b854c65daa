/* A script is a tree of places, each holding the options that were set there, as text. */
#ifndef MOTE_SCRIPT_SCRIPT_H
#define MOTE_SCRIPT_SCRIPT_H

#include "base/json.h"
#include "base/memory.h"
#include "script/options.h"
#include <motefx/script.h>

enum { MOTE_SCENE_VERSION = 2 };

typedef enum mote_list {
    MOTE_LIST_CAMERA_KEYS,
    MOTE_LIST_SHAPES,
    MOTE_LIST_TIMELINE,
    MOTE_LIST_KEYS,
    MOTE_LIST_REACT,
    MOTE_LIST_CLONES,
    MOTE_LIST_BODIES,
    MOTE_LIST_COUNT
} mote_list;

typedef struct mote_list_kind {
    const char *name;
    mote_place holds;
    unsigned stands_in;
    uint32_t most;
} mote_list_kind;

extern const mote_list_kind mote_list_kinds[MOTE_LIST_COUNT];

typedef struct mote_setting {
    struct mote_setting *next;
    mote_option_name name;
    const char *text;
} mote_setting;

typedef struct mote_node {
    struct mote_node *next;
    mote_place place;
    mote_setting *settings;
    struct mote_node *lists[MOTE_LIST_COUNT];
} mote_node;

typedef enum mote_asset_kind { MOTE_ASSET_MESH, MOTE_ASSET_IMAGE, MOTE_ASSET_SOUND } mote_asset_kind;

typedef struct mote_asset {
    struct mote_asset *next;
    const char *name;
    mote_mesh mesh;
    mote_image image;
    mote_sound sound;
    mote_asset_kind kind;
} mote_asset;

/* A user's effect, compiled. */
typedef struct mote_own_effect {
    struct mote_own_effect *next;
    mote_effect effect;
    mote_node defaults;
} mote_own_effect;

struct mote_script {
    mote_host host;
    mote_arena arena;
    mote_node root;
    mote_asset *assets;
    mote_own_effect *effects;
};

uint32_t mote_node_count(const mote_node *first);
/* The text set in this very place for every effect, or NULL. */
const char *mote_node_text(const mote_node *node, mote_option_id id);
const char *mote_node_text_of(const mote_node *node, const mote_option_name *name);

/* As mote_script_set, but leaves inner places alone: in a file, the inner value wins. */
bool mote_script_put(mote_script *script, const char *path, const char *value, mote_error *error);
/* The place that a path begins with, leaving in it the option's name. */
const mote_node *mote_script_place(const mote_script *script, const char **path, mote_error *error);
/* Adds the item at a path such as "bodies.2", with nothing set in it. */
bool mote_script_touch(mote_script *script, const char *path, mote_error *error);

/* Fills a step from "key=value;key=value". Its settings live in `arena`. */
bool mote_node_parse(mote_arena *arena, mote_node *node, const char *text, mote_error *error);

/* Borrows the same arrays, and leaves out the text of replaced values. */
mote_script *mote_script_copy(const mote_script *script, mote_error *error);

/* Whether the value of the option "font" names a file, not an installed family. */
bool mote_is_font_file(const char *font);
bool mote_setting_names_a_file(const mote_setting *setting);

/* Puts `folder` and a slash before each relative file name. */
bool mote_script_rebase(mote_script *script, const char *folder, mote_error *error);

const mote_asset *mote_script_asset(const mote_script *script, const char *name, mote_asset_kind kind);

/* unused.c: refuses an option in a step that has no use for it. */
bool mote_script_check_steps(const mote_script *script, mote_error *error);
void mote_script_drop_what_version_1_ignored(mote_script *script);

/* versions.c: gives a script that was just read the defaults of the version that wrote it. */
bool mote_script_upgrade(mote_script *script, uint32_t version, mote_error *error);

/* effects.c */
enum { MOTE_MOST_OWN_EFFECTS = 64 };
/* Copies it, in place of any of that name. */
bool mote_script_add_program(mote_script *script, const char *name, const mote_program *program,
                             mote_error *error);
void mote_script_drop_effect(mote_script *script, const char *name);
/* By a value of the option `effect`. NULL for a built-in, or if the script lacks it. */
const mote_own_effect *mote_script_own_effect(const mote_script *script, int number);
/* The name of an effect that the script uses but lacks, or NULL. */
const char *mote_script_missing_effect(const mote_script *script);
/* That no effect is missing, and that each param.NAME in `node` and within it fits a uniform. */
bool mote_script_check_effects(const mote_script *script, const mote_node *node, mote_error *error);

/* Reads a parsed scene file. On failure `path` holds the place, such as bodies[1].color. */
enum { MOTE_PATH_SIZE = 160 };
bool mote_script_read(mote_script *script, const mote_json *root, char path[MOTE_PATH_SIZE],
                      mote_error *error);

#endif
