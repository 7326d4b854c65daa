/* Three small maps tell particles about each other. A few particles, the casters, mark cells in each with
 * their nearness, and a cell keeps the greatest. Two by two cells are then filtered to one texel.
 * In both cells and texels, zero means that nothing is there. */

const int VIEW_MAP = 0;  /* along the camera's rays: what hides what */
const int LIGHT_MAP = 1; /* along the main light: what shades what */
const int FLOOR_MAP = 2; /* down to the floor */
const int MAP_COUNT = 3;

/* Texels round each map that no caster marks, so that filters need not clamp. */
const int MAP_BORDER = 14;
/* The view's map reaches this many cells past the picture. */
const float VIEW_MAP_OVERHANG = 6.0;
const float NEAREST_DEPTH = 65535.0;

/* Half a side, in pixels, above which a particle of matter is shaded as a ball. */
const float SMALLEST_BEAD = 1.25;

/* Casters lie in runs of this many. */
const int CASTER_RUN = 16;

/* The maps lie one under another. In texels, borders included; a map that is not wanted has no height. */
struct MapRegion {
    float top;
    float width;
    float height;
};

struct Maps {
    MapRegion regions[3];
    float cells_a_pixel; /* of the view's map */
    float view_cell;     /* its width, as a difference in nearness */
};

/* The light's map and the floor's are finest in the middle, and end two spans from it. This takes a place
 * in spans to one from -1 to 1. */
vec2 squeezed(vec2 place)
{
    vec2 within = clamp(place, -2.0, 2.0);
    return within * (1.0 - 0.25 * abs(within));
}

/* How much of a middle cell's sharpness is left there, along each axis. */
vec2 sharpness_at(vec2 place)
{
    return max(1.0 - 0.5 * abs(place), 0.0);
}

/* How far a map's filter spreads a mark, in texels. */
int filter_reach(int map)
{
    return map == VIEW_MAP ? 1 : map == LIGHT_MAP ? 3 : 6;
}

float texels_a_span(MapRegion region)
{
    return 0.5 * region.width - float(MAP_BORDER);
}

vec2 texel_of_place(MapRegion region, vec2 place)
{
    return squeezed(place) * texels_a_span(region) + 0.5 * region.width + vec2(0.0, region.top);
}
