/* All that a draw tells its particles. A vec3 packs best with one scalar after it. */

const int MOTE_POINTER_SAMPLES = 16;
const int MOTE_MOST_UNIFORMS = 16;
const int MOTE_POINTER_BURSTS = 3;

/* The most by which an effect's shade() may multiply a particle's size. */
const float LARGEST_GROWTH = 8.0;

/* How to read one end of a step. */
struct End {
    vec3 origin; /* position = origin + step * the stored integers */
    float size;  /* half the side of a square of a particle's area */
    vec3 step;
    float weight;     /* density at a particle's centre */
    vec3 color_scale; /* sRGB = color_offset + color_scale * the stored integers */
    float gain;       /* with `lift`, brightens a dark model */
    vec3 color_offset;
    float lift;
    float air;          /* 0 for a shape, 1 for a cloud */
    float air_size;     /* takes the place of `size` there */
    float bare;         /* 1 where its colours are all there is to see: a picture, or points with no surface */
    float has_model;    /* 1 where a model is drawn in place of resting particles */
    float floor_shadow; /* how much its casters cover in the floor's map */
    float patch_radius; /* within which a stored particle's children lie */
};

/* Which children a draw is of. All zero where every particle is stored. */
struct Generations {
    uint first;
    uint stored;
    uint drawn;
    float share; /* one over their number */
};

/* One stop on the pointer's trail, in pixels. */
struct PointerStop {
    vec2 place;
    vec2 travel; /* from the stop before */
    float per_squared_travel;
    float push;     /* how far its spring has followed */
    float drag;     /* the share of `travel` by which it carries a particle */
    float stirring; /* the same, in radii */
};

struct Pointer {
    PointerStop stops[MOTE_POINTER_SAMPLES];
    vec4 bursts[MOTE_POINTER_BURSTS]; /* x, y, age from 0 to 1, strength */
    vec3 right;                       /* one pixel at a depth of 1, in the body's own frame */
    float radius;                     /* pixels */
    vec3 down;
    float burst_radius;
    vec3 back;
    float per_burst_radius;
    float pixel_size; /* the length of each of those three */
    float eddy_frequency;
    float phase;
};

/* A place's turn, from 0 to 1, is the offset, plus its distances along the axis and from the origin, plus noise. */
struct Front {
    vec3 axis;
    float offset;
    float radial;
    float lumpy;
    float ragged;
    float mapped; /* if not 0, the turn is read from a map instead, and multiplied by this */
    vec4 to_map;  /* from x and y to texels: factors, then offsets */
};

/* A wave that moves what is at q by push * sine(dot(wave, q) + phase). The first few are the eddies. */
struct Shear {
    vec3 wave;
    float phase;
    vec3 push;
};
const int EDDY_SHEARS = 6;
const int SHEARS = 15;

const int LIFE_COLORS = 12;

struct Life {
    vec4 colors[12]; /* sRGB: the first, and then each change */
    vec3 size;
    float colored;
    vec3 opacity;
    float color_steps;
    vec3 glow;
    float lands; /* 1 if it is itself again at the end */
    vec3 edge;   /* linear light */
    float keeps_color;
};

const int SHORT_GRADIENT = 4;
const int LONGEST_GRADIENT = 12;

/* How many stops along a gradient a place is, and how much of the gradient shows at a blend of 0 and of 1. */
struct GradientAxis {
    vec3 center;
    float start;
    vec3 direction;
    float per_radius;
    float first_weight;
    float last_weight;
};

struct Gradient {
    GradientAxis axis;
    vec4 stops[LONGEST_GRADIENT];
};

/* How one end of a step moves. rig/ride.h has its table. */
struct Ride {
    vec3 travel; /* in a frame, where it is kept */
    float frame; /* at the start of the step */
    vec3 offset; /* its travel up to frame 0 */
    float rate;  /* frames in a second of the step */
    vec3 behind; /* how far what leaves is left behind */
    float first; /* frames that it stays between */
    float last;
    float length;
    float per_length;
    float lead; /* frames added for a particle that is still on it */
    vec3 now_offset; /* these two are for the middle of the shutter */
    float now;
    uint joint_count;
    uint node_count;
};

/* Where the places of one end lie on a moving picture. */
struct Film {
    vec4 across; /* in texels */
    vec4 down;
    vec2 last_texel;
};

/* The particles that stream off a shape. */
struct Shedding {
    vec3 wind;   /* in a life */
    float phase; /* in lives */
    float life;
    float oldest;    /* seconds since the shape was whole */
    float lasting;   /* 1, until the step that takes the shape away is nearly over */
    float per_speed; /* one over the speed at which a spot sheds fully */
    float by_speed;  /* the share that only a moving spot sheds */
    float patchy;
    float scatter;
    float now; /* seconds into the step, in the middle of the shutter */
};

