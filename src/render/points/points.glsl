/* Each particle is a point, or a quad, over the pixels that it may touch. The box is cut to the picture
 * first, since drivers drop a point whose centre is outside. With DIRECT the target is a host's. */
#if VERTEX
#define BETWEEN flat out
#else
#define BETWEEN flat in
#endif
BETWEEN vec4 deposit;
#if !DOT
BETWEEN vec3 mark;
#endif

#if VERTEX
layout(location = 0) in uvec2 from_place;
layout(location = 1) in uvec2 to_place;
layout(location = 2) in uint from_detail;
layout(location = 3) in uint to_detail;
layout(location = 4) in uint velocity;

void main()
{
    Particle p;
    p.stored.index = (uint(values[0].y) << 16) + uint(QUADS == 1 ? gl_InstanceID : gl_VertexID) * uint(values[0].z);
#if DIRECT
    p.stored.index += uint(values[2].x);
#endif
    p.stored.from_xy = from_place.x;
    p.stored.from_zc = from_place.y;
    p.stored.to_xy = to_place.x;
    p.stored.to_zc = to_place.y;
    p.stored.from_detail = from_detail;
    p.stored.to_detail = to_detail;
    p.stored.velocity = velocity;
    RUN_STAGES
    float weight = p.weight * (NEAREST == 1 ? p.occludes : values[2].y);
#if DIRECT && DETAILED
    bool behind = dot(p.normal, U.eye - p.position) < 0.0 || p.openness < 0.2;
    weight = values[1].w == (behind ? 1.0 : -1.0) ? 0.0 : weight;
#endif
#if LINEAR && ADDITIVE
    p.color = decoded(p.color);
#endif
    deposit = deposit_of(p.color, weight, 1.0);
    vec2 picture = vec2(U.width, U.lines);
#if DOT
    vec2 pixel = vec2(p.x, p.y);
    bool seen = weight > 0.0;
    gl_PointSize = 1.0;
#else
    mark = vec3(p.x, p.y, p.size);
    vec4 box = footprint(p.x, p.y, p.size);
    vec2 sides = box.zw - box.xy;
    bool seen = min(min(sides.x, sides.y), weight) > 0.0;
#if QUADS
    vec2 pixel = box.xy + sides * vec2(gl_VertexID & 1, gl_VertexID >> 1);
#else
    gl_PointSize = max(sides.x, sides.y);
    vec2 pixel = max(min(box.xy + 0.5 * gl_PointSize, picture - 0.5 * gl_PointSize), min(0.5 * picture, 0.5 * gl_PointSize));
#endif
#endif
    vec2 corner = pixel * (2.0 / picture) - 1.0;
    float depth = NEAREST == 1 ? p.depth : max(p.depth - U.thickness, U.near);
#if DIRECT
    /* Much nearer, and a large particle would come through the host's geometry or its near plane. */
    depth = max(depth, values[1].z * p.depth);
    /* Moving along the ray, by the depth left out, keeps a host's own depth scale. */
    vec3 at = mix(U.eye, p.position, abs(U.row_w.x) + abs(U.row_w.y) + abs(U.row_w.z) > 0.0 ? depth / p.depth : 1.0);
    gl_Position = vec4(corner.x, -corner.y, seen ? along(U.row_z, at) / along(U.row_w, at) : 2.0, 1.0);
#else
    gl_Position = vec4(corner, seen ? 1.0 - 2.0 * U.near / depth : 2.0, 1.0);
#endif
}
#else
out vec4 result;

void main()
{
#if DOT
    vec4 covered = vec4(1.0);
#else
    vec2 pixel = gl_FragCoord.xy;
#if DIRECT
    pixel = vec2(pixel.x - values[1].x, U.lines - pixel.y + values[1].y);
#endif
    vec4 covered = sprite_at(pixel.x - mark.x, pixel.y - mark.y, mark.z);
#endif
#if NEAREST
    if (covered.w <= OCCLUDING_COVERAGE)
        discard;
#endif
    result = deposit * covered;
#if DIRECT && ADDITIVE
    result.w = max(max(result.x, result.y), result.z);
#elif DIRECT
    /* Blending over is exact for coverage in any order, so it comes to what the sums would. */
    vec3 color = toned(result / max(result.w, 1e-9), vec3(0.0), values[0].w).xyz;
    /* Twice the density stands in for encoding the coverage. */
    float alpha = gathered_light((LINEAR == 1 ? 1.0 : 2.0) * result, 0.0).w;
    result = vec4((LINEAR == 1 ? decoded(color) : color) * alpha, alpha);
#endif
}
#endif
