/* A pass that makes linear light. */
layout(rgba16f, binding = 0) writeonly uniform image2D result;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, imageSize(result))))
        imageStore(result, at, light_pass(at));
}
