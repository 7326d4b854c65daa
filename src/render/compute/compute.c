/* The compute renderer: compute shaders move the particles, and add integers as the CPU renderer does. */
#include "pose/order.h"
#include "render/gl/renderer.h"
#include "shader_sources.h"

/* Each one's binding is its number plus two; the first two are the step's ends. Fixed-size points are first
 * summed as dots. */
enum { SUMS, FLAGS, NEAREST, DOTS, DOT_FLAGS, CELLS };
enum {
    THREADS = 256,
    A_ROUND = 2 * THREADS,
    MOST_ROUNDS = 16,
    GROUPS_WANTED = 900,
    MOST_GROUPS_ACROSS = 32768,
    WIDEST_POINT = 16,
    SUM_BYTES = 16
};

#define FAR_BITS 0x7f000000U
#define BARRIERS (GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT)

static void bind(const mote_gl *gl, int binding_of, int buffer)
{
    gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, (GLuint)binding_of + 2, gl->buffers[buffer]);
}

/* Leaves it bound, and zero if it is new. */
static void fit_buffer(mote_gl *gl, int buffer, uint64_t size)
{
    if (!gl->buffers[buffer])
        gl->api.GenBuffers(1, &gl->buffers[buffer]);
    bind(gl, buffer, buffer);
    if (gl->buffer_sizes[buffer] != size) {
        gl->api.BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
        gl->api.ClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
        gl->buffer_sizes[buffer] = size;
    }
}

static void fit_sums(mote_gl *gl, int sums, int flags, uint64_t pixels)
{
    fit_buffer(gl, sums, SUM_BYTES * pixels);
    fit_buffer(gl, flags, 4 * pixels + 4);
}

static uint64_t summed_pixels(const mote_frame *frame)
{
    return (uint64_t)frame->view->width * frame->view->height *
           (frame->resolve == AS_MATTER ? MOTE_SLICES : 1);
}

static bool can_draw(const mote_gl *gl, const mote_frame *frame)
{
    return SUM_BYTES * summed_pixels(frame) <= gl->traits.largest_block;
}

static bool dispatch_pass(const mote_gl_job *job, mote_shader_flags flags, const Pass *pass, uint32_t width,
                          uint32_t height)
{
    mote_gl *gl = job->gl;
    if (!mote_gl_use(gl, NULL, 0, flags | MOTE_SHADER(COMPUTE), MOTE_GLSL_SUMS MOTE_GLSL_COMPUTE_PASS,
                     job->error))
        return false;
    mote_gl_set_uniforms(gl, pass, sizeof *pass);
    gl->api.DispatchCompute((width + 31) / 32, (height + 7) / 8, 1);
    gl->api.MemoryBarrier(BARRIERS | GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                          GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    return true;
}

static bool run_pass(mote_gl_job *job, mote_shader_flags flags, const mote_gl_target *target)
{
    const mote_gl_texture *texture = target->texture;
    job->gl->api.BindImageTexture(0, texture->name, 0, GL_FALSE, 0, GL_WRITE_ONLY, texture->format);
    return dispatch_pass(job, flags, &job->pass, texture->width, texture->height);
}

/* Fills a buffer of width by height times four words, and leaves the ordinary sums bound. */
static bool clear(const mote_gl_job *job, int sums, int flags, uint32_t width, uint32_t height, uint32_t word)
{
    Pass pass = job->pass;
    pass.sums.stride = width;
    pass.cleared_to = word;
    bind(job->gl, SUMS, sums);
    bind(job->gl, FLAGS, flags);
    const bool done = dispatch_pass(job, MOTE_SHADER(CLEAR), &pass, width, height);
    bind(job->gl, SUMS, SUMS);
    bind(job->gl, FLAGS, FLAGS);
    return done;
}

/* Runs the program in use on every chunk: on one particle in `stride`, and `a_group` of those in a workgroup.
 */
static void dispatch_particles(mote_gl *gl, mote_draw *draw, Run run, uint32_t stride, uint32_t a_group)
{
    const mote_pose *from = draw->moment.from, *to = draw->moment.to;
    const size_t end = run.caster_stride ? mote_caster_count(draw) * stride : from->count;
    for (size_t first = 0, chunk = 0; first < end; first += gl->traits.chunk_size, chunk++) {
        const uint32_t padded = (uint32_t)mote_padded(mote_gl_chunk_count(gl, from, first));
        run.first_index = (uint32_t)first;
        run.count = (uint32_t)(MOTE_MIN(end - first, gl->traits.chunk_size) / stride);
        run.from_details = from->details ? padded * mote_stream_start(from, MOTE_DETAILS) : 0;
        run.to_details = to->details ? padded * mote_stream_start(to, MOTE_DETAILS) : 0;
        run.velocities = from->velocities ? padded * mote_stream_start(from, MOTE_VELOCITIES) : 0;
        mote_gl_set_run(gl, draw, &run);
        gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                               mote_gl_uploaded(gl, from->stats.content)->chunks[chunk]);
        gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1,
                               mote_gl_uploaded(gl, to->stats.content)->chunks[chunk]);
        const uint32_t groups = (run.count - 1) / a_group + 1, rows = (groups - 1) / MOST_GROUPS_ACROSS + 1;
        gl->api.DispatchCompute((groups - 1) / rows + 1, rows, 1);
    }
}

