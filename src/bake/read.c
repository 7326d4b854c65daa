/* A .mote file to a scene. The checksum catches accidents; nothing here trusts it. */
#include "bake/film.h"
#include "bake/model.h"
#include "bake/ride.h"
#include "bake/settings.h"
#include "base/error.h"
#include "base/parallel.h"
#include "pose/order.h"
#include "prepare/prepare.h"
#include "read/reader.h"
#include <string.h>

typedef struct reader {
    mote_unbaking file;
    const mote_scene_desc *limits;
    uint32_t version;
    uint64_t stored; /* bytes of poses so far */
} reader;

static bool read_effects(reader *in, mote_script *script)
{
    mote_bytes text;
    for (const char *name; (name = mote_script_missing_effect(script));)
        if (!mote_take_counted(&in->file, &text) ||
            !mote_script_add_effect(script, name, (const char *)text.data, text.size, in->file.error))
            return false;
    return true;
}

static bool read_script(reader *in, mote_script *script)
{
    const mote_bytes file = in->file.rest;
    mote_bytes part;
    if (file.size && memcmp(file.data, MOTE_BAKED_MAGIC, MOTE_MIN(file.size, MOTE_BAKED_MAGIC_SIZE)) != 0)
        return mote_fail(in->file.error, MOTE_ERROR_FORMAT,
                         "this is not a baked scene; -o NAME.mote makes one");
    if (!mote_take(&in->file, MOTE_BAKED_MAGIC_SIZE + 4, &part) || !file.data)
        return false;
    const uint32_t version = in->version = mote_load_u32(part.data + MOTE_BAKED_MAGIC_SIZE);
    if (!version || version > MOTE_BAKED_VERSION)
        return mote_fail(in->file.error, MOTE_ERROR_UNSUPPORTED,
                         "it is a baked scene of version %u, and this motefx reads up to version %d", version,
                         MOTE_BAKED_VERSION);
    if (in->file.rest.size < 4 ||
        mote_crc32(0, file.data, file.size - 4) != mote_load_u32(file.data + file.size - 4))
        return mote_damaged(&in->file, "it was cut short or altered, so its checksum is wrong");
    in->file.rest.size -= 4;
    if (mote_take_counted(&in->file, &part) && mote_settings_read(script, part, in->file.error) &&
        read_effects(in, script))
        return mote_script_upgrade(script, version, in->file.error);
    /* A bad option here is the file's fault, not the caller's. */
    if (in->file.error && in->file.error->kind == MOTE_ERROR_ARGUMENT)
        in->file.error->kind = MOTE_ERROR_FORMAT;
    return false;
}

bool mote_baked_script(mote_script *script, mote_bytes file, mote_error *error)
{
    return read_script(&(reader){.file = {.rest = file, .error = error}}, script);
}

typedef struct unpacking {
    mote_baked_shape shape;
    const mote_record *records;
    size_t count;
} unpacking;

static vec3 unfolded_normal(const uint16_t *fields)
{
    const float u = (float)fields[MOTE_BAKED_NORMAL_U] - 63, v = (float)fields[MOTE_BAKED_NORMAL_V] - 63;
    const float z = 63 - fabsf(u) - fabsf(v);
    return z < 0 ? vec3(copysignf(63 - fabsf(v), u), copysignf(63 - fabsf(u), v), z) : vec3(u, v, z);
}

static void fill_from_records(const void *context, mote_batch *batch)
{
    const unpacking *job = context;
    const mote_order order = mote_order_of(job->count, job->shape.flags & MOTE_BAKED_BANDED);
    const float step = mote_baked_step(&job->shape);
    for (size_t i = 0; i < MOTE_MIN(job->count - batch->first, (size_t)MOTE_BATCH); i++) {
        const uint16_t *fields = job->records[mote_order_source(order, (uint32_t)(batch->first + i))].fields;
        const uint32_t green = fields[MOTE_BAKED_GREEN] & 255;
        for (int k = 0; k < 3; k++)
            batch->position[k][i] = job->shape.min[k] + step * (float)fields[k];
        mote_set_lane(batch->color, i,
                      mote_rgb(((green + fields[MOTE_BAKED_RED_LESS_GREEN]) & 255) | green << 8 |
                               (green + fields[MOTE_BAKED_BLUE_LESS_GREEN]) << 16));
        mote_set_lane(batch->normal, i, unfolded_normal(fields));
        batch->openness[i] = (float)fields[MOTE_BAKED_OPENNESS] / 15;
        batch->loose[i] = (float)fields[MOTE_BAKED_LOOSE] / 7;
    }
}

