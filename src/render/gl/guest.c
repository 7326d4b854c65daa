/* Drawing as a guest in someone else's context: its state is noted, set to what we expect, and put back. */
#include "base/error.h"
#include "render/gl/renderer.h"
#include <string.h>

/* Of draw buffers and viewports, this many are promised, and no driver has more. */
enum {
    TEXTURE_UNITS = MOTE_UNIT_COUNT,
    STORAGE_BINDINGS = 2 + MOTE_COMPUTE_BUFFERS,
    DRAW_BUFFERS = 8,
    VIEWPORTS = 16
};
enum { OLD_POINT_SMOOTH = 0x0B10, OLD_POLYGON_STIPPLE = 0x0B42, OLD_ALPHA_TEST = 0x0BC0 };

/* Each list starts with what OpenGL ES has too. The last switches are the compatibility profile's. */
enum { ES_SWITCHES = 10, OLD_SWITCHES = 3, ES_UNPACKING = 4 };
/* clang-format off */
static const GLenum switches[] = {
    GL_BLEND, GL_DEPTH_TEST, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD,
    GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_POLYGON_OFFSET_FILL, GL_DITHER,
    GL_FRAMEBUFFER_SRGB, GL_PROGRAM_POINT_SIZE, GL_COLOR_LOGIC_OP, GL_DEPTH_CLAMP, GL_POLYGON_SMOOTH,
    GL_SAMPLE_MASK, GL_SAMPLE_ALPHA_TO_ONE, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2,
    GL_CLIP_DISTANCE3, GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5, GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7,
    OLD_POINT_SMOOTH, OLD_POLYGON_STIPPLE, OLD_ALPHA_TEST};
static const GLenum unpacking[] = {
    GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES};
/* clang-format on */
static const GLenum blending[] = {GL_BLEND_SRC_RGB,   GL_BLEND_DST_RGB,      GL_BLEND_SRC_ALPHA,
                                  GL_BLEND_DST_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
static const GLenum image_unit[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                    GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};

typedef struct binding {
    GLint name;
    GLint64 start, size;
} binding;

/* What has to be a certain way before drawing. */
typedef struct conditions {
    bool on[MOTE_COUNT_OF(switches)];
    GLint unpack[MOTE_COUNT_OF(unpacking)], unpack_buffer, samplers[TEXTURE_UNITS];
    GLint polygon_modes[2], clip_origin, clip_depth;
    GLdouble clear_depth, depth_range[2];
} conditions;

/* What drawing changes. */
typedef struct state {
    GLint blend[MOTE_COUNT_OF(blending)], image[MOTE_COUNT_OF(image_unit)];
    GLint program, layout, draw_framebuffer, read_framebuffer, viewport[4], color_mask[4], depth_mask,
        depth_test;
    GLint array_buffer, uniform_buffer, storage_buffer, renderbuffer;
    GLint unit, textures[TEXTURE_UNITS];
    GLfloat clear_color[4];
    binding uniforms, storage[STORAGE_BINDINGS];
} state;

/* What a desktop context keeps for each draw buffer and viewport, and the plain calls set for all. */
typedef struct arrays {
    struct {
        GLboolean blends, color_mask[4];
        GLint blend[MOTE_COUNT_OF(blending)];
    } buffers[DRAW_BUFFERS];
    struct {
        GLboolean scissors;
        GLfloat box[4];
        GLdouble depth_range[2];
    } viewports[VIEWPORTS];
} arrays;

static size_t switch_count(const mote_gl *gl)
{
    return gl->traits.is_es ? ES_SWITCHES
                            : MOTE_COUNT_OF(switches) - (gl->desktop.is_compatible ? 0 : OLD_SWITCHES);
}

static size_t unpacking_count(const mote_gl *gl)
{
    return gl->traits.is_es ? ES_UNPACKING : MOTE_COUNT_OF(unpacking);
}

/* Changes the active texture unit. */
static void note_conditions(const mote_gl *gl, conditions *c)
{
    const mote_gl_api *api = &gl->api;
    for (size_t i = 0; i < switch_count(gl); i++)
        c->on[i] = api->IsEnabled(switches[i]);
    for (size_t i = 0; i < unpacking_count(gl); i++)
        api->GetIntegerv(unpacking[i], &c->unpack[i]);
    api->GetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &c->unpack_buffer);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        api->ActiveTexture(GL_TEXTURE0 + unit);
        api->GetIntegerv(GL_SAMPLER_BINDING, &c->samplers[unit]);
    }
    if (gl->traits.is_es) {
        GLfloat clear_depth, range[2];
        api->GetFloatv(GL_DEPTH_CLEAR_VALUE, &clear_depth);
        api->GetFloatv(GL_DEPTH_RANGE, range);
        c->clear_depth = clear_depth;
        c->depth_range[0] = range[0];
        c->depth_range[1] = range[1];
        return;
    }
    api->GetDoublev(GL_DEPTH_CLEAR_VALUE, &c->clear_depth);
    api->GetDoublev(GL_DEPTH_RANGE, c->depth_range);
    api->GetIntegerv(GL_POLYGON_MODE, c->polygon_modes);
    if (gl->desktop.controls_clipping) {
        api->GetIntegerv(GL_CLIP_ORIGIN, &c->clip_origin);
        api->GetIntegerv(GL_CLIP_DEPTH_MODE, &c->clip_depth);
    }
}

