/* Shader variants: the shared text, the stages that a draw asks for, and a renderer's own main. */
#include "base/error.h"
#include "render/gl/renderer.h"
#include "shader_sources.h"
#include <string.h>

enum { LONGEST_HEAD = 3072 };

#ifdef __wasm__
#define HAS_COMPUTE false
#else
#define HAS_COMPUTE true
#endif

static void write_head(const mote_gl *gl, mote_stage_set stages, mote_shader_flags flags, GLenum kind,
                       char *head)
{
#define FLAG_NAME(name) #name,
    static const char *const flag_names[] = {MOTE_SHADER_FLAGS(FLAG_NAME)};
    static const char *const stage_names[] = {
#define MOVE(name) #name,
#define PREPARE MOVE
#define SHADE MOVE
#define OF_EFFECT MOVE
#include "motion/stages.def"
    };
    char *at = head, *const end = head + LONGEST_HEAD;
    at += mote_format(at, LONGEST_HEAD, "#version %s\n#define VERTEX %d\n",
                      HAS_COMPUTE && kind == GL_COMPUTE_SHADER
                          ? "430\n#extension GL_NV_shader_thread_shuffle : "
                            "enable\n#extension GL_NV_gpu_shader5 : enable"
                      : gl->traits.is_es ? "300 es"
                                         : "330",
                      kind == GL_VERTEX_SHADER);
    for (unsigned i = 0; i < MOTE_COUNT_OF(flag_names); i++)
        at +=
            mote_format(at, (size_t)(end - at), "#define %s %u\n", flag_names[i], (unsigned)(flags >> i & 1));
    at += mote_format(at, (size_t)(end - at),
                      "#define DETAILED %d\n#define MOVING %d\n#define HELD %d\n#define RUN_STAGES ",
                      !!(stages & (MOTE_STAGE(surface) | MOTE_STAGE(veil))), !!(stages & MOTE_STAGE(coast)),
                      !!(stages & MOTE_STAGE(hold)));
    mote_stage_set tail = mote_tail_stages(stages);
    for (unsigned i = 0; i < MOTE_STAGE_COUNT; i++, tail >>= 1)
        if (tail & 1)
            at += mote_format(at, (size_t)(end - at), "%s(p);", stage_names[i]);
    for (unsigned i = 0; i < MOTE_STAGE_COUNT; i++, stages >>= 1)
        if (stages & 1)
            at += mote_format(at, (size_t)(end - at),
                              i == MOTE_STAGE_hide ? "%s(p);if(p.weight<=0.0)return;" : "%s(p);",
                              stage_names[i]);
}

static const char *effect_text(const mote_effect *effect)
{
    static const char *const texts[] = {
#define EFFECT(name, ...) MOTE_GLSL_EFFECT_##name,
#include "motion/effects.def"
    };
    return effect->program ? mote_program_part(effect->program, effect->program->glsl) : texts[effect->id];
}

static GLuint attach(const mote_gl *gl, const mote_gl_program *program, GLenum kind, const char *own)
{
    char head[LONGEST_HEAD];
    write_head(gl, program->stages, program->flags, kind, head);
    const bool is_model = program->flags & MOTE_SHADER(MODEL), is_pass = !program->effect && !is_model;
    const bool moves = program->effect && kind != GL_FRAGMENT_SHADER;
    const char *parts[] = {head,
                           "\n",
                           MOTE_GLSL_COMMON,
                           is_pass ? MOTE_GLSL_POST : MOTE_GLSL_PARTICLE,
                           moves || is_model ? MOTE_GLSL_STAGES : "",
                           moves ? effect_text(program->effect) : "",
                           own};
    const GLuint shader = gl->api.CreateShader(kind);
    gl->api.ShaderSource(shader, MOTE_COUNT_OF(parts), parts, NULL);
    gl->api.CompileShader(shader);
    gl->api.AttachShader(program->name, shader);
    return shader;
}

static bool link_program(const mote_gl *gl, mote_gl_program *program, const char *own, mote_error *error)
{
    const mote_gl_api *api = &gl->api;
    const bool computes = HAS_COMPUTE && program->flags & MOTE_SHADER(COMPUTE);
    program->name = api->CreateProgram();
    const GLuint shaders[] = {attach(gl, program, computes ? GL_COMPUTE_SHADER : GL_VERTEX_SHADER, own),
                              computes ? 0 : attach(gl, program, GL_FRAGMENT_SHADER, own)};
    GLint linked = 0;
    char log[400] = "";
    api->LinkProgram(program->name);
    api->GetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (!linked)
        api->GetProgramInfoLog(program->name, sizeof log / 4, NULL, log);
    for (int i = 0; i < 2 && shaders[i]; i++) {
        if (!linked)
            api->GetShaderInfoLog(shaders[i], (GLsizei)(sizeof log - strlen(log)), NULL, log + strlen(log));
        api->DeleteShader(shaders[i]);
    }
    if (!linked) {
        api->DeleteProgram(program->name);
        return mote_fail(error, MOTE_ERROR_GRAPHICS, "the graphics driver refused a shader: %s", log);
    }
    api->UseProgram(program->name);
#define SET_UNIT(sampler)                                                                                    \
    api->Uniform1i(api->GetUniformLocation(program->name, #sampler), MOTE_UNIT_##sampler);
    MOTE_SAMPLERS(SET_UNIT)
    return true;
}

const mote_gl_program *mote_gl_use(mote_gl *gl, const mote_effect *effect, mote_stage_set stages,
                                   mote_shader_flags flags, const char *own, mote_error *error)
{
    const uint64_t effect_key = !effect ? 0 : effect->program ? effect->program->content : effect->id;
    mote_gl_program *program = gl->programs;
    while (program &&
           (program->effect_key != effect_key || program->stages != stages || program->flags != flags))
        program = program->next;
    if (program) {
        gl->api.UseProgram(program->name);
        return program;
    }
    program = mote_alloc(&gl->host, 1, sizeof *program, error);
    if (program) {
        *program = (mote_gl_program){.next = gl->programs,
                                     .effect = effect,
                                     .effect_key = effect_key,
                                     .stages = stages,
                                     .flags = flags};
        if (link_program(gl, program, own, error))
            return gl->programs = program;
    }
    mote_free(&gl->host, program);
    return NULL;
}
