#include "os/os.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint32_t mote_os_processor_count(void)
{
    DWORD_PTR allowed, present;
    const bool known = GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) && allowed;
    return known ? (uint32_t)__builtin_popcountll(allowed) : 1;
}

static DWORD WINAPI enter(void *argument)
{
    const mote_os_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool mote_os_start(mote_os_thread *thread)
{
    return (thread->handle = CreateThread(NULL, 0, enter, thread, 0, NULL));
}

void mote_os_join(mote_os_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void mote_os_yield(void)
{
    SwitchToThread();
}

void mote_os_lock_init(mote_os_lock *lock)
{
    InitializeSRWLock((SRWLOCK *)lock);
}

void mote_os_lock_destroy(mote_os_lock *lock)
{
    (void)lock;
}

void mote_os_acquire(mote_os_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void mote_os_release(mote_os_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void mote_os_condition_init(mote_os_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void mote_os_condition_destroy(mote_os_condition *condition)
{
    (void)condition;
}

void mote_os_wait(mote_os_condition *condition, mote_os_lock *lock)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void mote_os_wake_all(mote_os_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
#endif
