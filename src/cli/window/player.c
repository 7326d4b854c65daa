#define _POSIX_C_SOURCE 200809L
#include "cli/window/player.h"

#include "base/error.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "moment/camera.h"
#include "prepare/prepare.h"
#include <math.h>
#include <motefx/files.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mote_player_say(mote_player *player, mote_tone tone, double seconds, const char *format, ...)
{
    mote_news *news = &player->news;
    va_list arguments;
    va_start(arguments, format);
    mote_format_list(news->text, sizeof news->text, format, arguments);
    va_end(arguments);
    news->serial++;
    news->tone = tone;
    news->until = mote_seconds() + seconds;
    if (tone == MOTE_TONE_BAD)
        fprintf(stderr, "motefx: %s\n", news->text);
}

static const char *without_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && strncmp(path, "text:", 5) != 0 ? slash + 1 : path;
}

const char *mote_player_name(const mote_player *player)
{
    return without_folder(*player->watch.path ? player->watch.path : player->request->operands[0]);
}

mote_span mote_player_span(const mote_player *player)
{
    return player->morph.duration > 0 ? player->morph : (mote_span){0, mote_scene_period(player->scene)};
}

/* The time stays within the loop, so that a reload with another period keeps its place. */
void mote_player_seek(mote_player *player, double time)
{
    const double period = mote_scene_period(player->scene);
    player->time = player->morph.duration > 0     ? MOTE_MAX(time, player->morph.start)
                   : !player->scene->options.loop ? MOTE_CLAMP(time, 0, period)
                   : time >= 0 && time <= period  ? time
                                                  : time - period * floor(time / period);
}

bool mote_player_has_ended(const mote_player *player)
{
    return !player->scene->options.loop && !player->morph.duration && player->time >= player->scene->period;
}

void mote_player_toggle(mote_player *player)
{
    player->playing = !player->playing || mote_player_has_ended(player);
    player->time = mote_player_has_ended(player) ? 0 : player->time;
}

/* Those that the script has loaded, and then the one that it could not. */
static void watch_effects(mote_player *player, const mote_script *script)
{
    const mote_own_effect *own = script->effects;
    const char *missing = mote_script_missing_effect(script);
    for (mote_watch *watch = player->effect_watches; watch < player->effect_watches + MOTE_WATCHED_EFFECTS;
         watch++) {
        const char *path = own ? own->effect.name : missing ? missing : "";
        if (strcmp(path, watch->path) != 0)
            mote_watch_start(watch, path);
        missing = own ? missing : NULL;
        own = own ? own->next : NULL;
    }
}

bool mote_player_open(const mote_host *host, const mote_script *script, const mote_request *request,
                      uint64_t graphics_memory, mote_player *out, mote_error *error)
{
    *out = (mote_player){.host = host,
                         .request = request,
                         .graphics_memory = graphics_memory,
                         .playing = !request->given[MOTE_FLAG_AT]};
    if (strcmp(request->command, "play") == 0)
        mote_watch_start(&out->watch, request->operands[0]);
    watch_effects(out, script);
    mote_script *own = mote_script_copy(script, error);
    if (!own)
        return false;
    own->host = *host;
    out->scene = mote_request_scene(own, request, graphics_memory, error);
    mote_script_destroy(own);
    if (out->scene)
        mote_player_seek(out, request->at);
    return out->scene;
}

static void remove_preparation(const mote_host *host, mote_preparation **slot)
{
    mote_preparation *preparation = *slot;
    *slot = preparation->next;
    mote_target_destroy(preparation->target);
    mote_scene_destroy(preparation->scene);
    mote_script_destroy(preparation->script);
    mote_free(host, preparation);
}

void mote_player_close(mote_player *player)
{
    mote_task_stop(&player->task);
    while (player->queue)
        remove_preparation(player->host, &player->queue);
    mote_scene_destroy(player->scene);
}

