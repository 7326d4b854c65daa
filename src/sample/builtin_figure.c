/* A standing person, 1.78 m and seven and a half heads tall: masses blended into a distance field. */
#include "base/maths.h"
#include "base/parallel.h"
#include "sample/builtin.h"
#include "sample/builtin_gait.h"
#include "sample/builtin_nets.h"
#include <math.h>

enum { BODY, ARM };

/* A cone with round ends, in millimetres. One off the centre line is mirrored. */
typedef struct mass {
    int16_t ends[2][4]; /* x y z radius */
    uint8_t stretch[3]; /* of the radii along x, y and z, in tenths */
    int8_t blend;       /* how far it melts into those before it; negative carves */
    uint8_t bone;
} mass;

static const mass masses[] = {
    {{{0, 1310, 2, 108}, {0, 1310, 2, 108}}, {13, 18, 10}, 1, CHEST},            /* ribs */
    {{{0, 1130, 12, 88}, {0, 1020, 6, 92}}, {13, 17, 10}, 34, PELVIS},           /* waist */
    {{{58, 985, -4, 68}, {88, 840, 4, 81}}, {10, 16, 10}, 28, PELVIS},           /* hip */
    {{{0, 950, 10, 66}, {0, 882, 6, 42}}, {10, 10, 12}, 24, PELVIS},             /* pelvis */
    {{{56, 918, -36, 70}, {56, 918, -36, 70}}, {11, 14, 10}, 30, PELVIS},        /* buttock */
    {{{52, 1362, 56, 47}, {138, 1410, 10, 37}}, {14, 14, 10}, 28, CHEST},        /* chest */
    {{{92, 1388, -36, 56}, {50, 1240, -14, 48}}, {12, 14, 10}, 34, CHEST},       /* back */
    {{{10, 1476, -22, 46}, {156, 1432, -12, 38}}, {10, 11, 12}, 30, CHEST},      /* slope of the shoulder */
    {{{30, 1460, 42, 8}, {150, 1458, 6, 10}}, {10, 10, 10}, 16, CHEST},          /* collarbone */
    {{{0, 1480, -12, 51}, {0, 1620, 2, 47}}, {10, 10, 11}, 20, CHEST},           /* neck */
    {{{89, 820, 6, 78}, {88, 500, 4, 47}}, {10, 12, 11}, 6, THIGH},              /* thigh */
    {{{100, 745, 18, 62}, {88, 620, 16, 47}}, {10, 22, 10}, 16, THIGH},          /* front of the thigh */
    {{{88, 500, 4, 46}, {84, 100, -18, 26}}, {10, 12, 11}, 3, SHIN},             /* shin */
    {{{88, 505, 30, 25}, {88, 505, 30, 25}}, {11, 17, 10}, 14, SHIN},            /* kneecap */
    {{{90, 345, -22, 51}, {85, 240, -22, 30}}, {10, 24, 10}, 16, SHIN},          /* calf */
    {{{84, 29, -36, 29}, {84, 72, -18, 28}}, {10, 10, 11}, 14, FOOT},            /* heel and ankle */
    {{{86, 48, 0, 34}, {102, 22, 96, 22}}, {10, 11, 10}, 20, FOOT},              /* instep */
    {{{96, 19, 50, 18}, {108, 15, 128, 16}}, {23, 10, 22}, 14, FOOT},            /* toes */
    {{{178, 1408, -10, 52}, {206, 1320, -16, 37}}, {10, 11, 11}, 16, UPPER_ARM}, /* shoulder */
    {{{204, 1310, -18, 36}, {236, 1125, -26, 33}}, {10, 12, 11}, 8, UPPER_ARM},  /* upper arm */
    {{{215, 1255, -18, 39}, {215, 1255, -18, 39}}, {10, 26, 12}, 10, UPPER_ARM}, /* its muscles */
    {{{241, 1085, -19, 36}, {266, 885, 20, 20}}, {10, 24, 11}, 8, FOREARM},      /* forearm */
    {{{269, 846, 27, 15}, {274, 806, 36, 15}}, {10, 19, 26}, 16, FOREARM},       /* palm */
    {{{276, 785, 58, 12}, {256, 720, 68, 10}}, {10, 10, 11}, 8, FOREARM},        /* fingers */
    {{{277, 785, 40, 12}, {252, 708, 48, 10}}, {10, 10, 11}, 4, FOREARM},
    {{{276, 785, 21, 12}, {252, 720, 27, 10}}, {10, 10, 11}, 4, FOREARM},
    {{{260, 845, 46, 16}, {240, 778, 82, 10}}, {10, 10, 10}, 10, FOREARM}, /* thumb */
    {{{0, 1696, 0, 87}, {0, 1696, 0, 87}}, {9, 10, 11}, 12, HEAD},         /* skull */
    {{{0, 1660, 26, 69}, {0, 1588, 62, 35}}, {10, 10, 10}, 12, HEAD},      /* face and chin */
    {{{0, 1618, 24, 48}, {0, 1575, 73, 22}}, {12, 10, 10}, 10, HEAD},      /* jaw */
    {{{28, 1667, 103, 13}, {44, 1667, 95, 12}}, {12, 9, 10}, -20, HEAD},   /* eye socket */
    {{{0, 1670, 88, 7}, {0, 1636, 103, 10}}, {13, 10, 10}, 13, HEAD},      /* nose */
    {{{0, 1602, 90, 10}, {0, 1602, 90, 10}}, {25, 9, 12}, 7, HEAD},        /* lips */
    {{{74, 1662, -2, 11}, {70, 1644, 4, 9}}, {8, 13, 13}, 8, HEAD},        /* ear */
};

