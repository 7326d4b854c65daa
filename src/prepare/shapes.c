/* A body's shapes to poses: open, sample, pair, paint and pack. */
#include "base/error.h"
#include "base/parallel.h"
#include "pair/pair.h"
#include "pose/order.h"
#include "prepare/paint.h"
#include "prepare/prepare.h"
#include "sample/builtin.h"
#include "sample/sample.h"
#include <string.h>

#include "motion/prelude.h"

/* A built-in shape is finely divided only to be smooth. A dot on each vertex would run together. */
enum { BUILTIN_VERTICES = 6000 };

size_t mote_count_to_store(const mote_options *body, size_t count)
{
    if (count <= (size_t)body->stored || body->sampling == MOTE_SAMPLING_VERTICES)
        return count;
    const size_t generations = (count - 1) / (size_t)body->stored + 1;
    return (count - 1) / generations + 1;
}

uint32_t mote_drawn_for(const mote_options *options, size_t stored)
{
    const size_t count = (size_t)mote_unless_auto(options->count, MOTE_DEFAULT_COUNT);
    return count > stored && mote_count_to_store(options, count) == stored ? (uint32_t)count : 0;
}

typedef struct packing {
    mote_cloud *cloud;       /* gives up its model and its ride */
    const uint32_t *partner; /* NULL for the first shape */
    mote_order order;
    uint32_t drawn;
    mote_painter painter;
    bool painted;
    mote_point_spreader *spread;
    uint32_t *bindings;
} packing;

static void fill_from_cloud(const void *context, mote_batch *batch)
{
    const packing *job = context;
    const mote_cloud *cloud = job->cloud;
    const size_t count = MOTE_MIN(cloud->count - batch->first, (size_t)MOTE_BATCH);
    uint32_t sources[MOTE_BATCH];
    for (size_t i = 0; i < count; i++) {
        const uint32_t source = mote_order_source(job->order, (uint32_t)(batch->first + i));
        sources[i] = job->partner ? job->partner[source] : source;
    }
    mote_gathered points = {{0}, {0}};
    for (size_t i = 0; i < count; i++) {
        const size_t source = sources[i];
        mote_set_lane(batch->position, i, mote_vec3(cloud->positions + 3 * source));
        points.colors[i] = cloud->colors[source];
        points.normals[i] = cloud->normals ? cloud->normals[source] : 0;
    }
    job->spread(&points, cloud->normals != NULL, &job->painter, job->painted, batch);
}

static void copy_bindings(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const packing *job = context;
    for (size_t i = begin; i < end; i++) {
        const uint32_t source = mote_order_source(job->order, (uint32_t)i);
        memcpy(job->bindings + MOTE_BINDING_WORDS * i,
               job->cloud->bindings +
                   MOTE_BINDING_WORDS * (size_t)(job->partner ? job->partner[source] : source),
               MOTE_BINDING_WORDS * sizeof *job->bindings);
    }
}

static void mount(const mote_host *host, const mote_options *options, packing job, mote_pose *pose)
{
    mote_ride *ride = job.cloud->ride;
    job.cloud->ride = NULL;
    ride->start = (float)options->pose_time;
    ride->speed = ride->skin_size ? 0 : (float)options->clip_speed;
    ride->keeps_travel = options->clip_root == MOTE_CLIP_ROOT_KEEP;
    if (options->clip_root == MOTE_CLIP_ROOT_REMOVE)
        memset(ride->travel, 0, sizeof ride->travel);
    job.bindings = pose->bindings;
    mote_parallel_for(host, pose->count, 1 << 14, copy_bindings, &job);
    mote_pose_mount(host, pose, ride, job.cloud->moving_min, job.cloud->moving_max);
}

