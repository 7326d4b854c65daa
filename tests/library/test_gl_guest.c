/* mote_gl_draw in a host's context: among its geometry, and whatever state it has set. */
#include "context.h"
#include <motefx/motefx.h>
#include <string.h>

/* Mesa keeps memory until the process ends. */
const char *__asan_default_options(void);
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}

/* Looks down -z from z = 3, with planes 1 and 5 away. The last two have depths from 1 down to 0. */
static const float perspective[16] = {3, 0, 0, 0, 0, 3, 0, 0, 0, 0, -1.5f, -1, 0, 0, 2, 3};
static const float parallel[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.5f, 0, 0, 0, 0, 1};
static const float reversed[16] = {3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0.25f, -1, 0, 0, 0.5f, 3};
static const float reversed_y_down[16] = {3, 0, 0, 0, 0, -3, 0, 0, 0, 0, 0.25f, -1, 0, 0, 0.5f, 3};

/* A red slab just before z = 0 and above y = 0, and a blue one just behind and below. */
static mote_scene *make_scene(const char *look, const char *point_size)
{
    static const float corners[] = {-0.7f, 0, 0, 0.7f, 0, 0, 0.7f, 0.4f, 0, -0.7f, 0.4f, 0};
    static const uint32_t faces[] = {0, 1, 2, 0, 2, 3};
    static const uint8_t white[16] = {255, 255, 255, 255, 255, 255, 255, 200,
                                      255, 255, 255, 255, 255, 255, 255, 255};
    const mote_mesh slab = {.vertex_count = 4, .positions = corners, .triangle_count = 2, .indices = faces};
    const char *const settings[][2] = {{"shape", "slab"},
                                       {"fit", "none"},
                                       {"static", "true"},
                                       {"count", point_size ? "20" : "5k"},
                                       {"look", look},
                                       {"point_size", point_size ? point_size : "auto"},
                                       {"sprite_image", "white"},
                                       {"lighting", "0"},
                                       {"floor.style", "none"},
                                       {"bodies.0.color", "red"},
                                       {"bodies.0.position", "0,0.15,0.15"},
                                       {"bodies.1.color", "blue"},
                                       {"bodies.1.position", "0,-0.55,-0.15"}};
    mote_error error;
    mote_script *script = mote_script_create(NULL, &error);
    assert_ok(script && mote_script_add_mesh(script, "slab", &slab, &error) &&
                  mote_script_add_image(script, "white", &(mote_image){2, 2, white}, &error),
              error);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        assert_ok(mote_script_set(script, settings[i][0], settings[i][1], &error), error);
    mote_scene *scene = mote_scene_create(script, NULL, &error);
    assert_ok(scene, error);
    mote_script_destroy(script);
    return scene;
}

/* A green wall at `depth` over the left half, on black at `far`. */
static void build_wall(float depth, float far)
{
    GL(ClearColor)(0, 0, 0, 1);
    GL(ClearDepthf)(far);
    GL(Clear)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    GL(Enable)(GL_SCISSOR_TEST);
    GL(Scissor)(0, 0, SIDE / 2, SIDE);
    GL(ClearColor)(0, 1, 0, 1);
    GL(ClearDepthf)(depth);
    GL(Clear)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    GL(Disable)(GL_SCISSOR_TEST);
}

static void draw(const context *c, const mote_scene *scene, const float *camera, mote_gl_layer layer,
                 uint32_t side)
{
    mote_error error;
    const mote_view view = {.width = side, .height = side, .clip_from_scene = camera};
    assert_ok(mote_gl_draw(c->gl, scene, &view, layer, &error), error);
}

/* Pixels of one quarter in which the channel is above `level`. */
static int count_in(const picture *p, int right, int top, int channel, int level)
{
    int count = 0;
    for (int y = 0; y < SIDE / 2; y++)
        for (int x = 0; x < SIDE / 2; x++)
            count += p->rgba[top * SIDE / 2 + y][right * SIDE / 2 + x][channel] > level;
    return count;
}

