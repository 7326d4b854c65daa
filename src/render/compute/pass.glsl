/* What the passes share: each has one invocation a texel. The last to read a sum clears it for the next frame. */
layout(local_size_x = 32, local_size_y = 8) in;

layout(std430, binding = 2) buffer SumsBlock
{
    uvec4 sums[];
};
layout(std430, binding = 3) buffer Flags
{
    uint flags[];
};
layout(std430, binding = 7) buffer Cells
{
    uint cells[];
};

uvec4 filled(uvec4 sum, uint flagged)
{
    return max(min(sum, FULL), FULL * (uvec4(flagged) >> uvec4(0, 1, 2, 3) & 1u));
}

vec4 sums_at(ivec2 at, int slice)
{
    uint pixel = uint(slice) * P.sums.slice_size + uint(at.y) * P.sums.stride + uint(at.x);
    uvec4 sum = sums[pixel];
    bool is_last = FINISH + COMBINE > 0;
    if (flags[0] == P.sums.frame_number) {
        sum = filled(sum, flags[1u + pixel]);
        if (is_last)
            flags[1u + pixel] = 0u;
    }
    if (is_last && sum != uvec4(0))
        sums[pixel] = uvec4(0);
    return vec4(min(sum, FULL));
}

uint cell_at(int x, int y)
{
    ivec2 size = 2 * ivec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy);
    return uint(min(y, size.y - 1) * size.x + min(x, size.x - 1));
}

float map_cell(int x, int y)
{
    return float(cells[cell_at(x, y)]);
}
