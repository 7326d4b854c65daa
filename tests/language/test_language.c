/* What programs mean, and what is said of those that are wrong. */
#include "running.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static mote_batch batch;

/* Runs `body` with x going from `low` to `high` over the batch, and leaves what it returns in position[0]. */
static void run_over(const char *before, const char *body, float low, float high)
{
    char text[2000];
    snprintf(
        text, sizeof text,
        "%s\nfloat f(float x) { %s }\nvoid move(inout Particle p) { p.position = vec3(f(p.from.x), 0, 0); }",
        before, body);
    mote_error error;
    mote_program *program = try_compiling(text, &error);
    assert_ok(program, error);
    for (int i = 0; i < MOTE_BATCH; i++)
        batch.from[0][i] = low + (high - low) * (float)i / (MOTE_BATCH - 1);
    run_move(program, &batch, &(Uniforms){.time = 5});
    free_program(program);
}

static void programs_mean_what_glsl_says(void **state)
{
    (void)state;
    static const struct {
        const char *before, *body;
        float expected; /* for x = 3 */
    } cases[] = {
        {"", "return 1 + x * 2 - 8 / 3 % 3;", 5},
        {"", "return float(-int(x) * 3 / 2) + float(-int(x) >> 1) + float(uint(x) << 2u | 1u ^ 3u & 6u);", 9},
        {"", "vec4 v = vec4(1, vec2(x), 7); v.wx = v.xw; v.gb *= 2.0; return dot(v, vec4(1000, 100, 10, 1));",
         7661},
        {"", "if (x > 4.0) return 1.0; else if (x > 2.0) { x += 1.0; if (x == 4.0) return 2.0; } return 3.0;",
         2},
        {"",
         "float s = 0.0; for (int i = 0; i < 9; i++) { if (i == 1) continue; if (float(i) > x) break; s += "
         "i; } return s;",
         5},
        {"", "int i = 0; while (i < 8) { if (i * i > x) break; ++i; } return float(i);", 2},
        {"",
         "for (int i = 0; i < 4; i++) for (int k = 0; k < 4; k++) if (i + k == int(x) + 2) return 10.0 * i + "
         "k; return -1.0;",
         23},
        {"void swap(inout float a, inout float b, out float sum) { sum = a + b; a = sum - a; b = sum - b; }",
         "vec3 v = vec3(x, 5, 0); swap(v.x, v.y, v.z); return dot(v, vec3(100, 10, 1));", 538},
        {"",
         "float n = 0.0; bool b = x < 0.0 && (n += 1.0) > 0.0 || (n += 10.0) > 0.0; x > 0.0 ? n++ : n--; "
         "return n;",
         11},
        {"const float table[] = float[](2, 4, 8, 16, 32);",
         "return table[int(x)] + table[int(x) * 100] + table[-int(x)];", 50},
        {"", "float a[4]; a[int(x) - 1] = 7.0; a[0]++; return a[0] + 10.0 * a[2] + a[3];", 71},
        {"struct Pair { vec2 a; int b[2]; };",
         "Pair p = Pair(vec2(x), int[2](1, 2)), q = p; q.b[1] = 9; return p == q ? 0.0 : q.a.y + q.b[1];",
         12},
        {"",
         "mat2 m = mat2(1, 2, 3, 4); return dot(m * vec2(x, 1), vec2(100, 1)) + (vec2(x, 1) * m).y + (m * "
         "m)[1][0];",
         638},
        {"#define TWICE (2.0 * x) // a comment\nfloat g(int a) { return 1.0; } float g(float a) { return a; "
         "}",
         "return g(TWICE) + g(7);", 7},
        {"float noise(vec3 v) { return 42.0; } float hash(float v) { return v; }",
         "return noise(vec3(x)) + hash(x);", 45},
        {"", "float y = x; { float x = 1.0; y += x; } return x + y + U.time;", 12},
        {"",
         "return float(int(x) / (int(x) - 3)) + float(uint(-x)) + float(int(x * 1e30) >> 30) + float(uint(x "
         "* 1e9) >> 31u);",
         5},
        {"",
         "return sign(-x) + ceil(x + 0.1) + trunc(-x - 0.5) + mod(-x, 5.0) + step(x, 3.0) + smoothstep(2.0, "
         "4.0, x);",
         3.5f},
        {"", "return float(0x10 + 010) + 1e1 + .5 + 2.f + round(x - 0.5) + float(abs(-int(x)) + max(1, 2));",
         43.5f},
    };
    for (size_t i = 0; i < MOTE_COUNT_OF(cases); i++) {
        run_over(cases[i].before, cases[i].body, 3, 3);
        if (batch.position[0][0] != cases[i].expected)
            fail_msg("%s gave %g, not %g", cases[i].body, batch.position[0][0], cases[i].expected);
    }
}

