/* Starting on a native context: finding its functions, and what it can do. */
#include "base/error.h"
#include "base/parallel.h"
#include "render/gl/renderer.h"
#include "shader_sources.h"
#include <string.h>

enum { FREE_MEMORY_NVX = 0x9049, FREE_MEMORY_ATI = 0x87FB, ALIASED_POINT_SIZE_RANGE = 0x846D };

static bool has_extension(const mote_gl_api *api, const char *name)
{
    GLint count = 0;
    api->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)api->GetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0)
            return true;
    return false;
}

static mote_gl_function *function_named(const mote_gl_desc *desc, const char *name)
{
    return desc->get_function ? desc->get_function(name) : (mote_gl_function *)desc->get_address(name);
}

static bool load_calls(const mote_gl_desc *desc, mote_gl_api *api)
{
    bool all = true;
#define LOAD(name) api->name = (__typeof__(api->name))function_named(desc, "gl" #name);
#define LOAD_NEEDED(name) LOAD(name) all &= api->name != NULL;
    MOTE_GL_POINTS_CALLS(LOAD_NEEDED)
    MOTE_GL_NATIVE_CALLS(LOAD_NEEDED)
    MOTE_GL_DESKTOP_CALLS(LOAD)
    MOTE_GL_COMPUTE_CALLS(LOAD)
    return all;
}

/* BufferSubData copies on one thread, and a driver may keep its copy in main memory. Two small mapped
 * buffers, filled in turn by every thread, do neither. */
static bool send_quickly(const mote_gl *gl, size_t offset, const void *data, size_t size)
{
    enum { PIECE = 32 << 20 };
    const mote_gl_api *api = &gl->api;
    if (size < 2 * (size_t)PIECE)
        return false;
    GLuint staging[2];
    bool done = true;
    api->GenBuffers(2, staging);
    for (size_t sent = 0; done && sent < size; sent += PIECE) {
        const size_t piece = MOTE_MIN(size - sent, (size_t)PIECE);
        api->BindBuffer(GL_PIXEL_UNPACK_BUFFER, staging[sent / PIECE % 2]);
        if (sent < 2 * (size_t)PIECE)
            api->BufferData(GL_PIXEL_UNPACK_BUFFER, PIECE, NULL, GL_STREAM_READ);
        void *mapped = api->MapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, (GLsizeiptr)piece, GL_MAP_WRITE_BIT);
        if (mapped)
            mote_parallel_copy(&gl->gpu.host, mapped, (const char *)data + sent, piece);
        done = mapped && api->UnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
        if (done)
            api->CopyBufferSubData(GL_PIXEL_UNPACK_BUFFER, GL_ARRAY_BUFFER, 0, (GLintptr)(offset + sent),
                                   (GLsizeiptr)piece);
        api->Flush();
    }
    api->DeleteBuffers(2, staging);
    return done;
}

static mote_gpu_limits find_limits(const mote_gl_api *api, bool computes)
{
    GLint64 largest_block = 128 << 20;
    if (computes)
        api->GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest_block);
    GLint largest_texture = 2048;
    api->GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest_texture);
    return (mote_gpu_limits){.largest_texture = (uint32_t)largest_texture,
                             .chunk_size = mote_chunk_size_for((uint64_t)largest_block),
                             .largest_block = (uint64_t)largest_block};
}

static mote_gl_traits find_traits(const mote_gl_api *api, bool is_es)
{
    GLfloat point_sizes[2] = {1, 1};
    api->GetFloatv(is_es ? ALIASED_POINT_SIZE_RANGE : GL_POINT_SIZE_RANGE, point_sizes);
    return (mote_gl_traits){.is_es = is_es,
                            .blends_floats = !is_es || has_extension(api, "GL_EXT_float_blend"),
                            .largest_point = point_sizes[1],
                            .send_quickly = send_quickly};
}

static mote_gl_desktop find_desktop_state(const mote_gl_api *api, int version)
{
    GLint profile = 0;
    api->GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    return (mote_gl_desktop){
        .is_compatible = profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT,
        .blends_each_buffer = version >= 40,
        .has_viewports = version >= 41 || has_extension(api, "GL_ARB_viewport_array"),
        .controls_clipping = version >= 45 || has_extension(api, "GL_ARB_clip_control"),
    };
}

mote_gl_desc mote_gl_desc_defaults(void)
{
    return (mote_gl_desc){.method = MOTE_GL_AUTO};
}

mote_gl *mote_gl_create(const mote_host *host, const mote_gl_desc *desc, mote_error *error)
{
    mote_gl_api api = {0};
    const char *name = desc && (desc->get_function || desc->get_address) && load_calls(desc, &api)
                           ? (const char *)api.GetString(GL_VERSION)
                           : NULL;
    if (!name) {
        mote_error_set(error, MOTE_ERROR_GRAPHICS, "no OpenGL 3.3 or OpenGL ES 3.0 context is current");
        return NULL;
    }
    GLint major = 0, minor = 0;
    api.GetIntegerv(GL_MAJOR_VERSION, &major);
    api.GetIntegerv(GL_MINOR_VERSION, &minor);
    const bool is_es = strncmp(name, "OpenGL ES", 9) == 0, can_compute = !is_es && major * 10 + minor >= 43;
    if (desc->method == MOTE_GL_COMPUTE ? !can_compute : major * 10 + minor < (is_es ? 30 : 33)) {
        mote_error_set(error, MOTE_ERROR_GRAPHICS, "this renderer needs %s, and the context is %s",
                       desc->method == MOTE_GL_COMPUTE ? "OpenGL 4.3" : "OpenGL 3.3 or OpenGL ES 3.0", name);
        return NULL;
    }
    const bool computes = can_compute && desc->method != MOTE_GL_POINTS;
    const mote_gl_traits traits = find_traits(&api, is_es);
    const mote_gpu gpu = {.host = host ? *host : mote_host_defaults(),
                          .device = &mote_gl_device,
                          .limits = find_limits(&api, computes),
                          .bundles = MOTE_GLSL_BUNDLES};
    mote_gl *gl = mote_gl_start(&gpu, &api, &traits, error);
    if (gl)
        gl->computes = computes;
    if (gl && !is_es)
        gl->desktop = find_desktop_state(&api, major * 10 + minor);
    return gl;
}

bool mote_gl_check(const mote_gl *gl, mote_error *error)
{
    const GLenum code = gl->api.GetError();
    if (code == GL_NO_ERROR)
        return true;
    /* A lost context reports for ever, so this does not wait for the last. */
    for (int i = 0; i < 8 && gl->api.GetError() != GL_NO_ERROR; i++)
        continue;
    return code == GL_OUT_OF_MEMORY ? mote_fail(error, MOTE_ERROR_MEMORY, "out of graphics memory")
           : code == GL_CONTEXT_LOST
               ? mote_fail(error, MOTE_ERROR_GRAPHICS, "the graphics driver was reset")
               : mote_fail(error, MOTE_ERROR_GRAPHICS, "OpenGL reported error %u", code);
}

uint64_t mote_gl_free_memory(const mote_gl *gl)
{
    GLint kilobytes[4] = {0};
    if (has_extension(&gl->api, "GL_NVX_gpu_memory_info"))
        gl->api.GetIntegerv(FREE_MEMORY_NVX, kilobytes);
    else if (has_extension(&gl->api, "GL_ATI_meminfo"))
        gl->api.GetIntegerv(FREE_MEMORY_ATI, kilobytes);
    return (uint64_t)kilobytes[0] << 10;
}
