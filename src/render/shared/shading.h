/* From a particle in space to its mark on the picture. */

STAGE(linearize)
{
    float gain = mix(U.from.gain, U.to.gain, p.blend);
    float lift = mix(U.from.lift, U.to.lift, p.blend);
    p.color = scale(add(scale(decoded(p.color), gain), vec3(lift, lift, lift)), U.brightness);
    return p;
}

/* A warm key, a cool sky and a rim. Particles that face away or lie hidden count for little, which
 * makes a surface read as solid without any sorting. */
STAGE(light)
{
    float facing = dot(p.normal, direction(sub(U.eye, p.position)));
    vec3 normal = scale(p.normal, pick(facing < 0.0f, -1.0f, 1.0f));
    float front = max(ease(0.9f + 3.5f * facing), p.loose);
    float open = p.openness * p.openness;

    float key = square(saturate(0.15f + 0.85f * dot(normal, U.key_light))) * (0.25f + 0.75f * open);
    float sky = (0.085f + 0.05f * normal.y) * open + 0.012f;
    float edge = square(square(1.0f - abs(facing)));
    float rim = edge * saturate(0.3f + dot(p.normal, U.rim_light)) * open;
    float gloss = square(square(square(square(square(dot(normal, U.highlight)))))) * open;
    vec3 lamp = vec3(1.15f * key + 0.85f * sky + 0.9f * rim, key + 0.85f * sky + 1.1f * rim,
                     0.85f * key + 1.4f * sky + 1.5f * rim);
    /* A picture or a cloud of points has little form to show, and its own colours matter more. */
    lamp =
        mix3(vec3(1.0f, 1.0f, 1.0f), scale(lamp, 0.3f + 0.7f * front), U.lighting * (1.0f - 0.55f * p.loose));

    /* Most are a little dim and a few are bright, so that they read as points of light. */
    uint bits = reroll(p.random, 0x9e3779b1u);
    float bright = square(square(chance(bits)));
    float rare = square(square(square(bright)));
    float twinkle = 0.5f + 0.5f * wave(U.twinkle_phase + chance(bits >> 16));
    float spark = U.sparkle * (1.3f * bright - 0.3f + rare * twinkle * (3.0f + 24.0f * p.flight));
    float sheen = U.lighting * U.brightness * (0.1f * gloss + 0.1f * rim);
    p.color =
        scale(add(mul(p.color, lamp), vec3(0.9f * sheen, sheen, 1.2f * sheen)), max(1.0f + spark, 0.0f));

    /* A surface seen edge on is crowded; thinning it keeps hidden outlines from showing through. */
    float seen = mix(U.back_weight, 1.0f, front * mix(min(0.22f + abs(facing), 1.0f), 0.85f, p.loose));
    p.weight = p.weight * seen * clamp(4.0f * p.openness, U.hidden_weight, 1.0f) *
               (1.0f - 0.62f * p.flight * (1.0f - U.hidden_weight));
    return p;
}

FN float along(vec4 row, vec3 p)
{
    return row.x * p.x + row.y * p.y + row.z * p.z + row.w;
}

STAGE(project)
{
    float depth = along(U.row_w, p.position);
    p.depth = max(depth, U.near);
    float inverse = 1.0f / p.depth;
    p.x = along(U.row_x, p.position) * inverse;
    p.y = along(U.row_y, p.position) * inverse;
    p.size = mix(U.from.size, U.to.size, p.blend) * (U.size_over_depth * inverse + U.size_fixed);
    /* Fades before the near plane, so that a particle does not pop as it passes the lens. */
    p.weight = p.weight * saturate(depth * U.per_near - 1.0f);
    return p;
}

/* Many a little smaller and a few much larger, for the same total area. */
STAGE(vary)
{
    float own = chance(reroll(p.random, 0x7feb352du));
    p.size = p.size * mix(1.0f, 0.5f + 0.6f * own + 1.1f * square(square(square(own))), U.size_variation);
    return p;
}

