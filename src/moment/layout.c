#include "moment/layout.h"

#include "moment/shot.h"
#include <math.h>

#define USUAL_MARGIN 0.1f
/* Of the room, the most that stated shares take while other bodies have none. */
#define MOST_STATED 0.85f
enum { SPIN_SAMPLES = 8, FITTING_ROUNDS = 4 };

typedef struct box {
    vec3 low, high;
} box;

static vec3 size_of(box b)
{
    const vec3 size = sub(b.high, b.low);
    return vec3(fmaxf(size.x, 1e-4f), fmaxf(size.y, 1e-4f), size.z);
}

/* Of all a body's shapes, turned as the placement has them and at every angle of its spin, then scaled and
 * moved. With a distance, x and y are as the camera sees them from there. */
static box bound_shapes(const mote_body *body, const mote_placement *planned, float size, vec3 position,
                        float distance)
{
    box b = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    const double *own = planned->options.rotation;
    for (int turn = 0; turn < (planned->spin ? SPIN_SAMPLES : 1); turn++) {
        const mote_transform t =
            mote_rotation((double[]){own[0], own[1] + 360.0 * turn / SPIN_SAMPLES, own[2]}, size);
        for (const mote_recipe *recipe = body->recipes; recipe; recipe = recipe->next)
            for (int k = 0; !recipe->source && k < MOTE_OUTLINE_POINTS; k++) {
                vec3 p = add(position, mote_turned(&t, mote_outline_point(recipe->pose, k)));
                const float enlargement = distance ? distance / fmaxf(distance - p.z, 0.2f * distance) : 1;
                p = vec3(p.x * enlargement, p.y * enlargement, p.z);
                b.low = vec3(fminf(b.low.x, p.x), fminf(b.low.y, p.y), fminf(b.low.z, p.z));
                b.high = vec3(fmaxf(b.high.x, p.x), fmaxf(b.high.y, p.y), fmaxf(b.high.z, p.z));
            }
    }
    return b;
}

void mote_measure_for_layout(mote_scene *scene)
{
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (mote_placement *p = body->placements; p < body->placements + body->placement_count; p++) {
            const box b = bound_shapes(body, p, 1, vec3(0, 0, 0), 0);
            const double *given = p->options.position;
            p->extent = size_of(b);
            p->middle = mix3(b.low, b.high, 0.5f);
            p->position =
                isnan(*given) ? vec3(0, 0, 0) : vec3((float)given[0], (float)given[1], (float)given[2]);
        }
}

static vec3 picture_size(double aspect)
{
    return vec3((float)fmax(aspect, 1), (float)fmax(1 / aspect, 1), 0);
}

double mote_layout_distance(const mote_scene *scene, double aspect)
{
    return 0.5 * picture_size(aspect).y / mote_half_height(&(mote_shot){.fov = scene->options.fov});
}

/* The line that the bodies stand in. Lengths are along it, and widths across. */
typedef struct line {
    bool is_row;
    float picture_length, length, width, gap;
    float stated_factor, common_size;
} line;

static float length_of(const line *l, vec3 v)
{
    return l->is_row ? v.x : v.y;
}

static float width_of(const line *l, vec3 v)
{
    return l->is_row ? v.y : v.x;
}

/* A clone with a position stands by its body, and takes no room. */
static bool takes_room(const mote_placement *p)
{
    return p->options.sizing == MOTE_SIZING_FIT && !(p->node && !isnan(p->options.position[0]));
}

static float stated_size(const line *l, const mote_placement *p)
{
    return fminf((float)p->options.share * l->picture_length / length_of(l, p->extent),
                 l->width / width_of(l, p->extent));
}

static line plan_line(const mote_scene *scene)
{
    const mote_options *options = &scene->options;
    const vec3 picture = picture_size(scene->aspect);
    const float margins = 2 * (float)mote_unless_auto(options->margin, USUAL_MARGIN);
    line l = {.is_row = options->layout == MOTE_LAYOUT_ROW ||
                        (options->layout == MOTE_LAYOUT_ADAPTIVE && scene->aspect > 1)};
    l.picture_length = length_of(&l, picture);
    l.width = width_of(&l, picture) - margins;
    float count = 0, stated = 0, natural = 0, widest = 0;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (const mote_placement *p = body->placements; p < body->placements + body->placement_count; p++) {
            if (!takes_room(p))
                continue;
            count++;
            if (isnan(p->options.share)) {
                natural += length_of(&l, p->extent);
                widest = fmaxf(widest, width_of(&l, p->extent));
            } else {
                stated += stated_size(&l, p) * length_of(&l, p->extent);
            }
        }
    l.gap = fminf((float)options->gap, 0.5f * (l.picture_length - margins) / fmaxf(count - 1, 1));
    l.length = l.picture_length - margins - l.gap * (count - 1);
    l.stated_factor = fminf(l.length * (natural > 0 ? MOST_STATED : 1) / fmaxf(stated, 1e-9f), 1);
    l.common_size =
        natural > 0 ? fminf((l.length - stated * l.stated_factor) / natural, l.width / widest) : 1;
    return l;
}

