#define _GNU_SOURCE
#include "cli/window/speaker.h"

#include "base/error.h"
#include "cli/soundtrack.h"
#include "native/library.h"
#include "native/load.h"
#include <alsa/asoundlib.h>
#include <limits.h>
#include <math.h>

/* clang-format off */
#define ALSA_FUNCTIONS(F) \
    F(snd_lib_error_set_handler) F(snd_strerror) F(snd_pcm_open) F(snd_pcm_set_params) F(snd_pcm_close) \
    F(snd_pcm_writei) F(snd_pcm_delay) F(snd_pcm_drop) F(snd_pcm_prepare)
/* clang-format on */

/* Enough is queued to outlast a slow frame, so that no thread is needed. */
#define QUEUED_SECONDS 0.5
/* Further from the picture than this, the sound starts again from the right place. */
#define WIDEST_GAP 0.08
enum { FRAMES_AT_ONCE = 2048, CHANNELS = 2 };

struct mote_speaker {
    mote_arena arena; /* holds the samples */
    struct {
        ALSA_FUNCTIONS(MOTE_FUNCTION_POINTER)
    } alsa;
    char name[PATH_MAX];
    mote_sound sound;
    snd_pcm_t *device; /* NULL while there is nothing to play, or no way to */
    bool running;
    int64_t next; /* the frame to queue */
};

mote_speaker *mote_speaker_create(const mote_host *host, mote_error *error)
{
    mote_speaker *speaker = mote_alloc_zero(host, 1, sizeof *speaker, error);
    if (speaker)
        speaker->arena.host = host;
    return speaker;
}

static void fall_silent(mote_speaker *speaker)
{
    if (speaker->device)
        speaker->alsa.snd_pcm_close(speaker->device);
    speaker->device = NULL;
    speaker->running = false;
    mote_arena_free(&speaker->arena);
}

void mote_speaker_destroy(mote_speaker *speaker)
{
    if (speaker) {
        fall_silent(speaker);
        mote_free(speaker->arena.host, speaker);
    }
}

static void ignore_complaint(const char *file, int line, const char *function, int cause, const char *format,
                             ...)
{
    (void)file, (void)line, (void)function, (void)cause, (void)format;
}

static bool open_device(mote_speaker *s, mote_error *error)
{
    if (!mote_load_sound(&s->arena, s->name, &s->sound, error) ||
        !mote_open_library("libasound.so.2", "libasound2", ALSA_FUNCTIONS(MOTE_FUNCTION_NAME), &s->alsa,
                           error))
        return false;
    s->alsa.snd_lib_error_set_handler(ignore_complaint);
    int status = s->alsa.snd_pcm_open(&s->device, "default", SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
    if (status >= 0)
        status = s->alsa.snd_pcm_set_params(s->device, SND_PCM_FORMAT_FLOAT, SND_PCM_ACCESS_RW_INTERLEAVED,
                                            CHANNELS, s->sound.rate, true, (unsigned)(QUEUED_SECONDS * 1e6));
    return status >= 0 ||
           mote_fail(error, MOTE_ERROR_IO, "no sound device opens: %s", s->alsa.snd_strerror(status));
}

/* A device that takes all it is given, such as a file, reports no delay; it is only ever kept ahead. */
static bool is_in_step(mote_speaker *s, const mote_scene *scene, double time, int64_t *now)
{
    snd_pcm_sframes_t delay;
    if (!s->running || s->alsa.snd_pcm_delay(s->device, &delay) < 0)
        return false;
    const double heard = (double)(s->next - delay) / s->sound.rate;
    const double gap = scene->options.loop ? remainder(heard - time, scene->period) : heard - time;
    *now = llround((heard - gap) * s->sound.rate);
    return gap > -WIDEST_GAP && gap < WIDEST_GAP + (delay ? 0 : 2 * QUEUED_SECONDS);
}

static void queue_sound(mote_speaker *s, const mote_scene *scene, double time)
{
    int64_t now;
    if (!is_in_step(s, scene, time, &now)) {
        s->alsa.snd_pcm_drop(s->device);
        s->alsa.snd_pcm_prepare(s->device);
        s->next = now = llround(time * s->sound.rate);
    }
    s->running = true;
    float samples[FRAMES_AT_ONCE * CHANNELS];
    for (snd_pcm_sframes_t taken = 1;
         taken > 0 && (double)(s->next - now) < 1.2 * QUEUED_SECONDS * s->sound.rate;) {
        mote_soundtrack_read(scene, &s->sound, s->next, FRAMES_AT_ONCE, samples);
        taken = s->alsa.snd_pcm_writei(s->device, samples, FRAMES_AT_ONCE);
        s->next += MOTE_MAX(taken, 0);
    }
}

void mote_speaker_follow(mote_speaker *s, mote_player *player, bool audible)
{
    const mote_scene *scene = player->scene;
    if (strncmp(s->name, scene->options.audio, sizeof s->name - 1) != 0) {
        mote_error error;
        fall_silent(s);
        if (mote_format(s->name, sizeof s->name, "%s", scene->options.audio) && !open_device(s, &error)) {
            fall_silent(s);
            mote_player_say(player, MOTE_TONE_BAD, MOTE_BAD_NEWS_SECONDS, "%s", error.message);
        }
    }
    if (s->device && audible && (scene->options.loop || player->time < scene->period)) {
        queue_sound(s, scene, player->time);
    } else if (s->running) {
        s->alsa.snd_pcm_drop(s->device);
        s->running = false;
    }
}
