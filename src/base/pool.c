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

/* Thread w has first call on job w, so that a job finds its data in the cache where it left it. */
typedef struct seat {
    _Alignas(64) atomic_bool has_job;
    mote_pool *pool;
    pthread_t thread; /* none for the first, which is the caller's */
} seat;

struct mote_pool {
    mote_host host;
    pthread_mutex_t turn, lock;
    pthread_cond_t work_posted, work_done;
    mote_job *job;
    void *context;
    atomic_uint running, unclaimed, unfinished;
    bool closing;
    uint32_t started, seat_count;
    seat seats[];
};

static void work_until_none_left(mote_pool *pool, uint32_t own)
{
    for (uint32_t i = 0; i < pool->seat_count && atomic_load(&pool->unclaimed); i++) {
        const uint32_t worker = (own + i) % pool->seat_count;
        if (!atomic_load(&pool->seats[worker].has_job) ||
            !atomic_exchange(&pool->seats[worker].has_job, false))
            continue;
        atomic_fetch_sub(&pool->unclaimed, 1);
        pool->job(pool->context, worker);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1) {
            pthread_mutex_lock(&pool->lock);
            pthread_cond_signal(&pool->work_done);
            pthread_mutex_unlock(&pool->lock);
        }
    }
}

static void *serve(void *argument)
{
    const seat *own = argument;
    mote_pool *pool = own->pool;
    atomic_fetch_add(&pool->running, 1);
    for (bool closing = false; !closing;) {
        work_until_none_left(pool, (uint32_t)(own - pool->seats));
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
    for (uint32_t worker = count; worker-- > 0;)
        atomic_store(&pool->seats[worker].has_job, true);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->work_posted);

    work_until_none_left(pool, 0);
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
    const mote_host chosen = host ? *host : mote_host_defaults();
    mote_pool *pool = mote_alloc_zero(&chosen, 1, sizeof *pool + threads * sizeof(seat), error);
    if (!pool)
        return NULL;
    pool->host = chosen;
    pool->seat_count = threads;
    for (uint32_t i = 0; i < threads; i++)
        pool->seats[i].pool = pool;
    pthread_mutex_init(&pool->turn, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->work_done, NULL);
    /* Results do not depend on the count, so a system that allows fewer threads is only slower. */
    while (pool->started + 1 < threads && !pthread_create(&pool->seats[pool->started + 1].thread, NULL, serve,
                                                          &pool->seats[pool->started + 1]))
        pool->started++;
    /* A thread that is still starting may hold a lock, which a child forked now would wait on for ever. */
    while (atomic_load(&pool->running) < pool->started)
        sched_yield();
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
        pthread_join(pool->seats[i + 1].thread, NULL);
    pthread_cond_destroy(&pool->work_done);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    pthread_mutex_destroy(&pool->turn);
    mote_free(&pool->host, pool);
}
