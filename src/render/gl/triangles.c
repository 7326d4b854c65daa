/* Models' triangles, with four samples a pixel. */
#include "render/gl/renderer.h"

enum { SAMPLES = 4 };

void mote_gl_draw_triangles(mote_gpu *gpu, uint32_t vertices, uint32_t indices, uint32_t first,
                            uint32_t count)
{
    const mote_gl *gl = mote_gl_of(gpu);
    gl->api.BindVertexArray(gl->model_layout);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, vertices);
    gl->api.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    for (GLuint i = 0; i < sizeof(mote_model_vertex) / sizeof(vec4); i++) {
        gl->api.EnableVertexAttribArray(i);
        gl->api.VertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(mote_model_vertex),
                                    (const void *)(i * sizeof(vec4)));
    }
    gl->api.DrawElementsInstanced(GL_TRIANGLES, 3 * (GLsizei)count, GL_UNSIGNED_INT,
                                  (const void *)(sizeof(uint32_t[3]) * first), 1);
}

void mote_gl_drop_samples(mote_gl *gl)
{
    if (gl->samples.framebuffer) {
        gl->api.DeleteFramebuffers(1, &gl->samples.framebuffer);
        gl->api.DeleteRenderbuffers(2, gl->samples.buffers);
    }
    gl->samples = (mote_gl_samples){0};
}

static void fit_samples(mote_gl *gl, uint32_t width, uint32_t height)
{
    static const GLenum formats[2] = {GL_RGBA16F, GL_DEPTH_COMPONENT32F},
                        slots[2] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    const mote_gl_api *api = &gl->api;
    if (gl->samples.width == width && gl->samples.height == height)
        return;
    mote_gl_drop_samples(gl);
    gl->samples.width = width;
    gl->samples.height = height;
    api->GenFramebuffers(1, &gl->samples.framebuffer);
    api->BindFramebuffer(GL_FRAMEBUFFER, gl->samples.framebuffer);
    for (int i = 0; i < 2; i++) {
        api->GenRenderbuffers(1, &gl->samples.buffers[i]);
        api->BindRenderbuffer(GL_RENDERBUFFER, gl->samples.buffers[i]);
        api->RenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, formats[i], (GLsizei)width,
                                            (GLsizei)height);
        api->FramebufferRenderbuffer(GL_FRAMEBUFFER, slots[i], GL_RENDERBUFFER, gl->samples.buffers[i]);
    }
}

static void resolve_samples(const mote_gl *gl, const mote_gpu_texture *into, GLbitfield what)
{
    const GLint width = (GLint)into->width, height = (GLint)into->height;
    gl->api.BindFramebuffer(GL_DRAW_FRAMEBUFFER, into->framebuffer);
    gl->api.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, what, GL_NEAREST);
}

void mote_gl_begin_models(mote_gpu *gpu)
{
    mote_gl *gl = mote_gl_of(gpu);
    const mote_gl_api *api = &gl->api;
    const uint32_t width = gpu->model_light.width, height = gpu->model_light.height;
    fit_samples(gl, width, height);
    api->BindFramebuffer(GL_FRAMEBUFFER, gl->samples.framebuffer);
    api->Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    api->ColorMask(1, 1, 1, 1);
    api->DepthMask(1);
    api->ClearColor(0, 0, 0, 0);
    api->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    api->Disable(GL_BLEND);
    api->Enable(GL_DEPTH_TEST);
    api->DepthFunc(GL_LESS);
}

void mote_gl_end_models(mote_gpu *gpu)
{
    resolve_samples(mote_gl_of(gpu), &gpu->model_light, GL_COLOR_BUFFER_BIT);
    resolve_samples(mote_gl_of(gpu), &gpu->model_depths, GL_DEPTH_BUFFER_BIT);
}
