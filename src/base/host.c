#include <motefx/host.h>

#include "os/os.h"
#include <stdlib.h>

const char *mote_version(void)
{
    return MOTE_VERSION;
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    char *memory = malloc(size);
    if (memory)
        mote_os_prefer_large_pages(memory, size);
    return memory;
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

static void run_here(void *user, mote_job *job, void *context, uint32_t count)
{
    (void)user;
    for (uint32_t worker = 0; worker < count; worker++)
        job(context, worker);
}

mote_host mote_host_defaults(void)
{
    return (mote_host){
        .allocator = {.allocate = allocate, .release = release},
        .jobs = {.run = run_here, .workers = 1},
        .isa = mote_os_best_isa(),
    };
}
