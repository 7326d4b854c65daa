#include "render/gl/renderer.h"

#include "base/error.h"

mote_gl *mote_gl_start(const mote_host *host, const mote_gl_api *api, const mote_gl_traits *traits,
                       const mote_gl_backend *backend, mote_error *error)
{
    mote_gl *gl = mote_alloc_zero(host, 1, sizeof *gl, error);
    if (gl) {
        gl->host = *host;
        gl->api = *api;
        gl->traits = *traits;
        gl->backend = backend;
    }
    return gl;
}

void mote_gl_drop_texture(mote_gl *gl, mote_gl_texture *texture)
{
    if (texture->name) {
        gl->api.DeleteFramebuffers(1, &texture->framebuffer);
        gl->api.DeleteTextures(1, &texture->name);
    }
    *texture = (mote_gl_texture){0};
}

void mote_gl_destroy(mote_gl *gl)
{
    if (!gl)
        return;
    mote_gl_drop_uploads(gl, true);
    for (mote_gl_program *program = gl->programs, *next; program; program = next) {
        next = program->next;
        gl->api.DeleteProgram(program->name);
        mote_free(&gl->host, program);
    }
    for (int level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        mote_gl_drop_texture(gl, &gl->halved[level]);
        mote_gl_drop_texture(gl, &gl->spread[level]);
    }
    mote_gl_drop_texture(gl, &gl->sums);
    mote_gl_drop_texture(gl, &gl->nearest);
    mote_gl_drop_texture(gl, &gl->picture);
    gl->api.DeleteBuffers(MOTE_COMPUTE_BUFFERS, gl->buffers);
    gl->api.DeleteBuffers(1, &gl->uniforms);
    gl->api.DeleteVertexArrays(1, &gl->particles_layout);
    gl->api.DeleteVertexArrays(1, &gl->empty_layout);
    mote_free(&gl->host, gl);
}

void mote_gl_bind_texture(const mote_gl *gl, GLuint unit, GLuint texture)
{
    gl->api.ActiveTexture(GL_TEXTURE0 + unit);
    gl->api.BindTexture(GL_TEXTURE_2D, texture);
}

bool mote_gl_fit_texture(mote_gl *gl, mote_gl_texture *texture, GLenum format, uint32_t width,
                         uint32_t height, mote_error *error)
{
    if (texture->format == format && texture->width == width && texture->height == height)
        return true;
    const mote_gl_api *api = &gl->api;
    const bool is_depth = format == GL_DEPTH_COMPONENT32F;
    const GLint filter = format == GL_RGBA16F ? GL_LINEAR : GL_NEAREST;
    mote_gl_drop_texture(gl, texture);
    api->GenTextures(1, &texture->name);
    mote_gl_bind_texture(gl, 0, texture->name);
    api->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, (GLsizei)width, (GLsizei)height, 0,
                    is_depth ? GL_DEPTH_COMPONENT : GL_RGBA, format == GL_RGBA8 ? GL_UNSIGNED_BYTE : GL_FLOAT,
                    NULL);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    api->GenFramebuffers(1, &texture->framebuffer);
    api->BindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    api->FramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_TEXTURE_2D, texture->name, 0);
    if (!is_depth && api->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return mote_fail(error, MOTE_ERROR_GRAPHICS, "the graphics driver cannot draw into a %ux%u texture",
                         width, height);
    texture->format = format;
    texture->width = width;
    texture->height = height;
    return true;
}

typedef struct passes {
    mote_gl *gl;
    const mote_frame *frame;
    vec4 values[4];
    mote_error *error;
} passes;

/* `first` is NULL where the pass reads the sums. */
static bool run(passes *p, uint32_t flags, const mote_gl_texture *first, const mote_gl_texture *second,
                const mote_gl_target *target)
{
    mote_gl_bind_texture(p->gl, 1, second ? second->name : 0);
    mote_gl_bind_texture(p->gl, 0, (first ? first : &p->gl->sums)->name);
    const mote_gl_backend *backend = target->texture ? p->gl->backend : &mote_points_backend;
    return backend->run_pass(p->gl, p->frame, flags, p->values, target, p->error);
}

