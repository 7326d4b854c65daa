/* Covers a stencil with triangles: large squares inside, and marching squares along the outline. */
#include "read/picture.h"

#include "read/card.h"
#include "read/reader.h"
#include <string.h>

enum { MOST_PIXELS = 2048, MOST_TRIANGLES = 1 << 22, LARGEST_SQUARE = 64, WALL_TRIANGLES = 1 << 18 };

/* In the stencil's pixels, with y down. Whole numbers are the centres of pixels. */
typedef struct point {
    float x, y;
} point;

typedef struct tracing {
    const mote_image *stencil;
    float scale[2];   /* from its pixels to the picture's */
    float half_depth; /* in the picture's pixels */
    uint32_t wall_rows;
    float *positions, *uvs; /* NULL while counting */
    size_t vertex_count, wall_count;
} tracing;

static void add_vertex(tracing *t, point p, float z)
{
    if (t->positions) {
        float *position = t->positions + 3 * t->vertex_count;
        position[0] = (p.x - 0.5f) * t->scale[0];
        position[1] = ((float)t->stencil->height - 1.5f - p.y) * t->scale[1];
        position[2] = z;
    }
    if (t->uvs) {
        t->uvs[2 * t->vertex_count] = (p.x + 0.5f) / (float)t->stencil->width;
        t->uvs[2 * t->vertex_count + 1] = (p.y + 0.5f) / (float)t->stencil->height;
    }
    t->vertex_count++;
}

/* A convex outline, anticlockwise as the picture is seen, on the front and any back. */
static void add_faces(tracing *t, const point *outline, int count)
{
    for (int back = 0; back <= (t->half_depth > 0); back++)
        for (int i = 1; i + 1 < count; i++) {
            const float z = back ? -t->half_depth : t->half_depth;
            add_vertex(t, outline[0], z);
            add_vertex(t, outline[i + back], z);
            add_vertex(t, outline[i + 1 - back], z);
        }
}

/* In rows, since slivers are hard to cover evenly. */
static void add_wall(tracing *t, point from, point to)
{
    t->wall_count++;
    for (uint32_t row = 0; row < t->wall_rows; row++) {
        const float near = t->half_depth * (1 - 2 * (float)row / (float)t->wall_rows);
        const float far = t->half_depth * (1 - 2 * (float)(row + 1) / (float)t->wall_rows);
        for (int i = 0; i < 6; i++)
            add_vertex(t, i == 2 || i >= 4 ? to : from, i == 1 || i == 2 || i == 4 ? far : near);
    }
}

static inline int cover_at(const mote_image *stencil, uint32_t x, uint32_t y)
{
    return stencil->pixels[4 * ((size_t)y * stencil->width + x) + 3];
}

static const uint8_t corner_x[] = {0, 0, 1, 1}, corner_y[] = {0, 1, 1, 0};

static void trace_cell(tracing *t, uint32_t x, uint32_t y)
{
    point outline[6];
    bool leaves[6];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        const int j = (i + 1) % 4;
        const int here = cover_at(t->stencil, x + corner_x[i], y + corner_y[i]);
        const int next = cover_at(t->stencil, x + corner_x[j], y + corner_y[j]);
        const point corner = {(float)(x + corner_x[i]), (float)(y + corner_y[i])};
        const bool inside = here >= MOTE_STENCIL_INSIDE;
        if (inside) {
            leaves[count] = false;
            outline[count++] = corner;
        }
        if (inside != (next >= MOTE_STENCIL_INSIDE)) {
            const float along = (MOTE_STENCIL_INSIDE - 0.5f - (float)here) / (float)(next - here);
            leaves[count] = inside;
            outline[count++] = (point){corner.x + along * (float)(corner_x[j] - corner_x[i]),
                                       corner.y + along * (float)(corner_y[j] - corner_y[i])};
        }
    }
    add_faces(t, outline, count);
    for (int i = 0; i < count; i++)
        if (leaves[i])
            add_wall(t, outline[i], outline[(i + 1) % count]);
}

static void trace_square(tracing *t, uint32_t x, uint32_t y, uint32_t size)
{
    if (x + 1 >= t->stencil->width || y + 1 >= t->stencil->height)
        return;
    /* The empty border keeps a square that is cut short from counting as full. */
    const uint32_t right = MOTE_MIN(x + size, t->stencil->width - 1),
                   bottom = MOTE_MIN(y + size, t->stencil->height - 1);
    int any = 0, all = MOTE_STENCIL_INSIDE;
    for (uint32_t j = y; j <= bottom && (all || !(any & MOTE_STENCIL_INSIDE)); j++)
        for (uint32_t i = x; i <= right; i++) {
            any |= cover_at(t->stencil, i, j);
            all &= cover_at(t->stencil, i, j);
        }
    if (!(any & MOTE_STENCIL_INSIDE))
        return;
    if (all) {
        point outline[4];
        for (int i = 0; i < 4; i++)
            outline[i] = (point){(float)(x + size * corner_x[i]), (float)(y + size * corner_y[i])};
        add_faces(t, outline, 4);
    } else if (size == 1) {
        trace_cell(t, x, y);
    } else {
        for (int i = 0; i < 4; i++)
            trace_square(t, x + size / 2 * corner_x[i], y + size / 2 * corner_y[i], size / 2);
    }
}

