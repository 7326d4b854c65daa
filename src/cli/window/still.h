/* Saving what the window shows. */
#ifndef MOTE_CLI_WINDOW_STILL_H
#define MOTE_CLI_WINDOW_STILL_H

#include <motefx/cpu.h>

enum { MOTE_STILL_NAME_SIZE = 32 };

/* To the first of motefx-0001.png, motefx-0002.png, ... that is not yet in the current folder. */
bool mote_save_still(const mote_scene *scene, const mote_view *view, char name[MOTE_STILL_NAME_SIZE],
                     mote_error *error);

#endif
