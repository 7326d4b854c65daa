#include "fuzz/fuzzing.h"
#include "read/ktx2/ktx2.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t left = 4 << 20;
    const mote_host host = fuzz_host(&left);
    mote_arena arena = {.host = &host};
    mote_image image;
    mote_decode_ktx2(&(mote_platform){.decompress = fuzz_decompress}, (mote_bytes){data, size}, &arena,
                     &image, NULL);
    mote_arena_free(&arena);
    return 0;
}
