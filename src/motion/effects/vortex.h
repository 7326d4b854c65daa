/* Drawn into a funnel, whirled round a whole number of turns, and set down on the next shape. */
STAGE(vortex)
{
    vec3 q = mix3(p.from, p.to, p.blend);
    vec3 outward = vec3(q.x - U.center.x, 0.0f, q.z - U.center.z);
    float tall = max(U.height, 0.8f);
    float level = saturate((q.y - U.center.y) / U.height + 0.5f);
    float funnel = U.reach * (0.04f + 0.36f * level * level) * (0.7f + 0.5f * p.pace * p.pace);
    vec3 wall = scale(direction(outward), funnel + 0.2f * length(outward));
    wall = vec3(U.center.x + wall.x, U.center.y - 0.5f * U.height + level * tall, U.center.z + wall.z);
    float turns = nearest(U.swirl) * p.blend + p.flight * (0.25f * p.pace - 0.6f * level);
    q = turn_about_y(mix3(q, wall, p.flight), U.center, turns);
    q.x = q.x + 0.05f * p.flight * wave(0.8f * level + U.time / U.longest);
    p.position = q;
    return p;
}
