/* compiler.wasm: the stage language's compiler, as a module of its own, which is fetched only for a user's
 * effect. */
#include "handover.h"

bool EXPORT(give_program)(const char *name, const char *text, size_t size)
{
    mote_program *program = mote_program_compile(&web.host, name, text, size, &web.error);
    if (program)
        page_give(program, program->size);
    mote_free(&web.host, program);
    return program;
}
