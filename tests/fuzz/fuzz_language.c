/* The compiler alone, with next to no library, which makes it many times quicker than fuzz_effect. */
#include "fuzz/fuzzing.h"
#include "language/bytecode.h"
#include "language/print.h"
#include "language/traits.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char library[] = "struct Particle { vec3 from, to, position; float blend; uint random; };"
                                  "struct Uniforms { float time; vec4 params[4]; };"
                                  "layout(std140) uniform Draw { Uniforms U; };";
    const mote_host host = mote_host_defaults();
    mote_error error = {0};
    mote_compiler compiler;
    if (!mote_compiler_start(&compiler, &host, &error) ||
        !mote_compiler_add(&compiler, "library", library, sizeof library - 1))
        abort();
    const mote_syntax *before = compiler.latest;
    compiler.is_users = true;
    mote_compiler_add(&compiler, "own.glsl", (const char *)data, size);
    for (const mote_syntax *own = compiler.latest; own != before && !compiler.failed; own = own->next) {
        mote_code code;
        if (own->kind == MOTE_SYNTAX_PARAMETER)
            mote_constant_value(&compiler, own);
        if (own->kind != MOTE_SYNTAX_FUNCTION || !mote_lower(&compiler, own, &code))
            continue;
        mote_print_function(&(mote_printer){.compiler = &compiler, .dialect = MOTE_DIALECT_GLSL}, &code, "f");
        if (mote_is_stage(own))
            mote_assemble(&compiler, &code, own->token);
    }
    if (compiler.failed && error.kind == MOTE_OK)
        abort();
    mote_compiler_end(&compiler);
    return 0;
}
