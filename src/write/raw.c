/* Writing to a pipe copies a small page at a time under a lock that shuts the reader out. Copying into a
 * huge page and handing that over is twice as fast. The caller's own pages cannot be handed over: a reader
 * that splices, such as pv, would still hold them when the next frame was drawn. */
#define _GNU_SOURCE
#include "write/raw.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "write/destination.h"
#include <errno.h>
#include <fcntl.h>

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, AT_ONCE = 4 * HUGE_PAGE, MAPPING_SIZE = AT_ONCE + HUGE_PAGE };

void mote_raw_open(mote_raw *raw)
{
    *raw = (mote_raw){0};
    if (!mote_enlarge_pipe(STDOUT_FILENO))
        return;
    void *mapping = mmap(NULL, MAPPING_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return;
    raw->mapping = mapping;
    (void)madvise(mapping, MAPPING_SIZE, MADV_HUGEPAGE);
}

/* Leaves the last pages to the pipe. NULL, from then on, if the system has no huge page to give. */
static uint8_t *fresh_pages(mote_raw *raw)
{
    if (!raw->mapping)
        return NULL;
    uint8_t *page = raw->mapping + -(uintptr_t)raw->mapping % HUGE_PAGE;
    unsigned char far_end_present = 0;
    if (!madvise(page, AT_ONCE, MADV_DONTNEED)) {
        *(volatile uint8_t *)page = 0;
        if (!mincore(page + HUGE_PAGE / 2, 1, &far_end_present) && far_end_present & 1)
            return page;
    }
    mote_raw_close(raw);
    return NULL;
}

/* Returns how much the pipe took; if that is not all, errno says why. */
static size_t hand_over(uint8_t *page, size_t size)
{
    size_t done = 0;
    for (ssize_t taken; done < size; done += (size_t)taken)
        if ((taken = vmsplice(STDOUT_FILENO, &(struct iovec){page + done, size - done}, 1, 0)) <= 0)
            break;
    return done;
}

bool mote_raw_write(mote_raw *raw, const mote_host *host, const uint8_t *data, size_t size, mote_error *error)
{
    for (uint8_t *page; size >= HUGE_PAGE / 2 && (page = fresh_pages(raw));) {
        const size_t piece = MOTE_MIN(size, (size_t)AT_ONCE);
        mote_parallel_copy(host, page, data, piece);
        const size_t taken = hand_over(page, piece);
        data += taken;
        size -= taken;
        if (taken == piece)
            continue;
        if (errno == EINTR && !mote_progress(host, "writing", 0, error))
            return false;
        break;
    }
    return mote_write_all(host, STDOUT_FILENO, "standard output", data, size, error);
}

void mote_raw_close(mote_raw *raw)
{
    if (raw->mapping)
        munmap(raw->mapping, MAPPING_SIZE);
    raw->mapping = NULL;
}
