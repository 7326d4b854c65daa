/* The compute renderer: compute shaders move the particles, and add integers as the CPU renderer does. */
#include "pose/order.h"
#include "render/gpu/renderer.h"

/* Each one's binding is its number plus two; the first two are the step's ends. Fixed-size points are first
 * summed as dots. */
enum { SUMS, FLAGS, NEAREST, DOTS, DOT_FLAGS, CELLS };
enum {
    THREADS = 256,
    A_ROUND = 2 * THREADS,
    MOST_ROUNDS = 16,
    MOST_SIBLINGS = 32,
    GROUPS_WANTED = 900,
    MOST_GROUPS_ACROSS = 32768,
    WIDEST_POINT = 16,
    WIDEST_CRAMPED_POINT = 14,
    SUM_BYTES = 16
};

#define FAR_BITS 0x7f000000U

static void bind(mote_gpu *gpu, int binding_of, int buffer)
{
    gpu->device->bind_buffer(gpu, (uint32_t)binding_of + 2, gpu->buffers[buffer]);
}

/* Leaves it bound, and zero if it is new. */
static void fit_buffer(mote_gpu *gpu, int buffer, uint64_t size)
{
    if (gpu->buffer_sizes[buffer] != size) {
        if (gpu->buffers[buffer])
            gpu->device->drop_buffer(gpu, gpu->buffers[buffer]);
        gpu->buffers[buffer] = gpu->device->make_buffer(gpu, MOTE_BUFFER_SUMS, (size_t)size, NULL);
        gpu->buffer_sizes[buffer] = size;
    }
    bind(gpu, buffer, buffer);
}

static void fit_sums(mote_gpu *gpu, int sums, int flags, uint64_t pixels)
{
    fit_buffer(gpu, sums, SUM_BYTES * pixels);
    fit_buffer(gpu, flags, 4 * pixels + 4);
}

static uint64_t summed_pixels(const mote_frame *frame)
{
    return (uint64_t)frame->view->width * frame->view->height *
           (frame->resolve == AS_MATTER ? MOTE_SLICES : 1);
}

bool mote_compute_can_draw(const mote_gpu *gpu, const mote_frame *frame)
{
    return SUM_BYTES * summed_pixels(frame) <= gpu->limits.largest_block;
}

static bool use(const mote_gpu_job *job, mote_variant variant)
{
    variant.flags |= job->gpu->limits.is_cramped ? MOTE_SHADER(CRAMPED) : 0;
    return mote_gpu_use(job->gpu, &variant, job->error);
}

static bool dispatch_pass(const mote_gpu_job *job, mote_bundle kernel, mote_shader_flags flags,
                          const Pass *pass, uint32_t width, uint32_t height)
{
    mote_gpu *gpu = job->gpu;
    if (!use(job, (mote_variant){.common = MOTE_BUNDLE_COMPUTE_PASS, .main = kernel, .flags = flags}))
        return false;
    gpu->device->set_uniforms(gpu, pass, sizeof *pass);
    gpu->device->dispatch(gpu, (width + 31) / 32, (height + 7) / 8);
    gpu->device->barrier(gpu);
    return true;
}

static bool run_pass(mote_gpu_job *job, mote_shader_flags flags, const mote_gpu_target *target)
{
    const mote_gpu_texture *texture = target->texture;
    const mote_bundle kernel = texture->format == MOTE_RGBA32UI  ? MOTE_BUNDLE_TO_MAPS
                               : texture->format == MOTE_RGBA16F ? MOTE_BUNDLE_TO_LIGHT
                                                                 : MOTE_BUNDLE_TO_PICTURE;
    job->gpu->device->bind_result(job->gpu, texture);
    return dispatch_pass(job, kernel, flags, &job->pass, texture->width, texture->height);
}

/* Fills four words for each pixel, and leaves the ordinary sums bound. */
static bool clear(const mote_gpu_job *job, int sums, int flags, uint32_t pixels, uint32_t word)
{
    Pass pass = job->pass;
    pass.sums.slice_size = pixels;
    pass.cleared_to = word;
    bind(job->gpu, SUMS, sums);
    bind(job->gpu, FLAGS, flags);
    const bool done = dispatch_pass(job, MOTE_BUNDLE_CLEAR, 0, &pass, pass.sums.stride,
                                    pass.sums.slice_size / pass.sums.stride + 1);
    bind(job->gpu, SUMS, SUMS);
    bind(job->gpu, FLAGS, FLAGS);
    return done;
}

/* Runs the program in use on every chunk: on one particle in `stride`, and `a_group` of those in a workgroup.
 */
