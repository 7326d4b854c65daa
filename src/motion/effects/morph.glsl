#pragma help Flows into another shape
#pragma options duration=3 stagger=noise spread=0.58 turbulence=0.055

void move(inout Particle p)
{
    p.position = bowed_path(p);
    /* Colours change in the thick of it, and quickly: half of one and half of another is mud. */
    p.blend = ease(2.4 * p.blend - 0.7);
}
