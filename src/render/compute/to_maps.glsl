/* A pass over the maps, which are a whole number of workgroups wide and high. */
layout(rgba32ui, binding = 0) writeonly uniform uimage2D result;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(result, at, floatBitsToUint(map_pass(at)));
    if (FILTER_ACROSS == 1)
        for (int i = 0; i < 4; i++)
            cells[cell_at(2 * at.x + (i & 1), 2 * at.y + (i >> 1))] = 0u;
}
