/* All that the core and GL libraries ask of the operating system, beyond standard C. */
#ifndef MOTE_OS_OS_H
#define MOTE_OS_OS_H

#include <motefx/host.h>

#if defined(_WIN32) || defined(__wasm__)
/* Each is one pointer on Windows. <windows.h> defines such words as `near`, so it stays out of headers. A
 * page has no threads. */
typedef void *mote_os_lock, *mote_os_condition, *mote_os_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t mote_os_lock;
typedef pthread_cond_t mote_os_condition;
typedef pthread_t mote_os_handle;
#endif

typedef struct mote_os_thread {
    void (*run)(void *argument);
    void *argument;
    mote_os_handle handle;
} mote_os_thread;

mote_isa mote_os_best_isa(void);

/* Those that this process may use. */
uint32_t mote_os_processor_count(void);

/* `thread` must stay where it is until it is joined. */
bool mote_os_start(mote_os_thread *thread);
void mote_os_join(mote_os_thread *thread);
void mote_os_yield(void);

void mote_os_lock_init(mote_os_lock *lock);
void mote_os_lock_destroy(mote_os_lock *lock);
void mote_os_acquire(mote_os_lock *lock);
void mote_os_release(mote_os_lock *lock);

void mote_os_condition_init(mote_os_condition *condition);
void mote_os_condition_destroy(mote_os_condition *condition);
void mote_os_wait(mote_os_condition *condition, mote_os_lock *lock);
void mote_os_wake_all(mote_os_condition *condition);

/* A hint, for a block that has just been allocated. */
void mote_os_prefer_large_pages(void *memory, size_t size);

#endif
