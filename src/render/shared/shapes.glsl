/* The stages that draw a particle out along an axis. */

/* After a first run of the stages that move it, to a little earlier. */
void note_tail(inout Particle p)
{
    vec2 at = vec2(along(U.earlier_x, p.position), along(U.earlier_y, p.position));
    p.axis = at * (1.0 / max(along(U.earlier_w, p.position), U.near));
}

/* Its light is spread along the way that it goes while the shutter is open. */
void streak(inout Particle p)
{
    vec2 way = vec2(p.x, p.y) - p.axis;
    /* Its round ends count towards its length, so that two streaks join with no bead. */
    float half_length = length(way), kept = clamp(half_length - 0.9 * p.size, 0.0, LONGEST_STREAK * U.picture_height);
    p.axis = way * (kept / max(half_length, 1e-6));
    p.weight *= p.size / (p.size + 1.06 * kept);
    p.bead *= saturate(1.0 - kept);
}

/* A flake spins and rolls a whole number of times in a step, so that it lands as it left. */
void tumble(inout Particle p)
{
    uint bits = reroll(p.random, 0x7c159e37u);
    float spin = chance(bits) + (float(int(bits >> 30)) - 2.0) * p.progress;
    float roll = 0.5 * chance(bits >> 13) + float(2 + int(bits >> 16 & 3u)) * p.progress;
    float open = mix(1.0, abs(sine(roll)), saturate(4.0 * p.flight));
    float flash = square(square(square(max(sine(roll + 0.12), 0.0))));
    p.color *= mix(1.0, 0.5 + 0.45 * open + 0.9 * flash, saturate(4.0 * p.flight) * U.lighting);
    p.axis = vec2(sine(spin), sine(spin + 0.25)) * (1.6 * p.size);
    float width = max(1.25 * p.size * open, 0.7);
    p.weight *= 1.25 * p.size * open / width;
    p.size = width;
}
