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
out vec3 bound_place;

void ride_vertex()
{
    Particle p;
    p.stored.index = uint(gl_VertexID);
    p.from = p.to = own_place.xyz;
    p.from_normal = p.to_normal = own_normal.xyz;
    stay_on_ride(p);
    if (U.model.blend > 0.0) {
        find_to_frame(p);
        read_to_nodes(p);
        ride_to(p);
    } else {
        find_from_frame(p);
        read_from_nodes(p);
        ride_from(p);
    }
    even_place = mix(p.from, p.to, U.model.blend);
    normal = mix(p.from_normal, p.to_normal, U.model.blend);
}

void main()
{
    even_place = bound_place = own_place.xyz;
    normal = own_normal.xyz;
    if (RIDES == 1)
        ride_vertex();
    within_place = vec4(even_place, own_place.w);
    tint = own_tint;
    within_uvs = own_uvs;
    even_uvs = own_uvs;
    vec4 at = projected(even_place);
    vec2 corner = at.xy * (2.0 / vec2(U.picture_width, U.picture_height)) - at.w;
    gl_Position = DIRECT == 1 ? vec4(corner.x, -corner.y, along(U.row_z, even_place), at.w)
                              : vec4(corner, (1.0 - at.z * (2.0 / NEAREST_DEPTH)) * at.w, at.w);
}
