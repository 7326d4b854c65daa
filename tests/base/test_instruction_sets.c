/* Several tests compare the instruction sets that this processor has. This one is skipped, so that the
 * results say so, if that leaves any out. */
#include "support/testing.h"
#include <stdio.h>

int main(void)
{
#ifdef __x86_64__
    const mote_isa best = mote_host_defaults().isa;
    if (best != MOTE_ISA_AVX512) {
        printf("not tested here: AVX-512%s\n", best == MOTE_ISA_AVX2 ? "" : " and AVX2");
        return TEST_SKIPPED;
    }
#endif
    return 0;
}
