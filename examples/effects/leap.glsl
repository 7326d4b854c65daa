// Jumps to the next shape in an arc, one side first.
#pragma options duration=2.5 stagger=x spread=0.5

uniform float lift = 0.4;

void move(inout Particle p)
{
    p.position = mix(p.from, p.to, p.blend);
    p.position.y += lift * 4.0 * p.progress * (1.0 - p.progress);
}