/* The new preparation takes the place of any for the same body, or of any other for a scene. */
static void add_preparation(mote_player *player, const char *path, const mote_preparation *wanted)
{
    mote_error error;
    mote_preparation *preparation =
                         mote_alloc(player->host, 1, sizeof *preparation + strlen(path) + 1, &error),
                     **slot;
    if (!preparation) {
        mote_player_say(player, MOTE_TONE_BAD, MOTE_BAD_NEWS_SECONDS, "%s", error.message);
        return;
    }
    *preparation = *wanted;
    memcpy(preparation->path, path, strlen(path) + 1);
    for (slot = &player->queue; *slot;) {
        const bool replaced =
            (*slot)->is_scene == preparation->is_scene && (*slot)->body == preparation->body;
        const bool started = slot == &player->queue && player->task.running;
        if (replaced && started)
            player->task.cancelled = true;
        if (replaced && !started)
            remove_preparation(player->host, slot);
        else
            slot = &(*slot)->next;
    }
    *slot = preparation;
}

void mote_player_reload(mote_player *player)
{
    add_preparation(player, player->watch.path, &(mote_preparation){.is_scene = true});
}

static float along_row(vec4 row, vec3 point)
{
    return dot(vec3(row.x, row.y, row.z), point) + row.w;
}

static uint32_t nearest_body(const mote_scene *scene, const mote_view *view, float x, float y)
{
    mote_camera camera;
    uint32_t nearest = 0;
    float least = INFINITY;
    if (!mote_camera_at(scene, view, view->time, &camera, NULL))
        return 0;
    for (uint32_t body = 0; body < scene->body_count; body++)
        for (uint32_t i = 0; i < scene->bodies[body].placement_count; i++) {
            const mote_placement *placement = &scene->bodies[body].placements[i];
            const vec3 middle = add(placement->position, vec3(0, 0.4f * (float)placement->scale, 0));
            const float depth = along_row(camera.row_w, middle);
            const float distance = hypotf(along_row(camera.row_x, middle) / depth - x,
                                          along_row(camera.row_y, middle) / depth - y);
            if (depth > 0 && distance < least) {
                least = distance;
                nearest = body;
            }
        }
    return nearest;
}

void mote_player_drop(mote_player *player, const char **paths, int count, const mote_view *view, float x,
                      float y)
{
    uint32_t body = nearest_body(player->scene, view, x, y);
    for (int i = 0; i < count; i++) {
        const bool is_scene = mote_has_extension(paths[i], ".json") || mote_has_extension(paths[i], ".mote");
        add_preparation(player, paths[i],
                        &(mote_preparation){.is_scene = is_scene,
                                            .body = is_scene ? 0 : body++ % player->scene->body_count});
    }
}

/* The command line's flags apply to a dropped scene too. The result borrows `path`. */
static mote_request request_for(const mote_player *player, const char **path)
{
    mote_request request = *player->request;
    if (**path) {
        request.command = "play";
        request.operands = path;
        request.operand_count = 1;
    }
    return request;
}

static bool prepare_scene(void *context, mote_error *error)
{
    const mote_player *player = context;
    mote_preparation *preparation = player->queue;
    const char *path = preparation->path;
    const mote_request request = request_for(player, &path);
    preparation->scene = mote_request_scene(preparation->script, &request, player->graphics_memory, error);
    return preparation->scene;
}

/* Nothing changes the scene while a task runs, so this may read it beside the renderer. */
static bool prepare_target(void *context, mote_error *error)
{
    const mote_player *player = context;
    mote_preparation *preparation = player->queue;
    const size_t count = mote_scene_stored_count(player->scene, preparation->body);
    float *positions = mote_alloc(player->host, count, 3 * sizeof *positions, error);
    /* These options were chosen for another file. */
    const mote_target_desc desc = {.shape = preparation->path,
                                   .body = preparation->body,
                                   .options = "part=;animation=",
                                   .positions = positions,
                                   .count = count,
                                   .loader = mote_file_loader(),
                                   .jobs = NULL};
    if (positions && mote_scene_evaluate(player->scene, preparation->body, preparation->time,
                                         &(mote_particles){.count = count, .positions = positions}, error))
        preparation->target = mote_target_create(mote_scene_script(player->scene), &desc, error);
    mote_free(player->host, positions);
    return preparation->target;
}

