/* Bloom is a pyramid: halve the light a few times, then add the levels back up, each blurred.
 * The includer supplies `Image` and texel(image, x, y), which clamps to the edge. */

FN vec4 halved_row(Image image, int x, int y)
{
    vec4 inner = add4(texel(image, 2 * x, y), texel(image, 2 * x + 1, y));
    return add4(scale4(inner, 3.0f), add4(texel(image, 2 * x - 1, y), texel(image, 2 * x + 2, y)));
}

FN vec4 halved(Image image, int x, int y)
{
    vec4 inner = add4(halved_row(image, x, 2 * y), halved_row(image, x, 2 * y + 1));
    vec4 outer = add4(halved_row(image, x, 2 * y - 1), halved_row(image, x, 2 * y + 2));
    return scale4(add4(scale4(inner, 3.0f), outer), 1.0f / 64.0f);
}

FN vec4 blurred_row(Image image, int x, int y)
{
    return add4(scale4(texel(image, x, y), 2.0f), add4(texel(image, x - 1, y), texel(image, x + 1, y)));
}

FN vec4 doubled_row(Image image, int x, int y)
{
    return add4(scale4(texel(image, x >> 1, y), 3.0f), texel(image, (x >> 1) + 2 * (x & 1) - 1, y));
}

/* This level's share of the bloom, on top of what the coarser levels came to. */
FN vec4 spread(Image level, float weight, Image coarser, float coarser_weight, int x, int y)
{
    vec4 own = add4(blurred_row(level, x, y - 1), blurred_row(level, x, y + 1));
    own = add4(own, scale4(blurred_row(level, x, y), 2.0f));
    vec4 wide = scale4(doubled_row(coarser, x, y >> 1), 3.0f);
    wide = add4(wide, doubled_row(coarser, x, (y >> 1) + 2 * (y & 1) - 1));
    return add4(scale4(own, weight * (1.0f / 16.0f)), scale4(wide, coarser_weight * (1.0f / 16.0f)));
}
