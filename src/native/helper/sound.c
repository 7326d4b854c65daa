/* A sound to stereo floats at 48 kHz. */
#include "sound/sound.h"
#include "native/helper/job.h"

/* Playlists are left out, since they could name other files or the network. */
#define CONTAINERS "wav,w64,aiff,caf,flac,mp3,aac,ogg,mov,matroska"

bool mote_decode_sound(mote_helper_job *job, mote_error *error)
{
    char longest[16];
    mote_format(longest, sizeof longest, "%d", MOTE_LONGEST_SOUND + 1);
    const char *const arguments[] = {"ffmpeg",   "-nostdin", "-format_whitelist",
                                     CONTAINERS, "-i",       MOTE_HELPER_INPUT_URL,
                                     "-map",     "0:a:0",    "-t",
                                     longest,    "-ac",      "2",
                                     "-ar",      "48000",    "-f",
                                     "f32le",    "pipe:1",   NULL};
    return mote_helper_run_ffmpeg(
        job, arguments, "sound",
        "it has no sound that can be read; use WAV, AIFF, FLAC, MP3, M4A, Ogg or a video with sound", error);
}
