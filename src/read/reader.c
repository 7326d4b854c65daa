#include "read/reader.h"

#include "base/parallel.h"
#include "read/subject.h"
#include "read/upright.h"
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { GRAIN = 1 << 18, POINTS_ON_LINES = 1 << 18 };

void mote_read_warn(const mote_read_desc *desc, const char *format, ...)
{
    if (!desc->warn)
        return;
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    mote_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    mote_error line;
    mote_error_set(&line, MOTE_OK, "%s", text);
    if (desc->name)
        mote_error_prefix(&line, "%s", desc->name);
    desc->warn(desc->warn_user, line.message);
}

void *mote_reader_keep(mote_reader *in, size_t count, size_t size)
{
    return mote_arena_alloc(in->kept, count, size, in->error);
}

void *mote_reader_scratch(mote_reader *in, size_t count, size_t size)
{
    return mote_arena_zero(&in->scratch, count, size, in->error);
}

bool mote_reader_allow(mote_reader *in, uint64_t count, const char *what)
{
    return count <= MOTE_MAX_ELEMENTS ||
           mote_fail(in->error, MOTE_ERROR_LIMIT, "it has more than %d %s", MOTE_MAX_ELEMENTS, what);
}

bool mote_reader_can_go_on(mote_reader *in)
{
    const bool waiting = in->error->kind == MOTE_ERROR_PENDING;
    in->pending |= waiting;
    return waiting;
}

bool mote_reader_can_lose_texture(mote_reader *in)
{
    const mote_error cause = *in->error;
    if (cause.kind == MOTE_ERROR_MEMORY || cause.kind == MOTE_ERROR_CANCELLED)
        return false;
    if (mote_reader_can_go_on(in) || in->desc->skip_color)
        return true;
    if (cause.kind != MOTE_ERROR_IO && cause.kind != MOTE_ERROR_UNSUPPORTED && !in->textures_optional)
        return mote_fail(in->error, cause.kind, "%s; or set a colour to do without textures", cause.message);
    mote_read_warn(in->desc, "%s", cause.message);
    return true;
}

bool mote_reader_has_everything(mote_reader *in)
{
    if (in->pending)
        return mote_fail(in->error, MOTE_ERROR_PENDING, "still loading");
    return !in->platform->finish_images || in->platform->finish_images(in->platform->user, in->error);
}

void mote_reader_evict(const mote_reader *in, const void *begin, const void *end)
{
    if (in->platform->evict)
        in->platform->evict(in->platform->user,
                            (mote_bytes){begin, (size_t)((const char *)end - (const char *)begin)});
}

typedef struct bound_check {
    const uint8_t *words;
    uint32_t mask, limit;
    atomic_bool reached;
} bound_check;

static void check_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    bound_check *check = context;
    uint32_t reached = 0;
    for (size_t i = begin; i < end; i++)
        reached |= (mote_load_u32(check->words + 4 * i) & check->mask) >= check->limit;
    if (reached)
        check->reached = true;
}

static bool all_below(mote_reader *in, const void *words, size_t count, uint32_t mask, uint32_t limit)
{
    bound_check check = {.words = words, .mask = mask, .limit = limit};
    mote_parallel_for(in->host, count, GRAIN, check_range, &check);
    return !check.reached;
}

bool mote_reader_check_indices(mote_reader *in, const uint32_t *indices, size_t count, size_t vertex_count)
{
    return all_below(in, indices, count, UINT32_MAX, (uint32_t)vertex_count) ||
           mote_fail(in->error, MOTE_ERROR_FORMAT, "a face names a vertex that is not among the %zu given",
                     vertex_count);
}

static bool check_positions(mote_reader *in)
{
    const uint32_t exponent = 0x7f800000;
    const mote_mesh *mesh = in->mesh;
    if (!mesh->vertex_count)
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "there is no geometry: no triangles and no points");
    return (isfinite(mesh->origin[0] + mesh->origin[1] + mesh->origin[2]) &&
            all_below(in, mesh->positions, 3 * mesh->vertex_count, exponent, exponent)) ||
           mote_fail(in->error, MOTE_ERROR_FORMAT, "a position is not a finite number");
}

static double line_length(const float *ends)
{
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += ((double)ends[3 + k] - ends[k]) * ((double)ends[3 + k] - ends[k]);
    return sqrt(sum);
}

bool mote_reader_trace_lines(mote_reader *in)
{
    if (!check_positions(in))
        return false;
    const mote_mesh lines = *in->mesh;
    double total = 1e-300;
    for (size_t i = 0; i < lines.vertex_count; i += 2)
        total += line_length(lines.positions + 3 * i);
    const size_t most = POINTS_ON_LINES + lines.vertex_count;
    float *positions = mote_reader_keep(in, most, 3 * sizeof *positions);
    uint8_t *colors = mote_reader_keep(in, most, 4);
    if (!positions || !colors)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < lines.vertex_count; i += 2) {
        const float *ends = lines.positions + 3 * i;
        const size_t steps = 1 + (size_t)(line_length(ends) / total * POINTS_ON_LINES);
        for (size_t step = 0; step <= steps; step++, count++) {
            const double t = (double)step / (double)steps;
            for (size_t k = 0; k < 3; k++)
                positions[3 * count + k] = (float)(ends[k] * (1 - t) + ends[3 + k] * t);
            for (size_t k = 0; lines.colors && k < 4; k++)
                colors[4 * count + k] =
                    mote_to_byte(lines.colors[4 * i + k] * (1 - t) + lines.colors[4 * i + 4 + k] * t);
        }
    }
    in->mesh->vertex_count = count;
    in->mesh->positions = positions;
    in->mesh->normals = NULL;
    in->mesh->colors = lines.colors ? colors : NULL;
    return true;
}

uint8_t mote_peak_alpha(const mote_image *image)
{
    uint8_t peak = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height && peak < 255; i++)
        peak = MOTE_MAX(peak, image->pixels[4 * i + 3]);
    return peak;
}

mote_bytes mote_skip_bom(mote_bytes text)
{
    const bool marked = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0;
    return marked ? (mote_bytes){text.data + 3, text.size - 3} : text;
}

bool mote_read(mote_read_format *format, mote_bytes file, const mote_platform *platform,
               const mote_read_desc *desc, mote_shape *out, mote_error *error)
{
    mote_error unreported;
    mote_mesh *mesh = &out->mesh;
    const mote_host *host = out->arena.host;
    mote_reader in = {.host = host,
                      .platform = platform,
                      .desc = desc,
                      .shape = out,
                      .mesh = mesh,
                      .kept = &out->arena,
                      .scratch.host = host,
                      .error = error ? error : &unreported};
    *mesh = (mote_mesh){0};
    out->rig = NULL;
    if (!file.size)
        return mote_fail(error, MOTE_ERROR_TRUNCATED, "the file is empty");
    const bool done = format(&in, file) && check_positions(&in);
    mote_arena_free(&in.scratch);
    if (done)
        mote_set_upright(&in);
    return done && (!mote_read_cleans(desc) || mote_keep_subject(&in));
}