static void check_hidden_by_wall(const context *c, const mote_scene *scene, const float *camera)
{
    static picture p;
    draw(c, scene, camera, MOTE_GL_PARTICLES, SIDE);
    read_picture(c, &p);
    assert_between(count_in(&p, 0, 1, 0, 100), 700, 1800);
    assert_between(count_in(&p, 1, 1, 0, 100), 700, 1800);
    assert_between(count_in(&p, 1, 0, 2, 100), 700, 1800);
    assert_int_equal(count_in(&p, 0, 0, 2, 0), 0);
    assert_int_equal(count_in(&p, 0, 0, 1, 254), SIDE * SIDE / 4);
}

static void particles_pass_behind_the_hosts_geometry(void **state)
{
    context *c = *state;
    open_context(c);
    for (int solid = 0; solid < 2; solid++) {
        mote_scene *scene = make_scene(solid ? "solid" : "glow", NULL);
        build_wall(5.0f / 6, 1);
        check_hidden_by_wall(c, scene, perspective);
        build_wall(0.5f, 1);
        check_hidden_by_wall(c, scene, parallel);
        GL(DepthRangef)(0.5f, 1);
        build_wall(0.75f, 1);
        check_hidden_by_wall(c, scene, parallel);
        GL(DepthRangef)(0, 1);
        for (int y_down = 0; c->profile != ES && y_down < 2; y_down++) {
            GL(ClipControl)(y_down ? GL_UPPER_LEFT : GL_LOWER_LEFT, GL_ZERO_TO_ONE);
            GL(DepthFunc)(GL_GREATER);
            build_wall(1.0f / 6, 0);
            check_hidden_by_wall(c, scene, y_down ? reversed_y_down : reversed);
            GL(ClipControl)(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
            GL(DepthFunc)(GL_LESS);
        }
        mote_scene_destroy(scene);
    }
    close_context(c);
}

static void large_particles_are_hidden_too(void **state)
{
    static picture p;
    context *c = *state;
    mote_scene *scene = make_scene("glow", "200");
    open_context(c);
    build_wall(5.0f / 6, 1);
    draw(c, scene, perspective, MOTE_GL_PARTICLES, SIDE);
    read_picture(c, &p);
    assert_between(count_in(&p, 1, 0, 2, 100), 700, SIDE * SIDE);
    assert_int_equal(count_in(&p, 0, 0, 2, 50), 0);
    close_context(c);
    mote_scene_destroy(scene);
}

static void only_a_solid_look_writes_depth(void **state)
{
    context *c = *state;
    open_context(c);
    for (int solid = 0; solid < 2; solid++) {
        static picture p;
        mote_scene *first = make_scene(solid ? "solid" : "glow", NULL), *second = make_scene("glow", NULL);
        mote_error error;
        assert_ok(mote_scene_set(second, "bodies.1.position", "0,0.15,-0.15", &error) &&
                      mote_scene_set(second, "bodies.0.position", "9,0,0", &error),
                  error);
        build_wall(1, 1);
        draw(c, first, parallel, MOTE_GL_PARTICLES, SIDE);
        draw(c, second, parallel, MOTE_GL_PARTICLES, SIDE);
        read_picture(c, &p);
        assert_between(count_in(&p, 1, 1, 2, 100), solid ? 0 : 700, solid ? 150 : 1800);
        mote_scene_destroy(first);
        mote_scene_destroy(second);
    }
    close_context(c);
}

static void bind_strange_objects(profile kind)
{
    GLuint buffer, textures[3], sampler, layout, framebuffer;
    GL(GenBuffers)(1, &buffer);
    GL(BindBuffer)(GL_ARRAY_BUFFER, buffer);
    GL(BufferData)(GL_ARRAY_BUFFER, 4096, NULL, GL_STATIC_DRAW);
    GL(BindBufferRange)(GL_UNIFORM_BUFFER, 0, buffer, 256, 512);
    GL(BindBuffer)(GL_UNIFORM_BUFFER, 0);
    GL(BindBuffer)(GL_PIXEL_UNPACK_BUFFER, buffer);
    GL(GenSamplers)(1, &sampler);
    GL(GenTextures)(3, textures);
    for (GLuint unit = 0; unit < 3; unit++) {
        GL(ActiveTexture)(GL_TEXTURE0 + unit);
        GL(BindTexture)(GL_TEXTURE_2D, textures[unit]);
        GL(TexStorage2D)(GL_TEXTURE_2D, 1, GL_R32UI, 1, 1);
        GL(BindSampler)(unit, sampler);
    }
    GL(GenVertexArrays)(1, &layout);
    GL(BindVertexArray)(layout);
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, framebuffer);
    if (kind == ES)
        return;
    for (GLuint i = 0; i < 8; i++)
        GL(BindBufferRange)(GL_SHADER_STORAGE_BUFFER, i, buffer, 256 * i, 128);
    GL(BindImageTexture)(0, textures[1], 0, GL_FALSE, 0, GL_READ_ONLY, GL_R32UI);
}

