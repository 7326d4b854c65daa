/* An order of leaving, laid over a shape as it is seen from the front. */
#ifndef MOTE_POSE_ORDER_MAP_H
#define MOTE_POSE_ORDER_MAP_H

#include "motion/order_texel.h"
#include "pose/pose.h"
#include <motefx/mesh.h>

/* Plain data. It is stretched over the shape's bounds. */
struct mote_order_map {
    uint64_t content;
    uint32_t letter_count;                                      /* 0 for a picture */
    uint8_t turns[MOTE_ORDER_MAP_HEIGHT][MOTE_ORDER_MAP_WIDTH]; /* 0 is first; top row first */
};

/* Once the turns are written. */
void mote_order_map_finish(mote_order_map *map);

/* Darkest first, with what is clear taken as white. Free it with mote_free. */
mote_order_map *mote_order_of_picture(const mote_host *host, const mote_image *image, mote_error *error);

/* letters.c: gives the pose its `letters`, unless it has them. */
bool mote_find_letters(const mote_host *host, mote_pose *pose, mote_error *error);

#endif
