#include "read/texture.h"

enum { MAX_TEXTURES = 4096 };

struct mote_named_texture {
    mote_named_texture *earlier;
    const char *name;
    const mote_image *image;
    uint32_t number;
};

/* From the name, since the order of asking changes as material files arrive. */
static uint32_t id_of(const char *name)
{
    uint32_t id = 0;
    for (; *name; name++)
        id = mote_hash(id + (uint8_t)*name);
    return id;
}

bool mote_named_texture_load(mote_reader *in, mote_named_texture **loaded, mote_text name,
                             const mote_image **out)
{
    const char *path = mote_arena_text(&in->scratch, name.at, (size_t)(name.end - name.at), in->error);
    if (!path)
        return false;
    for (const mote_named_texture *known = *loaded; known; known = known->earlier)
        if (strcmp(known->name, path) == 0) {
            *out = known->image;
            return true;
        }
    mote_named_texture *texture = mote_reader_scratch(in, 1, sizeof *texture);
    mote_image *image = mote_reader_keep(in, 1, sizeof *image);
    if (!texture || !image)
        return false;
    *texture = (mote_named_texture){*loaded, path, NULL, *loaded ? (*loaded)->number + 1 : 1};
    *loaded = texture;
    if (texture->number > MAX_TEXTURES)
        return mote_fail(in->error, MOTE_ERROR_LIMIT, "it has more than %d textures", MAX_TEXTURES);
    const mote_platform *platform = in->platform;
    mote_bytes file;
    *out = NULL;
    if (!platform->fetch(platform->user, path, MOTE_RESOURCE_TEXTURE, &file, in->error))
        return mote_reader_can_lose_texture(in);
    if (!platform->decode_image(platform->user, id_of(path), file, in->kept, image, in->error)) {
        mote_error_prefix(in->error, "texture %s", path);
        return mote_reader_can_lose_texture(in);
    }
    *out = texture->image = image;
    return true;
}

void mote_named_texture_pass_over(mote_reader *in, mote_text name)
{
    char path[1024];
    mote_format(path, sizeof path, "%.*s", (int)MOTE_MIN(name.end - name.at, 1024), name.at);
    if (*path && in->platform->pass_over)
        in->platform->pass_over(in->platform->user, path);
}
