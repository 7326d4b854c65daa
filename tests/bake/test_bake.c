#include "bake/block.h"
#include "support/scenes.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "motion/prelude.h"
#include "motion/shared/words.glsl.h"

typedef struct buffer {
    uint8_t *data;
    size_t size;
} buffer;

static const mote_scene_desc limits = {.memory_limit = 1 << 28};

static bool append(void *user, const void *data, size_t size, mote_error *error)
{
    (void)error;
    buffer *out = user;
    uint8_t *grown = realloc(out->data, out->size + size);
    if (!grown)
        abort();
    memcpy(grown + out->size, data, size);
    *out = (buffer){grown, out->size + size};
    return true;
}

/* `options` is path, value, path, value, ..., NULL. */
static mote_scene *make_scene(const mote_host *host, const char *const *options)
{
    static const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 128, 0, 0, 255, 255, 9, 9, 9, 0};
    mote_error error = {0};
    mote_script *script = mote_script_create(host, &error);
    assert_ok(mote_script_add_image(script, "private/mark", &(mote_image){2, 2, pixels}, &error), error);
    for (; *options; options += 2)
        assert_ok(mote_script_set(script, options[0], options[1], &error), error);
    mote_scene *scene = mote_scene_create(script, NULL, &error);
    assert_ok(scene, error);
    mote_script_destroy(script);
    return scene;
}

static buffer baked(const mote_scene *scene)
{
    buffer file = {0};
    mote_error error = {0};
    assert_ok(mote_bake(scene, (mote_sink){append, &file}, &error), error);
    return file;
}

static mote_scene *opened(const mote_host *host, buffer file, mote_error *error)
{
    const mote_bytes bytes = {file.data, file.size};
    mote_script *script = mote_script_create(host, error);
    mote_scene *scene = script && mote_baked_script(script, bytes, error)
                            ? mote_baked_scene(script, bytes, &limits, error)
                            : NULL;
    mote_script_destroy(script);
    return scene;
}

static const char *const small[] = {"count", "300", "shapes.0", "shape:knot", "shapes.1", "shape:cube", NULL};

static void assert_same_pose(const mote_pose *a, const mote_pose *b)
{
    const End end_a = mote_pose_end(a), end_b = mote_pose_end(b);
    assert_int_equal(a->count, b->count);
    assert_int_equal(a->stats.drawn, b->stats.drawn);
    assert_int_equal(a->stats.flags, b->stats.flags);
    size_t other_details = 0;
    for (size_t i = 0; i < a->count; i++) {
        assert_between(length(sub(mote_pose_position(a, &end_a, i), mote_pose_position(b, &end_b, i))), 0,
                       1.0 / 4096);
        assert_between(length(sub(mote_pose_color(a, &end_a, i), mote_pose_color(b, &end_b, i))), 0, 0.06);
        /* A normal on the octahedron's fold has two codes. */
        other_details += a->details && (a->details[i] ^ b->details[i]) & 0x1fffff;
    }
    assert_true(other_details <= a->count / 50);
}

static void bake_keeps_every_particle(void **state)
{
    (void)state;
    static const char *const scripts[][13] = {
        {"count", "70001", "shapes.0", "shape:knot", "shapes.1", "shape:galaxy", NULL},
        {"count", "9001", "stored", "1000", "shape", "shape:torus", "preset", "plain", NULL},
        {"count", "9000", "shapes.0", "shape:torus", "shapes.1", "shape:cube", "preset", "plain", NULL},
        {"count", "1", "bodies.0.shape", "shape:sphere", "bodies.1.shape", "shape:cube",
         "bodies.1.clones.0.color", "red", "camera.keys.0.fov", "20", "crumble.reach", "2", NULL}};
    for (size_t s = 0; s < MOTE_COUNT_OF(scripts); s++) {
        mote_error error = {0};
        mote_scene *scene = make_scene(NULL, scripts[s]);
        const buffer file = baked(scene);
        mote_scene *again = opened(NULL, file, &error);
        assert_ok(again, error);
        char before[2000], after[2000];
        mote_script_print(scene->script, before, sizeof before);
        mote_script_print(again->script, after, sizeof after);
        assert_string_equal(before, after);
        for (uint32_t body = 0; body < scene->body_count; body++)
            for (const mote_recipe *a = scene->bodies[body].recipes, *b = again->bodies[body].recipes; a;
                 a = a->next, b = b->next)
                if (!a->source)
                    assert_same_pose(a->pose, b->pose);
        mote_scene_destroy(scene);
        mote_scene_destroy(again);
        free(file.data);
    }
}