/* A fault in the scene's own file is shown until it is mended. */
static void report_failure(mote_player *player, const mote_error *error)
{
    const bool lasts = player->queue->is_scene && strcmp(player->queue->path, player->watch.path) == 0;
    mote_player_say(player, MOTE_TONE_BAD, lasts ? INFINITY : MOTE_BAD_NEWS_SECONDS, "%s", error->message);
}

static void report_scene(mote_player *player)
{
    const char *path = player->queue->path;
    const bool is_another = strcmp(path, player->watch.path) != 0;
    if (is_another)
        mote_watch_start(&player->watch, path);
    mote_player_seek(player, is_another ? 0 : player->time);
    mote_player_say(player, MOTE_TONE_GOOD, MOTE_GOOD_NEWS_SECONDS, "%s %s",
                    is_another ? "Opened" : "Reloaded", mote_player_name(player));
}

static bool read_script(mote_player *player, const mote_request *request, mote_error *error)
{
    mote_script *script = player->queue->script = mote_request_options(player->host, request, error);
    const bool done = script && mote_script_load_effects(script, mote_file_loader(), error);
    if (script)
        watch_effects(player, script);
    return done;
}

/* Deals with the first preparation at once, or leaves the task running on it. */
static void begin_preparation(mote_player *player)
{
    mote_preparation *preparation = player->queue;
    const char *path = preparation->path;
    const mote_request request = request_for(player, &path);
    mote_error error;
    preparation->time = player->time;
    if (!preparation->is_scene) {
        preparation->body %= player->scene->body_count; /* a reload may have come between */
    } else if (!read_script(player, &request, &error)) {
        report_failure(player, &error);
        return;
    } else if (preparation->may_reuse && mote_scene_rescript(player->scene, preparation->script, NULL)) {
        report_scene(player);
        return;
    }
    mote_player_say(player, MOTE_TONE_BUSY, INFINITY, "Preparing %s",
                    *path ? without_folder(path) : mote_player_name(player));
    mote_task_start(&player->task, player->host->jobs.workers,
                    preparation->is_scene ? prepare_scene : prepare_target, player);
}

static void finish_preparation(mote_player *player)
{
    mote_preparation *preparation = player->queue;
    mote_error *error = &player->task.error;
    if (!player->task.succeeded) {
        report_failure(player, error);
    } else if (preparation->is_scene) {
        mote_scene *old = player->scene;
        player->scene = preparation->scene;
        player->morph = (mote_span){0, 0};
        preparation->scene = old;
        report_scene(player);
    } else {
        const mote_retarget_desc desc = {
            .body = preparation->body, .time = player->time, .target = preparation->target};
        preparation->target = NULL;
        if (!mote_scene_retarget(player->scene, &desc, error)) {
            report_failure(player, error);
            return;
        }
        player->morph = mote_scene_transition(player->scene, preparation->body);
        player->morph.duration = MOTE_MAX(player->morph.duration, 0.1);
        player->playing = true;
        mote_player_say(player, MOTE_TONE_GOOD, MOTE_GOOD_NEWS_SECONDS, "Morphing to %s",
                        without_folder(preparation->path));
    }
}

bool mote_player_update(mote_player *player, double now)
{
    bool changed = false;
    const char *path = player->watch.path;
    /* A baked file may hold other particles under the same options. */
    if (mote_watch_saved(&player->watch, now))
        add_preparation(
            player, path,
            &(mote_preparation){.is_scene = true, .may_reuse = !mote_has_extension(path, ".mote")});
    for (int i = 0; i < MOTE_WATCHED_EFFECTS; i++)
        if (mote_watch_saved(&player->effect_watches[i], now))
            add_preparation(player, path, &(mote_preparation){.is_scene = true, .may_reuse = true});
    if (mote_task_collect(&player->task)) {
        changed = !player->task.cancelled && !mote_interrupted_status();
        if (changed)
            finish_preparation(player);
        remove_preparation(player->host, &player->queue);
    }
    while (player->queue && !player->task.running) {
        begin_preparation(player);
        changed = true;
        if (!player->task.running)
            remove_preparation(player->host, &player->queue);
    }
    return changed;
}
