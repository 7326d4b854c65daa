#define _POSIX_C_SOURCE 200809L
#include "native/headless.h"

#include "base/error.h"
#include "render/gl/renderer.h"
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>
#include <unistd.h>

enum { MOST_DEVICES = 32, READ_BUFFERS = MOTE_FRAMES_IN_FLIGHT + 1 };

struct mote_headless {
    mote_host host;
    EGLDisplay display;
    EGLContext context;
    mote_gl *gl;
    GLuint buffers[READ_BUFFERS];
    size_t sizes[READ_BUFFERS];
    uint64_t started, taken;
    bool mapped; /* the last one taken */
};

mote_gl_function *mote_headless_function(const char *name)
{
    return eglGetProcAddress(name);
}

mote_gl *mote_headless_renderer(const mote_headless *headless)
{
    return headless->gl;
}

bool mote_may_have_gpu(void)
{
    return access("/dev/dri", F_OK) == 0 || access("/dev/nvidiactl", F_OK) == 0 ||
           access("/dev/dxg", F_OK) == 0;
}

static void drop_context(mote_headless *h)
{
    if (h->context) {
        eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(h->display, h->context);
        h->context = NULL;
    }
}

static bool make_context(mote_headless *h, bool desktop)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, desktop ? 4 : 3, EGL_CONTEXT_MINOR_VERSION,
                              desktop ? 3 : 0, EGL_NONE};
    if (!eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API))
        return false;
    h->context = eglCreateContext(h->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (h->context && !eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, h->context))
        drop_context(h);
    return h->context;
}

bool mote_is_software_driver(const char *name)
{
    return !name || strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "SwiftShader");
}

static bool open_context(mote_headless *h, mote_gl_method method, bool wants_gpu)
{
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    const PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if ((wants_gpu && !mote_may_have_gpu()) || !list || !list(MOST_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++) {
        h->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (!eglInitialize(h->display, NULL, NULL))
            continue;
        const bool made = (method != MOTE_GL_POINTS && make_context(h, true)) ||
                          (method != MOTE_GL_COMPUTE && make_context(h, false));
        const PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)eglGetProcAddress("glGetString");
        if (made && !(wants_gpu && mote_is_software_driver((const char *)get_string(GL_RENDERER))))
            return true;
        drop_context(h);
    }
    return false;
}

mote_headless *mote_headless_open(const mote_host *host, mote_gl_method method, bool needs_gpu,
                                  mote_error *error)
{
    mote_headless *h = mote_alloc_zero(host, 1, sizeof *h, error);
    if (!h)
        return NULL;
    h->host = *host;
    if (open_context(h, method, true) || (!needs_gpu && open_context(h, method, false)))
        h->gl = mote_gl_create(
            host, &(mote_gl_desc){.get_function = mote_headless_function, .method = method}, error);
    else
        mote_error_set(error, MOTE_ERROR_GRAPHICS, "no EGL driver here offers %s; --renderer cpu needs none",
                       method == MOTE_GL_COMPUTE ? "OpenGL 4.3" : "OpenGL ES 3");
    if (h->gl) {
        h->gl->api.GenBuffers(READ_BUFFERS, h->buffers);
        return h;
    }
    mote_headless_close(h);
    return NULL;
}

void mote_headless_close(mote_headless *headless)
{
    if (!headless)
        return;
    if (headless->gl)
        headless->gl->api.DeleteBuffers(READ_BUFFERS, headless->buffers);
    mote_gl_destroy(headless->gl);
    drop_context(headless);
    mote_free(&headless->host, headless);
}

bool mote_headless_draw(mote_headless *headless, const mote_scene *scene, const mote_view *view,
                        mote_error *error)
{
    if (!mote_gl_render(headless->gl, scene, view, MOTE_GL_PICTURE, NULL, error))
        return false;
    headless->gl->api.Finish();
    return mote_gl_check(headless->gl, error);
}

bool mote_headless_start(mote_headless *headless, const mote_scene *scene, const mote_view *view,
                         mote_error *error)
{
    const mote_gl_api *api = &headless->gl->api;
    const size_t slot = headless->started++ % READ_BUFFERS, size = 4 * (size_t)view->width * view->height;
    if (!mote_gl_render(headless->gl, scene, view, MOTE_GL_PICTURE, NULL, error))
        return false;
    api->BindBuffer(GL_PIXEL_PACK_BUFFER, headless->buffers[slot]);
    if (headless->sizes[slot] != size)
        api->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(headless->sizes[slot] = size), NULL,
                        GL_STREAM_READ);
    api->BindFramebuffer(GL_READ_FRAMEBUFFER, headless->gl->gpu.picture.framebuffer);
    api->ReadPixels(0, 0, (GLsizei)view->width, (GLsizei)view->height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    api->Flush();
    return mote_gl_check(headless->gl, error);
}

const uint8_t *mote_headless_take(mote_headless *headless, mote_error *error)
{
    const mote_gl_api *api = &headless->gl->api;
    if (headless->mapped) {
        api->BindBuffer(GL_PIXEL_PACK_BUFFER, headless->buffers[(headless->taken - 1) % READ_BUFFERS]);
        api->UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    }
    const size_t slot = headless->taken++ % READ_BUFFERS;
    api->BindBuffer(GL_PIXEL_PACK_BUFFER, headless->buffers[slot]);
    const uint8_t *pixels =
        api->MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)headless->sizes[slot], GL_MAP_READ_BIT);
    headless->mapped = pixels;
    if (!mote_gl_check(headless->gl, error))
        return NULL;
    if (!pixels)
        mote_error_set(error, MOTE_ERROR_GRAPHICS, "the graphics driver did not return the frame");
    return pixels;
}
