#include "fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return fuzz_reader(size % 4 ? mote_read_table : mote_read_pts, data, size);
}