static void dispatch_particles(mote_gpu *gpu, mote_draw *draw, Run run, uint32_t stride, uint32_t a_group)
{
    const mote_pose *from = draw->moment.from, *to = draw->moment.to;
    const size_t end = run.caster_stride ? mote_caster_count(draw) * stride : from->count;
    for (size_t first = 0, chunk = 0; first < end; first += gpu->limits.chunk_size, chunk++) {
        const uint32_t padded = (uint32_t)mote_padded(mote_gpu_chunk_count(gpu, from, first));
        run.first_index = (uint32_t)first;
        run.count = (uint32_t)(MOTE_MIN(end - first, gpu->limits.chunk_size) / stride);
        run.from_details = from->details ? padded * mote_stream_start(from, MOTE_DETAILS) : 0;
        run.to_details = to->details ? padded * mote_stream_start(to, MOTE_DETAILS) : 0;
        run.velocities = from->velocities ? padded * mote_stream_start(from, MOTE_VELOCITIES) : 0;
        mote_gpu_set_run(gpu, draw, &run);
        gpu->device->bind_buffer(gpu, 0, mote_gpu_uploaded(gpu, from->stats.content)->chunks[chunk]);
        gpu->device->bind_buffer(gpu, 1, mote_gpu_uploaded(gpu, to->stats.content)->chunks[chunk]);
        const uint32_t groups = (run.count - 1) / a_group + 1, rows = (groups - 1) / MOST_GROUPS_ACROSS + 1;
        gpu->device->dispatch(gpu, (groups - 1) / rows + 1, rows);
    }
}

static bool cast(mote_gpu_job *job)
{
    mote_gpu *gpu = job->gpu;
    const vec2 size = {2 * (float)gpu->texels.width, 2 * (float)gpu->texels.height};
    fit_buffer(gpu, CELLS, (uint64_t)gpu->texels.width * gpu->texels.height * sizeof(uint32_t[4]));
    const mote_frame instant = mote_casting_frame(job->frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);) {
        if (!mote_caster_count(&draw))
            continue;
        if (!use(job, (mote_variant){.main = MOTE_BUNDLE_COMPUTE_CAST,
                                     .effect = draw.moment.effect,
                                     .stages = mote_caster_stages(draw.moment.stages)}))
            return false;
        dispatch_particles(gpu, &draw, (Run){.caster_stride = draw.caster_stride, .cells_size = size},
                           draw.caster_stride, THREADS);
    }
    gpu->device->barrier(gpu);
    return true;
}

/* Larger particles fill the shared memory sooner. */
static uint32_t rounds_for(size_t count, uint32_t generations, bool dots)
{
    uint32_t rounds = 1;
    while (2 * rounds * generations <= (dots ? MOST_ROUNDS : MOST_ROUNDS / 4) &&
           count / (2 * (size_t)rounds * A_ROUND) >= GROUPS_WANTED)
        rounds *= 2;
    return rounds;
}

/* Whether neighbours in memory are likely to be far apart on the screen. */
static bool is_scattered(const mote_moment *moment)
{
    return moment->from->count < MOTE_BANDED_FROM ||
           ((moment->from->stats.flags | moment->to->stats.flags) & MOTE_SCATTERED);
}

/* `side` is that of the squares that single pixels stand for. */
static bool deposit(const mote_gpu_job *job, mote_draw *draw, mote_shader_flags flags, uint32_t side)
{
    mote_gpu *gpu = job->gpu;
    const mote_moment *moment = &draw->moment;
    const bool nearest = flags & MOTE_SHADER(NEAREST);
    if (draw->only_casts)
        return true;
    flags |= job->flags | mote_gpu_bind_sprite(gpu, draw) | (side > 1 ? MOTE_SHADER(DOT) : 0);
    flags |=
        !(flags & (MOTE_SHADER(DOT) | MOTE_SHADER(STREAK) | MOTE_SHADER(FLAKE))) && draw->largest_size > 8
            ? MOTE_SHADER(LARGE)
            : 0;
    flags |= (is_scattered(moment) ? MOTE_SHADER(SCATTERED) : 0) | mote_gpu_resolve_flag(job->frame);
    if (!use(job, (mote_variant){.main = MOTE_BUNDLE_DEPOSIT,
                                 .effect = moment->effect,
                                 .stages = nearest ? mote_depth_stages(moment->stages) : moment->stages,
                                 .flags = flags}))
        return false;
    Run run = {.sums = job->pass.sums,
               .rounds = rounds_for(moment->from->count, draw->generations, flags & MOTE_SHADER(DOT)),
               .generations = draw->generations,
               .point_shift = 0.5f * (float)side - 1};
    run.sums.stride += side - 1;
    run.sums.rows += side - 1;
    run.largest_cached = MOTE_MIN(0x80000000U / (run.rounds * run.generations * A_ROUND), 1U << 23);
    dispatch_particles(gpu, draw, run, 1, run.rounds * A_ROUND);
    return true;
}

