/* Stands in for src/motion/program.c, by asking compiler.wasm. Only a worker can. */
#include "glue.h"

/* The result is allocated here, and a failure is in web.error. */
mote_program *IMPORT(compile)(const char *name, const char *text, size_t size);

mote_program *mote_program_compile(const mote_host *host, const char *name, const char *text, size_t size,
                                   mote_error *error)
{
    (void)host, (void)error;
    return page_compile(name, text, size);
}
