/* A moving picture, which colours the particles of a flat shape by where they are on it. It is one block with
 * no pointers in it, so it can be copied between threads as it is. */
#ifndef MOTE_BASE_FILM_H
#define MOTE_BASE_FILM_H

#include "base/memory.h"
#include "base/parallel.h"

/* The frames follow: sRGB with straight alpha, top row first. */
typedef struct mote_film {
    _Alignas(64) uint64_t content; /* a hash: equal films can share GPU memory */
    uint32_t width, height, frame_count;
    float seconds, start, speed;
    float to_texel[2][4]; /* from a place in the fitted shape: factors of x, y and z, then a constant */
    /* A live one has one frame, which the host replaces. */
    uint32_t id; /* otherwise 0 */
    uint32_t shown_count;
} mote_film;

static inline uint32_t *mote_film_frame(const mote_film *film, size_t frame)
{
    return (uint32_t *)(film + 1) + frame * film->width * film->height;
}

/* In bytes. Only the counts of `head` are read. */
static inline size_t mote_film_size(const mote_film *head)
{
    return sizeof *head + 4 * (size_t)head->frame_count * head->width * head->height;
}

/* Call once its frames are filled. */
static inline void mote_film_finish(const mote_host *host, mote_film *film)
{
    film->content = mote_digest(host, mote_film_frame(film, 0),
                                (size_t)film->width * film->height * film->frame_count, film->width);
}

#endif
