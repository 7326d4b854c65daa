/* For benchmarks of the public API: any failure ends the program. */
#ifndef MOTE_BENCH_CHECKING_H
#define MOTE_BENCH_CHECKING_H

#include <motefx/motefx.h>
#include <stdio.h>
#include <stdlib.h>

static mote_error error;

static inline void check(bool done)
{
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

#endif
