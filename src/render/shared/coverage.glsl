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

float round_coverage(float dx, float dy, float size, float softness)
{
    float edge = round_edge(size, softness);
    float disc = ease(0.5 + (round_radius(size, edge) - sqrt(dx * dx + dy * dy)) * (1.0 / edge));
    return size > LARGEST_PLAIN_SIZE ? disc : square_coverage(dx, dy, size);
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

bool is_visible(float x, float y, float reach, float weight, float width, float lines)
{
    return min(min(x, width - x), min(y, lines - y)) > (weight > 0.0 ? -reach : 1e9);
}