static bool is_sound(const mote_baked_shape *shape)
{
    const float largest = 1e15f;
    bool sound = shape->flags < 2 * MOTE_BAKED_HAS_FILM && shape->spacing > 0 && shape->spacing < largest;
    for (int k = 0; k < 3; k++)
        sound &= -largest < shape->min[k] && shape->min[k] <= shape->max[k] && shape->max[k] < largest;
    return sound;
}

static mote_pose *read_shape(reader *in, const mote_body *body, size_t count)
{
    unpacking job = {.count = count};
    mote_bytes head;
    if (!mote_take(&in->file, sizeof job.shape, &head))
        return NULL;
    memcpy(&job.shape, head.data, sizeof job.shape);
    if (!is_sound(&job.shape) && !mote_damaged(&in->file, "a shape's bounds or flags make no sense"))
        return NULL;
    const uint32_t flags = job.shape.flags;
    mote_pose_stats stats = {.spacing = job.shape.spacing,
                             .presence = 1,
                             .color = job.shape.color,
                             .drawn = mote_drawn_for(&body->options, count)};
    stats.flags = (flags & MOTE_BAKED_ONE_COLOR ? MOTE_ONE_COLOR : MOTE_HAS_DETAILS) |
                  (mote_is_lit(&body->options) || stats.drawn ? MOTE_HAS_DETAILS : 0) |
                  (flags & MOTE_BAKED_MODEL_COLOR ? MOTE_MODEL_COLOR : 0) |
                  (flags & MOTE_BAKED_BANDED ? MOTE_BANDED : 0) | (flags & MOTE_BAKED_RIDES ? MOTE_RIDES : 0);
    memcpy(stats.min, job.shape.min, sizeof stats.min);
    memcpy(stats.max, job.shape.max, sizeof stats.max);
    mote_arena arena = {.host = in->file.host};
    job.records = mote_take_records(&in->file, &arena, count);
    mote_pose *pose = job.records ? mote_pose_build(in->file.host, &stats, false, count, fill_from_records,
                                                    &job, in->file.error)
                                  : NULL;
    mote_arena_free(&arena);
    const bool rides = flags & MOTE_BAKED_RIDES;
    if (pose && ((flags & MOTE_BAKED_HAS_MODEL &&
                  !(pose->model = mote_take_model(&in->file, rides, in->limits->memory_limit))) ||
                 (rides && !mote_take_ride(&in->file, pose, in->limits->memory_limit)) ||
                 (flags & MOTE_BAKED_HAS_FILM &&
                  !(pose->film = mote_take_film(&in->file, in->limits->memory_limit))))) {
        mote_pose_release(in->file.host, pose);
        return NULL;
    }
    return pose;
}

static bool read_sprite(reader *in, mote_body *body)
{
    const bool encoded = in->version == 1 && body->options.blend == MOTE_BLEND_ADDITIVE;
    mote_arena arena = {.host = in->file.host};
    const mote_record *records = mote_take_records(&in->file, &arena, MOTE_BAKED_SPRITE * MOTE_BAKED_SPRITE);
    body->sprite = records ? mote_alloc(in->file.host, 1, sizeof *body->sprite, in->file.error) : NULL;
    for (size_t i = 0; body->sprite && i < MOTE_BAKED_SPRITE * MOTE_BAKED_SPRITE; i++) {
        float value[4];
        for (int k = 0; k < 4; k++)
            value[k] = MOTE_MIN((float)records[i].fields[k] / MOTE_BAKED_STEPS, 1);
        const vec4 texel = vec4(value[0], value[1], value[2], value[3]);
        body->sprite->linear[i] = encoded ? mote_convert_texel(texel, mote_srgb_to_linear) : texel;
    }
    mote_arena_free(&arena);
    return body->sprite;
}

