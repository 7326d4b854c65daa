#include "cli/deep.h"

#include "base/error.h"
#include "plan/scene.h"
#include "write/exr.h"
#include "write/png.h"
#include <motefx/cpu.h>

struct mote_deep_writer {
    mote_arena arena;
    const mote_scene *scene;
    mote_cpu *cpu;
    mote_view view;
    mote_deep_pixels pixels;
    mote_png *png;
    uint8_t *samples; /* as a PNG stores them */
};

static bool add_plane(mote_deep_writer *writer, bool wanted, size_t floats, float **out, mote_error *error)
{
    return !wanted ||
           (*out = mote_arena_alloc(&writer->arena, (size_t)writer->view.width * writer->view.height,
                                    floats * sizeof **out, error));
}

mote_deep_writer *mote_deep_writer_create(const mote_scene *scene, const mote_request *request,
                                          mote_error *error)
{
    mote_deep_writer *w = mote_alloc(&scene->host, 1, sizeof *w, error);
    if (!w)
        return NULL;
    *w = (mote_deep_writer){.arena.host = &scene->host,
                            .scene = scene,
                            .view = {.width = request->width, .height = request->height},
                            .pixels.frame_seconds = 1 / request->fps};
    const bool is_png = request->output.kind == MOTE_OUTPUT_PNG;
    if ((w->cpu = mote_cpu_create(&scene->host, error)) &&
        add_plane(w, true, 4, is_png ? &w->pixels.display : &w->pixels.linear, error) &&
        add_plane(w, request->passes >> MOTE_PASS_OF_DEPTH & 1, 1, &w->pixels.depth, error) &&
        add_plane(w, request->passes >> MOTE_PASS_OF_MOTION & 1, 2, &w->pixels.motion, error) &&
        add_plane(w, request->passes >> MOTE_PASS_OF_SHADOW & 1, 1, &w->pixels.shadow, error) &&
        (!is_png ||
         ((w->png = mote_png_create(&w->arena, request->width, request->height,
                                    !scene->options.background.count, 16, error)) &&
          (w->samples = mote_arena_alloc(&w->arena, (size_t)request->width * request->height, 8, error)))))
        return w;
    mote_deep_writer_destroy(w);
    return NULL;
}

void mote_deep_writer_destroy(mote_deep_writer *writer)
{
    if (writer) {
        mote_cpu_destroy(writer->cpu);
        mote_arena_free(&writer->arena);
        mote_free(&writer->scene->host, writer);
    }
}

static bool write_png(const mote_deep_writer *writer, const char *label, const char *path, mote_error *error)
{
    const size_t channels = writer->scene->options.background.count ? 3 : 4;
    uint8_t *out = writer->samples;
    for (size_t i = 0; i < (size_t)writer->view.width * writer->view.height; i++)
        for (size_t k = 0; k < channels; k++) {
            const unsigned level = (unsigned)(writer->pixels.display[4 * i + k] * 65535 + 0.5f);
            *out++ = (uint8_t)(level >> 8);
            *out++ = (uint8_t)level;
        }
    mote_destination file = {0};
    const bool done = mote_destination_open(&file, writer->arena.host, path, error) &&
                      mote_png_write(writer->png, writer->samples, label, &file, error) &&
                      mote_destination_commit(&file, error);
    mote_destination_discard(&file);
    return done;
}

static bool write_exr(const mote_deep_writer *writer, const char *label, const char *path, mote_error *error)
{
    const mote_deep_pixels *p = &writer->pixels;
    mote_exr_channel channels[8] = {{"A", p->linear + 3, 4, false},
                                    {"B", p->linear + 2, 4, false},
                                    {"G", p->linear + 1, 4, false},
                                    {"R", p->linear, 4, false}};
    mote_exr_desc desc = {writer->view.width, writer->view.height, channels, 4, label};
    if (p->depth)
        channels[desc.channel_count++] = (mote_exr_channel){"Z", p->depth, 1, true};
    for (int k = 0; k < 2 && p->motion; k++)
        channels[desc.channel_count++] =
            (mote_exr_channel){k ? "forward.v" : "forward.u", p->motion + k, 2, false};
    if (p->shadow)
        channels[desc.channel_count++] = (mote_exr_channel){"shadow.A", p->shadow, 1, false};
    mote_file *file = mote_file_open(writer->arena.host, path, error);
    return mote_file_finish(file, file && mote_exr_write(writer->arena.host, &desc, file, error), error);
}

bool mote_deep_write(mote_deep_writer *writer, double time, const char *label, const char *path,
                     mote_error *error)
{
    writer->view.time = time;
    return mote_cpu_draw_deep(writer->cpu, writer->scene, &writer->view, &writer->pixels, error) &&
           mote_progress(writer->arena.host, "drawing", 0, error) &&
           (writer->png ? write_png : write_exr)(writer, label, path, error);
}
