#pragma help Stays as it is

void move(inout Particle p)
{
    p.position = p.from;
    p.blend = 0.0;
    p.flight = 0.0;
}
