/* The commands. Each reports failure in `error`, and main prints it. */
#ifndef MOTE_CLI_COMMANDS_H
#define MOTE_CLI_COMMANDS_H

#include "cli/arguments.h"
#include <motefx/scene.h>

typedef bool mote_command_run(const mote_host *host, const mote_request *request, mote_error *error);

typedef struct mote_command {
    const char *name, *operands, *help;
    int fewest, most;
    mote_command_run *run;
} mote_command;

/* Ends with a row of NULL. Any other effect's name is a command too, like morph. */
extern const mote_command mote_commands[];

mote_command_run mote_run_animation, mote_run_bench, mote_run_info, mote_run_sample, mote_run_pair,
    mote_run_options, mote_run_reference;

/* request.c: plays a scene that was given to morph, and morphs shapes that were given to play. */
bool mote_request_match_command(mote_request *request, mote_error *error);
/* The script that a request means: its scene file or shapes, and then its flags. */
mote_script *mote_request_script(const mote_host *host, const mote_request *request, mote_error *error);
/* The same, before its effects are loaded. */
mote_script *mote_request_options(const mote_host *host, const mote_request *request, mote_error *error);
/* Prepares it, within this machine's free memory and, if not 0, the card's. */
mote_scene *mote_request_scene(const mote_script *script, const mote_request *request,
                               uint64_t graphics_memory, mote_error *error);

bool mote_request_fits(uint64_t count, uint64_t bytes_each, mote_error *error);

/* In any letter case; `extension` has its dot. */
bool mote_has_extension(const char *path, const char *extension);

/* help.c */
void mote_print_help(void);

/* Whether everything printed reached standard output. */
bool mote_flush_output(mote_error *error);

#endif
