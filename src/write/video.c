#define _GNU_SOURCE
#include "write/video.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "write/encoders.h"
#include "write/ffmpeg.h"
#include "write/pixels.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROWS_A_TASK = 32, FASTEST_GIF = 50, LONGEST_SIDE = 16384, MOST_WORDS = 128 };

struct mote_video {
    const mote_host *host;
    const mote_pixel_kernels *kernels;
    mote_ffmpeg *ffmpeg;
    mote_frames_desc desc;
    const mote_destination *destination;
    size_t width, height; /* as encoded */
    const char *pixel_format;
    size_t frame_size;
    mote_range_task *convert;
    bool keeps_alpha;
    uint64_t offered, stride; /* one frame in every `stride` is kept */
    uint8_t *scratch;         /* two rows a worker */
    const uint8_t *rgba;
    uint8_t *out;
};

static const uint8_t *source_row(const mote_video *video, size_t y)
{
    return video->rgba + MOTE_MIN(y, video->desc.height - 1) * 4 * video->desc.width;
}

static size_t half_up(size_t length)
{
    return (length + 1) / 2;
}

/* Plain rounding to 8-bit YUV puts rings of false colour in a dark glow. A 2x2 Bayer pattern hides them and
 * survives x264, but VP9 turns it into blotches. */
static mote_rounding rounding_for(const mote_video *video, size_t row)
{
    if (video->desc.output.kind != MOTE_OUTPUT_MP4)
        return (mote_rounding){0.5f, 0.5f};
    return row % 2 ? (mote_rounding){0.875f, 0.375f} : (mote_rounding){0.125f, 0.625f};
}

static void convert_to_420(void *context, size_t begin, size_t end, uint32_t worker)
{
    const mote_video *video = context;
    const size_t width = video->desc.width, chroma_size = half_up(width) * half_up(video->height);
    uint8_t *u = video->out + video->width * video->height, *v = u + chroma_size, *alpha = v + chroma_size;
    for (size_t top = begin; top < end; top += 2) {
        const uint8_t *rows[2] = {source_row(video, top), source_row(video, top + 1)};
        for (size_t k = 0; k < 2; k++) {
            if (video->desc.transparent && !video->keeps_alpha) {
                uint8_t *flat = video->scratch + (2 * worker + k) * 4 * width;
                video->kernels->on_black(rows[k], width, flat);
                rows[k] = flat;
            }
            if (top + k == end)
                break;
            uint8_t *luma = video->out + (top + k) * video->width;
            video->kernels->luma(rows[k], width, rounding_for(video, top + k), luma);
            luma[video->width - 1] = luma[width - 1];
            if (video->keeps_alpha)
                video->kernels->alpha(rows[k], width, alpha + (top + k) * width);
        }
        const size_t at = top / 2 * half_up(width);
        video->kernels->chroma(rows[0], rows[1], width, rounding_for(video, top / 2), video->keeps_alpha,
                               u + at, v + at);
    }
}

static void convert_to_444(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_video *video = context;
    const size_t count = (end - begin) * video->width, plane = video->width * video->height;
    uint16_t *out = (uint16_t *)video->out + begin * video->width;
    video->kernels->yuv10(source_row(video, begin), count, plane, out);
    if (video->keeps_alpha)
        video->kernels->alpha10(source_row(video, begin), count, out + 3 * plane);
}

static void copy_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_video *video = context;
    const size_t size = 4 * video->width * (end - begin);
    memcpy(video->out + 4 * video->width * begin, source_row(video, begin), size);
}

static bool takes_rgb(mote_output_kind kind)
{
    return kind == MOTE_OUTPUT_GIF || kind == MOTE_OUTPUT_WEBP || kind == MOTE_OUTPUT_APNG;
}

static void choose_layout(mote_video *video)
{
    const mote_output_kind kind = video->desc.output.kind;
    const bool even = kind == MOTE_OUTPUT_MP4; /* H.264 has no odd sizes in 4:2:0, which players need. */
    video->width = even ? 2 * half_up(video->desc.width) : video->desc.width;
    video->height = even ? 2 * half_up(video->desc.height) : video->desc.height;
    video->keeps_alpha = video->desc.transparent && kind != MOTE_OUTPUT_MP4;
    video->stride = kind == MOTE_OUTPUT_GIF ? (uint64_t)ceil(video->desc.fps / FASTEST_GIF) : 1;
    const size_t pixels = video->width * video->height;
    if (takes_rgb(kind)) {
        video->pixel_format = video->keeps_alpha ? "rgba" : "rgb0";
        video->frame_size = 4 * pixels;
        video->convert = copy_rows;
    } else if (kind == MOTE_OUTPUT_MOV) {
        video->pixel_format = video->keeps_alpha ? "yuva444p10le" : "yuv444p10le";
        video->frame_size = (video->keeps_alpha ? 8 : 6) * pixels;
        video->convert = convert_to_444;
    } else {
        video->pixel_format = video->keeps_alpha ? "yuva420p" : "yuv420p";
        video->frame_size =
            (video->keeps_alpha ? 2 : 1) * pixels + 2 * half_up(video->width) * half_up(video->height);
        video->convert = convert_to_420;
    }
}

/* The rate as the simplest fraction that gives it, such as 30000/1001. */
static unsigned denominator_of(double rate)
{
    unsigned denominator = 1;
    while (denominator < 100000 && fabs(rate * denominator - round(rate * denominator)) > 1e-7)
        denominator++;
    return denominator;
}

