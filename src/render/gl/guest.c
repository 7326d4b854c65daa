/* Drawing as a guest in someone else's context: its state is noted, set to what we expect, and put back. */
#include "base/error.h"
#include "render/gl/renderer.h"

enum { TEXTURE_UNITS = 2, STORAGE_BINDINGS = 7, ES_SWITCHES = 10 };

static const GLenum switches[] = {GL_BLEND,
                                  GL_DEPTH_TEST,
                                  GL_SCISSOR_TEST,
                                  GL_STENCIL_TEST,
                                  GL_CULL_FACE,
                                  GL_RASTERIZER_DISCARD,
                                  GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_SAMPLE_COVERAGE,
                                  GL_POLYGON_OFFSET_FILL,
                                  GL_DITHER,
                                  GL_FRAMEBUFFER_SRGB,
                                  GL_PROGRAM_POINT_SIZE};
static const GLenum unpacking[] = {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS};
static const GLenum blending[] = {GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                  GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
static const GLenum image_unit[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                    GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};

typedef struct binding {
    GLint name;
    GLint64 start, size;
} binding;

typedef struct state {
    bool on[MOTE_COUNT_OF(switches)];
    GLint unpack[MOTE_COUNT_OF(unpacking)], blend[MOTE_COUNT_OF(blending)], image[MOTE_COUNT_OF(image_unit)];
    GLint program, layout, draw_framebuffer, read_framebuffer, viewport[4], color_mask[4], depth_mask,
        depth_test;
    GLint array_buffer, unpack_buffer, uniform_buffer, storage_buffer;
    GLint unit, textures[TEXTURE_UNITS], samplers[TEXTURE_UNITS];
    GLfloat clear_color[4], clear_depth;
    binding uniforms, storage[STORAGE_BINDINGS];
} state;

static size_t switch_count(const mote_gl *gl)
{
    return gl->traits.is_es ? ES_SWITCHES : MOTE_COUNT_OF(switches);
}

/* In both families of names, the start and the size follow the binding. */
static binding note_binding(const mote_gl_api *api, GLenum query, GLuint index)
{
    binding found = {0};
    api->GetIntegeri_v(query, index, &found.name);
    api->GetInteger64i_v(query + 1, index, &found.start);
    api->GetInteger64i_v(query + 2, index, &found.size);
    return found;
}

static void restore_binding(const mote_gl_api *api, GLenum target, GLuint index, binding old)
{
    if (old.name && old.size)
        api->BindBufferRange(target, index, (GLuint)old.name, (GLintptr)old.start, (GLsizeiptr)old.size);
    else
        api->BindBufferBase(target, index, (GLuint)old.name);
}

static void note_state(const mote_gl *gl, state *s)
{
    const mote_gl_api *api = &gl->api;
    const struct {
        GLenum name;
        GLint *value;
    } integers[] = {{GL_CURRENT_PROGRAM, &s->program},
                    {GL_VERTEX_ARRAY_BINDING, &s->layout},
                    {GL_DRAW_FRAMEBUFFER_BINDING, &s->draw_framebuffer},
                    {GL_READ_FRAMEBUFFER_BINDING, &s->read_framebuffer},
                    {GL_VIEWPORT, s->viewport},
                    {GL_COLOR_WRITEMASK, s->color_mask},
                    {GL_DEPTH_WRITEMASK, &s->depth_mask},
                    {GL_DEPTH_FUNC, &s->depth_test},
                    {GL_ARRAY_BUFFER_BINDING, &s->array_buffer},
                    {GL_PIXEL_UNPACK_BUFFER_BINDING, &s->unpack_buffer},
                    {GL_UNIFORM_BUFFER_BINDING, &s->uniform_buffer},
                    {GL_ACTIVE_TEXTURE, &s->unit}};
    for (size_t i = 0; i < MOTE_COUNT_OF(integers); i++)
        api->GetIntegerv(integers[i].name, integers[i].value);
    for (size_t i = 0; i < switch_count(gl); i++)
        s->on[i] = api->IsEnabled(switches[i]);
    for (size_t i = 0; i < MOTE_COUNT_OF(unpacking); i++)
        api->GetIntegerv(unpacking[i], &s->unpack[i]);
    for (size_t i = 0; i < MOTE_COUNT_OF(blending); i++)
        api->GetIntegerv(blending[i], &s->blend[i]);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        api->ActiveTexture(GL_TEXTURE0 + unit);
        api->GetIntegerv(GL_TEXTURE_BINDING_2D, &s->textures[unit]);
        api->GetIntegerv(GL_SAMPLER_BINDING, &s->samplers[unit]);
    }
    api->GetFloatv(GL_COLOR_CLEAR_VALUE, s->clear_color);
    api->GetFloatv(GL_DEPTH_CLEAR_VALUE, &s->clear_depth);
    s->uniforms = note_binding(api, GL_UNIFORM_BUFFER_BINDING, 0);
    if (gl->backend != &mote_compute_backend)
        return;
    api->GetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &s->storage_buffer);
    for (GLuint i = 0; i < STORAGE_BINDINGS; i++)
        s->storage[i] = note_binding(api, GL_SHADER_STORAGE_BUFFER_BINDING, i);
    for (size_t i = 0; i < MOTE_COUNT_OF(image_unit); i++)
        api->GetIntegeri_v(image_unit[i], 0, &s->image[i]);
}

