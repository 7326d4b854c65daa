#include "read/film.h"

#include "read/picture.h"

bool mote_film_shape(mote_film *film, const mote_read_desc *desc, mote_shape *out, mote_error *error)
{
    const mote_host *host = out->arena.host;
    const size_t count = (size_t)film->width * film->height;
    uint32_t *opaque = mote_alloc(host, count, sizeof *opaque, error);
    if (!opaque)
        return false;
    /* Never all black, which would be taken for ink that has no colour of its own. */
    for (size_t i = 0; i < count; i++)
        opaque[i] = mote_film_frame(film, 0)[i] | 0xff000000U | (i < film->width ? 0x808080U : 0);
    const mote_read_desc whole = {.cleanup = MOTE_CLEANUP_NONE, .depth = desc->depth};
    const bool done = mote_picture_shape(&(mote_image){film->width, film->height, (const uint8_t *)opaque},
                                         MOTE_PICTURE, &whole, out, error);
    mote_free(host, opaque);
    mote_film_finish(host, film);
    out->film = done ? film : NULL;
    return done;
}
