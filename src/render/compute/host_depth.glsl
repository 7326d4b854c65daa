/* Gives a host the depth of each pixel's nearest solid particle. */
layout(std430, binding = 4) readonly buffer Nearest
{
    uint nearest_bits[];
};
in vec2 in_picture;
out vec4 result;

void main()
{
    uvec2 at = uvec2(in_picture * vec2(P.picture_size));
    uint order = nearest_bits[at.y * P.sums.stride + at.x];
    if (order > ONE_AS_BITS)
        discard;
    gl_FragDepth = uintBitsToFloat(REVERSED == 1 ? ONE_AS_BITS - order : order);
}
