/* Preloaded, this makes a software driver pass for an integrated GPU: it has 90 MB of dedicated memory
 * free, and storage blocks of 1 MiB. */
#define _GNU_SOURCE
#include <EGL/egl.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

enum { FREE_MEMORY_NVX = 0x9049 };

typedef __eglMustCastToProperFunctionPointerType any_function;

static any_function real(const char *name)
{
    PFNEGLGETPROCADDRESSPROC find;
    const void *symbol = dlsym(RTLD_NEXT, "eglGetProcAddress");
    memcpy(&find, &symbol, sizeof find);
    return find(name);
}

static const GLubyte *get_string(GLenum name)
{
    return name == GL_RENDERER ? (const GLubyte *)"Integrated"
                               : ((PFNGLGETSTRINGPROC)real("glGetString"))(name);
}

static const GLubyte *get_extension(GLenum name, GLuint index)
{
    return index ? ((PFNGLGETSTRINGIPROC)real("glGetStringi"))(name, index)
                 : (const GLubyte *)"GL_NVX_gpu_memory_info";
}

static void get_integer(GLenum name, GLint *out)
{
    if (name == FREE_MEMORY_NVX)
        *out = 90000;
    else
        ((PFNGLGETINTEGERVPROC)real("glGetIntegerv"))(name, out);
}

static void get_integer64(GLenum name, GLint64 *out)
{
    if (name == GL_MAX_SHADER_STORAGE_BLOCK_SIZE)
        *out = 1 << 20;
    else
        ((PFNGLGETINTEGER64VPROC)real("glGetInteger64v"))(name, out);
}

any_function eglGetProcAddress(const char *name)
{
    return !strcmp(name, "glGetString")       ? (any_function)get_string
           : !strcmp(name, "glGetStringi")    ? (any_function)get_extension
           : !strcmp(name, "glGetIntegerv")   ? (any_function)get_integer
           : !strcmp(name, "glGetInteger64v") ? (any_function)get_integer64
                                              : real(name);
}

int access(const char *path, int mode)
{
    return strcmp(path, "/dev/dri") == 0 ? 0 : eaccess(path, mode);
}