static float size_in_line(const line *l, const mote_placement *p)
{
    return isnan(p->options.share) ? l->common_size : l->stated_factor * stated_size(l, p);
}

/* From the left or the top; the whole line is centred. */
static vec3 middle_in_line(const mote_scene *scene, const line *l, const mote_placement *wanted)
{
    float end = 0, middle = 0;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (const mote_placement *p = body->placements; p < body->placements + body->placement_count; p++)
            if (takes_room(p)) {
                const float length = size_in_line(l, p) * (float)p->scale * length_of(l, p->extent);
                middle = p == wanted ? end + 0.5f * length : middle;
                end += length + l->gap;
            }
    middle -= 0.5f * (end - l->gap);
    return l->is_row ? vec3(middle, 0, 0) : vec3(0, -middle, 0);
}

typedef struct spot {
    vec3 middle;
    float size; /* at a scale of 1 */
} spot;

/* Perspective enlarges what is near, so a solid is made smaller, and moved, until it is seen in its place. */
static spot allow_for_depth(const mote_scene *scene, const mote_body *body, const mote_placement *p,
                            spot flat)
{
    const float distance = (float)mote_layout_distance(scene, scene->aspect);
    spot s = flat;
    for (int round = 0; round < FITTING_ROUNDS && p->extent.z > 1e-4f; round++) {
        const float size = s.size * (float)p->scale;
        const box seen = bound_shapes(body, p, size, sub(s.middle, scale(p->middle, size)), distance);
        const vec3 error = sub(mix3(seen.low, seen.high, 0.5f), flat.middle),
                   room = scale(p->extent, flat.size * (float)p->scale);
        s.middle = sub(s.middle, vec3(error.x, error.y, 0));
        s.size *= fminf(room.x / size_of(seen).x, room.y / size_of(seen).y);
    }
    return s;
}

/* Behind whatever is in the line, and later bodies in front. */
static spot backdrop(const mote_scene *scene, const mote_body *body, const mote_placement *p)
{
    const vec3 picture = picture_size(scene->aspect);
    const float behind = 0.6f + 0.05f * (float)(scene->body_count - 1 - body->index);
    const float size = fmaxf(picture.x / p->extent.x, picture.y / p->extent.y) *
                       (1 + behind / (float)mote_layout_distance(scene, scene->aspect));
    return (spot){vec3(0, 0, -behind - 0.5f * size * p->extent.z), size};
}

static spot spot_of(const mote_scene *scene, const mote_body *body, const mote_placement *p)
{
    if (p->options.sizing == MOTE_SIZING_FILL)
        return backdrop(scene, body, p);
    const line l = plan_line(scene);
    p = takes_room(p) ? p : body->placements;
    return allow_for_depth(scene, body, p, (spot){middle_in_line(scene, &l, p), size_in_line(&l, p)});
}

void mote_lay_out(const mote_scene *scene, const mote_body *body, const mote_placement *planned,
                  mote_placement *keyed)
{
    const spot s = spot_of(scene, body, planned);
    keyed->scale *= s.size;
    /* Keys scale it and turn it about its middle. */
    const mote_transform at_rest = mote_rotation(planned->options.rotation, 1);
    const mote_transform now = mote_rotation(keyed->options.rotation, (float)keyed->scale);
    const vec3 own_middle = vec3(dot(planned->middle, at_rest.x), dot(planned->middle, at_rest.y),
                                 dot(planned->middle, at_rest.z));
    keyed->position = add(keyed->position, sub(s.middle, mote_turned(&now, own_middle)));
}

void mote_bound_layout(mote_scene *scene)
{
    scene->middle = vec3(0, 0, 0);
    scene->radius = 1e-3f;
    scene->floor_level = 0;
    for (const mote_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        for (const mote_placement *p = body->placements; p < body->placements + body->placement_count; p++) {
            const spot s = spot_of(scene, body, p);
            const vec3 middle = add(s.middle, p->position),
                       half = scale(p->extent, 0.5f * s.size * (float)p->scale);
            scene->radius = fmaxf(scene->radius,
                                  length(add(vec3(fabsf(middle.x), fabsf(middle.y), fabsf(middle.z)), half)));
            scene->floor_level = fminf(scene->floor_level, middle.y - half.y);
        }
}
