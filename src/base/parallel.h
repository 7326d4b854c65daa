#ifndef MOTE_BASE_PARALLEL_H
#define MOTE_BASE_PARALLEL_H

#include <motefx/host.h>

/* `worker` is below host->jobs.workers, and no two calls at once share one: index scratch by it. */
typedef void mote_range_task(void *context, size_t begin, size_t end, uint32_t worker);

/* Calls `task` on [0, grain), [grain, 2 grain), ... up to `count`. The ranges are the same for any
 * number of threads, so begin / grain can index partial results. Tasks must not allocate or nest. */
void mote_parallel_for(const mote_host *host, size_t count, size_t grain, mote_range_task *task,
                       void *context);

/* memcpy, a huge page to a task. */
void mote_parallel_copy(const mote_host *host, void *to, const void *from, size_t size);

/* A quick hash, for telling large arrays apart. */
uint64_t mote_digest(const mote_host *host, const uint32_t *words, size_t count, uint64_t seed);

#endif
