/* A model's triangles: into samples that are laid behind the particles, or with DIRECT into a host's target. */
layout(location = 0) in vec4 own_place;
layout(location = 1) in vec4 own_normal;
layout(location = 2) in vec4 own_tint;
layout(location = 3) in vec4 own_uvs;

centroid out vec4 within_place;
centroid out vec3 normal;
centroid out vec4 tint;
centroid out vec4 within_uvs;
out vec3 even_place;
out vec4 even_uvs;

void main()
{
    within_place = own_place;
    normal = own_normal.xyz;
    tint = own_tint;
    within_uvs = own_uvs;
    even_uvs = own_uvs;
    even_place = own_place.xyz;
    vec4 at = projected(even_place);
    vec2 corner = at.xy * (2.0 / vec2(U.picture_width, U.picture_height)) - at.w;
    gl_Position = DIRECT == 1 ? vec4(corner.x, -corner.y, along(U.row_z, even_place), at.w)
                              : vec4(corner, (1.0 - at.z * (2.0 / NEAREST_DEPTH)) * at.w, at.w);
}
