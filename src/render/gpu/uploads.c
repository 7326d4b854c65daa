/* Poses and sprites on the card, known by their content, so that scenes can come and go. */
#include "render/gpu/renderer.h"

/* Frames. What belongs to another scene, or to none, goes when it has lain unused this long. */
enum { KEPT_FOR = 256 };

const mote_gpu_upload *mote_gpu_uploaded(const mote_gpu *gpu, uint64_t content)
{
    const mote_gpu_upload *upload = gpu->uploads;
    while (upload && upload->content != content)
        upload = upload->next;
    return upload;
}

static mote_gpu_upload *add_upload(mote_gpu *gpu, uint64_t content, uint32_t chunk_count,
                                   uint32_t texture_count, mote_error *error)
{
    mote_gpu_upload *upload = mote_alloc_zero(&gpu->host, 1,
                                              sizeof *upload + texture_count * sizeof *upload->textures +
                                                  chunk_count * sizeof *upload->chunks,
                                              error);
    if (!upload)
        return NULL;
    upload->next = gpu->uploads;
    upload->content = content;
    upload->chunk_count = chunk_count;
    upload->texture_count = texture_count;
    upload->chunks = (uint32_t *)(upload->textures + texture_count);
    upload->scene = gpu->scene;
    upload->last_drawn = gpu->frames_drawn;
    return gpu->uploads = upload;
}

static bool upload_pose(mote_gpu *gpu, const mote_pose *pose, mote_error *error)
{
    const size_t chunk_size = gpu->limits.chunk_size;
    mote_gpu_upload *upload = add_upload(
        gpu, pose->stats.content, (uint32_t)((pose->count - 1) / chunk_size + 1), pose->ride != NULL, error);
    for (uint32_t i = 0; upload && i < upload->chunk_count; i++) {
        const size_t first = i * chunk_size, count = mote_padded(mote_gpu_chunk_count(gpu, pose, first));
        const size_t a_word = count * sizeof(uint32_t);
        upload->chunks[i] = gpu->device->make_buffer(gpu, MOTE_BUFFER_DATA,
                                                     a_word * mote_stream_start(pose, MOTE_BINDINGS), NULL);
        for (mote_stream stream = 0; stream < MOTE_BINDINGS; stream++)
            if (mote_has_stream(pose, stream))
                gpu->device->write_buffer(gpu, upload->chunks[i], a_word * mote_stream_start(pose, stream),
                                          a_word * mote_stream_words(stream),
                                          mote_pose_stream(pose, stream) + mote_stream_words(stream) * first);
    }
    return upload && (!pose->ride || mote_gpu_make_list(gpu, upload->textures, pose->bindings,
                                                        mote_padded(pose->count), error));
}

/* An upload of one texture, which does not repeat and is yet to be written. */
static const mote_gpu_texture *add_image(mote_gpu *gpu, uint64_t content, mote_gpu_texture wanted,
                                         mote_error *error)
{
    mote_gpu_upload *upload = add_upload(gpu, content, 0, 1, error);
    if (!upload)
        return NULL;
    wanted.wrap_u = wanted.wrap_v = MOTE_WRAP_CLAMP;
    *upload->textures = wanted;
    return mote_gpu_make_texture(gpu, upload->textures, error) ? upload->textures : NULL;
}

static bool upload_sprite(mote_gpu *gpu, const mote_sprite *sprite, mote_error *error)
{
    const mote_gpu_texture wanted = {.format = MOTE_RGBA16F,
                                     .width = MOTE_SPRITE_SIDE,
                                     .height = MOTE_SPRITE_SIDE,
                                     .level_count = 1 + __builtin_ctz(MOTE_SPRITE_SIDE)};
    const mote_gpu_texture *texture = add_image(gpu, sprite->content, wanted, error);
    const vec4 *texels = sprite->texels;
    for (uint32_t level = 0, side = MOTE_SPRITE_SIDE; texture && side;
         level++, texels += side * side, side /= 2)
        gpu->device->write_texture(gpu, texture, level, texels);
    return texture;
}

static bool upload_order(mote_gpu *gpu, const mote_order_map *map, mote_error *error)
{
    const mote_gpu_texture wanted = {.format = MOTE_RGBA8,
                                     .width = MOTE_ORDER_MAP_WIDTH / 4,
                                     .height = MOTE_ORDER_MAP_HEIGHT,
                                     .level_count = 1};
    const mote_gpu_texture *texture = add_image(gpu, map->content, wanted, error);
    if (texture)
        gpu->device->write_texture(gpu, texture, 0, map->turns);
    return texture;
}

