/* Lays the premultiplied picture over a host's. */
in vec2 in_picture;
out vec4 result;

void main()
{
    result = textureLod(first_image, in_picture, 0.0);
    if (LINEAR == 1)
        result.rgb = decoded(result.rgb / max(result.a, 1e-6)) * result.a;
}
