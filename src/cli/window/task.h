/* Slow work on threads of its own, while frames go on. */
#ifndef MOTE_CLI_WINDOW_TASK_H
#define MOTE_CLI_WINDOW_TASK_H

#include <motefx/host.h>
#include <pthread.h>
#include <stdatomic.h>

typedef bool mote_task_work(void *context, mote_error *error);

/* Start from all zero. */
typedef struct mote_task {
    bool running;   /* from its start until it is collected */
    bool succeeded; /* this and the error hold once it is collected */
    mote_error error;
    atomic_bool cancelled, finished;
    mote_task_work *work;
    void *context;
    uint32_t threads;
    mote_jobs jobs;
    pthread_t thread;
    bool has_thread;
} mote_task;

/* A scene keeps the host it was made with, and a pool's runs take turns. So this host sends jobs to the
 * pool of the task that is calling, or outside a task to that of `front`, which it borrows. */
mote_host mote_task_host(const mote_host *front);

void mote_task_start(mote_task *task, uint32_t threads, mote_task_work *work, void *context);
/* True, once, when it has finished. */
bool mote_task_collect(mote_task *task);
/* Cancels it and waits. */
void mote_task_stop(mote_task *task);

#endif
