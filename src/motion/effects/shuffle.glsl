#pragma help The original demo's cloud: to random places in a large cube
#pragma options duration=1,4 spread=0 easing=linear swirl=0 turbulence=0
#pragma ends airborne
#pragma partner gather

void move(inout Particle p)
{
    p.position = bowed_path(p);
}

/* The original demo's start: anywhere in a cube of side 1000, for a model of 170. */
void place(inout Particle p)
{
    p.position = U.center + in_cube(hash(p.random)) * (U.reach * (500.0 / 170.0));
}
