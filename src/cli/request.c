/* From a request to a script, and a scene. */
#define _POSIX_C_SOURCE 200809L
#include "bake/bake.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "native/load.h"
#include "prepare/prepare.h"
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

static bool names_a_scene(const mote_request *request)
{
    const char *name = request->operands[0];
    return strcmp(request->command, "play") == 0 ||
           (strcmp(request->command, "bench") == 0 && request->operand_count == 1 &&
            (mote_has_extension(name, ".json") || mote_has_extension(name, ".mote")));
}

static bool names_a_baked_scene(const mote_request *request)
{
    return names_a_scene(request) && mote_has_extension(request->operands[0], ".mote");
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
    return done;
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

mote_script *mote_request_script(const mote_host *host, const mote_request *request, mote_error *error)
{
    mote_script *script = mote_script_create(host, error);
    bool done = script && (names_a_scene(request) ? load_script(script, request, error)
                                                  : add_shapes(script, request, error));
    for (int i = 0; done && i < request->assignment_count; i++)
        done = mote_script_set(script, request->assignments[i].path, request->assignments[i].value, error);
    if (done)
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
    const uint64_t limits[] = {number_in_file("/proc/meminfo", "MemAvailable:") * 1024,
                               number_in_file("/sys/fs/cgroup/memory.max", ""),
                               limited ? address_space.rlim_cur : 0};
    uint64_t least = 0;
    for (size_t i = 0; i < MOTE_COUNT_OF(limits); i++)
        least = limits[i] && (!least || limits[i] < least) ? limits[i] : least;
    return least;
}

mote_scene *mote_request_scene(const mote_script *script, const mote_request *request,
                               uint64_t graphics_memory, mote_error *error)
{
    mote_progress_say("preparing particles");
    const mote_scene_desc desc = {mote_file_loader(), free_memory(), graphics_memory};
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
