/* A sound to stereo floats at 48 kHz. */
#define _GNU_SOURCE
#include "sound/sound.h"
#include "native/helper/job.h"
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

/* Playlists are left out, since they could name other files or the network. */
#define CONTAINERS "wav,w64,aiff,caf,flac,mp3,aac,ogg,mov,matroska"

bool mote_decode_sound(mote_helper_job *job, mote_error *error)
{
    char url[32], longest[16];
    mote_format(longest, sizeof longest, "%d", MOTE_LONGEST_SOUND + 1);
    mote_format(url, sizeof url, "file:/proc/self/fd/%d", MOTE_HELPER_INPUT);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(MOTE_HELPER_REPORT);
        dup2(fileno(job->out), STDOUT_FILENO);
        execlp("ffmpeg", "ffmpeg", "-nostdin", "-format_whitelist", CONTAINERS, "-i", url, "-map", "0:a:0",
               "-t", longest, "-ac", "2", "-ar", "48000", "-f", "f32le", "pipe:1", (char *)NULL);
        _exit(CANNOT_RUN);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 ||
        (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_RUN))
        return mote_fail(error, MOTE_ERROR_IO,
                         "sound needs the ffmpeg program, which did not start; install it");
    return !status ||
           mote_fail(
               error, MOTE_ERROR_FORMAT,
               "it has no sound that can be read; use WAV, AIFF, FLAC, MP3, M4A, Ogg or a video with sound");
}
