#define _POSIX_C_SOURCE 200809L
#include "cli/window/task.h"

#include "cli/progress.h"
#include <sys/resource.h>

/* Frames come first, but a renderer that fills every core still leaves a task a quarter of the time. */
enum { NICENESS = 4 };

static _Thread_local mote_task *own_task;

static void run_jobs(void *user, mote_job *job, void *context, uint32_t count)
{
    const mote_jobs *jobs = own_task ? &own_task->jobs : user;
    jobs->run(jobs->user, job, context, count);
}

static bool continues(void *user, const char *stage, float fraction)
{
    return !(own_task && own_task->cancelled) && mote_progress_continues(user, stage, fraction);
}

mote_host mote_task_host(const mote_host *front)
{
    mote_host host = *front;
    host.jobs = (mote_jobs){run_jobs, front->jobs.workers, (void *)&front->jobs};
    host.progress = continues;
    return host;
}

static void *perform(void *argument)
{
    mote_task *task = own_task = argument;
    /* On Linux this concerns one thread, and those that it starts. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    const mote_host plain = mote_host_defaults();
    mote_pool *pool = mote_pool_create(&plain, task->threads, NULL);
    task->jobs = pool ? mote_pool_jobs(pool) : plain.jobs;
    task->succeeded = task->work(task->context, &task->error);
    mote_pool_destroy(pool);
    task->finished = true;
    return NULL;
}

void mote_task_start(mote_task *task, uint32_t threads, mote_task_work *work, void *context)
{
    *task = (mote_task){.running = true, .work = work, .context = context, .threads = threads};
    task->has_thread = pthread_create(&task->thread, NULL, perform, task) == 0;
    if (!task->has_thread) {
        task->succeeded = work(context, &task->error);
        task->finished = true;
    }
}

static void join(mote_task *task)
{
    if (task->running && task->has_thread)
        pthread_join(task->thread, NULL);
    task->running = false;
}

bool mote_task_collect(mote_task *task)
{
    if (!task->running || !task->finished)
        return false;
    join(task);
    return true;
}

void mote_task_stop(mote_task *task)
{
    task->cancelled = true;
    join(task);
}
