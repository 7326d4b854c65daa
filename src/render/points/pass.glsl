/* A pass as one triangle over the target. With PRESENT, that is a host's: bottom row first, premultiplied. */
vec4 sums_at(ivec2 at)
{
    return texelFetch(first_image, at, 0);
}

#if VERTEX
void main()
{
    gl_Position = vec4(float(gl_VertexID & 1) * 4.0 - 1.0, float(gl_VertexID & 2) * 2.0 - 1.0, 0.0, 1.0);
}
#else
out vec4 result;

void main()
{
    ivec2 at = ivec2(gl_FragCoord.xy);
#if PRESENT
    at -= ivec2(values[3].xy);
    vec4 straight = clamp(pass(ivec2(at.x, picture_size.y - 1 - at.y)), 0.0, 1.0);
    result = vec4(straight.rgb * straight.a, straight.a);
#else
    result = pass(at);
#endif
}
#endif
