#include "pose/order_map.h"

#include "base/memory.h"

enum { WIDTH = MOTE_ORDER_MAP_WIDTH, HEIGHT = MOTE_ORDER_MAP_HEIGHT, TAPS = 3 };

void mote_order_map_finish(mote_order_map *map)
{
    map->content = 2;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            map->content = (map->content ^ map->turns[y][x]) * 0x100000001b3;
}

static float lightness_at(const mote_image *image, int x, int y)
{
    const size_t column = (size_t)(2 * x + 1) * image->width / (2 * WIDTH * TAPS),
                 row = (size_t)(2 * y + 1) * image->height / (2 * HEIGHT * TAPS);
    const uint8_t *pixel = image->pixels + 4 * (row * image->width + column);
    const float grey = 0.2126f * (float)pixel[0] + 0.7152f * (float)pixel[1] + 0.0722f * (float)pixel[2];
    return 255 + (grey - 255) * (float)pixel[3] / 255;
}

mote_order_map *mote_order_of_picture(const mote_host *host, const mote_image *image, mote_error *error)
{
    mote_order_map *map = mote_alloc_zero(host, 1, sizeof *map, error);
    if (!map)
        return NULL;
    int darkest = 255, lightest = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float sum = 0;
            for (int tap = 0; tap < TAPS * TAPS; tap++)
                sum += lightness_at(image, x * TAPS + tap % TAPS, y * TAPS + tap / TAPS);
            map->turns[y][x] = (uint8_t)(sum / (TAPS * TAPS) + 0.5f);
            darkest = MOTE_MIN(darkest, map->turns[y][x]);
            lightest = MOTE_MAX(lightest, map->turns[y][x]);
        }
    /* A dull picture takes the whole time too. */
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            map->turns[y][x] =
                (uint8_t)((map->turns[y][x] - darkest) * 255 / MOTE_MAX(lightest - darkest, 1));
    mote_order_map_finish(map);
    return map;
}
