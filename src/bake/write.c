/* A scene to a .mote file. */
#include "bake/film.h"
#include "bake/model.h"
#include "bake/ride.h"
#include "bake/settings.h"
#include "base/error.h"
#include "base/parallel.h"
#include "moment/moment.h"
#include "pose/order.h"
#include <string.h>

typedef struct file_name {
    struct file_name *next;
    const char *whole, *last_part, *stored;
} file_name;

typedef struct writer {
    const mote_scene *scene;
    mote_baking file;
    mote_arena arena;
    file_name *names;
} writer;

/* A baked scene gets published, so it must not tell where its author keeps things. Two files of one name
 * must still differ, or they would be taken for one shape. */
static const char *without_folder(writer *out, const char *whole)
{
    const char *slash = strrchr(whole, '/'), *last_part = slash && slash[1] ? slash + 1 : whole;
    unsigned namesakes = 0;
    for (const file_name *known = out->names; known; known = known->next) {
        if (strcmp(known->whole, whole) == 0)
            return known->stored;
        namesakes += strcmp(known->last_part, last_part) == 0;
    }
    const size_t size = strlen(last_part) + 16;
    file_name *name = mote_arena_alloc(&out->arena, 1, sizeof *name + size, out->file.error);
    if (!name)
        return NULL;
    mote_format((char *)(name + 1), size, "%u/%s", namesakes + 1, last_part);
    *name = (file_name){out->names, whole, last_part, namesakes ? (char *)(name + 1) : last_part};
    out->names = name;
    return name->stored;
}

static bool drop_folders(writer *out, mote_node *node)
{
    for (mote_setting *setting = node->settings; setting; setting = setting->next)
        if (mote_setting_names_a_file(setting) && !(setting->text = without_folder(out, setting->text)))
            return false;
    for (mote_list list = 0; list < MOTE_LIST_COUNT; list++)
        for (mote_node *item = node->lists[list]; item; item = item->next)
            if (!drop_folders(out, item))
                return false;
    return true;
}

static bool put_counted(writer *out, const char *text)
{
    return mote_put_number(&out->file, strlen(text)) && mote_put(&out->file, text, strlen(text));
}

/* As text, since the bytecode differs from one release to the next. In the order in which a reader misses
 * them. */
static bool put_effects(writer *out, mote_script *stored)
{
    for (const char *name; (name = mote_script_missing_effect(stored));) {
        const file_name *known = out->names;
        while (known->stored != name)
            known = known->next;
        const mote_program *program =
            mote_effect_of(out->scene, mote_own_effect_number(known->whole))->program;
        if (!put_counted(out, mote_program_part(program, program->source)) ||
            !mote_script_add_program(stored, name, program, out->file.error))
            return false;
    }
    return true;
}

static bool put_script(writer *out)
{
    mote_script *script = mote_script_copy(out->scene->script, out->file.error);
    if (script)
        script->effects = NULL;
    const size_t size = script && drop_folders(out, &script->root) ? mote_settings_write(script, NULL) : 0;
    char *text = size ? mote_arena_alloc(&out->arena, size, 1, out->file.error) : NULL;
    const bool done = text && mote_put_number(&out->file, mote_settings_write(script, text)) &&
                      mote_put(&out->file, text, size) && put_effects(out, script);
    mote_script_destroy(script);
    return done;
}

typedef struct recording {
    const mote_host *host;
    mote_moment still;
    mote_baked_shape shape;
    mote_record *records;
} recording;

static uint16_t level_of(float fraction, float top)
{
    return (uint16_t)(MOTE_CLAMP(fraction, 0.0f, 1.0f) * top + 0.5f);
}

static mote_record record_of(const recording *job, const mote_batch *batch, size_t i, float side)
{
    mote_record record = {{0}};
    uint16_t *fields = record.fields;
    for (int k = 0; k < 3; k++)
        fields[k] = level_of((batch->position[k][i] - job->shape.min[k]) / side, MOTE_BAKED_STEPS);
    fields[MOTE_BAKED_GREEN] = level_of(batch->color[1][i], 255);
    fields[MOTE_BAKED_RED_LESS_GREEN] = level_of(batch->color[0][i], 255) - fields[MOTE_BAKED_GREEN];
    fields[MOTE_BAKED_BLUE_LESS_GREEN] = level_of(batch->color[2][i], 255) - fields[MOTE_BAKED_GREEN];
    if (job->still.from->details) {
        const uint16_t normal =
            mote_pack_normal(batch->normal[0][i], batch->normal[1][i], batch->normal[2][i]);
        fields[MOTE_BAKED_NORMAL_U] = normal & 127;
        fields[MOTE_BAKED_NORMAL_V] = normal >> 7;
        fields[MOTE_BAKED_OPENNESS] = level_of(batch->openness[i], 15);
        fields[MOTE_BAKED_LOOSE] = level_of(batch->loose[i], 7);
    }
    return record;
}