/* With distance in fog, with height in a reflection, and towards the rim of a floor. */
STAGE(fade)
{
    float haze = square(U.fog * max(p.depth - U.fog_start, 0.0f));
    vec3 outward = sub(p.position, U.center);
    p.weight =
        p.weight * decay(haze + U.mirror_fade * abs(p.position.y) + U.rim_fade * dot(outward, outward));
    return p;
}

/* The pointer's trail pushes in the picture's plane; the springs are in the samples' strengths. */
STAGE(push)
{
    float radius = U.pointer_radius * (0.6f + 0.8f * chance(reroll(p.random, 0x2c1b3c6du)));
    float inverse = 1.0f / (radius * radius);
    float x = 0.0f;
    float y = 0.0f;
    UNROLLED
    for (int i = 0; i < MOTE_POINTER_SAMPLES; i++) {
        float dx = p.x - U.pointer[i].x;
        float dy = p.y - U.pointer[i].y;
        float distance2 = (dx * dx + dy * dy) * inverse;
        float force = U.pointer[i].z * square(max(1.0f - 0.3f * distance2, 0.0f)) / sqrt(distance2 + 0.003f);
        x = x + dx * force;
        y = y + dy * force;
    }
    p.x = p.x + 0.6f * x;
    p.y = p.y + 0.6f * y;
    return p;
}

/* A blurred particle is a larger, fainter disc. Where discs overlap many times, a random few stand
 * for the rest, so that blur costs about the same at any width. */
STAGE(defocus)
{
    float off_axis = square(p.x / U.width - 0.5f) + square(p.y / U.lines - 0.5f);
    float blur = U.aperture * abs(1.0f - U.focus / p.depth) + U.edge_blur * min(off_axis, 0.5f);
    float area = square(p.size) + square(min(blur, 0.03f * U.lines));
    float share = U.blur_budget / area;
    float kept = saturate(2.5f - 2.0f * chance(reroll(p.random, 0x297a2d39u)) / share) / min(share, 1.0f);
    p.weight = p.weight * kept * square(p.size) / area;
    p.size = sqrt(area);
    return p;
}

FN Particle on_whole_pixels(Particle p, float size)
{
    p.size = size;
    p.x = nearest(p.x - size) + size;
    p.y = nearest(p.y - size) + size;
    p.occludes = 1.0f;
    return p;
}

/* A hard square, as GL's points are. */
STAGE(hard)
{
    return on_whole_pixels(p, 0.5f * max(nearest(2.0f * min(p.size, U.largest)), 1.0f));
}

/* The same, where all are of one size. */
STAGE(stamp)
{
    return on_whole_pixels(p, U.largest);
}

/* With dozens of particles to a pixel, each goes whole to one of its four pixels, by lot. */
STAGE(dust)
{
    uint bits = reroll(p.random, 0x297a2d39u);
    p.x = nearest(p.x - chance(bits)) + 0.5f;
    p.y = nearest(p.y - chance(bits >> 16)) + 0.5f;
    p.occludes = 4.0f * square(p.size);
    p.weight = p.weight * p.occludes;
    p.size = 0.5f;
    return p;
}

/* One under about a pixel is drawn a pixel wide and as much fainter, so it glides and never flickers. */
STAGE(soft)
{
    float size = min(p.size, U.largest);
    p.size = pick(size < 0.72f, 0.5f, size);
    p.occludes = square(size / p.size);
    p.weight = p.weight * p.occludes;
    return p;
}

/* A particle that hides a whole pixel must also fill it, so tiny ones take turns by their area. */
STAGE(solid)
{
    float whole = p.weight / max(p.occludes, 1e-9f);
    bool chosen = chance(reroll(p.random, 0x5bd1e995u)) < 2.0f * p.occludes * saturate(whole - 1.0f);
    p.occludes = pick(chosen, 1.0f, 0.0f);
    p.weight = pick(chosen, whole, p.weight);
    return p;
}