static double power(double x)
{
    return pow(x, 2.2);
}

static double angle(double x)
{
    return atan2(x, x * x - 1);
}

static void functions_are_accurate(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        double (*exact)(double);
        float low, high;
    } cases[] = {{"return sin(x);", sin, -1000, 1000},     {"return cos(x);", cos, -7, 7},
                 {"return exp(x);", exp, -10, 10},         {"return log(x);", log, 1e-3f, 50},
                 {"return pow(x, 2.2);", power, 0, 9},     {"return tan(x);", tan, -1.2f, 1.2f},
                 {"return asin(x);", asin, -0.99f, 0.99f}, {"return acos(x);", acos, -0.99f, 0.99f},
                 {"return tanh(x);", tanh, -50, 50},       {"return atan(x, x * x - 1.0);", angle, -3, 3},
                 {"return floor(x);", floor, -9e6f, 9e6f}};
    for (size_t k = 0; k < MOTE_COUNT_OF(cases); k++) {
        run_over("", cases[k].body, cases[k].low, cases[k].high);
        for (int i = 0; i < MOTE_BATCH; i++) {
            const double exact = cases[k].exact(batch.from[0][i]);
            if (fabs(batch.position[0][i] - exact) > 1e-6 * fmax(fabs(exact), 1))
                fail_msg("%s gave %.9g at %.9g, not %.9g", cases[k].body, batch.position[0][i],
                         batch.from[0][i], exact);
        }
    }
}

static double root_mean_square(void)
{
    double sum = 0;
    for (int i = 0; i < MOTE_BATCH; i++)
        sum += batch.position[0][i] * batch.position[0][i];
    return sqrt(sum / MOTE_BATCH);
}

static void noise_is_smooth_and_its_curl_gathers_nothing(void **state)
{
    (void)state;
    static const char at[] = "#define AT (x * vec3(1, 0.731, -1.37))\nconst vec2 e = vec2(0.002, 0);";
    run_over(at, "return noise(AT);", -40, 40);
    assert_between(root_mean_square(), 0.2, 0.5);
    for (int i = 0; i < MOTE_BATCH; i++)
        assert_between(batch.position[0][i], -1, 1);
    run_over(at, "return (noise(AT + e.xyy) - noise(AT - e.xyy)) / (2.0 * e.x) - noise_with_gradient(AT).x;",
             -9, 9);
    assert_between(root_mean_square(), 0, 0.002);
    run_over(at, "return length(curl(AT));", -40, 40);
    assert_between(root_mean_square(), 0.7, 1.4);
    run_over(at,
             "return (curl(AT + e.xyy).x - curl(AT - e.xyy).x + curl(AT + e.yxy).y - curl(AT - e.yxy).y"
             " + curl(AT + e.yyx).z - curl(AT - e.yyx).z) / (2.0 * e.x);",
             -9, 9);
    assert_between(root_mean_square(), 0, 0.02);
    run_over(at, "return distance(carried(AT, 0.5, 0.1), AT);", -40, 40);
    assert_between(root_mean_square(), 0.07, 0.13);
}

