/* Surface nets: a closed mesh round the negative part of a sampled field. */
#ifndef MOTE_SAMPLE_BUILTIN_NETS_H
#define MOTE_SAMPLE_BUILTIN_NETS_H

#include "sample/builtin_parts.h"

/* A field has x running fastest, then z, then y. Its two outer layers must be positive. */
enum { MOTE_FIELD_X = 80, MOTE_FIELD_Y = 208, MOTE_FIELD_Z = 48 };

/* Starts `builder` and fills in all but the colours. Positions are in cells. */
bool mote_builtin_net(const float *field, mote_builder *builder, mote_shape *out, mote_error *error);

#endif
