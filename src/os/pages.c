#define _DEFAULT_SOURCE
#include "os/os.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

/* Faulting in small pages costs more than most passes over a particle array. */
void mote_os_prefer_large_pages(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
    const size_t skip = -(uintptr_t)memory % PAGE;
    if (size >= HUGE_PAGE)
        madvise((char *)memory + skip, (size - skip) / PAGE * PAGE, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}
