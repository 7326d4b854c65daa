/* A platform that cannot block, as in a page: whatever is asked for arrives before the next run. */
#include "base/error.h"
#include "native/load.h"
#include "support/testing.h"
#include <string.h>

typedef struct page {
    char asked[16][32];
    size_t asked_count, arrived_count;
    char log[256];
} page;

static bool has_arrived(page *p, const char *name, mote_error *error)
{
    size_t i = 0;
    while (i < p->asked_count && strcmp(p->asked[i], name) != 0)
        i++;
    if (i == p->asked_count) {
        mote_format(p->asked[p->asked_count++], sizeof *p->asked, "%s", name);
        mote_format(p->log + strlen(p->log), sizeof p->log - strlen(p->log), "%s ", name);
    }
    return i < p->arrived_count || mote_fail(error, MOTE_ERROR_PENDING, "waiting");
}

static const float triangle[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

static bool fetch(void *user, const char *name, mote_resource kind, mote_bytes *out, mote_error *error)
{
    const char *materials = *name == 'a' ? "newmtl a\nmap_Kd a.png\n" : "newmtl b\nmap_Kd b.png\n";
    if (!has_arrived(user, name, error))
        return false;
    *out = kind == MOTE_RESOURCE_MATERIAL ? (mote_bytes){(const uint8_t *)materials, strlen(materials)}
                                          : (mote_bytes){(const uint8_t *)triangle, sizeof triangle};
    return true;
}

static bool decode_image(void *user, uint32_t id, mote_bytes file, mote_arena *arena, mote_image *out,
                         mote_error *error)
{
    (void)arena;
    char name[32];
    mote_format(name, sizeof name, "image%u", id);
    *out = (mote_image){1, 1, file.data};
    return has_arrived(user, name, error);
}

static bool decode_draco(void *user, uint32_t id, mote_bytes packed, int32_t attribute, uint32_t components,
                         mote_arena *arena, mote_bytes *out, mote_error *error)
{
    (void)arena, (void)components;
    static const uint32_t indices[] = {0, 1, 2};
    char name[32];
    mote_format(name, sizeof name, "draco%u", id);
    *out = attribute == MOTE_DRACO_INDICES ? (mote_bytes){(const uint8_t *)indices, sizeof indices} : packed;
    return has_arrived(user, name, error);
}

/* Returns the number of waits. The log has a bar after each. */
static int read_until_done(mote_read_format *format, const char *text, page *p, size_t triangles)
{
    const mote_platform platform = {p, mote_parse_json, fetch, decode_image, .decode_draco = decode_draco};
    test_memory memory = {0};
    const mote_host host = test_counting_host(&memory);
    mote_shape shape = {.arena.host = &host};
    mote_error error;
    int waits = 0;
    for (; !mote_read(format, (mote_bytes){(const uint8_t *)text, strlen(text)}, &platform,
                      &(mote_read_desc){.pose_time = 1}, &shape, &error);
         waits++) {
        assert_ok(error.kind == MOTE_ERROR_PENDING && p->asked_count > p->arrived_count, error);
        mote_arena_free(&shape.arena);
        p->arrived_count = p->asked_count;
        mote_format(p->log + strlen(p->log), sizeof p->log - strlen(p->log), "| ");
    }
    assert_int_equal(shape.mesh.triangle_count, triangles);
    assert_int_equal(shape.mesh.part_count, triangles);
    for (size_t i = 0; i < triangles; i++)
        assert_non_null(shape.mesh.parts[i].texture.image);
    mote_arena_free(&shape.arena);
    assert_int_equal(memory.live_blocks, 0);
    return waits;
}

static void gltf_asks_for_all_that_it_can_in_each_run(void **state)
{
    (void)state;
    char json[] = "{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin','byteLength':36},{'uri':'b.bin','"
                  "byteLength':36}],"
                  "'bufferViews':[{'buffer':0,'byteLength':36},{'buffer':1,'byteLength':36}],"
                  "'accessors':[{'componentType':5126,'count':3,'type':'VEC3'},{'bufferView':0,'"
                  "componentType':5126,'count':1,'type':'VEC3'}],"
                  "'images':[{'bufferView':1},{'uri':'skin.png'}],'textures':[{'source':0},{'source':1}],"
                  "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}},{'"
                  "pbrMetallicRoughness':{'baseColorTexture':{'index':1}}}],"
                  "'animations':[{'samplers':[{'input':1,'output':1}],'channels':[{'sampler':0,'target':{'"
                  "node':0,'path':'translation'}}]}],"
                  "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}"
                  "}}}],'meshes':[{'primitives':["
                  "{'attributes':{'POSITION':0},'material':0,'extensions':{'KHR_draco_mesh_compression':{'"
                  "bufferView':0,'attributes':{'POSITION':0}}}},"
                  "{'attributes':{'POSITION':0},'material':1,'extensions':{'KHR_draco_mesh_compression':{'"
                  "bufferView':1,'attributes':{'POSITION':0}}}}]}]}";
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    page p = {0};
    read_until_done(mote_read_gltf, json, &p, 2);
    assert_string_equal(p.log, "a.bin b.bin skin.png | image0 draco0 image1 draco1 | ");
}

static void obj_waits_for_materials_then_textures_then_pixels(void **state)
{
    (void)state;
    page p = {0};
    const char *obj =
        "mtllib a.mtl\nmtllib b.mtl\nv 0 0 0\nvt 0 0\nusemtl a\nf 1/1 1/1 1/1\nusemtl b\nf 1/1 1/1 1/1\n";
    assert_int_equal(read_until_done(mote_read_obj, obj, &p, 2), 3);
    assert_non_null(strstr(p.log, "a.mtl b.mtl | a.png b.png | image"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(gltf_asks_for_all_that_it_can_in_each_run),
                                       cmocka_unit_test(obj_waits_for_materials_then_textures_then_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