static mote_pose *pack_cloud(const mote_host *host, const mote_options *options, packing job,
                             uint32_t ordinal, mote_error *error)
{
    const mote_cloud *cloud = job.cloud;
    /* Points along a line have next to no area, and would be too fine to see. */
    const float area =
        max(cloud->area, 0.04f * square(length(sub(mote_vec3(cloud->max), mote_vec3(cloud->min)))));
    mote_pose_stats stats = {.spacing = sqrt(area / (float)cloud->count), .presence = 1, .drawn = job.drawn};
    memcpy(stats.min, cloud->min, sizeof stats.min);
    memcpy(stats.max, cloud->max, sizeof stats.max);
    stats.color = options->color.rgb[0];
    job.spread = MOTE_PICK_KERNEL(host, mote_spread_gathered);
    job.painter = mote_painter_for(options, cloud, ordinal);
    job.painted = options->color.count > 1 || (!options->color.count && !cloud->has_color);
    stats.flags = (options->color.count == 1 ? MOTE_ONE_COLOR
                   : job.painted             ? 0
                                             : MOTE_MODEL_COLOR) |
                  (options->color.count != 1 || mote_is_lit(options) || stats.drawn ? MOTE_HAS_DETAILS : 0) |
                  (job.order.banded_count ? MOTE_BANDED : 0) | (cloud->ride ? MOTE_RIDES : 0) |
                  (options->pairing >= MOTE_PAIRING_RANDOM ? MOTE_SCATTERED : 0);
    mote_pose *pose = mote_pose_build(host, &stats, false, cloud->count, fill_from_cloud, &job, error);
    if (pose) {
        pose->lone_tones = (uint8_t)cloud->lone_tones;
        pose->model = cloud->model;
        job.cloud->model = NULL;
        pose->film = cloud->film;
        job.cloud->film = NULL;
    }
    if (pose && cloud->ride)
        mount(host, options, job, pose);
    if (pose && pose->model) {
        if (job.painted)
            mote_paint_model(&job.painter, pose->model);
        mote_model_finish(host, pose->model);
    }
    return pose;
}

bool mote_open_shape(const mote_options *options, mote_shape_source source, size_t count, mote_shape *shape,
                     mote_error *error)
{
    const char *name = options->shape;
    const mote_asset *asset = mote_script_asset(source.script, name, MOTE_ASSET_MESH);
    if (asset) {
        shape->mesh = asset->mesh;
        return true;
    }
    const mote_clip_desc clips = {.names = *options->animation ? options->animation : NULL,
                                  .range = {options->clip_range[0], options->clip_range[1]},
                                  .blend = options->clip_blend,
                                  .root = (enum mote_clip_root_choice)options->clip_root};
    const bool animates = options->animate && !source.as_stored && !source.stays_still;
    if (strncmp(name, "shape:", 6) == 0)
        return animates && mote_builtin_can_move(name + 6)
                   ? mote_builtin_moving_figure(&clips, shape, error) || mote_fail_in(error, "%s", name)
                   : mote_builtin_make(name + 6, count ? count : MOTE_DEFAULT_COUNT, shape, error);
    if (!source.loader)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "%s: no mesh has this name, and there is no loader for files", name);
    const mote_read_desc desc = {
        .part = *options->part ? options->part : NULL,
        .animation = *options->animation ? options->animation : NULL,
        .variant = *options->variant ? options->variant : NULL,
        .pose_time = options->pose_time,
        .film_range = options->clip_range,
        .count = (size_t)mote_unless_auto(options->count, MOTE_DEFAULT_COUNT),
        .clips = animates ? &clips : NULL,
        .up = (mote_up)options->up,
        .cleanup = (mote_cleanup)options->cleanup,
        .depth = (float)options->depth,
        .font = *options->font ? options->font : NULL,
        .skip_color = options->color.count > 0,
        .keep_surface = options->at_rest == MOTE_AT_REST_SOURCE,
        .as_stored = source.as_stored,
        .background = mote_background_tone(options),
        .name = name,
        .warn = shape->arena.host->warn,
        .warn_user = shape->arena.host->progress_user,
    };
    return source.loader->shape(source.loader->user, name, &desc, shape, error);
}

/* A picture's mesh is measured in its pixels, from the bottom left. */
static void lay_film(const mote_options *options, const mote_shape *shape, mote_cloud *cloud)
{
    mote_film *film = cloud->film = shape->film;
    film->start = (float)options->pose_time;
    film->speed = film->id ? 0 : (float)options->clip_speed;
    for (int axis = 0; axis < 2; axis++) {
        const float *along = mote_picture_axes(&shape->picture) + 3 * axis, way = axis ? -1 : 1;
        film->to_texel[axis][3] = axis ? (float)film->height : 0;
        for (int k = 0; k < 3; k++) {
            film->to_texel[axis][k] = way * along[k] / (float)cloud->scale;
            film->to_texel[axis][3] -= way * along[k] * (float)cloud->offset[k];
        }
    }
}

