/* A frame as floats: what the tiles come to before they are rounded to bytes. */
#include "render/cpu/deep.h"
#include "base/error.h"
#include <string.h>

#include "motion/prelude.h"
#include "render/shared/resolve.glsl.h"

MOTE_INLINE vec4 map_texel(const void *context, int x, int y)
{
    const mote_cpu_maps *maps = context;
    return vec4(((const float *)maps->texels)[4 * (y * (int)maps->stride + x)], 0, 0, 0);
}

#include "render/shared/ground.glsl.h"

static vec3 to_linear(vec3 c)
{
    return vec3(mote_srgb_to_linear(c.x), mote_srgb_to_linear(c.y), mote_srgb_to_linear(c.z));
}

typedef struct keeping {
    const mote_deep_pixels *out;
    vec4 background; /* linear */
} keeping;

/* With no tone curve and no grain. Light that only adds was summed as sRGB. */
static vec4 linear_light(const mote_frame *frame, vec4 background, vec4 light, vec3 bloom)
{
    vec3 c = add(vec3(light.x, light.y, light.z), bloom_above_floor(bloom));
    c = frame->resolve == AS_ADDED ? to_linear(c) : scale(c, frame->finish.exposure);
    return over(vec4(c.x, c.y, c.z, light.w), background);
}

static void keep_row(const mote_resolving *job, const mote_finished_row *row)
{
    const keeping *keep = job->observer_context;
    const mote_deep_pixels *out = keep->out;
    const mote_frame *frame = job->frame;
    Ground unlit = frame->finish.ground;
    unlit.pool_spread = 0;
    for (uint32_t x = 0; x < row->width; x++) {
        const size_t at = (size_t)row->y * frame->view->width + row->x + x;
        const vec4 light = vec4(row->light[0][x], row->light[1][x], row->light[2][x], row->light[3][x]);
        const vec3 bloom =
            mix3(vec3(row->bloom_above[0][x], row->bloom_above[1][x], row->bloom_above[2][x]),
                 vec3(row->bloom_below[0][x], row->bloom_below[1][x], row->bloom_below[2][x]), row->down);
        const float across = (float)(row->x + x), down = (float)row->y;
        if (out->display) {
            const vec4 c = finished(frame->finish, light, bloom, across, down, frame->resolve, false);
            memcpy(out->display + 4 * at,
                   (float[]){saturate(c.x), saturate(c.y), saturate(c.z), saturate(c.w)}, sizeof c);
        }
        if (out->linear) {
            const vec4 c = linear_light(frame, keep->background, light, bloom);
            memcpy(out->linear + 4 * at, &c, sizeof c);
        }
        if (out->shadow && frame->resolve == AS_MATTER && unlit.map_height)
            out->shadow[at] = ground_light(&job->canvas->maps, unlit, across + 0.5f, down + 0.5f).w;
    }
}

static void fill(float *pixels, size_t count, vec4 color)
{
    for (size_t i = 0; pixels && i < count; i++)
        memcpy(pixels + 4 * i, &color, sizeof color);
}

mote_deep_pixels mote_deep_pixels_defaults(void)
{
    return (mote_deep_pixels){.frame_seconds = 1.0 / 60};
}

bool mote_cpu_draw_deep(mote_cpu *cpu, const mote_scene *scene, const mote_view *view,
                        const mote_deep_pixels *out, mote_error *error)
{
    mote_frame frame;
    if (!mote_frame_begin(scene, view, &frame, error))
        return false;
    if (!cpu || !out || (out->motion && !(out->frame_seconds > 0 && out->frame_seconds < 1e6)))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "drawing needs a renderer, pixels, and for motion the length of a frame");
    const mote_host *host = mote_cpu_host(cpu);
    const size_t count = (size_t)view->width * view->height;
    const vec4 shown = frame.finish.background;
    const vec3 linear = to_linear(vec3(shown.x, shown.y, shown.z));
    const keeping keep = {out, vec4(linear.x, linear.y, linear.z, shown.w)};
    /* Rows with nothing in them are never seen. */
    fill(out->display, count, shown);
    fill(out->linear, count, keep.background);
    if (out->shadow)
        memset(out->shadow, 0, count * sizeof *out->shadow);
    const mote_pixels bytes = {.rgba = mote_alloc(host, count, 4, error)};
    const bool done = bytes.rgba && mote_cpu_draw_observed(cpu, scene, view, &bytes, keep_row, &keep, error);
    mote_free(host, bytes.rgba);
    return done && (!(out->depth || out->motion) || mote_draw_passes(host, scene, view, out, error));
}
