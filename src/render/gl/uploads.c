/* Poses and sprites on the card, known by their content, so that scenes can come and go. */
#include "render/gl/renderer.h"

/* Frames. What belongs to another scene, or to none, goes when it has lain unused this long. */
enum { KEPT_FOR = 256 };

const mote_gl_upload *mote_gl_uploaded(const mote_gl *gl, uint64_t content)
{
    const mote_gl_upload *upload = gl->uploads;
    while (upload && upload->content != content)
        upload = upload->next;
    return upload;
}

static mote_gl_upload *add_upload(mote_gl *gl, uint64_t content, uint32_t chunk_count, mote_error *error)
{
    mote_gl_upload *upload =
        mote_alloc_zero(&gl->host, 1, sizeof *upload + chunk_count * sizeof(GLuint), error);
    if (!upload)
        return NULL;
    upload->next = gl->uploads;
    upload->content = content;
    upload->chunk_count = chunk_count;
    upload->scene = gl->scene;
    upload->last_drawn = gl->frames_drawn;
    return gl->uploads = upload;
}

static void send(const mote_gl *gl, size_t offset, const void *data, size_t size)
{
    if (!(gl->traits.send_quickly && gl->traits.send_quickly(gl, offset, data, size)))
        gl->api.BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, data);
}

static bool upload_pose(mote_gl *gl, const mote_pose *pose, mote_error *error)
{
    const size_t chunk_size = gl->traits.chunk_size;
    mote_gl_upload *upload =
        add_upload(gl, pose->stats.content, (uint32_t)((pose->count - 1) / chunk_size + 1), error);
    for (uint32_t i = 0; upload && i < upload->chunk_count; i++) {
        const size_t first = i * chunk_size, count = mote_padded(mote_gl_chunk_count(gl, pose, first));
        gl->api.GenBuffers(1, &upload->chunks[i]);
        gl->api.BindBuffer(GL_ARRAY_BUFFER, upload->chunks[i]);
        const size_t a_word = count * sizeof(uint32_t);
        gl->api.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(a_word * mote_stream_start(pose, MOTE_STREAM_COUNT)),
                           NULL, GL_STATIC_DRAW);
        for (mote_stream stream = 0; stream < MOTE_STREAM_COUNT; stream++)
            if (mote_has_stream(pose, stream))
                send(gl, a_word * mote_stream_start(pose, stream),
                     mote_pose_stream(pose, stream) + mote_stream_words(stream) * first,
                     a_word * mote_stream_words(stream));
    }
    return upload;
}

static bool upload_sprite(mote_gl *gl, const mote_sprite *sprite, mote_error *error)
{
    mote_gl_upload *upload = add_upload(gl, sprite->content, 0, error);
    if (!upload ||
        !mote_gl_fit_texture(gl, &upload->sprite, GL_RGBA16F, MOTE_SPRITE_SIDE, MOTE_SPRITE_SIDE, error))
        return false;
    mote_gl_bind_texture(gl, MOTE_UNIT_first_image, upload->sprite.name);
    const vec4 *texels = sprite->texels;
    for (int level = 0, side = MOTE_SPRITE_SIDE; side; level++, texels += side * side, side /= 2)
        gl->api.TexImage2D(GL_TEXTURE_2D, level, GL_RGBA16F, side, side, 0, GL_RGBA, GL_FLOAT, texels);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return true;
}

