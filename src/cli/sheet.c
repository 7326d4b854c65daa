#include "cli/sheet.h"

#include "base/error.h"
#include "cli/window/lettering.h"
#include "moment/moment.h"
#include "write/frames.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CELLS = 24, GAP = 8, CAPTION_HEIGHT = 24, LONGEST_CAPTION = 160, CHECKER_SIDE = 8, SHRINKING = 4 };

typedef struct sheet {
    uint32_t columns, cell_width, cell_height, width, height;
    uint8_t *rgba;
} sheet;

/* A quarter of the size, but large enough to read and never enlarged. */
mote_request mote_sheet_cell(const mote_request *request)
{
    mote_request cell = *request;
    const double share = MOTE_CLAMP(270.0 / MOTE_MIN(request->width, request->height), 1.0 / SHRINKING, 1);
    cell.width = (uint32_t)ceil(request->width * share);
    cell.height = (uint32_t)ceil(request->height * share);
    return cell;
}

/* Each is a frame of the video. A one-shot's last frame is shown, and a loop's is its first. */
static uint64_t frame_of(const mote_scene *scene, const mote_request *request, uint32_t cell)
{
    const double end =
        request->end_frame ? (double)request->end_frame : fmax(round(scene->period * request->fps), 1);
    const double span = fmax(end - (double)request->first_frame - !scene->options.loop, 0);
    return request->first_frame + (uint64_t)(span * cell / (CELLS - !scene->options.loop));
}

static void write_caption(const mote_scene *scene, uint64_t frame, double time, char *out)
{
    size_t length = (size_t)snprintf(out, LONGEST_CAPTION, "%.2f s   #%llu", time, (unsigned long long)frame);
    if (mote_node_text(&scene->script->root, MOTE_OPTION_bpm))
        length += (size_t)snprintf(out + length, LONGEST_CAPTION - length, "   %.1fb",
                                   time * scene->options.bpm / 60);
    const size_t before_effects = length;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++) {
        mote_moment moment;
        mote_moment_at(scene, body, body->placements, time, &moment);
        const char *slash = strrchr(moment.effect->name, '/'),
                   *name = slash ? slash + 1 : moment.effect->name;
        if (moment.effect->id != MOTE_EFFECT_hold && !strstr(out + before_effects, name))
            length += mote_format(out + length, LONGEST_CAPTION - length, "   %s", name);
    }
}

static uint8_t *pixel_of(const sheet *s, uint32_t cell, uint32_t x, uint32_t y)
{
    const size_t left = GAP + cell % s->columns * (s->cell_width + GAP);
    const size_t top = GAP + cell / s->columns * (s->cell_height + CAPTION_HEIGHT + GAP);
    return s->rgba + 4 * ((top + y) * s->width + left + x);
}

static uint8_t over(unsigned top, unsigned under, unsigned alpha)
{
    return (uint8_t)((top * alpha + under * (255 - alpha) + 127) / 255);
}

/* What is transparent shows a chequerboard. */
static void paste_frame(const sheet *s, uint32_t cell, const uint8_t *rgba)
{
    for (uint32_t y = 0; y < s->cell_height; y++)
        for (uint32_t x = 0; x < s->cell_width; x++, rgba += 4)
            for (int k = 0; k < 3; k++)
                pixel_of(s, cell, x, y)[k] =
                    over(rgba[k], (x / CHECKER_SIDE + y / CHECKER_SIDE) % 2 ? 88 : 112, rgba[3]);
}

static void paste_caption(const sheet *s, uint32_t cell, const mote_label *label)
{
    for (uint32_t y = 0; y < (uint32_t)MOTE_MIN(label->height, CAPTION_HEIGHT - 3); y++)
        for (uint32_t x = 0; x < MOTE_MIN((uint32_t)label->width, s->cell_width); x++) {
            uint8_t *pixel = pixel_of(s, cell, x, s->cell_height + 3 + y);
            memset(pixel, over(225, *pixel, label->coverage[y * label->width + x]), 3);
        }
}

static bool draw_sheet(mote_arena *arena, const mote_scene *scene, const mote_request *request,
                       mote_renderer *renderer, const sheet *s, mote_error *error)
{
    char captions[CELLS][LONGEST_CAPTION];
    mote_label labels[CELLS];
    memset(s->rgba, 40, (size_t)4 * s->width * s->height);
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        const uint64_t frame = frame_of(scene, request, cell);
        write_caption(scene, frame, (double)frame / request->fps, captions[cell]);
        labels[cell] = (mote_label){.text = captions[cell], .size = 14};
        mote_renderer_queue(renderer, (double)frame / request->fps);
        const uint8_t *rgba = mote_renderer_take(renderer, scene, error);
        if (!rgba || !mote_progress(renderer->host, "drawing", (float)cell / CELLS, error))
            return false;
        paste_frame(s, cell, rgba);
    }
    if (!mote_letter(arena, labels, CELLS, error))
        return false;
    for (uint32_t cell = 0; cell < CELLS; cell++)
        paste_caption(s, cell, &labels[cell]);
    return true;
}

bool mote_write_sheet(const mote_scene *scene, const mote_request *request, mote_renderer *renderer,
                      mote_error *error)
{
    sheet s = {.cell_width = renderer->view.width, .cell_height = renderer->view.height};
    s.columns = s.cell_width > 1.2 * s.cell_height ? 4 : s.cell_height > 1.2 * s.cell_width ? 8 : 6;
    s.width = GAP + s.columns * (s.cell_width + GAP);
    s.height = GAP + CELLS / s.columns * (s.cell_height + CAPTION_HEIGHT + GAP);
    mote_arena arena = {.host = &scene->host};
    s.rgba = mote_arena_alloc(&arena, (size_t)s.width * s.height, 4, error);
    const mote_frames_desc desc = {.output = request->output, .width = s.width, .height = s.height};
    mote_frames *file = s.rgba && draw_sheet(&arena, scene, request, renderer, &s, error)
                            ? mote_frames_open(&scene->host, &desc, error)
                            : NULL;
    const bool written = file && mote_frames_write(file, 0, s.rgba, error);
    if (!written)
        mote_frames_abort(file);
    mote_arena_free(&arena);
    return written && mote_frames_finish(file, error);
}
