/* An order of leaving that is read from a map: a picture, or the shape's letters. */

const int ORDER_MAP_WIDTH = 512;
const int ORDER_MAP_HEIGHT = 256;

/* From 0 to 1. */
float order_texel(int x, int y);

float mapped_turn(Front front, vec3 at)
{
    vec2 place = clamp(at.xy * front.to_map.xy + front.to_map.zw - 0.5, vec2(0.0),
                       vec2(float(ORDER_MAP_WIDTH) - 1.001, float(ORDER_MAP_HEIGHT) - 1.001));
    vec2 first = floor(place), s = place - first;
    int x = int(first.x), y = int(first.y);
    float order = mix(mix(order_texel(x, y), order_texel(x + 1, y), s.x),
                      mix(order_texel(x, y + 1), order_texel(x + 1, y + 1), s.x), s.y);
    return saturate(0.5 + front.mapped * (order - 0.5) + front.ragged * tatters(at));
}

/* Takes over from the stagger before it, at whichever ends have the map. */
void stagger_by_map(inout Particle p)
{
    bool at_first = U.front.mapped != 0.0, at_last = U.arrival.mapped != 0.0;
    Front front = U.front;
    if (!at_first)
        front = U.arrival;
    float turn = mapped_turn(front, mix(p.from, p.to, U.map_end));
    p.turn = at_first ? turn : p.turn;
    p.arrival_turn = at_last ? turn : p.arrival_turn;
    time_between_turns(p);
}
