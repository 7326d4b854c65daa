/* A worker's part: opening shapes with the browser's help, then sampling and pairing them. Whatever
 * is still on its way fails with MOTE_ERROR_PENDING, and the worker calls again. The instance ends with
 * its job, so only large things are freed. */
#include "prepare/prepare.h"
#include "handover.h"
#include "read/meshopt.h"
#include "read/picture.h"
#include "read/reader.h"
#include <string.h>

typedef enum source_kind { FAILED, FILE_BYTES, PICTURE, TEXT, MESH } source_kind;

typedef union source {
    mote_bytes file;
    mote_image image;
    mote_mesh mesh;
} source;

/* Each reports failure in web.error. */
source_kind IMPORT(open)(const char *name, const char *font, source *out);
const mote_json *IMPORT(json)(const char *text, size_t size);
bool IMPORT(fetch)(const char *model, const char *name, mote_bytes *out);
bool IMPORT(image)(const char *model, uint32_t id, const uint8_t *file, size_t size, mote_image *out);
bool IMPORT(draco)(const char *model, uint32_t id, const uint8_t *packed, size_t size, int32_t attribute,
                   uint32_t components, mote_bytes *out);
/* Abandons the call until that part of the module is linked, unless it is. */
void IMPORT(require)(const char *part);

static const mote_json *parse_json(mote_arena *arena, const char *text, size_t size, mote_error *error)
{
    (void)arena, (void)error;
    return page_json(text, size);
}

static bool fetch(void *model, const char *name, mote_resource kind, mote_bytes *out, mote_error *error)
{
    (void)kind, (void)error;
    return page_fetch(model, name, out);
}

static bool decode_image(void *model, uint32_t id, mote_bytes file, mote_arena *arena, mote_image *out,
                         mote_error *error)
{
    (void)arena, (void)error;
    return page_image(model, id, file.data, file.size, out);
}

static bool decode_draco(void *model, uint32_t id, mote_bytes packed, int32_t attribute, uint32_t components,
                         mote_arena *arena, mote_bytes *out, mote_error *error)
{
    (void)arena, (void)error;
    return page_draco(model, id, packed.data, packed.size, attribute, components, out);
}

static bool read_file(const char *name, mote_bytes file, const mote_read_desc *desc, mote_shape *out)
{
    const mote_platform platform = {(void *)name, parse_json,   fetch,
                                    decode_image, decode_draco, .decode_meshopt = mote_decode_meshopt};
    if (!file.size)
        return mote_fail(&web.error, MOTE_ERROR_TRUNCATED, "the file is empty");
    /* Asking mote_find_format would fetch the other readers. */
    const bool is_gltf = *file.data == '{' || (file.size > 8 && memcmp(file.data, "glTF\2", 5) == 0);
    const char *path = mote_arena_text(&out->arena, name, strcspn(name, "?#"), &web.error);
    mote_read_format *format = is_gltf ? mote_read_gltf : path ? mote_find_format(path, file) : NULL;
    return format
               ? mote_read(format, file, &platform, desc, out, &web.error)
               : mote_fail(&web.error, MOTE_ERROR_UNSUPPORTED,
                           "a page cannot read this format; export it as GLB, or bake it with -o NAME.mote");
}

static bool open_shape(const char *name, const mote_read_desc *desc, mote_shape *out)
{
    source found = {.mesh = {0}};
    const source_kind kind = page_open(name, desc->font, &found);
    if (kind == MESH)
        out->mesh = found.mesh;
    if (kind == MESH || kind == FAILED)
        return kind;
    const bool done =
        kind == FILE_BYTES
            ? read_file(name, found.file, desc, out)
            : mote_picture_shape(&found.image, kind == TEXT ? MOTE_PICTURE_OF_TEXT : MOTE_PICTURE, desc, out,
                                 &web.error);
    mote_free(&web.host, kind == FILE_BYTES ? found.file.data : found.image.pixels);
    return done;
}

/* Shapes are asked for in the same order on every pass, so each is read once. */
typedef struct opened {
    struct opened *next;
    mote_shape shape;
    bool done;
} opened;

