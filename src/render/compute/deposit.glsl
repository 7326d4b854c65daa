/* Moves a run of particles and adds them to the sums.
 *
 * CACHED  The workgroup sums in shared memory first, in slots that pixels claim as they are hit, so a
 *         run of any outline on the screen is caught. Only a pixel whose slot is taken goes straight out.
 * LARGE   Particles of many pixels are queued, and the whole workgroup draws each. */
#define THREADS 256u
#define SLOTS 1024u
#define EMPTY 0xffffffffu
/* Added light has no use for the density. */
#define CHANNELS (ADDITIVE == 1 ? 3u : 4u)
layout(local_size_x = 256) in;

/* x: the first particle's index, y: how many, z: that padded, w: rounds for a workgroup */
layout(location = 101) uniform uvec4 run;

layout(std430, binding = 0) readonly buffer From
{
    uvec4 from_words[];
};
layout(std430, binding = 1) readonly buffer To
{
    uvec4 to_words[];
};
layout(std430, binding = 0) readonly buffer FromDetails
{
    uvec2 from_details[];
};
layout(std430, binding = 1) readonly buffer ToDetails
{
    uvec2 to_details[];
};
layout(std430, binding = 2) buffer Sums
{
    uint sums[];
};
layout(std430, binding = 4) buffer Nearest
{
    uint nearest_bits[];
};

/* An add that waits for the old value is several times slower, so they look by lot: one in 2^25 / amount.
 * From full to wrapping is 2^31, which takes 64 looks on average; none at all has a chance of e^-64. */
bool looks(uint amount, uint random)
{
    return random >> 7 < amount;
}

void look_at(uint pixel, uint channel, uint amount)
{
    if (atomicAdd(sums[4u * pixel + channel], amount) > FULL - amount) {
        atomicOr(flags[pixel], 1u << channel);
        last_full = sizes.y;
    }
}

#if SCATTERED && DOT && !NEAREST && defined(GL_NV_shader_thread_shuffle) && defined(GL_NV_gpu_shader5)
#define SHARES_STRAYS 1
uint stray_pixel = EMPTY;
uvec4 stray;

/* Four threads send each other's strays, a channel each, so that a pixel is one request and not four. */
void send_strays()
{
    uint own = gl_LocalInvocationIndex & 3u;
    if (!anyThreadNV(stray_pixel != EMPTY))
        return;
    uvec4 rows = (own & 1u) != 0u ? stray.yxwz : stray;
    rows = (own & 2u) != 0u ? rows.zwxy : rows;
    for (uint turn = 0u; turn < 4u; turn++) {
        uvec2 other = turn == 0u ? uvec2(stray_pixel, rows.x) : shuffleXorNV(uvec2(stray_pixel, rows[turn]), turn, 4u);
        rows[turn] = other.y;
        stray[turn] = other.x;
    }
    uvec4 pixels = stray;
    pixels = (own & 1u) != 0u ? pixels.yxwz : pixels;
    pixels = (own & 2u) != 0u ? pixels.zwxy : pixels;
    rows = (own & 1u) != 0u ? rows.yxwz : rows;
    rows = (own & 2u) != 0u ? rows.zwxy : rows;
    for (uint turn = 0u; turn < 4u; turn++)
        if (pixels[turn] != EMPTY && own < CHANNELS)
            atomicAdd(sums[4u * pixels[turn] + own], rows[turn]);
    stray_pixel = EMPTY;
}
#else
#define SHARES_STRAYS 0
#endif

/* Conversions are slow; below 2^23, adding 2^23 leaves the nearest whole number in a float's bits. */
uvec4 whole_numbers(vec4 values)
{
    return floatBitsToUint(values + 8388608.0) - 0x4b000000u;
}

#if CACHED
/* Channels are 8 words out of step, so that reading a slot's four at once meets four banks. */
#define PLANE (SLOTS + 8u)
shared uint owners[SLOTS];
shared uint cache[4u * PLANE];
#endif

void put(uvec2 at, vec4 amounts, float depth, uint random)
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
    uvec4 whole = whole_numbers(amounts);
    uint bits = whole.x | whole.y | whole.z | whole.w;
#if CACHED
    uint slot = (at.x + 35u * at.y) & (SLOTS - 1u);
    uint owner = owners[slot];
    if (owner == EMPTY)
        owner = atomicCompSwap(owners[slot], EMPTY, pixel);
    /* Only deposits too small to fill a slot's sum may use it. */
    if ((owner == pixel || owner == EMPTY) && bits < sizes.w) {
        atomicAdd(cache[slot], whole.x);
        atomicAdd(cache[slot + PLANE], whole.y);
        atomicAdd(cache[slot + 2u * PLANE], whole.z);
        if (CHANNELS == 4u)
            atomicAdd(cache[slot + 3u * PLANE], whole.w);
        return;
    }
