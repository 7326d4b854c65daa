#include "read/card.h"

#include <string.h>

enum { NEARLY_CLEAR = 16, NEARLY_OPAQUE = 240 };

static uint8_t cover_at(const mote_image *image, size_t x, size_t y)
{
    return image->pixels[4 * (y * image->width + x) + 3];
}

/* A smoothed outline has a partly covered pixel or two wherever it is crossed; a shadow or a glow has many.
 */
static bool is_cut_out(const mote_image *stencil)
{
    size_t partial = 0, crossings = 0;
    for (size_t y = 1; y < stencil->height; y++)
        for (size_t x = 1; x < stencil->width; x++) {
            const uint8_t cover = cover_at(stencil, x, y);
            partial += cover > NEARLY_CLEAR && cover < NEARLY_OPAQUE;
            crossings += ((cover ^ cover_at(stencil, x - 1, y)) >= MOTE_STENCIL_INSIDE) +
                         ((cover ^ cover_at(stencil, x, y - 1)) >= MOTE_STENCIL_INSIDE);
        }
    return partial <= 2 * crossings;
}

static bool is_opaque(const mote_image *image, size_t border)
{
    uint8_t least = 255;
    for (size_t y = border; y + border < image->height; y++)
        for (size_t x = border; x + border < image->width; x++)
            least &= cover_at(image, x, y);
    return least == 255;
}

bool mote_keep_card(const mote_image *picture, const mote_stencil *stencil, mote_shape *out,
                    mote_error *error)
{
    /* A photo that lost nothing is kept at its own size, which the stencil may be less than. */
    const bool whole = stencil->colored && is_opaque(&stencil->image, 1) && is_opaque(picture, 0);
    const mote_image *from = whole ? picture : &stencil->image;
    const uint32_t border = !whole, width = from->width - 2 * border, height = from->height - 2 * border;
    uint8_t *pixels = mote_arena_alloc(&out->arena, height, 4 * (size_t)width, error);
    if (!pixels)
        return false;
    for (size_t y = 0; y < height; y++)
        memcpy(pixels + 4 * y * width, from->pixels + 4 * ((y + border) * from->width + border),
               4 * (size_t)width);
    for (size_t i = 0; i < (size_t)width * height && !stencil->colored; i++)
        memset(pixels + 4 * i, 255, 3);
    out->picture = (mote_picture){.image = {width, height, pixels},
                                  .width = (float)picture->width,
                                  .height = (float)picture->height,
                                  .is_opaque = whole,
                                  .is_cut_out = !whole && is_cut_out(&stencil->image)};
    return true;
}
