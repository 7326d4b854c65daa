void move(inout Particle p)
{
    uvec3 u = uvec3(p.from) >> 2u ^ p.random % 7u;
    p.position = mix(clamp(sin(p.to), 0.0, 1e1), normalize(vec3(u)), lessThan(p.from, p.to));
    p.blend = atan(dot(p.to, p.from), sign(-3)) + smoothstep(0., .5f, floatBitsToInt(p.blend) / 0x10);
}
