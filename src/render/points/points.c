/* The points renderer: the vertex shader moves each particle, and blending makes the sums. */
#include "render/gl/renderer.h"

/* A 16-bit float sum loses deposits fainter than this. WebGL allows a stride of 255 bytes. */
#define FAINTEST_HALF_DEPOSIT 0.04f
enum { MOST_SKIPPED = 31, MIXING_ROUNDS = 11 };

/* Each stream has an attribute for either end, but for the last, which only the start has. A stream that the
 * pose lacks is never read, so its attribute may point at the places. */
static void bind_streams(const mote_gl *gl, const mote_moment *moment, size_t first, uint32_t skip,
                         bool quads)
{
    const size_t start = first % gl->gpu.limits.chunk_size;
    const size_t padded = mote_padded(mote_gpu_chunk_count(&gl->gpu, moment->from, first - start));
    for (GLuint attribute = 0; attribute < 2 * MOTE_STREAM_COUNT - 1; attribute++) {
        const mote_pose *pose = attribute % 2 ? moment->to : moment->from;
        const mote_stream stream = attribute / 2;
        const size_t words = mote_stream_words(stream);
        const size_t offset =
            mote_has_stream(pose, stream) ? mote_stream_start(pose, stream) * padded + words * start : 0;
        gl->api.BindBuffer(
            GL_ARRAY_BUFFER,
            mote_gpu_uploaded(&gl->gpu, pose->stats.content)->chunks[first / gl->gpu.limits.chunk_size]);
        gl->api.EnableVertexAttribArray(attribute);
        gl->api.VertexAttribIPointer(attribute, (GLint)words, GL_UNSIGNED_INT, (GLsizei)(4 * words * skip),
                                     (const void *)(4 * offset));
        gl->api.VertexAttribDivisor(attribute, quads);
    }
}

static void aim(const mote_gl *gl, const mote_frame *frame, const mote_gpu_target *target)
{
    const mote_gpu_texture *texture = target->texture;
    gl->api.BindFramebuffer(GL_FRAMEBUFFER, texture ? texture->framebuffer : target->framebuffer);
    gl->api.Viewport(target->x, target->y, (GLsizei)(texture ? texture->width : frame->view->width),
                     (GLsizei)(texture ? texture->height : frame->view->height));
    gl->api.ColorMask(1, 1, 1, 1);
}

static void start_points(const mote_gl *gl)
{
    gl->api.BindVertexArray(gl->particles_layout);
    if (!gl->traits.is_es)
        gl->api.Enable(GL_PROGRAM_POINT_SIZE);
}

/* Leaves it ready to keep the nearest of what is drawn. */
static bool clear_depths(const mote_gpu_job *job, mote_gpu_texture *texture, uint32_t width, uint32_t height)
{
    const mote_gl_api *api = &mote_gl_of(job->gpu)->api;
    if (!mote_gpu_fit_texture(job->gpu, texture, MOTE_DEPTH32F, width, height, job->error))
        return false;
    mote_gpu_bind_texture(job->gpu, MOTE_UNIT_second_image, NULL);
    aim(mote_gl_of(job->gpu), job->frame, &(mote_gpu_target){.texture = texture});
    api->DepthMask(1);
    api->Clear(GL_DEPTH_BUFFER_BIT);
    api->Enable(GL_DEPTH_TEST);
    api->DepthFunc(GL_LEQUAL);
    return true;
}

static bool cast_draw(const mote_gpu_job *job, mote_draw *draw)
{
    mote_gl *gl = mote_gl_of(job->gpu);
    const mote_moment *moment = &draw->moment;
    const size_t casters = mote_caster_count(draw), a_chunk = gl->gpu.limits.chunk_size / draw->caster_stride;
    const mote_variant variant = {.common = MOTE_BUNDLE_POINTS_STORED,
                                  .main = MOTE_BUNDLE_POINTS_CAST,
                                  .fragment = MOTE_BUNDLE_POINTS_CAST,
                                  .effect = moment->effect,
                                  .stages = mote_caster_stages(moment->stages)};
    const GLuint indices = mote_gpu_casters(&gl->gpu, draw, MOTE_MIN(casters, a_chunk), job->error);
    if (!indices || !mote_gpu_use(&gl->gpu, &variant, job->error))
        return false;
    start_points(gl);
    gl->api.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    for (size_t first = 0; first < casters; first += a_chunk) {
        const Run run = {.first_index = (uint32_t)first * draw->caster_stride,
                         .index_step = 1,
                         .cells_size = {(float)gl->gpu.cells.width, (float)gl->gpu.cells.height}};
        mote_gpu_set_run(&gl->gpu, draw, &run);
        bind_streams(gl, moment, run.first_index, 1, false);
        gl->api.DrawElementsInstanced(GL_POINTS, (GLsizei)MOTE_MIN(casters - first, a_chunk), GL_UNSIGNED_INT,
                                      NULL,
                                      job->frame->maps.regions[FLOOR_MAP].height > 0 ? MAP_COUNT : FLOOR_MAP);
    }
    return true;
}

