/* morph, crumble, play and the other effects: a scene to whatever -o names. */
#define _POSIX_C_SOURCE 200809L
#include "base/error.h"
#include "cli/baked.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/renderer.h"
#include "cli/window/window.h"
#include "plan/scene.h"
#include "write/frames.h"
#include "write/ply.h"
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Below this, one picture is done before a GPU would have started. */
#define STILL_WORTH_A_GPU 2e7
enum { POINTS_AT_ONCE = 1 << 18 };

typedef struct schedule {
    const mote_request *request;
    uint64_t first, end;
} schedule;

static bool is_one_file_a_frame(const mote_output *output)
{
    return (output->kind == MOTE_OUTPUT_PNG || output->kind == MOTE_OUTPUT_PLY) && !output->sequence;
}

static bool plan_frames(const mote_request *request, double period, schedule *out, mote_error *error)
{
    const bool single = is_one_file_a_frame(&request->output);
    const uint64_t in_period = (uint64_t)fmax(floor(period * request->fps + 0.5), 1);
    *out = (schedule){request, request->first_frame, request->end_frame ? request->end_frame : in_period};
    if (request->given[MOTE_FLAG_AT] || (single && !request->given[MOTE_FLAG_FRAMES])) {
        out->first = (uint64_t)fmax(floor(request->at * request->fps + 0.5), 0);
        out->end = out->first + 1;
    }
    if (out->end <= out->first)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "--frames: one period has %llu frames; name an end to go past it",
                         (unsigned long long)in_period);
    if (single && out->end - out->first > 1)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "%s holds one frame; put %%04d in its name for a sequence", request->output.path);
    if (request->given[MOTE_FLAG_RESUME] && !request->output.sequence)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "--resume needs a sequence, such as -o frame%%04d.png");
    return true;
}

static double time_of(const schedule *frames, uint64_t frame)
{
    return frames->request->given[MOTE_FLAG_AT] ? frames->request->at : (double)frame / frames->request->fps;
}

/* A file appears only when whole, so one that is there is done. */
static uint64_t next_needed(const schedule *frames, uint64_t frame)
{
    char path[PATH_MAX];
    while (frame < frames->end && frames->request->given[MOTE_FLAG_RESUME] &&
           mote_output_frame_path(&frames->request->output, frame, path, sizeof path, NULL) &&
           access(path, F_OK) == 0)
        frame++;
    return frame;
}

static bool write_pictures(const mote_scene *scene, mote_renderer *renderer, const schedule *frames,
                           mote_frames *sink, mote_error *error)
{
    const double began = mote_seconds();
    const uint64_t first = next_needed(frames, frames->first);
    uint64_t in_flight[MOTE_FRAMES_IN_FLIGHT] = {0}, started = 0;
    for (uint64_t taken = 0, next = first; next < frames->end || taken < started; taken++) {
        for (; next < frames->end && started - taken < renderer->frames_in_flight;
             next = next_needed(frames, next + 1)) {
            in_flight[started++ % MOTE_FRAMES_IN_FLIGHT] = next;
            if (!mote_renderer_start(renderer, scene, time_of(frames, next), error))
                return false;
        }
        const uint64_t frame = in_flight[taken % MOTE_FRAMES_IN_FLIGHT];
        const uint8_t *pixels = mote_renderer_take(renderer, error);
        if (!pixels || !mote_frames_write(sink, frame, pixels, error) ||
            !mote_progress(renderer->host, "drawing", 0, error))
            return false;
        mote_progress_frames(frame + 1 - first, frames->end - first, began);
    }
    return true;
}

static bool export_pictures(const mote_script *script, const mote_scene *plan, const schedule *frames,
                            mote_error *error)
{
    const mote_request *request = frames->request;
    const bool still = request->given[MOTE_FLAG_AT] || is_one_file_a_frame(&request->output);
    const mote_frames_desc desc = {request->output, request->width, request->height, request->fps,
                                   !plan->options.background.count};
    mote_renderer renderer;
    mote_scene *scene = NULL;
    mote_frames *sink = NULL;
    if (mote_renderer_open(&script->host, request,
                           still && !(plan->bodies->options.count >= STILL_WORTH_A_GPU), &renderer, error) &&
        (scene = mote_request_scene(script, request, renderer.graphics_memory, error))) {
        mote_guard_output();
        sink = mote_frames_open(&script->host, &desc, error);
    }
    const bool drawn = sink && write_pictures(scene, &renderer, frames, sink, error);
    if (!drawn)
        mote_frames_abort(sink);
    mote_scene_destroy(scene);
    mote_renderer_close(&renderer);
    return drawn && mote_frames_finish(sink, error);
}

