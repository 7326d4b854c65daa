/* A frame, pass by pass. */
#include "render/gl/renderer.h"

#include "base/error.h"

#include "render/shared/resolve.glsl.h"

mote_gl *mote_gl_start(const mote_host *host, const mote_gl_api *api, const mote_gl_traits *traits,
                       const mote_gl_backend *backend, mote_error *error)
{
    mote_gl *gl = mote_alloc_zero(host, 1, sizeof *gl, error);
    if (gl) {
        gl->host = *host;
        gl->api = *api;
        gl->traits = *traits;
        gl->backend = backend;
    }
    return gl;
}

void mote_gl_destroy(mote_gl *gl)
{
    if (!gl)
        return;
    mote_gl_drop_uploads(gl, true);
    for (mote_gl_program *program = gl->programs, *next; program; program = next) {
        next = program->next;
        gl->api.DeleteProgram(program->name);
        mote_free(&gl->host, program);
    }
    for (int level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        mote_gl_drop_texture(gl, &gl->halved[level]);
        mote_gl_drop_texture(gl, &gl->spread[level]);
    }
    mote_gl_texture *const textures[] = {&gl->sums,    &gl->nearest,     &gl->light,
                                         &gl->picture, &gl->cells,       &gl->texels,
                                         &gl->widened, &gl->model_light, &gl->model_depths};
    mote_gl_drop_samples(gl);
    for (size_t i = 0; i < MOTE_COUNT_OF(textures); i++)
        mote_gl_drop_texture(gl, textures[i]);
    gl->api.DeleteBuffers(MOTE_COMPUTE_BUFFERS, gl->buffers);
    gl->api.DeleteBuffers(1, &gl->uniforms);
    gl->api.DeleteVertexArrays(1, &gl->particles_layout);
    gl->api.DeleteVertexArrays(1, &gl->model_layout);
    gl->api.DeleteVertexArrays(1, &gl->empty_layout);
    mote_free(&gl->host, gl);
}

/* Only `points` can draw into a host's framebuffer. */
static bool run(mote_gl_job *job, mote_shader_flags flags, const mote_gl_texture *first,
                const mote_gl_texture *second, const mote_gl_target *target)
{
    mote_gl_bind_texture(job->gl, MOTE_UNIT_second_image, second ? second->name : 0);
    mote_gl_bind_texture(job->gl, MOTE_UNIT_first_image, first ? first->name : 0);
    return (target->texture ? job->backend : &mote_points_backend)->run_pass(job, flags, target);
}

static bool run_into(mote_gl_job *job, mote_shader_flags flags, const mote_gl_texture *first,
                     const mote_gl_texture *second, const mote_gl_texture *into)
{
    return run(job, flags, first, second, &(mote_gl_target){.texture = into});
}

/* The view's map changes size as the camera moves, so the textures have room to spare. */
static uint32_t with_room(uint32_t needed, uint32_t present)
{
    return needed <= present && needed + 96 > present ? present : (needed + 63) / 32 * 32;
}

static bool make_maps(mote_gl_job *job)
{
    mote_gl *gl = job->gl;
    const uint32_t width = with_room(mote_maps_width(&job->frame->maps), gl->texels.width),
                   height = with_room(mote_maps_height(&job->frame->maps), gl->texels.height);
    if (!mote_gl_fit_texture(gl, &gl->texels, GL_RGBA32UI, width, height, job->error) ||
        !mote_gl_fit_texture(gl, &gl->widened, GL_RGBA32UI, width, height, job->error))
        return false;
    mote_gl_bind_texture(gl, MOTE_UNIT_map_image, 0);
    if (!job->backend->cast(job) || !run_into(job, MOTE_SHADER(GATHER_CELLS), &gl->cells, NULL, &gl->texels))
        return false;
    mote_gl_bind_texture(gl, MOTE_UNIT_map_image, gl->texels.name);
    if (!run_into(job, MOTE_SHADER(FILTER_ACROSS), NULL, NULL, &gl->widened))
        return false;
    mote_gl_bind_texture(gl, MOTE_UNIT_map_image, gl->widened.name);
    const bool done = run_into(job, MOTE_SHADER(FILTER_DOWN), NULL, NULL, &gl->texels);
    mote_gl_bind_texture(gl, MOTE_UNIT_map_image, gl->texels.name);
    return done;
}

