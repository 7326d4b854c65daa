/* What the two OpenGL renderers share: programs, the particles' buffers, textures, and the passes from
 * sums to a picture. They differ only in how particles become sums, and in how a pass is run. */
#ifndef MOTE_RENDER_GL_RENDERER_H
#define MOTE_RENDER_GL_RENDERER_H

#include "frame/frame.h"
#include "render/gl/api.h"
#include <motefx/gl.h>

typedef struct mote_gl_texture {
    GLuint name, framebuffer;
    GLenum format;
    uint32_t width, height;
} mote_gl_texture;

/* What a shader variant is compiled for. Each is a #define of the same name, less the prefix. */
/* clang-format off */
#define MOTE_SHADER_FLAGS(X) \
    X(ROUND) X(IMAGE) X(DOT) X(NEAREST) X(UNHIDDEN) X(QUADS) X(DIRECT) X(LINEAR) X(ADDITIVE) X(PLAIN) \
    X(BLOOM) X(GATHER) X(HALVE) X(SPREAD) X(FINISH) X(PRESENT) X(WIDEN) X(COMPUTE) X(CACHED) X(LARGE) \
    X(SCATTERED) X(CLEAR) X(MATTER) X(CAST) X(GATHER_CELLS) X(FILTER_ACROSS) X(FILTER_DOWN) X(COMBINE) \
    X(BEADS) X(STREAK) X(FLAKE) X(MODEL) X(ERODES) X(PICTURE) X(BEHIND)

/* The samplers that shaders may declare. Each has a texture unit of its own. */
#define MOTE_SAMPLERS(X) X(first_image) X(second_image) X(map_image) X(model_depths) X(normal_image) X(finish_image) X(order_image)
/* clang-format on */

enum {
#define MOTE_SHADER_BIT(name) MOTE_SHADER_BIT_##name,
    MOTE_SHADER_FLAGS(MOTE_SHADER_BIT)
};
enum {
#define MOTE_UNIT(name) MOTE_UNIT_##name,
    MOTE_SAMPLERS(MOTE_UNIT) MOTE_UNIT_COUNT
};
typedef uint64_t mote_shader_flags;
#define MOTE_SHADER(name) ((mote_shader_flags)1 << MOTE_SHADER_BIT_##name)

typedef struct mote_gl_program {
    struct mote_gl_program *next;
    const mote_effect *effect; /* only while it is linked */
    uint64_t effect_key;
    mote_stage_set stages;
    mote_shader_flags flags;
    GLuint name;
} mote_gl_program;

/* A pose, a sprite or a model on the card. A pose's chunk holds its places, then details, then velocities. */
typedef struct mote_gl_upload {
    struct mote_gl_upload *next;
    uint64_t content;
    bool wanted;
    const void *scene; /* the last to want it, which may be gone; NULL for a list of casters */
    uint32_t last_drawn;
    mote_gl_texture sprite;
    uint32_t chunk_count, map_count;
    GLuint chunks[]; /* for a model: its vertices, its indices, and then its maps' textures */
} mote_gl_upload;

/* Where a pass or a draw goes: one of our textures, or with none the host's framebuffer. */
typedef struct mote_gl_target {
    const mote_gl_texture *texture;
    GLuint framebuffer;
    int x, y;
} mote_gl_target;

/* One frame being drawn. */
typedef struct mote_gl_job {
    mote_gl *gl;
    const mote_frame *frame;
    const struct mote_gl_backend *backend;
    Pass pass;
    mote_error *error;
} mote_gl_job;

typedef struct mote_gl_backend {
    bool (*can_draw)(const mote_gl *gl, const mote_frame *frame); /* optional; otherwise `points` does */
    bool (*cast)(mote_gl_job *job);                               /* marks the cells for gl->texels */
    bool (*sum)(mote_gl_job *job);                                /* and says where in job->pass.sums */
    bool (*run_pass)(mote_gl_job *job, mote_shader_flags flags, const mote_gl_target *target);
} mote_gl_backend;

extern const mote_gl_backend mote_points_backend, mote_compute_backend;

