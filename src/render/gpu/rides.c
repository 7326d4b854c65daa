/* What particles ride, as textures that hold lists; and the films that colour them. */
#include "moment/riding.h"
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

static void write_frames(mote_gpu *gpu, const mote_gpu_texture *texture, const mote_ride *ride, size_t first,
                         size_t end)
{
    _Static_assert(LIST_WIDTH * sizeof(uvec4) <= MOTE_RIDE_OVERRUN, "the last row is read whole");
    const size_t a_frame = 3 * (size_t)ride->node_count, top = first * a_frame / LIST_WIDTH,
                 bottom = (end * a_frame - 1) / LIST_WIDTH;
    gpu->device->write_rows(gpu, texture, (uint32_t)top, (uint32_t)(bottom + 1 - top),
                            (const uvec4 *)mote_ride_frame(ride, 0) + top * LIST_WIDTH);
}

/* Only the frames that new poses have touched. */
void mote_gpu_follow_ride(mote_gpu *gpu, const mote_ride *ride)
{
    mote_gpu_upload *upload = (mote_gpu_upload *)mote_gpu_uploaded(gpu, ride->content);
    if (upload->revision == ride->pose_count && upload->latest_frame == ride->latest_frame)
        return;
    const uint64_t passed = (uint64_t)(ride->latest_frame - upload->latest_frame);
    const bool is_all = upload->revision < ride->restarted || upload->revision >= ride->pose_count ||
                        passed >= ride->frame_count;
    const size_t first = is_all ? 0 : mote_ride_slot(ride, upload->latest_frame),
                 last = is_all ? ride->frame_count : mote_ride_slot(ride, ride->latest_frame);
    write_frames(gpu, upload->textures, ride, first <= last ? first : 0, last + 1);
    if (first > last || !first)
        write_frames(gpu, upload->textures, ride, first ? first : ride->frame_count,
                     (size_t)ride->frame_count + 1);
    upload->revision = ride->pose_count;
    upload->latest_frame = ride->latest_frame;
}

void mote_gpu_follow_film(mote_gpu *gpu, const mote_film *film)
{
    mote_gpu_upload *upload = (mote_gpu_upload *)mote_gpu_uploaded(gpu, film->content);
    const uint32_t frame = mote_film_frame_at(gpu->scene, film, gpu->time),
                   revision = 1 + frame + film->shown_count;
    if (upload->revision != revision)
        gpu->device->write_texture(gpu, upload->textures, 0, mote_film_frame(film, frame));
    upload->revision = revision;
}

void mote_gpu_bind_rides(mote_gpu *gpu, const mote_draw *draw)
{
    for (int end = 0; end < 2; end++) {
        const mote_pose *pose = end ? draw->moment.to : draw->moment.from;
        if (pose->film)
            mote_gpu_bind_texture(gpu, end ? MOTE_UNIT_to_film_image : MOTE_UNIT_from_film_image,
                                  mote_gpu_uploaded(gpu, pose->film->content)->textures);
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