static void what_is_not_a_number_stays_where_it_was(void **state)
{
    (void)state;
    run_over("", "return x < -1.0 ? 1e30 * x : x < 0.0 ? sqrt(x) : x < 1.0 ? 1.0 / (x - x) : 7.0;", -2, 2);
    for (int i = 0; i < MOTE_BATCH; i++)
        assert_true(batch.position[0][i] == (batch.from[0][i] < 1 ? batch.from[0][i] : 7));
}

static void fields_may_be_swapped(void **state)
{
    (void)state;
    mote_error error;
    mote_program *program = try_compiling(
        "void move(inout Particle p) { float b = p.blend; p.blend = p.flight; p.flight = b; }", &error);
    assert_ok(program, error);
    batch.blend[9] = 0.25f;
    batch.flight[9] = 0.75f;
    run_move(program, &batch, &(Uniforms){0});
    assert_true(batch.blend[9] == 0.75f && batch.flight[9] == 0.25f);
    free_program(program);
}

static void assert_refused(const char *text, const char *expected)
{
    mote_error error = {0};
    if (try_compiling(text, &error) || !strstr(error.message, expected))
        fail_msg("%.200s\nsaid \"%s\", not \"%s\"", text, error.message, expected);
}

#define IN_MOVE(statements) "void move(inout Particle p)\n{\n" statements "\n}\n"

