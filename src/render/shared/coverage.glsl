/* How much of a pixel a particle covers. (dx, dy) is from its centre to the pixel's, and `size` is
 * half a side, at least 0.5. Over all pixels each sums to the area, wherever the centre is. */

/* Up to this size every sprite is a square, whose sum is exact. */
const float LARGEST_PLAIN_SIZE = 1.0;

/* A solid particle hides the pixels that it covers this much. */
const float OCCLUDING_COVERAGE = 0.3;

float square_coverage(float dx, float dy, float size)
{
    return saturate(size + 0.5 - abs(dx)) * saturate(size + 0.5 - abs(dy));
}

float round_edge(float size, float softness)
{
    return 1.4 + softness * (size - 0.5);
}

/* A little under the disc of equal area, since a soft edge adds more outside than it takes inside. */
float round_radius(float size, float edge)
{
    return sqrt(1.2732 * size * size - 0.05 * edge * edge);
}

float disc_coverage(float dx, float dy, float size, float softness)
{
    float edge = round_edge(size, softness);
    return ease(0.5 + (round_radius(size, edge) - sqrt(dx * dx + dy * dy)) * (1.0 / edge));
}

float round_coverage(float dx, float dy, float size, float softness)
{
    float disc = disc_coverage(dx, dy, size, softness);
    return size > LARGEST_PLAIN_SIZE ? disc : square_coverage(dx, dy, size);
}

/* A bead weighs most in its middle, so that it stands out from those it overlaps. */
float bead_weight(float dx, float dy, float size, float bead)
{
    float within = max(1.0 - (dx * dx + dy * dy) * (0.785 / (size * size)), 0.0);
    return 1.0 + bead * saturate(size - SMALLEST_BEAD) * (7.0 * square(square(within)) - 0.15);
}

/* It is darkest in a ring, where it meets its neighbours. Outside that it is its plain colour again, since its
 * fringe shows only where they are missing, and would draw a line there. */
float bead_shade(float dx, float dy, float size, float bead)
{
    float away = (square(dx + 0.06 * size) + square(dy + 0.08 * size)) * (0.785 / (size * size));
    float shade = max(0.3 - 2.0 * away, min(1.3 * away - 0.85, 0.0));
    return 1.0 + bead * saturate(size - SMALLEST_BEAD) * shade;
}

/* Half a streak's length at most, in picture heights. */
const float LONGEST_STREAK = 0.08;

/* The point of a streak that is nearest to a pixel, from -1 to 1 along its axis. */
float along_streak(float dx, float dy, float axis_x, float axis_y)
{
    return clamp((dx * axis_x + dy * axis_y) * (1.0 / max(axis_x * axis_x + axis_y * axis_y, 1e-12)), -1.0, 1.0);
}

/* A rhombus, `size` to either side of its axis. */
float flake_coverage(float dx, float dy, float axis_x, float axis_y, float size)
{
    vec2 offset = vec2(dx, dy), axis = vec2(axis_x, axis_y);
    float half_length = max(length(axis), 0.7);
    vec2 way = axis * inversesqrt(dot(axis, axis));
    float along = abs(dot(offset, way)), across = abs(offset.x * way.y - offset.y * way.x);
    float inside = (half_length * size - along * size - across * half_length) * inversesqrt(square(half_length) + square(size));
    return saturate(inside + 0.5) * saturate(half_length + 0.5 - along) * saturate(size + 0.5 - across);
}

/* The least and greatest dx at which a streak or flake may touch the rows from dy = `top` to `bottom`. */
vec2 span_of_rows(vec2 axis, float reach, float top, float bottom)
{
    float per_row = 1.0 / (abs(axis.y) > 1e-3 ? axis.y : 1e-3);
    vec2 ends = clamp(vec2(top - reach, bottom + reach) * per_row, -1.0, 1.0) * axis.x;
    return vec2(min(ends.x, ends.y) - reach, max(ends.x, ends.y) + reach);
}

/* No pixel whose centre is this far away, along x or y, is touched. */
float coverage_reach(float size, float softness, bool is_round)
{
    float edge = round_edge(size, softness);
    float disc = round_radius(size, edge) + 0.5 * edge;
    return is_round && size > LARGEST_PLAIN_SIZE ? disc : size + 0.5;
}

/* What a particle adds to a pixel that it covers. Bounded, so that one deposit cannot wrap a sum. */
vec4 deposit_of(vec3 color, float weight, float unit)
{
    float amount = saturate(weight * (unit * (1.0 / 33554432.0))) * 33554432.0;
    float most = 32.0 * amount;
    vec3 share = color * (1.0 / 32.0);
    return vec4(saturate(share) * most, amount);
}

bool is_visible(float x, float y, float reach, float weight, float width, float height)
{
    return min(min(x, width - x), min(y, height - y)) > (weight > 0.0 ? -reach : 1e9);
}