/* ffmpeg inherits the file. Returns its descriptor, or -1. */
static int share_sound(const mote_video *video, char *options, size_t size, mote_error *error)
{
    const mote_sound *sound = video->desc.sound;
    const int own = memfd_create("motefx-sound", MFD_CLOEXEC),
              shared = own < 0 ? -1 : fcntl(own, F_DUPFD, STDERR_FILENO + 1);
    if (shared < 0)
        mote_error_set(error, MOTE_ERROR_IO, "no room for the sound: %s", strerror(errno));
    close(own);
    mote_format(options, size, "-stream_loop -1 -t %g -f f32le -ar %u -ac %u -i file:/proc/self/fd/%d",
                video->desc.seconds, sound->rate, sound->channels, shared);
    if (shared < 0 || mote_write_all(video->host, shared, "the sound", sound->samples,
                                     sound->frame_count * sound->channels * sizeof(float), error))
        return shared;
    close(shared);
    return -1;
}

static mote_ffmpeg *start_ffmpeg(const mote_video *video, mote_arena *arena,
                                 const mote_destination *destination, mote_error *error)
{
    /* Said of the input too, so that no version of ffmpeg sees a reason to convert. */
    const char *tags =
        takes_rgb(video->desc.output.kind)
            ? ""
            : "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
    const bool seekable = destination->temporary[0];
    const double rate = video->desc.fps / (double)video->stride;
    const unsigned denominator = denominator_of(rate);
    char line[1400], encoder[700], sound[160] = "", url[PATH_MAX + 8];
    const int sound_file = video->desc.sound ? share_sound(video, sound, sizeof sound, error) : -1;
    if (video->desc.sound && sound_file < 0)
        return NULL;
    mote_encoder_options(&video->desc, video->keeps_alpha, seekable, encoder, sizeof encoder);
    mote_format(
        line, sizeof line,
        "ffmpeg -nostdin -v error -xerror -y -probesize 32 -f rawvideo -pixel_format %s -video_size %zux%zu "
        "-framerate %u/%u %s -i pipe:0 %s %s %s",
        video->pixel_format, video->width, video->height, (unsigned)round(rate * denominator), denominator,
        tags, sound, encoder, tags);
    /* The only word with a user's text in it; the prefix keeps it a file name. */
    mote_format(url, sizeof url, "%s%s", seekable ? "file:" : "pipe:1", destination->temporary);

    char *words[MOST_WORDS] = {0}, *rest = NULL;
    size_t count = 0;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    words[count] = url;
    mote_ffmpeg *ffmpeg = mote_ffmpeg_start(arena, words, video->frame_size, destination, error);
    if (sound_file >= 0)
        close(sound_file);
    return ffmpeg;
}

static bool check_limits(const mote_frames_desc *desc, mote_error *error)
{
    if (!(desc->fps >= 0.01 && desc->fps <= 1000))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s: a video has 0.01 to 1000 frames a second, not %g",
                         desc->output.path, desc->fps);
    if (desc->width > LONGEST_SIDE || desc->height > LONGEST_SIDE)
        return mote_fail(error, MOTE_ERROR_LIMIT, "%s: a video's sides are at most %d pixels, not %ux%u",
                         desc->output.path, LONGEST_SIDE, desc->width, desc->height);
    return true;
}

mote_video *mote_video_start(mote_arena *arena, const mote_frames_desc *desc,
                             const mote_destination *destination, mote_error *error)
{
    const mote_host *host = arena->host;
    if (!check_limits(desc, error))
        return NULL;
    mote_video *video = mote_arena_alloc(arena, 1, sizeof *video, error);
    uint8_t *scratch = mote_arena_alloc(arena, 2 * host->jobs.workers, 4 * desc->width, error);
    if (!video || !scratch)
        return NULL;
    *video = (mote_video){.host = host,
                          .kernels = MOTE_PICK_KERNEL(host, mote_pixels),
                          .desc = *desc,
                          .destination = destination,
                          .scratch = scratch};
    choose_layout(video);
    video->ffmpeg = start_ffmpeg(video, arena, destination, error);
    return video->ffmpeg ? video : NULL;
}

bool mote_video_write(mote_video *video, const uint8_t *rgba, mote_error *error)
{
    if (video->offered++ % video->stride)
        return true;
    video->rgba = rgba;
    video->out = mote_ffmpeg_reserve(video->ffmpeg, error);
    if (!video->out)
        return false;
    mote_parallel_for(video->host, video->height, ROWS_A_TASK, video->convert, video);
    mote_ffmpeg_send(video->ffmpeg);
    return true;
}

bool mote_video_finish(mote_video *video, mote_error *error)
{
    const mote_frames_desc *desc = &video->desc;
    struct stat file;
    if (!mote_ffmpeg_finish(video->ffmpeg, error))
        return false;
    if (!desc->most_bytes || stat(video->destination->temporary, &file) != 0 ||
        ((uint64_t)file.st_size >= desc->least_bytes && (uint64_t)file.st_size <= desc->most_bytes))
        return true;
    if (desc->bytes)
        *desc->bytes = (uint64_t)file.st_size;
    return mote_fail(error, MOTE_ERROR_LIMIT, "%s came to %llu bytes", desc->output.path,
                     (unsigned long long)file.st_size);
}

void mote_video_stop(mote_video *video)
{
    mote_ffmpeg_stop(video->ffmpeg);
}
