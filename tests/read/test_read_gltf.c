#define _GNU_SOURCE
#include "fixtures.h"
#include "read/meshopt.h"

static const float data[] = {
    0,     0,     0,     1,     0,     0,     0,     1,    0, 1, 1, 0, /* accessor 0: a square as a strip */
    0,     1,     1,     1,     0,     0,     1,     0,                /* 1: its uvs */
    0,     2,                                                          /* 2: times */
    0,     0,     0,     1,     0,     0,     1,     0, /* 3: no turn, then half a turn about z */
    0,     0,     0,     0,     0,     0,     4,     0,    0, 0, 0, 0, 8, 0, 0, 0, 0,
    0, /* 4: a spline from 0 to 8, leaving at 4 a second */
    1,     0,     0,     0,     1,     0,     0,     0,    1, 0, 0, 0, 1, 0, 0, 0, /* 5: all weight on the
                                                                                      first joint */
    0.25f, 0.25f, 0.25f, 0.25f, 0.25f, 0.25f, 0.25f, 0.25f /* 6: uvs in the red quarter */
};

#define FLOATS(offset, count, type)                                                                          \
    "{'bufferView':0,'componentType':5126,'byteOffset':" #offset ",'count':" #count ",'type':'" type "'},"
#define SQUARE(more)                                                                                         \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':6},'mode':5" more "}]" \
    "}]"
#define ONE_NODE "'nodes':[{'mesh':0}],"
#define PAINTED(material)                                                                                    \
    ONE_NODE SQUARE(",'material':0") ",'images':[{'uri':'a%20b.png'}],'materials':[" material "]"
#define PLAIN_TEXTURE ",'textures':[{'source':0}]"

/* `body` has single quotes for double ones. Accessor 7 is four zero joints, and 8 a million zero vectors. */
static const char *put_gltf(const char *body)
{
    char *json;
    assert_true(asprintf(&json,
                         "{'asset':{'version':'2.0'},'buffers':[{'uri':'d.bin','byteLength':%1$zu}],"
                         "'bufferViews':[{'buffer':0,'byteLength':%1$zu}],'accessors':[" FLOATS(
                             0, 4, "VEC3") FLOATS(48, 4, "VEC2") FLOATS(80, 2, "SCALAR") FLOATS(88, 2, "VEC4")
                             FLOATS(120, 6, "VEC3") FLOATS(192, 4, "VEC4") FLOATS(
                                 256, 4, "VEC2") "{'componentType':5121,'count':4,'type':'VEC4'},{'"
                                                 "componentType':5126,'count':1000000,'type':'VEC3'}],%2$s}",
                         sizeof data, body) > 0);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    put_bytes("d.bin", data, sizeof data);
    put_quarters("a b.png");
    put("m.gltf", json);
    free(json);
    return "m.gltf";
}

