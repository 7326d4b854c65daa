#include "base/error.h"
#include "render/gpu/renderer.h"

void mote_gpu_drop_texture(mote_gpu *gpu, mote_gpu_texture *texture)
{
    if (texture->name)
        gpu->device->drop_texture(gpu, texture);
    *texture = (mote_gpu_texture){0};
}

void mote_gpu_bind_texture(mote_gpu *gpu, uint32_t unit, const mote_gpu_texture *texture)
{
    gpu->device->bind_texture(gpu, unit, texture ? texture->name : 0);
}

bool mote_gpu_make_texture(mote_gpu *gpu, mote_gpu_texture *texture, mote_error *error)
{
    const bool made =
        MOTE_MAX(texture->width, texture->height) <= gpu->limits.largest_texture
            ? gpu->device->make_texture(gpu, texture, error)
            : mote_fail(error, MOTE_ERROR_LIMIT, "this graphics driver has no textures as large as %ux%u",
                        texture->width, texture->height);
    if (!made)
        mote_gpu_drop_texture(gpu, texture);
    return made;
}

bool mote_gpu_fit_texture(mote_gpu *gpu, mote_gpu_texture *texture, mote_texel_format format, uint32_t width,
                          uint32_t height, mote_error *error)
{
    if (texture->format == format && texture->width == width && texture->height == height)
        return true;
    mote_gpu_drop_texture(gpu, texture);
    *texture = (mote_gpu_texture){.format = format,
                                  .width = width,
                                  .height = height,
                                  .wrap_u = MOTE_WRAP_CLAMP,
                                  .wrap_v = MOTE_WRAP_CLAMP};
    return mote_gpu_make_texture(gpu, texture, error);
}