static bool make_bloom(mote_gl_job *job, const mote_gl_texture *light)
{
    mote_gl *gl = job->gl;
    const mote_bloom *bloom = &job->frame->bloom;
    for (uint32_t level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        const uint32_t width = mote_bloom_side(job->frame->view->width, bloom->shift + level);
        const uint32_t height = mote_bloom_side(job->frame->view->height, bloom->shift + level);
        if (!mote_gl_fit_texture(gl, &gl->halved[level], GL_RGBA16F, width, height, job->error) ||
            !mote_gl_fit_texture(gl, &gl->spread[level], GL_RGBA16F, width, height, job->error) ||
            !run_into(job,
                      level ? MOTE_SHADER(HALVE) : MOTE_SHADER(GATHER) | mote_gl_resolve_flag(job->frame),
                      level ? &gl->halved[level - 1] : light, NULL, &gl->halved[level]))
            return false;
    }
    for (int level = MOTE_BLOOM_LEVELS - 1; level >= 0; level--) {
        const bool last = level == MOTE_BLOOM_LEVELS - 1;
        job->pass.weight = bloom->weights[level];
        job->pass.coarser_weight = last ? 0 : 1;
        if (!run_into(job, MOTE_SHADER(SPREAD), &gl->halved[level],
                      last ? &gl->halved[level] : &gl->spread[level + 1], &gl->spread[level]))
            return false;
    }
    return true;
}

static bool finish_picture(mote_gl_job *job, const mote_gl_target *target)
{
    mote_gl *gl = job->gl;
    const mote_frame *frame = job->frame;
    const uint32_t width = frame->view->width, height = frame->view->height;
    const bool direct = target && job->backend == &mote_points_backend,
               is_matter = frame->resolve == AS_MATTER;
    const mote_gl_texture *light = is_matter ? &gl->light : &gl->sums;
    if ((is_matter && !(mote_gl_fit_texture(gl, &gl->light, GL_RGBA16F, width, height, job->error) &&
                        run_into(job, MOTE_SHADER(COMBINE) | (frame->has_models ? MOTE_SHADER(BEHIND) : 0),
                                 &gl->sums, &gl->model_light, &gl->light))) ||
        (frame->bloom.blooms && !make_bloom(job, light)) ||
        (!direct && !mote_gl_fit_texture(gl, &gl->picture, GL_RGBA8, width, height, job->error)))
        return false;
    const mote_shader_flags flags = MOTE_SHADER(FINISH) | mote_gl_resolve_flag(frame) |
                                    (frame->bloom.blooms ? MOTE_SHADER(BLOOM) : 0) |
                                    (is_plain(frame->finish) ? MOTE_SHADER(PLAIN) : 0);
    if (direct)
        return run(job, flags | MOTE_SHADER(PRESENT), light, &gl->spread[0], target);
    return run_into(job, flags, light, &gl->spread[0], &gl->picture) &&
           (!target || run(job, MOTE_SHADER(PRESENT), &gl->picture, NULL, target));
}

static void make_first_objects(mote_gl *gl)
{
    gl->api.GenVertexArrays(1, &gl->particles_layout);
    gl->api.GenVertexArrays(1, &gl->model_layout);
    gl->api.GenVertexArrays(1, &gl->empty_layout);
    gl->api.GenBuffers(1, &gl->uniforms);
    gl->api.BindBuffer(GL_UNIFORM_BUFFER, gl->uniforms);
    gl->api.BufferData(GL_UNIFORM_BUFFER, MOTE_MAX(sizeof(Uniforms), sizeof(Pass)), NULL, GL_DYNAMIC_DRAW);
}

bool mote_gl_render(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                    const mote_gl_target *target, mote_error *error)
{
    mote_frame frame;
    if (!gl->uniforms)
        make_first_objects(gl);
    if (!mote_frame_begin(scene, view, &frame, error) || !mote_gl_upload_scene(gl, scene, error))
        return false;
    if (layer != MOTE_GL_PICTURE && (!target || !view->clip_from_scene))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "drawing among the host's geometry needs clip_from_scene");
    const bool own_way =
        layer == MOTE_GL_PICTURE && (!gl->backend->can_draw || gl->backend->can_draw(gl, &frame));
    mote_gl_job job = {
        .gl = gl, .frame = &frame, .backend = own_way ? gl->backend : &mote_points_backend, .error = error};
    /* Floating-point sums need no scaling up. */
    if (job.backend == &mote_points_backend)
        frame.unit = 1;
    job.pass = (Pass){.finish = frame.finish,
                      .maps = frame.maps,
                      .sums.frame_number = ++gl->frames_drawn,
                      .picture_size = {(int)view->width, (int)view->height},
                      .target_corner = {target ? target->x : 0, target ? target->y : 0},
                      .per_unit = 1 / frame.unit,
                      .bloom_span = (float)(1U << frame.bloom.shift)};
    if (layer == MOTE_GL_DEPTH)
        return mote_points_draw_depth(&job, target);
    if (frame.resolve == AS_MATTER && !make_maps(&job))
        return false;
    return layer == MOTE_GL_PICTURE
               ? (!frame.has_models || mote_gl_make_model_images(&job)) && job.backend->sum(&job) &&
                     finish_picture(&job, target)
               : mote_points_draw_direct(&job, layer == MOTE_GL_PARTICLES_LINEAR, target);
}