static void set_hostile_desktop_state(profile kind)
{
    static const GLenum on[] = {GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP, GL_DEPTH_CLAMP,
                                GL_POLYGON_SMOOTH,   GL_CLIP_DISTANCE0, GL_SAMPLE_MASK};
    for (size_t i = 0; i < sizeof on / sizeof *on; i++)
        GL(Enable)(on[i]);
    GL(LogicOp)(GL_XOR);
    GL(PolygonMode)(GL_FRONT_AND_BACK, GL_LINE);
    GL(PixelStorei)(GL_UNPACK_SWAP_BYTES, 1);
    GL(ClearDepth)(0.1);
    GL(Disablei)(GL_BLEND, 2);
    GL(ColorMaski)(3, 1, 1, 0, 0);
    GL(BlendFunci)(1, GL_DST_ALPHA, GL_ONE);
    GL(BlendEquationi)(4, GL_MAX);
    GL(Disablei)(GL_SCISSOR_TEST, 5);
    GL(ViewportIndexedf)(2, 1.5f, 2, 3, 4);
    GL(DepthRangeIndexed)(3, 0.25, 0.5);
    if (kind == COMPATIBLE) {
        enum { ALPHA_TEST = 0x0BC0, POINT_SMOOTH = 0x0B10 };
        GL(PolygonMode)(GL_BACK, GL_POINT);
        GL(Enable)(ALPHA_TEST);
        GL(Enable)(POINT_SMOOTH);
        ((void (*)(GLenum, GLfloat))eglGetProcAddress("glAlphaFunc"))(GL_NEVER, 0);
    }
}