static void apply_conditions(const mote_gl *gl, const conditions *c)
{
    const mote_gl_api *api = &gl->api;
    for (size_t i = 0; i < switch_count(gl); i++)
        (c->on[i] ? api->Enable : api->Disable)(switches[i]);
    for (size_t i = 0; i < unpacking_count(gl); i++)
        api->PixelStorei(unpacking[i], c->unpack[i]);
    api->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)c->unpack_buffer);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++)
        api->BindSampler(unit, (GLuint)c->samplers[unit]);
    if (gl->traits.is_es) {
        api->ClearDepthf((GLfloat)c->clear_depth);
        api->DepthRangef((GLfloat)c->depth_range[0], (GLfloat)c->depth_range[1]);
        return;
    }
    api->ClearDepth(c->clear_depth);
    api->DepthRange(c->depth_range[0], c->depth_range[1]);
    api->PolygonMode(GL_FRONT_AND_BACK, (GLenum)c->polygon_modes[0]);
    if (gl->desktop.is_compatible)
        api->PolygonMode(GL_BACK, (GLenum)c->polygon_modes[1]);
    if (gl->desktop.controls_clipping)
        api->ClipControl((GLenum)c->clip_origin, (GLenum)c->clip_depth);
}

/* In both families of names, the start and the size follow the binding. */
static binding note_binding(const mote_gl_api *api, GLenum query, GLuint index)
{
    binding found = {0};
    api->GetIntegeri_v(query, index, &found.name);
    api->GetInteger64i_v(query + 1, index, &found.start);
    api->GetInteger64i_v(query + 2, index, &found.size);
    return found;
}

static void restore_binding(const mote_gl_api *api, GLenum target, GLuint index, binding old)
{
    if (old.name && old.size)
        api->BindBufferRange(target, index, (GLuint)old.name, (GLintptr)old.start, (GLsizeiptr)old.size);
    else
        api->BindBufferBase(target, index, (GLuint)old.name);
}

