/* Scenes from a line of options, and what can be measured of their particles and pictures. */
#ifndef MOTE_TESTS_SCENES_H
#define MOTE_TESTS_SCENES_H

#include "support/testing.h"
#include <motefx/motefx.h>

/* Sets "path=value path=value ...". */
bool test_set_all(mote_script *script, const char *options, mote_error *error);

/* `host` may be NULL. A `mesh` is named "mine". Fails the test if the scene cannot be made. */
mote_scene *test_scene_with(const mote_host *host, const mote_mesh *mesh, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define test_scene(...) test_scene_with(NULL, NULL, __VA_ARGS__)

/* x y z for each of the first body's particles; free it. */
float *test_positions(const mote_scene *scene, double time);
double test_distance(const float *a, const float *b);
/* The furthest that any particle is from itself. */
double test_largest_move(const float *a, const float *b, size_t count);
double test_largest_move_between(const mote_scene *scene, double from, double to);

typedef struct test_picture {
    uint32_t width, height;
    uint8_t *rgba; /* free it */
} test_picture;

/* Every file that the options name is this picture. */
mote_scene *test_scene_of_picture(test_picture picture, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

test_picture test_draw(const mote_host *host, const mote_scene *scene, mote_view view);

typedef struct test_light {
    double total; /* of red, green and blue in linear light, each 1 at most */
    size_t lit, burnt;
    double x, y; /* its centre */
} test_light;

/* For a black background. Frees the picture. */
test_light test_light_of(test_picture picture);
/* Of red, green and blue, in levels. Frees neither. */
double test_mean_difference(test_picture a, test_picture b);
double test_psnr(const uint8_t *a, const uint8_t *b, size_t size);

static inline const uint8_t *test_pixel(test_picture picture, size_t x, size_t y)
{
    return picture.rgba + 4 * (y * picture.width + x);
}

#endif
