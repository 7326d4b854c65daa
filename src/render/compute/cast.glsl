/* One invocation for each caster, which marks its cells in every map. */
layout(local_size_x = 256) in;

layout(std430, binding = 0) readonly buffer From
{
    uint from_words[];
};
layout(std430, binding = 1) readonly buffer To
{
    uint to_words[];
};
layout(std430, binding = 7) buffer Cells
{
    uint cells[];
};

void mark_cells(int map, Particle p)
{
    uvec4 mark = uvec4(caster_mark(map, p));
    uint stride = uint(U.run.cells_size.x);
    for (uint y = 0u; y < mark.w; y++)
        for (uint x = 0u; x < mark.w; x++)
            atomicMax(cells[(mark.y + y) * stride + mark.x + x], mark.z);
}

void main()
{
    uint nth = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 256u + gl_LocalInvocationIndex;
    if (nth >= U.run.count)
        return;
    uint i = caster_index(nth, U.run.caster_stride);
    Particle p;
    p.stored = Stored(U.run.first_index + i, from_words[2u * i], from_words[2u * i + 1u], from_words[U.run.from_details + i],
                      to_words[2u * i], to_words[2u * i + 1u], to_words[U.run.to_details + i], from_words[U.run.velocities + i], 0u);
    run_stages(p);
    for (int map = 0; map < MAP_COUNT; map++)
        if (U.maps.regions[map].height > 0.0)
            mark_cells(map, p);
}