static void upload_map(const mote_gl *gl, const mote_model *model, const mote_model_map *map, GLuint *name)
{
    static const GLint wraps[] = {[MOTE_WRAP_REPEAT] = GL_REPEAT,
                                  [MOTE_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [MOTE_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl->api.GenTextures(1, name);
    mote_gl_bind_texture(gl, MOTE_UNIT_first_image, *name);
    uint32_t first = 0;
    while (MOTE_MAX(map->width, map->height) >> first > gl->traits.largest_texture)
        first++;
    for (uint32_t level = first; level < map->level_count; level++)
        gl->api.TexImage2D(GL_TEXTURE_2D, (GLint)(level - first), GL_RGBA8,
                           (GLsizei)mote_map_side(map->width, level),
                           (GLsizei)mote_map_side(map->height, level), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                           mote_model_texels(model) + map->first_texel[level]);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[map->wrap_u]);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[map->wrap_v]);
}

static bool upload_model(mote_gl *gl, const mote_model *model, mote_error *error)
{
    mote_gl_upload *upload = add_upload(gl, model->content, 2 + model->map_count, error);
    if (!upload)
        return false;
    upload->chunk_count = 2;
    upload->map_count = model->map_count;
    const GLenum kinds[2] = {GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER};
    const void *const arrays[2] = {mote_model_vertices(model), mote_model_indices(model)};
    const size_t sizes[2] = {model->vertex_count * sizeof(mote_model_vertex),
                             model->triangle_count * sizeof(uint32_t[3])};
    gl->api.BindVertexArray(gl->model_layout);
    for (int i = 0; i < 2; i++) {
        gl->api.GenBuffers(1, &upload->chunks[i]);
        gl->api.BindBuffer(kinds[i], upload->chunks[i]);
        gl->api.BufferData(kinds[i], (GLsizeiptr)sizes[i], arrays[i], GL_STATIC_DRAW);
    }
    for (uint32_t i = 0; i < model->map_count; i++)
        upload_map(gl, model, mote_model_maps(model) + i, &upload->chunks[2 + i]);
    return true;
}

static bool upload_order(mote_gl *gl, const mote_order_map *map, mote_error *error)
{
    mote_gl_upload *upload = add_upload(gl, map->content, 0, error);
    if (!upload || !mote_gl_fit_texture(gl, &upload->sprite, GL_RGBA8, MOTE_ORDER_MAP_WIDTH / 4,
                                        MOTE_ORDER_MAP_HEIGHT, error))
        return false;
    mote_gl_bind_texture(gl, MOTE_UNIT_order_image, upload->sprite.name);
    gl->api.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, MOTE_ORDER_MAP_WIDTH / 4, MOTE_ORDER_MAP_HEIGHT, 0,
                       GL_RGBA, GL_UNSIGNED_BYTE, map->turns);
    return true;
}

/* Marks it as wanted, and says whether it is there. */
static bool want(const mote_gl *gl, uint64_t content)
{
    mote_gl_upload *upload = (mote_gl_upload *)mote_gl_uploaded(gl, content);
    if (upload) {
        upload->wanted = true;
        upload->scene = gl->scene;
        upload->last_drawn = gl->frames_drawn;
    }
    return upload;
}

static bool visit_order(mote_gl *gl, const mote_order_map *map, bool uploading, mote_error *error)
{
    return !map || want(gl, map->content) || !uploading || upload_order(gl, map, error);
}

static bool visit_pose(mote_gl *gl, const mote_pose *pose, bool uploading, mote_error *error)
{
    return !pose || (visit_order(gl, pose->letters, uploading, error) &&
                     (want(gl, pose->stats.content) || !uploading || upload_pose(gl, pose, error)) &&
                     (!pose->model || want(gl, pose->model->content) || !uploading ||
                      upload_model(gl, pose->model, error)));
}

static bool visit_body(mote_gl *gl, const mote_body *body, bool uploading, mote_error *error)
{
    for (const mote_recipe *recipe = body->recipes; recipe && !body->interruption.to; recipe = recipe->next)
        if (!visit_pose(gl, recipe->pose, uploading, error))
            return false;
    return visit_pose(gl, body->interruption.from, uploading, error) &&
           visit_pose(gl, body->interruption.to, uploading, error) &&
           visit_order(gl, body->order, uploading, error) &&
           (!body->sprite || want(gl, body->sprite->content) || !uploading ||
            upload_sprite(gl, body->sprite, error));
}

