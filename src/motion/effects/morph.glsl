#pragma help Flows into another shape
#pragma options duration=3 stagger=noise spread=0.42 turbulence=0.045

void move(inout Particle p)
{
    p.position = bowed_path(p);
}
