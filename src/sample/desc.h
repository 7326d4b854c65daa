/* What a sampling is asked for. */
#ifndef MOTE_SAMPLE_DESC_H
#define MOTE_SAMPLE_DESC_H

#include "base/cloud.h"
#include "base/shape.h"
#include "choices.h"
#include "rig/rig.h"

/* Vertices are thinned evenly if there are more than the count, and reused in turn if there are fewer. */
typedef enum mote_sampling_choice mote_sample_mode;

typedef enum mote_fit_choice mote_fit;

typedef struct mote_sample_desc {
    size_t count;
    uint32_t seed;
    mote_sample_mode mode;
    mote_fit fit;
    double scale, offset[3]; /* after fitting; a scale of 0 is 1 */
    bool lit;                /* work out normals and openness; otherwise no normals, and full openness */
    bool wants_model;
    const mote_picture *picture; /* optional: makes a better model than the mesh traced from it */
    const mote_rig *rig;         /* optional: gives the cloud a ride, and all of that is fitted */
} mote_sample_desc;

#endif
