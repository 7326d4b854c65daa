/* When each particle leaves, and how far along it is. */

float turn_at(Front front, vec3 at)
{
    return saturate(front.offset + dot(at, front.axis) + front.radial * length(at - U.origin) +
                    front.lumpy * lumps(at) + front.ragged * tatters(at));
}

/* Most leave with the front, and some linger behind it. */
float lingering(float turn, float pace)
{
    return mix(turn, pace * pace, U.stagger_random);
}

void stagger(inout Particle p)
{
    p.turn = turn_at(U.front, mix(p.from, p.to, U.stagger_end));
    p.arrival_turn = p.turn;
    p.order = lingering(p.turn, p.pace);
}

void time_between_turns(inout Particle p)
{
    p.order = lingering(p.turn, p.pace);
    float share = 1.0 - U.spread + U.spread * (lingering(p.arrival_turn, p.pace) - p.order);
    p.rate = 1.0 / max(share, 0.4 * (1.0 - U.spread));
}

/* Between two models, each is swept by a front of its own, and a particle takes the time in between. */
void stagger_both_ends(inout Particle p)
{
    p.turn = turn_at(U.front, p.from);
    p.arrival_turn = turn_at(U.arrival, p.to);
    time_between_turns(p);
}

void advance(inout Particle p, float middle)
{
    float time = middle + U.shutter * chance(p.random >> 16);
    float elapsed = time / (U.shortest + p.pace * (U.longest - U.shortest));
    float s = saturate((elapsed - U.spread * p.order) * p.rate);
    float slope = 1.0 - (U.easing.x + U.easing.y + U.easing.z + U.easing.w);
    p.time = time;
    p.progress = s;
    p.blend = s * (slope + s * (U.easing.x + s * (U.easing.y + s * (U.easing.z + s * U.easing.w))));
    p.flight = square(arch(s));
}

void timing(inout Particle p)
{
    advance(p, U.time);
}

void earlier_timing(inout Particle p)
{
    advance(p, U.time - U.earlier);
}

/* Timing and motion in one, where there is no easing, stagger, swirl or blur. */
void line(inout Particle p)
{
    p.blend = saturate(U.time / (U.shortest + p.pace * (U.longest - U.shortest)));
    p.flight = square(arch(p.blend));
    p.position = mix(p.from, p.to, p.blend);
}

/* Stays still. */
void hold(inout Particle p)
{
    p.position = p.from;
    p.progress = 0.0;
    p.blend = 0.0;
    p.flight = 0.0;
}
