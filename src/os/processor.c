#define _DARWIN_C_SOURCE
#include "os/os.h"

#if defined(__APPLE__) && defined(__x86_64__)
#include <sys/sysctl.h>

/* Not every compiler for macOS has the run-time part of __builtin_cpu_supports. */
static bool system_has(const char *name)
{
    int has = 0;
    return sysctlbyname(name, &has, &(size_t){sizeof has}, NULL, 0) == 0 && has;
}

#define HAS(feature, apple_name) system_has("hw.optional." apple_name)
#elif defined(__x86_64__)
#define HAS(feature, apple_name) __builtin_cpu_supports(feature)
#else
#define HAS(feature, apple_name) ((void)(feature), false)
#endif

mote_isa mote_os_best_isa(void)
{
    if (HAS("avx512f", "avx512f") && HAS("avx512bw", "avx512bw") && HAS("avx512dq", "avx512dq") &&
        HAS("avx512vl", "avx512vl"))
        return MOTE_ISA_AVX512;
    return HAS("avx2", "avx2_0") && HAS("bmi2", "bmi2") ? MOTE_ISA_AVX2 : MOTE_ISA_PORTABLE;
}
