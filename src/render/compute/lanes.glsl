/* What GLSL says in its own way; lanes.wgsl has the same. */

/* Off the picture, it is huge. */
uvec2 nearest_pixel(vec2 place)
{
    precise vec2 rounded = place + 12582912.0;
    return floatBitsToUint(rounded) - 0x4b400000u;
}

/* Whether four neighbouring threads can read each other's values. `step` is xor-ed with a thread's number. */
#if defined(GL_NV_shader_thread_shuffle) && defined(GL_NV_gpu_shader5)
const bool HAS_LANES = true;
bool in_any_lane(bool own) { return anyThreadNV(own); }
uvec2 from_lane(uvec2 own, uint step) { return shuffleXorNV(own, step, 4u); }
#else
const bool HAS_LANES = false;
bool in_any_lane(bool own) { return own; }
uvec2 from_lane(uvec2 own, uint step) { return own; }
#endif
