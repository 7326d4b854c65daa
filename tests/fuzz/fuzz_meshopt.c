/* The first four bytes give the mode and filter, the stride and the count. */
#include "fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    if (size < 4)
        return 0;
    const mote_meshopt_view view = {.packed = {data + 4, size - 4},
                                    .count = data[2] + (size_t)data[3] % 4 * 256,
                                    .stride = (size_t)2 * data[1],
                                    .mode = modes[data[0] % 3],
                                    .filter = filters[data[0] / 3 % 5]};
    uint8_t *out = malloc(view.count * view.stride + 1);
    if (out)
        mote_decode_meshopt(&view, out + 1, NULL);
    free(out);
    return 0;
}
