/* The stages of particles that hide and shade each other. */

/* At rest, particles overlap enough to close their surface. In the air they are small and apart. */
void loosen(inout Particle p)
{
    p.air = max(mix(U.from.air, U.to.air, p.blend), saturate(4.0 * p.flight));
    p.size *= mix(1.0, U.air_size, p.air);
    p.weight *= mix(1.0, U.air_weight, p.air);
}

void vary_dust(inout Particle p)
{
    p.size *= varied(p.random, U.size_variation * p.air);
}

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
    p.nearness -= p.reversed * (24.0 * U.maps.view_cell);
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
        nearness = (0.5 - 0.5 * along(U.light_z, position)) * NEAREST_DEPTH;
        if (map == FLOOR_MAP) {
            /* Each takes its own ray from a wide lamp, so the shadow softens as it leaves the floor. */
            float height = max(along(U.floor_height, position), 0.0);
            vec3 ray = in_cube(hash(bits));
            place = vec2(along(U.floor_x, position), along(U.floor_z, position)) +
                    (U.floor_lean + ray.xy * (0.42 + 0.3 * ray.z)) * height;
            region = U.maps.regions[FLOOR_MAP];
            cover *= mix(U.from.floor_shadow, U.to.floor_shadow, p.blend) / (1.0 + 3.0 * height);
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
    p.in_map = min(max(0.5 * cell_of_pixel(p.x, p.y), 0.0), vec2(region.width, region.height) - 1.0);
}

/* Slices are summed apart and laid over each other, so a coarse map still gives edges true to the pixel. */
void hide(inout Particle p)
{
    p.slice = NEAREST_DEPTH - p.nearness < p.texel.x ? 0.0 : p.nearness < p.texel.y ? 2.0 : 1.0;
    float shown = saturate(2.0 + (p.nearness - p.texel.z) * (0.5 / U.maps.view_cell));
    p.weight *= max(p.texel.w, p.reversed) > 0.0 && p.texel.z > 0.0 ? shown : 1.0;
}

/* A reflection lies behind everything. */
void lie_behind(inout Particle p)
{
    p.slice = 2.0;
}

/* Each reads one of the four nearest texels, at random, which comes to blending them. */
void find_in_light(inout Particle p)
{
    float side = p.facing < 0.0 ? -1.0 : 1.0;
    float lift = mix(U.from.bare, U.to.bare, p.blend) + 1.3;
    vec3 place = seen_from_light(p.position, p.normal * (side * lift * (1.0 - p.air)));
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
    vec3 normal = p.facing < 0.0 ? -p.normal : p.normal;
    /* The inside of a shell sees little sky. */
    float openness = p.openness * (1.0 - 0.6 * p.reversed);
    float form = U.lighting * (1.0 - bare) * (1.0 - 0.6 * p.air);
    float rim = rim_light(normal, facing, openness);
    float lamp = mix(mix(1.0, formless_light(p.sun), U.lighting),
                     diffuse_light(normal, facing, openness, p.sun) + 0.5 * rim, form);
    float gloss = square(square(square(square(max(dot(normal, U.highlight), 0.0))))) * p.sun;
    float sheen = form * U.brightness * (0.045 * gloss + 0.11 * rim + 0.004 * lamp);

    /* Grains differ a little, except in a picture at rest. */
    float own = chance(reroll(p.random, 0x9e3779b1u));
    float grain = U.sparkle * mix(0.62 * (1.0 - bare), 0.9, p.air) * (own * own - 0.36);
    p.color = (p.color * (lamp * (1.0 + 0.2 * p.air * U.lighting)) + sheen) * max(1.0 + grain, 0.0);

    /* Discs face the camera, so a surface seen edge on would be crowded, and its outline swollen. */
    p.weight *= mix(min(0.3 + facing, 1.0), 1.0, max(bare, p.air));
}

/* A set number of particles catch the light, and are never too small to see, whatever the count. */
void glint(inout Particle p)
{
    uint bits = reroll(p.random, 0x1b873593u);
    float bare = mix(U.from.bare, U.to.bare, p.blend);
    float flash = square(square(0.5 + 0.5 * wave(U.twinkle_phase + chance(p.random >> 12))));
    float strength = bits < U.glinting ? mix(0.12 * (1.0 - bare), 1.0, p.air) : 0.0;
    p.color *= 1.0 + U.sparkle * strength * (0.3 + 7.0 * flash) * (0.15 + 0.85 * p.sun);
    p.size = max(p.size, U.glint_size * strength);
}