static void apply_state(const mote_gl *gl, const state *s)
{
    const mote_gl_api *api = &gl->api;
    for (size_t i = 0; i < switch_count(gl); i++)
        (s->on[i] ? api->Enable : api->Disable)(switches[i]);
    for (size_t i = 0; i < MOTE_COUNT_OF(unpacking); i++)
        api->PixelStorei(unpacking[i], s->unpack[i]);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        mote_gl_bind_texture(gl, unit, (GLuint)s->textures[unit]);
        api->BindSampler(unit, (GLuint)s->samplers[unit]);
    }
    api->ActiveTexture((GLenum)s->unit);
    api->BlendFuncSeparate(s->blend[0], s->blend[1], s->blend[2], s->blend[3]);
    api->BlendEquationSeparate(s->blend[4], s->blend[5]);
    api->UseProgram((GLuint)s->program);
    api->BindVertexArray((GLuint)s->layout);
    api->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)s->draw_framebuffer);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)s->read_framebuffer);
    api->Viewport(s->viewport[0], s->viewport[1], s->viewport[2], s->viewport[3]);
    api->ColorMask(s->color_mask[0], s->color_mask[1], s->color_mask[2], s->color_mask[3]);
    api->DepthMask(s->depth_mask);
    api->DepthFunc((GLenum)s->depth_test);
    api->ClearColor(s->clear_color[0], s->clear_color[1], s->clear_color[2], s->clear_color[3]);
    api->ClearDepthf(s->clear_depth);
    api->BindBuffer(GL_ARRAY_BUFFER, (GLuint)s->array_buffer);
    api->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)s->unpack_buffer);
    restore_binding(api, GL_UNIFORM_BUFFER, 0, s->uniforms);
    api->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)s->uniform_buffer);
    if (gl->backend != &mote_compute_backend)
        return;
    for (GLuint i = 0; i < STORAGE_BINDINGS; i++)
        restore_binding(api, GL_SHADER_STORAGE_BUFFER, i, s->storage[i]);
    api->BindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)s->storage_buffer);
    api->BindImageTexture(0, (GLuint)s->image[0], s->image[1], s->image[2], s->image[3], s->image[4],
                          s->image[5]);
}

bool mote_gl_draw(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                  mote_error *error)
{
    if (!gl)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "drawing needs a renderer");
    if (!mote_gl_check(gl, error))
        return mote_fail_in(error, "before motefx was called");
    state found = {0};
    note_state(gl, &found);
    state expected = found;
    for (size_t i = 0; i < MOTE_COUNT_OF(switches); i++)
        expected.on[i] = false;
    expected.unpack[0] = expected.unpack[1] = expected.unpack[2] = expected.unpack_buffer = 0;
    expected.samplers[0] = expected.samplers[1] = 0;
    expected.blend[4] = expected.blend[5] = GL_FUNC_ADD;
    expected.clear_depth = 1;
    apply_state(gl, &expected);

    const mote_gl_target target = {NULL, (GLuint)found.draw_framebuffer, found.viewport[0],
                                   found.viewport[1]};
    const bool done = mote_gl_render(gl, scene, view, layer, &target, error);
    apply_state(gl, &found);
    return mote_gl_check(gl, done ? error : NULL) && done;
}
