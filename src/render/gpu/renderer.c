/* A frame, pass by pass. */
#include "render/gpu/renderer.h"

#include "base/error.h"

#include "render/shared/resolve.glsl.h"

void mote_gpu_release(mote_gpu *gpu)
{
    mote_gpu_drop_uploads(gpu, true);
    mote_gpu_drop_programs(gpu);
    for (int level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        mote_gpu_drop_texture(gpu, &gpu->halved[level]);
        mote_gpu_drop_texture(gpu, &gpu->spread[level]);
    }
    mote_gpu_texture *const textures[] = {&gpu->sums,         &gpu->nearest, &gpu->light,   &gpu->picture,
                                          &gpu->cells,        &gpu->texels,  &gpu->widened, &gpu->model_light,
                                          &gpu->model_depths, NULL};
    for (size_t i = 0; textures[i]; i++)
        mote_gpu_drop_texture(gpu, textures[i]);
    for (int i = 0; i < MOTE_COMPUTE_BUFFERS; i++)
        if (gpu->buffers[i])
            gpu->device->drop_buffer(gpu, gpu->buffers[i]);
}

static bool run(mote_gpu_job *job, mote_shader_flags flags, const mote_gpu_texture *first,
                const mote_gpu_texture *second, const mote_gpu_target *target)
{
    mote_gpu_bind_texture(job->gpu, MOTE_UNIT_second_image, second);
    mote_gpu_bind_texture(job->gpu, MOTE_UNIT_first_image, first);
    return job->method->run_pass(job, flags, target);
}

static bool run_into(mote_gpu_job *job, mote_shader_flags flags, const mote_gpu_texture *first,
                     const mote_gpu_texture *second, const mote_gpu_texture *into)
{
    return run(job, flags, first, second, &(mote_gpu_target){.texture = into});
}

/* The view's map changes size as the camera moves, so the textures have room to spare. */
static uint32_t with_room(uint32_t needed, uint32_t present)
{
    return needed <= present && needed + 96 > present ? present : (needed + 63) / 32 * 32;
}

bool mote_gpu_make_maps(mote_gpu_job *job)
{
    mote_gpu *gpu = job->gpu;
    if (job->frame->resolve != AS_MATTER)
        return true;
    const uint32_t width = with_room(mote_maps_width(&job->frame->maps), gpu->texels.width),
                   height = with_room(mote_maps_height(&job->frame->maps), gpu->texels.height);
    if (!mote_gpu_fit_texture(gpu, &gpu->texels, MOTE_RGBA32UI, width, height, job->error) ||
        !mote_gpu_fit_texture(gpu, &gpu->widened, MOTE_RGBA32UI, width, height, job->error))
        return false;
    mote_gpu_bind_texture(gpu, MOTE_UNIT_map_image, NULL);
    if (!job->method->cast(job) || !run_into(job, MOTE_SHADER(GATHER_CELLS), &gpu->cells, NULL, &gpu->texels))
        return false;
    mote_gpu_bind_texture(gpu, MOTE_UNIT_map_image, &gpu->texels);
    if (!run_into(job, MOTE_SHADER(FILTER_ACROSS), NULL, NULL, &gpu->widened))
        return false;
    mote_gpu_bind_texture(gpu, MOTE_UNIT_map_image, &gpu->widened);
    const bool done = run_into(job, MOTE_SHADER(FILTER_DOWN), NULL, NULL, &gpu->texels);
    mote_gpu_bind_texture(gpu, MOTE_UNIT_map_image, &gpu->texels);
    return done;
}

