/* What the sampling and pairing benchmarks share: their arguments, a clock and a count of memory. */
#ifndef MOTE_BENCH_PREPARING_H
#define MOTE_BENCH_PREPARING_H

#include "native/load.h"
#include "sample/builtin.h"
#include "sample/sample.h"
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct bench {
    mote_host host;
    mote_error error;
    size_t count, live_bytes, peak_bytes;
    int repeats;
} bench;

static inline void require(const bench *run, bool done)
{
    if (done)
        return;
    fprintf(stderr, "%s\n", run->error.message);
    exit(1);
}

/* For one thread, processor time, which other programs disturb less. */
static inline double seconds(const bench *run)
{
    if (run->host.jobs.workers == 1)
        return (double)clock() / CLOCKS_PER_SEC;
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline void *allocate_counted(void *user, size_t size)
{
    bench *run = user;
    void *memory = mote_host_defaults().allocator.allocate(NULL, size);
    run->live_bytes += malloc_usable_size(memory);
    run->peak_bytes = run->live_bytes > run->peak_bytes ? run->live_bytes : run->peak_bytes;
    return memory;
}

static inline void release_counted(void *user, void *memory)
{
    ((bench *)user)->live_bytes -= malloc_usable_size(memory);
    free(memory);
}

/* From the arguments COUNT and THREADS. */
static inline void start_bench(bench *run, char **arguments)
{
    *run = (bench){mote_host_defaults(), .count = (size_t)strtod(arguments[0], NULL)};
    run->repeats = run->count > 3000000 ? 1 : 5;
    mote_pool *pool = mote_pool_create(&run->host, (uint32_t)strtoul(arguments[1], NULL, 10), &run->error);
    require(run, pool);
    run->host.jobs = mote_pool_jobs(pool);
    run->host.allocator = (mote_allocator){allocate_counted, release_counted, run};
}

/* Its memory is not counted, and is never freed. */
static inline mote_mesh load_mesh(bench *run, const char *name)
{
    const mote_host host = mote_host_defaults();
    mote_shape shape = {.arena.host = &host};
    require(run, strncmp(name, "shape:", 6) != 0
                     ? mote_load_shape(name, &(mote_read_desc){0}, &shape, &run->error)
                     : mote_builtin_make(name + 6, run->count, &shape, &run->error));
    return shape.mesh;
}

#endif
