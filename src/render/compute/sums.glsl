/* Four 32-bit sums a pixel. One that passes FULL is flagged, and reads as FULL whatever it wraps to.
 * `last_full` is the latest frame with any flag, so other frames need not read the flags. */
#define FULL 0x7fffffffu

layout(std430, binding = 3) buffer Flags
{
    uint last_full;
    uint flags[];
};
