/* Sets one slice of the bound sums to P.cleared_to. The driver's own clear is slow on some cards. */
void main()
{
    uint pixel = gl_GlobalInvocationID.y * P.sums.stride + gl_GlobalInvocationID.x;
    if (gl_GlobalInvocationID.x >= P.sums.stride || pixel >= P.sums.slice_size)
        return;
    if (sums[pixel] != uvec4(P.cleared_to))
        sums[pixel] = uvec4(P.cleared_to);
    if (P.cleared_to == 0u && flags[0] == P.sums.frame_number)
        flags[1u + pixel] = 0u;
}