static bool cast(mote_gpu_job *job)
{
    mote_gl *gl = mote_gl_of(job->gpu);
    if (!clear_depths(job, &gl->gpu.cells, 2 * gl->gpu.texels.width, 2 * gl->gpu.texels.height))
        return false;
    const mote_frame instant = mote_casting_frame(job->frame);
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);)
        if (mote_caster_count(&draw) && !cast_draw(job, &draw))
            return false;
    return true;
}

/* One way of drawing every particle. */
typedef struct drawing {
    const mote_gpu_job *job;
    const mote_gpu_target *target;
    mote_shader_flags flags;
    Run run;
} drawing;

static bool draw_particles(drawing how, mote_draw *draw)
{
    mote_gl *gl = mote_gl_of(how.job->gpu);
    const mote_frame *frame = how.job->frame;
    const mote_moment *moment = &draw->moment;
    const mote_shader_flags mark = mote_gpu_bind_sprite(&gl->gpu, draw);
    const float largest_point =
        MOTE_MIN(gl->traits.largest_point, MOTE_MIN(frame->view->width, frame->view->height));
    const bool quads = mark & (MOTE_SHADER(STREAK) | MOTE_SHADER(FLAKE)) ||
                       (draw->point_side != 1 && 3.4f * draw->largest_size + 3 > largest_point);
    const mote_shader_flags flags = how.flags | mark | (quads ? MOTE_SHADER(QUADS) : 0);
    const mote_variant variant = {.common = MOTE_BUNDLE_POINTS_STORED,
                                  .main = MOTE_BUNDLE_POINTS,
                                  .fragment = MOTE_BUNDLE_POINTS,
                                  .effect = moment->effect,
                                  .stages = flags & MOTE_SHADER(NEAREST) ? mote_depth_stages(moment->stages)
                                                                         : moment->stages,
                                  .flags = flags};
    if (!mote_gpu_use(&gl->gpu, &variant, how.job->error))
        return false;
    /* Where sums are coarse, fewer and brighter particles stand for the rest. */
    const mote_gpu_texture *texture = how.target->texture;
    const uint32_t thinning =
        !texture || texture->format == MOTE_RGBA16F
            ? (uint32_t)MOTE_MIN(FAINTEST_HALF_DEPOSIT / (draw->usual_weight + 1e-9f), MOST_SKIPPED) | 1
            : 1;
    /* Where order shows, interleaved rounds mix the parts of a glow that overlap, much as sums would. */
    const bool mixes = !texture && frame->resolve == AS_GLOW && how.run.only >= 0;
    how.run.index_step = thinning * (mixes ? MOTE_MIN(MOST_SKIPPED / thinning, MIXING_ROUNDS) : 1);
    how.run.thinning = (float)thinning;
    for (size_t first = 0; first < moment->from->count; first += gl->gpu.limits.chunk_size) {
        const uint32_t held = (uint32_t)mote_gpu_chunk_count(&gl->gpu, moment->from, first);
        for (uint32_t start = 0; start < MOTE_MIN(how.run.index_step, held); start += thinning) {
            const GLsizei count = (GLsizei)((held - start - 1) / how.run.index_step + 1);
            how.run.first_index = (uint32_t)first + start;
            mote_gpu_set_run(&gl->gpu, draw, &how.run);
            bind_streams(gl, moment, first + start, how.run.index_step, quads);
            if (quads)
                gl->api.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
            else
                gl->api.DrawArrays(GL_POINTS, 0, count);
        }
    }
    return true;
}

static bool draw_all(drawing how)
{
    start_points(mote_gl_of(how.job->gpu));
    for (mote_draw draw = {0}; mote_frame_next(how.job->frame, &draw);) {
        if (draw.only_casts || (how.flags & MOTE_SHADER(NEAREST) && !draw.occludes))
            continue;
        /* In a host's target the last particle wins, so a lit glow's dim far side has to go first. */
        const int sided = !how.target->texture && how.job->frame->resolve != AS_MATTER &&
                          (draw.moment.stages & MOTE_STAGE(light));
        for (int side = -sided; side <= sided; side += 2) {
            how.run.only = how.job->frame->resolve == AS_MATTER ? how.run.only : (float)side;
            if (!draw_particles(how, &draw))
                return false;
        }
    }
    return true;
}

