#define _DEFAULT_SOURCE
#include <motefx/host.h>

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

const char *mote_version(void)
{
    return MOTE_VERSION;
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    char *memory = malloc(size);
#ifdef MADV_HUGEPAGE
    /* Faulting in small pages costs more than most passes over a particle array. */
    enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
    if (memory && size >= HUGE_PAGE) {
        const size_t skip = -(uintptr_t)memory % PAGE;
        madvise(memory + skip, (size - skip) / PAGE * PAGE, MADV_HUGEPAGE);
    }
#endif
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

static mote_isa best_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return MOTE_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return MOTE_ISA_AVX2;
#endif
    return MOTE_ISA_PORTABLE;
}

mote_host mote_host_defaults(void)
{
    return (mote_host){
        .allocator = {.allocate = allocate, .release = release},
        .jobs = {.run = run_here, .workers = 1},
        .isa = best_isa(),
    };
}
