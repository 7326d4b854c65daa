/* morph, crumble, play and the other effects: a scene to whatever -o names. */
#define _POSIX_C_SOURCE 200809L
#include "base/error.h"
#include "cli/baked.h"
#include "cli/commands.h"
#include "cli/deep.h"
#include "cli/inputs.h"
#include "cli/points.h"
#include "cli/progress.h"
#include "cli/sheet.h"
#include "cli/soundtrack.h"
#include "cli/video_size.h"
#include "cli/window/window.h"
#include "moment/moment.h"
#include "write/encoders.h"
#include "write/label.h"
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Below this, one picture is done before a GPU would have started. */
#define STILL_WORTH_A_GPU 2e7

typedef struct schedule {
    const mote_request *request;
    uint64_t first, end;
    double at;                         /* the time of the only frame; NaN when frames follow the rate */
    char label[MOTE_FINGERPRINT_SIZE]; /* empty unless it is a sequence */
    mote_sound sound;                  /* of a video, if it has any */
} schedule;

static bool is_one_file_a_frame(const mote_output *output)
{
    return (output->kind == MOTE_OUTPUT_PNG || output->kind == MOTE_OUTPUT_EXR ||
            output->kind == MOTE_OUTPUT_PLY) &&
           !output->sequence;
}

/* When the first body first stands as a shape: a lone shape begins as a cloud. */
static double first_time_on_shape(const mote_scene *plan)
{
    const mote_body *body = plan->bodies;
    for (const mote_step *step = body->steps; step && step->from->source; step = step->next)
        if (!step->to->source)
            return (step->start + step->duration) / mote_body_pace(body) + body->options.delay;
    return 0;
}

static uint64_t frames_in_period(const mote_scene *plan, const mote_request *request)
{
    return (uint64_t)fmax(floor(plan->period * request->fps + 0.5), 1);
}

static bool plan_frames(const mote_request *request, const mote_scene *plan, schedule *out, mote_error *error)
{
    const bool single = is_one_file_a_frame(&request->output);
    const uint64_t in_period = frames_in_period(plan, request);
    *out = (schedule){.request = request,
                      .first = request->first_frame,
                      .end = request->end_frame ? request->end_frame : in_period,
                      .at = NAN};
    if (request->given[MOTE_FLAG_AT] || (single && !request->given[MOTE_FLAG_FRAMES])) {
        out->at = request->given[MOTE_FLAG_AT] ? request->at : first_time_on_shape(plan);
        out->first = (uint64_t)fmax(floor(out->at * request->fps + 0.5), 0);
        out->end = out->first + 1;
    }
    if (out->end <= out->first)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "--frames: one period has %llu frames; name an end to go past it",
                         (unsigned long long)in_period);
    if (single && out->end - out->first > 1 && !request->given[MOTE_FLAG_SHEET])
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "%s holds one frame; put %%04d in its name for a sequence", request->output.path);
    struct stat file;
    if (request->max_size && stat(request->output.path, &file) == 0 && !S_ISREG(file.st_mode))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "--max-size needs a file, and %s is not one",
                         request->output.path);
    if (request->given[MOTE_FLAG_RESUME] && !request->output.sequence)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "--resume needs a sequence, such as -o frame%%04d.png");
    return true;
}

static double time_of(const schedule *frames, uint64_t frame)
{
    return mote_unless_auto(frames->at, (double)frame / frames->request->fps);
}

static double length_of(const schedule *frames)
{
    return (double)(frames->end - frames->first) / frames->request->fps;
}

static const char *label_of(const schedule *frames)
{
    return *frames->label ? frames->label : NULL;
}

/* Only once the scene is made is every input known. */
static mote_scene *prepare(const mote_script *script, schedule *frames, uint64_t graphics_memory,
                           mote_error *error)
{
    const mote_request *request = frames->request;
    mote_scene *scene = mote_request_scene(script, request, graphics_memory, error);
    if (scene && mote_inputs_check_output(&request->output, frames->first, frames->end, error) &&
        (!request->output.sequence || mote_inputs_fingerprint(script, request, frames->label, error))) {
        mote_guard_output();
        return scene;
    }
    mote_scene_destroy(scene);
    return NULL;
}

