/* The pointer's trail and its bursts. Each stop on the trail pushes through a spring, from when the pointer
 * came to when it left, and drags particles along the way that it came. */
#include "frame/look.h"

#include "motion/prelude.h"

#define SETTLING_SECONDS 1.1
#define SHORTEST_STOP (SETTLING_SECONDS / (MOTE_POINTER_TRAIL - 1))
#define BURST_SECONDS 1.5
/* In picture heights, at a pointer.burst of 1. */
#define BURST_RADIUS 0.36f

_Static_assert(MOTE_POINTER_TRAIL == MOTE_POINTER_SAMPLES && MOTE_POINTER_CLICKS == MOTE_POINTER_BURSTS,
               "one uniform for each");

/* From 1 to 0, as what happened `age` seconds ago dies away. */
static double remaining(double age)
{
    return 1 - MOTE_CLAMP(age / SETTLING_SECONDS, 0, 1);
}

/* How far a spring has followed a push that began `age` seconds ago. */
static double followed(double age)
{
    const double left = remaining(age);
    return 1 - left * left * left * mote_cos(7.5 * (1 - left));
}

static float strength(const mote_pointer *pointer, uint32_t stop)
{
    return (float)(followed(pointer->now - pointer->trail[stop].arrived) -
                   followed(pointer->now - pointer->trail[stop].left));
}

/* From 0 to 1 while it lasts. */
static float burst_age(const mote_pointer *pointer, uint32_t click)
{
    const double age = (pointer->now - pointer->clicks[click].time) / BURST_SECONDS;
    return pointer->clicks[click].happened && age >= 0 && age < 1 ? (float)age : 1;
}

static bool pushes(const mote_pointer *pointer)
{
    bool any = false;
    for (uint32_t stop = 0; stop < MOTE_POINTER_TRAIL; stop++)
        any |= strength(pointer, stop) != 0;
    return any;
}

static bool bursts(const mote_pointer *pointer)
{
    bool any = false;
    for (uint32_t click = 0; click < MOTE_POINTER_CLICKS; click++)
        any |= burst_age(pointer, click) < 1;
    return any;
}

static bool is_near_picture(float x, float y)
{
    return x > -2 && x < 3 && y > -2 && y < 3;
}

bool mote_pointer_update(mote_pointer *pointer, bool present, float x, float y, double now)
{
    uint32_t stop = pointer->newest % MOTE_POINTER_TRAIL;
    present = present && is_near_picture(x, y);
    if (pointer->present)
        pointer->trail[stop].left = now;
    const bool moved = x != pointer->trail[stop].x || y != pointer->trail[stop].y;
    if (present && (!pointer->present || (moved && now - pointer->trail[stop].arrived >= SHORTEST_STOP))) {
        const uint32_t before = stop;
        pointer->newest = stop = (stop + 1) % MOTE_POINTER_TRAIL;
        pointer->trail[stop].arrived = pointer->trail[stop].left = now;
        pointer->trail[stop].from_x = pointer->present ? pointer->trail[before].x : x;
        pointer->trail[stop].from_y = pointer->present ? pointer->trail[before].y : y;
    }
    if (present) {
        pointer->trail[stop].x = x;
        pointer->trail[stop].y = y;
    }
    pointer->present = present;
    pointer->now = now;
    return present || pushes(pointer) || bursts(pointer);
}

void mote_pointer_click(mote_pointer *pointer, float x, float y, double now)
{
    uint32_t oldest = 0;
    pointer->now = now;
    for (uint32_t click = 1; click < MOTE_POINTER_CLICKS; click++)
        oldest = burst_age(pointer, click) > burst_age(pointer, oldest) ? click : oldest;
    if (!is_near_picture(x, y))
        return;
    pointer->clicks[oldest].x = x;
    pointer->clicks[oldest].y = y;
    pointer->clicks[oldest].time = now;
    pointer->clicks[oldest].happened = true;
}

static PointerStop stop_in_pixels(const mote_pointer *pointer, uint32_t stop, float wake, const Uniforms *u)
{
    const float x = pointer->trail[stop].x, y = pointer->trail[stop].y;
    const float left = (float)remaining(pointer->now - pointer->trail[stop].arrived);
    /* The way that it came shrinks into the stop, or a pointer at rest would leave a slot behind it. */
    const float kept = ease(2 * left);
    const vec2 travel = vec2((x - pointer->trail[stop].from_x) * u->picture_width * kept,
                             (y - pointer->trail[stop].from_y) * u->picture_height * kept);
    const float squared = square(travel.x) + square(travel.y);
    /* Quick to rise and slow to fall. However fast the pointer, it drags a few radii at most. */
    const float swell = 4.2f * ease(left) * left * (1 - left * left * left);
    const float drag = wake * swell * 0.45f / sqrt(1 + squared / square(2.5f * u->pointer.radius));
    return (PointerStop){.place = vec2(x * u->picture_width, y * u->picture_height),
                         .travel = travel,
                         .per_squared_travel = 1 / (squared + 1),
                         .push = strength(pointer, stop),
                         .drag = drag,
                         .stirring = drag * sqrt(squared) / u->pointer.radius};
}

/* What moves a particle one pixel that way, at a depth of 1. */
static vec3 step_in_body(const mote_styling *s, vec3 way)
{
    const mote_transform *t = &s->transform;
    return scale(vec3(dot(way, t->x), dot(way, t->y), dot(way, t->z)),
                 1 / (dot(t->x, t->x) * s->camera->pixels_a_unit));
}

mote_stage_set mote_set_pointer(const mote_styling *s, Uniforms *u)
{
    const mote_pointer *pointer = s->frame->view->pointer;
    const mote_options *scene = &s->frame->scene->options;
    const bool pushing = pointer && scene->pointer_radius > 0 && pushes(pointer);
    const bool bursting = pointer && scene->pointer_burst > 0 && bursts(pointer);
    if (!pushing && !bursting)
        return 0;
    Pointer *out = &u->pointer;
    *out =
        (Pointer){.right = step_in_body(s, s->camera->right),
                  .down = step_in_body(s, scale(s->camera->up, -1)),
                  .back = step_in_body(s, s->camera->back),
                  .radius = max((float)scene->pointer_radius * u->picture_height, 1e-3f),
                  .burst_radius = max(BURST_RADIUS * (float)scene->pointer_burst * u->picture_height, 1e-3f),
                  .phase = (float)(0.3 * pointer->now - floor(0.3 * pointer->now))};
    out->per_burst_radius = 1 / out->burst_radius;
    out->pixel_size = length(out->right);
    out->eddy_frequency = 1 / (0.3f * u->picture_height * out->pixel_size * s->depth);
    for (uint32_t stop = 0; pushing && stop < MOTE_POINTER_TRAIL; stop++)
        out->stops[stop] = stop_in_pixels(pointer, stop, (float)scene->pointer_wake, u);
    for (uint32_t click = 0; bursting && click < MOTE_POINTER_CLICKS; click++)
        out->bursts[click] = vec4(pointer->clicks[click].x * u->picture_width,
                                  pointer->clicks[click].y * u->picture_height, burst_age(pointer, click), 1);
    return MOTE_STAGE(push);
}