static void bake_keeps_a_sprite_but_not_its_folder(void **state)
{
    (void)state;
    mote_error error = {0};
    mote_scene *scene = make_scene(NULL, (const char *const[]){"count", "10", "shape", "shape:cube",
                                                               "sprite_image", "private/mark", NULL});
    const buffer file = baked(scene);
    mote_scene *again = opened(NULL, file, &error);
    assert_ok(again, error);
    assert_string_equal(again->options.sprite_image, "mark");
    for (size_t i = 0; i < MOTE_SPRITE_TEXELS; i++) {
        const vec4 a = scene->bodies->sprite->texels[i], b = again->bodies->sprite->texels[i];
        assert_between(fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z) + fabsf(a.w - b.w), 0, 0.001);
    }
    mote_scene_destroy(scene);
    mote_scene_destroy(again);
    free(file.data);
}

static mote_scene *textured_source(void)
{
    static const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255};
    mote_part part = mote_part_defaults();
    part.triangle_count = 2;
    part.texture.image = &(mote_image){2, 2, pixels};
    const mote_mesh mesh = {.vertex_count = 4,
                            .positions = (const float[]){0, 0, 0, 1, 0, 0, 1, 1, 0.5f, 0, 1, 0},
                            .uvs = (const float[]){0, 1, 1, 1, 1, 0, 0, 0},
                            .triangle_count = 2,
                            .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3},
                            .part_count = 1,
                            .parts = &part};
    return test_scene_with(NULL, &mesh, "shape=mine count=20 at_rest=source static=true");
}

static void bake_keeps_a_source_and_its_texture(void **state)
{
    (void)state;
    const mote_view view = {.width = 64, .height = 64};
    mote_scene *scene = textured_source();
    const buffer file = baked(scene);
    mote_scene *again = opened(NULL, file, NULL);
    assert_non_null(again);
    const test_picture before = test_draw(NULL, scene, view), after = test_draw(NULL, again, view);
    assert_between(test_mean_difference(before, after), 0, 0.5);
    assert_true(test_light_of(after).total > 200);
    free(before.rgba);
    mote_scene_destroy(scene);
    mote_scene_destroy(again);
    free(file.data);
}

static void bake_codes_any_records(void **state)
{
    (void)state;
    enum { COUNT = 3000 };
    static mote_record records[COUNT], decoded[COUNT];
    static mote_block_model model;
    uint8_t *bytes = malloc(mote_block_room(COUNT));
    for (uint32_t bits = 0; bits <= 16; bits++) {
        for (uint32_t i = 0; i < COUNT * MOTE_BAKED_FIELDS; i++)
            records[i / MOTE_BAKED_FIELDS].fields[i % MOTE_BAKED_FIELDS] =
                (uint16_t)(mote_hash(i + bits) & ((1U << bits) - 1));
        const size_t size = mote_block_encode(records, COUNT, &model, bytes);
        assert_true(mote_block_decode((mote_bytes){bytes, size}, &model, decoded, COUNT));
        assert_memory_equal(records, decoded, sizeof records);
        assert_false(mote_block_decode((mote_bytes){bytes, size - 1}, &model, decoded, COUNT));
    }
    free(bytes);
    assert_int_equal(mote_crc32(0, "123456789", 9), 0xcbf43926);
}

static void bake_refuses_every_cut_and_changed_byte(void **state)
{
    (void)state;
    mote_scene *scene = make_scene(NULL, small);
    const buffer file = baked(scene);
    for (size_t at = 0; at < file.size; at += 1 + at / 200) {
        mote_error error = {0};
        assert_null(opened(NULL, (buffer){file.data, at}, &error));
        assert_true(error.kind == MOTE_ERROR_TRUNCATED || error.kind == MOTE_ERROR_FORMAT);
        file.data[at] ^= 4;
        assert_null(opened(NULL, file, &error));
        file.data[at] ^= 4;
    }
    mote_scene_destroy(scene);
    free(file.data);
}

