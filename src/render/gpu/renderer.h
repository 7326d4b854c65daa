/* What the `points` and `compute` renderers share: programs, the particles' buffers, textures, and the passes
 * from sums to a picture. They differ only in how particles become sums, and in how a pass is run. */
#ifndef MOTE_RENDER_GPU_RENDERER_H
#define MOTE_RENDER_GPU_RENDERER_H

#include "render/gpu/device.h"

/* A pose, an image or a model on the card. A pose's chunk holds its places, then details, then velocities. */
typedef struct mote_gpu_upload {
    struct mote_gpu_upload *next;
    uint64_t content;
    bool wanted;
    const void *scene; /* the last to want it, which may be gone; NULL for a list of casters */
    uint32_t last_drawn;
    uint32_t revision;    /* of what changes: a film's frame, or a live ride's count of poses */
    int64_t latest_frame; /* of such a ride */
    uint32_t chunk_count, texture_count;
    uint32_t *chunks; /* for a model: its vertices, and its indices */
    mote_gpu_texture textures[];
} mote_gpu_upload;

/* Where a pass or a draw goes: a texture, or with none a GL host's framebuffer. */
typedef struct mote_gpu_target {
    const mote_gpu_texture *texture;
    uint32_t framebuffer;
    int x, y;
} mote_gpu_target;

/* One frame being drawn. */
typedef struct mote_gpu_job {
    mote_gpu *gpu;
    const mote_frame *frame;
    const struct mote_gpu_method *method;
    mote_shader_flags flags; /* DIRECT and its like, where `compute` draws among a host's geometry */
    Pass pass;
    mote_error *error;
} mote_gpu_job;

typedef struct mote_gpu_method {
    bool (*cast)(mote_gpu_job *job); /* marks the cells for gpu->texels */
    bool (*sum)(mote_gpu_job *job);  /* and says where in job->pass.sums */
    bool (*run_pass)(mote_gpu_job *job, mote_shader_flags flags, const mote_gpu_target *target);
} mote_gpu_method;

/* compute/compute.c */
extern const mote_gpu_method mote_compute_method;
/* Whether the frame's sums fit in one buffer. */
bool mote_compute_can_draw(const mote_gpu *gpu, const mote_frame *frame);
/* Finds the nearest solid particles, or for a shadow map the nearest of all, as depths for a host. */
bool mote_compute_find_host_depths(mote_gpu_job *job, bool is_shadow);

enum { MOTE_COMPUTE_BUFFERS = 6 };

/* Its maker sets the first four members, and zeroes the rest. */
struct mote_gpu {
    mote_host host;
    const mote_device *device;
    mote_gpu_limits limits;
    const char *bundles; /* of text in the device's language, in order, each ended by a zero */

    struct mote_gpu_program *programs;
    mote_gpu_upload *uploads;
    const void *scene; /* the last drawn */
    mote_gpu_texture model_light, model_depths;
    mote_gpu_texture cells, widened, texels; /* of the maps */
    mote_gpu_texture sums, nearest, light, picture, halved[MOTE_BLOOM_LEVELS], spread[MOTE_BLOOM_LEVELS];
    uint32_t buffers[MOTE_COMPUTE_BUFFERS];
    uint64_t buffer_sizes[MOTE_COMPUTE_BUFFERS];
    double time; /* of the frame being drawn */
    uint32_t frames_drawn;
};

/* renderer.c */
void mote_gpu_release(mote_gpu *gpu);
/* Plans the frame, and uploads what the card lacks. */
bool mote_gpu_begin_frame(mote_gpu *gpu, const mote_scene *scene, const mote_view *view, mote_frame *out,
                          mote_error *error);
mote_gpu_job mote_gpu_job_for(mote_gpu *gpu, const mote_frame *frame, const mote_gpu_method *method,
                              mote_error *error);
/* Does nothing for a frame that has none. */
bool mote_gpu_make_maps(mote_gpu_job *job);
/* Premultiplied into `target`; or with none into gpu->picture, top row first and with straight alpha. */
bool mote_gpu_make_picture(mote_gpu_job *job, const mote_gpu_target *target);

/* textures.c */
/* `texture` says what is wanted, and gets its name. */
bool mote_gpu_make_texture(mote_gpu *gpu, mote_gpu_texture *texture, mote_error *error);
/* Makes or remakes one to draw into, unless it already is as asked. */
bool mote_gpu_fit_texture(mote_gpu *gpu, mote_gpu_texture *texture, mote_texel_format format, uint32_t width,
                          uint32_t height, mote_error *error);
void mote_gpu_drop_texture(mote_gpu *gpu, mote_gpu_texture *texture);
/* NULL unbinds. */
void mote_gpu_bind_texture(mote_gpu *gpu, uint32_t unit, const mote_gpu_texture *texture);

/* variants.c: compiles it on first use, and makes it current. */
bool mote_gpu_use(mote_gpu *gpu, const mote_variant *variant, mote_error *error);
void mote_gpu_drop_programs(mote_gpu *gpu);

/* uploads.c */
bool mote_gpu_upload_scene(mote_gpu *gpu, const mote_scene *scene, mote_error *error);
void mote_gpu_drop_uploads(mote_gpu *gpu, bool wanted_too);
const mote_gpu_upload *mote_gpu_uploaded(const mote_gpu *gpu, uint64_t content);
/* The buffer with the indices of a draw's first casters; 0 after a failure. */
uint32_t mote_gpu_casters(mote_gpu *gpu, const mote_draw *draw, size_t count, mote_error *error);
void mote_gpu_set_run(mote_gpu *gpu, mote_draw *draw, const Run *run);
/* Returns the flags for the draw's mark. */
mote_shader_flags mote_gpu_bind_sprite(mote_gpu *gpu, const mote_draw *draw);

static inline mote_shader_flags mote_gpu_resolve_flag(const mote_frame *frame)
{
    return frame->resolve == AS_MATTER  ? MOTE_SHADER(MATTER)
           : frame->resolve == AS_ADDED ? MOTE_SHADER(ADDITIVE)
                                        : 0;
}

static inline size_t mote_gpu_chunk_count(const mote_gpu *gpu, const mote_pose *pose, size_t first)
{
    return MOTE_MIN(pose->count - first, gpu->limits.chunk_size);
}

/* models.c: into the target in use, with the depth test as it is. */
bool mote_gpu_draw_models(const mote_gpu_job *job, mote_shader_flags flags);
/* Into gpu->model_light and gpu->model_depths. */
bool mote_gpu_make_model_images(const mote_gpu_job *job);

/* rides.c */
/* Of `count` items of 16 bytes. */
bool mote_gpu_make_list(mote_gpu *gpu, mote_gpu_texture *texture, const void *texels, size_t count,
                        mote_error *error);
/* Each brings an upload up to date. */
void mote_gpu_follow_ride(mote_gpu *gpu, const mote_ride *ride);
void mote_gpu_follow_film(mote_gpu *gpu, const mote_film *film);
/* And their films. */
void mote_gpu_bind_rides(mote_gpu *gpu, const mote_draw *draw);

#endif