static bool cast(mote_gl_job *job)
{
    mote_gl *gl = job->gl;
    const vec2 size = {2 * (float)gl->texels.width, 2 * (float)gl->texels.height};
    fit_buffer(gl, CELLS, (uint64_t)gl->texels.width * gl->texels.height * sizeof(uint32_t[4]));
    const mote_frame instant = mote_casting_frame(job->frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);) {
        if (!mote_caster_count(&draw))
            continue;
        if (!mote_gl_use(gl, draw.moment.effect, mote_caster_stages(draw.moment.stages),
                         MOTE_SHADER(COMPUTE) | MOTE_SHADER(CAST), MOTE_GLSL_COMPUTE_CAST, job->error))
            return false;
        dispatch_particles(gl, &draw, (Run){.caster_stride = draw.caster_stride, .cells_size = size},
                           draw.caster_stride, THREADS);
    }
    gl->api.MemoryBarrier(BARRIERS);
    return true;
}

/* Larger particles fill the shared memory sooner. */
static uint32_t rounds_for(size_t count, bool dots)
{
    uint32_t rounds = 1;
    while (rounds < (dots ? MOST_ROUNDS : MOST_ROUNDS / 4) &&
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
static bool deposit(const mote_gl_job *job, mote_draw *draw, mote_shader_flags flags, uint32_t side)
{
    mote_gl *gl = job->gl;
    const mote_moment *moment = &draw->moment;
    const bool nearest = flags & MOTE_SHADER(NEAREST);
    if (draw->only_casts)
        return true;
    flags |= mote_gl_bind_sprite(gl, draw) | MOTE_SHADER(COMPUTE) | (side > 1 ? MOTE_SHADER(DOT) : 0) |
             (nearest ? 0 : MOTE_SHADER(CACHED));
    flags |=
        !(flags & (MOTE_SHADER(DOT) | MOTE_SHADER(STREAK) | MOTE_SHADER(FLAKE))) && draw->largest_size > 8
            ? MOTE_SHADER(LARGE)
            : 0;
    flags |= (is_scattered(moment) ? MOTE_SHADER(SCATTERED) : 0) | mote_gl_resolve_flag(job->frame);
    if (!mote_gl_use(gl, moment->effect, nearest ? mote_depth_stages(moment->stages) : moment->stages, flags,
                     MOTE_GLSL_SUMS MOTE_GLSL_DEPOSIT, job->error))
        return false;
    Run run = {.sums = job->pass.sums,
               .rounds = rounds_for(moment->from->count, flags & MOTE_SHADER(DOT)),
               .point_shift = 0.5f * (float)side - 1};
    run.sums.stride += side - 1;
    run.sums.rows += side - 1;
    run.largest_cached = MOTE_MIN(0x80000000U / (run.rounds * A_ROUND), 1U << 23);
    dispatch_particles(gl, draw, run, 1, run.rounds * A_ROUND);
    return true;
}

/* Light adds, so many squares of one size are single pixels, widened once. */
static bool deposit_as_dots(mote_gl_job *job, mote_draw *draw)
{
    mote_gl *gl = job->gl;
    const uint32_t width = job->frame->view->width, height = job->frame->view->height;
    fit_sums(gl, DOTS, DOT_FLAGS, (uint64_t)(width + WIDEST_POINT) * (height + WIDEST_POINT));
    bind(gl, SUMS, DOTS);
    bind(gl, FLAGS, DOT_FLAGS);
    if (!deposit(job, draw, 0, draw->point_side))
        return false;
    bind(gl, SUMS, SUMS);
    bind(gl, FLAGS, FLAGS);
    gl->api.MemoryBarrier(BARRIERS);
    job->pass.point_side = draw->point_side;
    return dispatch_pass(job, MOTE_SHADER(WIDEN), &job->pass, width, height) &&
           clear(job, DOTS, DOT_FLAGS, width + WIDEST_POINT, height + WIDEST_POINT, 0);
}

static bool is_worth_widening(const mote_gl_job *job, const mote_draw *draw)
{
    const uint64_t width = job->frame->view->width, height = job->frame->view->height;
    return job->frame->resolve != AS_MATTER && draw->point_side > 1 && draw->point_side <= WIDEST_POINT &&
           (uint64_t)draw->moment.from->count * draw->point_side * draw->point_side > 2 * width * height &&
           SUM_BYTES * (width + WIDEST_POINT) * (height + WIDEST_POINT) <= job->gl->traits.largest_block;
}

static bool find_nearest(const mote_gl_job *job)
{
    const mote_view *view = job->frame->view;
    fit_buffer(job->gl, NEAREST, 4 * (uint64_t)view->width * view->height + 16);
    if (!clear(job, NEAREST, FLAGS, view->width / 4 + 1, view->height, FAR_BITS))
        return false;
    for (mote_draw draw = {0}; mote_frame_next(job->frame, &draw);)
        if (draw.occludes && !deposit(job, &draw, MOTE_SHADER(NEAREST), 1))
            return false;
    job->gl->api.MemoryBarrier(BARRIERS);
    return true;
}

static bool sum(mote_gl_job *job)
{
    const mote_frame *frame = job->frame;
    job->pass.sums.stride = frame->view->width;
    job->pass.sums.rows = frame->view->height;
    job->pass.sums.slice_size = frame->view->width * frame->view->height;
    fit_sums(job->gl, SUMS, FLAGS, summed_pixels(frame));
    if (frame->has_solids && !find_nearest(job))
        return false;
    for (mote_draw draw = {0}; mote_frame_next(frame, &draw);)
        if (!(is_worth_widening(job, &draw)
                  ? deposit_as_dots(job, &draw)
                  : deposit(job, &draw, frame->has_solids ? MOTE_SHADER(UNHIDDEN) : 0, 1)))
            return false;
    job->gl->api.MemoryBarrier(BARRIERS);
    return true;
}

const mote_gl_backend mote_compute_backend = {
    .can_draw = can_draw, .cast = cast, .sum = sum, .run_pass = run_pass};
