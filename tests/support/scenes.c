#include "support/scenes.h"

#include "base/maths.h"
#include "plan/scene.h"
#include "read/picture.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool test_set_all(mote_script *script, const char *options, mote_error *error)
{
    char path[128], value[256];
    for (int used; sscanf(options, " %127[^=]=%255s%n", path, value, &used) == 2; options += used)
        if (!mote_script_set(script, path, value, error))
            return false;
    return true;
}

static mote_scene *scene_of(const mote_host *host, const mote_mesh *mesh, const mote_loader *loader,
                            const char *format, va_list arguments)
{
    static const uint8_t corners[] = {255, 0, 0, 255, 0, 0, 0, 0, 255, 255, 255, 128, 0, 255, 0, 255};
    char options[2048];
    vsnprintf(options, sizeof options, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    mote_error error;
    mote_script *script = mote_script_create(host, &error);
    assert_ok(script && test_set_all(script, options, &error) &&
                  (!mesh || mote_script_add_mesh(script, "mine", mesh, &error)) &&
                  mote_script_add_image(script, "corners", &(mote_image){2, 2, corners}, &error),
              error);
    mote_scene *scene = mote_scene_create(script, &(mote_scene_desc){.loader = loader}, &error);
    mote_script_destroy(script);
    assert_ok(scene, error);
    return scene;
}

mote_scene *test_scene_with(const mote_host *host, const mote_mesh *mesh, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    mote_scene *scene = scene_of(host, mesh, NULL, format, arguments);
    va_end(arguments);
    return scene;
}

static bool load_picture(void *user, const char *name, const mote_read_desc *desc, mote_shape *out,
                         mote_error *error)
{
    (void)name;
    const test_picture *picture = user;
    return mote_picture_shape(&(mote_image){picture->width, picture->height, picture->rgba}, MOTE_PICTURE,
                              desc, out, error);
}

mote_scene *test_scene_of_picture(test_picture picture, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const mote_loader loader = {.shape = load_picture, .user = &picture};
    mote_scene *scene = scene_of(NULL, NULL, &loader, format, arguments);
    va_end(arguments);
    return scene;
}

float *test_positions(const mote_scene *scene, double time)
{
    const size_t count = mote_scene_particle_count(scene, 0);
    const mote_particles particles = {.count = count, .positions = calloc(count, 3 * sizeof(float))};
    mote_error error;
    assert_ok(mote_scene_evaluate(scene, 0, time, &particles, &error), error);
    return particles.positions;
}

double test_distance(const float *a, const float *b)
{
    return sqrt(pow(a[0] - b[0], 2) + pow(a[1] - b[1], 2) + pow(a[2] - b[2], 2));
}

double test_largest_move(const float *a, const float *b, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        const double distance = test_distance(a + 3 * i, b + 3 * i);
        assert_true(isfinite(distance));
        largest = fmax(largest, distance);
    }
    return largest;
}

double test_largest_move_between(const mote_scene *scene, double from, double to)
{
    float *a = test_positions(scene, from), *b = test_positions(scene, to);
    const double largest = test_largest_move(a, b, mote_scene_particle_count(scene, 0));
    free(a);
    free(b);
    return largest;
}

test_picture test_draw(const mote_host *host, const mote_scene *scene, mote_view view)
{
    const test_picture picture = {view.width, view.height, calloc((size_t)view.width * view.height, 4)};
    mote_error error;
    mote_cpu *cpu = mote_cpu_create(host, &error);
    assert_ok(cpu && mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = picture.rgba}, &error), error);
    mote_cpu_destroy(cpu);
    return picture;
}

test_light test_light_of(test_picture picture)
{
    double linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = mote_srgb_to_linear((float)i / 255);
    test_light light = {0};
    for (uint32_t y = 0; y < picture.height; y++)
        for (uint32_t x = 0; x < picture.width; x++) {
            const uint8_t *p = test_pixel(picture, x, y);
            const double amount = linear[p[0]] + linear[p[1]] + linear[p[2]];
            light.total += amount;
            light.x += amount * (x + 0.5);
            light.y += amount * (y + 0.5);
            light.lit += p[0] > 40 || p[1] > 40 || p[2] > 40;
            light.burnt += p[0] > 245 && p[1] > 245 && p[2] > 245;
        }
    light.x /= light.total;
    light.y /= light.total;
    free(picture.rgba);
    return light;
}

double test_mean_difference(test_picture a, test_picture b)
{
    const size_t pixels = (size_t)a.width * a.height;
    double sum = 0;
    for (size_t i = 0; i < 4 * pixels; i++)
        sum += i % 4 == 3 ? 0 : abs(a.rgba[i] - b.rgba[i]);
    return sum / (3 * (double)pixels);
}

double test_psnr(const uint8_t *a, const uint8_t *b, size_t size)
{
    double squares = 1e-9;
    for (size_t i = 0; i < size; i++)
        squares += (a[i] - b[i]) * (a[i] - b[i]);
    return 10 * log10(255.0 * 255 * (double)size / squares);
}
