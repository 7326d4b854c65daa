/* What a GL renderer's own shaders need to know, beside the stages. The processor reads none of it. */

/* Of a texture that holds a list. */
const int LIST_WIDTH = 4096;

/* Where the sums are. `compute` has the slices one after another, and `points` side by side. */
struct Sums {
    uint stride; /* pixels in a row */
    uint rows;
    uint slice_size;
    uint frame_number;
    vec2 slice_step;
};

/* Of one part of a model. */
struct Material {
    vec4 has_maps; /* colour, emission, normal, finish */
    vec3 emissive;
    float alpha_cutoff;
    float metalness;
    float smoothness;
    float normal_scale;
};

/* Some particles of one draw, or some triangles. */
struct Run {
    Sums sums;
    Material material;
    uint first_index;
    uint index_step;
    uint count;
    uint caster_stride;
    uint from_details; /* where those streams start in their buffers, in words */
    uint to_details;
    uint velocities;
    uint rounds;         /* for a workgroup */
    uint generations;    /* for each stored particle */
    uint largest_cached; /* deposit */
    float point_shift;   /* from the middle of a fixed-size point to its last pixel */
    float image_level;
    float thinning; /* how many particles each stands for */
    vec2 cells_size;

    /* Among a host's geometry */
    vec2 target_corner;
    float exposure;
    float nearest_share; /* of its depth, to which a particle may come forward */
    float only;          /* the slice to draw; or -1 for the side that faces away, and 1 for the other */
};
