/* From a request to a script, and a scene. */
#define _POSIX_C_SOURCE 200809L
#include "bake/bake.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "native/load.h"
#include "native/load/project.h"
#include "prepare/prepare.h"
#include <limits.h>
#include <motefx/files.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>

bool mote_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool is_scene_file(const char *name)
{
    return strncmp(name, "text:", 5) != 0 &&
           (mote_has_extension(name, ".json") || mote_has_extension(name, ".jsonc") ||
            mote_has_extension(name, ".mote") || mote_has_extension(name, ".motefx"));
}

bool mote_request_match_command(mote_request *request, mote_error *error)
{
    if (!request->operand_count)
        return true;
    const char *first = request->operands[0];
    const bool alone = request->operand_count == 1;
    if (strcmp(request->command, "play") == 0 &&
        (strncmp(first, "shape:", 6) == 0 || mote_names_a_shape(first)))
        request->command = "morph";
    else if (strcmp(request->command, "morph") == 0 && alone && is_scene_file(first))
        request->command = "play";
    if (!request->given[MOTE_FLAG_RESOLUTION])
        mote_project_size(first, &request->width, &request->height);
    if (strcmp(request->command, "play") == 0 || (strcmp(request->command, "bench") == 0 && alone))
        return true;
    for (int i = 0; i < request->operand_count; i++)
        if (is_scene_file(request->operands[i]))
            return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s is a scene, not a shape; use: motefx play %s",
                             request->operands[i], request->operands[i]);
    return true;
}

static bool names_a_scene(const mote_request *request)
{
    const char *name = request->operands[0];
    return strcmp(request->command, "play") == 0 ||
           (strcmp(request->command, "bench") == 0 && request->operand_count == 1 && is_scene_file(name));
}

static bool names_a_baked_scene(const mote_request *request)
{
    return names_a_scene(request) && mote_has_extension(request->operands[0], ".mote");
}

/* A baked scene holds only the sound's name, so the file is looked for beside it. */
static bool find_baked_sound(mote_script *script, const char *path, mote_error *error)
{
    const char *name = mote_node_text(&script->root, MOTE_OPTION_audio);
    char beside[PATH_MAX];
    if (!name || !*name)
        return true;
    mote_format(beside, sizeof beside, "%.*s%s", (int)mote_folder_length(path), path,
                name + mote_folder_length(name));
    return mote_script_set(script, "audio", beside, error);
}

static bool load_script(mote_script *script, const mote_request *request, mote_error *error)
{
    const char *path = request->operands[0];
    if (!names_a_baked_scene(request))
        return mote_script_load(script, path, error);
    mote_arena arena = {.host = &script->host};
    mote_bytes file;
    const bool done = mote_load_file(&arena, path, &file.data, &file.size, error) &&
                      (mote_baked_script(script, file, error) || mote_fail_in(error, "%s", path));
    mote_arena_free(&arena);
    return done && find_baked_sound(script, path, error);
}

static mote_scene *load_baked_scene(const mote_script *script, const char *path, const mote_scene_desc *desc,
                                    mote_error *error)
{
    mote_arena arena = {.host = &script->host};
    mote_bytes file;
    mote_scene *scene = mote_load_file(&arena, path, &file.data, &file.size, error)
                            ? mote_baked_scene(script, file, desc, error)
                            : NULL;
    mote_arena_free(&arena);
    return scene;
}

static bool add_shapes(mote_script *script, const mote_request *request, mote_error *error)
{
    const bool side_by_side = strcmp(request->command, "crumble") == 0;
    const char *effect = request->command;
    for (const mote_command *command = mote_commands; command->name; command++)
        if (strcmp(command->name, effect) == 0 && command->run != mote_run_animation)
            effect = "morph";
    for (int i = 0; i < request->operand_count; i++) {
        char path[32];
        snprintf(path, sizeof path, side_by_side ? "bodies.%d.shape" : "shapes.%d", i);
        if (!*request->operands[i])
            return mote_fail(error, MOTE_ERROR_ARGUMENT, "a shape's name is empty");
        if (!mote_script_set(script, path, request->operands[i], error))
            return false;
    }
    return mote_script_set(script, "effect", effect, error);
}