void mote_gl_drop_uploads(mote_gl *gl, bool wanted_too)
{
    for (mote_gl_upload **slot = &gl->uploads; *slot;) {
        mote_gl_upload *upload = *slot;
        if (upload->wanted && !wanted_too) {
            slot = &upload->next;
            continue;
        }
        *slot = upload->next;
        gl->api.DeleteBuffers((GLsizei)upload->chunk_count, upload->chunks);
        gl->api.DeleteTextures((GLsizei)upload->map_count, upload->chunks + upload->chunk_count);
        mote_gl_drop_texture(gl, &upload->sprite);
        mote_free(&gl->host, upload);
    }
}

/* What the scene no longer has goes first, to make room. */
bool mote_gl_upload_scene(mote_gl *gl, const mote_scene *scene, mote_error *error)
{
    for (mote_gl_upload *upload = gl->uploads; upload; upload = upload->next)
        upload->wanted = upload->scene != scene && gl->frames_drawn - upload->last_drawn < KEPT_FOR;
    gl->scene = scene;
    for (int uploading = 0; uploading < 2; uploading++) {
        for (uint32_t i = 0; i <= scene->body_count; i++)
            if (!visit_body(gl, i < scene->body_count ? &scene->bodies[i] : &scene->floor, uploading, error))
                return false;
        if (!uploading)
            mote_gl_drop_uploads(gl, false);
    }
    return true;
}

bool mote_gl_bind_casters(mote_gl *gl, const mote_draw *draw, size_t count, mote_error *error)
{
    const Uniforms *u = &draw->moment.uniforms;
    const uint32_t key[] = {(uint32_t)count, draw->caster_stride, u->band_mask};
    const uint64_t content = mote_sign_bytes(0, key, sizeof key);
    mote_gl_upload *upload = (mote_gl_upload *)mote_gl_uploaded(gl, content);
    if (!upload) {
        uint32_t *indices = mote_alloc(&gl->host, count, sizeof *indices, error);
        upload = indices ? add_upload(gl, content, 1, error) : NULL;
        for (uint32_t nth = 0; upload && nth < count; nth++)
            indices[nth] = caster_index(u, nth, draw->caster_stride);
        if (upload) {
            gl->api.GenBuffers(1, upload->chunks);
            gl->api.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, upload->chunks[0]);
            gl->api.BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices,
                               GL_STATIC_DRAW);
        }
        mote_free(&gl->host, indices);
        if (!upload)
            return false;
    }
    upload->scene = NULL;
    upload->last_drawn = gl->frames_drawn;
    gl->api.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, upload->chunks[0]);
    return true;
}

void mote_gl_set_uniforms(const mote_gl *gl, const void *block, size_t size)
{
    gl->api.BindBufferBase(GL_UNIFORM_BUFFER, 0, gl->uniforms);
    gl->api.BufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)size, block);
}

void mote_gl_set_run(const mote_gl *gl, mote_draw *draw, const Run *run)
{
    Uniforms *u = &draw->moment.uniforms;
    if (draw->moment.order)
        mote_gl_bind_texture(gl, MOTE_UNIT_order_image,
                             mote_gl_uploaded(gl, draw->moment.order->content)->sprite.name);
    u->run = *run;
    u->run.image_level = (float)draw->image_level;
    mote_gl_set_uniforms(gl, u, sizeof *u);
}

mote_shader_flags mote_gl_bind_sprite(const mote_gl *gl, const mote_draw *draw)
{
    mote_gl_bind_texture(gl, MOTE_UNIT_first_image,
                         draw->image ? mote_gl_uploaded(gl, draw->image->content)->sprite.name : 0);
    if (draw->point_side == 1)
        return MOTE_SHADER(DOT);
    if (draw->sprite != MOTE_SPRITE_ROUND)
        return draw->image ? MOTE_SHADER(IMAGE) : draw->sprite == MOTE_SPRITE_FLAKE ? MOTE_SHADER(FLAKE) : 0;
    /* Whether any is large enough for a bead changes from frame to frame, and is not worth a shader. */
    const mote_stage_set stages = draw->moment.stages;
    return MOTE_SHADER(ROUND) | (stages & MOTE_STAGE(light_matter) ? MOTE_SHADER(BEADS) : 0) |
           (stages & MOTE_STAGE(streak) ? MOTE_SHADER(STREAK) : 0);
}
