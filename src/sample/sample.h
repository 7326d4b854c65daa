/* A mesh or a point set to exactly N particles. */
#ifndef MOTE_SAMPLE_SAMPLE_H
#define MOTE_SAMPLE_SAMPLE_H

#include "base/cloud.h"
#include "base/shape.h"
#include "choices.h"

typedef enum mote_sample_mode {
    MOTE_SAMPLE_SURFACE,  /* evenly by area */
    MOTE_SAMPLE_VISIBLE,  /* the same, without hidden inner parts */
    MOTE_SAMPLE_VOLUME,   /* fills the solid */
    MOTE_SAMPLE_VERTICES, /* on the vertices: thinned evenly if there are more, reused in turn if fewer */
} mote_sample_mode;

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
} mote_sample_desc;

/* Neighbours in `out` are neighbours in space, at every scale. Checks the mesh. A volume has no normals;
 * where the mesh encloses nothing, its surface is sampled. Points get no normals either. */
bool mote_sample(const mote_host *host, const mote_mesh *mesh, const mote_sample_desc *desc, mote_cloud *out,
                 mote_error *error);

#endif
