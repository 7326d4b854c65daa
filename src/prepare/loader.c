/* A loader made of a program's own functions. */
#include "base/error.h"
#include "plan/scene.h"

typedef struct own_loader {
    mote_loader loader;
    mote_loader_desc desc;
    mote_host host;
} own_loader;

/* After the program's function has given nothing, having written `said`: whether the fallback is to try. */
static bool passes_on(const char *name, mote_error *said, bool has_fallback, mote_error *error)
{
    said->message[sizeof said->message - 1] = 0;
    if (said->kind != MOTE_OK || *said->message)
        return mote_fail(error, said->kind != MOTE_OK ? said->kind : MOTE_ERROR_IO, "%s: %s", name,
                         *said->message ? said->message : "the loader failed");
    return has_fallback || mote_fail(error, MOTE_ERROR_IO, "%s: the loader does not know this name", name);
}

static bool load_shape(void *user, const char *name, const mote_read_desc *how, mote_shape *out,
                       mote_error *error)
{
    const mote_loader_desc *own = user;
    mote_error said = {0};
    mote_mesh mesh = mote_mesh_defaults();
    if (own->mesh && own->mesh(own->user, name, &mesh, &said)) {
        out->mesh = mesh;
        return true;
    }
    return passes_on(name, &said, own->fallback, error) &&
           own->fallback->shape(own->fallback->user, name, how, out, error);
}

static bool load_image(void *user, const char *name, mote_arena *arena, mote_image *out, mote_error *error)
{
    const mote_loader_desc *own = user;
    mote_error said = {0};
    return (own->image && own->image(own->user, name, out, &said)) ||
           (passes_on(name, &said, own->fallback, error) &&
            own->fallback->image(own->fallback->user, name, arena, out, error));
}

static bool load_sound(void *user, const char *name, mote_arena *arena, mote_sound *out, mote_error *error)
{
    const mote_loader_desc *own = user;
    mote_error said = {0};
    *out = mote_sound_defaults();
    return (own->sound && own->sound(own->user, name, out, &said)) ||
           (passes_on(name, &said, own->fallback, error) &&
            own->fallback->sound(own->fallback->user, name, arena, out, error));
}

static bool load_text(void *user, const char *name, mote_arena *arena, mote_bytes *out, mote_error *error)
{
    const mote_loader_desc *own = user;
    mote_error said = {0};
    const char *text = NULL;
    size_t size = 0;
    if (own->effect && own->effect(own->user, name, &text, &size, &said)) {
        *out = (mote_bytes){(const uint8_t *)text, size};
        return true;
    }
    return passes_on(name, &said, own->fallback, error) &&
           own->fallback->text(own->fallback->user, name, arena, out, error);
}

mote_loader *mote_loader_create(const mote_host *host, const mote_loader_desc *desc, mote_error *error)
{
    const mote_host chosen = host ? *host : mote_host_defaults();
    own_loader *own = mote_alloc(&chosen, 1, sizeof *own, error);
    if (!own)
        return NULL;
    *own = (own_loader){{.shape = load_shape,
                         .image = load_image,
                         .text = load_text,
                         .sound = load_sound,
                         .user = &own->desc},
                        desc ? *desc : mote_loader_desc_defaults(),
                        chosen};
    return &own->loader;
}

void mote_loader_destroy(mote_loader *loader)
{
    if (loader)
        mote_free(&((own_loader *)loader)->host, loader);
}
