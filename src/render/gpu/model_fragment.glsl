/* The light of a model's surface. The inputs are in the order of the vertex shader's outputs. */
centroid in vec4 within_place; /* and openness */
centroid in vec3 normal;
centroid in vec4 tint;
centroid in vec4 within_uvs;
in vec3 even_place; /* these two are for slopes, which need pixels' centres */
in vec4 even_uvs;
in vec3 bound_place; /* in the bind pose */
out vec4 result;

float turn_of(vec3 at)
{
    return U.model.front.mapped != 0.0 ? mapped_turn(U.model.front, at) : model_turn(at);
}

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
    run_stages(p);
    return p.color;
}

void main()
{
    /* At an outline, a pixel's centre can lie far outside a thin triangle. A picture has none such, and must be exact. */
    vec4 place = PICTURE == 1 ? vec4(even_place, within_place.w) : within_place;
    vec4 uvs = PICTURE == 1 ? even_uvs : within_uvs;
    vec3 bound = RIDES == 1 ? bound_place : place.xyz;
    Material material = U.run.material;
    vec3 place_across = dFdx(even_place), place_down = dFdy(even_place);
    vec4 across = dFdx(even_uvs), down = dFdy(even_uvs);
    vec4 texel = read_map(first_image, material.has_maps.x, uvs.xy, across.xy, down.xy);
    float cover = sharpened(texel.a, texels_a_pixel(first_image, across.xy, down.xy));
    if (cover * tint.a < material.alpha_cutoff || along(U.row_w, even_place) < U.near ||
        (ERODES == 1 && standing_for(turn_of(bound_place)) < 0.0))
        discard;
    if (U.pointer.radius > 0.0) {
        vec4 seen = projected(even_place);
        if (stirred_at(seen.xy / seen.w) > 1.0)
            discard;
    }

    /* Which way it faces is told from the surface, since a host may wind its triangles either way. */
    vec3 face = cross(place_across, place_down);
    float reversed = dot(face, normal) * dot(face, U.eye - even_place) < 0.0 ? 1.0 : 0.0;
    vec3 glow = decoded(read_map(second_image, material.has_maps.y, uvs.zw, across.zw, down.zw).rgb);
    vec3 bump = 2.0 * read_map(normal_image, material.has_maps.z, uvs.xy, across.xy, down.xy).rgb - 1.0;
    vec3 finish = read_map(finish_image, material.has_maps.w, uvs.xy, across.xy, down.xy).rgb;
    bump.xy *= material.has_maps.z * material.normal_scale / max(bump.z, FLATTEST_BUMP);
    Surface surface = Surface(place.xyz, place.w, normal, reversed, tint, texel, paint_at(bound), material.emissive * glow,
                              leaning(1e3 * place_across, 1e3 * place_down, across.xy, down.xy, bump.x, bump.y),
                              material.metalness * finish.b, 1.0 - (1.0 - material.smoothness) * finish.g,
                              PICTURE == 1 ? cover : 1.0);
    vec3 in_light = model_in_light(place.xyz, normal, reversed);
    result = model_light(surface, U.shadow > 0.0 ? light_reaching(moments_at(in_light.xy), in_light.z) : 1.0);
    if (ERODES == 1)
        result.rgb += model_edge_light(turn_of(bound)) * result.a;
    if (DIRECT == 1) {
        vec3 color = encoded(toned_matter(result / max(result.a, 1e-6), vec3(0.0), U.run.exposure).rgb);
        result.rgb = (LINEAR == 1 ? decoded(color) : color) * result.a;
    }
}
