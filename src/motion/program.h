/* A user's effect, compiled. */
#ifndef MOTE_MOTION_PROGRAM_H
#define MOTE_MOTION_PROGRAM_H

#include "base/maths.h"
#include "motion/effects.h"

enum { MOTE_LONGEST_EFFECT = 1 << 16, MOTE_UNIFORM_NAME_SIZE = 32 };

typedef struct mote_uniform {
    char name[MOTE_UNIFORM_NAME_SIZE];
    uint32_t key; /* mote_name_key of that */
    uint32_t size;
    float initial[4];
} mote_uniform;

/* One block with no pointer in it, so that it may be copied, also to another instance of this build. */
typedef struct mote_program {
    uint64_t content; /* a hash of the source */
    uint32_t size;
    uint32_t ending;
    /* Where its parts begin, in bytes from its own start; 0 for one that it lacks. First the texts, */
    uint32_t source, glsl, wgsl, options, partner, classic;
    uint32_t move, place, shade; /* and then the bytecode. */
    uint32_t options_line, partner_line, classic_line;
    uint32_t uniform_count;
    mote_uniform uniforms[MOTE_MOST_UNIFORMS];
} mote_program;

/* Free it with mote_free. A mistake's message begins with "name:line". */
mote_program *mote_program_compile(const mote_host *host, const char *name, const char *text, size_t size,
                                   mote_error *error);

static inline const void *mote_program_part(const mote_program *program, uint32_t offset)
{
    return (const char *)program + offset;
}

static inline uint32_t mote_name_key(const char *name)
{
    uint32_t key = 0;
    while (*name)
        key = mote_hash(key + (uint8_t)*name++);
    return key;
}

struct mote_bytecode;
typedef void mote_bytecode_runner(const struct mote_bytecode *code, mote_batch *batch,
                                  const Uniforms *uniforms);
MOTE_DECLARE_KERNEL(mote_bytecode_runner, mote_run_bytecode);

#endif
