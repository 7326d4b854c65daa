/* Poses and sprites on the card, known by their content, so that scenes can come and go. */
#include "render/gl/renderer.h"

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
    return gl->uploads = upload;
}

static size_t send(const mote_gl *gl, size_t offset, const uint32_t *words, size_t first, size_t count)
{
    const size_t size = words ? count * sizeof *words : 0;
    if (size && !(gl->traits.send_quickly && gl->traits.send_quickly(gl, offset, words + first, size)))
        gl->api.BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, words + first);
    return offset + size;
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
        gl->api.BufferData(GL_ARRAY_BUFFER,
                           (GLsizeiptr)(4 * count * (2 + !!pose->details + !!pose->velocities)), NULL,
                           GL_STATIC_DRAW);
        send(gl, send(gl, send(gl, 0, pose->places, 2 * first, 2 * count), pose->details, first, count),
             pose->velocities, first, count);
    }
    return upload;
}

static bool upload_sprite(mote_gl *gl, const mote_sprite *sprite, mote_error *error)
{
    mote_gl_upload *upload = add_upload(gl, sprite->content, 0, error);
    if (!upload ||
        !mote_gl_fit_texture(gl, &upload->sprite, GL_RGBA16F, MOTE_SPRITE_SIDE, MOTE_SPRITE_SIDE, error))
        return false;
    const vec4 *texels = sprite->texels;
    for (int level = 0, side = MOTE_SPRITE_SIDE; side; level++, texels += side * side, side /= 2)
        gl->api.TexImage2D(GL_TEXTURE_2D, level, GL_RGBA16F, side, side, 0, GL_RGBA, GL_FLOAT, texels);
    gl->api.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return true;
}

/* Marks it as wanted, and says whether it is there. */
static bool want(const mote_gl *gl, uint64_t content)
{
    mote_gl_upload *upload = (mote_gl_upload *)mote_gl_uploaded(gl, content);
    if (upload)
        upload->wanted = true;
    return upload;
}

static bool visit_pose(mote_gl *gl, const mote_pose *pose, bool uploading, mote_error *error)
{
    return !pose || want(gl, pose->stats.content) || !uploading || upload_pose(gl, pose, error);
}

static bool visit_body(mote_gl *gl, const mote_body *body, bool uploading, mote_error *error)
{
    for (const mote_recipe *recipe = body->recipes; recipe && !body->interruption.to; recipe = recipe->next)
        if (!visit_pose(gl, recipe->pose, uploading, error))
            return false;
    return visit_pose(gl, body->interruption.from, uploading, error) &&
           visit_pose(gl, body->interruption.to, uploading, error) &&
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
        mote_gl_drop_texture(gl, &upload->sprite);
        mote_free(&gl->host, upload);
    }
}

/* What the scene no longer has goes first, to make room. */
bool mote_gl_upload_scene(mote_gl *gl, const mote_scene *scene, mote_error *error)
{
    for (mote_gl_upload *upload = gl->uploads; upload; upload = upload->next)
        upload->wanted = false;
    for (int uploading = 0; uploading < 2; uploading++) {
        for (uint32_t i = 0; i <= scene->body_count; i++)
            if (!visit_body(gl, i < scene->body_count ? &scene->bodies[i] : &scene->floor, uploading, error))
                return false;
        if (!uploading)
            mote_gl_drop_uploads(gl, false);
    }
    return true;
}

uint32_t mote_gl_set_draw(mote_gl *gl, const mote_draw *draw)
{
    gl->api.BindBufferBase(GL_UNIFORM_BUFFER, 0, gl->uniforms);
    gl->api.BufferSubData(GL_UNIFORM_BUFFER, 0, sizeof draw->moment.uniforms, &draw->moment.uniforms);
    mote_gl_bind_texture(gl, 0, draw->image ? mote_gl_uploaded(gl, draw->image->content)->sprite.name : 0);
    return draw->stamp == 1                    ? MOTE_SHADER(DOT)
           : draw->image                       ? MOTE_SHADER(IMAGE)
           : draw->sprite == MOTE_SPRITE_ROUND ? MOTE_SHADER(ROUND)
                                               : 0;
}
