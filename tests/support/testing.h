/* cmocka, and a host whose allocations can be counted and made to fail. */
#ifndef MOTE_TESTS_TESTING_H
#define MOTE_TESTS_TESTING_H

#include <motefx/host.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The exit status by which a whole test program says that it was skipped. */
enum { TEST_SKIPPED = 77 };

typedef struct test_memory {
    size_t calls, live_blocks, live_bytes, peak_bytes;
    size_t fail_call; /* this call, counted from 1, returns NULL; 0 for none */
} test_memory;

mote_host test_counting_host(test_memory *memory);

/* Runs `work` once for each allocation it makes, failing that one. It must report the failure as
 * MOTE_ERROR_MEMORY and leave nothing allocated. */
void test_each_allocation_failing(bool (*work)(const mote_host *host, void *context, mote_error *error),
                                  void *context);

#define assert_ok(call, error)                                                                               \
    do {                                                                                                     \
        if (!(call)) {                                                                                       \
            fail_msg("%s", (error).message);                                                                 \
            __builtin_trap();                                                                                \
        }                                                                                                    \
    } while (0)

#define assert_between(value, low, high) test_check_between(value, low, high, #value, __FILE__, __LINE__)
void test_check_between(double value, double low, double high, const char *name, const char *file, int line);

#endif
