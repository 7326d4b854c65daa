/* Hard squares of one size were summed as single pixels; this spreads each over its square. */
layout(std430, binding = 5) readonly buffer Dots
{
    uvec4 dots[];
};
layout(std430, binding = 6) readonly buffer DotFlags
{
    uint dot_flags[];
};
/* compute.c has the same two widths. */
const uint WIDEST_POINT = CRAMPED == 1 ? 14u : 16u;
const uint NEARBY_ROW = 31u + WIDEST_POINT;
shared uvec4 nearby[(7u + WIDEST_POINT) * NEARBY_ROW];
shared bool any_nearby;

void main()
{
    uint side = P.point_side;
    uvec2 corner = gl_WorkGroupID.xy * gl_WorkGroupSize.xy;
    uvec2 own = gl_LocalInvocationID.xy;
    uvec2 dots_size = uvec2(P.picture_size) + side - 1u;
    any_nearby = false;
    barrier();
    for (uint y = own.y; y < 7u + side; y += 8u)
        for (uint x = own.x; x < 31u + side; x += 32u) {
            uvec2 at = corner + uvec2(x, y);
            uint pixel = at.y * dots_size.x + at.x;
            uvec4 found = uvec4(0);
            if (all(lessThan(at, dots_size)))
                found = min(dots[pixel], FULL);
            if (dot_flags[0] == P.sums.frame_number && all(lessThan(at, dots_size)))
                found = filled(found, dot_flags[1u + pixel]);
            nearby[y * NEARBY_ROW + x] = found;
            if (found != uvec4(0))
                any_nearby = true;
        }
    barrier();
    if (!any_nearby || any(greaterThanEqual(corner + own, uvec2(P.picture_size))))
        return;
    uint pixel = (corner.y + own.y) * P.sums.stride + corner.x + own.x;
    uvec4 sum = min(sums[pixel], FULL);
    for (uint y = 0u; y < side; y++)
        for (uint x = 0u; x < side; x++)
            sum = min(sum + nearby[(own.y + y) * NEARBY_ROW + own.x + x], FULL);
    sums[pixel] = sum;
}
