/* What printed WGSL takes for granted. It refuses a constant that is not finite, but not one from a function. */
fn float_of(bits: u32) -> f32 { return bitcast<f32>(bits); }
var<private> gl_Position_: vec4f;
var<private> gl_VertexID_: i32;
var<private> gl_FragDepth_: f32;
var<private> gl_LocalInvocationIndex_: u32;
var<private> gl_LocalInvocationID_: vec3u;
var<private> gl_GlobalInvocationID_: vec3u;
var<private> gl_WorkGroupID_: vec3u;
var<private> gl_NumWorkGroups_: vec3u;

/* GL has a texture's first row at -1, and depths from -1. A host's matrix is right as it is. */
fn from_gl_clip(at: vec4f) -> vec4f { return select(vec4f(at.x, -at.y, 0.5 * (at.z + at.w), at.w), at, DIRECT_ == 1); }
