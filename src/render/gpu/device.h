/* What the renderers need of OpenGL or WebGPU. Objects are known by numbers, and 0 is none. Bindings stay
 * until they are changed, as in GL. */
#ifndef MOTE_RENDER_GPU_DEVICE_H
#define MOTE_RENDER_GPU_DEVICE_H

#include "frame/frame.h"
#include "shader_names.h"

typedef struct mote_gpu mote_gpu;

typedef enum mote_buffer_kind {
    MOTE_BUFFER_DATA,    /* particles or vertices */
    MOTE_BUFFER_INDICES, /* 32 bits each */
    MOTE_BUFFER_SUMS     /* for kernels to change; it starts as zeros */
} mote_buffer_kind;

/* The first two can be filtered. Texels of either kind of float are given as 32-bit floats. */
typedef enum mote_texel_format {
    MOTE_RGBA8,
    MOTE_RGBA16F,
    MOTE_RGBA32F,
    MOTE_RGBA32UI,
    MOTE_DEPTH32F
} mote_texel_format;

typedef struct mote_gpu_texture {
    uint32_t name;
    mote_texel_format format;
    uint32_t width, height;
    uint32_t level_count; /* to be written; 0 for a texture that is drawn into */
    mote_wrap wrap_u, wrap_v;
    uint32_t framebuffer; /* GL's, for one that is drawn into */
} mote_gpu_texture;

/* What a shader variant is compiled for. Each is a constant of the same name, 0 or 1. */
/* clang-format off */
#define MOTE_SHADER_FLAGS(X) \
    X(ROUND) X(IMAGE) X(DOT) X(NEAREST) X(UNHIDDEN) X(QUADS) X(DIRECT) X(LINEAR) X(ADDITIVE) X(PLAIN) \
    X(BLOOM) X(GATHER) X(HALVE) X(SPREAD) X(FINISH) X(PRESENT) X(CRAMPED) X(LARGE) \
    X(SCATTERED) X(MATTER) X(GATHER_CELLS) X(FILTER_ACROSS) X(FILTER_DOWN) X(COMBINE) \
    X(BEADS) X(STREAK) X(FLAKE) X(ERODES) X(PICTURE) X(BEHIND) X(RIDES) X(REVERSED) X(HOST_DEPTH)
/* clang-format on */

enum {
#define MOTE_SHADER_BIT(name) MOTE_SHADER_BIT_##name,
    MOTE_SHADER_FLAGS(MOTE_SHADER_BIT)
};
typedef uint64_t mote_shader_flags;
#define MOTE_SHADER(name) ((mote_shader_flags)1 << MOTE_SHADER_BIT_##name)

enum {
#define MOTE_UNIT(name) MOTE_UNIT_##name,
    MOTE_SAMPLERS(MOTE_UNIT) MOTE_UNIT_COUNT
};

typedef enum mote_shader_kind {
    MOTE_COMPUTE_SHADER,
    MOTE_VERTEX_SHADER,
    MOTE_FRAGMENT_SHADER
} mote_shader_kind;

/* A program: bundles of text from cmake/shaders.cmake, after those that all share. */
typedef struct mote_variant {
    mote_bundle common, main;
    mote_bundle fragment;      /* with one, `main` is a vertex shader; otherwise a compute shader */
    const mote_effect *effect; /* for moving particles */
    mote_stage_set stages;
    mote_shader_flags flags;
} mote_variant;

enum { MOTE_SHADER_PARTS = 9 };

/* One shader's text is its parts, one after another. */
typedef struct mote_shader_text {
    const char *parts[MOTE_SHADER_PARTS];
    char head[1536], run_stages[1536];
} mote_shader_text;

typedef struct mote_device {
    bool speaks_wgsl;
    /* `data` may be NULL. */
    uint32_t (*make_buffer)(mote_gpu *gpu, mote_buffer_kind kind, size_t size, const void *data);
    void (*write_buffer)(mote_gpu *gpu, uint32_t buffer, size_t offset, size_t size, const void *data);
    void (*drop_buffer)(mote_gpu *gpu, uint32_t buffer);

    /* Gives it a name, even if it then fails. */
    bool (*make_texture)(mote_gpu *gpu, mote_gpu_texture *texture, mote_error *error);
    void (*write_texture)(mote_gpu *gpu, const mote_gpu_texture *texture, uint32_t level, const void *texels);
    /* Of an RGBA32UI texture that has been written whole. */
    void (*write_rows)(mote_gpu *gpu, const mote_gpu_texture *texture, uint32_t first, uint32_t count,
                       const void *texels);
    void (*drop_texture)(mote_gpu *gpu, const mote_gpu_texture *texture);
    void (*bind_texture)(mote_gpu *gpu, uint32_t unit, uint32_t texture);

    uint32_t (*make_program)(mote_gpu *gpu, const mote_variant *variant, mote_error *error);
    void (*use_program)(mote_gpu *gpu, uint32_t program);
    void (*drop_program)(mote_gpu *gpu, uint32_t program);
    void (*set_uniforms)(mote_gpu *gpu, const void *block, size_t size);

    /* Between these two, triangles are drawn with four samples a pixel, for gpu->model_light and
     * gpu->model_depths. */
    void (*begin_models)(mote_gpu *gpu);
    void (*end_models)(mote_gpu *gpu);
    void (*draw_triangles)(mote_gpu *gpu, uint32_t vertices, uint32_t indices, uint32_t first,
                           uint32_t count);

    /* Only for the compute renderer. A dispatch may not see what earlier ones wrote, until a barrier. */
    void (*bind_buffer)(mote_gpu *gpu, uint32_t binding, uint32_t buffer);
    void (*bind_result)(mote_gpu *gpu, const mote_gpu_texture *texture);
    void (*dispatch)(mote_gpu *gpu, uint32_t across, uint32_t down);
    void (*barrier)(mote_gpu *gpu);
} mote_device;

typedef struct mote_gpu_limits {
    uint32_t largest_texture;
    size_t chunk_size;      /* particles in one buffer: a multiple of 65,536 */
    uint64_t largest_block; /* bytes that a kernel can reach in one buffer */
    bool is_cramped;        /* a workgroup may share only 16 kB, and not 32 */
} mote_gpu_limits;

/* At most 16 bytes a particle, and few enough workgroups for any driver. */
static inline size_t mote_chunk_size_for(uint64_t largest_block)
{
    return (size_t)(MOTE_MIN(largest_block / 16, (uint64_t)127 << 20) >> 16 << 16);
}

/* variants.c, for make_program. */
void mote_gpu_write_shader(const mote_gpu *gpu, const mote_variant *variant, mote_shader_kind kind,
                           const char *first_lines, mote_shader_text *out);

#endif