static bool write_points(const mote_scene *scene, double time, mote_particles part, mote_file *file,
                         mote_error *error)
{
    size_t total = 0;
    for (uint32_t body = 0; body < scene->body_count; body++)
        total += mote_scene_particle_count(scene, body);
    bool done = mote_ply_write_header(file, total, error);
    for (uint32_t body = 0; body < scene->body_count; body++) {
        const size_t count = mote_scene_particle_count(scene, body);
        for (part.first = 0; done && part.first < count; part.first += part.count) {
            part.count = MOTE_MIN(count - part.first, (size_t)POINTS_AT_ONCE);
            done =
                mote_scene_evaluate(scene, body, time, &part, error) &&
                mote_progress(&scene->host, "writing", 0, error) &&
                mote_ply_write_points(file, part.positions, (const uint32_t *)part.colors, part.count, error);
        }
    }
    return done;
}

static bool export_points(const mote_script *script, const schedule *frames, mote_error *error)
{
    mote_scene *scene = mote_request_scene(script, frames->request, 0, error);
    float *space = scene ? mote_alloc(&script->host, POINTS_AT_ONCE, 4 * sizeof *space, error) : NULL;
    const double began = mote_seconds();
    const uint64_t first = next_needed(frames, frames->first);
    bool done = space;
    mote_guard_output();
    for (uint64_t frame = first; done && frame < frames->end; frame = next_needed(frames, frame + 1)) {
        char path[PATH_MAX];
        const mote_particles part = {.positions = space, .colors = (uint8_t *)(space + 3 * POINTS_AT_ONCE)};
        mote_file *file = mote_output_frame_path(&frames->request->output, frame, path, sizeof path, error)
                              ? mote_file_open(&script->host, path, error)
                              : NULL;
        done = mote_file_finish(file, file && write_points(scene, time_of(frames, frame), part, file, error),
                                error);
        mote_progress_frames(frame + 1 - first, frames->end - first, began);
    }
    mote_free(&script->host, space);
    mote_scene_destroy(scene);
    return done;
}

/* With whole paths, so that the file plays wherever it is saved. */
static bool print_scene(mote_script *script, mote_error *error)
{
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        return mote_fail(error, MOTE_ERROR_IO, "the current folder: %s", strerror(errno));
    if (!mote_script_rebase(script, folder, error))
        return false;
    const size_t size = mote_script_print(script, NULL, 0) + 1;
    char *text = mote_arena_alloc(&script->arena, size, 1, error);
    if (text)
        fwrite(text, 1, mote_script_print(script, text, size), stdout);
    return text;
}

static bool export_scene(mote_script *script, const mote_scene *plan, const mote_request *request,
                         mote_error *error)
{
    schedule frames;
    if (request->given[MOTE_FLAG_PRINT_SCENE])
        return print_scene(script, error);
    if (!request->given[MOTE_FLAG_OUTPUT])
        return mote_run_window(script, request, error);
    if (!plan_frames(request, plan->period, &frames, error) || !mote_output_check(&request->output, error))
        return false;
    switch (request->output.kind) {
    case MOTE_OUTPUT_PLY: return export_points(script, &frames, error);
    case MOTE_OUTPUT_HTML:
    case MOTE_OUTPUT_MOTE: return mote_export_baked(script, request, error);
    default: return export_pictures(script, plan, &frames, error);
    }
}

bool mote_run_animation(const mote_host *host, const mote_request *request, mote_error *error)
{
    mote_script *script = mote_request_script(host, request, error);
    mote_scene *plan = script ? mote_scene_plan(script, error) : NULL;
    if (script && !plan && strcmp(request->command, "play") == 0)
        mote_error_prefix(error, "%s", request->operands[0]);
    const bool done = plan && export_scene(script, plan, request, error);
    mote_scene_destroy(plan);
    mote_script_destroy(script);
    return done;
}
