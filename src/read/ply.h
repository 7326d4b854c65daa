/* Shared by the PLY header (ply.c) and faces (ply_faces.c). */
#ifndef MOTE_READ_PLY_H
#define MOTE_READ_PLY_H

#include "read/records.h"

enum { MOTE_PLY_MAX_TEXTURES = 256 };

typedef struct mote_ply_textures {
    mote_text names[MOTE_PLY_MAX_TEXTURES];
    size_t count;
} mote_ply_textures;

/* Adds triangles, from polygons or strips, to the vertices already in the mesh. */
bool mote_ply_faces(mote_reader *in, mote_records *faces, bool strips, const mote_ply_textures *textures);

#endif
