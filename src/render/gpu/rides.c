/* What particles ride, as textures that hold lists. */
#include "render/gpu/renderer.h"
#include <string.h>

bool mote_gpu_make_list(mote_gpu *gpu, mote_gpu_texture *texture, const void *texels, size_t count,
                        mote_error *error)
{
    *texture = (mote_gpu_texture){.format = MOTE_RGBA32UI,
                                  .width = LIST_WIDTH,
                                  .height = (uint32_t)((count - 1) / LIST_WIDTH + 1),
                                  .level_count = 1,
                                  .wrap_u = MOTE_WRAP_CLAMP,
                                  .wrap_v = MOTE_WRAP_CLAMP};
    uvec4 *rows = mote_alloc_zero(&gpu->host, texture->height, LIST_WIDTH * sizeof *rows, error);
    const bool done = rows && mote_gpu_make_texture(gpu, texture, error);
    if (done)
        gpu->device->write_texture(gpu, texture, 0, memcpy(rows, texels, count * sizeof *rows));
    mote_free(&gpu->host, rows);
    return done;
}

void mote_gpu_bind_rides(mote_gpu *gpu, const mote_draw *draw)
{
    for (int end = 0; end < 2; end++) {
        const mote_pose *pose = end ? draw->moment.to : draw->moment.from;
        if (!pose->ride)
            continue;
        const mote_gpu_upload *riders = mote_gpu_uploaded(
            gpu, draw->shows_model && pose->model ? pose->model->content : pose->stats.content);
        mote_gpu_bind_texture(gpu, end ? MOTE_UNIT_to_bindings : MOTE_UNIT_from_bindings,
                              &riders->textures[riders->texture_count - 1]);
        mote_gpu_bind_texture(gpu, end ? MOTE_UNIT_to_nodes : MOTE_UNIT_from_nodes,
                              mote_gpu_uploaded(gpu, pose->ride->content)->textures);
    }
}