static uint64_t next_needed(const schedule *frames, uint64_t frame)
{
    char path[PATH_MAX];
    while (frame < frames->end && frames->request->given[MOTE_FLAG_RESUME] &&
           mote_output_frame_path(&frames->request->output, frame, path, sizeof path, NULL) &&
           mote_frame_is_finished(path, frames->label))
        frame++;
    return frame;
}

static bool write_pictures(const mote_scene *scene, mote_renderer *renderer, const schedule *frames,
                           mote_frames *sink, mote_error *error)
{
    const double began = mote_seconds();
    const uint64_t first = next_needed(frames, frames->first);
    uint64_t in_flight[MOTE_FRAMES_IN_FLIGHT] = {0}, queued = 0;
    for (uint64_t taken = 0, next = first; next < frames->end || taken < queued; taken++) {
        for (; next < frames->end && queued - taken < MOTE_FRAMES_IN_FLIGHT;
             next = next_needed(frames, next + 1)) {
            in_flight[queued++ % MOTE_FRAMES_IN_FLIGHT] = next;
            mote_renderer_queue(renderer, time_of(frames, next));
        }
        const uint64_t frame = in_flight[taken % MOTE_FRAMES_IN_FLIGHT];
        const uint8_t *pixels = mote_renderer_take(renderer, scene, error);
        if (!pixels || !mote_frames_write(sink, frame, pixels, error) ||
            !mote_progress(renderer->host, "drawing", 0, error))
            return false;
        mote_progress_frames(frame + 1 - first, frames->end - first, began);
    }
    return true;
}

static bool write_output(const mote_scene *scene, mote_renderer *renderer, const schedule *frames,
                         const mote_frames_desc *desc, mote_error *error)
{
    mote_frames *sink = mote_frames_open(&scene->host, desc, error);
    if (sink && write_pictures(scene, renderer, frames, sink, error))
        return mote_frames_finish(sink, error);
    mote_frames_abort(sink);
    return !sink && error->kind == MOTE_ERROR_MEMORY &&
           mote_fail_in(error, "--resolution %ux%u", desc->width, desc->height);
}

/* Asking ffmpeg what it has would slow every video, and it lists encoders whose hardware is absent. */
static bool write_with_any_encoder(const mote_scene *scene, mote_renderer *renderer, const schedule *frames,
                                   mote_frames_desc desc, mote_error *error)
{
    mote_error first = {0};
    while (!write_output(scene, renderer, frames, &desc, error)) {
        if (error->kind != MOTE_ERROR_UNSUPPORTED || desc.output.kind == MOTE_OUTPUT_PNG)
            return false;
        first = desc.h264_encoder ? first : *error;
        if (desc.output.kind != MOTE_OUTPUT_MP4 || ++desc.h264_encoder == MOTE_H264_ENCODERS)
            return mote_fail(error, first.kind, "%s; install an ffmpeg with %s, or choose another format",
                             first.message,
                             desc.output.kind == MOTE_OUTPUT_MP4 ? "libx264 or libopenh264" : "this encoder");
        while (renderer->queued_count)
            if (!mote_renderer_take(renderer, scene, error))
                return false;
    }
    return true;
}

static bool write_within_size(const mote_scene *scene, mote_renderer *renderer, const schedule *frames,
                              mote_error *error)
{
    const mote_request *request = frames->request;
    uint64_t bytes = 0;
    mote_frames_desc desc = {.output = request->output,
                             .width = request->width,
                             .height = request->height,
                             .fps = request->fps,
                             .transparent = !scene->options.background.count,
                             .label = label_of(frames),
                             .quality = request->quality,
                             .plays_once = !scene->options.loop,
                             .sound = frames->sound.samples ? &frames->sound : NULL,
                             .seconds = length_of(frames),
                             .bytes = &bytes};
    mote_size_search search = mote_size_search_begin(&desc, request->max_size);
    for (; !write_with_any_encoder(scene, renderer, frames, desc, error); bytes = 0)
        if (!bytes || !mote_size_search_next(&search, bytes, &desc, error))
            return false;
    return true;
}

static bool load_sound(mote_arena *arena, const mote_scene *plan, schedule *frames, mote_error *error)
{
    return !*plan->options.audio || !mote_output_has_sound(frames->request->output.kind) ||
           mote_soundtrack_for_video(arena, plan, time_of(frames, frames->first), length_of(frames),
                                     &frames->sound, error);
}

