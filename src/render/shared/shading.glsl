/* From a particle in space to its mark on the picture. */

void linearize(inout Particle p)
{
    float gain = mix(U.from.gain, U.to.gain, p.blend);
    float lift = mix(U.from.lift, U.to.lift, p.blend);
    p.color = (decoded(p.color) * gain + lift) * U.brightness;
}

/* A warm key, a cool sky and a rim. Particles that face away or lie hidden count for little, which
 * makes a surface read as solid without any sorting. */
void light(inout Particle p)
{
    float facing = dot(p.normal, direction(U.eye - p.position));
    vec3 normal = p.normal * (facing < 0.0 ? -1.0 : 1.0);
    float front = max(ease(0.9 + 3.5 * facing), p.loose);
    float open = p.openness * p.openness;

    float key = square(saturate(0.15 + 0.85 * dot(normal, U.key_light))) * (0.25 + 0.75 * open);
    float sky = (0.085 + 0.05 * normal.y) * open + 0.012;
    float edge = square(square(1.0 - abs(facing)));
    float rim = edge * saturate(0.3 + dot(p.normal, U.rim_light)) * open;
    float gloss = sixteenth_power(square(dot(normal, U.highlight))) * open;
    vec3 lamp = vec3(1.15 * key + 0.85 * sky + 0.9 * rim, key + 0.85 * sky + 1.1 * rim,
                     0.85 * key + 1.4 * sky + 1.5 * rim);
    /* A picture or a cloud of points has little form to show, and its own colours matter more. */
    lamp = mix(vec3(1.0), lamp * (0.3 + 0.7 * front), U.lighting * (1.0 - 0.55 * p.loose));

    /* Most are a little dim and a few are bright, so that they read as points of light. */
    uint bits = reroll(p.random, 0x9e3779b1u);
    float bright = square(square(chance(bits)));
    float rare = sixteenth_power(square(chance(bits)));
    float twinkle = 0.5 + 0.5 * wave(U.twinkle_phase + chance(bits >> 16));
    float spark = U.sparkle * (1.3 * bright - 0.3 + rare * twinkle * (3.0 + 24.0 * p.flight));
    float sheen = U.lighting * U.brightness * (0.1 * gloss + 0.1 * rim);
    p.color = (p.color * lamp + vec3(0.9 * sheen, sheen, 1.2 * sheen)) * max(1.0 + spark, 0.0);

    /* A surface seen edge on is crowded; thinning it keeps hidden outlines from showing through. */
    float seen = mix(mix(1.0, 0.07, U.lighting), 1.0, front * mix(min(0.22 + abs(facing), 1.0), 0.85, p.loose));
    p.weight = p.weight * seen * min(4.0 * p.openness, 1.0) * (1.0 - 0.62 * p.flight);
}

float along(vec4 row, vec3 p)
{
    return dot(row.xyz, p) + row.w;
}

void project(inout Particle p)
{
    float depth = along(U.row_w, p.position);
    p.depth = max(depth, U.near);
    p.bead = 0.0;
    p.air = 0.0;
    float inverse = 1.0 / p.depth;
    p.x = along(U.row_x, p.position) * inverse;
    p.y = along(U.row_y, p.position) * inverse;
    p.size = mix(U.from.size, U.to.size, p.blend) * (U.size_over_depth * inverse + U.size_fixed);
    /* Fades before the near plane, so that a particle does not pop as it passes the lens. */
    p.weight *= saturate(depth * U.per_near - 1.0);
}

void grow(inout Particle p)
{
    p.size *= p.growth;
}

/* Many a little smaller and a few much larger, for the same total area. */
float varied(uint random, float amount)
{
    float own = chance(reroll(random, 0x7feb352du));
    return mix(1.0, 0.5 + 0.6 * own + 1.1 * square(square(square(own))), amount);
}

void vary(inout Particle p)
{
    p.size *= varied(p.random, U.size_variation);
}

/* With distance in fog, with height in a reflection, and towards the rim of a floor. */
void fade(inout Particle p)
{
    float haze = square(U.fog * max(p.depth - U.fog_start, 0.0));
    vec3 outward = p.position - U.center;
    p.weight =
        p.weight * decay(haze + U.mirror_fade * abs(p.position.y) + U.rim_fade * dot(outward, outward));
}

/* A blurred particle is a larger, fainter disc. Where discs overlap many times, a random few stand
 * for the rest, so that blur costs about the same at any width. */
void defocus(inout Particle p)
{
    float off_axis = square(p.x / U.picture_width - 0.5) + square(p.y / U.picture_height - 0.5);
    float blur = U.aperture * abs(1.0 - U.focus / p.depth) + U.edge_blur * min(off_axis, 0.5);
    float area = square(p.size) + square(min(blur, 0.03 * U.picture_height));
    float share = U.blur_budget / area;
    float kept = saturate(2.5 - 2.0 * chance(reroll(p.random, 0x297a2d39u)) / share) / min(share, 1.0);
    p.weight = p.weight * kept * square(p.size) / area;
    p.size = sqrt(area);
}

void on_whole_pixels(inout Particle p, float size)
{
    p.size = size;
    p.x = nearest(p.x - size) + size;
    p.y = nearest(p.y - size) + size;
    p.occludes = 1.0;
}

/* A hard square, as GL's points are. */
void hard(inout Particle p)
{
    on_whole_pixels(p, 0.5 * max(nearest(2.0 * min(p.size, U.largest)), 1.0));
}

/* The same, where all are of one size. */
void fixed_size(inout Particle p)
{
    on_whole_pixels(p, U.largest);
}

/* With dozens of particles to a pixel, each goes whole to one of its four pixels, at random. */
void dust(inout Particle p)
{
    uint bits = reroll(p.random, 0x297a2d39u);
    p.x = nearest(p.x - chance(bits)) + 0.5;
    p.y = nearest(p.y - chance(bits >> 16)) + 0.5;
    p.occludes = 4.0 * square(p.size);
    p.weight *= p.occludes;
    p.size = 0.5;
}

/* One under about a pixel is drawn a pixel wide and as much fainter, so it glides and never flickers.
 * One that is barely a disc is a square, which is quicker. */
void soft(inout Particle p)
{
    float size = min(p.size, U.largest);
    p.size = size < 0.72 ? 0.5 : size < U.smallest_disc ? min(size, LARGEST_PLAIN_SIZE) : size;
    p.occludes = square(size / p.size);
    p.weight *= p.occludes;
}

/* A particle that hides a whole pixel must also fill it, so tiny ones take turns by their area. */
void solid(inout Particle p)
{
    float whole = p.weight / max(p.occludes, 1e-9);
    bool chosen = chance(reroll(p.random, 0x5bd1e995u)) < 2.0 * p.occludes * saturate(whole - 1.0);
    p.occludes = chosen ? 1.0 : 0.0;
    p.weight = chosen ? whole : p.weight;
}
