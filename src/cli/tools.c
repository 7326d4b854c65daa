/* info, sample and pair: the steps of preparation, one at a time. */
#include "base/error.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "pair/pair.h"
#include "prepare/paint.h"
#include "prepare/prepare.h"
#include "write/ply.h"
#include <motefx/files.h>
#include <stdio.h>

enum { SAMPLING_BYTES = 26 };

typedef struct tool {
    const mote_host *host;
    const mote_request *request;
    mote_options options; /* for the first shape */
    mote_shape_source source;
    mote_arena arena;
} tool;

static bool run_tool(const mote_host *host, const mote_request *request, bool (*work)(tool *, mote_error *),
                     mote_error *error)
{
    mote_script *script = mote_request_script(host, request, error);
    mote_scene *plan = script ? mote_scene_plan(script, error) : NULL;
    bool done = plan;
    if (done) {
        tool t = {host,
                  request,
                  plan->bodies->recipes->options,
                  {.script = script, .loader = mote_file_loader(), .stays_still = true},
                  {.host = host}};
        done = work(&t, error);
        mote_arena_free(&t.arena);
    }
    mote_scene_destroy(plan);
    mote_script_destroy(script);
    return done;
}

static bool open_measured(const tool *t, const char *name, mote_shape *shape, mote_mesh_measures *measures,
                          mote_error *error)
{
    mote_options options = t->options;
    options.shape = name;
    mote_shape_source source = t->source;
    source.as_stored = true;
    return mote_open_shape(&options, source, (size_t)mote_unless_auto(options.count, 0), shape, error) &&
           (mote_mesh_measure(t->host, &shape->mesh, measures, error) || mote_fail_in(error, "%s", name));
}

static void print_clips(const mote_shape *shape)
{
    for (size_t i = 0; i < shape->clip_count; i++) {
        printf("%-11s%-3zu%7.3f s  ", i ? "" : "clips", i, shape->clips[i].seconds);
        for (const char *c = shape->clips[i].name; *c; c++)
            putchar((unsigned char)*c < ' ' || *c == 127 ? '?' : *c);
        putchar('\n');
    }
}

/* Ends the object too. */
static void print_clips_as_json(const mote_shape *shape)
{
    for (size_t i = 0; i < shape->clip_count; i++) {
        printf("%s{\"name\": \"", i ? ", " : ", \"clips\": [");
        for (const char *c = shape->clips[i].name; *c; c++)
            printf((unsigned char)*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
        printf("\", \"seconds\": %.7g}", shape->clips[i].seconds);
    }
    puts(shape->clip_count ? "]}" : "}");
}

static bool print_info(tool *t, mote_error *error)
{
    mote_shape shape = {.arena.host = t->host};
    mote_mesh_measures m;
    t->options.color.count = 1; /* so that no texture is decoded */
    const bool done = open_measured(t, t->options.shape, &shape, &m, error);
    const size_t triangles = shape.mesh.triangle_count, points = triangles ? 0 : shape.mesh.vertex_count;
    if (done)
        printf(t->request->given[MOTE_FLAG_JSON]
                   ? "{\"triangles\": %zu, \"points\": %zu, \"min\": [%.17g, %.17g, %.17g], \"max\": [%.17g, "
                     "%.17g, %.17g], \"area\": %.17g"
                   : "triangles  %zu\npoints     %zu\nmin        %.10g %.10g %.10g\nmax        %.10g %.10g "
                     "%.10g\narea       %.7g\n",
               triangles, points, m.min[0], m.min[1], m.min[2], m.max[0], m.max[1], m.max[2], m.area);
    if (done)
        (t->request->given[MOTE_FLAG_JSON] ? print_clips_as_json : print_clips)(&shape);
    mote_free(t->host, shape.film);
    mote_arena_free(&shape.arena);
    return done;
}

static bool check_ply_output(const mote_request *request, mote_error *error)
{
    if (!request->given[MOTE_FLAG_OUTPUT] || request->output.kind != MOTE_OUTPUT_PLY ||
        request->output.sequence)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s writes one PLY file: add -o OUT.ply",
                         request->command);
    return mote_output_check(&request->output, error);
}

