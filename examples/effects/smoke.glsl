// Leaves a shape as smoke, which rises, curls and fades.
#pragma options duration=4 stagger=-y spread=0.55 easing=linear
#pragma ends gone

uniform float rise = 0.55;
uniform float eddies = 0.16;

void place(inout Particle p)
{
    p.position = p.from + vec3(0.0, rise, 0.0);
}

void move(inout Particle p)
{
    float age = p.progress;
    vec3 risen = mix(p.from, p.to, age * (0.5 + 0.5 * age));
    p.position = carried(risen, 0.45, eddies * age);
    p.blend = smoothstep(0.4, 1.0, age); // how far it has faded
}