static bool upload_map(mote_gpu *gpu, const mote_model *model, const mote_model_map *map,
                       mote_gpu_texture *texture, mote_error *error)
{
    uint32_t first = 0;
    while (MOTE_MAX(map->width, map->height) >> first > gpu->limits.largest_texture)
        first++;
    *texture = (mote_gpu_texture){.format = MOTE_RGBA8,
                                  .width = mote_map_side(map->width, first),
                                  .height = mote_map_side(map->height, first),
                                  .level_count = map->level_count - first,
                                  .wrap_u = map->wrap_u,
                                  .wrap_v = map->wrap_v};
    if (!mote_gpu_make_texture(gpu, texture, error))
        return false;
    for (uint32_t level = first; level < map->level_count; level++)
        gpu->device->write_texture(gpu, texture, level - first,
                                   mote_model_texels(model) + map->first_texel[level]);
    return true;
}

static bool upload_model(mote_gpu *gpu, const mote_model *model, mote_error *error)
{
    mote_gpu_upload *upload = add_upload(gpu, model->content, 2, model->map_count + model->rides, error);
    if (!upload ||
        (model->rides && !mote_gpu_make_list(gpu, &upload->textures[model->map_count],
                                             mote_model_bindings(model), model->vertex_count, error)))
        return false;
    upload->chunks[0] = gpu->device->make_buffer(
        gpu, MOTE_BUFFER_DATA, model->vertex_count * sizeof(mote_model_vertex), mote_model_vertices(model));
    upload->chunks[1] = gpu->device->make_buffer(
        gpu, MOTE_BUFFER_INDICES, model->triangle_count * sizeof(uint32_t[3]), mote_model_indices(model));
    for (uint32_t i = 0; i < model->map_count; i++)
        if (!upload_map(gpu, model, mote_model_maps(model) + i, &upload->textures[i], error))
            return false;
    return true;
}

static bool upload_ride(mote_gpu *gpu, const mote_ride *ride, mote_error *error)
{
    mote_gpu_upload *upload = add_upload(gpu, ride->content, 0, 1, error);
    if (upload) {
        upload->revision = ride->pose_count;
        upload->latest_frame = ride->latest_frame;
    }
    return upload && mote_gpu_make_list(gpu, upload->textures, mote_ride_frame(ride, 0),
                                        3 * ((size_t)ride->frame_count + 1) * ride->node_count, error);
}

/* Marks it as wanted, and says whether it is there. */
static bool want(const mote_gpu *gpu, uint64_t content)
{
    mote_gpu_upload *upload = (mote_gpu_upload *)mote_gpu_uploaded(gpu, content);
    if (upload) {
        upload->wanted = true;
        upload->scene = gpu->scene;
        upload->last_drawn = gpu->frames_drawn;
    }
    return upload;
}

static bool visit_order(mote_gpu *gpu, const mote_order_map *map, bool uploading, mote_error *error)
{
    return !map || want(gpu, map->content) || !uploading || upload_order(gpu, map, error);
}

static bool visit_ride(mote_gpu *gpu, const mote_ride *ride, bool uploading, mote_error *error)
{
    if (!ride)
        return true;
    if (!want(gpu, ride->content))
        return !uploading || upload_ride(gpu, ride, error);
    if (ride->skin_size)
        mote_gpu_follow_ride(gpu, ride);
    return true;
}

static bool visit_film(mote_gpu *gpu, const mote_film *film, bool uploading, mote_error *error)
{
    if (!film)
        return true;
    const mote_gpu_texture wanted = {
        .format = MOTE_RGBA8, .width = film->width, .height = film->height, .level_count = 1};
    if (!want(gpu, film->content) && uploading && !add_image(gpu, film->content, wanted, error))
        return false;
    if (uploading)
        mote_gpu_follow_film(gpu, film);
    return true;
}

static bool visit_pose(mote_gpu *gpu, const mote_pose *pose, bool uploading, mote_error *error)
{
    return !pose ||
           (visit_order(gpu, pose->letters, uploading, error) &&
            (want(gpu, pose->stats.content) || !uploading || upload_pose(gpu, pose, error)) &&
            visit_ride(gpu, pose->ride, uploading, error) && visit_film(gpu, pose->film, uploading, error) &&
            visit_pose(gpu, pose->shed, uploading, error) &&
            (!pose->model || want(gpu, pose->model->content) || !uploading ||
             upload_model(gpu, pose->model, error)));
}

