/* The compute renderer, on the device of web/src/webgpu.ts. */
#include "glue.h"
#include "render/gpu/renderer.h"
#include <motefx/gl.h>

/* Most of the page's calls are the device's own, and ignore their first argument. */
uint32_t IMPORT(gpu_make_buffer)(mote_gpu *gpu, mote_buffer_kind kind, size_t size, const void *data);
void IMPORT(gpu_write_buffer)(mote_gpu *gpu, uint32_t buffer, size_t offset, size_t size, const void *data);
void IMPORT(gpu_drop)(mote_gpu *gpu, uint32_t name);
void IMPORT(gpu_bind_texture)(mote_gpu *gpu, uint32_t unit, uint32_t texture);
void IMPORT(gpu_bind_buffer)(mote_gpu *gpu, uint32_t binding, uint32_t buffer);
void IMPORT(gpu_use)(mote_gpu *gpu, uint32_t program);
void IMPORT(gpu_uniforms)(mote_gpu *gpu, const void *block, size_t size);
void IMPORT(gpu_dispatch)(mote_gpu *gpu, uint32_t across, uint32_t down);
/* With no buffers, the shader makes the vertices. */
void IMPORT(gpu_draw)(mote_gpu *gpu, uint32_t vertices, uint32_t indices, uint32_t first, uint32_t count);

uint32_t IMPORT(gpu_make_texture)(mote_texel_format format, uint32_t width, uint32_t height,
                                  uint32_t level_count, mote_wrap wrap_u, mote_wrap wrap_v);
void IMPORT(gpu_write_texture)(uint32_t texture, uint32_t level, const void *texels);
void IMPORT(gpu_write_rows)(uint32_t texture, uint32_t first, uint32_t count, const void *texels);
void IMPORT(gpu_bind_result)(uint32_t texture);
uint32_t IMPORT(gpu_make_program)(const char *const *first, const char *const *fragment, uint32_t part_count,
                                  uint32_t vertex_size);
/* Triangles go to four samples a pixel of `light`; or with 0, to the host's color, its depth or both. */
void IMPORT(gpu_aim)(uint32_t light, bool has_color, bool has_depth);
/* From where triangles last went. */
void IMPORT(gpu_copy_depths)(uint32_t texture);

/* The name that the page keeps for its canvas. */
enum { CANVAS = 1 };

static mote_gpu page_gpu;

static bool make_texture(mote_gpu *gpu, mote_gpu_texture *texture, mote_error *error)
{
    (void)gpu, (void)error;
    texture->name = page_gpu_make_texture(texture->format, texture->width, texture->height,
                                          texture->level_count, texture->wrap_u, texture->wrap_v);
    return true;
}

static void write_texture(mote_gpu *gpu, const mote_gpu_texture *texture, uint32_t level, const void *texels)
{
    (void)gpu;
    page_gpu_write_texture(texture->name, level, texels);
}

static void write_rows(mote_gpu *gpu, const mote_gpu_texture *texture, uint32_t first, uint32_t count,
                       const void *texels)
{
    (void)gpu;
    page_gpu_write_rows(texture->name, first, count, texels);
}

static void drop_texture(mote_gpu *gpu, const mote_gpu_texture *texture)
{
    page_gpu_drop(gpu, texture->name);
}

static void bind_result(mote_gpu *gpu, const mote_gpu_texture *texture)
{
    (void)gpu;
    page_gpu_bind_result(texture->name);
}

static uint32_t make_program(mote_gpu *gpu, const mote_variant *variant, mote_error *error)
{
    (void)error;
    mote_shader_text first, fragment;
    mote_gpu_write_shader(gpu, variant, variant->fragment ? MOTE_VERTEX_SHADER : MOTE_COMPUTE_SHADER, "",
                          &first);
    mote_gpu_write_shader(gpu, variant, MOTE_FRAGMENT_SHADER, "", &fragment);
    return page_gpu_make_program(first.parts, variant->fragment ? fragment.parts : NULL, MOTE_SHADER_PARTS,
                                 sizeof(mote_model_vertex));
}

static void begin_models(mote_gpu *gpu)
{
    page_gpu_aim(gpu->model_light.name, true, true);
}

static void end_models(mote_gpu *gpu)
{
    page_gpu_copy_depths(gpu->model_depths.name);
}

/* WebGPU puts one between any two dispatches. */
static void barrier(mote_gpu *gpu)
{
    (void)gpu;
}

