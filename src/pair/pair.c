#include "pair/pair.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

static void swap(uint32_t *order, size_t i, size_t j)
{
    const uint32_t kept = order[i];
    order[i] = order[j];
    order[j] = kept;
}

static void split_at_median(const float *along, uint32_t *order, size_t count)
{
    for (size_t low = 0, high = count; high - low > 1;) {
        const float pivot = along[3 * (size_t)order[low + mote_hash((uint32_t)(low + high)) % (high - low)]];
        size_t less = low, more = high;
        for (size_t i = low; i < more;) {
            const float value = along[3 * (size_t)order[i]];
            if (value > pivot)
                swap(order, --more, i);
            else if (value < pivot)
                swap(order, less++, i++);
            else
                i++;
        }
        if (count / 2 < less)
            high = less;
        else if (count / 2 >= more)
            low = more;
        else
            return;
    }
}

static void split(const float *a, const float *b, uint32_t *from, uint32_t *to, size_t count, int axis)
{
    if (count < 2)
        return;
    const size_t half = count / 2;
    split_at_median(a + axis, from, count);
    split_at_median(b + axis, to, count);
    split(a, b, from, to, half, (axis + 1) % 3);
    split(a, b, from + half, to + half, count - half, (axis + 1) % 3);
}

bool mote_pair(const mote_host *host, const mote_cloud *a, const mote_cloud *b, const mote_pair_desc *desc,
               uint32_t *partner, mote_error *error)
{
    const size_t count = a->count;
    if (count != b->count)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "cannot pair %zu points with %zu", count, b->count);
    uint32_t *from = mote_alloc(host, count, 2 * sizeof *from, error);
    if (!from)
        return false;
    uint32_t *to = from + count;
    for (size_t i = 0; i < count; i++) {
        from[i] = to[i] = (uint32_t)i;
        if (desc->pairing == MOTE_PAIRING_RANDOM)
            swap(to, i, mote_hash((uint32_t)i ^ mote_hash(desc->seed)) % (i + 1));
    }
    if (desc->pairing <= MOTE_PAIRING_BEST)
        split(a->positions, b->positions, from, to, count, 1);
    for (size_t i = 0; i < count; i++)
        partner[from[i]] = to[i];
    mote_free(host, from);
    return true;
}