bool mote_sample_shape(const mote_host *host, const mote_options *options, mote_shape_source source,
                       size_t count, uint32_t seed, mote_cloud *out, mote_error *error)
{
    mote_shape shape = {.arena.host = host};
    bool done = mote_open_shape(options, source, count, &shape, error) &&
                (!options->animate || !(shape.mesh.joint_count || shape.mesh.deformed_count) ||
                 mote_rig_callers_mesh(&shape, error) || mote_fail_in(error, "%s", options->shape)) &&
                mote_turn_shape(&shape, options->shape_rotation, error);
    if (done) {
        const bool is_builtin = strncmp(options->shape, "shape:", 6) == 0 && shape.mesh.triangle_count;
        const size_t vertices = is_builtin ? MOTE_MIN(shape.mesh.vertex_count, (size_t)BUILTIN_VERTICES)
                                           : shape.mesh.vertex_count;
        const size_t automatic = options->sampling == MOTE_SAMPLING_VERTICES ? vertices : MOTE_DEFAULT_COUNT;
        const mote_sample_desc desc = {
            .count = count ? count : automatic,
            .seed = seed,
            .mode = (mote_sample_mode)options->sampling,
            .fit = (mote_fit)options->fit,
            .scale = options->shape_scale,
            .offset = {options->shape_offset[0], options->shape_offset[1], options->shape_offset[2]},
            .lit = mote_is_lit(options) || mote_drawn_for(options, count),
            .wants_model = options->at_rest == MOTE_AT_REST_SOURCE && !shape.film,
            .rig = shape.rig,
            .picture = shape.picture.image.pixels ? &shape.picture : NULL};
        done = mote_sample(host, &shape.mesh, &desc, out, error) || mote_fail_in(error, "%s", options->shape);
        out->lone_tones = shape.lone_tones;
    }
    if (done && shape.film)
        lay_film(options, &shape, out);
    else
        mote_free(host, shape.film);
    mote_arena_free(&shape.arena);
    return done;
}

static mote_pose *paired_pose(const mote_host *host, const mote_options *options, mote_cloud *reference,
                              packing job, uint32_t ordinal, mote_error *error)
{
    const mote_pair_desc desc = {(mote_pairing)options->pairing,
                                 reference->colors ? (float)options->pair_color : 0,
                                 (uint32_t)options->seed + ordinal};
    uint32_t *partner = mote_alloc(host, reference->count, sizeof *partner, error);
    const bool paired = partner && mote_pair(host, reference, job.cloud, &desc, partner, error);
    mote_cloud_free(host, reference);
    job.partner = partner;
    mote_pose *pose = paired ? pack_cloud(host, options, job, ordinal, error) : NULL;
    mote_free(host, partner);
    return pose;
}

/* What the next shape is paired against: the previous shape, leaning towards the first as the tour
 * nears its end. The way home is then short too, and every particle keeps its identity for ever. */
typedef struct blending {
    const mote_pose *previous, *first;
    float lean;
    mote_order order;
    mote_cloud *out;
} blending;

static void blend_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const blending *job = context;
    const End previous = mote_pose_end(job->previous), first = mote_pose_end(job->first);
    for (size_t i = begin; i < end; i++) {
        const size_t source = mote_order_source(job->order, (uint32_t)i);
        const vec3 position = mix3(mote_pose_position(job->previous, &previous, i),
                                   mote_pose_position(job->first, &first, i), job->lean);
        memcpy(job->out->positions + 3 * source, &position, sizeof position);
        if (job->out->colors)
            job->out->colors[source] = mote_pack_rgb(mote_pose_color(job->previous, &previous, i));
    }
}

static mote_pose *next_pose(const mote_host *host, const mote_options *options, blending blend, packing job,
                            uint32_t ordinal, mote_error *error)
{
    mote_cloud reference = {.count = job.cloud->count};
    reference.positions = mote_alloc(host, reference.count, 3 * sizeof(float), error);
    if (!reference.positions ||
        (options->pair_color > 0 &&
         !(reference.colors = mote_alloc(host, reference.count, sizeof(uint32_t), error)))) {
        mote_cloud_free(host, &reference);
        return NULL;
    }
    blend.out = &reference;
    mote_parallel_for(host, reference.count, 1 << 16, blend_range, &blend);
    return paired_pose(host, options, &reference, job, ordinal, error);
}