/* Light adds, so many squares of one size are single pixels, widened once. */
static bool deposit_as_dots(mote_gpu_job *job, mote_draw *draw)
{
    mote_gpu *gpu = job->gpu;
    const uint32_t width = job->frame->view->width, height = job->frame->view->height;
    fit_sums(gpu, DOTS, DOT_FLAGS, (uint64_t)(width + WIDEST_POINT) * (height + WIDEST_POINT));
    bind(gpu, SUMS, DOTS);
    bind(gpu, FLAGS, DOT_FLAGS);
    if (!deposit(job, draw, 0, draw->point_side))
        return false;
    bind(gpu, SUMS, SUMS);
    bind(gpu, FLAGS, FLAGS);
    gpu->device->barrier(gpu);
    job->pass.point_side = draw->point_side;
    return dispatch_pass(job, MOTE_BUNDLE_WIDEN, 0, &job->pass, width, height) &&
           clear(job, DOTS, DOT_FLAGS, (width + WIDEST_POINT) * (height + WIDEST_POINT), 0);
}

static bool is_worth_widening(const mote_gpu_job *job, const mote_draw *draw)
{
    const uint64_t width = job->frame->view->width, height = job->frame->view->height;
    return job->frame->resolve != AS_MATTER && !job->flags && draw->point_side > 1 &&
           draw->point_side <= (job->gpu->limits.is_cramped ? WIDEST_CRAMPED_POINT : WIDEST_POINT) &&
           (uint64_t)draw->moment.from->count * draw->point_side * draw->point_side > 2 * width * height &&
           SUM_BYTES * (width + WIDEST_POINT) * (height + WIDEST_POINT) <= job->gpu->limits.largest_block;
}

/* One thread draws several children of a particle. They share most of their pixels, and some of their sums.
 */
static mote_frame with_siblings(const mote_frame *frame)
{
    mote_frame together = *frame;
    together.generations_a_draw = MOST_SIBLINGS;
    return together;
}

static void lay_out_sums(mote_gpu_job *job)
{
    const mote_view *view = job->frame->view;
    job->pass.sums.stride = view->width;
    job->pass.sums.rows = view->height;
    job->pass.sums.slice_size = view->width * view->height;
}

/* It only grows, since a host's picture and its shadow maps take turns. */
static bool clear_nearest(const mote_gpu_job *job)
{
    const uint32_t pixels = job->pass.sums.slice_size / 4 + 1;
    fit_buffer(job->gpu, NEAREST, MOTE_MAX(SUM_BYTES * (uint64_t)pixels, job->gpu->buffer_sizes[NEAREST]));
    return clear(job, NEAREST, FLAGS, pixels, FAR_BITS);
}

static bool find_nearest(const mote_gpu_job *job, mote_shader_flags flags)
{
    if (!clear_nearest(job))
        return false;
    const mote_frame frame = with_siblings(job->frame);
    for (mote_draw draw = {0}; mote_frame_next(&frame, &draw);)
        if (draw.occludes && !deposit(job, &draw, flags | MOTE_SHADER(NEAREST), 1))
            return false;
    job->gpu->device->barrier(job->gpu);
    return true;
}

bool mote_compute_find_host_depths(mote_gpu_job *job, bool is_shadow)
{
    lay_out_sums(job);
    if (!is_shadow)
        return find_nearest(job, MOTE_SHADER(HOST_DEPTH));
    if (!clear_nearest(job))
        return false;
    const mote_frame instant = mote_casting_frame(job->frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);) {
        draw.moment.stages = mote_shadow_stages(draw.moment.stages);
        draw.only_casts = false;
        if (draw.body < instant.scene->body_count && !draw.mirrored &&
            !deposit(job, &draw, MOTE_SHADER(NEAREST) | MOTE_SHADER(HOST_DEPTH), 1))
            return false;
    }
    return true;
}

static bool sum(mote_gpu_job *job)
{
    const mote_frame *frame = job->frame;
    lay_out_sums(job);
    fit_sums(job->gpu, SUMS, FLAGS, summed_pixels(frame));
    if (frame->has_solids && !find_nearest(job, 0))
        return false;
    const mote_frame together = with_siblings(frame);
    for (mote_draw draw = {0}; mote_frame_next(&together, &draw);)
        if (!(is_worth_widening(job, &draw)
                  ? deposit_as_dots(job, &draw)
                  : deposit(job, &draw, frame->has_solids ? MOTE_SHADER(UNHIDDEN) : 0, 1)))
            return false;
    job->gpu->device->barrier(job->gpu);
    return true;
}

const mote_gpu_method mote_compute_method = {.cast = cast, .sum = sum, .run_pass = run_pass};
