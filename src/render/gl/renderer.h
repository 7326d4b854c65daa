/* The renderers on OpenGL, OpenGL ES and WebGL. */
#ifndef MOTE_RENDER_GL_RENDERER_H
#define MOTE_RENDER_GL_RENDERER_H

#include "render/gl/api.h"
#include "render/gpu/renderer.h"
#include <motefx/gl.h>

/* What the host found out about its context, beside the limits. */
typedef struct mote_gl_traits {
    bool is_es, blends_floats;
    float largest_point;
    /* Optional: a faster BufferSubData for the bound array buffer. False if it did nothing. */
    bool (*send_quickly)(const mote_gl *gl, size_t offset, const void *data, size_t size);
} mote_gl_traits;

/* Which further state a desktop context has, for a guest to keep. */
typedef struct mote_gl_desktop {
    bool is_compatible, blends_each_buffer, has_viewports, controls_clipping;
} mote_gl_desktop;

/* Where models are drawn, before each pixel's samples are made one. */
typedef struct mote_gl_samples {
    GLuint framebuffer, buffers[2];
    uint32_t width, height;
} mote_gl_samples;

struct mote_gl {
    mote_gpu gpu;
    mote_gl_api api;
    mote_gl_traits traits;
    mote_gl_desktop desktop;
    bool computes;
    bool reverses_depth; /* in the host's depth buffer, nearer is greater */
    GLuint uniforms, particles_layout, model_layout, empty_layout;
    mote_gl_samples samples;
};

static inline mote_gl *mote_gl_of(mote_gpu *gpu)
{
    return (mote_gl *)gpu;
}

/* device.c */
extern const mote_device mote_gl_device;

/* renderer.c. These leave the context's state changed, and expect it to be GL's default in whatever they
 * do not set: scissor, stencil, culling, blend equation, samplers and pixel unpacking. */
mote_gl *mote_gl_start(const mote_gpu *gpu, const mote_gl_api *api, const mote_gl_traits *traits,
                       mote_error *error);
/* With no `target`, into gl->gpu.picture. */
bool mote_gl_render(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                    const mote_gpu_target *target, mote_error *error);

/* programs.c */
uint32_t mote_gl_make_program(mote_gpu *gpu, const mote_variant *variant, mote_error *error);

/* triangles.c */
void mote_gl_begin_models(mote_gpu *gpu);
void mote_gl_end_models(mote_gpu *gpu);
void mote_gl_draw_triangles(mote_gpu *gpu, uint32_t vertices, uint32_t indices, uint32_t first,
                            uint32_t count);
void mote_gl_drop_samples(mote_gl *gl);

/* points/points.c */
extern const mote_gpu_method mote_points_method;
bool mote_points_draw_direct(mote_gpu_job *job, bool linear, const mote_gpu_target *target);
bool mote_points_draw_depth(mote_gpu_job *job, const mote_gpu_target *target);

/* native.c: turns any error that GL has noted into ours. */
bool mote_gl_check(const mote_gl *gl, mote_error *error);
/* Bytes; 0 where the driver does not say. */
uint64_t mote_gl_free_memory(const mote_gl *gl);

#endif
