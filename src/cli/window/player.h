/* The scene in the window and its clock. Dropped files and saved scenes change it without stopping it. */
#ifndef MOTE_CLI_WINDOW_PLAYER_H
#define MOTE_CLI_WINDOW_PLAYER_H

#include "base/format.h"
#include "cli/arguments.h"
#include "cli/window/overlay.h"
#include "cli/window/task.h"
#include "cli/window/watch.h"
#include <motefx/scene.h>
#include <motefx/view.h>

/* Something to prepare: a shape for one body, or a whole scene. */
typedef struct mote_preparation {
    struct mote_preparation *next;
    bool is_scene;
    bool may_reuse; /* the particles that are there */
    uint32_t body;
    double time;
    mote_script *script;
    mote_scene *scene;
    mote_target *target;
    char path[]; /* empty for the scene that the command line means */
} mote_preparation;

enum { MOTE_WATCHED_EFFECTS = 16 };

typedef struct mote_player {
    const mote_host *host;
    const mote_request *request;
    uint64_t graphics_memory;
    mote_scene *scene;
    double time;
    bool playing;
    mote_span morph; /* to the latest dropped shape; of no duration before the first */
    mote_news news;
    mote_watch watch; /* of the scene's file, if it has one */
    mote_watch effect_watches[MOTE_WATCHED_EFFECTS];
    mote_preparation *queue; /* the first is the task's while that runs */
    mote_task task;
} mote_player;

/* Prepares the first scene. `host` is from mote_task_host. Close it even after a failure. */
bool mote_player_open(const mote_host *host, const mote_script *script, const mote_request *request,
                      uint64_t graphics_memory, mote_player *out, mote_error *error);
void mote_player_close(mote_player *player);

/* Takes in whatever is ready, and starts what is next. Says whether the scene has changed. */
bool mote_player_update(mote_player *player, double now);

/* Shapes go to the bodies in turn, from the one nearest to the pixel (x, y) of the view. */
void mote_player_drop(mote_player *player, const char **paths, int count, const mote_view *view, float x,
                      float y);
void mote_player_reload(mote_player *player);

/* What the scrub bar covers: the loop, or the morph to a dropped shape. */
mote_span mote_player_span(const mote_player *player);
void mote_player_seek(mote_player *player, double time);

/* Whether a one-shot has reached its last frame. */
bool mote_player_has_ended(const mote_player *player);
/* Plays or pauses; at the end, plays again. */
void mote_player_toggle(mote_player *player);

/* Of the scene's file, or of its first shape. */
const char *mote_player_name(const mote_player *player);
/* Shows a line for `seconds`. What has gone wrong is also printed. */
void mote_player_say(mote_player *player, mote_tone tone, double seconds, const char *format, ...)
    MOTE_PRINTF(4);

#define MOTE_GOOD_NEWS_SECONDS 2.5
#define MOTE_BAD_NEWS_SECONDS 8.0

#endif
