#include "base/error.h"
#include "frame/look.h"
#include "moment/riding.h"
#include <math.h>

/* A usual particle adds about this much to a sum, so two million fit on one pixel before it is full. */
#define USUAL_DEPOSIT 2048.0f
/* However faint the particles, a full sum stands for a density of at least 256. */
#define LARGEST_UNIT 16777216.0f
#define BLURRED_PARTICLES 3e6
/* More particles than this blur by their numbers, so each draws only part of its streak. */
#define STREAKED_PARTICLES 1e6
/* In sixtieths of a second. Paths curve, so a longer streak is drawn in pieces. */
#define LONGEST_EXPOSURE 4
/* The share of its life that a shed particle's streak covers. */
#define TRAIL_STREAK 0.035

static const mote_body *body_at(const mote_scene *scene, uint32_t index)
{
    return index < scene->body_count ? &scene->bodies[index] : &scene->floor;
}

static bool advance(const mote_frame *frame, mote_draw *draw)
{
    const mote_scene *scene = frame->scene;
    if (!draw->started)
        return draw->started = true;
    draw->generation += frame->generations_a_draw;
    if (draw->generation < mote_generations(mote_first_pose(body_at(scene, draw->body))))
        return true;
    draw->generation = 0;
    draw->sheds =
        !draw->sheds && draw->body < scene->body_count && scene->bodies[draw->body].options.shed > 0;
    if (draw->sheds)
        return true;
    draw->mirrored = !draw->mirrored && scene->options.floor_reflection > 0 && draw->body < scene->body_count;
    if (draw->mirrored || ++draw->placement < body_at(scene, draw->body)->placement_count)
        return true;
    draw->placement = 0;
    if (++draw->body < scene->body_count + scene->floor.placement_count)
        return true;
    draw->body = 0;
    return ++draw->exposure < frame->exposures;
}

/* How the body and the camera stood at the tail of the streaks. */
static void look_back(const mote_frame *frame, double time, mote_draw *draw)
{
    const mote_scene *scene = frame->scene;
    const mote_placement placement =
        mote_keyed_placement(scene, body_at(scene, draw->body), draw->placement, time);
    const mote_transform transform = mote_drawn_transform(scene, &placement, time, draw->mirrored);
    mote_camera camera = draw->camera;
    mote_camera_at(scene, frame->view, time, &camera, NULL);
    Uniforms *u = &draw->moment.uniforms;
    u->earlier_x = mote_row_in_body(camera.row_x, &transform);
    u->earlier_y = mote_row_in_body(camera.row_y, &transform);
    u->earlier_w = mote_row_in_body(camera.row_w, &transform);
}

bool mote_frame_next(const mote_frame *frame, mote_draw *draw)
{
    const mote_scene *scene = frame->scene;
    while (advance(frame, draw)) {
        /* Each exposure takes one slice of the shutter, and each particle its own time within that. */
        const double slice = scene->options.motion_blur / 60 / frame->exposures;
        const double time = frame->view->time + slice * (draw->exposure + 0.5 - 0.5 * frame->exposures);
        if (!draw->body && !draw->placement && !draw->mirrored && !draw->sheds)
            mote_camera_at(scene, frame->view, time, &draw->camera, NULL);
        mote_keyed_body keyed;
        mote_key_body(scene, body_at(scene, draw->body), draw->placement, time, &keyed);
        const mote_body *body = &keyed.body;
        const mote_placement *placement = &keyed.placement;
        mote_moment_at(scene, body, placement, time, &draw->moment);
        if (draw->sheds && !mote_moment_shed(scene, body, placement, time, &draw->moment))
            continue;
        mote_moment_descend(body, draw->generation, &draw->moment);
        draw->generations =
            MOTE_MIN(mote_generations(mote_first_pose(body)) - draw->generation, frame->generations_a_draw);
        Uniforms *u = &draw->moment.uniforms;
        u->unit = frame->unit;
        mote_apply_look(frame, body, placement, time, draw);
        const double streaked = draw->moment.stages & MOTE_STAGE(streak) ? slice * frame->streaked_share : 0;
        const double trailed = draw->trails ? TRAIL_STREAK * body->options.trail_life : 0;
        if (draw->moment.stages & MOTE_STAGE(streak))
            look_back(frame, time - streaked / 2, draw);
        u->earlier = (float)((streaked + trailed) / 2) * draw->moment.pace;
        u->shutter = (float)(slice - streaked) * draw->moment.pace;
        u->time -= 0.5f * u->shutter;
        if (u->from.weight > 0 || u->to.weight > 0)
            return true;
    }
    return false;
}

/* Bloom has the same width, as a share of the picture, at any resolution. */
static mote_bloom plan_bloom(float strength, uint32_t height)
{
    static const float by_octave[] = {0.02f, 0.05f, 0.05f, 0.045f, 0.04f, 0.025f, 0, 0};
    mote_bloom bloom = {.blooms = strength > 0};
    while (bloom.shift < 4 && height >> bloom.shift >= 190)
        bloom.shift++;
    const double finest = mote_log(270.0 * (1U << bloom.shift) / height) / mote_log(2);
    for (int level = 0; level < MOTE_BLOOM_LEVELS; level++) {
        const double octave = MOTE_CLAMP(finest + level, 0, 6);
        const float s = (float)(octave - floor(octave));
        bloom.weights[level] = strength * (by_octave[(int)octave] * (1 - s) + by_octave[(int)octave + 1] * s);
    }
    return bloom;
}

