#include "support/testing.h"

#include <stdlib.h>

static void *counted_allocate(void *user, size_t size)
{
    test_memory *memory = user;
    size_t *block = ++memory->calls == memory->fail_call ? NULL : malloc(size + 2 * sizeof *block);
    if (!block)
        return NULL;
    block[0] = size;
    memory->live_blocks++;
    memory->live_bytes += size;
    if (memory->live_bytes > memory->peak_bytes)
        memory->peak_bytes = memory->live_bytes;
    return block + 2;
}

static void counted_release(void *user, void *pointer)
{
    test_memory *memory = user;
    size_t *block = (size_t *)pointer - 2;
    memory->live_blocks--;
    memory->live_bytes -= block[0];
    free(block);
}

mote_host test_counting_host(test_memory *memory)
{
    mote_host host = mote_host_defaults();
    host.allocator = (mote_allocator){counted_allocate, counted_release, memory};
    return host;
}

void test_each_allocation_failing(bool (*work)(const mote_host *host, void *context, mote_error *error),
                                  void *context)
{
    for (size_t call = 1;; call++) {
        test_memory memory = {.fail_call = call};
        const mote_host host = test_counting_host(&memory);
        mote_error error = {0};
        const bool done = work(&host, context, &error);
        assert_int_equal(memory.live_blocks, 0);
        if (memory.calls < call) {
            assert_ok(done, error);
            assert_true(call > 1);
            return;
        }
        assert_false(done);
        assert_int_equal(error.kind, MOTE_ERROR_MEMORY);
    }
}

void test_check_between(double value, double low, double high, const char *name, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %g, outside %g to %g\n", name, value, low, high);
    _fail(file, line);
}
