/* A sound file's samples, decoded by the ffmpeg program, which video needs anyway. */
#define _GNU_SOURCE
#include "sound/sound.h"
#include "base/error.h"
#include "native/load.h"
#include "native/load/child.h"
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNELS = 2, RATE = 48000, CANNOT_RUN = 127 };

/* Playlists are left out, since they could name other files or the network. */
#define CONTAINERS "wav,w64,aiff,caf,flac,mp3,aac,ogg,mov,matroska"

static bool decode(const void *path, FILE *out, mote_error *error)
{
    char *url, longest[16];
    mote_format(longest, sizeof longest, "%d", MOTE_LONGEST_SOUND + 1);
    const pid_t child = asprintf(&url, "file:%s", (const char *)path) > 0 ? fork() : -1;
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(fileno(out), STDOUT_FILENO);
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

static bool read_sound(mote_files *files, const char *path, mote_sound *out, mote_error *error)
{
    mote_bytes file, decoded;
    if (!mote_files_open(files, path, &file, error))
        return false;
    mote_child_desc desc = mote_child_defaults(8 * file.size);
    desc.name = "ffmpeg";
    desc.work = decode;
    desc.context = path;
    if (!mote_run_child(files, &desc, &decoded, error))
        return false;
    const size_t frames = decoded.size / (CHANNELS * sizeof(float));
    if (!frames || frames / RATE >= MOTE_LONGEST_SOUND)
        return mote_fail(error, frames ? MOTE_ERROR_LIMIT : MOTE_ERROR_FORMAT,
                         frames ? "a sound must be shorter than an hour" : "its sound is empty");
    float *samples = mote_arena_alloc(files->arena, frames, CHANNELS * sizeof(float), error);
    if (samples)
        *out = (mote_sound){memcpy(samples, decoded.data, frames * CHANNELS * sizeof(float)), frames,
                            CHANNELS, RATE};
    return samples;
}

bool mote_load_sound(mote_arena *arena, const char *path, mote_sound *out, mote_error *error)
{
    mote_files files = {.arena = arena};
    const bool done = read_sound(&files, path, out, error);
    mote_files_close(&files);
    return done || mote_fail_in(error, "%s", path);
}
