#pragma help Whirls up as a tornado and lands as a shape
#pragma options duration=4.5 stagger=-y spread=0.3 swirl=2 turbulence=0.02

/* Drawn into a funnel, whirled round a whole number of turns, and set down on the next shape. */
void move(inout Particle p)
{
    vec3 q = mix(p.from, p.to, p.blend);
    vec3 outward = vec3(q.x - U.center.x, 0.0, q.z - U.center.z);
    float tall = max(U.height, 0.8);
    float level = saturate((q.y - U.center.y) / U.height + 0.5);
    float funnel = U.reach * (0.04 + 0.36 * level * level) * (0.7 + 0.5 * p.pace * p.pace);
    vec3 wall = direction(outward) * (funnel + 0.2 * length(outward));
    wall = vec3(U.center.x + wall.x, U.center.y - 0.5 * U.height + level * tall, U.center.z + wall.z);
    float turns = nearest(U.swirl) * p.blend + p.flight * (0.25 * p.pace - 0.6 * level);
    q = turn_about_y(mix(q, wall, p.flight), U.center, turns);
    q.x += 0.05 * p.flight * wave(0.8 * level + U.time / U.longest);
    p.position = q;
}
