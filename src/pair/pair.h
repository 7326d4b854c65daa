/* Which particle goes where. */
#ifndef MOTE_PAIR_PAIR_H
#define MOTE_PAIR_PAIR_H

#include "base/cloud.h"
#include "choices.h"

typedef enum mote_pairing_choice mote_pairing;

typedef struct mote_pair_desc {
    mote_pairing pairing;
    float color_weight; /* black to white counts as this far, in longest sides; 0 reads no colours */
    uint32_t seed;
} mote_pair_desc;

/* Fills `partner` with a permutation: a's point i goes with b's point partner[i]. The counts must
 * agree. Reads only positions and colours, which may be in any order and any units. */
bool mote_pair(const mote_host *host, const mote_cloud *a, const mote_cloud *b, const mote_pair_desc *desc,
               uint32_t *partner, mote_error *error);

#endif