static double facing(const mote_mesh *mesh, size_t triangle)
{
    const float *a = mesh->positions + 3 * mote_mesh_corner(mesh, triangle, 0);
    const float *b = mesh->positions + 3 * mote_mesh_corner(mesh, triangle, 1);
    const float *c = mesh->positions + 3 * mote_mesh_corner(mesh, triangle, 2);
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static void nodes_place_their_meshes_and_mirrors_keep_the_outside(void **state)
{
    (void)state;
    const mote_mesh *mesh = load(put_gltf(
        "'scene':1,'scenes':[{'nodes':[2]},{'nodes':[0]}],'nodes':[{'translation':[0,0,5],'children':[1]},"
        "{'mesh':0,'scale':[-2,1,1]},{'mesh':0}]," SQUARE("")));
    assert_bounds(-2, 0, 5, 0, 1, 5);
    assert_int_equal(mesh->triangle_count, 2);
    assert_true(facing(mesh, 0) > 0 && facing(mesh, 1) > 0);
    assert_int_equal(mesh->part_count, 0);
    fixture.desc.up = MOTE_UP_Z;
    load("m.gltf");
    assert_bounds(-2, 5, -1, 0, 5, 0);
}

static void a_model_on_the_globe_keeps_its_detail(void **state)
{
    (void)state;
    load(put_gltf(
        "'nodes':[{'mesh':0,'translation':[4000000.125,0,-5000000],'scale':[0.01,0.01,1]}]," SQUARE("")));
    assert_bounds(4000000.125, 0, -5000000, 4000000.135, 0.01, -5000000);
}

static void a_part_is_chosen_by_name(void **state)
{
    (void)state;
    put_gltf("'nodes':[{'name':'body','mesh':0,'children':[1]},{'name':'arm','children':[2],'translation':[3,"
             "0,0]},{'mesh':0}]," SQUARE(""));
    fixture.desc.part = "arm";
    load("m.gltf");
    assert_bounds(3, 0, 0, 4, 1, 0);
    fixture.desc.part = "leg";
    assert_refused("m.gltf", MOTE_ERROR_ARGUMENT, "body, arm");
}

#define ANIMATION(name, output, path, how)                                                                   \
    "{'name':'" name "','samplers':[{'input':2,'output':" #output ",'interpolation':'" how                   \
    "'}],'channels':[{'sampler':0,'target':{'node':1,'path':'" path "'}}]}"

static void a_pose_moves_skins_and_morph_targets(void **state)
{
    (void)state;
    put_gltf("'nodes':[{'mesh':0,'skin':0,'translation':[9,9,9]},{}],'skins':[{'joints':[1]}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':7,'WEIGHTS_0':5},'mode':5}]}],'"
             "animations':[" ANIMATION("turn", 3, "rotation", "LINEAR") "," ANIMATION(
                 "jump", 3, "rotation", "STEP") "," ANIMATION("glide", 4, "translation", "CUBICSPLINE") "]");
    load("m.gltf");
    assert_bounds(0, 0, 0, 1, 1, 0);
    fixture.desc = (mote_read_desc){.animation = "turn", .pose_time = 1.0 / 3};
    load("m.gltf");
    assert_bounds(-0.5, 0, 0, sqrt(0.75), 0.5 + sqrt(0.75), 0);
    fixture.desc = (mote_read_desc){.animation = "1", .pose_time = 1.9};
    load("m.gltf");
    assert_bounds(0, 0, 0, 1, 1, 0);
    fixture.desc.pose_time = 7;
    load("m.gltf");
    assert_bounds(-1, -1, 0, 0, 0, 0);
    fixture.desc = (mote_read_desc){.animation = "glide", .pose_time = 1};
    load("m.gltf");
    assert_bounds(5, 0, 0, 6, 1, 0);
    fixture.desc.animation = "run";
    assert_refused("m.gltf", MOTE_ERROR_ARGUMENT, "turn, jump, glide");

    put_gltf("'nodes':[{},{'mesh':0,'weights':[0.5]}]," SQUARE(
        ",'targets':[{'POSITION':0}]") ",'animations':[" ANIMATION("grow", 2, "weights", "LINEAR") "]");
    fixture.desc = (mote_read_desc){0};
    load("m.gltf");
    assert_bounds(0, 0, 0, 1.5, 1.5, 0);
    fixture.desc.pose_time = 1.5;
    load("m.gltf");
    assert_bounds(0, 0, 0, 2.5, 2.5, 0);
}

static void lines_become_points_along_them(void **state)
{
    (void)state;
    const double lengths[] = {0, 2, 2 + 2 * M_SQRT2, 2 + M_SQRT2};
    for (int mode = 1; mode <= 3; mode++) {
        char body[200];
        snprintf(body, sizeof body,
                 ONE_NODE "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':%d}]}]", mode);
        const mote_mesh *mesh = load(put_gltf(body));
        assert_int_equal(mesh->triangle_count, 0);
        size_t on_the_floor = 0;
        for (size_t i = 0; i < mesh->vertex_count; i++)
            on_the_floor += mesh->positions[3 * i + 1] == 0;
        assert_near((double)on_the_floor / (double)mesh->vertex_count, 1 / lengths[mode], 0.001);
    }
}

static void textures_follow_uv_sets_transforms_and_wrapping(void **state)
{
    (void)state;
    load(put_gltf(PAINTED("{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1},'"
                          "baseColorFactor':[0.214,1,1,1]}}") PLAIN_TEXTURE));
    assert_color(128, 0, 0);
#define SHIFTED                                                                                              \
    PAINTED("{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseTexture':{'index':0,"             \
            "'extensions':{'KHR_texture_transform':{'texCoord':1,'offset':[1,0]}}}}}}")
    load(put_gltf(SHIFTED PLAIN_TEXTURE));
    assert_color(255, 0, 0);
    load(put_gltf(SHIFTED ",'textures':[{'source':0,'sampler':0}],'samplers':[{'wrapS':33648}]"));
    assert_color(0, 255, 0);
    const mote_mesh *mesh = load(put_gltf(
        PAINTED("{'emissiveFactor':[0.25,0,0],'emissiveTexture':{'index':0,'texCoord':1},"
                "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':2}}}") PLAIN_TEXTURE));
    assert_true(mesh->parts[0].emissive[0] == 0.5f && mesh->parts[0].emissive_texture.image &&
                mesh->emissive_uvs[0] == 0.25f);
}

static void transparent_regions_are_cut_but_glass_stays(void **state)
{
    (void)state;
#define WITH_ALPHA(mode)                                                                                     \
    PAINTED("{'alphaMode':'" mode "','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}") PLAIN_TEXTURE
    load(put_gltf(WITH_ALPHA("OPAQUE")));
    assert_color(64, 64, 64);
    load(put_gltf(WITH_ALPHA("MASK")));
    assert_color(85, 85, 85);
    fixture.desc.skip_color = true;
    const mote_mesh *blended = load(put_gltf(WITH_ALPHA("BLEND")));
    assert_color(85, 85, 85);
    assert_true(blended->parts[0].alpha_unseen == 0.5f);
    put_png("a b.png", 1, 1, (uint8_t[]){0, 200, 0, 20});
    assert_true(load("m.gltf")->parts[0].alpha_unseen < 20 / 255.0f);
    assert_color(0, 200, 0);
}

static void a_plain_picture_is_preferred_to_ktx2(void **state)
{
    (void)state;
#define KTX2(fallback)                                                                                       \
    PAINTED("{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'texCoord':1}}}")                        \
    ",'textures':[{" fallback "'extensions':{'KHR_texture_basisu':{'source':5}}}]"
    load(put_gltf(KTX2("'source':0,")));
    assert_color(255, 0, 0);
    assert_refused(put_gltf(KTX2("")), MOTE_ERROR_FORMAT, "images[5]");
    assert_non_null(strstr(fixture.error.message, "set a colour"));
    fixture.desc.skip_color = true;
    assert_int_equal(load("m.gltf")->triangle_count, 2);
}

static void inconsistent_files_are_refused(void **state)
{
    (void)state;
    assert_refused(put_gltf("'nodes':[{'mesh':3}]," SQUARE("")), MOTE_ERROR_FORMAT, "meshes[3]");
    assert_refused(put_gltf("'nodes':[{'children':[1]},{'children':[0]}]"), MOTE_ERROR_FORMAT,
                   "own ancestor");
    assert_refused(put_gltf("'nodes':[{'children':[1,1]},{}]"), MOTE_ERROR_FORMAT, "two parents");
    assert_refused(put_gltf("'nodes':[{}]"), MOTE_ERROR_FORMAT, "no geometry");
    assert_refused(put_gltf(ONE_NODE SQUARE(",'indices':0")), MOTE_ERROR_FORMAT, "does not exist");
    assert_refused(put_gltf("'extensionsRequired':['EXT_new']"), MOTE_ERROR_UNSUPPORTED, "EXT_new");
    assert_refused(put_gltf(ONE_NODE SQUARE(
                       ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{}}}")),
                   MOTE_ERROR_FORMAT, "Draco");
    put_gltf(WITH_ALPHA("OPAQUE"));
    assert_int_equal(truncate("a b.png", 50), 0);
    assert_refused("m.gltf", MOTE_ERROR_TRUNCATED, "a b.png");
    remove("a b.png");
    load("m.gltf");
    assert_warned("\"a b.png\" is missing");
    put("d.bin", "short");
    assert_refused("m.gltf", MOTE_ERROR_TRUNCATED, "d.bin is cut off");
    remove("d.bin");
    assert_refused("m.gltf", MOTE_ERROR_IO, "\"d.bin\" is missing");
}

static const char *put_buffer_user(const char *uri)
{
    char json[600];
    snprintf(json, sizeof json,
             "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"%s\",\"byteLength\":12}],"
             "\"bufferViews\":[{\"buffer\":0,\"byteLength\":12}],\"accessors\":[{\"bufferView\":0,"
             "\"componentType\":5126,\"count\":1,\"type\":\"VEC3\"}],"
             "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"mode\":0}]}]}",
             uri);
    return put("model/m.gltf", json);
}

static void a_model_cannot_read_other_files_as_buffers(void **state)
{
    (void)state;
    assert_int_equal(mkdir("model", 0700) | mkfifo("model/pipe.bin", 0600), 0);
    put("notes.txt", "private words");
    put_bytes("shared.bin", data, sizeof data);
    char absolute[128];
    snprintf(absolute, sizeof absolute, "%s/notes.txt", fixture.folder);
    load(put_buffer_user("../shared.bin"));
    assert_refused(put_buffer_user("../notes.txt"), MOTE_ERROR_IO, "outside the model's folder");
    assert_refused(put_buffer_user("%2e%2e%5cnotes.txt"), MOTE_ERROR_IO, "outside the model's folder");
    assert_refused(put_buffer_user(absolute), MOTE_ERROR_IO, "outside the model's folder");
    assert_refused(put_buffer_user("pipe.bin"), MOTE_ERROR_IO, "pipe.bin");
    assert_refused(put_buffer_user("https://models.invalid/a.bin"), MOTE_ERROR_IO, "on the network");
}

static void limits_refuse_before_memory_is_taken(void **state)
{
    (void)state;
    test_memory memory = {0};
    fixture.host = test_counting_host(&memory);
#define MILLION_TIMES "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':8}}}}"
#define FOUR(x) x "," x "," x "," x
    assert_refused(
        put_gltf("'nodes':[" MILLION_TIMES "],'meshes':[{'primitives':[{'attributes':{'POSITION':8}}]}]"),
        MOTE_ERROR_LIMIT, "vertices");
    assert_refused(put_gltf("'nodes':[" FOUR(FOUR(MILLION_TIMES)) "," MILLION_TIMES "]," SQUARE("")),
                   MOTE_ERROR_LIMIT, "instances");
    put_gltf(WITH_ALPHA("OPAQUE"));
    put_png("a b.png", 20000, 20000, NULL);
    assert_refused("m.gltf", MOTE_ERROR_LIMIT, "pixels");
    char brackets[5001] = {0};
    assert_refused(put("deep.gltf", memset(brackets, '[', 5000)), MOTE_ERROR_FORMAT, "depth");
    assert_true(memory.peak_bytes < 1 << 20);
    mote_arena_free(&fixture.shape.arena);
}

static void a_tree_may_be_very_deep(void **state)
{
    (void)state;
    enum { DEPTH = 30000 };
    char *body = malloc(64 * DEPTH), *end = body + sprintf(body, SQUARE("") ",'nodes':[");
    for (int i = 1; i <= DEPTH; i++)
        end += sprintf(end, "{'translation':[0,0,1],'children':[%d]},", i);
    sprintf(end, "{'mesh':0}]");
    put_gltf(body);
    free(body);
    load("m.gltf");
    assert_bounds(0, 0, DEPTH, 1, 1, DEPTH);
}

/* The filters are specified to one unit in the last place. */
static void meshopt_agrees_with_the_reference_codec(void **state)
{
    (void)state;
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    const uint8_t *at = NULL;
    size_t size = 0, cases = 0;
    assert_ok(mote_load_file(&fixture.shape.arena, sample_file("../../read/meshopt_vectors.bin"), &at, &size,
                             &fixture.error),
              fixture.error);
    for (const uint8_t *end = at + size; at < end; cases++) {
        uint32_t header[5];
        memcpy(header, at, sizeof header);
        mote_meshopt_view view = {
            {at + sizeof header, header[4]}, header[2], header[3], modes[header[0]], filters[header[1]]};
        const size_t length = view.count * view.stride, width = header[1] % 3 ? view.stride / 4 : 1;
        const uint8_t *expected = view.packed.data + view.packed.size;
        uint8_t *found = mote_arena_alloc(&fixture.shape.arena, length, 1, NULL);
        assert_ok(mote_decode_meshopt(&view, found, &fixture.error), fixture.error);
        for (size_t i = 0; i < length; i += width) {
            int a = 0, b = 0;
            memcpy(&a, found + i, width);
            memcpy(&b, expected + i, width);
            assert_near(a, b, header[1] % 3 ? 1 : 0);
        }
        view.packed.size--;
        assert_false(mote_decode_meshopt(&view, found, NULL));
        at = expected + length;
    }
    assert_int_equal(cases, 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(nodes_place_their_meshes_and_mirrors_keep_the_outside),
        FOLDER_TEST(a_model_on_the_globe_keeps_its_detail),
        FOLDER_TEST(a_part_is_chosen_by_name),
        FOLDER_TEST(a_pose_moves_skins_and_morph_targets),
        FOLDER_TEST(lines_become_points_along_them),
        FOLDER_TEST(textures_follow_uv_sets_transforms_and_wrapping),
        FOLDER_TEST(transparent_regions_are_cut_but_glass_stays),
        FOLDER_TEST(a_plain_picture_is_preferred_to_ktx2),
        FOLDER_TEST(inconsistent_files_are_refused),
        FOLDER_TEST(a_model_cannot_read_other_files_as_buffers),
        FOLDER_TEST(limits_refuse_before_memory_is_taken),
        FOLDER_TEST(a_tree_may_be_very_deep),
        FOLDER_TEST(meshopt_agrees_with_the_reference_codec),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