static void a_mistake_gives_file_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "test.glsl:1: an effect needs void move"},
        {"\nvoid move(Particle p) {}", "test.glsl:2: move must be declared as"},
        {IN_MOVE("p.position = p.from\np.blend = 1.0;"), "test.glsl:3: expected ; after from"},
        {IN_MOVE("p.positoin = p.from;"), "test.glsl:3: Particle has no positoin; did you mean position?"},
        {"uniform float lift;\r\n/* a\r\ncomment */" IN_MOVE("p.blend = lif;"),
         "test.glsl:5: lif is not declared; did you mean lift?"},
        {IN_MOVE("p.position = 1.0;"), ":3: the value assigned must be vec3, not float"},
        {IN_MOVE("p.position += vec2(1);"), ":3: += cannot take vec3 and vec2"},
        {IN_MOVE("\np.blend = smoothstep(vec2(0), vec3(1), 0.5);"),
         "test.glsl:4: smoothstep cannot take (vec2, vec3, float)"},
        {IN_MOVE("p.blend = arch(p.from);"), "arch cannot take (vec3); it takes (float)"},
        {IN_MOVE("p.blend = smothstep(0.0, 1.0, 0.5);"), "no function smothstep; did you mean smoothstep?"},
        {IN_MOVE("p.blend = p.blend % 2.0;"), "use mod()"},
        {IN_MOVE("vec3 v = vec3(1, 2);"), "vec3 takes 3 numbers, not 2"},
        {IN_MOVE("p.blend = p.from.w;"), "vec3 has no w"},
        {IN_MOVE("p.position.xx = vec2(0);"), "names a component twice"},
        {IN_MOVE("p.blend = p.from[3];"), "index 3 is outside vec3"},
        {IN_MOVE("U.time = 1.0;"), "U is const or uniform"},
        {IN_MOVE("if (p.blend) return;"), "a condition must be bool, not float"},
        {IN_MOVE("flaot x = 1.0;"), ":3: expected a type such as float or vec3, not flaot"},
        {IN_MOVE("float x;\nfloat x;"), ":4: x is already declared, on line 3"},
        {IN_MOVE("break;"), "break belongs in a loop"},
        {IN_MOVE("\np.color = vec3(1);"), ":4: move() cannot change p.color, only: position blend flight"},
        {IN_MOVE("p.blend = p.depth;"), ":3: move() cannot read p.depth"},
        {IN_MOVE("move(p);"), "move cannot call itself"},
        {IN_MOVE("p.blend = g();") "float g() { return 1.0; }", ":3: g must be defined before it is called"},
        {"float unused(float x)\n{\nif (x > 0.0) return x;\n}" IN_MOVE(""),
         ":4: unused must end by returning float"},
        {"float count;" IN_MOVE(""), "must be const or uniform"},
        {"uniform sampler2D picture;" IN_MOVE(""), "not sampler2D"},
        {"#include \"/etc/passwd\"\n" IN_MOVE(""), ":1: #include is not supported"},
        {"#pragma ends heaped\n" IN_MOVE(""), ":1: an effect that leaves a shape needs void place"},
        {"struct Particle { float x; };" IN_MOVE(""), "the name Particle is taken"},
        {IN_MOVE("/* open"), "a comment is never closed"},
        {IN_MOVE("p.blend = 1 \xe2\x88\x92 2;"), ":3: outside comments, only ASCII"},
        {IN_MOVE("for (;;) {}"), ":3: a loop needs a condition"},
        {IN_MOVE("while (true) {}"), ":3: a loop may go round up to 256 times"},
        {IN_MOVE("for (int i = 0; i < int(U.time); i++) {}"), ":3: a loop's count must be constant"},
        {IN_MOVE(
             "for (int i = 0; i < 200; i++) for (int k = 0; k < 200; k++) for (int n = 0; n < 200; n++) {}"),
         ":3: this is too large"},
        {IN_MOVE("for (int i = 0; i < 80; i++) p.blend += noise(p.from + i);"), "the limit is 10000"},
        {"uniform vec4 a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q;" IN_MOVE(""),
         "too many uniforms: the limit is 16"},
    };
    for (size_t i = 0; i < MOTE_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void assert_repeated_is_refused(const char *start, const char *piece, size_t times, const char *end,
                                       const char *expected)
{
    const size_t size = strlen(start) + times * strlen(piece) + strlen(end) + 1;
    char *text = malloc(size);
    size_t length = (size_t)snprintf(text, size, "%s", start);
    for (size_t i = 0; i <= times; i++)
        length += (size_t)snprintf(text + length, size - length, "%s", i < times ? piece : end);
    assert_refused(text, expected);
    free(text);
}

static void sizes_have_limits(void **state)
{
    (void)state;
    assert_repeated_is_refused("", " ", MOTE_LONGEST_EFFECT + 1, "", "up to 65536 bytes");
    assert_repeated_is_refused("const float x = ", "(", 60000, "", "nested too deeply");
    assert_repeated_is_refused("const float x = 1", "+1", 30000, ";", "nested too deeply");
    assert_repeated_is_refused("void f() ", "{", 60000, "", "nested too deeply");
    assert_refused(
        "#define A B B B B B B B B\n#define B C C C C C C C C\n#define C D D D D D D D D\n#define D E E E E "
        "E E E E\n"
        "#define E F F F F F F F F\n#define F G G G G G G G G\n#define G H H H H H H H H\n#define H\nA A A",
        "too much text");
}

static bool compile_with(const mote_host *host, void *text, mote_error *error)
{
    mote_program *program = mote_program_compile(host, "test.glsl", text, strlen(text), error);
    mote_free(host, program);
    return program;
}

static void running_out_of_memory_is_reported(void **state)
{
    (void)state;
    test_each_allocation_failing(compile_with, "#pragma options spread=0\nuniform float a = 1.0;" IN_MOVE(
                                                   "p.position += a * curl(p.from);"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_mean_what_glsl_says),
        cmocka_unit_test(functions_are_accurate),
        cmocka_unit_test(noise_is_smooth_and_its_curl_gathers_nothing),
        cmocka_unit_test(what_is_not_a_number_stays_where_it_was),
        cmocka_unit_test(fields_may_be_swapped),
        cmocka_unit_test(a_mistake_gives_file_line_and_cause),
        cmocka_unit_test(sizes_have_limits),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
