/* A pass as one invocation a texel. The last to read a sum clears it for the next frame. */
layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 2) buffer Sums
{
    uvec4 sums[];
};

uvec4 filled(uvec4 sum, uint flagged)
{
    return max(min(sum, FULL), FULL * (uvec4(flagged) >> uvec4(0, 1, 2, 3) & 1u));
}

vec4 sums_at(ivec2 at)
{
    uint pixel = uint(at.y) * sizes.x + uint(at.x);
    uvec4 stored = sums[pixel];
    uvec4 sum = filled(stored, last_full == sizes.y ? flags[pixel] : 0u);
#if FINISH
    if (sum != uvec4(0))
        sums[pixel] = uvec4(0);
    if (last_full == sizes.y)
        flags[pixel] = 0u;
#endif
    return vec4(sum);
}

#if WIDEN
/* Hard squares of one size were summed as single pixels; this spreads each over its square. */
layout(std430, binding = 5) readonly buffer Stamps
{
    uvec4 stamps[];
};
layout(std430, binding = 6) readonly buffer StampFlags
{
    uint last_full_stamp;
    uint stamp_flags[];
};
shared uvec4 nearby[23][47];
shared bool any_nearby;

void main()
{
    uint side = sizes.z;
    uvec2 corner = gl_WorkGroupID.xy * gl_WorkGroupSize.xy;
    uvec2 own = gl_LocalInvocationID.xy;
    uvec2 stamps_size = uvec2(picture_size) + side - 1u;
    any_nearby = false;
    barrier();
    for (uint y = own.y; y < 7u + side; y += 8u)
        for (uint x = own.x; x < 31u + side; x += 32u) {
            uvec2 at = corner + uvec2(x, y);
            uint pixel = at.y * stamps_size.x + at.x;
            uvec4 stamp = uvec4(0);
            if (all(lessThan(at, stamps_size)))
                stamp = filled(stamps[pixel], last_full_stamp == sizes.y ? stamp_flags[pixel] : 0u);
            nearby[y][x] = stamp;
            if (stamp != uvec4(0))
                any_nearby = true;
        }
    barrier();
    if (!any_nearby || any(greaterThanEqual(corner + own, uvec2(picture_size))))
        return;
    uint pixel = (corner.y + own.y) * sizes.x + corner.x + own.x;
    uvec4 sum = min(sums[pixel], FULL);
    for (uint y = 0u; y < side; y++)
        for (uint x = 0u; x < side; x++)
            sum = min(sum + nearby[own.y + y][own.x + x], FULL);
    sums[pixel] = sum;
}
#elif CLEAR
/* Sets a picture's worth of the bound sums to sizes.z. The driver's own clear is slow on some cards. */
void main()
{
    uint pixel = gl_GlobalInvocationID.y * sizes.x + gl_GlobalInvocationID.x;
    if (gl_GlobalInvocationID.x >= sizes.x || pixel >= uint(sums.length()))
        return;
    if (sums[pixel] != uvec4(sizes.z))
        sums[pixel] = uvec4(sizes.z);
    if (sizes.z == 0u && last_full == sizes.y)
        flags[pixel] = 0u;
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
