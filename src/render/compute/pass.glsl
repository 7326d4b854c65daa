/* A pass as one invocation a texel. The last to read a sum clears it for the next frame. */
layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 2) buffer SumsBlock
{
    uvec4 sums[];
};

uvec4 filled(uvec4 sum, uint flagged)
{
    return max(min(sum, FULL), FULL * (uvec4(flagged) >> uvec4(0, 1, 2, 3) & 1u));
}

vec4 sums_at(ivec2 at, int slice)
{
    uint pixel = uint(slice) * SUMS.slice_size + uint(at.y) * SUMS.stride + uint(at.x);
    uvec4 stored = sums[pixel];
    uvec4 sum = filled(stored, last_full == SUMS.frame_number ? flags[pixel] : 0u);
#if FINISH || COMBINE
    if (sum != uvec4(0))
        sums[pixel] = uvec4(0);
    if (last_full == SUMS.frame_number)
        flags[pixel] = 0u;
#endif
    return vec4(sum);
}

layout(std430, binding = 7) buffer Cells
{
    uint cells[];
};

uint cell_at(int x, int y)
{
    ivec2 size = 2 * ivec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy);
    return uint(min(y, size.y - 1) * size.x + min(x, size.x - 1));
}

float map_cell(int x, int y)
{
    return float(cells[cell_at(x, y)]);
}

#if WIDEN
/* Hard squares of one size were summed as single pixels; this spreads each over its square. */
layout(std430, binding = 5) readonly buffer Dots
{
    uvec4 dots[];
};
layout(std430, binding = 6) readonly buffer DotFlags
{
    uint last_full_dot;
    uint dot_flags[];
};
shared uvec4 nearby[23][47];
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
                found = filled(dots[pixel], last_full_dot == SUMS.frame_number ? dot_flags[pixel] : 0u);
            nearby[y][x] = found;
            if (found != uvec4(0))
                any_nearby = true;
        }
    barrier();
    if (!any_nearby || any(greaterThanEqual(corner + own, uvec2(P.picture_size))))
        return;
    uint pixel = (corner.y + own.y) * SUMS.stride + corner.x + own.x;
    uvec4 sum = min(sums[pixel], FULL);
    for (uint y = 0u; y < side; y++)
        for (uint x = 0u; x < side; x++)
            sum = min(sum + nearby[own.y + y][own.x + x], FULL);
    sums[pixel] = sum;
}
#elif CLEAR
/* Sets a picture's worth of the bound sums to P.cleared_to. The driver's own clear is slow on some cards. */
void main()
{
    uint pixel = gl_GlobalInvocationID.y * SUMS.stride + gl_GlobalInvocationID.x;
    if (gl_GlobalInvocationID.x >= SUMS.stride || pixel >= uint(sums.length()))
        return;
    if (sums[pixel] != uvec4(P.cleared_to))
        sums[pixel] = uvec4(P.cleared_to);
    if (P.cleared_to == 0u && last_full == SUMS.frame_number)
        flags[pixel] = 0u;
}
#elif MAKES_MAPS
layout(rgba32ui, binding = 0) writeonly uniform uimage2D result;

/* The maps are a whole number of workgroups wide and high. */
void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(result, at, floatBitsToUint(pass(at)));
#if FILTER_ACROSS
    for (int i = 0; i < 4; i++)
        cells[cell_at(2 * at.x + (i & 1), 2 * at.y + (i >> 1))] = 0u;
#endif
}
#else
#if FINISH
layout(rgba8, binding = 0) writeonly uniform image2D result;
#else
layout(rgba16f, binding = 0) writeonly uniform image2D result;
#endif

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, imageSize(result))))
        imageStore(result, at, pass(at));
}
#endif
