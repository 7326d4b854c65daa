/* Moves a run of particles and adds them to the sums.
 *
 * The workgroup sums in shared memory first, in slots that pixels claim as they are hit, so a run of any outline on
 * the screen is caught. Only a pixel whose slot is taken goes straight out.
 *
 * NEAREST  Finds each pixel's least depth instead.
 * DIRECT   model_depths has a host's depths, which hide what is behind them; with HOST_DEPTH, NEAREST finds such.
 * LARGE    Particles of many pixels are queued, and the whole workgroup draws each. */
const uint THREADS = 256u;
const uint QUEUE = LARGE == 1 ? THREADS : 1u;
/* With CRAMPED a workgroup has only 16 kB, and otherwise 32. */
const uint SLOTS = NEAREST == 1 ? 1u : CRAMPED == 0 ? 1024u : LARGE == 0 ? 512u : 128u;
const uint EMPTY = 0xffffffffu;
/* Added light has no use for the density. */
const uint CHANNELS = ADDITIVE == 1 ? 3u : 4u;
layout(local_size_x = 256) in;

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
layout(std430, binding = 2) buffer SumsBlock
{
    uint sums[];
};
layout(std430, binding = 3) buffer Flags
{
    uint flags[];
};
layout(std430, binding = 4) buffer Nearest
{
    uint nearest_bits[];
};

/* An add that waits for the old value is several times slower, so they look at random: one in 2^25 / amount.
 * From full to wrapping is 2^31, which takes 64 looks on average; none at all has a chance of e^-64. */
bool looks(uint amount, uint random)
{
    return random >> 7 < amount;
}

void look_at(uint pixel, uint channel, uint amount)
{
    if (atomicAdd(sums[4u * pixel + channel], amount) > FULL - amount) {
        atomicOr(flags[1u + pixel], 1u << channel);
        flags[0] = U.run.sums.frame_number;
    }
}

const bool SHARES_MISSES = HAS_LANES && SCATTERED == 1 && DOT == 1 && NEAREST == 0;
uint missed_pixel = EMPTY;
uvec4 missed;

/* Four threads send each other's cache misses, a channel each, so that a pixel is one request and not four. */
void send_misses()
{
    uint own = gl_LocalInvocationIndex & 3u;
    if (!in_any_lane(missed_pixel != EMPTY))
        return;
    uvec4 rows = (own & 1u) != 0u ? missed.yxwz : missed;
    rows = (own & 2u) != 0u ? rows.zwxy : rows;
    for (uint turn = 0u; turn < 4u; turn++) {
        uvec2 other = turn == 0u ? uvec2(missed_pixel, rows.x) : from_lane(uvec2(missed_pixel, rows[turn]), turn);
        rows[turn] = other.y;
        missed[turn] = other.x;
    }
    uvec4 pixels = missed;
    pixels = (own & 1u) != 0u ? pixels.yxwz : pixels;
    pixels = (own & 2u) != 0u ? pixels.zwxy : pixels;
    rows = (own & 1u) != 0u ? rows.yxwz : rows;
    rows = (own & 2u) != 0u ? rows.zwxy : rows;
    for (uint turn = 0u; turn < 4u; turn++)
        if (pixels[turn] != EMPTY && own < CHANNELS)
            atomicAdd(sums[4u * pixels[turn] + own], rows[turn]);
    missed_pixel = EMPTY;
}

/* Conversions are slow; below 2^23, adding 2^23 leaves the nearest whole number in a float's bits. */
uvec4 whole_numbers(vec4 values)
{
    return floatBitsToUint(values + 8388608.0) - 0x4b000000u;
}

/* Channels are 8 words out of step, so that reading a slot's four at once meets four banks. */
const uint PLANE = SLOTS + 8u;
shared uint owners[SLOTS];
shared uint cache[4u * PLANE];

/* Less is nearer. */
uint order_of_host_depth(float depth)
{
    return REVERSED == 1 ? ONE_AS_BITS - floatBitsToUint(depth) : floatBitsToUint(depth);
}

/* Its own, its slice, and a host's. */
vec3 depths_of(Particle p)
{
    return vec3(p.depth, p.slice, DIRECT == 1 ? along(U.row_z, p.position) / along(U.row_w, p.position) : 0.0);
}