bool mote_body_sample(mote_scene *scene, mote_body *body, mote_shape_source source, mote_error *error)
{
    const mote_host *host = &scene->host;
    const bool by_vertices = body->recipes->options.sampling == MOTE_SAMPLING_VERTICES;
    size_t count = mote_count_to_store(
        &body->options, (size_t)mote_unless_auto(body->options.count, by_vertices ? 0 : MOTE_DEFAULT_COUNT));
    uint32_t ordinal = (uint32_t)(body - scene->bodies), shapes_left = 0;
    for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        shapes_left += !recipe->source;
    const mote_pose *previous = NULL;
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next) {
        if (recipe->source)
            continue;
        mote_cloud cloud = {0};
        if (!mote_sample_shape(host, &recipe->options, source, count, (uint32_t)scene->options.seed + ordinal,
                               &cloud, error))
            return false;
        count = cloud.count;
        const packing job = {.cloud = &cloud,
                             .drawn = mote_drawn_for(&body->options, count),
                             .order = mote_order_of(count, body->banded && count >= MOTE_BANDED_FROM)};
        const blending blend = {previous, mote_first_pose(body), 1.0f / (float)(shapes_left-- + 1), job.order,
                                NULL};
        previous = recipe->pose = previous ? next_pose(host, &recipe->options, blend, job, ordinal, error)
                                           : pack_cloud(host, &recipe->options, job, ordinal, error);
        mote_cloud_free(host, &cloud);
        if (!previous)
            return false;
        ordinal++;
    }
    return true;
}

mote_pose *mote_shape_pose(const mote_host *host, const mote_options *options, mote_shape_source source,
                           const float *positions, size_t count, uint32_t ordinal, mote_error *error)
{
    mote_cloud cloud = {0}, reference = {.count = count};
    mote_pose *pose = NULL;
    if (mote_sample_shape(host, options, source, count, (uint32_t)options->seed, &cloud, error) &&
        (reference.positions = mote_alloc(host, count, 3 * sizeof(float), error))) {
        memcpy(reference.positions, positions, count * 3 * sizeof(float));
        pose =
            paired_pose(host, options, &reference,
                        (packing){.cloud = &cloud, .drawn = mote_drawn_for(options, count)}, ordinal, error);
    }
    mote_cloud_free(host, &cloud);
    return pose;
}

bool mote_memory_fits(uint64_t particles, uint64_t bytes, uint64_t limit, const char *memory,
                      mote_error *error)
{
    if (!limit || bytes <= limit)
        return true;
    const double margin = 0.9; /* for the shapes themselves, and since free memory varies */
    return mote_fail(error, MOTE_ERROR_MEMORY,
                     "%llu particles need %llu MB of %s memory, and %llu MB is free; a count of %llu would "
                     "fit, as would more with `stored` set to that",
                     (unsigned long long)particles, (unsigned long long)(bytes / 1000000), memory,
                     (unsigned long long)(limit / 1000000),
                     (unsigned long long)(margin * (double)particles * (double)limit / (double)bytes));
}

bool mote_scene_check_memory(const mote_scene *scene, const mote_scene_desc *desc, mote_error *error)
{
    /* While a shape is sampled and paired, beside the poses already made. */
    enum { SAMPLING_BYTES = 26, PAIRING_BYTES = 38 };
    uint64_t largest = 0, stored = 0, passing = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const mote_body *body = &scene->bodies[i];
        const uint64_t count = mote_count_to_store(
            &body->options, (size_t)mote_unless_auto(body->options.count, MOTE_DEFAULT_COUNT));
        const bool bare = !mote_is_lit(&body->options) && body->options.color.count == 1;
        largest = MOTE_MAX(largest, count);
        for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next) {
            const uint64_t bindings =
                recipe->options.animate && !recipe->source ? sizeof(uint32_t[MOTE_BINDING_WORDS]) : 0;
            stored += count * ((bare ? 8 : 12) + bindings);
            if (!recipe->source)
                passing = MOTE_MAX(
                    passing, count * ((recipe == body->recipes ? SAMPLING_BYTES : PAIRING_BYTES) + bindings));
        }
    }
    const bool card_is_tighter =
        desc->graphics_memory_limit &&
        (!desc->memory_limit || (double)stored / (double)desc->graphics_memory_limit >
                                    (double)(stored + passing) / (double)desc->memory_limit);
    return card_is_tighter ? mote_memory_fits(largest, stored, desc->graphics_memory_limit, "graphics", error)
                           : mote_memory_fits(largest, stored + passing, desc->memory_limit, "main", error);
}
