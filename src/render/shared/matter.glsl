/* The stages of particles that hide and shade each other. */

/* At rest, particles overlap enough to close their surface. In the air they are small and apart. */
void loosen(inout Particle p)
{
    p.air = max(mix(U.from.air, U.to.air, p.blend), saturate(4.0 * p.flight));
    p.size *= mix(1.0, mix(U.from.air_size, U.to.air_size, p.blend) / mix(U.from.size, U.to.size, p.blend), p.air);
    p.weight *= mix(1.0, U.air_weight, p.air);
}

void vary_dust(inout Particle p)
{
    p.size *= varied(p.random, U.size_variation * p.air);
}

const float REVERSED_CELLS = 24.0;

void measure(inout Particle p)
{
    p.nearness = along(U.nearness_row, p.position);
    p.reversed = 0.0;
}

/* The far side of a closed surface counts as further still, so that it parts from the near side however
 * thin the thing is. */
void face(inout Particle p)
{
    p.facing = dot(p.normal, direction(U.eye - p.position));
    p.reversed = max(p.air, p.loose) < 0.5 && p.facing < -0.15 ? 1.0 : 0.0;
    p.nearness -= p.reversed * (REVERSED_CELLS * U.maps.view_cell);
}

vec2 cell_of_pixel(float x, float y)
{
    return vec2(x, y) * U.maps.cells_a_pixel + (VIEW_MAP_OVERHANG + float(2 * MAP_BORDER));
}

/* A caster stands for many particles. It marks no cell, one, or two by two, at random, so that on average it
 * covers as much as they do. Gives the first cell, the nearness, and the side of the mark. */
vec4 caster_mark(int map, Particle p)
{
    vec3 position = p.position;
    float nearness = p.nearness;
    uint bits = reroll(p.random, 0x68e31da5u);
    float cover = U.caster_cover * square(p.size) * saturate(0.6 * p.weight);
    MapRegion region = U.maps.regions[VIEW_MAP];
    vec2 cell = cell_of_pixel(p.x, p.y);
    float cells = cover * square(U.maps.cells_a_pixel);
    if (map != VIEW_MAP) {
        vec2 place = vec2(along(U.light_x, position), along(U.light_y, position));
        region = U.maps.regions[LIGHT_MAP];
        /* Dust shades itself more than its grains would, which is what shows its folds. */
        cover *= map == LIGHT_MAP ? 2.0 : 1.0;
        nearness = (0.5 - 0.5 * along(U.light_z, position)) * NEAREST_DEPTH;
        if (map == FLOOR_MAP) {
            /* Each takes its own ray from a wide lamp, so the shadow softens as it leaves the floor. */
            float height = max(along(U.floor_height, position), 0.0);
            vec3 ray = in_cube(hash(bits));
            place = vec2(along(U.floor_x, position), along(U.floor_z, position)) +
                    (U.floor_lean + ray.xy * (0.42 + 0.3 * ray.z)) * height;
            region = U.maps.regions[FLOOR_MAP];
            cover *= mix(U.from.floor_shadow, U.to.floor_shadow, p.blend) / (1.0 + 4.5 * height);
        }
        vec2 sharpness = sharpness_at(place);
        cell = 2.0 * texel_of_place(region, place);
        cells = cover * sharpness.x * sharpness.y * square(U.spans_a_size * 2.0 * texels_a_span(region));
    }
    float luck = chance(bits);
    float side = cells > 1.0 + 1.6 * luck ? 2.0 : cells > luck ? 1.0 : 0.0;
    vec2 inset = min(cell - vec2(0.0, 2.0 * region.top), 2.0 * vec2(region.width, region.top + region.height) - cell);
    bool inside = min(inset.x, inset.y) > float(2 * MAP_BORDER + 1);
    return inside && side > 0.0 ? vec4(floor(cell + 0.5 - 0.5 * side), floor(clamp(nearness, 1.0, NEAREST_DEPTH)), side) : vec4(0.0);
}

/* After each of the two stages that find a texel, the renderer reads it into p.texel. */
void find_in_view(inout Particle p)
{
    MapRegion region = U.maps.regions[VIEW_MAP];
    /* Dust has no edge to keep, and reads a little astray so that the texels do not show in it. */
    vec2 astray = (vec2(chance(p.random >> 5), chance(p.random >> 16)) - 0.5) * (1.5 * p.air);
    p.in_map = min(max(0.5 * cell_of_pixel(p.x, p.y) + astray, 0.0), vec2(region.width, region.height) - 1.0);
}

