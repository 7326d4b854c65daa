/* A host program's OpenGL context, with a framebuffer of colour and depth. */
#ifndef MOTE_TESTS_LIBRARY_CONTEXT_H
#define MOTE_TESTS_LIBRARY_CONTEXT_H

#include "support/testing.h"
#include <motefx/gl.h>
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#define GL(name) ((__typeof__(&gl##name))eglGetProcAddress("gl" #name))

enum { SIDE = 128 };

typedef enum profile { CORE, COMPATIBLE, ES } profile;

typedef struct context {
    profile profile;
    mote_gl_method method;
    EGLDisplay display;
    EGLContext handle;
    GLuint framebuffer;
    mote_gl *gl;
} context;

static inline void attach_storage(GLenum attachment, GLenum format)
{
    GLuint name;
    GL(GenRenderbuffers)(1, &name);
    GL(BindRenderbuffer)(GL_RENDERBUFFER, name);
    GL(RenderbufferStorage)(GL_RENDERBUFFER, format, SIDE, SIDE);
    GL(FramebufferRenderbuffer)(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
}

/* As SDL 2 declares it. */
static inline void *address_of(const char *name)
{
    return (void *)eglGetProcAddress(name);
}

static inline void open_context(context *c)
{
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint mask = c->profile == CORE ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                           : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                              4,
                              EGL_CONTEXT_MINOR_VERSION,
                              5,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              mask,
                              EGL_NONE};
    c->display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    assert_true(eglInitialize(c->display, NULL, NULL));
    assert_true(eglBindAPI(c->profile == ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    c->handle =
        eglCreateContext(c->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, c->profile == ES ? es : desktop);
    assert_true(c->handle && eglMakeCurrent(c->display, EGL_NO_SURFACE, EGL_NO_SURFACE, c->handle));
    GL(GenFramebuffers)(1, &c->framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, c->framebuffer);
    attach_storage(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach_storage(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    GL(Viewport)(0, 0, SIDE, SIDE);
    mote_error error;
    mote_gl_desc desc = mote_gl_desc_defaults();
    desc.method = c->method;
    if (c->profile == COMPATIBLE)
        desc.get_address = address_of;
    else
        desc.get_function = eglGetProcAddress;
    assert_ok(c->gl = mote_gl_create(NULL, &desc, &error), error);
}

static inline void close_context(context *c)
{
    mote_gl_destroy(c->gl);
    assert_int_equal(GL(GetError)(), GL_NO_ERROR);
    eglMakeCurrent(c->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(c->display, c->handle);
}

/* Bottom row first. */
typedef struct picture {
    uint8_t rgba[SIDE][SIDE][4];
} picture;

static inline void read_picture(const context *c, picture *out)
{
    GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, c->framebuffer);
    GL(ReadPixels)(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, out->rgba);
    assert_int_equal(GL(GetError)(), GL_NO_ERROR);
}

#endif
