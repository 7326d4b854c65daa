/* Models, as triangles with four samples a pixel. Both renderers draw them this way. */
#include "render/gpu/renderer.h"

static void draw_parts(mote_gpu *gpu, mote_draw *draw, const mote_model *model, Run run)
{
    static const uint32_t units[MOTE_MAP_KINDS] = {MOTE_UNIT_first_image, MOTE_UNIT_second_image,
                                                   MOTE_UNIT_normal_image, MOTE_UNIT_finish_image};
    const mote_gpu_upload *upload = mote_gpu_uploaded(gpu, model->content);
    const mote_model_part *parts = mote_model_parts(model);
    for (const mote_model_part *part = parts; part < parts + model->part_count; part++) {
        const mote_model_material *material = &part->material;
        float has[MOTE_MAP_KINDS];
        for (int kind = 0; kind < MOTE_MAP_KINDS; kind++) {
            has[kind] = material->maps[kind] != MOTE_NO_MAP;
            mote_gpu_bind_texture(gpu, units[kind],
                                  has[kind] ? &upload->textures[material->maps[kind]] : NULL);
        }
        run.material = (Material){.has_maps = {has[0], has[1], has[2], has[3]},
                                  .emissive = mote_vec3(material->emissive),
                                  .alpha_cutoff = material->alpha_cutoff,
                                  .metalness = material->metalness,
                                  .smoothness = material->smoothness,
                                  .normal_scale = material->normal_scale};
        mote_gpu_set_run(gpu, draw, &run);
        gpu->device->draw_triangles(gpu, upload->chunks[0], upload->chunks[1], part->first_triangle,
                                    part->triangle_count);
    }
}

bool mote_gpu_draw_models(const mote_gpu_job *job, mote_shader_flags flags)
{
    const mote_frame instant = mote_casting_frame(job->frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);)
        for (int end = 0; end < 2; end++) {
            const mote_model *model = mote_model_at_end(&draw, end);
            if (!model)
                continue;
            const mote_shader_flags own = (draw.erodes ? MOTE_SHADER(ERODES) : 0) |
                                          (model->rides ? MOTE_SHADER(RIDES) : 0) |
                                          (model->kind == MOTE_MODEL_MESH ? 0 : MOTE_SHADER(PICTURE));
            const mote_variant variant = {.common = MOTE_BUNDLE_MODELS,
                                          .main = MOTE_BUNDLE_MODEL_VERTEX,
                                          .fragment = MOTE_BUNDLE_MODEL_FRAGMENT,
                                          .stages = draw.moment.painting & ~MOTE_FILM_STAGES,
                                          .flags = flags | own};
            if (!mote_gpu_use(job->gpu, &variant, job->error))
                return false;
            draw_parts(job->gpu, &draw, model, (Run){.exposure = instant.finish.exposure});
        }
    return true;
}

bool mote_gpu_make_model_images(const mote_gpu_job *job)
{
    mote_gpu *gpu = job->gpu;
    const uint32_t width = job->frame->view->width, height = job->frame->view->height;
    if (!mote_gpu_fit_texture(gpu, &gpu->model_light, MOTE_RGBA16F, width, height, job->error) ||
        !mote_gpu_fit_texture(gpu, &gpu->model_depths, MOTE_DEPTH32F, width, height, job->error))
        return false;
    gpu->device->begin_models(gpu);
    const bool done = mote_gpu_draw_models(job, 0);
    gpu->device->end_models(gpu);
    mote_gpu_bind_texture(gpu, MOTE_UNIT_model_depths, &gpu->model_depths);
    return done;
}
