/* A particle's words, as vertex attributes. */
#if VERTEX
layout(location = 0) in uvec2 from_place;
layout(location = 1) in uvec2 to_place;
layout(location = 2) in uint from_detail;
layout(location = 3) in uint to_detail;
layout(location = 4) in uint velocity;

Stored stored_words(int nth)
{
    return Stored(U.run.first_index + uint(nth) * U.run.index_step, from_place.x, from_place.y, from_detail,
                  to_place.x, to_place.y, to_detail, velocity, 0u);
}

const vec4 NOWHERE = vec4(0.0, 0.0, 2.0, 1.0);
#define BETWEEN flat out
#else
#define BETWEEN flat in
#endif