static Finish plan_finish(const mote_scene *scene, const mote_view *view)
{
    const mote_options *options = &scene->options;
    const vec3 background = mote_rgb(options->background.rgb[0]);
    return (Finish){
        .background = vec4(background.x, background.y, background.z, (float)options->background.count),
        .exposure = (float)options->exposure,
        .grain = (float)options->grain,
        .grain_cells_a_pixel = MOTE_MIN(1080.0f / (float)view->height, 1),
        .grain_seed = mote_hash((uint32_t)(mote_wrap_time(scene, view->time) * 60 + 0.25)) >> 8,
    };
}

bool mote_scene_has_models(const mote_scene *scene)
{
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (scene->bodies[i].options.at_rest == MOTE_AT_REST_SOURCE)
            return scene->options.blend != MOTE_BLEND_ADDITIVE;
    return false;
}

bool mote_scene_has_living_shapes(const mote_scene *scene)
{
    for (uint32_t i = 0; i < scene->body_count; i++)
        for (const mote_recipe *recipe = scene->bodies[i].recipes; recipe; recipe = recipe->next)
            if (recipe->pose->ride || recipe->pose->shed || recipe->pose->film)
                return true;
    return false;
}

static int choose_resolve(const mote_scene *scene)
{
    if (mote_scene_has_models(scene))
        return AS_MATTER;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (mote_look_of(scene, &scene->bodies[i].options) != MOTE_LOOK_GLOW)
            return AS_MATTER;
    return scene->options.blend == MOTE_BLEND_ADDITIVE ? AS_ADDED : AS_GLOW;
}

/* From 0, while a body of matter is at rest, to 1 once some of it is in the air. */
static float airborne_share(const mote_draw *draw)
{
    const mote_moment *moment = &draw->moment;
    const float s = MOTE_CLAMP(moment->fraction, 0, 1);
    const float from_air = moment->from->velocities ? 1 : moment->uniforms.from.air;
    const float cloud = from_air * (1 - s) + moment->uniforms.to.air * s;
    return draw->caster_stride || draw->only_casts ? MOTE_CLAMP(12 * s * (1 - s), cloud * cloud, 1) : 1;
}

bool mote_frame_begin(const mote_scene *scene, const mote_view *view, mote_frame *out, mote_error *error)
{
    if (!scene || !view || view->width - 1 >= MOTE_LARGEST_SIDE || view->height - 1 >= MOTE_LARGEST_SIDE ||
        !isfinite(view->time + view->turn + view->tilt) || !(fabsf(view->approach) <= 30))
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "drawing needs a scene, and a view of finite numbers and 1 to %d pixels each way",
                         MOTE_LARGEST_SIDE);
    mote_draw draw = {0};
    if (!mote_camera_at(scene, view, view->time, &draw.camera, error))
        return false;
    *out = (mote_frame){.scene = &out->keyed, .view = view, .exposures = 1, .generations_a_draw = 1};
    mote_keyed_scene(scene, view->time, (double)view->width / view->height, &out->keyed);
    scene = out->scene;
    out->has_models = mote_scene_has_models(scene);
    out->resolve = choose_resolve(scene);
    out->finish = plan_finish(scene, view);
    out->bloom = plan_bloom((float)scene->options.bloom, view->height);
    if (out->resolve == AS_MATTER)
        mote_plan_maps(out, &draw.camera);
    double particles = 0, light = 0;
    bool all_streak = true;
    while (mote_frame_next(out, &draw)) {
        particles += (double)draw.moment.from->count;
        light += (double)draw.moment.from->count * draw.usual_weight;
        all_streak &= (draw.moment.stages & MOTE_STAGE(streak)) != 0;
        out->has_solids |= draw.occludes;
        if (draw.body < scene->body_count && !draw.mirrored && !draw.sheds)
            out->finish.glow = MOTE_MAX(out->finish.glow, 1.1f * airborne_share(&draw));
    }
    if (scene->options.motion_blur > 0)
        out->exposures =
            (uint32_t)MOTE_CLAMP(BLURRED_PARTICLES / (particles + 1) + 0.5, 1,
                                 all_streak ? ceil(scene->options.motion_blur / LONGEST_EXPOSURE) : 8);
    out->streaked_share = (float)MOTE_MIN(STREAKED_PARTICLES / (particles + 1), 1);
    for (uint32_t i = 0; i <= scene->body_count; i++)
        if (body_at(scene, i)->placement_count)
            out->most_draws += (size_t)body_at(scene, i)->placement_count * out->exposures *
                               mote_generations(mote_first_pose(body_at(scene, i))) *
                               (1 + (scene->options.floor_reflection > 0)) *
                               (1 + (body_at(scene, i)->options.shed > 0));
    out->particle_count = particles * out->exposures;
    out->usual_weight = (float)(light / (particles + 1e-9) / out->exposures);
    out->unit = 1;
    while (out->unit < LARGEST_UNIT && 2 * out->unit * out->usual_weight < USUAL_DEPOSIT)
        out->unit *= 2;
    return true;
}
