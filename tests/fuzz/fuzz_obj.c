#include "fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    (void)mote_find_format("nameless", (mote_bytes){data, size});
    return fuzz_reader(mote_read_obj, data, size);
}
