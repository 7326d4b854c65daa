/* The progress bar, and stopping when asked to. */
#ifndef MOTE_CLI_PROGRESS_H
#define MOTE_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Until output is guarded, a signal ends the program at once, since there is nothing to tidy. */
void mote_catch_signals(void);
void mote_guard_output(void);
/* The shell's status for the signal that came; 0 if none has. */
int mote_interrupted_status(void);

/* A mote_host's progress callback. */
bool mote_progress_continues(void *user, const char *stage, float fraction);

/* And its warning callback. */
void mote_print_warning(void *user, const char *message);

/* These draw only on a terminal. */
void mote_progress_say(const char *words);
void mote_progress_frames(uint64_t done, uint64_t total, double started);
void mote_progress_clear(void);

/* On a clock that only goes forward. */
double mote_seconds(void);

#endif
