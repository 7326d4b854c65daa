/* Moves a run of particles and adds them to the sums.
 *
 * CACHED  The workgroup sums in shared memory first, in slots that pixels claim as they are hit, so a
 *         run of any outline on the screen is caught. Only a pixel whose slot is taken goes straight out.
 * LARGE   Particles of many pixels are queued, and the whole workgroup draws each. */
#define THREADS 256u
#define SLOTS 1024u
#define EMPTY 0xffffffffu
layout(local_size_x = 256) in;

/* x: the first particle's index, y: how many, z: that padded, w: rounds for a workgroup */
layout(location = 101) uniform uvec4 run;

layout(std430, binding = 0) readonly buffer From
{
    uvec2 from_words[];
};
layout(std430, binding = 1) readonly buffer To
{
    uvec2 to_words[];
};
layout(std430, binding = 0) readonly buffer FromDetails
{
    uint from_details[];
};
layout(std430, binding = 1) readonly buffer ToDetails
{
    uint to_details[];
};
layout(std430, binding = 2) buffer Sums
{
    uint sums[];
};
layout(std430, binding = 4) buffer Nearest
{
    uint nearest_bits[];
};

void add_to_sum(uint pixel, uint channel, uint amount)
{
    if (atomicAdd(sums[4u * pixel + channel], amount) > FULL - amount) {
        atomicOr(flags[pixel], 1u << channel);
        last_full = sizes.y;
    }
}

#if CACHED
/* Channels are 8 words out of step, so that reading a slot's four at once meets four banks. */
#define PLANE (SLOTS + 8u)
shared uint owners[SLOTS];
shared uint cache[4u * PLANE];
#endif

void put(uvec2 at, vec4 amounts, float depth)
{
    uint pixel = at.y * sizes.x + at.x;
#if NEAREST
    if (floatBitsToUint(depth) < nearest_bits[pixel])
        atomicMin(nearest_bits[pixel], floatBitsToUint(depth));
#else
#if UNHIDDEN
    if (depth - U.thickness > uintBitsToFloat(nearest_bits[pixel]))
        return;
#endif
    uvec4 whole = uvec4(amounts + 0.5);
#if CACHED
    uint slot = (at.x + 39u * at.y) & (SLOTS - 1u);
    uint owner = owners[slot];
    if (owner == EMPTY)
        owner = atomicCompSwap(owners[slot], EMPTY, pixel);
    /* Only deposits too small to fill a slot's sum may use it. */
    if ((owner == pixel || owner == EMPTY) && (whole.x | whole.y | whole.z | whole.w) < sizes.w) {
        atomicAdd(cache[slot], whole.x);
        atomicAdd(cache[slot + PLANE], whole.y);
        atomicAdd(cache[slot + 2u * PLANE], whole.z);
        atomicAdd(cache[slot + 3u * PLANE], whole.w);
        return;
    }
#endif
    add_to_sum(pixel, 0u, whole.x);
    add_to_sum(pixel, 1u, whole.y);
    add_to_sum(pixel, 2u, whole.z);
    add_to_sum(pixel, 3u, whole.w);
#endif
}

/* `mark` is x, y, size and depth. */
void put_covered(uvec2 at, vec4 mark, vec4 deposit)
{
    vec4 covered = sprite_at(float(at.x) + 0.5 - mark.x, float(at.y) + 0.5 - mark.y, mark.z);
    if (covered.w > (NEAREST == 1 ? OCCLUDING_COVERAGE : 0.0))
        put(at, deposit * covered, mark.w);
}

#if LARGE
shared uint queued;
shared vec4 queued_marks[THREADS];
shared vec4 queued_deposits[THREADS];

void draw_queue()
{
    barrier();
    for (uint i = 0u; i < queued; i++) {
        vec4 mark = queued_marks[i];
        uvec4 box = uvec4(footprint(mark.x, mark.y, mark.z));
        uvec2 sides = box.zw - box.xy;
        for (uint k = gl_LocalInvocationIndex; k < sides.x * sides.y; k += THREADS)
            put_covered(box.xy + uvec2(k % sides.x, k / sides.x), mark, queued_deposits[i]);
    }
    barrier();
    queued = 0u;
    barrier();
}
#endif

void draw_particle(uint index)
{
    Particle p;
    p.index = run.x + index;
    uvec2 from = from_words[index];
    uvec2 to = HELD == 1 ? from : to_words[index];
    p.from_xy = from.x;
    p.from_zc = from.y;
    p.to_xy = to.x;
    p.to_zc = to.y;
#if DETAILED
    p.from_detail = from_details[2u * run.z + index];
    p.to_detail = HELD == 1 ? p.from_detail : to_details[2u * run.z + index];
#endif
#if MOVING
    p.velocity = from_details[uint(values[0].y) * run.z + index];
#endif
    RUN_STAGES
    float weight = p.weight * (NEAREST == 1 ? p.occludes : 1.0);
    vec4 deposit = deposit_of(p.color, weight, U.unit);
#if DOT
    /* A stamp goes on its last pixel, in sums that are that much wider. */
    vec2 at = vec2(p.x, p.y) + (p.size - 0.5);
    if (is_visible(at.x, at.y, 0.0, weight, U.width + values[0].z, U.lines + values[0].z))
        put(uvec2(at), deposit, p.depth);
#else
    vec4 mark = vec4(p.x, p.y, p.size, p.depth);
    vec4 box = footprint(p.x, p.y, p.size);
    if (min(min(box.z - box.x, box.w - box.y), weight) <= 0.0)
        return;
#if LARGE
    if (p.size > 5.0) {
        uint place = atomicAdd(queued, 1u);
        queued_marks[place] = mark;
        queued_deposits[place] = deposit;
        return;
    }
#endif
    for (uint y = uint(box.y); y < uint(box.w); y++)
        for (uint x = uint(box.x); x < uint(box.z); x++)
            put_covered(uvec2(x, y), mark, deposit);
#endif
}

void main()
{
    uint thread = gl_LocalInvocationIndex;
#if CACHED
    for (uint slot = thread; slot < SLOTS; slot += THREADS) {
        owners[slot] = EMPTY;
        cache[slot] = cache[slot + PLANE] = cache[slot + 2u * PLANE] = cache[slot + 3u * PLANE] = 0u;
    }
#endif
#if LARGE
    queued = 0u;
#endif
    barrier();
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * run.w * THREADS + thread;
    for (uint turn = 0u; turn < run.w; turn++, index += THREADS) {
        if (index < run.y)
            draw_particle(index);
#if LARGE
        draw_queue();
#endif
    }
#if CACHED
    barrier();
    /* Four neighbouring threads take one pixel, so that its sums go out as one request. */
    for (uint slot = thread >> 2; slot < SLOTS; slot += THREADS / 4u) {
        uint amount = cache[slot + (thread & 3u) * PLANE];
        if (amount != 0u)
            add_to_sum(owners[slot], thread & 3u, amount);
    }
#endif
}