static void note_state(const mote_gl *gl, state *s)
{
    const mote_gl_api *api = &gl->api;
    const struct {
        GLenum name;
        GLint *value;
    } integers[] = {{GL_CURRENT_PROGRAM, &s->program},
                    {GL_VERTEX_ARRAY_BINDING, &s->layout},
                    {GL_DRAW_FRAMEBUFFER_BINDING, &s->draw_framebuffer},
                    {GL_READ_FRAMEBUFFER_BINDING, &s->read_framebuffer},
                    {GL_VIEWPORT, s->viewport},
                    {GL_COLOR_WRITEMASK, s->color_mask},
                    {GL_DEPTH_WRITEMASK, &s->depth_mask},
                    {GL_DEPTH_FUNC, &s->depth_test},
                    {GL_ARRAY_BUFFER_BINDING, &s->array_buffer},
                    {GL_UNIFORM_BUFFER_BINDING, &s->uniform_buffer},
                    {GL_RENDERBUFFER_BINDING, &s->renderbuffer},
                    {GL_ACTIVE_TEXTURE, &s->unit}};
    for (size_t i = 0; i < MOTE_COUNT_OF(integers); i++)
        api->GetIntegerv(integers[i].name, integers[i].value);
    for (size_t i = 0; i < MOTE_COUNT_OF(blending); i++)
        api->GetIntegerv(blending[i], &s->blend[i]);
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        api->ActiveTexture(GL_TEXTURE0 + unit);
        api->GetIntegerv(GL_TEXTURE_BINDING_2D, &s->textures[unit]);
    }
    api->GetFloatv(GL_COLOR_CLEAR_VALUE, s->clear_color);
    s->uniforms = note_binding(api, GL_UNIFORM_BUFFER_BINDING, 0);
    if (!gl->computes)
        return;
    api->GetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &s->storage_buffer);
    for (GLuint i = 0; i < STORAGE_BINDINGS; i++)
        s->storage[i] = note_binding(api, GL_SHADER_STORAGE_BUFFER_BINDING, i);
    for (size_t i = 0; i < MOTE_COUNT_OF(image_unit); i++)
        api->GetIntegeri_v(image_unit[i], 0, &s->image[i]);
}

static void restore_state(const mote_gl *gl, const state *s)
{
    const mote_gl_api *api = &gl->api;
    for (GLuint unit = 0; unit < TEXTURE_UNITS; unit++) {
        api->ActiveTexture(GL_TEXTURE0 + unit);
        api->BindTexture(GL_TEXTURE_2D, (GLuint)s->textures[unit]);
    }
    api->ActiveTexture((GLenum)s->unit);
    api->BlendFuncSeparate(s->blend[0], s->blend[1], s->blend[2], s->blend[3]);
    api->BlendEquationSeparate(s->blend[4], s->blend[5]);
    api->UseProgram((GLuint)s->program);
    api->BindVertexArray((GLuint)s->layout);
    api->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)s->draw_framebuffer);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)s->read_framebuffer);
    api->Viewport(s->viewport[0], s->viewport[1], s->viewport[2], s->viewport[3]);
    api->ColorMask(s->color_mask[0], s->color_mask[1], s->color_mask[2], s->color_mask[3]);
    api->DepthMask(s->depth_mask);
    api->DepthFunc((GLenum)s->depth_test);
    api->ClearColor(s->clear_color[0], s->clear_color[1], s->clear_color[2], s->clear_color[3]);
    api->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)s->renderbuffer);
    api->BindBuffer(GL_ARRAY_BUFFER, (GLuint)s->array_buffer);
    restore_binding(api, GL_UNIFORM_BUFFER, 0, s->uniforms);
    api->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)s->uniform_buffer);
    if (!gl->computes)
        return;
    for (GLuint i = 0; i < STORAGE_BINDINGS; i++)
        restore_binding(api, GL_SHADER_STORAGE_BUFFER, i, s->storage[i]);
    api->BindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)s->storage_buffer);
    api->BindImageTexture(0, (GLuint)s->image[0], s->image[1], s->image[2], s->image[3], s->image[4],
                          s->image[5]);
}

static void note_arrays(const mote_gl *gl, arrays *a)
{
    const mote_gl_api *api = &gl->api;
    for (GLuint i = 0; !gl->traits.is_es && i < DRAW_BUFFERS; i++) {
        a->buffers[i].blends = api->IsEnabledi(GL_BLEND, i);
        api->GetBooleani_v(GL_COLOR_WRITEMASK, i, a->buffers[i].color_mask);
        for (size_t k = 0; gl->desktop.blends_each_buffer && k < MOTE_COUNT_OF(blending); k++)
            api->GetIntegeri_v(blending[k], i, &a->buffers[i].blend[k]);
    }
    for (GLuint i = 0; gl->desktop.has_viewports && i < VIEWPORTS; i++) {
        a->viewports[i].scissors = api->IsEnabledi(GL_SCISSOR_TEST, i);
        api->GetFloati_v(GL_VIEWPORT, i, a->viewports[i].box);
        api->GetDoublei_v(GL_DEPTH_RANGE, i, a->viewports[i].depth_range);
    }
}