static bool visit_body(mote_gpu *gpu, const mote_body *body, bool uploading, mote_error *error)
{
    for (const mote_recipe *recipe = body->recipes; recipe && !body->interruption.to; recipe = recipe->next)
        if (!visit_pose(gpu, recipe->pose, uploading, error))
            return false;
    return visit_pose(gpu, body->interruption.from, uploading, error) &&
           visit_pose(gpu, body->interruption.to, uploading, error) &&
           visit_order(gpu, body->order, uploading, error) &&
           (!body->sprite || want(gpu, body->sprite->content) || !uploading ||
            upload_sprite(gpu, body->sprite, error));
}

void mote_gpu_drop_uploads(mote_gpu *gpu, bool wanted_too)
{
    for (mote_gpu_upload **slot = &gpu->uploads; *slot;) {
        mote_gpu_upload *upload = *slot;
        if (upload->wanted && !wanted_too) {
            slot = &upload->next;
            continue;
        }
        *slot = upload->next;
        for (uint32_t i = 0; i < upload->chunk_count; i++)
            gpu->device->drop_buffer(gpu, upload->chunks[i]);
        for (uint32_t i = 0; i < upload->texture_count; i++)
            mote_gpu_drop_texture(gpu, &upload->textures[i]);
        mote_free(&gpu->host, upload);
    }
}

/* What the scene no longer has goes first, to make room. */
bool mote_gpu_upload_scene(mote_gpu *gpu, const mote_scene *scene, mote_error *error)
{
    for (mote_gpu_upload *upload = gpu->uploads; upload; upload = upload->next)
        upload->wanted = upload->scene != scene && gpu->frames_drawn - upload->last_drawn < KEPT_FOR;
    gpu->scene = scene;
    for (int uploading = 0; uploading < 2; uploading++) {
        for (uint32_t i = 0; i <= scene->body_count; i++)
            if (!visit_body(gpu, i < scene->body_count ? &scene->bodies[i] : &scene->floor, uploading, error))
                return false;
        if (!uploading)
            mote_gpu_drop_uploads(gpu, false);
    }
    return true;
}

uint32_t mote_gpu_casters(mote_gpu *gpu, const mote_draw *draw, size_t count, mote_error *error)
{
    const Uniforms *u = &draw->moment.uniforms;
    const uint32_t key[] = {(uint32_t)count, draw->caster_stride, u->band_mask};
    const uint64_t content = mote_sign_bytes(0, key, sizeof key);
    mote_gpu_upload *upload = (mote_gpu_upload *)mote_gpu_uploaded(gpu, content);
    if (!upload) {
        uint32_t *indices = mote_alloc(&gpu->host, count, sizeof *indices, error);
        upload = indices ? add_upload(gpu, content, 1, 0, error) : NULL;
        for (uint32_t nth = 0; upload && nth < count; nth++)
            indices[nth] = caster_index(u, nth, draw->caster_stride);
        if (upload)
            upload->chunks[0] =
                gpu->device->make_buffer(gpu, MOTE_BUFFER_INDICES, count * sizeof *indices, indices);
        mote_free(&gpu->host, indices);
        if (!upload)
            return 0;
    }
    upload->scene = NULL;
    upload->last_drawn = gpu->frames_drawn;
    return upload->chunks[0];
}

void mote_gpu_set_run(mote_gpu *gpu, mote_draw *draw, const Run *run)
{
    Uniforms *u = &draw->moment.uniforms;
    if (draw->moment.order)
        mote_gpu_bind_texture(gpu, MOTE_UNIT_order_image,
                              mote_gpu_uploaded(gpu, draw->moment.order->content)->textures);
    if (draw->moment.from->ride || draw->moment.to->ride || draw->moment.painting & MOTE_FILM_STAGES)
        mote_gpu_bind_rides(gpu, draw);
    u->run = *run;
    u->run.image_level = (float)draw->image_level;
    gpu->device->set_uniforms(gpu, u, sizeof *u);
}

mote_shader_flags mote_gpu_bind_sprite(mote_gpu *gpu, const mote_draw *draw)
{
    mote_gpu_bind_texture(gpu, MOTE_UNIT_first_image,
                          draw->image ? mote_gpu_uploaded(gpu, draw->image->content)->textures : NULL);
    if (draw->point_side == 1)
        return MOTE_SHADER(DOT);
    if (draw->sprite != MOTE_SPRITE_ROUND)
        return draw->image ? MOTE_SHADER(IMAGE) : draw->sprite == MOTE_SPRITE_FLAKE ? MOTE_SHADER(FLAKE) : 0;
    /* Whether any is large enough for a bead changes from frame to frame, and is not worth a shader. */
    const mote_stage_set stages = draw->moment.stages;
    return MOTE_SHADER(ROUND) | (stages & MOTE_STAGE(light_matter) ? MOTE_SHADER(BEADS) : 0) |
           (stages & MOTE_STAGE(streak) ? MOTE_SHADER(STREAK) : 0);
}
