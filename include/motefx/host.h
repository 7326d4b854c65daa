/* Errors, and what a program lends to motefx: memory, threads and a progress report. */
#ifndef MOTEFX_HOST_H
#define MOTEFX_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define MOTE_API __attribute__((visibility("default")))
#else
#define MOTE_API
#endif

/* Room for later releases to add fields without changing a struct's size. Leave it alone: start each such
 * struct from its _defaults function, or from an initialiser, which zeroes what it does not name. */
#define MOTE_RESERVED(words) uint64_t reserved[words]

#ifdef __cplusplus
extern "C" {
#endif

/* "major.minor.patch" */
MOTE_API const char *mote_version(void);

typedef enum mote_error_kind {
    MOTE_OK,
    MOTE_ERROR_ARGUMENT,    /* a bad call or option value */
    MOTE_ERROR_MEMORY,      /* an allocation failed, or the work would not fit */
    MOTE_ERROR_IO,          /* a file or program could not be opened, read or written */
    MOTE_ERROR_TRUNCATED,   /* the data ends early */
    MOTE_ERROR_FORMAT,      /* the data is damaged, or holds nothing to draw */
    MOTE_ERROR_UNSUPPORTED, /* the data is valid, but motefx cannot use it */
    MOTE_ERROR_LIMIT,       /* past a documented limit */
    MOTE_ERROR_GRAPHICS,    /* OpenGL failed */
    MOTE_ERROR_CANCELLED,   /* the progress callback said stop */
    MOTE_ERROR_PENDING      /* a platform that cannot block is still fetching: call again */
} mote_error_kind;

/* Every call that can fail takes one last; it may be NULL. */
typedef struct mote_error {
    mote_error_kind kind;
    char message[508]; /* one line of UTF-8 */
} mote_error;

/* Called only on the thread that called motefx, never from a job. */
typedef struct mote_allocator {
    void *(*allocate)(void *user, size_t size); /* NULL on failure */
    void (*release)(void *user, void *memory);
    void *user;
} mote_allocator;

typedef void mote_job(void *context, uint32_t worker);

/* `run` calls job(context, w) once for each w below `count`, in any order and on any threads,
 * and returns when all have. `count` is at most `workers`. Jobs never wait for each other. */
typedef struct mote_jobs {
    void (*run)(void *user, mote_job *job, void *context, uint32_t count);
    uint32_t workers;
    void *user;
} mote_jobs;

typedef enum mote_isa { MOTE_ISA_PORTABLE, MOTE_ISA_AVX2, MOTE_ISA_AVX512 } mote_isa;

typedef struct mote_host {
    mote_allocator allocator;
    mote_jobs jobs;
    /* Optional. Called on the calling thread during long work; return false to cancel it. */
    bool (*progress)(void *user, const char *stage, float fraction);
    /* Optional. Told, in one line, of something missing that the work can do without. */
    void (*warn)(void *user, const char *message);
    void *progress_user; /* for both */
    mote_isa isa;        /* may be lowered; results are the same bytes for each */
    MOTE_RESERVED(4);
} mote_host;

/* malloc, the calling thread alone, and the best instruction set of this processor. */
MOTE_API mote_host mote_host_defaults(void);

/* Built-in threads. Several threads may share a pool; their runs take turns. */
typedef struct mote_pool mote_pool;

/* `threads` counts the caller; 0 means one for each processor this process may use.
 * The host, which supplies the allocator, may be NULL. */
MOTE_API mote_pool *mote_pool_create(const mote_host *host, uint32_t threads, mote_error *error);
MOTE_API mote_jobs mote_pool_jobs(mote_pool *pool);
MOTE_API void mote_pool_destroy(mote_pool *pool);

#ifdef __cplusplus
}
#endif
#endif
