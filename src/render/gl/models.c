/* Models, as triangles with four samples a pixel. Both renderers draw them this way. */
#include "render/gl/renderer.h"
#include "shader_sources.h"

enum { SAMPLES = 4, VERTEX_ATTRIBUTES = 4 };

static void draw_parts(mote_gl *gl, mote_draw *draw, const mote_model *model, Run run)
{
    static const GLuint units[MOTE_MAP_KINDS] = {MOTE_UNIT_first_image, MOTE_UNIT_second_image,
                                                 MOTE_UNIT_normal_image, MOTE_UNIT_finish_image};
    const mote_gl_upload *upload = mote_gl_uploaded(gl, model->content);
    gl->api.BindVertexArray(gl->model_layout);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, upload->chunks[0]);
    gl->api.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, upload->chunks[1]);
    for (GLuint i = 0; i < VERTEX_ATTRIBUTES; i++) {
        gl->api.EnableVertexAttribArray(i);
        gl->api.VertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(mote_model_vertex),
                                    (const void *)(i * sizeof(vec4)));
    }
    const mote_model_part *parts = mote_model_parts(model);
    for (const mote_model_part *part = parts; part < parts + model->part_count; part++) {
        const mote_model_material *material = &part->material;
        float has[MOTE_MAP_KINDS];
        for (int kind = 0; kind < MOTE_MAP_KINDS; kind++) {
            has[kind] = material->maps[kind] != MOTE_NO_MAP;
            mote_gl_bind_texture(gl, units[kind],
                                 has[kind] ? upload->chunks[upload->chunk_count + material->maps[kind]] : 0);
        }
        run.material = (Material){.has_maps = {has[0], has[1], has[2], has[3]},
                                  .emissive = mote_vec3(material->emissive),
                                  .alpha_cutoff = material->alpha_cutoff,
                                  .metalness = material->metalness,
                                  .smoothness = material->smoothness,
                                  .normal_scale = material->normal_scale};
        mote_gl_set_run(gl, draw, &run);
        gl->api.DrawElementsInstanced(GL_TRIANGLES, 3 * (GLsizei)part->triangle_count, GL_UNSIGNED_INT,
                                      (const void *)(sizeof(uint32_t[3]) * part->first_triangle), 1);
    }
}

bool mote_gl_draw_models(const mote_gl_job *job, mote_shader_flags flags)
{
    const mote_frame instant = mote_casting_frame(job->frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);)
        for (int end = 0; end < 2; end++) {
            const mote_model *model = mote_model_at_end(&draw, end);
            if (!model)
                continue;
            const mote_shader_flags own = MOTE_SHADER(MODEL) | (draw.only_casts ? 0 : MOTE_SHADER(ERODES)) |
                                          (model->kind == MOTE_MODEL_MESH ? 0 : MOTE_SHADER(PICTURE));
            if (!mote_gl_use(job->gl, NULL, draw.moment.painting, flags | own,
                             MOTE_GLSL_MODELS MOTE_GLSL_MODEL, job->error))
                return false;
            draw_parts(job->gl, &draw, model, (Run){.exposure = instant.finish.exposure});
        }
    return true;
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

static void resolve_samples(const mote_gl *gl, const mote_gl_texture *into, GLbitfield what)
{
    const GLint width = (GLint)into->width, height = (GLint)into->height;
    gl->api.BindFramebuffer(GL_DRAW_FRAMEBUFFER, into->framebuffer);
    gl->api.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, what, GL_NEAREST);
}

bool mote_gl_make_model_images(const mote_gl_job *job)
{
    mote_gl *gl = job->gl;
    const mote_gl_api *api = &gl->api;
    const uint32_t width = job->frame->view->width, height = job->frame->view->height;
    if (!mote_gl_fit_texture(gl, &gl->model_light, GL_RGBA16F, width, height, job->error) ||
        !mote_gl_fit_texture(gl, &gl->model_depths, GL_DEPTH_COMPONENT32F, width, height, job->error))
        return false;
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
    if (!mote_gl_draw_models(job, 0))
        return false;
    resolve_samples(gl, &gl->model_light, GL_COLOR_BUFFER_BIT);
    resolve_samples(gl, &gl->model_depths, GL_DEPTH_BUFFER_BIT);
    mote_gl_bind_texture(gl, MOTE_UNIT_model_depths, gl->model_depths.name);
    return true;
}
