/* Textures that OBJ and PLY files name by path. */
#ifndef MOTE_READ_TEXTURE_H
#define MOTE_READ_TEXTURE_H

#include "read/text.h"

/* Start with NULL. */
typedef struct mote_named_texture mote_named_texture;

/* Decodes each name once. Leaves `out` NULL if the image is awaited, or can be done without. */
bool mote_named_texture_load(mote_reader *in, mote_named_texture **loaded, mote_text name,
                             const mote_image **out);

/* For a texture that is not needed. */
void mote_named_texture_pass_over(mote_reader *in, mote_text name);

#endif
