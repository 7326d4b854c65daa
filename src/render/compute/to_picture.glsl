/* The last pass. With PRESENT, the picture is a page's canvas. */
layout(rgba8, binding = 0) writeonly uniform image2D result;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(result))))
        return;
    vec4 color = finished_pixel(at);
    imageStore(result, at, PRESENT == 1 ? premultiplied(color) : color);
}
