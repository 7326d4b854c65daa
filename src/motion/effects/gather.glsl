#pragma help Draws a cloud together into a shape
#pragma options duration=4 stagger=y spread=0.5 turbulence=0.085
#pragma partner scatter

void move(inout Particle p)
{
    p.position = spiral_path(p);
}
