/* How much of a pixel a particle covers. (dx, dy) is from its centre to the pixel's, and `size` is
 * half a side, at least 0.5. Over all pixels each sums to the area, wherever the centre is. */

/* Up to this size every sprite is a square, whose sum is exact. */
#define LARGEST_PLAIN_SIZE 1.0f

/* A solid particle hides the pixels that it covers this much. */
#define OCCLUDING_COVERAGE 0.3f

FN float square_coverage(float dx, float dy, float size)
{
    return saturate(size + 0.5f - abs(dx)) * saturate(size + 0.5f - abs(dy));
}

FN float round_edge(float size, float softness)
{
    return 1.4f + softness * (size - 0.5f);
}

/* A little under the disc of equal area, since a soft edge adds more outside than it takes inside. */
FN float round_radius(float size, float edge)
{
    return sqrt(1.2732f * size * size - 0.05f * edge * edge);
}

FN float round_coverage(float dx, float dy, float size, float softness)
{
    float edge = round_edge(size, softness);
    float disc = ease(0.5f + (round_radius(size, edge) - sqrt(dx * dx + dy * dy)) * (1.0f / edge));
    return pick(size > LARGEST_PLAIN_SIZE, disc, square_coverage(dx, dy, size));
}

/* No pixel whose centre is this far away, along x or y, is touched. */
FN float coverage_reach(float size, float softness, bool is_round)
{
    float edge = round_edge(size, softness);
    float disc = round_radius(size, edge) + 0.5f * edge;
    return pick(is_round && size > LARGEST_PLAIN_SIZE, disc, size + 0.5f);
}

/* What a particle adds to a pixel that it covers. Bounded, so that one deposit cannot wrap a sum. */
FN vec4 deposit_of(vec3 color, float weight, float unit)
{
    float amount = saturate(weight * (unit * (1.0f / 33554432.0f))) * 33554432.0f;
    float most = 32.0f * amount;
    vec3 share = scale(color, 1.0f / 32.0f);
    return vec4(saturate(share.x) * most, saturate(share.y) * most, saturate(share.z) * most, amount);
}

FN bool is_visible(float x, float y, float reach, float weight, float width, float lines)
{
    return min(min(x, width - x), min(y, lines - y)) > pick(weight > 0.0f, -reach, 1e9f);
}