static opened *first_opened, **next_opened = &first_opened;

static bool load_shape(void *user, const char *name, const mote_read_desc *desc, mote_shape *out,
                       mote_error *error)
{
    (void)user;
    if (!*next_opened && !(*next_opened = mote_alloc_zero(&web.host, 1, sizeof(opened), error)))
        return false;
    opened *known = *next_opened;
    next_opened = &known->next;
    if (!known->done) {
        known->shape = (mote_shape){.arena.host = &web.host};
        if (!(known->done = open_shape(name, desc, &known->shape)))
            mote_arena_free(&known->shape.arena);
    }
    out->mesh = known->shape.mesh;
    out->lone_tones = known->shape.lone_tones;
    return known->done || mote_fail_in(error, "%s", name);
}

static bool load_image(void *user, const char *name, mote_arena *arena, mote_image *out, mote_error *error)
{
    (void)user, (void)arena;
    source found;
    const source_kind kind = page_open(name, NULL, &found);
    *out = found.image;
    if (kind == FILE_BYTES || kind == MESH)
        mote_error_set(error, MOTE_ERROR_FORMAT, "this is not a picture");
    return kind == PICTURE || kind == TEXT || mote_fail_in(error, "%s", name);
}

static bool load_text(void *user, const char *name, mote_arena *arena, mote_bytes *out, mote_error *error)
{
    (void)user, (void)arena;
    source found;
    const source_kind kind = page_open(name, NULL, &found);
    *out = found.file;
    if (kind != FILE_BYTES && kind != FAILED)
        mote_error_set(error, MOTE_ERROR_FORMAT, "this is not text");
    return kind == FILE_BYTES || mote_fail_in(error, "%s", name);
}

static const mote_loader *rewound_loader(void)
{
    static const mote_loader loader = {.shape = load_shape, .image = load_image, .text = load_text};
    next_opened = &first_opened;
    return &loader;
}

/* Asks for everything at once, so that no sampling is thrown away for want of a later file. */
static bool open_all(const mote_scene *plan)
{
    const mote_shape_source from = {.script = web.script, .loader = rewound_loader()};
    bool pending = false;
    for (const mote_body *body = plan->bodies; body < plan->bodies + plan->body_count; body++)
        for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next) {
            mote_shape shape;
            if (recipe->source)
                page_require("motion");
            else if (strncmp(recipe->options.shape, "shape:", 6) == 0)
                page_require("shapes");
            else if (!mote_open_shape(&recipe->options, from, 0, &shape, &web.error)) {
                if (web.error.kind != MOTE_ERROR_PENDING)
                    return false;
                pending = true;
            }
        }
    return !pending || mote_fail(&web.error, MOTE_ERROR_PENDING, "waiting");
}

bool EXPORT(load_effects)(void)
{
    return mote_script_load_effects(web.script, rewound_loader(), &web.error);
}

/* Of the script alone, which has been given its name. */
bool EXPORT(give_effect)(void)
{
    const bool done = web_load_effects();
    if (done)
        page_give(web.script->effects->effect.program, web.script->effects->effect.program->size);
    return done;
}

bool EXPORT(prepare)(void)
{
    mote_scene *plan = web_load_effects() ? mote_scene_plan(web.script, &web.error) : NULL;
    const bool is_open = plan && open_all(plan);
    mote_scene_destroy(plan);
    if (is_open) {
        const mote_scene_desc desc = {.loader = rewound_loader(), .memory_limit = WEB_MEMORY_LIMIT};
        web.scene = mote_scene_create(web.script, &desc, &web.error);
    }
    return web.scene;
}

/* Once the worker has taken the script. `positions` are the body's. */
bool EXPORT(give_target)(const char *shape, const char *options, uint32_t body, const float *positions,
                         size_t count)
{
    mote_target *target = mote_target_create(
        web.script, &(mote_target_desc){shape, body, options, positions, count, rewound_loader(), NULL},
        &web.error);
    const bool done = target && web_pass_target(WEB_GIVE, &target);
    mote_target_destroy(target);
    return done;
}