/* What the host found out about its context. */
typedef struct mote_gl_traits {
    bool is_es, blends_floats;
    float largest_point;
    uint32_t largest_texture;
    size_t chunk_size; /* particles in one buffer: a multiple of 65,536 */
    uint64_t largest_block;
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

enum { MOTE_COMPUTE_BUFFERS = 6 };

struct mote_gl {
    mote_host host;
    mote_gl_api api;
    mote_gl_traits traits;
    mote_gl_desktop desktop;
    bool reverses_depth; /* in the host's depth buffer, nearer is greater */
    const mote_gl_backend *backend;
    mote_gl_program *programs;
    mote_gl_upload *uploads;
    const void *scene; /* the last drawn */
    GLuint uniforms, particles_layout, model_layout, empty_layout;
    mote_gl_samples samples;
    mote_gl_texture model_light, model_depths;
    mote_gl_texture cells, widened, texels; /* of the maps */
    mote_gl_texture sums, nearest, light, picture, halved[MOTE_BLOOM_LEVELS], spread[MOTE_BLOOM_LEVELS];
    GLuint buffers[MOTE_COMPUTE_BUFFERS];
    uint64_t buffer_sizes[MOTE_COMPUTE_BUFFERS];
    uint32_t frames_drawn;
};

/* renderer.c. These leave the context's state changed, and expect it to be GL's default in whatever they
 * do not set: scissor, stencil, culling, blend equation, samplers and pixel unpacking. */
mote_gl *mote_gl_start(const mote_host *host, const mote_gl_api *api, const mote_gl_traits *traits,
                       const mote_gl_backend *backend, mote_error *error);
/* With no `target`, into gl->picture: top row first, with straight alpha. */
bool mote_gl_render(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                    const mote_gl_target *target, mote_error *error);

/* textures.c: makes or remakes the texture, and a framebuffer for it, unless it already is as asked. */
bool mote_gl_fit_texture(mote_gl *gl, mote_gl_texture *texture, GLenum format, uint32_t width,
                         uint32_t height, mote_error *error);
void mote_gl_drop_texture(mote_gl *gl, mote_gl_texture *texture);
void mote_gl_bind_texture(const mote_gl *gl, GLuint unit, GLuint texture);

/* programs.c: compiles the variant on first use, and makes it current. `own` is the text after the shared
 * text, for every shader of the program. With no effect it is a pass, or with MODEL draws triangles. */
const mote_gl_program *mote_gl_use(mote_gl *gl, const mote_effect *effect, mote_stage_set stages,
                                   mote_shader_flags flags, const char *own, mote_error *error);

/* uploads.c */
bool mote_gl_upload_scene(mote_gl *gl, const mote_scene *scene, mote_error *error);
void mote_gl_drop_uploads(mote_gl *gl, bool wanted_too);
const mote_gl_upload *mote_gl_uploaded(const mote_gl *gl, uint64_t content);
/* Binds the indices of a draw's first casters, as the elements of the vertex array in use. */
bool mote_gl_bind_casters(mote_gl *gl, const mote_draw *draw, size_t count, mote_error *error);
void mote_gl_set_uniforms(const mote_gl *gl, const void *block, size_t size);
void mote_gl_set_run(const mote_gl *gl, mote_draw *draw, const Run *run);
/* Returns the flags for the draw's mark. */
mote_shader_flags mote_gl_bind_sprite(const mote_gl *gl, const mote_draw *draw);

static inline mote_shader_flags mote_gl_resolve_flag(const mote_frame *frame)
{
    return frame->resolve == AS_MATTER  ? MOTE_SHADER(MATTER)
           : frame->resolve == AS_ADDED ? MOTE_SHADER(ADDITIVE)
                                        : 0;
}

static inline size_t mote_gl_chunk_count(const mote_gl *gl, const mote_pose *pose, size_t first)
{
    return MOTE_MIN(pose->count - first, gl->traits.chunk_size);
}

/* models.c: into the target in use, with the depth test as it is. */
bool mote_gl_draw_models(const mote_gl_job *job, mote_shader_flags flags);
/* Into gl->model_light and gl->model_depths. */
bool mote_gl_make_model_images(const mote_gl_job *job);
void mote_gl_drop_samples(mote_gl *gl);

/* points.c */
bool mote_points_draw_direct(mote_gl_job *job, bool linear, const mote_gl_target *target);
bool mote_points_draw_depth(mote_gl_job *job, const mote_gl_target *target);

/* native.c: turns any error that GL has noted into ours. */
bool mote_gl_check(const mote_gl *gl, mote_error *error);
/* Bytes; 0 where the driver does not say. */
uint64_t mote_gl_free_memory(const mote_gl *gl);

#endif
