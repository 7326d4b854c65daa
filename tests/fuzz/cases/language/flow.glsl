float f(float x, int n) { for (int i = 0; i < n; ++i) { if (x > 1.0) return x; else if (i == 1) continue; x *= 2; } return -x; }
void move(inout Particle p) { int i = 0; while (i < 4) { if (p.blend < i++ || !true) break; } p.blend = i > 2 ? f(U.time, 3) : 0.5; }
