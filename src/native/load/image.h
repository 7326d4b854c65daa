/* Picture files to pixels. Errors give only the cause. */
#ifndef MOTE_NATIVE_LOAD_IMAGE_H
#define MOTE_NATIVE_LOAD_IMAGE_H

#include "read/platform.h"

typedef struct mote_image_file mote_image_file;

/* Sets the width and height, and decodes too unless `pixels` is NULL. May run in a job. */
typedef bool mote_image_codec(mote_image_file *file, uint8_t *pixels, mote_error *error);

struct mote_image_file {
    mote_bytes bytes;
    mote_image_codec *codec;
    uint32_t width, height;
};

/* PNG, JPEG or WebP, by the first bytes; otherwise NULL. */
mote_image_codec *mote_find_codec(mote_bytes bytes);

/* Measures the picture, checks it against the limit, and gives `out` room for its pixels. */
bool mote_image_prepare(mote_image_file *file, mote_arena *arena, mote_image *out, mote_error *error);

/* Copies the pixels into `arena`. */
bool mote_image_keep(mote_arena *arena, mote_image *image, mote_error *error);

#endif
