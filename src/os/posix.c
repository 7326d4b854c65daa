#define _GNU_SOURCE
#include "os/os.h"

#if !defined(_WIN32) && !defined(__wasm__)
#include <sched.h>
#include <unistd.h>

uint32_t mote_os_processor_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

static void *enter(void *argument)
{
    const mote_os_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool mote_os_start(mote_os_thread *thread)
{
    return pthread_create(&thread->handle, NULL, enter, thread) == 0;
}

void mote_os_join(mote_os_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void mote_os_yield(void)
{
    sched_yield();
}

void mote_os_lock_init(mote_os_lock *lock)
{
    pthread_mutex_init(lock, NULL);
}

void mote_os_lock_destroy(mote_os_lock *lock)
{
    pthread_mutex_destroy(lock);
}

void mote_os_acquire(mote_os_lock *lock)
{
    pthread_mutex_lock(lock);
}

void mote_os_release(mote_os_lock *lock)
{
    pthread_mutex_unlock(lock);
}

void mote_os_condition_init(mote_os_condition *condition)
{
    pthread_cond_init(condition, NULL);
}

void mote_os_condition_destroy(mote_os_condition *condition)
{
    pthread_cond_destroy(condition);
}

void mote_os_wait(mote_os_condition *condition, mote_os_lock *lock)
{
    pthread_cond_wait(condition, lock);
}

void mote_os_wake_all(mote_os_condition *condition)
{
    pthread_cond_broadcast(condition);
}
#endif
