#include "base/parallel.h"

#include <stdatomic.h>
#include <string.h>

typedef struct range_loop {
    mote_range_task *task;
    void *context;
    size_t count, grain;
    atomic_size_t next;
} range_loop;

static void take_ranges(void *context, uint32_t worker)
{
    range_loop *loop = context;
    for (;;) {
        const size_t begin = atomic_fetch_add_explicit(&loop->next, loop->grain, memory_order_relaxed);
        if (begin >= loop->count)
            return;
        const size_t left = loop->count - begin;
        loop->task(loop->context, begin, begin + (left < loop->grain ? left : loop->grain), worker);
    }
}

void mote_parallel_for(const mote_host *host, size_t count, size_t grain, mote_range_task *task,
                       void *context)
{
    range_loop loop = {.task = task, .context = context, .count = count, .grain = grain};
    const size_t ranges = (count + grain - 1) / grain;
    const uint32_t workers = ranges < host->jobs.workers ? (uint32_t)ranges : host->jobs.workers;
    if (workers > 1)
        host->jobs.run(host->jobs.user, take_ranges, &loop, workers);
    else
        take_ranges(&loop, 0);
}

typedef struct copying {
    char *to;
    const char *from;
} copying;

static void copy_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const copying *job = context;
    memcpy(job->to + begin, job->from + begin, end - begin);
}

void mote_parallel_copy(const mote_host *host, void *to, const void *from, size_t size)
{
    mote_parallel_for(host, size, 2 << 20, copy_range, &(copying){to, from});
}

typedef struct digest {
    const uint32_t *words;
    _Atomic uint64_t sum;
} digest;

static void digest_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    digest *job = context;
    uint64_t sum = 0;
    for (size_t i = begin; i < end; i++)
        sum += (uint64_t)job->words[i] * ((uint32_t)i * 0x9e3779b2U + 0x7feb352dU);
    job->sum += sum;
}

uint64_t mote_digest(const mote_host *host, const uint32_t *words, size_t count, uint64_t seed)
{
    digest job = {words, seed};
    mote_parallel_for(host, count, 1 << 18, digest_range, &job);
    return job.sum;
}