static void trace(tracing *t)
{
    t->vertex_count = t->wall_count = 0;
    for (uint32_t y = 0; y < t->stencil->height; y += LARGEST_SQUARE)
        for (uint32_t x = 0; x < t->stencil->width; x += LARGEST_SQUARE)
            trace_square(t, x, y, LARGEST_SQUARE);
}

static bool add_texture(const mote_image *stencil, mote_shape *out, mote_error *error)
{
    const size_t count = (size_t)stencil->width * stencil->height;
    uint8_t *pixels = mote_arena_alloc(&out->arena, count, 4, error);
    mote_image *image = mote_arena_alloc(&out->arena, 1, sizeof *image, error);
    mote_part *part = mote_arena_alloc(&out->arena, 1, sizeof *part, error);
    if (!pixels || !image || !part)
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(pixels + 4 * i, &(uint32_t){mote_load_u32(stencil->pixels + 4 * i) | 0xff000000}, 4);
    *image = (mote_image){stencil->width, stencil->height, pixels};
    *part = (mote_part){.triangle_count = out->mesh.triangle_count,
                        .color = {1, 1, 1, 1},
                        .texture = {image, MOTE_WRAP_CLAMP, MOTE_WRAP_CLAMP}};
    out->mesh.parts = part;
    out->mesh.part_count = 1;
    return true;
}

static bool fill(tracing *t, bool colored, mote_shape *out, mote_error *error)
{
    if (t->half_depth > 0) {
        const float rows =
            MOTE_MIN(t->half_depth / t->scale[0] / 4, (float)WALL_TRIANGLES / 2 / (float)t->wall_count);
        t->wall_rows = 1 + (uint32_t)rows;
    }
    const size_t count = t->vertex_count + 6 * t->wall_count * t->wall_rows;
    t->positions = mote_arena_alloc(&out->arena, count, 3 * sizeof(float), error);
    t->uvs = colored ? mote_arena_alloc(&out->arena, count, 2 * sizeof(float), error) : NULL;
    if (!t->positions || (colored && !t->uvs))
        return false;
    trace(t);
    out->mesh = (mote_mesh){
        .vertex_count = count, .positions = t->positions, .uvs = t->uvs, .triangle_count = count / 3};
    return !colored || add_texture(t->stencil, out, error);
}

bool mote_picture_shape(const mote_image *image, mote_picture_kind kind, const mote_read_desc *desc,
                        mote_shape *out, mote_error *error)
{
    const float depth = desc->depth;
    if (!(depth >= 0 && depth <= 1000))
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "the depth must be from 0 to 1000");
    /* A dithered or noisy picture has too much outline, so it is taken more coarsely. */
    for (uint32_t most_pixels = MOST_PIXELS;; most_pixels /= 2) {
        mote_stencil stencil;
        if (!mote_stencil_cut(out->arena.host, image, kind, desc, most_pixels, &stencil, error))
            return false;
        tracing t = {.stencil = &stencil.image,
                     .scale = {(float)image->width / (float)(stencil.image.width - 2),
                               (float)image->height / (float)(stencil.image.height - 2)}};
        t.half_depth = depth / 2 * (float)stencil.longest_side * MOTE_MAX(t.scale[0], t.scale[1]);
        trace(&t);
        const bool fits = t.vertex_count / 3 + 2 * t.wall_count <= MOST_TRIANGLES;
        const bool done = fits && fill(&t, stencil.colored, out, error) &&
                          (!desc->keep_surface || depth > 0 || mote_keep_card(image, &stencil, out, error));
        mote_free(out->arena.host, stencil.image.pixels);
        if (!fits)
            continue;
        out->lone_tones = stencil.lone_tones;
        if (done && stencil.lost_paper)
            mote_read_warn(desc, "left out its plain background; cleanup=none keeps everything");
        if (done && (stencil.lone_tones & desc->background))
            mote_read_warn(desc,
                           "gave its %s ink a tone that shows on this background; cleanup=white leaves it",
                           desc->background == MOTE_TONE_DARK ? "black" : "white");
        return done;
    }
}