static void restore_arrays(const mote_gl *gl, const arrays *a)
{
    const mote_gl_api *api = &gl->api;
    for (GLuint i = 0; !gl->traits.is_es && i < DRAW_BUFFERS; i++) {
        const GLboolean *mask = a->buffers[i].color_mask;
        const GLint *blend = a->buffers[i].blend;
        (a->buffers[i].blends ? api->Enablei : api->Disablei)(GL_BLEND, i);
        api->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        if (gl->desktop.blends_each_buffer) {
            api->BlendFuncSeparatei(i, blend[0], blend[1], blend[2], blend[3]);
            api->BlendEquationSeparatei(i, blend[4], blend[5]);
        }
    }
    for (GLuint i = 0; gl->desktop.has_viewports && i < VIEWPORTS; i++) {
        (a->viewports[i].scissors ? api->Enablei : api->Disablei)(GL_SCISSOR_TEST, i);
        api->ViewportIndexedfv(i, a->viewports[i].box);
        api->DepthRangeIndexed(i, a->viewports[i].depth_range[0], a->viewports[i].depth_range[1]);
    }
}

/* Among the host's geometry, depths have to come out as its own do. */
static conditions conditions_for(mote_gl_layer layer, const conditions *found)
{
    conditions wanted = {.unpack = {4},
                         .polygon_modes = {GL_FILL, GL_FILL},
                         .clip_origin = GL_LOWER_LEFT,
                         .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
                         .clear_depth = 1,
                         .depth_range = {0, 1}};
    if (layer != MOTE_GL_PICTURE) {
        wanted.clip_depth = found->clip_depth;
        memcpy(wanted.depth_range, found->depth_range, sizeof wanted.depth_range);
    }
    return wanted;
}

static bool render(mote_gl *gl, const mote_scene *scene, mote_view view, mote_gl_layer layer,
                   const conditions *found, const state *s, mote_error *error)
{
    /* The host's matrix is meant for its own clip origin. */
    float flipped[16];
    if (view.clip_from_scene && found->clip_origin == GL_UPPER_LEFT) {
        for (int i = 0; i < 16; i++)
            flipped[i] = i % 4 == 1 ? -view.clip_from_scene[i] : view.clip_from_scene[i];
        view.clip_from_scene = flipped;
    }
    const conditions wanted = conditions_for(layer, found);
    apply_conditions(gl, &wanted);
    gl->api.BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
    gl->reverses_depth =
        layer != MOTE_GL_PICTURE && (s->depth_test == GL_GREATER || s->depth_test == GL_GEQUAL);
    const mote_gpu_target target = {NULL, (GLuint)s->draw_framebuffer, s->viewport[0], s->viewport[1]};
    const bool done = mote_gl_render(gl, scene, &view, layer, &target, error);
    gl->reverses_depth = false;
    return done;
}

bool mote_gl_draw(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                  mote_error *error)
{
    if (!gl || !view)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "drawing needs a renderer and a view");
    if (!mote_gl_check(gl, error))
        return mote_fail_in(error, "before motefx was called");
    state found = {0};
    conditions found_conditions = {0};
    arrays found_arrays = {0};
    note_state(gl, &found);
    note_conditions(gl, &found_conditions);
    note_arrays(gl, &found_arrays);
    const bool done = render(gl, scene, *view, layer, &found_conditions, &found, error);
    restore_state(gl, &found);
    apply_conditions(gl, &found_conditions);
    restore_arrays(gl, &found_arrays);
    return mote_gl_check(gl, done ? error : NULL) && done;
}
