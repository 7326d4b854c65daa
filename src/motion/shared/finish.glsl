/* All that a frame tells its pixels. */

/* How a frame's sums become light, and light a picture. */
const int AS_GLOW = 0;
const int AS_ADDED = 1;
const int AS_MATTER = 2;

/* The floor, where it is more than dots: a shadow, and perhaps a pool of light for that to fall in. */
struct Ground {
    /* From a pixel, as (x, y, 1), to a place on the floor in spans: (row_x, row_z) / row_w. All zero for none. */
    vec3 row_x;
    float shadow; /* the most that it darkens */
    vec3 row_z;
    float pool_spread; /* one over its squared radius; 0 for none */
    vec3 row_w;
    vec3 pool; /* in linear light */
    /* The floor's MapRegion, spelt out because WebGL lets structs nest only four deep. */
    float map_top;
    float map_width;
    float map_height;
    vec2 picture_size;
};

MapRegion region_of(Ground ground)
{
    return MapRegion(ground.map_top, ground.map_width, ground.map_height);
}

struct Finish {
    vec4 background; /* sRGB, premultiplied */
    Ground ground;
    float exposure;
    float glow;
    float grain;
    float grain_cells_a_pixel;
    uint grain_seed;
};

/* The uniforms of a GL pass. */
struct Pass {
    Finish finish;
    Maps maps;
    Sums sums;
    ivec2 picture_size;
    ivec2 target_corner;
    float per_unit;   /* density, for 1 in a sum */
    float bloom_span; /* pixels across a texel of the first level */
    float weight;     /* of this level of the bloom */
    float coarser_weight;
    uint point_side; /* to widen to */
    uint cleared_to;
};
