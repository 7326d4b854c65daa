/* A model's triangles: into samples that are laid behind the particles, or with DIRECT into a host's target. */
#if VERTEX
#define FLOWS out
#else
#define FLOWS in
#endif
/* At an outline, a pixel's centre can lie far outside a thin triangle. A picture has none such, and must be exact. */
#if PICTURE
#define WITHIN
#else
#define WITHIN centroid
#endif
WITHIN FLOWS vec4 place; /* and openness */
WITHIN FLOWS vec3 normal;
WITHIN FLOWS vec4 tint;
WITHIN FLOWS vec4 uvs;
FLOWS vec3 even_place; /* these two are for slopes, which need pixels' centres */
FLOWS vec4 even_uvs;

float turn_of(vec3 at)
{
    return U.model.front.mapped != 0.0 ? mapped_turn(U.model.front, at) : model_turn(at);
}

#if VERTEX
layout(location = 0) in vec4 own_place;
layout(location = 1) in vec4 own_normal;
layout(location = 2) in vec4 own_tint;
layout(location = 3) in vec4 own_uvs;

void main()
{
    place = own_place;
    normal = own_normal.xyz;
    tint = own_tint;
    even_uvs = uvs = own_uvs;
    even_place = own_place.xyz;
    vec4 at = projected(even_place);
    vec2 corner = at.xy * (2.0 / vec2(U.picture_width, U.picture_height)) - at.w;
#if DIRECT
    gl_Position = vec4(corner.x, -corner.y, along(U.row_z, even_place), at.w);
#else
    gl_Position = vec4(corner, (1.0 - at.z * (2.0 / NEAREST_DEPTH)) * at.w, at.w);
#endif
}
#else
out vec4 result;

float texels_a_pixel(sampler2D image, vec2 across, vec2 down)
{
    vec2 size = vec2(textureSize(image, 0));
    return abs(across.x * down.y - across.y * down.x) * size.x * size.y;
}

vec4 read_map(sampler2D image, float is_there, vec2 uv, vec2 across, vec2 down)
{
    return is_there > 0.0 ? textureLod(image, uv, map_level(texels_a_pixel(image, across, down))) : vec4(1.0);
}

vec4 moments_at(vec2 at)
{
    ivec2 first = ivec2(at);
    vec2 s = at - vec2(first);
    return mix(mix(uintBitsToFloat(texelFetch(map_image, first, 0)), uintBitsToFloat(texelFetch(map_image, first + ivec2(1, 0), 0)), s.x),
               mix(uintBitsToFloat(texelFetch(map_image, first + ivec2(0, 1), 0)), uintBitsToFloat(texelFetch(map_image, first + 1, 0)), s.x),
               s.y);
}

/* A gradient is laid over a model by the stages that lay it over particles. */
vec3 paint_at(vec3 at)
{
    Particle p;
    p.from = p.to = at;
    p.color = U.model.paint;
    p.blend = U.model.blend;
    RUN_STAGES
    return p.color;
}

void main()
{
    Material material = U.run.material;
    vec3 place_across = dFdx(even_place), place_down = dFdy(even_place);
    vec4 across = dFdx(even_uvs), down = dFdy(even_uvs);
    vec4 texel = read_map(first_image, material.has_maps.x, uvs.xy, across.xy, down.xy);
    float cover = sharpened(texel.a, texels_a_pixel(first_image, across.xy, down.xy));
    if (cover * tint.a < material.alpha_cutoff || along(U.row_w, even_place) < U.near ||
        (ERODES == 1 && standing_for(turn_of(even_place)) < 0.0))
        discard;

    /* Which way it faces is told from the surface, since a host may wind its triangles either way. */
    vec3 face = cross(place_across, place_down);
    float reversed = dot(face, normal) * dot(face, U.eye - even_place) < 0.0 ? 1.0 : 0.0;
    vec3 glow = decoded(read_map(second_image, material.has_maps.y, uvs.zw, across.zw, down.zw).rgb);
    vec3 bump = 2.0 * read_map(normal_image, material.has_maps.z, uvs.xy, across.xy, down.xy).rgb - 1.0;
    vec3 finish = read_map(finish_image, material.has_maps.w, uvs.xy, across.xy, down.xy).rgb;
    bump.xy *= material.has_maps.z * material.normal_scale / max(bump.z, FLATTEST_BUMP);
    Surface surface = Surface(place.xyz, place.w, normal, reversed, tint, texel, paint_at(place.xyz), material.emissive * glow,
                              leaning(1e3 * place_across, 1e3 * place_down, across.xy, down.xy, bump.x, bump.y),
                              material.metalness * finish.b, 1.0 - (1.0 - material.smoothness) * finish.g,
                              PICTURE == 1 ? cover : 1.0);
    vec3 in_light = model_in_light(place.xyz, normal, reversed);
    result = model_light(surface, U.shadow > 0.0 ? light_reaching(moments_at(in_light.xy), in_light.z) : 1.0);
#if ERODES
    result.rgb += model_edge_light(turn_of(place.xyz)) * result.a;
#endif
#if DIRECT
    vec3 color = toned_matter(result / max(result.a, 1e-6), vec3(0.0), U.run.exposure).rgb;
    result.rgb = (LINEAR == 1 ? decoded(color) : color) * result.a;
#endif
}
#endif