static void set_hostile_state(profile kind, mote_gl_layer layer)
{
    static const GLenum on[] = {
        GL_BLEND,     GL_DEPTH_TEST,         GL_SCISSOR_TEST,        GL_STENCIL_TEST,
        GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE};
    bind_strange_objects(kind);
    for (size_t i = 0; i < sizeof on / sizeof *on; i++)
        GL(Enable)(on[i]);
    GL(Scissor)(3, 3, 1, 1);
    GL(StencilFunc)(GL_NEVER, 1, 1);
    GL(CullFace)(GL_FRONT_AND_BACK);
    GL(PolygonOffset)(0, 1e7f);
    GL(BlendFunc)(GL_ZERO, GL_DST_COLOR);
    GL(BlendEquation)(GL_FUNC_REVERSE_SUBTRACT);
    GL(ColorMask)(0, 1, 0, 0);
    GL(DepthMask)(0);
    GL(DepthFunc)(GL_NEVER);
    GL(ClearColor)(0.1f, 0.2f, 0.3f, 0.4f);
    GL(ClearDepthf)(0.25f);
    GL(PixelStorei)(GL_UNPACK_ROW_LENGTH, 7);
    GL(PixelStorei)(GL_UNPACK_SKIP_ROWS, 5);
    GL(PixelStorei)(GL_UNPACK_SKIP_PIXELS, 3);
    GL(PixelStorei)(GL_UNPACK_ALIGNMENT, 8);
    if (layer == MOTE_GL_PICTURE) /* the other layer follows these */
        GL(DepthRangef)(1, 0);
    if (layer == MOTE_GL_PICTURE && kind != ES)
        GL(ClipControl)(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    if (kind != ES)
        set_hostile_desktop_state(kind);
    assert_int_equal(GL(GetError)(), GL_NO_ERROR);
}

/* A hash of the answer to every query there could be, so that no list here can miss what the guest's does. */
enum { QUERIES = 0x9500 }; /* further on are a device's identifiers, which crash llvmpipe */

static uint64_t mix_in(uint64_t sum, const GLint64 *values)
{
    for (int i = 0; i < 4; i++)
        sum = (sum ^ (uint64_t)values[i]) * 0x100000001b3;
    return sum;
}

static void ask_everything(uint64_t *answers)
{
    enum { FREE_MEMORY_ATI = 0x87FB, MEMORY_NVX = 0x9047 };
    const PFNGLGETINTEGER64VPROC get = GL(GetInteger64v);
    const PFNGLGETINTEGER64I_VPROC get_indexed = GL(GetInteger64i_v);
    const PFNGLGETERRORPROC get_error = GL(GetError);
    static GLint64 values[1024];
    for (GLenum name = 0; name < QUERIES; name++) {
        if (name == GL_TIMESTAMP || name - FREE_MEMORY_ATI < 3 || name - MEMORY_NVX < 5)
            continue;
        memset(values, 0, 4 * sizeof *values);
        get(name, values);
        answers[name] = mix_in(get_error(), values);
        for (GLuint index = 0; index < 16 && (get_indexed(name, index, values), !get_error()); index++)
            answers[name] = mix_in(answers[name], values);
    }
    GLint unit;
    GL(GetIntegerv)(GL_ACTIVE_TEXTURE, &unit);
    for (GLuint i = 0; i < 4; i++) {
        GL(ActiveTexture)(GL_TEXTURE0 + i);
        get(GL_TEXTURE_BINDING_2D, values);
        get(GL_SAMPLER_BINDING, values + 1);
        answers[GL_TEXTURE0 + i] = mix_in(0, values);
    }
    GL(ActiveTexture)((GLenum)unit);
}

static void draw_inset(context *c, const mote_scene *scene, mote_gl_layer layer, bool hostile, picture *out)
{
    static uint64_t before[QUERIES], after[QUERIES];
    open_context(c);
    build_wall(5.0f / 6, 1);
    GL(Viewport)(24, 8, 99, 98);
    if (hostile)
        set_hostile_state(c->profile, layer);
    ask_everything(before);
    draw(c, scene, layer != MOTE_GL_PICTURE ? perspective : NULL, layer, 96);
    assert_false(mote_gl_draw(c->gl, scene, &(mote_view){0}, layer, NULL));
    ask_everything(after);
    for (unsigned name = 0; name < QUERIES; name++)
        if (before[name] != after[name])
            fail_msg("the state 0x%04X has changed", name);
    read_picture(c, out);
    close_context(c);
}

static void the_hosts_state_neither_matters_nor_changes(void **state)
{
    static picture plain, hostile;
    for (int quads = 0; quads < 2; quads++) {
        mote_scene *scene = make_scene("solid", quads ? "700" : NULL);
        for (mote_gl_layer layer = MOTE_GL_PICTURE; layer <= MOTE_GL_PARTICLES_LINEAR; layer++) {
            draw_inset(*state, scene, layer, false, &plain);
            draw_inset(*state, scene, layer, true, &hostile);
            assert_between(count_in(&plain, 1, 1, 0, 100), 200, SIDE * SIDE);
            assert_true(memcmp(&plain, &hostile, sizeof plain) == 0);
            assert_memory_equal(plain.rgba[SIDE / 2][23], "\0\377\0\377", 4);
            assert_memory_equal(plain.rgba[SIDE / 2][24 + 96], "\0\0\0\377", 4);
        }
        mote_scene_destroy(scene);
    }
}

int main(void)
{
    context core = {.profile = CORE, .method = MOTE_GL_COMPUTE}, es = {.profile = ES};
    context compatible = {.profile = COMPATIBLE, .method = MOTE_GL_POINTS};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(particles_pass_behind_the_hosts_geometry, &core),
        cmocka_unit_test_prestate(particles_pass_behind_the_hosts_geometry, &compatible),
        cmocka_unit_test_prestate(particles_pass_behind_the_hosts_geometry, &es),
        cmocka_unit_test_prestate(large_particles_are_hidden_too, &core),
        cmocka_unit_test_prestate(only_a_solid_look_writes_depth, &core),
        cmocka_unit_test_prestate(the_hosts_state_neither_matters_nor_changes, &core),
        cmocka_unit_test_prestate(the_hosts_state_neither_matters_nor_changes, &compatible),
        cmocka_unit_test_prestate(the_hosts_state_neither_matters_nor_changes, &es),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
