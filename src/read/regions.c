#include "read/regions.h"

#include <string.h>

bool mote_regions_create(const mote_host *host, uint32_t width, uint32_t height, mote_regions *out,
                         mote_error *error)
{
    const size_t count = (size_t)width * height;
    uint32_t *members = mote_alloc(host, count, sizeof *members + 1, error);
    if (members)
        *out = (mote_regions){
            memset(members + count, 0, count), members, count, {1, (ptrdiff_t)width, -1, -(ptrdiff_t)width}};
    return members;
}

size_t mote_regions_flood(const mote_regions *regions, size_t seed, uint8_t kind)
{
    const uint8_t old = regions->kinds[seed];
    size_t count = 0;
    regions->kinds[seed] = kind;
    regions->members[count++] = (uint32_t)seed;
    for (size_t i = 0; i < count; i++)
        for (int side = 0; side < 4; side++) {
            const size_t next = (size_t)((ptrdiff_t)regions->members[i] + regions->steps[side]);
            if (regions->kinds[next] == old) {
                regions->kinds[next] = kind;
                regions->members[count++] = (uint32_t)next;
            }
        }
    return count;
}
