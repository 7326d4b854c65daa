/* Times each kind of output on frames like motefx's own: fine moving particles over a dark glow.
 *
 *     bench_encode OUTPUT [FRAMES [WIDTH HEIGHT [transparent|opaque [DRAW_MS]]]]
 *
 * DRAW_MS is slept before each frame, as if spare cores were drawing it. The result goes to standard error.
 */
#define _GNU_SOURCE
#include "base/maths.h"
#include "base/memory.h"
#include "write/frames.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

/* Played to and fro, so that no frame is a cut. */
enum { PICTURES = 16, PARTICLES = 200000 };

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double processor_milliseconds(int who)
{
    struct rusage used;
    getrusage(who, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e3 +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e3;
}

static void add_light(uint8_t *pixel, const float color[4], float amount)
{
    for (int k = 0; k < 4; k++)
        pixel[k] = (uint8_t)((float)pixel[k] + (float)(255 - pixel[k]) * color[k] * amount + 0.5f);
}

static void draw(const mote_frames_desc *desc, float time, uint8_t *rgba)
{
    const size_t width = desc->width, height = desc->height;
    const float size = (float)MOTE_MIN(width, height), middle_x = (float)width / 2,
                middle_y = (float)height / 2;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            const float dx = ((float)x - middle_x) / size - time / 8, dy = ((float)y - middle_y) / size;
            uint8_t *pixel = rgba + 4 * (y * width + x);
            memcpy(pixel, (uint8_t[]){5, 6, 10, desc->transparent ? 0 : 255}, 4);
            add_light(pixel, (float[]){1, 0.55f, 0.35f, 1}, 0.2f * expf(-7 * (dx * dx + dy * dy)));
        }
    for (uint32_t i = 0; i < PARTICLES; i++) {
        const float radius = mote_unit_float(mote_hash(3 * i)), depth = mote_unit_float(mote_hash(3 * i + 1));
        const float angle =
            6.2832f * mote_unit_float(mote_hash(3 * i + 2)) + time * (1.2f - radius + depth / 4);
        const float x = middle_x + 0.48f * size * radius * cosf(angle);
        const float y = middle_y + 0.48f * size * radius * sinf(angle);
        const float color[4] = {1 - radius / 2, 0.6f, 0.2f + 0.8f * radius, 1};
        for (size_t row = (size_t)y; row < MOTE_MIN((size_t)y + 2, height); row++)
            for (size_t column = (size_t)x; column < MOTE_MIN((size_t)x + 2, width); column++)
                add_light(rgba + 4 * (row * width + column), color,
                          depth * (1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row)));
    }
}

static bool run(const mote_host *host, const mote_frames_desc *desc, long count, long draw_ms,
                mote_error *error)
{
    const size_t size = (size_t)4 * desc->width * desc->height;
    const long drawn = MOTE_MIN(count, PICTURES);
    uint8_t *pictures = mote_alloc(host, (size_t)drawn, size, error);
    if (!pictures)
        return false;
    for (long i = 0; i < drawn; i++)
        draw(desc, (float)i / 60, pictures + (size_t)i * size);

    const double start = milliseconds(), own_before = processor_milliseconds(RUSAGE_SELF);
    mote_frames *frames = mote_frames_open(host, desc, error);
    bool ok = frames;
    for (long i = 0; ok && i < count; i++) {
        if (draw_ms)
            nanosleep(&(struct timespec){draw_ms / 1000, draw_ms % 1000 * 1000000}, NULL);
        const long picture = PICTURES - 1 - labs(i % (2 * PICTURES - 2) - (PICTURES - 1));
        ok = mote_frames_write(frames, (uint64_t)i, pictures + (size_t)picture * size, error);
    }
    if (ok)
        ok = mote_frames_finish(frames, error);
    else
        mote_frames_abort(frames);
    const double each = (milliseconds() - start) / (double)count;
    if (ok)
        fprintf(stderr,
                "%s: %.2f ms a frame, %.0f a second; processor time %.2f ms here, %.2f ms in ffmpeg\n",
                desc->output.path, each, 1e3 / each,
                (processor_milliseconds(RUSAGE_SELF) - own_before) / (double)count,
                processor_milliseconds(RUSAGE_CHILDREN) / (double)count);
    mote_free(host, pictures);
    return ok;
}

static long number(int argc, char **argv, int index, long otherwise)
{
    return index < argc ? MOTE_MAX(strtol(argv[index], NULL, 10), 1) : otherwise;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: bench_encode OUTPUT [FRAMES [WIDTH HEIGHT [transparent|opaque [DRAW_MS]]]]\n", stderr);
        return 2;
    }
    mote_frames_desc desc = {.width = (uint32_t)number(argc, argv, 3, 1920),
                             .height = (uint32_t)number(argc, argv, 4, 1080),
                             .fps = 60,
                             .transparent = argc > 5 && !strcmp(argv[5], "transparent")};
    mote_error error;
    mote_host host = mote_host_defaults();
    mote_pool *pool = mote_pool_create(&host, 0, &error);
    if (pool)
        host.jobs = mote_pool_jobs(pool);
    const bool ok = pool && mote_output_parse(argv[1], &desc.output, &error) &&
                    mote_output_check(&desc.output, &error) &&
                    run(&host, &desc, number(argc, argv, 2, 120), number(argc, argv, 6, 0), &error);
    if (!ok)
        fprintf(stderr, "bench_encode: %s\n", error.message);
    mote_pool_destroy(pool);
    return !ok;
}
