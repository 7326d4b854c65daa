/* A contact sheet: frames from all through a shot, in a grid, each with its time and what is happening. */
#ifndef MOTE_CLI_SHEET_H
#define MOTE_CLI_SHEET_H

#include "cli/renderer.h"

/* The same request, at the size of one frame of the sheet. */
mote_request mote_sheet_cell(const mote_request *request);

/* `renderer` was opened for that cell. */
bool mote_write_sheet(const mote_scene *scene, const mote_request *request, mote_renderer *renderer,
                      mote_error *error);

#endif
