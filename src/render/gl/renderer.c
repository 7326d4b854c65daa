/* A frame in a GL context: which method draws it, and which layer. */
#include "render/gl/renderer.h"

#include "base/error.h"

mote_gl *mote_gl_start(const mote_gpu *gpu, const mote_gl_api *api, const mote_gl_traits *traits,
                       mote_error *error)
{
    mote_gl *gl = mote_alloc_zero(&gpu->host, 1, sizeof *gl, error);
    if (gl) {
        gl->gpu = *gpu;
        gl->api = *api;
        gl->traits = *traits;
    }
    return gl;
}

void mote_gl_destroy(mote_gl *gl)
{
    if (!gl)
        return;
    mote_gpu_release(&gl->gpu);
    mote_gl_drop_samples(gl);
    gl->api.DeleteBuffers(1, &gl->uniforms);
    gl->api.DeleteVertexArrays(1, &gl->particles_layout);
    gl->api.DeleteVertexArrays(1, &gl->model_layout);
    gl->api.DeleteVertexArrays(1, &gl->empty_layout);
    mote_free(&gl->gpu.host, gl);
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

/* Only `points` can draw into a host's framebuffer. */
static bool present(mote_gpu_job *job, const mote_gpu_target *target)
{
    mote_gpu_bind_texture(job->gpu, MOTE_UNIT_first_image, &job->gpu->picture);
    return mote_points_method.run_pass(job, MOTE_SHADER(PRESENT), target);
}

bool mote_gl_render(mote_gl *gl, const mote_scene *scene, const mote_view *view, mote_gl_layer layer,
                    const mote_gpu_target *target, mote_error *error)
{
    mote_frame frame;
    if (!gl->uniforms)
        make_first_objects(gl);
    if (!mote_gpu_begin_frame(&gl->gpu, scene, view, &frame, error))
        return false;
    if (layer != MOTE_GL_PICTURE && (!target || !view->clip_from_scene))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "drawing among the host's geometry needs clip_from_scene");
    const bool computes = gl->computes && layer == MOTE_GL_PICTURE && mote_compute_can_draw(&gl->gpu, &frame);
    /* Floating-point sums need no scaling up. */
    if (!computes)
        frame.unit = 1;
    mote_gpu_job job =
        mote_gpu_job_for(&gl->gpu, &frame, computes ? &mote_compute_method : &mote_points_method, error);
    if (target)
        job.pass.target_corner = (ivec2){target->x, target->y};
    if (layer == MOTE_GL_DEPTH)
        return mote_points_draw_depth(&job, target);
    if (!mote_gpu_make_maps(&job))
        return false;
    if (layer != MOTE_GL_PICTURE)
        return mote_points_draw_direct(&job, layer == MOTE_GL_PARTICLES_LINEAR, target);
    return computes ? mote_gpu_make_picture(&job, NULL) && (!target || present(&job, target))
                    : mote_gpu_make_picture(&job, target);
}
