/* A picture to a sprite: fitted in a square, premultiplied, and halved down to one texel. */
#include "base/error.h"
#include "prepare/prepare.h"
#include <string.h>

#include "motion/prelude.h"

enum { SIDE = MOTE_SPRITE_SIDE, TAPS = 4 };

static vec4 pixel_at(const mote_image *image, const float linear[256], float x, float y)
{
    if (x < 0 || y < 0 || x >= (float)image->width || y >= (float)image->height)
        return vec4(0, 0, 0, 0);
    const uint8_t *pixel = image->pixels + 4 * ((size_t)y * image->width + (size_t)x);
    return scale4(vec4(linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], 1), (float)pixel[3] / 255);
}

static void fit_image(const mote_image *image, mote_sprite *sprite)
{
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = mote_srgb_to_linear((float)i / 255);
    const float step = (float)MOTE_MAX(image->width, image->height) / (SIDE * TAPS);
    for (int y = 0; y < SIDE * TAPS; y++)
        for (int x = 0; x < SIDE * TAPS; x++) {
            const vec4 pixel = pixel_at(
                image, linear, 0.5f * (float)image->width + step * ((float)x + 0.5f - 0.5f * SIDE * TAPS),
                0.5f * (float)image->height + step * ((float)y + 0.5f - 0.5f * SIDE * TAPS));
            vec4 *texel = &sprite->linear[y / TAPS * SIDE + x / TAPS];
            *texel = add4(*texel, scale4(pixel, 1.0f / (TAPS * TAPS)));
        }
}

vec4 mote_convert_texel(vec4 texel, float (*convert)(float))
{
    const float alpha = texel.w;
    return alpha > 0
               ? scale4(vec4(convert(texel.x / alpha), convert(texel.y / alpha), convert(texel.z / alpha), 1),
                        alpha)
               : texel;
}

void mote_sprite_finish(mote_sprite *sprite, const mote_options *options)
{
    vec4 *level = sprite->texels;
    sprite->content = 1;
    for (int i = 0; i < SIDE * SIDE; i++) {
        level[i] = options->blend == MOTE_BLEND_ADDITIVE
                       ? mote_convert_texel(sprite->linear[i], mote_linear_to_srgb)
                       : sprite->linear[i];
        uint32_t bits[4];
        memcpy(bits, &level[i], sizeof bits);
        for (int k = 0; k < 4; k++)
            sprite->content = sprite->content * 0x100000001b3 + mote_hash(bits[k]);
    }
    for (int side = SIDE; side > 1; level += side * side, side /= 2)
        for (int y = 0; y < side; y += 2)
            for (int x = 0; x < side; x += 2) {
                const vec4 *from = level + y * side + x;
                level[side * side + y * side / 4 + x / 2] =
                    scale4(add4(add4(from[0], from[1]), add4(from[side], from[side + 1])), 0.25f);
            }
}

bool mote_open_image(const char *name, mote_shape_source source, mote_arena *arena, mote_image *out,
                     mote_error *error)
{
    const mote_asset *asset = mote_script_asset(source.script, name, MOTE_ASSET_IMAGE);
    if (!asset && !source.loader)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "%s: no image has this name, and there is no loader for files", name);
    *out = asset ? asset->image : (mote_image){0};
    return (asset || source.loader->image(source.loader->user, name, arena, out, error)) &&
           ((out->width && out->height && out->pixels) ||
            mote_fail(error, MOTE_ERROR_ARGUMENT, "%s: the image is empty", name));
}

bool mote_body_load_sprite(mote_scene *scene, mote_body *body, mote_shape_source source, mote_error *error)
{
    const char *name = body->options.sprite_image;
    if (!*name)
        return true;
    mote_arena arena = {.host = &scene->host};
    mote_image image;
    if (mote_open_image(name, source, &arena, &image, error) &&
        (body->sprite = mote_alloc_zero(&scene->host, 1, sizeof *body->sprite, error))) {
        fit_image(&image, body->sprite);
        mote_sprite_finish(body->sprite, &scene->options);
    }
    mote_arena_free(&arena);
    return body->sprite;
}
