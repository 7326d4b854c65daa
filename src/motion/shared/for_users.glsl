/* Functions for users' effects, which docs/own-effects.md promises. No built-in shader carries them. */

const float PI = 3.14159265;
const float TAU = 6.28318531;

/* Between 0 and 1, and the particle's own for ever. Each `which` gives another. */
float random(Particle p, int which)
{
    return float(hash(p.random + uint(which) * 0x9e3779b9u) >> 8) * (1.0 / 16777216.0);
}

/* Evenly over the sphere. */
vec3 random_direction(Particle p, int which)
{
    uint bits = hash(p.random ^ (uint(which) * 0x85ebca6bu + 0x27d4eb2fu));
    float y = 2.0 * chance(bits) - 1.0, turns = chance(bits >> 16), radius = sqrt(1.0 - y * y);
    return vec3(radius * sine(turns), y, radius * sine(turns + 0.25));
}

/* A cubic falloff round one corner of a simplex, times a random slope: its gradient in xyz, its value in w. */
vec4 simplex_corner(vec3 offset, uint cell)
{
    uint bits = hash(cell);
    vec3 slope = vec3(uvec3(bits, bits >> 10, bits >> 20) & 1023u) * (2.0 / 1023.0) - 1.0;
    float near = max(0.5 - dot(offset, offset), 0.0), along = dot(slope, offset);
    return near * near * vec4(near * slope - 6.0 * along * offset, near * along);
}

vec4 noise_with_gradient(vec3 at)
{
    const uvec3 strides = uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    vec3 cell = floor(at + (at.x + at.y + at.z) * (1.0 / 3.0));
    vec3 offset = at - cell + (cell.x + cell.y + cell.z) * (1.0 / 6.0);
    bool xy = offset.x >= offset.y, yz = offset.y >= offset.z, xz = offset.x >= offset.z;
    bvec3 first = bvec3(xy && xz, !xy && yz, !xz && !yz), second = bvec3(xy || xz, !xy || yz, !xz || !yz);
    uvec3 base = uvec3(ivec3(cell)) * strides, one = mix(uvec3(0u), strides, first), two = mix(uvec3(0u), strides, second);
    uint corner = base.x + base.y + base.z;
    return 26.0 * (simplex_corner(offset, corner) +
                   simplex_corner(offset - vec3(first) + 1.0 / 6.0, corner + one.x + one.y + one.z) +
                   simplex_corner(offset - vec3(second) + 1.0 / 3.0, corner + two.x + two.y + two.z) +
                   simplex_corner(offset - 0.5, corner + (strides.x + strides.y + strides.z)));
}

/* Smooth, within -1 and 1, with features about a unit across. */
float noise(vec3 at)
{
    return noise_with_gradient(at).w;
}

float noise(vec3 at, int octaves)
{
    float sum = 0.0, weight = 1.0, weights = 0.0;
    for (int i = 0; i < octaves; i++) {
        sum += weight * noise(at);
        weights += weight;
        at = 2.03 * at.yzx + 17.1;
        weight *= 0.5;
    }
    return sum / weights;
}

/* A swirling velocity of about unit length, which neither gathers particles nor thins them. */
vec3 curl(vec3 at)
{
    return 0.36 * cross(noise_with_gradient(at).xyz, noise_with_gradient(at + vec3(31.4, 15.9, 26.5)).xyz);
}

/* Where eddies about `size` across carry a point that travels about `distance`. Shears never tear or squeeze. */
vec3 carried(vec3 at, float size, float distance)
{
    for (int i = 0; i < 12; i++) {
        uint bits = hash(uint(i) + 41u);
        vec3 across = normalize(in_cube(bits)), along = normalize(cross(across, in_cube(hash(bits))));
        float octave = exp2(0.25 * float(i));
        at += along * (0.7 / octave * distance * sine(dot(at, across * (0.5 * octave / size)) + chance(bits)));
    }
    return at;
}

/* Anticlockwise, seen from the axis's tip. */
vec3 rotate(vec3 v, vec3 axis, float radians)
{
    vec3 unit = direction(axis);
    return v + sin(radians) * cross(unit, v) + (1.0 - cos(radians)) * cross(unit, cross(unit, v));
}

/* Hue in turns. */
vec3 hsv(float hue, float saturation, float value)
{
    vec3 pure = saturate(abs(6.0 * fract(hue + vec3(1.0, 2.0 / 3.0, 1.0 / 3.0)) - 3.0) - 1.0);
    return value * mix(vec3(1.0), pure, saturation);
}
