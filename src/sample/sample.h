/* A mesh or a point set to exactly N particles. */
#ifndef MOTE_SAMPLE_SAMPLE_H
#define MOTE_SAMPLE_SAMPLE_H

#include "sample/desc.h"

/* Neighbours in `out` are neighbours in space, at every scale. Checks the mesh. A volume has no normals;
 * where the mesh encloses nothing, its surface is sampled. Points get no normals either. */
bool mote_sample(const mote_host *host, const mote_mesh *mesh, const mote_sample_desc *desc, mote_cloud *out,
                 mote_error *error);

#endif
