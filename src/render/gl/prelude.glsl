/* What the stage language has that GLSL lacks. */
precision highp float;
precision highp int;
precision highp sampler2D;

/* GPUs round at an eighth of the speed at which they add. For values below 2^22. */
#if __VERSION__ >= 400
float nearest(float x)
{
    precise float rounded = (x + 12582912.0) - 12582912.0;
    return rounded;
}
vec2 nearest(vec2 v) { return vec2(nearest(v.x), nearest(v.y)); }
vec3 nearest(vec3 v) { return vec3(nearest(v.xy), nearest(v.z)); }
vec4 nearest(vec4 v) { return vec4(nearest(v.xy), nearest(v.zw)); }
#else
#define nearest roundEven
#endif
