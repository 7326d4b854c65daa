/* The surface cut into small triangles along a Hilbert curve. Handing out points by their running
 * area spreads any number evenly, whatever the mesh's own triangles are like. */
#ifndef MOTE_SAMPLE_PIECES_H
#define MOTE_SAMPLE_PIECES_H

#include "sample/surface.h"

typedef struct mote_piece {
    float corners[3][2]; /* as sites */
    float sides[3];      /* the squared length of the side opposite each corner */
    float area;          /* that it stands for; 0 to leave it empty */
    uint32_t triangle, random;
} mote_piece;

typedef struct mote_pieces {
    const mote_sampling *work;
    const mote_surface *surface;
    mote_piece *all;
    uint32_t *order, *firsts;
    size_t count;
    double area;
} mote_pieces;

/* Leaves out what textures cut out, and fails if that is everything. Free them also after a failure. */
bool mote_pieces_cut(const mote_sampling *work, const mote_surface *surface, mote_pieces *out);
void mote_pieces_free(mote_pieces *pieces);

/* Where a piece puts a single point. */
mote_site mote_piece_site(const mote_piece *piece);

void mote_pieces_place(const mote_pieces *pieces, mote_site *sites, size_t count);

#endif