void put(uvec2 at, vec4 amounts, vec3 depth, uint random)
{
    uint pixel = at.y * U.run.sums.stride + at.x;
    uint order = order_of_host_depth(depth.z);
    if (DIRECT == 1 && HOST_DEPTH == 0 && order > order_of_host_depth(texelFetch(model_depths, ivec2(at), 0).x))
        return;
    if (NEAREST == 1) {
        order = HOST_DEPTH == 1 ? order : floatBitsToUint(depth.x);
        if (order < nearest_bits[pixel])
            atomicMin(nearest_bits[pixel], order);
        return;
    }
    if (UNHIDDEN == 1 && depth.x - U.thickness > uintBitsToFloat(nearest_bits[pixel]))
        return;
    uint slice = MATTER == 1 ? whole_numbers(depth.yyyy).x : 0u;
    pixel += slice * U.run.sums.slice_size;
    uvec4 whole = whole_numbers(amounts);
    uint bits = whole.x | whole.y | whole.z | whole.w;
    uint slot = (at.x + 35u * at.y + 529u * slice) & (SLOTS - 1u);
    uint owner = owners[slot];
    if (owner == EMPTY) {
        /* In WGSL the swap may fail for no reason, so only the slot itself tells who has it. */
        atomicCompSwap(owners[slot], EMPTY, pixel);
        owner = owners[slot];
    }
    /* Only deposits too small to fill a slot's sum may use it. */
    if (owner == pixel && bits < U.run.largest_cached) {
        atomicAdd(cache[slot], whole.x);
        atomicAdd(cache[slot + PLANE], whole.y);
        atomicAdd(cache[slot + 2u * PLANE], whole.z);
        if (CHANNELS == 4u)
            atomicAdd(cache[slot + 3u * PLANE], whole.w);
    } else if (bits >= 8388608u || looks(bits, random)) {
        whole = uvec4(amounts + 0.5);
        for (uint channel = 0u; channel < CHANNELS; channel++)
            look_at(pixel, channel, whole[channel]);
    } else if (SHARES_MISSES) {
        missed_pixel = pixel;
        missed = whole;
    } else {
        for (uint channel = 0u; channel < CHANNELS; channel++)
            atomicAdd(sums[4u * pixel + channel], whole[channel]);
    }
}

struct Mark {
    vec2 center;
    Outline outline;
    vec3 depth;
    vec4 deposit;
};

void put_covered(uvec2 at, Mark mark, uint random)
{
    vec4 covered = sprite_at(vec2(at) + 0.5 - mark.center, mark.outline);
    if (covered.w > (NEAREST == 1 ? OCCLUDING_COVERAGE : 0.0))
        put(at, mark.deposit * covered, mark.depth, random);
}

shared uint queued;
/* Apart, since structs would be padded. */
shared vec4 queued_places[QUEUE];
shared vec4 queued_deposits[QUEUE];
shared vec2 queued_depths[QUEUE];
shared float queued_beads[QUEUE];

void draw_queue()
{
    barrier();
    for (uint i = 0u; i < queued; i++) {
        Mark mark = Mark(queued_places[i].xy, Outline(queued_places[i].z, queued_beads[i], vec2(0.0)),
                         vec3(queued_places[i].w, queued_depths[i]), queued_deposits[i]);
        uvec4 box = uvec4(footprint(mark.center, mark.outline));
        uvec2 sides = box.zw - box.xy;
        for (uint k = gl_LocalInvocationIndex; k < sides.x * sides.y; k += THREADS)
            put_covered(box.xy + uvec2(k % sides.x, k / sides.x), mark, hash(gl_WorkGroupID.x + floatBitsToUint(mark.center.x) + i));
    }
    barrier();
    queued = 0u;
    barrier();
}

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
    if (DETAILED == 1) {
        words.from_detail = from_details[U.run.from_details / 2u + pair];
        words.to_detail = HELD == 1 ? words.from_detail : to_details[U.run.to_details / 2u + pair];
    }
    if (MOVING == 1)
        words.velocity = from_details[U.run.velocities / 2u + pair];
    return words;
}

/* A fixed-size point goes on its last pixel, in sums that are that much wider. */
void draw_dot(Particle p, float weight)
{
    uvec2 at = nearest_pixel(vec2(p.x, p.y) + U.run.point_shift);
    if (at.x < U.run.sums.stride && at.y < U.run.sums.rows && weight > 0.0)
        put(at, deposit_of(p.color, weight, U.unit), depths_of(p), p.random);
}

