/* A pass as one triangle over the target. With PRESENT, that is a host's: bottom row first, premultiplied. */
vec4 sums_at(ivec2 at, int slice)
{
    return texelFetch(first_image, at + slice * ivec2(P.sums.slice_step), 0);
}

float map_cell(int x, int y)
{
    return floor((1.0 - clamped_texel(first_image, x, y).x) * NEAREST_DEPTH + 0.5);
}

#if VERTEX
void main()
{
    gl_Position = vec4(float(gl_VertexID & 1) * 4.0 - 1.0, float(gl_VertexID & 2) * 2.0 - 1.0, 0.0, 1.0);
}
#elif GATHER_CELLS || FILTER_ACROSS || FILTER_DOWN
out uvec4 result;

void main()
{
    result = floatBitsToUint(map_pass(ivec2(gl_FragCoord.xy)));
}
#else
out vec4 result;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
#if PRESENT
    at -= P.target_corner;
    at.y = P.picture_size.y - 1 - at.y;
    result = premultiplied(FINISH == 1 ? finished_pixel(at) : texelFetch(first_image, at, 0));
#elif FINISH
    result = finished_pixel(at);
#else
    result = light_pass(at);
#endif
}
#endif