static bool read_order(reader *in, mote_body *body)
{
    mote_arena arena = {.host = in->file.host};
    const mote_record *records = mote_take_records(&in->file, &arena, sizeof body->order->turns);
    body->order = records ? mote_alloc_zero(in->file.host, 1, sizeof *body->order, in->file.error) : NULL;
    for (size_t i = 0; body->order && i < sizeof body->order->turns; i++)
        body->order->turns[i / MOTE_ORDER_MAP_WIDTH][i % MOTE_ORDER_MAP_WIDTH] =
            (uint8_t)records[i].fields[0];
    if (body->order)
        mote_order_map_finish(body->order);
    mote_arena_free(&arena);
    return body->order;
}

static bool read_body(reader *in, mote_body *body)
{
    mote_bytes head;
    if (!mote_take(&in->file, 8, &head))
        return false;
    const uint64_t count = mote_load_u32(head.data);
    uint32_t shapes = 0;
    for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next) {
        shapes += !recipe->source;
        in->stored +=
            (12 + (recipe->options.animate && !recipe->source ? sizeof(uint32_t[MOTE_BINDING_WORDS]) : 0)) *
            count;
    }
    if (!count || count > mote_option_table[MOTE_OPTION_count].high || shapes != mote_load_u32(head.data + 4))
        return mote_damaged(&in->file, "its particles do not match its options");
    if (!mote_memory_fits(count, in->stored + count * sizeof(mote_record), in->limits->memory_limit, "main",
                          in->file.error) ||
        !mote_memory_fits(count, in->stored, in->limits->graphics_memory_limit, "graphics", in->file.error))
        return false;
    for (mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        if (!recipe->source && !(mote_progress(in->file.host, "reading", 0, in->file.error) &&
                                 (recipe->pose = read_shape(in, body, (size_t)count))))
            return false;
    return (!*body->options.sprite_image || read_sprite(in, body)) &&
           (!*body->options.stagger_image || read_order(in, body));
}

static const char *last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool read_spectrum(reader *in, mote_scene *scene)
{
    const uint32_t count = in->file.rest.size >= 4 ? mote_load_u32(in->file.rest.data) : 0;
    mote_bytes part;
    if (!count || count > MOTE_LONGEST_SOUND * MOTE_SPECTRUM_RATE)
        return mote_damaged(&in->file, "its sound has no sensible length");
    if (!mote_take(&in->file, mote_spectrum_size(count), &part) ||
        !(scene->spectrum = mote_alloc(in->file.host, part.size, 1, in->file.error)))
        return false;
    memcpy(scene->spectrum, part.data, part.size);
    return true;
}

mote_scene *mote_baked_scene(const mote_script *script, mote_bytes file, const mote_scene_desc *desc,
                             mote_error *error)
{
    reader in = {.file = {.host = &script->host, .rest = file, .error = error}, .limits = desc};
    mote_script *own = mote_script_create(in.file.host, error);
    mote_scene *scene = own && read_script(&in, own) ? mote_scene_plan(own, error) : NULL;
    mote_script_destroy(own);
    bool done = scene;
    for (uint32_t i = 0; done && i < scene->body_count; i++)
        done = read_body(&in, &scene->bodies[i]);
    done = done && (!scene->listens || read_spectrum(&in, scene));
    /* The spectrum holds wherever the sound's file now is. */
    const char *sound = mote_node_text(&script->root, MOTE_OPTION_audio);
    if (done && sound && !strcmp(last_part(sound), last_part(scene->options.audio)))
        scene->options.audio = sound;
    if (done && (!in.file.rest.size || mote_damaged(&in.file, "there is more after the last body"))) {
        if (mote_scene_rescript(scene, script, error))
            return scene;
        if (error && error->kind == MOTE_ERROR_UNSUPPORTED)
            mote_error_set(error, MOTE_ERROR_UNSUPPORTED,
                           "these options need other particles than the baked ones; bake it again with them");
    }
    mote_scene_destroy(scene);
    return NULL;
}

mote_scene *mote_scene_from_baked(const mote_host *host, const void *bytes, size_t size,
                                  const mote_scene_desc *desc, mote_error *error)
{
    const mote_bytes file = {bytes, bytes ? size : 0};
    const mote_scene_desc limits = desc ? *desc : mote_scene_desc_defaults();
    mote_script *script = mote_script_create(host, error);
    mote_scene *scene = script && mote_baked_script(script, file, error)
                            ? mote_baked_scene(script, file, &limits, error)
                            : NULL;
    mote_script_destroy(script);
    return scene;
}