/* Records are in sampling order, where each is near the one before. */
static void record_range(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const recording *job = context;
    const mote_order order = mote_order_of(job->still.from->count, job->shape.flags & MOTE_BAKED_BANDED);
    const float side = mote_baked_step(&job->shape) * MOTE_BAKED_STEPS;
    mote_batch batch = {0};
    for (batch.first = begin; batch.first < end; batch.first += MOTE_BATCH) {
        mote_moment_move(job->host, &job->still, mote_keeping_stages(&job->still), &batch);
        for (size_t i = 0; i < MOTE_MIN(end - batch.first, (size_t)MOTE_BATCH); i++)
            job->records[mote_order_source(order, (uint32_t)(batch.first + i))] =
                record_of(job, &batch, i, side);
    }
}

static bool put_shape(writer *out, const mote_body *body, const mote_pose *pose, mote_record *records)
{
    if ((pose->film && pose->film->id) || (pose->ride && pose->ride->skin_size))
        return mote_fail(out->file.error, MOTE_ERROR_UNSUPPORTED, "%s cannot be baked",
                         pose->film ? "a picture that the browser plays" : "a mesh that the caller moves");
    const mote_pose_stats *stats = &pose->stats;
    recording job = {.host = &out->scene->host, .records = records};
    job.shape.flags = (stats->flags & MOTE_ONE_COLOR ? MOTE_BAKED_ONE_COLOR : 0) |
                      (stats->flags & MOTE_MODEL_COLOR ? MOTE_BAKED_MODEL_COLOR : 0) |
                      (stats->flags & MOTE_BANDED ? MOTE_BAKED_BANDED : 0) |
                      (pose->model ? MOTE_BAKED_HAS_MODEL : 0) | (pose->ride ? MOTE_BAKED_RIDES : 0) |
                      (pose->film ? MOTE_BAKED_HAS_FILM : 0);
    job.shape.color = stats->flags & MOTE_ONE_COLOR ? stats->color : 0;
    job.shape.spacing = stats->spacing;
    memcpy(job.shape.min, pose->ride ? pose->ride->low : stats->min, sizeof job.shape.min);
    memcpy(job.shape.max, pose->ride ? pose->ride->high : stats->max, sizeof job.shape.max);
    mote_options options = body->options;
    options.effect = MOTE_EFFECT_hold;
    mote_moment_of_step(out->scene, body, &options, pose, pose, &job.still);
    mote_parallel_for(job.host, pose->count, MOTE_BLOCK_RECORDS, record_range, &job);
    return mote_put(&out->file, &job.shape, sizeof job.shape) &&
           mote_put_records(&out->file, records, pose->count) &&
           (!pose->model || mote_put_model(&out->file, pose->model)) &&
           (!pose->ride || mote_put_ride(&out->file, pose)) &&
           (!pose->film || mote_put_film(&out->file, pose->film));
}

static bool put_sprite(writer *out, const mote_sprite *sprite, mote_record *records)
{
    for (size_t i = 0; i < MOTE_BAKED_SPRITE * MOTE_BAKED_SPRITE; i++) {
        const vec4 texel = sprite->linear[i];
        records[i] =
            (mote_record){{level_of(texel.x, MOTE_BAKED_STEPS), level_of(texel.y, MOTE_BAKED_STEPS),
                           level_of(texel.z, MOTE_BAKED_STEPS), level_of(texel.w, MOTE_BAKED_STEPS)}};
    }
    return mote_put_records(&out->file, records, MOTE_BAKED_SPRITE * MOTE_BAKED_SPRITE);
}

static bool put_order(writer *out, const mote_order_map *map, mote_record *records)
{
    for (size_t i = 0; i < sizeof map->turns; i++)
        records[i] = (mote_record){{map->turns[i / MOTE_ORDER_MAP_WIDTH][i % MOTE_ORDER_MAP_WIDTH]}};
    return mote_put_records(&out->file, records, sizeof map->turns);
}

static bool put_body(writer *out, const mote_body *body)
{
    const size_t count = mote_first_pose(body)->count;
    size_t shapes = 0;
    for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
        shapes += !recipe->source;
    mote_record *records = mote_alloc(&out->scene->host, MOTE_MAX(count, sizeof body->order->turns),
                                      sizeof *records, out->file.error);
    bool done = records && mote_put_number(&out->file, count) && mote_put_number(&out->file, shapes);
    for (const mote_recipe *recipe = body->recipes; done && recipe; recipe = recipe->next)
        done = recipe->source || put_shape(out, body, recipe->pose, records);
    done = done && (!body->sprite || put_sprite(out, body->sprite, records)) &&
           (!body->order || put_order(out, body->order, records));
    mote_free(&out->scene->host, records);
    return done;
}

bool mote_bake(const mote_scene *scene, mote_sink sink, mote_error *error)
{
    writer out = {.scene = scene,
                  .file = {.host = &scene->host, .sink = sink, .error = error},
                  .arena.host = &scene->host};
    bool done = mote_put(&out.file, MOTE_BAKED_MAGIC, MOTE_BAKED_MAGIC_SIZE) &&
                mote_put_number(&out.file, MOTE_BAKED_VERSION) && put_script(&out);
    for (uint32_t i = 0; done && i < scene->body_count; i++)
        done = put_body(&out, &scene->bodies[i]);
    done = done && (!scene->listens ||
                    mote_put(&out.file, scene->spectrum, mote_spectrum_size(scene->spectrum->count)));
    mote_arena_free(&out.arena);
    return done && mote_put_number(&out.file, out.file.crc);
}
