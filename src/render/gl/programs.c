/* Compiling and linking. */
#include "base/error.h"
#include "render/gl/renderer.h"
#include <string.h>

static GLuint attach(const mote_gl *gl, GLuint program, const mote_variant *variant, mote_shader_kind kind)
{
    static const GLenum kinds[] = {[MOTE_COMPUTE_SHADER] = GL_COMPUTE_SHADER,
                                   [MOTE_VERTEX_SHADER] = GL_VERTEX_SHADER,
                                   [MOTE_FRAGMENT_SHADER] = GL_FRAGMENT_SHADER};
    const char *version = kind == MOTE_COMPUTE_SHADER ? "#version 430\n"
                                                        "#extension GL_NV_shader_thread_shuffle : enable\n"
                                                        "#extension GL_NV_gpu_shader5 : enable\n"
                          : gl->traits.is_es          ? "#version 300 es\n"
                                                      : "#version 330\n";
    mote_shader_text text;
    mote_gpu_write_shader(&gl->gpu, variant, kind, version, &text);
    const GLuint shader = gl->api.CreateShader(kinds[kind]);
    gl->api.ShaderSource(shader, MOTE_SHADER_PARTS, text.parts, NULL);
    gl->api.CompileShader(shader);
    gl->api.AttachShader(program, shader);
    return shader;
}

uint32_t mote_gl_make_program(mote_gpu *gpu, const mote_variant *variant, mote_error *error)
{
    const mote_gl *gl = mote_gl_of(gpu);
    const mote_gl_api *api = &gl->api;
    const GLuint program = api->CreateProgram();
    const GLuint shaders[] = {
        attach(gl, program, variant, variant->fragment ? MOTE_VERTEX_SHADER : MOTE_COMPUTE_SHADER),
        variant->fragment ? attach(gl, program, variant, MOTE_FRAGMENT_SHADER) : 0};
    GLint linked = 0;
    char log[400] = "";
    api->LinkProgram(program);
    api->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked)
        api->GetProgramInfoLog(program, sizeof log / 4, NULL, log);
    for (int i = 0; i < 2 && shaders[i]; i++) {
        if (!linked)
            api->GetShaderInfoLog(shaders[i], (GLsizei)(sizeof log - strlen(log)), NULL, log + strlen(log));
        api->DeleteShader(shaders[i]);
    }
    if (!linked) {
        api->DeleteProgram(program);
        return mote_fail(error, MOTE_ERROR_GRAPHICS, "the graphics driver refused a shader: %s", log);
    }
    api->UseProgram(program);
#define SET_UNIT(sampler) api->Uniform1i(api->GetUniformLocation(program, #sampler), MOTE_UNIT_##sampler);
    MOTE_SAMPLERS(SET_UNIT)
    return program;
}