/* The pose, with the weight on the right leg: how far each side moves at each height. */
enum { LEVELS = 7 };
static const int16_t levels[LEVELS] = {0, 90, 500, 900, 1150, 1440, 1800};
static const int8_t shifts[2][2][LEVELS][3] = {
    [BODY] = {{{34, 0, -8}, {32, 0, -8}, {0, 5, -8}, {-36, 13, 0}, {-18, 4, 4}, {2, -11, 0}, {0, -4, 0}},
              {{46, 0, 44}, {40, 0, 36}, {-16, -14, 58}, {-34, -17, 6}, {-18, -6, 4}, {2, 7, 0}, {0, -4, 0}}},
    [ARM] = {{{0}, {0}, {-10, -11, 0}, {-14, -11, -4}, {-10, -11, -8}, {2, -11, 0}, {0}},
             {{0}, {0}, {-50, 18, 74}, {-24, 12, 30}, {-4, 7, -8}, {2, 7, 0}, {0}}},
};

static const float CELL = 9, FAR = 50;
static const float ORIGIN[3] = {-360, -27, -180};
static const mote_palette palette = {{255, 84, 100}, {255, 120, 84}, {255, 164, 72}, {255, 206, 104}};

/* `side` is 0 for the figure's right, at negative x, and 1 for its left. */
static void pose_end(const mass *part, int end, int side, bool at_ease, float *out)
{
    const int16_t *rest = part->ends[end];
    int level = 0;
    while (rest[1] > levels[level + 1])
        level++;
    const float up = (float)(rest[1] - levels[level]) / (float)(levels[level + 1] - levels[level]);
    const float own = MOTE_MIN(0.5f + (float)rest[0] / 160, 1); /* The middle follows both sides. */
    for (int k = 0; k < 3; k++) {
        out[k] = (float)(k || side ? rest[k] : -rest[k]) - ORIGIN[k];
        for (int from = 0; from < 2 && at_ease && part->bone != HEAD; from++) {
            const int8_t(*shift)[3] =
                shifts[part->bone == UPPER_ARM || part->bone == FOREARM ? ARM : BODY][from] + level;
            out[k] +=
                (from == side ? own : 1 - own) * ((1 - up) * (float)shift[0][k] + up * (float)shift[1][k]);
        }
    }
}

/* A mass in the space where its ends are spheres. */
typedef struct cone {
    float start[3], axis[3], squash[3];
    float length, radius, taper, lean, blend, sign;
    int low[3], high[3]; /* the cells that it can change */
} cone;

static cone pose_mass(const mass *part, int side, bool at_ease)
{
    static const int sizes[3] = {MOTE_FIELD_X, MOTE_FIELD_Y, MOTE_FIELD_Z};
    cone made = {
        .radius = part->ends[0][3], .blend = fabsf((float)part->blend), .sign = part->blend < 0 ? -1 : 1};
    float end[3], squared = 1e-6f;
    pose_end(part, 0, side, at_ease, made.start);
    pose_end(part, 1, side, at_ease, end);
    for (int k = 0; k < 3; k++) {
        made.squash[k] = 10 / (float)part->stretch[k];
        made.axis[k] = (end[k] - made.start[k]) * made.squash[k];
        squared += made.axis[k] * made.axis[k];
        const float reach = MOTE_MAX(made.radius, part->ends[1][3]) / made.squash[k] + FAR;
        made.low[k] = MOTE_MAX((int)((MOTE_MIN(made.start[k], end[k]) - reach) / CELL) + 1, 0);
        made.high[k] = MOTE_MIN((int)((MOTE_MAX(made.start[k], end[k]) + reach) / CELL) + 1, sizes[k]);
    }
    made.length = sqrtf(squared);
    for (int k = 0; k < 3; k++)
        made.axis[k] /= made.length;
    made.taper = ((float)part->ends[1][3] - made.radius) / made.length;
    made.lean = made.taper / sqrtf(1 - made.taper * made.taper);
    return made;
}

