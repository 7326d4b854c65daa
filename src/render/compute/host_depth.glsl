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
    /* Where there is none it is the furthest, which fails the depth test. */
    uint order = min(nearest_bits[at.y * P.sums.stride + at.x], ONE_AS_BITS);
    gl_FragDepth = uintBitsToFloat(REVERSED == 1 ? ONE_AS_BITS - order : order);
}