mote_script *mote_request_options(const mote_host *host, const mote_request *request, mote_error *error)
{
    mote_script *script = mote_script_create(host, error);
    bool done = script && (names_a_scene(request) ? load_script(script, request, error)
                                                  : add_shapes(script, request, error));
    for (int i = 0; done && i < request->assignment_count; i++) {
        /* An effect named here is the file, even if a baked scene has its own of that name. */
        mote_script_drop_effect(script, request->assignments[i].value);
        done = mote_script_set(script, request->assignments[i].path, request->assignments[i].value, error);
    }
    if (done)
        return script;
    mote_script_destroy(script);
    return NULL;
}

mote_script *mote_request_script(const mote_host *host, const mote_request *request, mote_error *error)
{
    mote_script *script = mote_request_options(host, request, error);
    if (script && mote_script_load_effects(script, mote_file_loader(), error))
        return script;
    mote_script_destroy(script);
    return NULL;
}

/* The number after `label` at the start of a line; 0 if there is none. */
static uint64_t number_in_file(const char *path, const char *label)
{
    FILE *file = fopen(path, "r");
    uint64_t number = 0;
    for (char line[256]; file && !number && fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0)
            number = strtoull(line + strlen(label), NULL, 10);
    if (file)
        fclose(file);
    return number;
}

/* The least of what the machine, the container and ulimit allow; 0 if none says. */
static uint64_t free_memory(void)
{
    struct rlimit address_space;
    const bool limited = getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY;
    /* Each thread that allocates maps an arena of its own later on. */
    const uint64_t mapped = number_in_file("/proc/self/status", "VmSize:") * 1024 + (128 << 20);
    const uint64_t limits[] = {
        number_in_file("/proc/meminfo", "MemAvailable:") * 1024,
        number_in_file("/sys/fs/cgroup/memory.max", ""),
        limited ? address_space.rlim_cur - MOTE_MIN(mapped, address_space.rlim_cur / 4 * 3) : 0};
    uint64_t least = 0;
    for (size_t i = 0; i < MOTE_COUNT_OF(limits); i++)
        least = limits[i] && (!least || limits[i] < least) ? limits[i] : least;
    return least;
}

/* What the pictures leave for the particles. */
static bool memory_for_particles(const mote_host *host, const mote_request *request, uint64_t *out,
                                 mote_error *error)
{
    /* The frame and one layer of sums at least; at most a layer for each worker, bloom and the encoder's
     * copies. */
    enum { LEAST_BYTES_A_PIXEL = 20, LAYER_BYTES = 16, OTHER_BYTES = 32 };
    const mote_output_kind kind = request->output.kind;
    const bool draws = kind != MOTE_OUTPUT_PLY && kind != MOTE_OUTPUT_HTML && kind != MOTE_OUTPUT_MOTE;
    const uint64_t pixels = draws ? (uint64_t)request->width * request->height : 0, available = free_memory();
    if (available && pixels * LEAST_BYTES_A_PIXEL > available)
        return mote_fail(
            error, MOTE_ERROR_MEMORY, "--resolution %ux%u needs over %llu MB of memory, and %llu MB is free",
            request->width, request->height, (unsigned long long)(pixels * LEAST_BYTES_A_PIXEL / 1000000),
            (unsigned long long)(available / 1000000));
    const uint64_t most = pixels * (OTHER_BYTES + (uint64_t)LAYER_BYTES * host->jobs.workers);
    *out = available - MOTE_MIN(most, available / 2);
    return true;
}

mote_scene *mote_request_scene(const mote_script *script, const mote_request *request,
                               uint64_t graphics_memory, mote_error *error)
{
    mote_scene_desc desc = {.loader = mote_file_loader(), .graphics_memory_limit = graphics_memory};
    if (!memory_for_particles(&script->host, request, &desc.memory_limit, error))
        return NULL;
    mote_progress_say("preparing particles");
    mote_scene *scene = names_a_baked_scene(request)
                            ? load_baked_scene(script, request->operands[0], &desc, error)
                            : mote_scene_create(script, &desc, error);
    mote_progress_clear();
    if (!scene && names_a_scene(request))
        mote_error_prefix(error, "%s", request->operands[0]);
    return scene;
}

bool mote_request_fits(uint64_t count, uint64_t bytes_each, mote_error *error)
{
    return mote_memory_fits(count, count * bytes_each, free_memory(), "main", error);
}