static bool write_cloud(const tool *t, const mote_cloud *cloud, mote_error *error)
{
    if (!mote_inputs_check_output(&t->request->output, 0, 1, error))
        return false;
    mote_guard_output();
    mote_file *file = mote_file_open(t->host, t->request->output.path, error);
    return mote_file_finish(
        file,
        file && mote_ply_write_header(file, cloud->count, NULL, error) &&
            mote_ply_write_points(file, cloud->positions, cloud->colors, cloud->count, error) &&
            mote_progress(t->host, "writing", 1, error),
        error);
}

static bool write_samples(tool *t, mote_error *error)
{
    const size_t count = (size_t)mote_unless_auto(t->options.count, 0);
    mote_cloud cloud = {0};
    t->options.lighting = t->options.sparkle = 0;
    bool done =
        check_ply_output(t->request, error) && mote_request_fits(count, SAMPLING_BYTES, error) &&
        mote_sample_shape(t->host, &t->options, t->source, count, (uint32_t)t->options.seed, &cloud, error);
    const mote_painter painter = mote_painter_for(&t->options, &cloud, 0);
    for (size_t i = 0; done && t->options.color.count && i < cloud.count; i++)
        cloud.colors[i] = painter.colors[mote_paint_step(&painter, mote_vec3(cloud.positions + 3 * i))];
    done = done && write_cloud(t, &cloud, error);
    mote_cloud_free(t->host, &cloud);
    return done;
}

/* Borrows the mesh's arrays. */
static bool as_cloud(tool *t, const mote_mesh *mesh, mote_cloud *out, mote_error *error)
{
    *out = (mote_cloud){.count = mesh->vertex_count, .positions = (float *)mesh->positions};
    out->colors = mote_arena_alloc(&t->arena, out->count, sizeof *out->colors, error);
    for (size_t i = 0; out->colors && i < out->count; i++) {
        const uint8_t *color = mesh->colors ? mesh->colors + 4 * i : (const uint8_t[]){255, 255, 255};
        out->colors[i] = color[0] | (uint32_t)color[1] << 8 | (uint32_t)color[2] << 16;
    }
    return out->colors;
}

static bool write_paired(tool *t, const mote_mesh *from, const mote_mesh *to, mote_error *error)
{
    if (from->vertex_count != to->vertex_count)
        return mote_fail(error, MOTE_ERROR_FORMAT, "%s has %zu points and %s has %zu; the counts must agree",
                         t->request->operands[0], from->vertex_count, t->request->operands[1],
                         to->vertex_count);
    const mote_pair_desc desc = {(mote_pairing)t->options.pairing, (float)t->options.pair_color,
                                 (uint32_t)t->options.seed};
    mote_cloud a, b, paired = {.count = to->vertex_count};
    if (!as_cloud(t, from, &a, error) || !as_cloud(t, to, &b, error) ||
        !(paired.colors = mote_arena_alloc(&t->arena, paired.count, sizeof(uint32_t), error)) ||
        !mote_pair(t->host, &a, &b, &desc, paired.colors, error) ||
        !(paired.positions = mote_arena_alloc(&t->arena, paired.count, 3 * sizeof(float), error)))
        return false;
    /* Each partner's number gives way to its colour. */
    for (size_t i = 0; i < paired.count; i++) {
        const size_t partner = paired.colors[i];
        for (size_t k = 0; k < 3; k++) {
            const float value = b.positions[3 * partner + k];
            paired.positions[3 * i + k] = to->origin[k] ? (float)(to->origin[k] + value) : value;
        }
        paired.colors[i] = b.colors[partner];
    }
    return write_cloud(t, &paired, error);
}

static bool write_pairing(tool *t, mote_error *error)
{
    mote_shape a = {.arena.host = t->host}, b = a;
    mote_mesh_measures measures;
    const bool done = check_ply_output(t->request, error) &&
                      open_measured(t, t->request->operands[0], &a, &measures, error) &&
                      open_measured(t, t->request->operands[1], &b, &measures, error) &&
                      write_paired(t, &a.mesh, &b.mesh, error);
    mote_arena_free(&a.arena);
    mote_arena_free(&b.arena);
    return done;
}

bool mote_run_info(const mote_host *host, const mote_request *request, mote_error *error)
{
    return run_tool(host, request, print_info, error);
}

bool mote_run_sample(const mote_host *host, const mote_request *request, mote_error *error)
{
    return run_tool(host, request, write_samples, error);
}

bool mote_run_pair(const mote_host *host, const mote_request *request, mote_error *error)
{
    return run_tool(host, request, write_pairing, error);
}
