/* One particle on its way through the stages. Each stage fills in or changes a few fields. */

/* clang-format off */
#define PARTICLE_FIELDS(UINT, FLOAT, VEC3) \
    UINT(random) \
    UINT(from_levels) /* of red, green and blue */ \
    UINT(to_levels) \
    VEC3(from) \
    VEC3(to) \
    FLOAT(pace)     /* 0 to 1: how long it takes; shared with its neighbours in memory */ \
    FLOAT(order)    /* 0 to 1: when it leaves */ \
    FLOAT(progress) /* 0 to 1, steadily in time */ \
    FLOAT(blend)    /* 0 to 1: how much it looks like `to` */ \
    FLOAT(flight)   /* 0 at rest, 1 in mid-air */ \
    VEC3(position) \
    VEC3(color) \
    VEC3(normal) \
    FLOAT(openness) \
    FLOAT(loose)    /* 0 on a closed surface, 1 where it shows from every side */ \
    FLOAT(weight) \
    FLOAT(x) \
    FLOAT(y) \
    FLOAT(depth) \
    FLOAT(size)     /* half a side, in pixels */ \
    FLOAT(occludes)
/* clang-format on */

#define UINT_FIELD(name) uint name;
#define FLOAT_FIELD(name) float name;
#define VEC3_FIELD(name) vec3 name;

/* pose/pose.h gives the layout of the stored words. */
STRUCT(Particle)
{
    uint index;
    uint from_xy;
    uint from_zc;
    uint from_detail;
    uint to_xy;
    uint to_zc;
    uint to_detail;
    uint velocity;
    PARTICLE_FIELDS(UINT_FIELD, FLOAT_FIELD, VEC3_FIELD)
};