bool mote_points_draw_direct(mote_gpu_job *job, bool linear, const mote_gpu_target *target)
{
    const mote_gl_api *api = &mote_gl_of(job->gpu)->api;
    const mote_frame *frame = job->frame;
    drawing how = {job,
                   target,
                   MOTE_SHADER(DIRECT) | mote_gpu_resolve_flag(frame) | (linear ? MOTE_SHADER(LINEAR) : 0),
                   {.target_corner = {(float)target->x, (float)target->y},
                    .exposure = frame->finish.exposure,
                    .nearest_share = frame->has_solids ? 0.9f : 1}};
    aim(mote_gl_of(job->gpu), frame, target);
    api->Enable(GL_BLEND);
    api->BlendFuncSeparate(GL_ONE, frame->resolve == AS_ADDED ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                           GL_ONE_MINUS_SRC_ALPHA);
    api->Enable(GL_DEPTH_TEST);
    api->DepthFunc(mote_gl_of(job->gpu)->reverses_depth ? GL_GEQUAL : GL_LEQUAL);
    api->DepthMask(1);
    if (frame->has_models && !mote_gpu_draw_models(job, how.flags))
        return false;
    api->ColorMask(0, 0, 0, 0);
    if (frame->has_solids && !draw_all((drawing){job, target, how.flags | MOTE_SHADER(NEAREST), how.run}))
        return false;
    api->DepthMask(0);
    api->ColorMask(1, 1, 1, 1);
    for (int slice = frame->resolve == AS_MATTER ? MOTE_SLICES - 1 : 0; slice >= 0; slice--) {
        how.run.only = (float)slice;
        if (!draw_all(how))
            return false;
    }
    return true;
}

bool mote_points_draw_depth(mote_gpu_job *job, const mote_gpu_target *target)
{
    const mote_gl_api *api = &mote_gl_of(job->gpu)->api;
    const mote_frame instant = mote_casting_frame(job->frame);
    const drawing how = {job,
                         target,
                         MOTE_SHADER(DIRECT) | MOTE_SHADER(NEAREST),
                         {.target_corner = {(float)target->x, (float)target->y}, .nearest_share = 1}};
    aim(mote_gl_of(job->gpu), &instant, target);
    api->Enable(GL_DEPTH_TEST);
    api->DepthFunc(mote_gl_of(job->gpu)->reverses_depth ? GL_GEQUAL : GL_LEQUAL);
    api->DepthMask(1);
    api->ColorMask(0, 0, 0, 0);
    start_points(mote_gl_of(job->gpu));
    for (mote_draw draw = {0}; mote_frame_next(&instant, &draw);) {
        draw.moment.stages = mote_shadow_stages(draw.moment.stages);
        if (draw.body < instant.scene->body_count && !draw.mirrored && !draw_particles(how, &draw))
            return false;
    }
    return true;
}

static bool sum(mote_gpu_job *job)
{
    mote_gl *gl = mote_gl_of(job->gpu);
    const mote_frame *frame = job->frame;
    const uint32_t width = frame->view->width, height = frame->view->height;
    if (frame->has_solids && !(clear_depths(job, &gl->gpu.nearest, width, height) &&
                               draw_all((drawing){.job = job,
                                                  .target = &(mote_gpu_target){.texture = &gl->gpu.nearest},
                                                  .flags = MOTE_SHADER(NEAREST)})))
        return false;
    /* Half floats blend faster, and will do where a few deposits fill a pixel. */
    const bool halves = !gl->traits.blends_floats ||
                        (frame->resolve == AS_ADDED && frame->usual_weight >= FAINTEST_HALF_DEPOSIT) ||
                        (frame->resolve == AS_MATTER && frame->usual_weight >= 1);
    /* Slices lie along the shorter side, where a phone's largest texture still has room for them. */
    const uint32_t more = frame->resolve == AS_MATTER ? MOTE_SLICES - 1 : 0;
    const uint32_t across = more && width < height ? width : 0, down = more && !across ? height : 0;
    job->pass.sums.slice_step = vec2((float)across, (float)down);
    if (!mote_gpu_fit_texture(&gl->gpu, &gl->gpu.sums, halves ? MOTE_RGBA16F : MOTE_RGBA32F,
                              width + more * across, height + more * down, job->error))
        return false;
    const mote_gpu_target target = {.texture = &gl->gpu.sums};
    aim(gl, frame, &target);
    mote_gpu_bind_texture(&gl->gpu, MOTE_UNIT_second_image, frame->has_solids ? &gl->gpu.nearest : NULL);
    gl->api.Disable(GL_DEPTH_TEST);
    gl->api.ClearColor(0, 0, 0, 0);
    gl->api.Clear(GL_COLOR_BUFFER_BIT);
    gl->api.Enable(GL_BLEND);
    gl->api.BlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE);
    return draw_all(
        (drawing){job, &target, frame->has_solids ? MOTE_SHADER(UNHIDDEN) : 0, {.sums = job->pass.sums}});
}

static bool run_pass(mote_gpu_job *job, mote_shader_flags flags, const mote_gpu_target *target)
{
    mote_gl *gl = mote_gl_of(job->gpu);
    const mote_variant variant = {
        .main = MOTE_BUNDLE_POINTS_PASS, .fragment = MOTE_BUNDLE_POINTS_PASS, .flags = flags};
    if (!mote_gpu_use(&gl->gpu, &variant, job->error))
        return false;
    aim(gl, job->frame, target);
    gl->api.Disable(GL_DEPTH_TEST);
    (target->texture ? gl->api.Disable : gl->api.Enable)(GL_BLEND);
    gl->api.BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->gpu.device->set_uniforms(&gl->gpu, &job->pass, sizeof job->pass);
    gl->api.BindVertexArray(gl->empty_layout);
    gl->api.DrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

const mote_gpu_method mote_points_method = {.cast = cast, .sum = sum, .run_pass = run_pass};
