/* Plays the scene's sound in step with the window's clock, through ALSA, which PipeWire and PulseAudio serve.
 */
#ifndef MOTE_CLI_WINDOW_SPEAKER_H
#define MOTE_CLI_WINDOW_SPEAKER_H

#include "cli/window/player.h"

typedef struct mote_speaker mote_speaker;

mote_speaker *mote_speaker_create(const mote_host *host, mote_error *error);
void mote_speaker_destroy(mote_speaker *speaker);

/* Call at every turn of the loop. Whatever goes wrong is said in the window, once, and the scene plays on. */
void mote_speaker_follow(mote_speaker *speaker, mote_player *player, bool audible);

#endif
