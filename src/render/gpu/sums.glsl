/* There are four 32-bit sums a pixel. One that passes FULL is flagged, and reads as FULL whatever it wraps to.
 * flags[0] is the latest frame with any flag, so other frames need not read the pixels' own, which follow. */
const uint FULL = 0x7fffffffu;

/* The bits of floats from 0 to 1 are in order, so that atomicMin can compare them. */
const uint ONE_AS_BITS = 0x3f800000u;
