#pragma help Draws a cloud together into a shape
#pragma options duration=4 stagger=y spread=0.45 turbulence=0.07
#pragma partner scatter

void move(inout Particle p)
{
    p.position = spiral_path(p);
}
