/* A scene file is read, printed and read again; then a few particles of it are drawn. Seed it with examples/.
 */
#include "fuzz/fuzzing.h"
#include "plan/scene.h"
#include "sample/builtin.h"
#include <motefx/cpu.h>

static const mote_mesh three_points = {.vertex_count = 3,
                                       .positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 1}};

static bool load_points(void *user, const char *name, const mote_read_desc *desc, mote_shape *out,
                        mote_error *error)
{

    (void)user, (void)name, (void)desc, (void)error;
    out->mesh = three_points;
    return true;
}

static bool load_dot(void *user, const char *name, mote_arena *arena, mote_image *out, mote_error *error)
{
    (void)user, (void)name, (void)arena, (void)error;
    *out = (mote_image){1, 1, (const uint8_t *)"abcd"};
    return true;
}

static mote_script *script_of(const char *text, size_t size)
{
    char place[MOTE_PATH_SIZE];
    mote_error error = {0};
    mote_script *script = mote_script_create(NULL, NULL);
    const mote_json *root = mote_parse_json(&script->arena, text, size, &error);
    if (root && mote_script_read(script, root, place, &error))
        return script;
    if (!*error.message)
        abort();
    mote_script_destroy(script);
    return NULL;
}

static char *printed(const mote_script *script)
{
    const size_t size = mote_script_print(script, NULL, 0) + 1;
    char *text = malloc(size);
    mote_script_print(script, text, size);
    return text;
}

static void draw(mote_script *script)
{
    enum { SIDE = 16 };
    static const mote_loader loader = {.shape = load_points, .image = load_dot};
    uint8_t rgba[4 * SIDE * SIDE];
    /* Real shapes and floors would take most of the time. */
    for (size_t i = 0; mote_builtin_name(i); i++) {
        char name[32];
        mote_format(name, sizeof name, "shape:%s", mote_builtin_name(i));
        mote_script_add_mesh(script, name, &three_points, NULL);
    }
    mote_script_set(script, "floor.style", "grid", NULL);
    mote_script_set(script, "count", "3", NULL);
    mote_script_set(script, "floor.dots", "3", NULL);
    mote_scene *scene = mote_scene_create(script, &(mote_scene_desc){.loader = &loader}, NULL);
    mote_cpu *cpu = mote_cpu_create(NULL, NULL);
    for (int i = 1; scene && i < 4; i++)
        mote_cpu_draw(cpu, scene,
                      &(mote_view){.time = 0.23 * i * scene->period, .width = SIDE, .height = SIDE},
                      &(mote_pixels){.rgba = rgba}, NULL);
    mote_cpu_destroy(cpu);
    mote_scene_destroy(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mote_script *script = script_of((const char *)data, size);
    if (!script)
        return 0;
    char *text = printed(script);
    mote_script *again = script_of(text, strlen(text));
    char *text_again = again ? printed(again) : NULL;
    if (!text_again || strcmp(text, text_again) != 0)
        abort();
    draw(script);
    free(text);
    free(text_again);
    mote_script_destroy(again);
    mote_script_destroy(script);
    return 0;
}