/* The end of a step whose model is being drawn. */
struct ModelEnd {
    Front front;
    vec3 paint; /* sRGB, added to the share of its own colour that is kept */
    float kept;
    float blend; /* 0 for the start, 1 for the end */
    float opacity;
    float textured; /* 0 where its vertices have been painted over it */
    float is_picture;
    float is_cut_out;
};

struct Uniforms {
    End from;
    End to;

    /* Timing */
    vec4 easing; /* coefficients of s^2 to s^5; that of s makes their sum 1 */
    Front front;
    Front arrival; /* where particles must also arrive in order, so that a model can heal behind them */
    float stagger_random;
    float stagger_end; /* the order is read at `from` (0) or `to` (1) */
    float map_end; /* the same, for a map */
    float time;        /* seconds into the step */
    float shutter;
    float earlier; /* seconds from the middle of a streak to its tail */
    float shortest;
    float longest;
    float coasting; /* the least that a particle has, and how much more one may */
    float coasting_spread;
    float staying; /* added to the time of leaving: endless in a hold */
    float spread; /* the share of a duration that goes on waiting */
    uint seed;
    uint band_mask; /* the four bits of an index that say which band it is in */
    float per_band;
    uint banded_count;

    /* Motion, in the body's own frame */
    vec3 center;
    float height;
    vec3 origin;
    float reach;
    vec3 wind;
    float floor_y;
    float swirl;
    float bounce;
    float turbulence;
    Shear shears[15];
    vec3 half_size;    /* of the shape */
    float ground_y;    /* the floor, also where it is only a shadow's */
    float heap_radius; /* of a cone of the shape's sand */
    float velocity_scale;
    float drift;
    float sway;        /* more drift, for what is in the air while a host holds the time still */
    float cloudiness;  /* how much of the body is a cloud at rest */
    float drift_phase; /* phases are in turns, and go round a whole number of times a period */
    float twinkle_phase;

    /* Light, in the body's own frame */
    vec3 eye;
    float lighting;
    vec3 key_light;
    float brightness;
    vec3 rim_light;
    vec3 highlight;
    float sparkle;
    vec3 sky;
    float shadow;

    /* Matter. A span is the unit of the light's map and the floor's; rows are in the body's own frame. */
    Maps maps;
    vec4 nearness_row;
    vec4 light_x;
    vec4 light_y;
    vec4 light_z;
    vec4 floor_x;
    vec4 floor_z;
    vec4 floor_height;
    vec2 floor_lean;    /* how far a shadow moves for each unit of height */
    float light_cell;   /* the width of one in the middle of the light's map */
    float caster_cover; /* the area that a caster stands for, over its squared size */
    float spans_a_size; /* for a size in pixels, at the body's middle */
    float air_weight;   /* a factor for a particle in the air */
    uint glinting; /* the share that do, of 2^32 */
    float glint_size;

    /* Projection: pixel = (row_x, row_y) / row_w, with y down; row_z is a host's clip depth */
    vec4 row_x;
    vec4 row_y;
    vec4 row_z;
    vec4 row_w;
    vec4 earlier_x; /* the same, at the time of a streak's tail */
    vec4 earlier_y;
    vec4 earlier_w;
    float picture_width;
    float picture_height;
    float near;
    float fog;
    float fog_start;
    float mirror_fade;
    float size_over_depth; /* pixels = size * (size_over_depth / depth + size_fixed) */
    float size_fixed;
    float size_variation;
    float largest; /* half a side, in pixels */
    float focus;
    float aperture;
    float edge_blur;
    float blur_budget;                  /* the squared size above which blurred particles are thinned */
    float softness;                     /* of a round sprite's edge */
    float thickness;                    /* how far behind the nearest solid particle one still shows */
    vec4 sprite_mean;                   /* stands in for an image too small to see */
    Pointer pointer;
    float unit;                         /* what a density of 1 comes to in a sum */
    float rim_fade;
    float per_near;
    float smallest_disc; /* in pixels */

    Generations generations;
    Ride from_ride;
    Ride to_ride;
    Shedding shedding;
    Film from_film;
    Film to_film;
    Life life;
    ModelEnd model;
    Run run;
    Gradient from_gradient;
    Gradient to_gradient;

    vec4 params[MOTE_MOST_UNIFORMS]; /* the uniforms of a user's effect */
};

layout(std140) uniform Draw
{
    Uniforms U;
};

/* Which particle is a draw's nth caster. The bands of one patch each give a different part of it. */
uint caster_index(uint nth, uint stride)
{
    uint within = nth & uint(CASTER_RUN - 1), start = (nth - within) * stride;
    uint band = uint(float(int(start & U.band_mask)) * U.per_band);
    return start + ((band * stride) >> 4) * uint(CASTER_RUN) + within;
}
