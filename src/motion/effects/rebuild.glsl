#pragma help Rises from a heap, into the same shape or another
#pragma options duration=4 stagger=y spread=0.55 turbulence=0.02
#pragma partner crumble
#pragma classic climb

/* Rises from a sinking heap in three streams, which wind round the body and settle on it. */
void move(inout Particle p)
{
    float sunk = 0.85 * ease(U.time / U.longest * 1.3 - 0.1);
    float start = p.from.y - (p.from.y - U.floor_y) * sunk;
    float close = p.blend * p.blend;
    vec3 q = vec3(mix(p.from.x, p.to.x, close), mix(start, p.to.y, p.blend), mix(p.from.z, p.to.z, close));

    /* Each joins the stream on its own side of the heap. */
    vec3 outward = p.from - U.center;
    bool left = outward.x < -0.577 * abs(outward.z);
    vec3 side = vec3(left ? -1.0 : 0.5, 0.0, left ? 0.0 : outward.z > 0.0 ? 0.866 : -0.866);
    float level = saturate((q.y - U.floor_y) / U.height);
    vec3 stream =
        side * (U.reach * (0.27 - 0.14 * level)) + (q - U.center) * (0.22 + 0.7 * square(square(p.pace)));
    float drawn = ease(1.25 * arch(p.progress));
    q = vec3(mix(q.x, U.center.x + stream.x, drawn), q.y, mix(q.z, U.center.z + stream.z, drawn));
    p.position = turn_about_y(q, U.center, U.swirl * (0.8 * level + 0.1 * U.time / U.longest) * drawn);
}
