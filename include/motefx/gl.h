/* Draws with the caller's OpenGL context: OpenGL 3.3 or OpenGL ES 3.0 and later. Optional; it links to
 * no GL library. Every call needs that context current, and leaves its state as it was found. */
#ifndef MOTEFX_GL_H
#define MOTEFX_GL_H

#include "scene.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_gl mote_gl;

typedef enum mote_gl_method {
    MOTE_GL_AUTO,   /* compute where the context has it */
    MOTE_GL_POINTS, /* the vertex shader moves each particle */
    MOTE_GL_COMPUTE /* compute shaders; needs OpenGL 4.3 */
} mote_gl_method;

typedef void mote_gl_function(void);

typedef struct mote_gl_desc {
    mote_gl_function *(*get_function)(const char *name); /* glfwGetProcAddress, eglGetProcAddress, ... */
    mote_gl_method method;
    void *(*get_address)(const char *name); /* or instead: SDL 2's SDL_GL_GetProcAddress, ... */
    MOTE_RESERVED(4);
} mote_gl_desc;

MOTE_API mote_gl_desc mote_gl_desc_defaults(void);

/* The host is copied. NULL means mote_host_defaults(). */
MOTE_API mote_gl *mote_gl_create(const mote_host *host, const mote_gl_desc *desc, mote_error *error);
MOTE_API void mote_gl_destroy(mote_gl *gl);

typedef enum mote_gl_layer {
    /* The finished picture, with its background and bloom, over what is there. */
    MOTE_GL_PICTURE,
    /* The particles alone, hidden by whatever is nearer in the depth buffer. Needs the view's
     * clip_from_scene. There is no bloom, grain or background, and only a solid look writes depth. */
    MOTE_GL_PARTICLES,
    /* The same in linear light, for a target that the caller tone-maps or encodes later. */
    MOTE_GL_PARTICLES_LINEAR,
    /* Only the particles' depth, for the caller's shadow map. clip_from_scene is then the light's. */
    MOTE_GL_DEPTH
} mote_gl_layer;

/* Draws into the bound framebuffer, from the corner of the current viewport, in encoded sRGB unless the
 * layer is linear. Uploads a scene's particles on first sight, and after that only uniforms. Scenes may take
 * turns; one that misses 256 draws in a row is taken off the card. */
MOTE_API bool mote_gl_draw(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                           mote_error *error);

#ifdef __cplusplus
}
#endif
#endif