static void damage_behind_a_right_checksum(mote_scene *scene)
{
    test_memory memory = {0};
    const mote_host host = test_counting_host(&memory);
    const buffer file = baked(scene);
    size_t refused = 0, tries = 0;
    for (size_t at = 12; at < file.size - 4; at += 1 + at / 60, tries++) {
        const uint8_t flip = (uint8_t)(mote_hash((uint32_t)at) | 1);
        file.data[at] ^= flip;
        memcpy(file.data + file.size - 4, &(uint32_t){mote_crc32(0, file.data, file.size - 4)}, 4);
        mote_scene *again = opened(&host, file, NULL);
        refused += !again;
        if (again && again->options.at_rest == MOTE_AT_REST_SOURCE)
            free(test_draw(NULL, again, (mote_view){.width = 16, .height = 16}).rgba);
        mote_scene_destroy(again);
        file.data[at] ^= flip;
    }
    assert_int_equal(memory.live_blocks, 0);
    assert_true(refused > tries / 2);
    mote_scene_destroy(scene);
    free(file.data);
}

static void bake_survives_damage_behind_a_right_checksum(void **state)
{
    (void)state;
    damage_behind_a_right_checksum(make_scene(NULL, small));
    damage_behind_a_right_checksum(textured_source());
}

static bool open_and_bake(const mote_host *host, void *context, mote_error *error)
{
    buffer again = {0};
    mote_scene *scene = opened(host, *(buffer *)context, error);
    const bool done = scene && mote_bake(scene, (mote_sink){append, &again}, error);
    mote_scene_destroy(scene);
    free(again.data);
    return done;
}

static void bake_survives_each_failed_allocation(void **state)
{
    (void)state;
    mote_scene *scene = make_scene(NULL, small);
    buffer file = baked(scene);
    test_each_allocation_failing(open_and_bake, &file);
    mote_scene_destroy(scene);
    free(file.data);
}

/* Never bake this file again: it stands for the ones that users have. It holds a sphere of radius 0.5 that
 * is red at the bottom and blue at the top, a green cube, and a sprite that is all white. */
static void bake_opens_the_stored_version_1(void **state)
{
    (void)state;
    static uint8_t bytes[1 << 16];
    FILE *stored = fopen("tests/bake/version-1.mote", "rb");
    assert_non_null(stored);
    const buffer file = {bytes, fread(bytes, 1, sizeof bytes, stored)};
    fclose(stored);
    mote_error error = {0};
    mote_scene *scene = opened(NULL, file, &error);
    assert_ok(scene, error);
    assert_int_equal(mote_scene_particle_count(scene, 0), 1000);
    assert_between(scene->bodies->sprite->texels[MOTE_SPRITE_TEXELS - 1].y, 0.999, 1);
    const mote_pose *sphere = scene->bodies->recipes->pose, *cube = scene->bodies->recipes->next->pose;
    const End on_sphere = mote_pose_end(sphere), on_cube = mote_pose_end(cube);
    for (size_t i = 0; i < 1000; i++) {
        const vec3 p = mote_pose_position(sphere, &on_sphere, i), q = mote_pose_position(cube, &on_cube, i);
        const vec3 color = mote_pose_color(sphere, &on_sphere, i);
        assert_between(length(p), 0.495, 0.501);
        assert_true(fabsf(p.y) < 0.3f || (color.z > color.x) == (p.y > 0));
        assert_between(dot(direction(stored_normal(sphere->details[i])), direction(p)), 0.99, 1.001);
        assert_between(fmaxf(fmaxf(fabsf(q.x), fabsf(q.y)), fabsf(q.z)), 0.45, 0.501);
        assert_between(dot(direction(p), direction(q)), 0.9, 1.001);
        assert_between(mote_pose_color(cube, &on_cube, i).y, 1, 1);
    }
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bake_keeps_every_particle),
        cmocka_unit_test(bake_keeps_a_sprite_but_not_its_folder),
        cmocka_unit_test(bake_keeps_a_source_and_its_texture),
        cmocka_unit_test(bake_codes_any_records),
        cmocka_unit_test(bake_refuses_every_cut_and_changed_byte),
        cmocka_unit_test(bake_survives_damage_behind_a_right_checksum),
        cmocka_unit_test(bake_survives_each_failed_allocation),
        cmocka_unit_test(bake_opens_the_stored_version_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
