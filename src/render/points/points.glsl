/* Each particle is a point, or a quad, over the pixels that it may touch. The box is cut to the picture
 * first, since drivers drop a point whose centre is outside. With DIRECT the target is a host's. */
BETWEEN vec4 deposit;
#if !DOT
BETWEEN vec2 center;
BETWEEN vec4 outline; /* the members of an Outline */
#endif
#if UNHIDDEN || STREAK || FLAKE
BETWEEN vec3 in_slice; /* the corner of its slice, and its depth */
#endif

#if VERTEX
void main()
{
    Particle p;
    p.stored = stored_words(QUADS == 1 ? gl_InstanceID : gl_VertexID);
    p.slice = 0.0;
    gl_Position = NOWHERE;
    gl_PointSize = 1.0;
    if (!run_stages(p))
        return;
    float weight = p.weight * (NEAREST == 1 ? p.occludes : U.run.thinning);
#if DIRECT && MATTER && !NEAREST
    weight = p.slice == U.run.only ? weight : 0.0;
#elif DIRECT && DETAILED && !NEAREST
    bool behind = dot(p.normal, U.eye - p.position) < 0.0 || p.openness < 0.2;
    weight = U.run.only == (behind ? 1.0 : -1.0) ? 0.0 : weight;
#endif
#if LINEAR && ADDITIVE
    p.color = decoded(p.color);
#endif
    deposit = deposit_of(p.color, weight, 1.0);
    vec2 picture = vec2(U.picture_width, U.picture_height), slice_corner = p.slice * U.run.sums.slice_step;
#if DOT
    vec2 pixel = vec2(p.x, p.y);
    bool seen = is_visible(p.x, p.y, 0.0, weight, picture.x, picture.y);
#else
    Outline own = outline_of(p);
    center = vec2(p.x, p.y) + slice_corner;
    outline = vec4(own.size, own.bead, own.axis);
    vec4 box = footprint(vec2(p.x, p.y), own);
    vec2 sides = box.zw - box.xy;
    bool seen = min(min(sides.x, sides.y), weight) > 0.0;
#if STREAK || FLAKE
    /* A quad along the axis. Squares turned to any angle reach further, by their corners. */
    float half_length = length(own.axis), reach = 1.42 * reach_of(own);
    vec2 way = half_length > 1e-3 ? own.axis / half_length : vec2(1.0, 0.0);
    vec2 side = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    vec2 pixel = vec2(p.x, p.y) + way * (side.x * (half_length + reach)) + vec2(-way.y, way.x) * (side.y * reach);
#elif QUADS
    vec2 pixel = box.xy + sides * vec2(gl_VertexID & 1, gl_VertexID >> 1);
#else
    gl_PointSize = max(sides.x, sides.y);
    vec2 pixel = max(min(box.xy + 0.5 * gl_PointSize, picture - 0.5 * gl_PointSize), min(0.5 * picture, 0.5 * gl_PointSize));
#endif
#endif
    vec2 corner = (pixel + slice_corner) * (2.0 / (picture + 2.0 * U.run.sums.slice_step)) - 1.0;
    float depth = NEAREST == 1 ? p.depth : max(p.depth - U.thickness, U.near);
#if UNHIDDEN || STREAK || FLAKE
    in_slice = vec3(slice_corner, 1.0 - U.near / depth);
#endif
#if DIRECT
    /* Much nearer, and a large particle would come through the host's geometry or its near plane. */
    depth = max(depth, U.run.nearest_share * p.depth);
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
#if UNHIDDEN
    if (in_slice.z > texelFetch(second_image, ivec2(gl_FragCoord.xy - in_slice.xy), 0).x)
        discard;
#endif
#if (STREAK || FLAKE) && !DIRECT
    if (any(greaterThanEqual(uvec2(ivec2(floor(gl_FragCoord.xy - in_slice.xy))), uvec2(U.picture_width, U.picture_height))))
        discard;
#endif
#if DOT
    vec4 covered = vec4(1.0);
#else
    vec2 pixel = gl_FragCoord.xy;
#if DIRECT
    pixel = vec2(pixel.x - U.run.target_corner.x, U.picture_height - pixel.y + U.run.target_corner.y);
#endif
    vec4 covered = sprite_at(pixel - center, Outline(outline.x, outline.y, outline.zw));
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
    vec4 own = result / max(result.w, 1e-9);
    vec3 color = encoded((MATTER == 1 ? toned_matter(own, vec3(0.0), U.run.exposure) : toned(own, vec3(0.0), U.run.exposure)).rgb);
    /* For a glow, twice the density stands in for encoding the coverage. */
    float alpha = MATTER == 1 ? slice_light(1.5 * result).w : gathered_light((LINEAR == 1 ? 1.0 : 2.0) * result, 0.0).w;
    result = vec4((LINEAR == 1 ? decoded(color) : color) * alpha, alpha);
#endif
}
#endif
