#include "rig/ride.h"

#include "base/error.h"
#include "base/parallel.h"

mote_ride *mote_ride_create(const mote_host *host, const mote_ride *head, mote_error *error)
{
    if (mote_ride_size(head) > MOTE_MOST_RIDE_BYTES || head->node_count >> MOTE_NODE_BITS) {
        mote_error_set(
            error, MOTE_ERROR_LIMIT,
            "its animation moves %u joints and vertices through %u frames, which is more than %d MB; "
            "choose a part of it with clip.range",
            head->node_count, head->frame_count, MOTE_MOST_RIDE_BYTES / 1000000);
        return NULL;
    }
    mote_ride *ride = mote_alloc_zero(host, (size_t)(mote_ride_size(head) / 4), 4, error);
    if (ride)
        *ride = *head;
    return ride;
}

void mote_ride_finish(const mote_host *host, mote_ride *ride)
{
    ride->content = mote_digest(host, (const uint32_t *)(ride + 1),
                                (size_t)(mote_ride_size(ride) - sizeof *ride) / 4, ride->node_count);
}

/* The heaviest takes up the rounding. A node with no weight repeats it, and so costs no other read. */
void mote_pack_binding(const uint32_t *nodes, const float *weights, uint32_t *binding)
{
    for (int j = 0; j < MOTE_BINDING_WORDS; j++) {
        const uint32_t word = nodes[j] | (uint32_t)(weights[j] * MOTE_FULL_WEIGHT + 0.5f) << MOTE_NODE_BITS;
        int at = j;
        for (; at && binding[at - 1] < word; at--)
            binding[at] = binding[at - 1];
        binding[at] = word;
    }
    const uint32_t heaviest = binding[0] & MOTE_NODE_MASK;
    binding[0] = heaviest | (uint32_t)MOTE_FULL_WEIGHT << MOTE_NODE_BITS;
    for (int j = 1; j < MOTE_BINDING_WORDS; j++) {
        binding[0] -= binding[j] & ~(uint32_t)MOTE_NODE_MASK;
        binding[j] = binding[j] >> MOTE_NODE_BITS ? binding[j] : heaviest;
    }
}

void mote_ride_place(const mote_ride *ride, const uint32_t *binding, uint32_t frame, const float *bound,
                     float *out)
{
    out[0] = out[1] = out[2] = 0;
    for (int j = 0; j < MOTE_BINDING_WORDS; j++) {
        const uint32_t node = binding[j] & MOTE_NODE_MASK;
        const mote_affine *matrix = mote_ride_frame(ride, frame) + node;
        float moved[3];
        mote_transform_point(matrix, bound, moved);
        for (int k = 0; k < 3; k++)
            out[k] += (node < ride->joint_count ? moved[k] : bound[k] + matrix->rows[k][3]) *
                      ((float)(binding[j] >> MOTE_NODE_BITS) / MOTE_FULL_WEIGHT);
    }
}