static bool export_pictures(const mote_script *script, const mote_scene *plan, schedule *frames,
                            mote_error *error)
{
    const mote_request *request = frames->request;
    const bool is_sheet = request->given[MOTE_FLAG_SHEET];
    const mote_request drawn = is_sheet ? mote_sheet_cell(request) : *request;
    const bool still = request->given[MOTE_FLAG_AT] || is_one_file_a_frame(&request->output);
    const bool prefers_cpu = still && !(plan->bodies->options.count >= STILL_WORTH_A_GPU);
    mote_arena arena = {.host = &script->host};
    mote_renderer renderer;
    mote_scene *scene = mote_renderer_open(&script->host, &drawn, prefers_cpu, &renderer, error) &&
                                load_sound(&arena, plan, frames, error)
                            ? prepare(script, frames, renderer.graphics_memory, error)
                            : NULL;
    const bool done = scene && (is_sheet ? mote_write_sheet(scene, request, &renderer, error)
                                         : write_within_size(scene, &renderer, frames, error));
    mote_scene_destroy(scene);
    mote_renderer_close(&renderer);
    mote_arena_free(&arena);
    return done;
}

static bool export_deep(const mote_script *script, schedule *frames, mote_error *error)
{
    mote_scene *scene = prepare(script, frames, 0, error);
    mote_deep_writer *writer = scene ? mote_deep_writer_create(scene, frames->request, error) : NULL;
    const double began = mote_seconds();
    const uint64_t first = next_needed(frames, frames->first);
    bool done = writer;
    for (uint64_t frame = first; done && frame < frames->end; frame = next_needed(frames, frame + 1)) {
        char path[PATH_MAX];
        done = mote_output_frame_path(&frames->request->output, frame, path, sizeof path, error) &&
               mote_deep_write(writer, time_of(frames, frame), label_of(frames), path, error);
        mote_progress_frames(frame + 1 - first, frames->end - first, began);
    }
    mote_deep_writer_destroy(writer);
    mote_scene_destroy(scene);
    return done;
}

/* The camera covers the whole period, so that every piece of a split job writes the same one. */
static bool write_camera(const mote_scene *scene, const schedule *frames, mote_error *error)
{
    const mote_request *request = frames->request;
    const uint64_t in_period = frames_in_period(scene, request);
    return request->output.sequence && isnan(frames->at) && frames->end <= in_period
               ? mote_write_camera(scene, request, 0, in_period, error)
               : mote_write_camera(scene, request, time_of(frames, frames->first),
                                   frames->end - frames->first, error);
}

static bool export_points(const mote_script *script, schedule *frames, mote_error *error)
{
    mote_arena arena = {.host = &script->host};
    mote_scene *scene = prepare(script, frames, 0, error);
    mote_points_writer *writer =
        scene ? mote_points_writer_create(&arena, scene, frames->request, error) : NULL;
    const double began = mote_seconds();
    const uint64_t first = next_needed(frames, frames->first);
    bool done = writer && (!frames->request->in_world || write_camera(scene, frames, error));
    for (uint64_t frame = first; done && frame < frames->end; frame = next_needed(frames, frame + 1)) {
        char path[PATH_MAX];
        mote_file *file = mote_output_frame_path(&frames->request->output, frame, path, sizeof path, error)
                              ? mote_file_open(&script->host, path, error)
                              : NULL;
        done = mote_file_finish(
            file, file && mote_points_write(writer, time_of(frames, frame), label_of(frames), file, error),
            error);
        mote_progress_frames(frame + 1 - first, frames->end - first, began);
    }
    mote_arena_free(&arena);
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
    if (!plan_frames(request, plan, &frames, error) || !mote_output_check(&request->output, error))
        return false;
    switch (request->output.kind) {
    case MOTE_OUTPUT_PLY: return export_points(script, &frames, error);
    case MOTE_OUTPUT_HTML:
    case MOTE_OUTPUT_MOTE: return mote_export_baked(script, request, error);
    default:
        return mote_request_is_deep(request) ? export_deep(script, &frames, error)
                                             : export_pictures(script, plan, &frames, error);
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
