/* One triangle over a host's viewport. */
out vec2 in_picture; /* from 0 to 1 */

void main()
{
    in_picture = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * in_picture.x - 1.0, 1.0 - 2.0 * in_picture.y, 0.0, 1.0);
}