static const mote_device device = {
    .speaks_wgsl = true,
    .make_buffer = page_gpu_make_buffer,
    .write_buffer = page_gpu_write_buffer,
    .drop_buffer = page_gpu_drop,
    .make_texture = make_texture,
    .write_texture = write_texture,
    .write_rows = write_rows,
    .drop_texture = drop_texture,
    .bind_texture = page_gpu_bind_texture,
    .make_program = make_program,
    .use_program = page_gpu_use,
    .drop_program = page_gpu_drop,
    .set_uniforms = page_gpu_uniforms,
    .begin_models = begin_models,
    .end_models = end_models,
    .draw_triangles = page_gpu_draw,
    .bind_buffer = page_gpu_bind_buffer,
    .bind_result = bind_result,
    .dispatch = page_gpu_dispatch,
    .barrier = barrier,
};

void EXPORT(stop_webgpu)(void)
{
    mote_gpu_release(&page_gpu);
    mote_free(&web.host, (char *)page_gpu.bundles);
    page_gpu = (mote_gpu){0};
}

/* Keeps `bundles`. */
void EXPORT(start_webgpu)(const char *bundles, uint32_t largest_texture, uint32_t largest_block,
                          uint32_t shared_size)
{
    web_stop_webgpu();
    page_gpu = (mote_gpu){.host = web.host,
                          .device = &device,
                          .limits = {.largest_texture = largest_texture,
                                     .chunk_size = mote_chunk_size_for(largest_block),
                                     .largest_block = largest_block,
                                     .is_cramped = shared_size < 32768},
                          .bundles = bundles};
}

static bool cover_host(mote_gpu_job *job, mote_bundle fragment)
{
    const mote_variant variant = {.main = MOTE_BUNDLE_HOST_VERTEX, .fragment = fragment, .flags = job->flags};
    if (!mote_gpu_use(job->gpu, &variant, job->error))
        return false;
    page_gpu_aim(0, fragment == MOTE_BUNDLE_HOST_COLOR, fragment == MOTE_BUNDLE_HOST_DEPTH);
    page_gpu_uniforms(job->gpu, &job->pass, sizeof job->pass);
    page_gpu_draw(job->gpu, 0, 0, 0, 1);
    return true;
}

static bool give_depths(mote_gpu_job *job, bool is_shadow)
{
    return mote_compute_find_host_depths(job, is_shadow) && cover_host(job, MOTE_BUNDLE_HOST_DEPTH);
}

/* Models go straight into the host's target. Each deposit is then tested against the depths that are there.
 */
static bool draw_as_guest(mote_gpu_job *job)
{
    mote_gpu *gpu = job->gpu;
    const mote_view *view = job->frame->view;
    if (!mote_gpu_fit_texture(gpu, &gpu->model_depths, MOTE_DEPTH32F, view->width, view->height,
                              job->error) ||
        !mote_gpu_fit_texture(gpu, &gpu->picture, MOTE_RGBA8, view->width, view->height, job->error))
        return false;
    page_gpu_aim(0, true, true);
    if (job->frame->has_models && !mote_gpu_draw_models(job, job->flags))
        return false;
    end_models(gpu);
    mote_gpu_bind_texture(gpu, MOTE_UNIT_model_depths, &gpu->model_depths);
    if (!mote_gpu_make_picture(job, &(mote_gpu_target){.texture = &gpu->picture}))
        return false;
    mote_gpu_bind_texture(gpu, MOTE_UNIT_first_image, &gpu->picture);
    return cover_host(job, MOTE_BUNDLE_HOST_COLOR) && (!job->frame->has_solids || give_depths(job, false));
}

bool EXPORT(draw_webgpu)(mote_gl_layer layer, bool reverses_depth)
{
    mote_frame frame;
    if (!mote_gpu_begin_frame(&page_gpu, web.scene, &web.view, &frame, &web.error))
        return false;
    if (layer != MOTE_GL_PICTURE) {
        frame.finish = (Finish){.exposure = frame.finish.exposure};
        frame.bloom.blooms = false;
    }
    mote_gpu_job job = mote_gpu_job_for(&page_gpu, &frame, &mote_compute_method, &web.error);
    if (layer == MOTE_GL_PICTURE) {
        const mote_gpu_texture canvas = {.name = CANVAS, .width = web.view.width, .height = web.view.height};
        return mote_gpu_make_maps(&job) &&
               mote_gpu_make_picture(&job, &(mote_gpu_target){.texture = &canvas});
    }
    job.flags = MOTE_SHADER(DIRECT) | (reverses_depth ? MOTE_SHADER(REVERSED) : 0) |
                (layer == MOTE_GL_PARTICLES_LINEAR ? MOTE_SHADER(LINEAR) : 0);
    return layer == MOTE_GL_DEPTH ? give_depths(&job, true) : mote_gpu_make_maps(&job) && draw_as_guest(&job);
}
