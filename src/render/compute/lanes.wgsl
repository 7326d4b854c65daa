/* As lanes.glsl. */
fn nearest_pixel(place: vec2f) -> vec2u { return vec2u(vec2i(round(place))); }
const HAS_LANES_ = false;
fn in_any_lane(own: bool) -> bool { return own; }
fn from_lane(own: vec2u, step: u32) -> vec2u { return own; }
