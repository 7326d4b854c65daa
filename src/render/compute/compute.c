/* The compute renderer: compute shaders move the particles, and add integers as the CPU renderer does. */
#include "base/error.h"
#include "pose/order.h"
#include "render/gl/renderer.h"
#include "shader_sources.h"

/* Each one's binding is its number plus two; the first two are the step's ends. */
enum { SUMS, FLAGS, NEAREST, STAMPS, STAMP_FLAGS };
enum { SIZES_LOCATION = 100, RUN_LOCATION = 101 };
enum {
    THREADS = 256,
    A_ROUND = 2 * THREADS,
    MOST_ROUNDS = 16,
    GROUPS_WANTED = 900,
    MOST_GROUPS_ACROSS = 32768,
    WIDEST_STAMP = 16
};

#define FAR_BITS 0x7f000000U
#define BARRIERS (GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT)

static void bind(const mote_gl *gl, int binding_of, int buffer)
{
    gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, (GLuint)binding_of + 2, gl->buffers[buffer]);
}

/* Leaves it bound, and zero if it is new. */
static bool fit_buffer(mote_gl *gl, int buffer, uint64_t size, mote_error *error)
{
    if (size > gl->traits.largest_block)
        return mote_fail(
            error, MOTE_ERROR_LIMIT,
            "this graphics driver's buffers are too small for such a picture: use the cpu renderer");
    if (!gl->buffers[buffer])
        gl->api.GenBuffers(1, &gl->buffers[buffer]);
    bind(gl, buffer, buffer);
    if (gl->buffer_sizes[buffer] != size) {
        gl->api.BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
        gl->api.ClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
        gl->buffer_sizes[buffer] = size;
    }
    return true;
}

static bool fit_sums(mote_gl *gl, int sums, int flags, uint64_t pixels, mote_error *error)
{
    return fit_buffer(gl, sums, 16 * pixels, error) && fit_buffer(gl, flags, 4 * pixels + 4, error);
}

typedef struct pass_size {
    uint32_t width, height, stride, word; /* `word` is the shader's sizes.z */
} pass_size;

static bool dispatch_pass(mote_gl *gl, uint32_t flags, const vec4 values[4], pass_size size,
                          mote_error *error)
{
    const mote_gl_program *program =
        mote_gl_use(gl, NULL, 0, flags | MOTE_SHADER(COMPUTE), MOTE_GLSL_SUMS MOTE_GLSL_COMPUTE_PASS, error);
    if (!program)
        return false;
    if (values)
        gl->api.Uniform4fv(program->values, 4, &values->x);
    if (!(flags & (MOTE_SHADER(HALVE) | MOTE_SHADER(SPREAD))))
        gl->api.Uniform4ui(SIZES_LOCATION, size.stride, gl->frames_drawn, size.word, 0);
    gl->api.DispatchCompute((size.width + 31) / 32, (size.height + 7) / 8, 1);
    gl->api.MemoryBarrier(BARRIERS | GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                          GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    return true;
}

static bool run_pass(mote_gl *gl, const mote_frame *frame, uint32_t flags, const vec4 values[4],
                     const mote_gl_target *target, mote_error *error)
{
    gl->api.BindImageTexture(0, target->texture->name, 0, GL_FALSE, 0, GL_WRITE_ONLY,
                             target->texture->format);
    return dispatch_pass(gl, flags, values,
                         (pass_size){target->texture->width, target->texture->height, frame->view->width, 0},
                         error);
}

/* Fills a buffer of width by height times four words, and leaves the ordinary sums bound. */
static bool clear(mote_gl *gl, int sums, int flags, pass_size size, mote_error *error)
{
    bind(gl, SUMS, sums);
    bind(gl, FLAGS, flags);
    const bool done = dispatch_pass(gl, MOTE_SHADER(CLEAR), NULL, size, error);
    bind(gl, SUMS, SUMS);
    bind(gl, FLAGS, FLAGS);
    return done;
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

/* `stamp` is the side of the squares that single pixels stand for. */
static bool deposit(mote_gl *gl, const mote_frame *frame, const mote_draw *draw, uint32_t flags,
                    uint32_t stamp, mote_error *error)
{
    const mote_moment *moment = &draw->moment;
    const bool nearest = flags & MOTE_SHADER(NEAREST);
    flags |= mote_gl_set_draw(gl, draw) | MOTE_SHADER(COMPUTE) | (stamp > 1 ? MOTE_SHADER(DOT) : 0) |
             (nearest ? 0 : MOTE_SHADER(CACHED));
    flags |= !(flags & MOTE_SHADER(DOT)) && draw->largest_size > 8 ? MOTE_SHADER(LARGE) : 0;
    flags |= (is_scattered(moment) ? MOTE_SHADER(SCATTERED) : 0) |
             (frame->finish.additive ? MOTE_SHADER(ADDITIVE) : 0);
    const mote_gl_program *program =
        mote_gl_use(gl, moment->effect, nearest ? mote_depth_stages(moment->stages) : moment->stages, flags,
                    MOTE_GLSL_SUMS MOTE_GLSL_DEPOSIT, error);
    if (!program)
        return false;
    const uint32_t rounds = rounds_for(moment->from->count, flags & MOTE_SHADER(DOT)), run = rounds * A_ROUND;
    const vec4 values = {(float)draw->image_level, moment->from->details ? 3.0f : 2.0f,
                         0.5f * (float)stamp - 1, 0};
    gl->api.Uniform4fv(program->values, 1, &values.x);
    gl->api.Uniform4ui(SIZES_LOCATION, frame->view->width + stamp - 1, gl->frames_drawn,
                       frame->view->height + stamp - 1, MOTE_MIN(0x80000000U / run, 1U << 23));
    const mote_gl_upload *from = mote_gl_uploaded(gl, moment->from->stats.content);
    const mote_gl_upload *to = mote_gl_uploaded(gl, moment->to->stats.content);
    for (uint32_t chunk = 0; chunk < from->chunk_count; chunk++) {
        const size_t first = chunk * gl->traits.chunk_size,
                     count = mote_gl_chunk_count(gl, moment->from, first);
        const uint32_t groups = (uint32_t)((count - 1) / run + 1),
                       rows = (groups - 1) / MOST_GROUPS_ACROSS + 1;
        gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, from->chunks[chunk]);
        gl->api.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, to->chunks[chunk]);
        gl->api.Uniform4ui(RUN_LOCATION, (GLuint)first, (GLuint)count, (GLuint)mote_padded(count), rounds);
        gl->api.DispatchCompute((groups - 1) / rows + 1, rows, 1);
    }
    return true;
}