static inline float distance_to(const cone *c, float x, float y, float z)
{
    x = (x - c->start[0]) * c->squash[0];
    y = (y - c->start[1]) * c->squash[1];
    z = (z - c->start[2]) * c->squash[2];
    const float along = x * c->axis[0] + y * c->axis[1] + z * c->axis[2];
    const float touch = along + c->lean * sqrtf(fabsf(x * x + y * y + z * z - along * along));
    const float ahead = MOTE_MAX(touch, 0), t = MOTE_MIN(ahead, c->length);
    x -= t * c->axis[0];
    y -= t * c->axis[1];
    z -= t * c->axis[2];
    const float squared = x * x + y * y + z * z + 1e-3f;
    x *= c->squash[0];
    y *= c->squash[1];
    z *= c->squash[2];
    /* Dividing by the slope undoes the squash, near enough. */
    return (sqrtf(squared) - c->radius - c->taper * t) * sqrtf(squared / (x * x + y * y + z * z + 1e-3f));
}

static void blend_row(const cone *c, int y, int z, float *restrict row)
{
    const float softness = 0.25f / c->blend;
    for (int x = c->low[0]; x < c->high[0]; x++) {
        const float before = c->sign * row[x];
        const float own = distance_to(c, (float)x * CELL, (float)y * CELL, (float)z * CELL);
        const float near = c->blend - fabsf(before - own), overlap = MOTE_MAX(near, 0);
        row[x] = c->sign * (MOTE_MIN(before, own) - overlap * overlap * softness);
    }
}

typedef struct sculpting {
    float *field;
    bool at_ease; /* otherwise it stands square, to be bound */
} sculpting;

static void fill_layers(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const sculpting *job = context;
    float *field = job->field;
    for (size_t i = begin * MOTE_FIELD_X * MOTE_FIELD_Z; i < end * MOTE_FIELD_X * MOTE_FIELD_Z; i++)
        field[i] = 2 * FAR;
    for (const mass *part = masses; part < masses + MOTE_COUNT_OF(masses); part++)
        for (int side = 0; side < (part->ends[0][0] ? 2 : 1); side++) {
            const cone c = pose_mass(part, side, job->at_ease);
            for (int y = MOTE_MAX(c.low[1], (int)begin); y < MOTE_MIN(c.high[1], (int)end); y++)
                for (int z = c.low[2]; z < c.high[2]; z++)
                    blend_row(&c, y, z, field + (y * MOTE_FIELD_Z + z) * MOTE_FIELD_X);
        }
}

/* From cells to metres, with the head turned a little towards the free leg. */
static void finish_vertex(float *position, float *normal, uint8_t *color, bool at_ease)
{
    for (int k = 0; k < 3; k++)
        position[k] = (position[k] * CELL + ORIGIN[k]) / 1000;
    const float sine = (at_ease ? 0.16f : 0) * MOTE_CLAMP((position[1] - 1.48f) * 12, 0, 1),
                cosine = sqrtf(1 - sine * sine);
    mote_builtin_turn(position, 2, 0, cosine, sine);
    mote_builtin_turn(normal, 2, 0, cosine, sine);
    mote_palette_color(palette, position[1] / 1.75f, color);
}

static bool sculpt(bool at_ease, mote_shape *out, mote_error *error)
{
    const mote_host *host = out->arena.host;
    float *field = mote_alloc(host, MOTE_FIELD_X * MOTE_FIELD_Y * MOTE_FIELD_Z, sizeof *field, error);
    if (!field)
        return false;
    mote_parallel_for(host, MOTE_FIELD_Y, 13, fill_layers, &(sculpting){field, at_ease});
    mote_builder builder;
    const bool ok = mote_builtin_net(field, &builder, out, error);
    mote_free(host, field);
    for (size_t i = 0; ok && i < out->mesh.vertex_count; i++)
        finish_vertex(builder.positions + 3 * i, builder.normals + 3 * i, builder.colors + 4 * i, at_ease);
    return ok;
}

bool mote_builtin_figure(mote_shape *out, mote_error *error)
{
    mote_list_figure_clips(out);
    return sculpt(true, out, error);
}

/* Each vertex goes with the mass that it is nearest to. */
bool mote_builtin_moving_figure(const mote_clip_desc *clips, mote_shape *out, mote_error *error)
{
    uint8_t *joints =
        sculpt(false, out, error) ? mote_arena_alloc(&out->arena, out->mesh.vertex_count, 1, error) : NULL;
    if (!joints)
        return false;
    cone cones[MOTE_COUNT_OF(masses)];
    for (size_t i = 0; i < MOTE_COUNT_OF(masses); i++)
        cones[i] = pose_mass(&masses[i], 1, false);
    for (size_t vertex = 0; vertex < out->mesh.vertex_count; vertex++) {
        const float *at = out->mesh.positions + 3 * vertex;
        float least = INFINITY;
        for (size_t i = 0; i < MOTE_COUNT_OF(masses); i++) {
            const float distance = distance_to(&cones[i], 1000 * fabsf(at[0]) - ORIGIN[0],
                                               1000 * at[1] - ORIGIN[1], 1000 * at[2] - ORIGIN[2]);
            joints[vertex] = distance < least ? mote_figure_joint(masses[i].bone, at[0] > 0) : joints[vertex];
            least = MOTE_MIN(least, distance);
        }
    }
    return mote_rig_figure(joints, clips, out, error);
}
