#define Image sampler2D

vec4 texel(Image image, int x, int y)
{
    return texelFetch(image, clamp(ivec2(x, y), ivec2(0), textureSize(image, 0) - 1), 0);
}