static bool make_bloom(mote_gpu_job *job, const mote_gpu_texture *light)
{
    mote_gpu *gpu = job->gpu;
    const mote_bloom *bloom = &job->frame->bloom;
    for (uint32_t level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        const uint32_t width = mote_bloom_side(job->frame->view->width, bloom->shift + level);
        const uint32_t height = mote_bloom_side(job->frame->view->height, bloom->shift + level);
        if (!mote_gpu_fit_texture(gpu, &gpu->halved[level], MOTE_RGBA16F, width, height, job->error) ||
            !mote_gpu_fit_texture(gpu, &gpu->spread[level], MOTE_RGBA16F, width, height, job->error) ||
            !run_into(job,
                      level ? MOTE_SHADER(HALVE) : MOTE_SHADER(GATHER) | mote_gpu_resolve_flag(job->frame),
                      level ? &gpu->halved[level - 1] : light, NULL, &gpu->halved[level]))
            return false;
    }
    for (int level = MOTE_BLOOM_LEVELS - 1; level >= 0; level--) {
        const bool last = level == MOTE_BLOOM_LEVELS - 1;
        job->pass.weight = bloom->weights[level];
        job->pass.coarser_weight = last ? 0 : 1;
        if (!run_into(job, MOTE_SHADER(SPREAD), &gpu->halved[level],
                      last ? &gpu->halved[level] : &gpu->spread[level + 1], &gpu->spread[level]))
            return false;
    }
    return true;
}

/* A host draws them into its own target. */
static bool has_own_models(const mote_gpu_job *job)
{
    return job->frame->has_models && !(job->flags & MOTE_SHADER(DIRECT));
}

static bool finish_picture(mote_gpu_job *job, const mote_gpu_target *target)
{
    mote_gpu *gpu = job->gpu;
    const mote_frame *frame = job->frame;
    const uint32_t width = frame->view->width, height = frame->view->height;
    const bool is_matter = frame->resolve == AS_MATTER;
    const mote_gpu_texture *light = is_matter ? &gpu->light : &gpu->sums;
    if ((is_matter && !(mote_gpu_fit_texture(gpu, &gpu->light, MOTE_RGBA16F, width, height, job->error) &&
                        run_into(job, MOTE_SHADER(COMBINE) | (has_own_models(job) ? MOTE_SHADER(BEHIND) : 0),
                                 &gpu->sums, &gpu->model_light, &gpu->light))) ||
        (frame->bloom.blooms && !make_bloom(job, light)) ||
        (!target && !mote_gpu_fit_texture(gpu, &gpu->picture, MOTE_RGBA8, width, height, job->error)))
        return false;
    const mote_shader_flags flags = MOTE_SHADER(FINISH) | mote_gpu_resolve_flag(frame) |
                                    (frame->bloom.blooms ? MOTE_SHADER(BLOOM) : 0) |
                                    (is_plain(frame->finish) ? MOTE_SHADER(PLAIN) : 0);
    return target ? run(job, flags | MOTE_SHADER(PRESENT), light, &gpu->spread[0], target)
                  : run_into(job, flags, light, &gpu->spread[0], &gpu->picture);
}

bool mote_gpu_make_picture(mote_gpu_job *job, const mote_gpu_target *target)
{
    return (!has_own_models(job) || mote_gpu_make_model_images(job)) && job->method->sum(job) &&
           finish_picture(job, target);
}

bool mote_gpu_begin_frame(mote_gpu *gpu, const mote_scene *scene, const mote_view *view, mote_frame *out,
                          mote_error *error)
{
    if (!mote_frame_begin(scene, view, out, error))
        return false;
    gpu->time = view->time;
    return mote_gpu_upload_scene(gpu, scene, error);
}

mote_gpu_job mote_gpu_job_for(mote_gpu *gpu, const mote_frame *frame, const mote_gpu_method *method,
                              mote_error *error)
{
    const Pass pass = {.finish = frame->finish,
                       .maps = frame->maps,
                       .sums.frame_number = ++gpu->frames_drawn,
                       .picture_size = {(int)frame->view->width, (int)frame->view->height},
                       .per_unit = 1 / frame->unit,
                       .bloom_span = (float)(1U << frame->bloom.shift)};
    return (mote_gpu_job){.gpu = gpu, .frame = frame, .method = method, .pass = pass, .error = error};
}
