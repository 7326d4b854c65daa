/* Stays still. */
STAGE(hold)
{
    p.position = p.from;
    p.blend = 0.0f;
    p.flight = 0.0f;
    return p;
}
