/* Playing a scene in a window. */
#ifndef MOTE_CLI_WINDOW_WINDOW_H
#define MOTE_CLI_WINDOW_WINDOW_H

#include "cli/arguments.h"

/* Returns when the window is closed. */
bool mote_run_window(const mote_script *script, const mote_request *request, mote_error *error);

#endif