void draw_mark(Particle p, float weight)
{
    Mark mark = Mark(vec2(p.x, p.y), outline_of(p), depths_of(p), deposit_of(p.color, weight, U.unit));
    if (!HAS_AXIS && p.size <= 0.5) {
        mark.outline.size = 0.5;
        /* Four pixels, with no loop. */
        vec2 first = floor(mark.center - 0.5);
        for (uint k = 0u; k < 4u; k++) {
            vec2 at = first + vec2(k & 1u, k >> 1);
            if (is_visible(at.x + 0.5, at.y + 0.5, 0.0, weight, U.picture_width, U.picture_height))
                put_covered(whole_numbers(at.xyxy).xy, mark, p.random);
        }
        return;
    }
    vec4 box = footprint(mark.center, mark.outline);
    if (min(min(box.z - box.x, box.w - box.y), weight) <= 0.0)
        return;
    if (LARGE == 1 && p.size > 5.0) {
        uint place = atomicAdd(queued, 1u);
        queued_places[place] = vec4(mark.center, p.size, p.depth);
        queued_beads[place] = mark.outline.bead;
        queued_deposits[place] = mark.deposit;
        queued_depths[place] = mark.depth.yz;
        return;
    }
    for (uint y = uint(box.y); y < uint(box.w); y++) {
        vec2 span = box.xz;
        if (HAS_AXIS) {
            float dy = float(y) + 0.5 - p.y;
            span = clamp(floor(p.x + 0.5 + span_of_rows(p.axis, reach_of(mark.outline), dy, dy)), box.x, box.z);
        }
        for (uint x = uint(span.x); x < uint(span.y); x++)
            put_covered(uvec2(x, y), mark, p.random);
    }
}

void draw_particle(Pair words, uint pair, uint which, uint generation)
{
    Particle p;
    p.stored.index = U.run.first_index + 2u * pair + which;
    p.stored.from_xy = words.from[2u * which];
    p.stored.from_zc = words.from[2u * which + 1u];
    p.stored.to_xy = words.to[2u * which];
    p.stored.to_zc = words.to[2u * which + 1u];
    p.stored.from_detail = words.from_detail[which];
    p.stored.to_detail = words.to_detail[which];
    p.stored.velocity = words.velocity[which];
    p.stored.generation = generation;
    p.slice = 0.0;
    if (!run_stages(p))
        return;
    float weight = p.weight * (NEAREST == 1 ? p.occludes : 1.0);
    if (DOT == 1)
        draw_dot(p, weight);
    else
        draw_mark(p, weight);
}

/* What siblings share is worked out once, since the compiler takes it out of this loop. */
void take_turn(Pair words, uint pair, uint which)
{
    for (uint generation = 0u; generation < (DESCENDS == 1 ? U.run.generations : 1u); generation++) {
        if (2u * pair + which < U.run.count)
            draw_particle(words, pair, which, generation);
        if (SHARES_MISSES)
            send_misses();
        if (LARGE == 1)
            draw_queue();
    }
}

void main()
{
    uint thread = gl_LocalInvocationIndex;
    if (NEAREST == 0)
        for (uint slot = thread; slot < SLOTS; slot += THREADS) {
            owners[slot] = EMPTY;
            for (uint channel = 0u; channel < 4u; channel++)
                cache[slot + channel * PLANE] = 0u;
        }
    if (LARGE == 1)
        queued = 0u;
    barrier();
    uint pair = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * U.run.rounds * THREADS + thread;
    /* Each pair is asked for a round before it is drawn, to hide the wait for memory. */
    uint last = min(pair + (U.run.rounds - 1u) * THREADS, (U.run.count - 1u) / 2u);
    Pair next = load_pair(min(pair, last));
    for (uint turn = 0u; turn < U.run.rounds; turn++) {
        Pair words = next;
        next = load_pair(min(pair + THREADS, last));
        take_turn(words, pair, 0u);
        take_turn(words, pair, 1u);
        pair += THREADS;
    }
    if (NEAREST == 1)
        return;
    barrier();
    /* Four neighbouring threads take one pixel, so that its sums go out as one request. */
    uint luck = hash(U.run.first_index + pair - thread);
    for (uint slot = thread >> 2; slot < SLOTS; slot += THREADS / 4u) {
        uint amount = cache[slot + (thread & 3u) * PLANE];
        if (amount == 0u)
            continue;
        if (looks(amount, luck))
            look_at(owners[slot], thread & 3u, amount);
        else
            atomicAdd(sums[4u * owners[slot] + (thread & 3u)], amount);
    }
}
