#define N 3
uniform ivec2 k = ivec2(1, 2);
struct S { vec2 a; int b[N]; };
const float t[] = float[](2, 4, 8);
S g(S s, out mat2 m) { m = mat2(s.a, 1, 2) * 2.0; s.b[k.x]++; return s; }
void move(inout Particle p) { mat2 m; S s = g(S(p.from.zx, int[N](1, 2, 3)), m); p.to.xy = m * s.a + t[s.b[1]]; }