/* Light adds, so many squares of one size are single pixels, widened once. */
static bool deposit_as_stamps(mote_gl *gl, const mote_frame *frame, const mote_draw *draw, mote_error *error)
{
    const uint32_t width = frame->view->width, height = frame->view->height;
    const vec4 values[4] = {{0, 0, 0, 0}, {(float)width, (float)height, 0, 0}};
    if (!fit_sums(gl, STAMPS, STAMP_FLAGS, (uint64_t)(width + WIDEST_STAMP) * (height + WIDEST_STAMP), error))
        return false;
    bind(gl, SUMS, STAMPS);
    bind(gl, FLAGS, STAMP_FLAGS);
    if (!deposit(gl, frame, draw, 0, draw->stamp, error))
        return false;
    bind(gl, SUMS, SUMS);
    bind(gl, FLAGS, FLAGS);
    gl->api.MemoryBarrier(BARRIERS);
    return dispatch_pass(gl, MOTE_SHADER(WIDEN), values, (pass_size){width, height, width, draw->stamp},
                         error) &&
           clear(gl, STAMPS, STAMP_FLAGS,
                 (pass_size){width + WIDEST_STAMP, height + WIDEST_STAMP, width + WIDEST_STAMP, 0}, error);
}

static bool is_worth_widening(const mote_frame *frame, const mote_draw *draw)
{
    return !frame->has_solids && draw->stamp > 1 && draw->stamp <= WIDEST_STAMP &&
           (uint64_t)draw->moment.from->count * draw->stamp * draw->stamp >
               2 * (uint64_t)frame->view->width * frame->view->height;
}

static bool sum(mote_gl *gl, const mote_frame *frame, mote_error *error)
{
    const uint64_t pixels = (uint64_t)frame->view->width * frame->view->height;
    if (!fit_sums(gl, SUMS, FLAGS, pixels, error) ||
        (frame->has_solids && !fit_buffer(gl, NEAREST, 4 * pixels + 16, error)))
        return false;
    if (frame->has_solids) {
        const uint32_t quarter = frame->view->width / 4 + 1;
        if (!clear(gl, NEAREST, FLAGS, (pass_size){quarter, frame->view->height, quarter, FAR_BITS}, error))
            return false;
        for (mote_draw draw = {0}; mote_frame_next(frame, &draw);)
            if (draw.occludes && !deposit(gl, frame, &draw, MOTE_SHADER(NEAREST), 1, error))
                return false;
        gl->api.MemoryBarrier(BARRIERS);
    }
    for (mote_draw draw = {0}; mote_frame_next(frame, &draw);)
        if (!(is_worth_widening(frame, &draw)
                  ? deposit_as_stamps(gl, frame, &draw, error)
                  : deposit(gl, frame, &draw, frame->has_solids ? MOTE_SHADER(UNHIDDEN) : 0, 1, error)))
            return false;
    gl->api.MemoryBarrier(BARRIERS);
    return true;
}

const mote_gl_backend mote_compute_backend = {sum, run_pass, false};
