/* The points renderer: the vertex shader moves each particle, and blending makes the sums. */
#include "render/gl/renderer.h"
#include "shader_sources.h"

/* A 16-bit float sum loses deposits fainter than this. WebGL allows a stride of 255 bytes. */
#define FAINTEST_HALF_DEPOSIT 0.04f
enum { MOST_SKIPPED = 31, MIXING_ROUNDS = 11 };

static void point_at(const mote_gl *gl, GLuint attribute, GLint words, size_t offset, uint32_t skip,
                     bool quads)
{
    gl->api.EnableVertexAttribArray(attribute);
    gl->api.VertexAttribIPointer(attribute, words, GL_UNSIGNED_INT, (GLsizei)(4 * words * skip),
                                 (const void *)offset);
    gl->api.VertexAttribDivisor(attribute, quads);
}

/* An array that the pose lacks is never read, so its attribute may point at the places. */
static void bind_chunk(const mote_gl *gl, GLuint end, const mote_pose *pose, size_t first, uint32_t skip,
                       bool quads)
{
    const size_t start = first % gl->traits.chunk_size;
    const size_t padded = mote_padded(mote_gl_chunk_count(gl, pose, first - start));
    gl->api.BindBuffer(GL_ARRAY_BUFFER,
                       mote_gl_uploaded(gl, pose->stats.content)->chunks[first / gl->traits.chunk_size]);
    point_at(gl, end, 2, 8 * start, skip, quads);
    point_at(gl, 2 + end, 1, pose->details ? 8 * padded + 4 * start : 0, skip, quads);
    if (!end)
        point_at(gl, 4, 1, pose->velocities ? (pose->details ? 12 : 8) * padded + 4 * start : 0, skip, quads);
}

/* `side` is -1 for the particles that face away or lie hidden, 1 for the rest, and 0 for all. */
static bool draw_particles(mote_gl *gl, const mote_frame *frame, const mote_draw *draw, uint32_t flags,
                           int side, const mote_gl_target *target, mote_error *error)
{
    const mote_moment *moment = &draw->moment;
    const bool quads = 3.4f * draw->largest_size + 3 >
                       MOTE_MIN(gl->traits.largest_point, MOTE_MIN(frame->view->width, frame->view->height));
    flags |= mote_gl_set_draw(gl, draw) | (quads && draw->stamp != 1 ? MOTE_SHADER(QUADS) : 0);
    const mote_gl_program *program = mote_gl_use(
        gl, moment->effect, flags & MOTE_SHADER(NEAREST) ? mote_depth_stages(moment->stages) : moment->stages,
        flags, MOTE_GLSL_POINTS, error);
    /* Where sums are coarse, fewer and brighter particles stand for the rest. */
    const bool coarse = !target->texture || target->texture->format == GL_RGBA16F;
    const uint32_t thinning =
        coarse ? (uint32_t)MOTE_MIN(FAINTEST_HALF_DEPOSIT / (draw->usual_weight + 1e-9f), MOST_SKIPPED) | 1
               : 1;
    /* Where order shows, interleaved rounds mix the parts that overlap, much as sums would. */
    const bool mixes = !target->texture && !frame->finish.additive && !draw->occludes && side >= 0;
    const uint32_t skip = thinning * (mixes ? MOTE_MIN(MOST_SKIPPED / thinning, MIXING_ROUNDS) : 1);
    for (size_t first = 0; program && first < moment->from->count; first += gl->traits.chunk_size) {
        const uint32_t held = (uint32_t)mote_gl_chunk_count(gl, moment->from, first);
        for (uint32_t start = 0; start < MOTE_MIN(skip, held); start += thinning) {
            const GLsizei count = (GLsizei)((held - start - 1) / skip + 1);
            const vec4 values[3] = {
                {(float)draw->image_level, (float)(first >> 16), (float)skip, frame->finish.exposure},
                {(float)target->x, (float)target->y, frame->has_solids ? 0.9f : 1, (float)side},
                {(float)start, (float)thinning, 0, 0}};
            gl->api.Uniform4fv(program->values, 3, &values->x);
            bind_chunk(gl, 0, moment->from, first + start, skip, flags & MOTE_SHADER(QUADS));
            bind_chunk(gl, 1, moment->to, first + start, skip, flags & MOTE_SHADER(QUADS));
            if (flags & MOTE_SHADER(QUADS))
                gl->api.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
            else
                gl->api.DrawArrays(GL_POINTS, 0, count);
        }
    }
    return program;
}