static bool make_bloom(passes *p, uint32_t blending)
{
    mote_gl *gl = p->gl;
    const mote_finish *finish = &p->frame->finish;
    for (uint32_t level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        const uint32_t width = mote_bloom_side(p->frame->view->width, finish->bloom_shift + level);
        const uint32_t height = mote_bloom_side(p->frame->view->height, finish->bloom_shift + level);
        if (!mote_gl_fit_texture(gl, &gl->halved[level], GL_RGBA16F, width, height, p->error) ||
            !mote_gl_fit_texture(gl, &gl->spread[level], GL_RGBA16F, width, height, p->error) ||
            !run(p, level ? MOTE_SHADER(HALVE) : MOTE_SHADER(GATHER) | blending,
                 level ? &gl->halved[level - 1] : NULL, NULL,
                 &(mote_gl_target){.texture = &gl->halved[level]}))
            return false;
    }
    for (int level = MOTE_BLOOM_LEVELS - 1; level >= 0; level--) {
        const bool last = level == MOTE_BLOOM_LEVELS - 1;
        p->values[2] = vec4(finish->bloom_weights[level], last ? 0 : 1, 0, 0);
        if (!run(p, MOTE_SHADER(SPREAD), &gl->halved[level],
                 last ? &gl->halved[level] : &gl->spread[level + 1],
                 &(mote_gl_target){.texture = &gl->spread[level]}))
            return false;
    }
    return true;
}

static bool finish_picture(mote_gl *gl, const mote_frame *frame, const mote_gl_target *target,
                           mote_error *error)
{
    const mote_finish *finish = &frame->finish;
    const mote_view *view = frame->view;
    const uint32_t blending = finish->additive ? MOTE_SHADER(ADDITIVE) : 0;
    const bool direct = target && gl->backend->finishes_anywhere;
    passes p = {
        gl,
        frame,
        {finish->background,
         {(float)view->width, (float)view->height, (float)(1U << finish->bloom_shift), 1 / frame->unit},
         {0, 0, 0, 0},
         {target ? (float)target->x : 0, target ? (float)target->y : 0, finish->glow, 0}},
        error};
    if ((finish->blooms && !make_bloom(&p, blending)) ||
        (!direct && !mote_gl_fit_texture(gl, &gl->picture, GL_RGBA8, view->width, view->height, error)))
        return false;
    p.values[2] =
        vec4(finish->exposure, finish->grain, finish->grain_cells_a_pixel, (float)finish->grain_seed);
    const uint32_t flags = MOTE_SHADER(FINISH) | blending | (finish->blooms ? MOTE_SHADER(BLOOM) : 0) |
                           (finish->grain == 0 && finish->background.w == 1 ? MOTE_SHADER(PLAIN) : 0);
    if (direct)
        return run(&p, flags | MOTE_SHADER(PRESENT), NULL, &gl->spread[0], target);
    return run(&p, flags, NULL, &gl->spread[0], &(mote_gl_target){.texture = &gl->picture}) &&
           (!target || run(&p, MOTE_SHADER(PRESENT), &gl->picture, NULL, target));
}

bool mote_gl_render(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                    const mote_gl_target *target, mote_error *error)
{
    mote_frame frame;
    if (!mote_frame_begin(scene, view, &frame, error) || !mote_gl_upload_scene(gl, scene, error))
        return false;
    if (!gl->uniforms) {
        gl->api.GenVertexArrays(1, &gl->particles_layout);
        gl->api.GenVertexArrays(1, &gl->empty_layout);
        gl->api.GenBuffers(1, &gl->uniforms);
        gl->api.BindBuffer(GL_UNIFORM_BUFFER, gl->uniforms);
        gl->api.BufferData(GL_UNIFORM_BUFFER, sizeof(Uniforms), NULL, GL_DYNAMIC_DRAW);
    }
    gl->frames_drawn++;
    /* Floating-point sums need no scaling up. */
    if (layer != MOTE_GL_PICTURE || gl->backend == &mote_points_backend)
        frame.unit = 1;
    if (layer == MOTE_GL_PICTURE)
        return gl->backend->sum(gl, &frame, error) && finish_picture(gl, &frame, target, error);
    if (!target || !view->clip_from_scene)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "drawing among the host's geometry needs clip_from_scene");
    return mote_points_draw_direct(gl, &frame, layer == MOTE_GL_PARTICLES_LINEAR, target, error);
}
