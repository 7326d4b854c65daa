/* Random effects, run three ways: as bytecode, as the GLSL that we make of them, and as their own text, which
 * the driver's compiler reads with no help from ours. MOTEFX_PROGRAMS sets how many. */
#include "library/context.h"
#include "random_programs.h"
#include "running.h"
#include "shader_sources.h"
#include <motefx/gl.h>
#include <stdio.h>
#include <stdlib.h>

static void run_on_gl(const char *effect, vec4 particles[MOTE_BATCH], const Uniforms *uniforms)
{
    const char *parts[] = {"#version 450\n#define nearest roundEven\n" MOTE_GLSL_LIBRARY MOTE_GLSL_FOR_USERS,
                           effect,
                           "layout(local_size_x = 256) in;\nlayout(std430, binding = 0) buffer Particles { "
                           "vec4 particles[]; };\n"
                           "void main() { Particle p; vec4 own = particles[gl_LocalInvocationIndex];\n"
                           "p.from = p.to = own.xyz; p.blend = own.w; move(p); "
                           "particles[gl_LocalInvocationIndex].xyz = p.position; }"};
    const GLuint program = GL(CreateShaderProgramv)(GL_COMPUTE_SHADER, 3, parts);
    GLint linked;
    char log[1000];
    GL(GetProgramiv)(program, GL_LINK_STATUS, &linked);
    GL(GetProgramInfoLog)(program, sizeof log, NULL, log);
    if (!linked)
        fail_msg("%s", log);
    GLuint buffers[2];
    GL(CreateBuffers)(2, buffers);
    GL(NamedBufferData)(buffers[0], MOTE_BATCH * sizeof *particles, particles, GL_DYNAMIC_READ);
    GL(NamedBufferData)(buffers[1], sizeof *uniforms, uniforms, GL_STATIC_DRAW);
    GL(BindBufferBase)(GL_SHADER_STORAGE_BUFFER, 0, buffers[0]);
    GL(BindBufferBase)(GL_UNIFORM_BUFFER, 0, buffers[1]);
    GL(UseProgram)(program);
    GL(DispatchCompute)(1, 1, 1);
    GL(MemoryBarrier)(GL_BUFFER_UPDATE_BARRIER_BIT);
    GL(GetNamedBufferSubData)(buffers[0], 0, MOTE_BATCH * sizeof *particles, particles);
    GL(DeleteBuffers)(2, buffers);
    GL(DeleteProgram)(program);
}

static float small_number(uint32_t seed)
{
    return (float)(mote_hash(seed) & 255) / 16 - 8;
}

static void compare(const char *text, const mote_program *program, uint32_t seed)
{
    static mote_batch batch;
    const Uniforms uniforms = {.time = small_number(seed), .wind = {0.5f, small_number(~seed), -3}};
    vec4 start[MOTE_BATCH], end[MOTE_BATCH];
    for (uint32_t i = 0, n = seed << 10; i < MOTE_BATCH; i++, n += 4) {
        start[i] = vec4(small_number(n), small_number(n + 1), small_number(n + 2), small_number(n + 3));
        batch.from[0][i] = start[i].x;
        batch.from[1][i] = start[i].y;
        batch.from[2][i] = start[i].z;
        batch.blend[i] = start[i].w;
    }
    run_move(program, &batch, &uniforms);
    for (int lowered = 1; lowered >= 0; lowered--) {
        run_on_gl(lowered ? mote_program_part(program, program->glsl) : text, memcpy(end, start, sizeof end),
                  &uniforms);
        for (int i = 0; i < MOTE_BATCH; i++)
            if (end[i].x != batch.position[0][i] || end[i].y != batch.position[1][i] ||
                end[i].z != batch.position[2][i]) {
                fputs(text, stderr);

                fail_msg("program %u, from %g %g %g at blend %g: x is %g in bytecode, and %g by %s", seed,
                         start[i].x, start[i].y, start[i].z, start[i].w, batch.position[0][i], end[i].x,
                         lowered ? "our GLSL" : "its own text on GL");
            }
    }
}

static void the_bytecode_agrees_with_gl(void **state)
{
    (void)state;
    static author writer;
#ifdef MOTE_SCALAR
    const uint32_t usual = 3;
#else
    const uint32_t usual = 20;
#endif
    const char *asked = getenv("MOTEFX_PROGRAMS");
    const uint32_t count = asked ? (uint32_t)strtoul(asked, NULL, 10) : usual;
    context c = {.profile = CORE};
    open_context(&c);
    uint32_t compared = 0;
    for (uint32_t seed = 1; seed <= count; seed++) {
        write_random_effect(&writer, seed);
        mote_error error;
        mote_program *program = try_compiling(writer.text, &error);
        if (!program && !strstr(error.message, "the limit is") && !strstr(error.message, "at once"))
            fail_msg("program %u: %s", seed, error.message);
        if (program)
            compare(writer.text, program, seed);
        compared += program != NULL;
        free_program(program);
    }
    close_context(&c);
    print_message("compared %u programs; %u were past a limit\n", compared, count - compared);
    assert_true(compared > count / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_bytecode_agrees_with_gl)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