#endif
    if (bits >= 8388608u || looks(bits, random)) {
        whole = uvec4(amounts + 0.5);
        for (uint channel = 0u; channel < CHANNELS; channel++)
            look_at(pixel, channel, whole[channel]);
        return;
    }
#if SHARES_STRAYS
    stray_pixel = pixel;
    stray = whole;
#else
    for (uint channel = 0u; channel < CHANNELS; channel++)
        atomicAdd(sums[4u * pixel + channel], whole[channel]);
#endif
#endif
}

/* `mark` is x, y, size and depth. */
void put_covered(uvec2 at, vec4 mark, vec4 deposit, uint random)
{
    vec4 covered = sprite_at(float(at.x) + 0.5 - mark.x, float(at.y) + 0.5 - mark.y, mark.z);
    if (covered.w > (NEAREST == 1 ? OCCLUDING_COVERAGE : 0.0))
        put(at, deposit * covered, mark.w, random);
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
            put_covered(box.xy + uvec2(k % sides.x, k / sides.x), mark, queued_deposits[i], hash(gl_WorkGroupID.x + floatBitsToUint(mark.x) + i));
    }
    barrier();
    queued = 0u;
    barrier();
}
#endif

/* The words of two particles, so that loads are as wide as they can be. */
struct Pair {
    uvec4 from, to;
    uvec2 from_detail, to_detail, velocity;
};

Pair load_pair(uint pair)
{
    Pair words;
    words.from = from_words[pair];
    words.to = HELD == 1 ? words.from : to_words[pair];
#if DETAILED
    words.from_detail = from_details[run.z + pair];
    words.to_detail = HELD == 1 ? words.from_detail : to_details[run.z + pair];
#endif
#if MOVING
    words.velocity = from_details[uint(values[0].y) * run.z / 2u + pair];
#endif
    return words;
}

void draw_particle(Pair words, uint pair, uint which)
{
    Particle p;
    p.stored.index = run.x + 2u * pair + which;
    p.stored.from_xy = words.from[2u * which];
    p.stored.from_zc = words.from[2u * which + 1u];
    p.stored.to_xy = words.to[2u * which];
    p.stored.to_zc = words.to[2u * which + 1u];
    p.stored.from_detail = words.from_detail[which];
    p.stored.to_detail = words.to_detail[which];
    p.stored.velocity = words.velocity[which];
    RUN_STAGES
    float weight = p.weight * (NEAREST == 1 ? p.occludes : 1.0);
    vec4 deposit = deposit_of(p.color, weight, U.unit);
#if DOT
    /* A stamp goes on its last pixel, in sums that are that much wider. Off the picture, `at` is huge. */
    precise vec2 rounded = (vec2(p.x, p.y) + values[0].z) + 12582912.0;
    uvec2 at = floatBitsToUint(rounded) - 0x4b400000u;
    if (at.x < sizes.x && at.y < sizes.z && weight > 0.0)
        put(at, deposit, p.depth, p.random);
#else
        vec4 mark = vec4(p.x, p.y, p.size, p.depth);
    if (p.size <= 0.5) {
        /* Four pixels, with no loop. */
        vec2 first = floor(mark.xy - 0.5);
        for (uint k = 0u; k < 4u; k++) {
            vec2 at = first + vec2(k & 1u, k >> 1);
            if (is_visible(at.x + 0.5, at.y + 0.5, 0.0, weight, U.width, U.lines))
                put_covered(whole_numbers(at.xyxy).xy, vec4(mark.xy, 0.5, mark.w), deposit, p.random);
        }
        return;
    }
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
            put_covered(uvec2(x, y), mark, deposit, p.random);
#endif
}

void take_turn(Pair words, uint pair, uint which)
{
    if (2u * pair + which < run.y)
        draw_particle(words, pair, which);
#if SHARES_STRAYS
    send_strays();
#endif
#if LARGE
    draw_queue();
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
    uint pair = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * run.w * THREADS + thread;
    /* Each pair is asked for a round before it is drawn, to hide the wait for memory. */
    uint last = min(pair + (run.w - 1u) * THREADS, run.z / 2u - 1u);
    Pair next = load_pair(min(pair, last));
    for (uint turn = 0u; turn < run.w; turn++, pair += THREADS) {
        Pair words = next;
        next = load_pair(min(pair + THREADS, last));
        take_turn(words, pair, 0u);
        take_turn(words, pair, 1u);
    }
#if CACHED
    barrier();
    /* Four neighbouring threads take one pixel, so that its sums go out as one request. */
    uint lot = hash(run.x + pair - thread);
    for (uint slot = thread >> 2; slot < SLOTS; slot += THREADS / 4u) {
        uint amount = cache[slot + (thread & 3u) * PLANE];
        if (amount == 0u)
            continue;
        if (looks(amount, lot))
            look_at(owners[slot], thread & 3u, amount);
        else
            atomicAdd(sums[4u * owners[slot] + (thread & 3u)], amount);
    }
#endif
}
