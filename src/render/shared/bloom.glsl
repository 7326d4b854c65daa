/* Bloom is a pyramid: halve the light a few times, then add the levels back up, each blurred. */

const int LEVEL = 0;
const int COARSER = 1;

/* From the host. Clamps to the edge. */
vec4 texel(int image, int x, int y);

vec4 halved_row(int x, int y)
{
    vec4 inner = texel(LEVEL, 2 * x, y) + texel(LEVEL, 2 * x + 1, y);
    return inner * 3.0 + (texel(LEVEL, 2 * x - 1, y) + texel(LEVEL, 2 * x + 2, y));
}

vec4 halved(int x, int y)
{
    vec4 inner = halved_row(x, 2 * y) + halved_row(x, 2 * y + 1);
    vec4 outer = halved_row(x, 2 * y - 1) + halved_row(x, 2 * y + 2);
    return (inner * 3.0 + outer) * (1.0 / 64.0);
}

vec4 blurred_row(int x, int y)
{
    return texel(LEVEL, x, y) * 2.0 + (texel(LEVEL, x - 1, y) + texel(LEVEL, x + 1, y));
}

vec4 doubled_row(int x, int y)
{
    return texel(COARSER, x >> 1, y) * 3.0 + texel(COARSER, (x >> 1) + 2 * (x & 1) - 1, y);
}

/* This level's share of the bloom, on top of what the coarser levels came to. */
vec4 spread(float weight, float coarser_weight, int x, int y)
{
    vec4 own = blurred_row(x, y - 1) + blurred_row(x, y + 1);
    own += blurred_row(x, y) * 2.0;
    vec4 wide = doubled_row(x, y >> 1) * 3.0;
    wide += doubled_row(x, (y >> 1) + 2 * (y & 1) - 1);
    return own * (weight * (1.0 / 16.0)) + wide * (coarser_weight * (1.0 / 16.0));
}
