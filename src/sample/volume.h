/* Filling a solid. */
#ifndef MOTE_SAMPLE_VOLUME_H
#define MOTE_SAMPLE_VOLUME_H

#include "sample/paint.h"
#include "sample/pieces.h"

/* Finishes the cloud, unless the surface encloses nothing; then it leaves `filled` false. */
bool mote_fill_volume(mote_sampling *work, const mote_pieces *pieces, const mote_srgb_tables *tables,
                      bool *filled);

#endif
