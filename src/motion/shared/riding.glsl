/* Particles on a moving shape. Until one leaves, its `from` is its spot on the surface now; after that, it is where the
 * particle coasts to from the spot as it then was. `to` is the same, backwards. So every effect works as it is. */

/* In radii of the shape a second. Beyond this it is a cut in the clip, and no movement. */
const float FASTEST = 40.0;
const float BRAKING = 0.6;

/* Which nodes a particle follows at the start (0) or end (1), and the rows of the ride's matrices. */
uvec4 binding_of(int end, uint index);
vec4 ride_row(int end, uint row);

void start_riding(inout Particle p)
{
    float duration = U.shortest + p.pace * (U.longest - U.shortest);
    p.leaves = duration * U.spread * p.order + U.staying;
    p.arrives = p.leaves + duration / p.rate;
    p.coasting = min(U.coasting + U.coasting_spread * chance(p.random >> 11), duration / p.rate + U.staying);
    p.bound_from = p.from;
    p.bound_to = p.to;
    p.from_normal = stored_normal(p.stored.from_detail);
    p.to_normal = stored_normal(p.stored.to_detail);
    p.lag = vec3(0.0);
    p.speed = 0.0;
}

/* In its place, for a vertex of a model. */
void stay_on_ride(inout Particle p)
{
    p.time = p.leaves = p.arrives = U.time + 0.5 * U.shutter;
    p.coasting = 1.0;
    p.progress = 0.0;
    p.random = 0u;
    p.lag = vec3(0.0);
}

void find_frame(inout Particle p, Ride ride, float time)
{
    float wanted = ride.frame + ride.rate * time + (p.away > 0.0 ? 0.0 : ride.lead);
    p.lap = clamp(wanted, ride.first, ride.last);
    p.step = p.lap == wanted && p.away > 0.0 ? ride.rate : 0.0;
    p.frame = clamp(p.lap - floor(p.lap * ride.per_length) * ride.length, 0.0, ride.length * 0.9999999);
}

void find_from_frame(inout Particle p)
{
    p.away = max(p.time - p.leaves, 0.0);
    find_frame(p, U.from_ride, min(p.time, p.leaves));
}

void find_to_frame(inout Particle p)
{
    p.away = max(p.arrives - p.time, 0.0);
    find_frame(p, U.to_ride, max(p.time, p.arrives));
}

/* The processor has loops of its own for the three stages that call this, in motion/nodes.h. */
void read_nodes(inout Particle p, int end, Ride ride)
{
    uvec4 binding = binding_of(end, p.stored.index);
    uint first = uint(p.frame) * ride.node_count;
    p.before_x = p.before_y = p.before_z = p.after_x = p.after_y = p.after_z = vec4(0.0);
    for (int j = 0; j < 4; j++) {
        float weight = float(binding[j] >> 20) * (1.0 / 4095.0);
        uint before = 3u * (first + (binding[j] & 1048575u)), after = before + 3u * ride.node_count;
        if (weight > 0.0) {
            p.before_x += weight * ride_row(end, before);
            p.before_y += weight * ride_row(end, before + 1u);
            p.before_z += weight * ride_row(end, before + 2u);
            p.after_x += weight * ride_row(end, after);
            p.after_y += weight * ride_row(end, after + 1u);
            p.after_z += weight * ride_row(end, after + 2u);
        }
    }
    p.on_joints = (binding.x & 1048575u) < ride.joint_count ? 1.0 : 0.0;
}

void read_from_nodes(inout Particle p)
{
    read_nodes(p, 0, U.from_ride);
}

void read_to_nodes(inout Particle p)
{
    read_nodes(p, 1, U.to_ride);
}

/* Leaves the matrix for the moment itself as the one before. */
void read_resting_nodes(inout Particle p)
{
    p.frame = U.from_ride.now;
    read_nodes(p, 0, U.from_ride);
    p.before_x = mix(p.before_x, p.after_x, fract(p.frame));
    p.before_y = mix(p.before_y, p.after_y, fract(p.frame));
    p.before_z = mix(p.before_z, p.after_z, fract(p.frame));
}

vec3 turned_by(vec4 x, vec4 y, vec4 z, vec3 v)
{
    return vec3(dot(x.xyz, v), dot(y.xyz, v), dot(z.xyz, v));
}

vec3 placed_by(vec4 x, vec4 y, vec4 z, vec3 bound, float on_joints)
{
    return (on_joints > 0.0 ? turned_by(x, y, z, bound) : bound) + vec3(x.w, y.w, z.w);
}

/* `way` is 1 for leaving, and -1 for arriving. */
void ride_nodes(inout Particle p, Ride ride, float way, inout vec3 place, inout vec3 normal)
{
    vec3 before = placed_by(p.before_x, p.before_y, p.before_z, place, p.on_joints);
    vec3 change = placed_by(p.after_x, p.after_y, p.after_z, place, p.on_joints) - before;
    vec3 spot = before + change * fract(p.frame) + ride.offset + ride.travel * p.lap;
    vec3 velocity = (change + ride.travel) * p.step;
    float speed = length(velocity);
    p.speed = speed < FASTEST * length(U.half_size) ? speed : 0.0;
    /* The faster it goes, the harder the air brakes it. */
    float coasting = p.coasting / (1.0 + p.speed * p.coasting * (BRAKING / (length(U.half_size) + 1e-9)));
    place = kept_above_floor(spot + velocity * (p.speed > 0.0 ? way * coasting * (1.0 / 3.0) : 0.0), spot.y);
    float left = 1.0 - saturate(p.away / coasting);
    p.lag += (spot - place) * (left * left * left);
    normal = turned_by(p.before_x, p.before_y, p.before_z, normal);
}

void ride_from(inout Particle p)
{
    vec3 place = p.from, normal = p.from_normal;
    ride_nodes(p, U.from_ride, 1.0, place, normal);
    /* The camera goes on with a figure that travels, and what has left it falls behind. */
    float own = chance(reroll(p.random, 0x94d049bbu));
    vec3 behind = U.from_ride.behind * (p.away > 0.0 ? 0.8 + 1.2 * square(square(own)) : 0.0);
    p.lag -= behind * (1.0 - ease(1.5 * p.progress));
    p.from = place + behind;
    p.from_normal = normal;
}

void ride_to(inout Particle p)
{
    vec3 place = p.to, normal = p.to_normal;
    ride_nodes(p, U.to_ride, -1.0, place, normal);
    p.to = place;
    p.to_normal = normal;
}

/* Colours go by the bind pose, so that they stay on their spots. */
void catch_up(inout Particle p)
{
    p.position = kept_above_floor(p.position + p.lag, p.position.y);
    p.from = p.bound_from;
    p.to = p.bound_to;
}

void turn_normal(inout Particle p)
{
    p.normal = direction(mix(p.from_normal, p.to_normal, p.blend));
}

/* In a hold with the shutter shut, these two and the reading before them take the place of all the rest. */
void ride_at_rest(inout Particle p)
{
    p.position = placed_by(p.before_x, p.before_y, p.before_z, p.from, p.on_joints) + U.from_ride.now_offset;
}

void turn_resting_normal(inout Particle p)
{
    p.normal = direction(turned_by(p.before_x, p.before_y, p.before_z, p.normal));
}
