/* The device's calls, as OpenGL's. */
#include "base/error.h"
#include "render/gl/renderer.h"

static const struct {
    GLenum stored, format, type;
} formats[] = {
    [MOTE_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [MOTE_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_FLOAT},
    [MOTE_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [MOTE_RGBA32UI] = {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    [MOTE_DEPTH32F] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
};

static const mote_gl_api *api_of(mote_gpu *gpu)
{
    return &mote_gl_of(gpu)->api;
}

static uint32_t make_buffer(mote_gpu *gpu, mote_buffer_kind kind, size_t size, const void *data)
{
    static const GLenum targets[] = {[MOTE_BUFFER_DATA] = GL_ARRAY_BUFFER,
                                     [MOTE_BUFFER_INDICES] = GL_ELEMENT_ARRAY_BUFFER,
                                     [MOTE_BUFFER_SUMS] = GL_SHADER_STORAGE_BUFFER};
    const mote_gl_api *api = api_of(gpu);
    GLuint buffer;
    /* Indices are bound to a vertex array, which must not be the host's. */
    if (kind == MOTE_BUFFER_INDICES)
        api->BindVertexArray(mote_gl_of(gpu)->model_layout);
    api->GenBuffers(1, &buffer);
    api->BindBuffer(targets[kind], buffer);
    api->BufferData(targets[kind], (GLsizeiptr)size, data, GL_STATIC_DRAW);
    if (kind == MOTE_BUFFER_SUMS)
        api->ClearBufferData(targets[kind], GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return buffer;
}

static void write_buffer(mote_gpu *gpu, uint32_t buffer, size_t offset, size_t size, const void *data)
{
    const mote_gl *gl = mote_gl_of(gpu);
    gl->api.BindBuffer(GL_ARRAY_BUFFER, buffer);
    if (!(gl->traits.send_quickly && gl->traits.send_quickly(gl, offset, data, size)))
        gl->api.BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

static void drop_buffer(mote_gpu *gpu, uint32_t buffer)
{
    api_of(gpu)->DeleteBuffers(1, &buffer);
}

static void bind_texture(mote_gpu *gpu, uint32_t unit, uint32_t texture)
{
    api_of(gpu)->ActiveTexture(GL_TEXTURE0 + unit);
    api_of(gpu)->BindTexture(GL_TEXTURE_2D, texture);
}

static void write_texture(mote_gpu *gpu, const mote_gpu_texture *texture, uint32_t level, const void *texels)
{
    bind_texture(gpu, MOTE_UNIT_first_image, texture->name);
    api_of(gpu)->TexImage2D(GL_TEXTURE_2D, (GLint)level, (GLint)formats[texture->format].stored,
                            (GLsizei)mote_map_side(texture->width, level),
                            (GLsizei)mote_map_side(texture->height, level), 0,
                            formats[texture->format].format, formats[texture->format].type, texels);
}

static void write_rows(mote_gpu *gpu, const mote_gpu_texture *texture, uint32_t first, uint32_t count,
                       const void *texels)
{
    bind_texture(gpu, MOTE_UNIT_first_image, texture->name);
    api_of(gpu)->TexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)first, (GLsizei)texture->width, (GLsizei)count,
                               GL_RGBA_INTEGER, GL_UNSIGNED_INT, texels);
}

static bool make_texture(mote_gpu *gpu, mote_gpu_texture *texture, mote_error *error)
{
    static const GLint wraps[] = {[MOTE_WRAP_REPEAT] = GL_REPEAT,
                                  [MOTE_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [MOTE_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    const mote_gl_api *api = api_of(gpu);
    const GLint filter = texture->format <= MOTE_RGBA16F ? GL_LINEAR : GL_NEAREST;
    api->GenTextures(1, &texture->name);
    bind_texture(gpu, MOTE_UNIT_first_image, texture->name);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                       texture->level_count > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[texture->wrap_u]);
    api->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[texture->wrap_v]);
    if (texture->level_count)
        return true;
    const bool is_depth = texture->format == MOTE_DEPTH32F;
    write_texture(gpu, texture, 0, NULL);
    bind_texture(gpu, MOTE_UNIT_first_image, 0);
    api->GenFramebuffers(1, &texture->framebuffer);
    api->BindFramebuffer(GL_FRAMEBUFFER, texture->framebuffer);
    api->FramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_TEXTURE_2D, texture->name, 0);
    return is_depth || api->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           mote_fail(error, MOTE_ERROR_GRAPHICS, "the graphics driver cannot draw into a %ux%u texture",
                     texture->width, texture->height);
}

static void drop_texture(mote_gpu *gpu, const mote_gpu_texture *texture)
{
    api_of(gpu)->DeleteFramebuffers(1, &texture->framebuffer);
    api_of(gpu)->DeleteTextures(1, &texture->name);
}

static void use_program(mote_gpu *gpu, uint32_t program)
{
    api_of(gpu)->UseProgram(program);
}

static void drop_program(mote_gpu *gpu, uint32_t program)
{
    api_of(gpu)->DeleteProgram(program);
}

static void set_uniforms(mote_gpu *gpu, const void *block, size_t size)
{
    api_of(gpu)->BindBufferBase(GL_UNIFORM_BUFFER, 0, mote_gl_of(gpu)->uniforms);
    api_of(gpu)->BufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)size, block);
}

static void bind_buffer(mote_gpu *gpu, uint32_t binding, uint32_t buffer)
{
    api_of(gpu)->BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
}

static void bind_result(mote_gpu *gpu, const mote_gpu_texture *texture)
{
    api_of(gpu)->BindImageTexture(0, texture->name, 0, GL_FALSE, 0, GL_WRITE_ONLY,
                                  formats[texture->format].stored);
}

static void dispatch(mote_gpu *gpu, uint32_t across, uint32_t down)
{
    api_of(gpu)->DispatchCompute(across, down, 1);
}

static void barrier(mote_gpu *gpu)
{
    api_of(gpu)->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                               GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                               GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

const mote_device mote_gl_device = {
    .make_buffer = make_buffer,
    .write_buffer = write_buffer,
    .drop_buffer = drop_buffer,
    .make_texture = make_texture,
    .write_texture = write_texture,
    .write_rows = write_rows,
    .drop_texture = drop_texture,
    .bind_texture = bind_texture,
    .make_program = mote_gl_make_program,
    .use_program = use_program,
    .drop_program = drop_program,
    .set_uniforms = set_uniforms,
    .begin_models = mote_gl_begin_models,
    .end_models = mote_gl_end_models,
    .draw_triangles = mote_gl_draw_triangles,
    .bind_buffer = bind_buffer,
    .bind_result = bind_result,
    .dispatch = dispatch,
    .barrier = barrier,
};
