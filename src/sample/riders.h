/* The steps of sampling that an animated mesh adds. */
#ifndef MOTE_SAMPLE_RIDERS_H
#define MOTE_SAMPLE_RIDERS_H

#include "sample/work.h"

/* Once the mesh is fitted: gives the cloud its ride, and room for its bindings. */
bool mote_start_ride(mote_sampling *work);
/* While the cloud's positions are still sites. */
void mote_bind_sites(mote_sampling *work);
/* While its colours are still the points that each came from. */
void mote_bind_points(mote_sampling *work);

#endif