/* Slices are summed apart and laid over each other, so a coarse map still gives edges true to the pixel. */
void hide(inout Particle p)
{
    p.slice = NEAREST_DEPTH - p.nearness < p.texel.x ? 0.0 : p.nearness < p.texel.y ? 2.0 : 1.0;
    float limit = p.reversed > 0.0 ? p.texel.w : p.texel.z;
    p.weight *= saturate(2.0 + (p.nearness - limit) * (0.5 / U.maps.view_cell));
    /* The back slice may hold both sides of a thing, and then its near side must prevail. */
    p.weight *= p.reversed > 0.0 ? 0.5 : p.slice > 1.0 ? 2.5 - 1.5 * p.air : 1.0;
}

/* A reflection lies behind everything. */
void lie_behind(inout Particle p)
{
    p.slice = 2.0;
}

/* That of the side which faces the eye. On an outline, a smooth normal may face a little away. */
vec3 seen_normal(Particle p)
{
    return p.facing < -0.15 * (1.0 - p.loose) ? -p.normal : p.normal;
}

/* Each reads one of the four nearest texels, at random, which comes to blending them. */
void find_in_light(inout Particle p)
{
    float lift = mix(U.from.bare, U.to.bare, p.blend) + 1.3;
    vec3 place = seen_from_light(p.position, mix(seen_normal(p) * lift, U.key_light * 0.3, p.air));
    uint bits = reroll(p.random, 0x3c6ef373u);
    p.in_map = texel_of_place(U.maps.regions[LIGHT_MAP], place.xy) + vec2(chance(bits), chance(bits >> 16)) - 0.5;
    p.sun = clamp(place.z, -1.0, 0.99);
}

void shadow(inout Particle p)
{
    p.sun = mix(1.0, light_reaching(p.texel, p.sun), U.shadow);
}

void unshadowed(inout Particle p)
{
    p.sun = 1.0;
}

void light_matter(inout Particle p)
{
    float bare = mix(U.from.bare, U.to.bare, p.blend);
    float facing = abs(p.facing);
    vec3 normal = seen_normal(p);
    /* The inside of a shell sees little sky. */
    float openness = p.openness * (1.0 - 0.15 * p.reversed);
    float form = U.lighting * (1.0 - bare) * (1.0 - 0.68 * p.air * p.air);
    float rim = rim_light(normal, facing, openness);
    float lamp = mix(mix(1.0, formless_light(p.sun), U.lighting),
                     diffuse_light(normal, facing, openness, p.sun) + 0.5 * rim, form);
    float gloss = sixteenth_power(dot(normal, U.highlight)) * p.sun;
    float sheen = form * U.brightness * (0.045 * gloss + 0.11 * rim + 0.004 * lamp);

    /* Grains differ a little, more where they are too small to be beads; but not in a picture at rest. */
    float own = chance(reroll(p.random, 0x9e3779b1u));
    float grain = U.sparkle * mix(clamp(1.5 - 0.5 * p.size, 0.35, 0.95) * (1.0 - bare), 0.75, p.air) * (own * own - 0.42);
    /* Light that has bounced from grain to grain is deeper in colour, which keeps shaded dust from looking dirty. */
    vec3 bounced = p.color * (1.0 / max(max(p.color.r, p.color.g), max(p.color.b, 1e-3)));
    vec3 tint = mix(vec3(1.0), bounced, 0.45 * p.air * saturate(1.0 - lamp));
    /* Coloured dust is a little brighter than its shape. White dust is dimmer, or a white page would swallow it. */
    float gain = 1.0 + p.air * U.lighting * (0.16 - 0.4 * saturate(min(min(p.color.r, p.color.g), p.color.b)));
    p.color = (p.color * tint * (lamp * gain) + sheen) * max(1.0 + grain, 0.0);
    p.bead = U.lighting * max(1.0 - bare, p.air);

    /* Discs face the camera, so a surface seen edge on would be crowded, and its outline swollen. */
    float crowding = p.reversed > 0.0 ? saturate(2.5 * facing - 0.35) : min(clamp(p.size, 0.1, 0.35) + facing, 1.0);
    p.weight *= mix(crowding, 1.0, max(bare, p.air));
}

/* A few particles catch the light, and are never too small to see, whatever the count. */
void glint(inout Particle p)
{
    uint bits = reroll(p.random, 0x1b873593u);
    float bare = mix(U.from.bare, U.to.bare, p.blend);
    float flash = square(square(0.5 + 0.5 * wave(U.twinkle_phase + chance(p.random >> 12))));
    float strength = bits < U.glinting ? mix(0.6 * (1.0 - bare), 1.0, p.air) : 0.0;
    p.color *= 1.0 + U.sparkle * square(strength) * (0.3 + 7.0 * flash) * (0.15 + 0.85 * p.sun);
    p.size = max(p.size, U.glint_size * strength);
    p.weight *= 1.0 + 1.5 * strength * p.air;
}
