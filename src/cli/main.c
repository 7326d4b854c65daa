#include "base/error.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { STATUS_FAILED = 1, STATUS_USAGE = 2 };

const mote_command mote_commands[] = {
    {"morph", "SHAPE...",
     "Morph through the shapes and back; with one, gather it from a cloud and scatter it", 1, INT_MAX,
     mote_run_animation},
    {"crumble", "SHAPE...", "Each stands, falls to the floor and rebuilds, side by side", 1, INT_MAX,
     mote_run_animation},
    {"play", "SCENE", "Play a .json scene, a .motefx project or a baked .mote", 1, 1, mote_run_animation},
    {"info", "SHAPE", "Print its triangles, points, bounds and area", 1, 1, mote_run_info},
    {"sample", "SHAPE", "Write exactly -n fitted particles to -o OUT.ply", 1, 1, mote_run_sample},
    {"pair", "A.ply B.ply", "Write B's points to -o OUT.ply, reordered to go with A's", 2, 2, mote_run_pair},
    {"bench", "SHAPE SHAPE", "Time frames of the first transition, and print JSON; also takes a scene", 1,
     INT_MAX, mote_run_bench},
    {"options", "[WORD]", "List the effects and the options of --set, or those that mention WORD", 0, 1,
     mote_run_options},
    {"reference", "FORMAT",
     "Print the options as schema (JSON Schema), markdown or man, or completion for bash, zsh or fish", 1, 1,
     mote_run_reference},
    {0},
};

bool mote_flush_output(mote_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           mote_fail(error, MOTE_ERROR_IO, "standard output: %s", strerror(errno));
}

static const mote_command *find_command(const char *name, mote_error *error)
{
    mote_suggestion suggestion = {.wrong = name};
    for (const mote_command *command = mote_commands; command->name; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
        mote_suggest(&suggestion, command->name, strlen(command->name));
    }
    if (mote_word_index(mote_effect_names, name, strlen(name)) >= 0 || mote_names_an_effect_file(name))
        return mote_commands;
    mote_suggest_from(&suggestion, mote_effect_names);
    mote_error_set(error, MOTE_ERROR_ARGUMENT,
                   "unknown command \"%.*s\"; did you mean \"%.*s\"? (motefx --help lists them)", 80, name,
                   suggestion.nearest_length, suggestion.nearest);
    return NULL;
}

static bool run(mote_request *request, mote_error *error)
{
    if (request->given[MOTE_FLAG_VERSION]) {
        printf("motefx %s\n", mote_version());
        return true;
    }
    if (request->given[MOTE_FLAG_HELP] || (request->command && strcmp(request->command, "help") == 0)) {
        mote_print_help();
        return true;
    }
    if (!request->command)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "no command; try: motefx crumble shape:figure -o crumble.mp4, or motefx --help");
    const mote_command *command =
        mote_request_match_command(request, error) ? find_command(request->command, error) : NULL;
    if (!command)
        return false;
    if (request->operand_count < command->fewest || request->operand_count > command->most)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "usage: motefx %s %s [flags]", request->command,
                         command->operands);

    mote_host host = mote_host_defaults();
    host.isa = request->isa < host.isa ? request->isa : host.isa;
    host.progress = mote_progress_continues;
    host.warn = mote_print_warning;
    mote_pool *pool = mote_pool_create(&host, request->threads, error);
    if (!pool)
        return false;
    host.jobs = mote_pool_jobs(pool);
    if (request->given[MOTE_FLAG_OUTPUT])
        mote_inputs_track(&request->output);
    const bool done = command->run(&host, request, error);
    mote_inputs_forget();
    mote_pool_destroy(pool);
    return done;
}

int main(int count, char **arguments)
{
    const mote_host host = mote_host_defaults();
    mote_arena arena = {.host = &host};
    mote_request request;
    mote_error error = {0};
    mote_catch_signals();
    const bool done = mote_parse_arguments(&arena, count, arguments, &request, &error) &&
                      run(&request, &error) && mote_flush_output(&error);
    mote_arena_free(&arena);
    mote_progress_clear();
    if (done)
        return 0;
    fprintf(stderr, "motefx: %s\n", error.message);
    return error.kind == MOTE_ERROR_ARGUMENT ? STATUS_USAGE
           : mote_interrupted_status()       ? mote_interrupted_status()
                                             : STATUS_FAILED;
}
