/* The built-in threads. The caller works too, so a run never waits for a sleeper to wake. */
#define _GNU_SOURCE
#include "base/error.h"
#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

/* A frame is several short runs; yielding this often between them is cheaper than sleeping. */
enum { MOST_THREADS = 1024, YIELDS_BEFORE_SLEEP = 200 };

struct mote_pool {
    mote_host host;
    pthread_mutex_t turn, lock;
    pthread_cond_t work_posted, work_done;
    mote_job *job;
    void *context;
    atomic_uint unclaimed, unfinished;
    bool closing;
    uint32_t started;
    pthread_t threads[];
};

static void work_until_none_left(mote_pool *pool)
{
    unsigned left = atomic_load(&pool->unclaimed);
    while (left) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->job(pool->context, left - 1);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1) {
            pthread_mutex_lock(&pool->lock);
            pthread_cond_signal(&pool->work_done);
            pthread_mutex_unlock(&pool->lock);
        }
        left = atomic_load(&pool->unclaimed);
    }
}

static void *serve(void *argument)
{
    mote_pool *pool = argument;
    for (bool closing = false; !closing;) {
        work_until_none_left(pool);
        for (int i = 0; i < YIELDS_BEFORE_SLEEP && !atomic_load(&pool->unclaimed); i++)
            sched_yield();
        if (atomic_load(&pool->unclaimed))
            continue;
        pthread_mutex_lock(&pool->lock);
        while (!atomic_load(&pool->unclaimed) && !pool->closing)
            pthread_cond_wait(&pool->work_posted, &pool->lock);
        closing = pool->closing;
        pthread_mutex_unlock(&pool->lock);
    }
    return NULL;
}

static void run(void *user, mote_job *job, void *context, uint32_t count)
{
    mote_pool *pool = user;
    pthread_mutex_lock(&pool->turn);
    pool->job = job;
    pool->context = context;
    atomic_store(&pool->unfinished, count);
    pthread_mutex_lock(&pool->lock);
    atomic_store(&pool->unclaimed, count);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->work_posted);

    work_until_none_left(pool);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && atomic_load(&pool->unfinished); i++)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    while (atomic_load(&pool->unfinished))
        pthread_cond_wait(&pool->work_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_mutex_unlock(&pool->turn);
}

static uint32_t processor_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

mote_pool *mote_pool_create(const mote_host *host, uint32_t threads, mote_error *error)
{
    threads = threads ? threads : processor_count();
    threads = threads < MOST_THREADS ? threads : MOST_THREADS;
    mote_pool *pool = mote_alloc_zero(host, 1, sizeof *pool + threads * sizeof(pthread_t), error);
    if (!pool)
        return NULL;
    pool->host = *host;
    pthread_mutex_init(&pool->turn, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->work_done, NULL);
    /* Results do not depend on the count, so a system that allows fewer threads is only slower. */
    while (pool->started + 1 < threads && !pthread_create(&pool->threads[pool->started], NULL, serve, pool))
        pool->started++;
    return pool;
}

mote_jobs mote_pool_jobs(mote_pool *pool)
{
    return (mote_jobs){.run = run, .workers = pool->started + 1, .user = pool};
}

void mote_pool_destroy(mote_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->work_done);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    pthread_mutex_destroy(&pool->turn);
    mote_free(&pool->host, pool);
}
