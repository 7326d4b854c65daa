/* The built-in threads. The caller works too, so a run never waits for a sleeper to wake. */
#include "base/error.h"
#include "base/memory.h"
#include "os/os.h"
#include <stdatomic.h>

/* A frame is several short runs; yielding this often between them is cheaper than sleeping. */
enum { MOST_THREADS = 1024, YIELDS_BEFORE_SLEEP = 200 };

/* Thread w has first call on job w, so that a job finds its data in the cache where it left it. */
typedef struct seat {
    _Alignas(64) atomic_bool has_job;
    mote_pool *pool;
    mote_os_thread thread; /* none for the first, which is the caller's */
} seat;

struct mote_pool {
    mote_host host;
    mote_os_lock turn, lock;
    mote_os_condition work_posted, work_done;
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
            mote_os_acquire(&pool->lock);
            mote_os_wake_all(&pool->work_done);
            mote_os_release(&pool->lock);
        }
    }
}

static void serve(void *argument)
{
    const seat *own = argument;
    mote_pool *pool = own->pool;
    atomic_fetch_add(&pool->running, 1);
    for (bool closing = false; !closing;) {
        work_until_none_left(pool, (uint32_t)(own - pool->seats));
        for (int i = 0; i < YIELDS_BEFORE_SLEEP && !atomic_load(&pool->unclaimed); i++)
            mote_os_yield();
        if (atomic_load(&pool->unclaimed))
            continue;
        mote_os_acquire(&pool->lock);
        while (!atomic_load(&pool->unclaimed) && !pool->closing)
            mote_os_wait(&pool->work_posted, &pool->lock);
        closing = pool->closing;
        mote_os_release(&pool->lock);
    }
}

static void run(void *user, mote_job *job, void *context, uint32_t count)
{
    mote_pool *pool = user;
    mote_os_acquire(&pool->turn);
    pool->job = job;
    pool->context = context;
    atomic_store(&pool->unfinished, count);
    mote_os_acquire(&pool->lock);
    atomic_store(&pool->unclaimed, count);
    for (uint32_t worker = count; worker-- > 0;)
        atomic_store(&pool->seats[worker].has_job, true);
    mote_os_release(&pool->lock);
    mote_os_wake_all(&pool->work_posted);

    work_until_none_left(pool, 0);
    for (int i = 0; i < YIELDS_BEFORE_SLEEP && atomic_load(&pool->unfinished); i++)
        mote_os_yield();
    mote_os_acquire(&pool->lock);
    while (atomic_load(&pool->unfinished))
        mote_os_wait(&pool->work_done, &pool->lock);
    mote_os_release(&pool->lock);
    mote_os_release(&pool->turn);
}

mote_pool *mote_pool_create(const mote_host *host, uint32_t threads, mote_error *error)
{
    threads = threads ? threads : mote_os_processor_count();
    threads = threads < MOST_THREADS ? threads : MOST_THREADS;
    const mote_host chosen = host ? *host : mote_host_defaults();
    mote_pool *pool = mote_alloc_zero(&chosen, 1, sizeof *pool + threads * sizeof(seat), error);
    if (!pool)
        return NULL;
    pool->host = chosen;
    pool->seat_count = threads;
    for (uint32_t i = 0; i < threads; i++) {
        pool->seats[i].pool = pool;
        pool->seats[i].thread = (mote_os_thread){.run = serve, .argument = &pool->seats[i]};
    }
    mote_os_lock_init(&pool->turn);
    mote_os_lock_init(&pool->lock);
    mote_os_condition_init(&pool->work_posted);
    mote_os_condition_init(&pool->work_done);
    /* Results do not depend on the count, so a system that allows fewer threads is only slower. */
    while (pool->started + 1 < threads && mote_os_start(&pool->seats[pool->started + 1].thread))
        pool->started++;
    /* A thread that is still starting may hold a lock, which a child forked now would wait on for ever. */
    while (atomic_load(&pool->running) < pool->started)
        mote_os_yield();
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
    mote_os_acquire(&pool->lock);
    pool->closing = true;
    mote_os_wake_all(&pool->work_posted);
    mote_os_release(&pool->lock);
    for (uint32_t i = 0; i < pool->started; i++)
        mote_os_join(&pool->seats[i + 1].thread);
    mote_os_condition_destroy(&pool->work_done);
    mote_os_condition_destroy(&pool->work_posted);
    mote_os_lock_destroy(&pool->lock);
    mote_os_lock_destroy(&pool->turn);
    mote_free(&pool->host, pool);
}
