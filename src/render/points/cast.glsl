/* Each caster is a point in each map's cells, and the depth test keeps the nearest. */
BETWEEN float depth;

#if VERTEX
void main()
{
    Particle p;
    p.stored = stored_words(gl_VertexID);
    run_stages(p);
    vec4 mark = caster_mark(gl_InstanceID, p);
    depth = 1.0 - mark.z / NEAREST_DEPTH;
    gl_PointSize = max(mark.w, 1.0);
    gl_Position = mark.w > 0.0 ? vec4((mark.xy + 0.5 * mark.w) * (2.0 / U.run.cells_size) - 1.0, 0.5, 1.0) : NOWHERE;
}
#else
void main()
{
    /* Written here, since a host may have changed how places become depths. */
    gl_FragDepth = depth;
}
#endif
