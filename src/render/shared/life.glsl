/* What happens to a particle between leaving and arriving, and to the model that it leaves and joins. */

/* Through three values: on leaving, halfway, and on arriving. */
float along_life(vec3 values, float progress)
{
    return mix(mix(values.x, values.y, ease(2.0 * progress)), values.z, ease(2.0 * progress - 1.0));
}

void live(inout Particle p)
{
    float s = p.progress;
    float alive = saturate(40.0 * s), landed = ease(8.0 * s - 7.0) * U.life.lands;
    vec3 color = U.life.colors[0].rgb;
    for (int i = 1; i < LIFE_COLORS; i++)
        color += U.life.colors[i].rgb * saturate(s * U.life.color_steps - float(i - 1));
    p.color = mix(p.color, color, U.life.colored * alive * (1.0 - landed * (1.0 - U.life.keeps_color)));
    alive *= 1.0 - landed;
    p.growth *= mix(1.0, along_life(U.life.size, s), alive);
    p.weight *= mix(1.0, along_life(U.life.opacity, s), alive);
    p.glow = along_life(U.life.glow, s) * alive;
}

/* In seconds: when the first particles leave a place that has this turn, and when the last arrive at one. */
float broken_at(float turn)
{
    return U.shortest * U.spread * lingering(turn, 0.0);
}

float healed_at(float turn)
{
    return U.longest * (1.0 - U.spread + U.spread * lingering(turn, 1.0));
}

/* A model gives way to its particles over this share of a step, so that no frame has neither. */
const float HANDOVER = 0.012;

/* The light of the edge, `since` it passed: it warms just before, and cools more slowly after. */
vec3 edge_light(float since)
{
    float width = U.longest * (0.008 + 0.022 * U.spread);
    float heat = square(saturate(1.0 - max(-since, 0.6 * since) / width));
    return U.life.edge * (heat * saturate(min(U.time, U.longest - U.time) / width));
}

float out_of_models(Particle p)
{
    float per_handover = 1.0 / (HANDOVER * U.longest);
    return mix(1.0, saturate((U.time - broken_at(p.turn)) * per_handover), U.from.has_model) *
           mix(1.0, saturate((healed_at(p.arrival_turn) - U.time) * per_handover), U.to.has_model);
}

/* One by one, so that the hole has no hard edge. */
float pushed_out(Particle p)
{
    float reluctance = 0.8 * chance(reroll(p.random, 0x735a2d97u));
    return saturate(5.0 * (stirred_at(vec2(p.x, p.y)) + 40.0 * p.flight - reluctance));
}

/* Cubed, because a small share of its density already makes a surface opaque. */
void show(inout Particle p, float share)
{
    p.weight *= share * share * share;
}

void emerge(inout Particle p)
{
    show(p, out_of_models(p));
}

/* In its place while the pointer acts: during a step, and during a hold. */
void emerge_or_be_pushed(inout Particle p)
{
    show(p, max(out_of_models(p), pushed_out(p)));
}

void be_pushed_out(inout Particle p)
{
    show(p, pushed_out(p));
}

/* The renderer has put the model's nearness in p.texel. */
void hide_behind_model(inout Particle p)
{
    float nearness = p.nearness + p.reversed * (REVERSED_CELLS * U.maps.view_cell);
    p.weight = nearness + U.maps.view_cell < p.texel.x ? 0.0 : p.weight;
}

/* What glows needs no lamp. Each does so a little differently, as embers do. */
void emit(inout Particle p)
{
    float glow = p.glow * (0.35 + 1.95 * square(chance(reroll(p.random, 0x4cf5ad43u))));
    p.emission = p.color * glow + edge_light(U.time - broken_at(p.turn)) * (1.0 - U.from.air) +
                 edge_light(healed_at(p.arrival_turn) - U.time) * (1.0 - U.to.air);
    p.color *= 1.0 - saturate(glow);
}

void shine(inout Particle p)
{
    p.color += p.emission;
}
