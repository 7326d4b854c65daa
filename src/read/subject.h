/* Leaving out what is not the subject of a model or a cloud. The mesh's arrays are the reader's own, so they
 * are shortened in place. */
#ifndef MOTE_READ_SUBJECT_H
#define MOTE_READ_SUBJECT_H

#include "read/reader.h"
#include <math.h>

/* Of an upright mesh: leaves out unseen splats, far-off strays and a ground plane, and says so. */
bool mote_keep_subject(mote_reader *in);

/* The rest is shared by its parts. An element is a triangle, or a point where there are none. */

typedef struct mote_box {
    float low[3], high[3];
} mote_box;

#define MOTE_EMPTY_BOX ((mote_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline size_t mote_element_count(const mote_mesh *mesh)
{
    return mesh->triangle_count ? mesh->triangle_count : mesh->vertex_count;
}

void mote_box_add(mote_box *box, const mote_box *other);
float mote_box_longest(const mote_box *box);
mote_box mote_element_box(const mote_mesh *mesh, size_t element);

/* Each looks at a mesh with these bounds. If it finds any, `*dropped` is a flag for each element, which the
 * caller frees; otherwise it stays NULL. */
typedef bool mote_clutter_finder(const mote_reader *in, const mote_box *bounds, uint8_t **dropped);
mote_clutter_finder mote_find_strays, mote_find_ground;

#endif