static void aim(const mote_gl *gl, const mote_frame *frame, const mote_gl_target *target)
{
    const mote_gl_texture *texture = target->texture;
    gl->api.BindFramebuffer(GL_FRAMEBUFFER, texture ? texture->framebuffer : target->framebuffer);
    gl->api.Viewport(target->x, target->y, (GLsizei)(texture ? texture->width : frame->view->width),
                     (GLsizei)(texture ? texture->height : frame->view->height));
    gl->api.ColorMask(1, 1, 1, 1);
}

static bool draw_all(mote_gl *gl, const mote_frame *frame, uint32_t flags, const mote_gl_target *target,
                     mote_error *error)
{
    const mote_gl_api *api = &gl->api;
    api->BindVertexArray(gl->particles_layout);
    api->Enable(GL_BLEND);
    (frame->has_solids || !target->texture ? api->Enable : api->Disable)(GL_DEPTH_TEST);
    api->DepthFunc(gl->reverses_depth ? GL_GEQUAL : GL_LEQUAL);
    if (!gl->traits.is_es)
        api->Enable(GL_PROGRAM_POINT_SIZE);
    for (int pass = !frame->has_solids; pass < 2; pass++) {
        api->ColorMask(pass, pass, pass, pass);
        api->DepthMask(!pass);
        for (mote_draw draw = {0}; mote_frame_next(frame, &draw);) {
            /* In a host's target the last particle wins, so a lit shape's dim far side has to go first. */
            const int sided = !target->texture && !draw.occludes && (draw.moment.stages & MOTE_STAGE(light));
            for (int side = -sided; side <= sided && (pass || draw.occludes); side += 2)
                if (!draw_particles(gl, frame, &draw, flags | (pass ? 0 : MOTE_SHADER(NEAREST)), side, target,
                                    error))
                    return false;
        }
    }
    return true;
}

bool mote_points_draw_direct(mote_gl *gl, const mote_frame *frame, bool linear, const mote_gl_target *target,
                             mote_error *error)
{
    const bool additive = frame->finish.additive;
    aim(gl, frame, target);
    gl->api.BlendFuncSeparate(GL_ONE, additive ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                              GL_ONE_MINUS_SRC_ALPHA);
    const uint32_t flags = (additive ? MOTE_SHADER(ADDITIVE) : 0) | (linear ? MOTE_SHADER(LINEAR) : 0);
    return draw_all(gl, frame, MOTE_SHADER(DIRECT) | flags, target, error);
}

static bool sum(mote_gl *gl, const mote_frame *frame, mote_error *error)
{
    /* Added light is full at 1, so half floats hold it, and they blend faster. */
    const bool halves =
        !gl->traits.blends_floats || (frame->finish.additive && frame->usual_weight >= FAINTEST_HALF_DEPOSIT);
    const uint32_t width = frame->view->width, height = frame->view->height;
    if (!mote_gl_fit_texture(gl, &gl->sums, halves ? GL_RGBA16F : GL_RGBA32F, width, height, error) ||
        (frame->has_solids &&
         !mote_gl_fit_texture(gl, &gl->nearest, GL_DEPTH_COMPONENT32F, width, height, error)))
        return false;
    const mote_gl_target target = {.texture = &gl->sums};
    aim(gl, frame, &target);
    gl->api.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                                 frame->has_solids ? gl->nearest.name : 0, 0);
    gl->api.DepthMask(1);
    gl->api.ClearColor(0, 0, 0, 0);
    gl->api.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    gl->api.BlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE);
    return draw_all(gl, frame, 0, &target, error);
}

static bool run_pass(mote_gl *gl, const mote_frame *frame, uint32_t flags, const vec4 values[4],
                     const mote_gl_target *target, mote_error *error)
{
    const mote_gl_program *program = mote_gl_use(gl, NULL, 0, flags, MOTE_GLSL_POINTS_PASS, error);
    if (!program)
        return false;
    aim(gl, frame, target);
    gl->api.Disable(GL_DEPTH_TEST);
    (target->texture ? gl->api.Disable : gl->api.Enable)(GL_BLEND);
    gl->api.BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->api.Uniform4fv(program->values, 4, &values->x);
    gl->api.BindVertexArray(gl->empty_layout);
    gl->api.DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

const mote_gl_backend mote_points_backend = {sum, run_pass, true};
