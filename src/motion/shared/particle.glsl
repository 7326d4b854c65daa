/* A particle's words in the two poses; pose/pose.h gives their layout. */
struct Stored {
    uint index;
    uint from_xy;
    uint from_zc;
    uint from_detail;
    uint to_xy;
    uint to_zc;
    uint to_detail;
    uint velocity;
    uint generation; /* counted from the first of its draw */
};

/* One particle on its way through the stages. Each stage fills in or changes a few fields. */
struct Particle {
    uint random;
    uint from_levels; /* of red, green and blue */
    uint to_levels;
    vec3 from;
    vec3 to;
    float pace;     /* 0 to 1: how long it takes; shared with its neighbours in memory */
    float order;    /* 0 to 1: when it leaves */
    float progress; /* 0 to 1, steadily in time */
    float blend;    /* 0 to 1: how much it looks like `to` */
    float flight;   /* 0 at rest, 1 in mid-air */
    vec3 position;
    vec3 color;
    vec3 normal;
    float openness;
    float loose; /* 0 on a closed surface, 1 where it shows from every side */
    float weight;
    float opacity; /* as an effect's shade() leaves it */
    float growth;  /* the same, for size */
    float x;
    float y;
    float depth;
    float size; /* half a side, in pixels; but in an effect's shade(), a factor */
    float occludes;
    float air;      /* 0 as part of a surface, 1 as dust */
    float facing;   /* the cosine between its normal and the way to the eye */
    float reversed; /* 1 on the far side of a closed surface */
    float nearness; /* to the camera, as the view's map has it */
    vec2 in_map;
    vec4 texel;
    float slice; /* 0, 1 or 2: before, on or behind the nearest surface */
    float sun;   /* the share of the main light that reaches it */
    float turn;  /* of the place that it leaves, and of the one that it joins */
    float arrival_turn;
    float rate; /* one over the share of its duration that it spends moving */
    float glow;
    vec3 emission;
    float bead; /* how much it is shaded as a ball */
    vec2 axis;  /* half the length of a streak or flake, in pixels */
    float time; /* into the step, within the shutter */

    /* Riding */
    vec3 bound_from; /* in the bind pose */
    vec3 bound_to;
    vec3 from_normal;
    vec3 to_normal;
    float leaves; /* when */
    float arrives;
    float coasting; /* seconds in which the air stops it; it goes as far as it would in a third of those */
    float away; /* seconds since it left, or until it arrives; 0 while it rides */
    float frame;
    float step;   /* from that frame to the next, or 0 past the ends of a clip */
    float lap;    /* the same frame, but counted on through every lap */
    float on_joints; /* 0 where it follows vertices */
    vec4 before_x; /* the rows of its matrix in the frames before and after */
    vec4 before_y;
    vec4 before_z;
    vec4 after_x;
    vec4 after_y;
    vec4 after_z;
    vec3 lag;      /* what it has yet to coast */
    float speed;
    Stored stored;
};
