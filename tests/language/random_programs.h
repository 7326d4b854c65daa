/* Writes random effects. Their floats are kept to a few bits, so that every correct compiler, however it
 * rounds or reorders, must give exactly the same answer. */
#ifndef MOTE_TESTS_LANGUAGE_RANDOM_PROGRAMS_H
#define MOTE_TESTS_LANGUAGE_RANDOM_PROGRAMS_H

#include "base/maths.h"
#include <stdbool.h>
#include <string.h>

typedef struct author {
    char text[1 << 16];
    size_t length;
    uint32_t state;
    int loops;
    bool may_call;
} author;

/* In a pattern, $ and a letter stand for another: Float, Vector, Int, Uint, Bool or Statement. The first
 * `leaves` of each list need no others, or only simpler ones. */
typedef struct grammar {
    char letter;
    uint32_t leaves;
    const char *patterns[40];
} grammar;

/* A vector is cut before it is indexed, since Mesa 22 takes `U.wind.yzy[1]` for U.wind.y. */
/* clang-format off */
static const grammar grammars[] = {
    {'F', 9, {
        "a", "b", "v.x", "w.z", "U.time", "1.5", "-0.25", "list[1]", "s.x", "cut($F + $F)",
        "cut($F - $F * $F)", "cut($F * $F + $F)", "(-($F))", "min($F, $F)", "max($F, $F)", "abs($F)",
        "floor($F)", "fract($F)", "ceil($F)", "sign($F)", "step($F, $F)", "clamp($F, -2.0, 3.0)",
        "cut(mix($F, $F, 0.25))", "($B ? $F : $F)", "float($I & 7)", "float($B)", "cut(dot($V, $V))",
        "list[$I & 3]", "cut($V)[$U % 3u]", "mod($F, 2.0)", "trunc($F)",
        "cut(($F + $F) * $F)", "cut($F * ($F - $F))", "cut($F * $F * 0.5)",
    }},
    {'V', 4, {
        "v", "w", "U.wind", "s.v", "vec3($F)", "vec3($F, ($V).zx)", "($V).yzy", "cut($V + $V)",
        "cut($V * $F)", "cut(cross($V, $V))", "min($V, $F)", "($B ? $V : $V)",
        "mix($V, $V, lessThan($V, $V))", "cut(mat3($V, $V, w) * $V)", "cut($V * mat3(v, $V, w))",
    }},
    {'I', 4, {
        "i", "3", "-7", "s.n", "($I + $I)", "($I - $I)", "($I * $I)", "($I >> 3)", "($I ^ $I)", "(~$I)",
        "int($F)", "int($U)", "min($I, $I)", "(($I >> 9) / (($I & 15) + 1))", "abs($I >> 1)",
        "($B ? $I : $I)",
    }},
    {'U', 3, {
        "u", "5u", "0x9e3779b9u", "($U * $U + $U)", "($U >> ($U & 31u))", "($U << 5)", "($U | $U & $U)",
        "($U / ($U | 1u))", "($U % 37u)", "uint($I)", "max($U, $U)", "hash($U)",
    }},
    {'B', 2, {
        "(a < b)", "flag", "($F <= $F)", "($F > $F)", "($F == $F)", "($V != $V)", "($I >= $I)",
        "($U < $U)", "(!$B)", "($B && $B)", "($B || $B)", "($B ^^ $B)", "any(greaterThan($V, $V))",
        "bool($I & 1)",
    }},
    {'S', 13, {
        "a = $F;", "b = $F;", "v = $V;", "w.zx = ($V).xy;", "i += $I;", "u ^= $U;", "flag = $B;",
        "list[$I & 3] = $F;", "s.v[$U % 3u] = $F;", "s = Kept($F, $V, $I);", "if ($B && i++ > 0) u++;",
        "$C", "$J", "if ($B) { $S $S }", "if ($B) { $S } else { $S $S }",
        "{ float t = $F; float a = t; $S b = a; }", "$L", "$L",
    }},
};
/* clang-format on */

static uint32_t choose(author *a, uint32_t count)
{
    return (a->state = mote_hash(a->state + 1)) % count;
}

static void write_pattern(author *a, const char *pattern, int depth);

static void write_choice(author *a, char letter, int depth)
{
    static const char *const jumps[] = {"if ($B && $B) return cut(a + v.y);", "if ($B) break;",
                                        "if ($B) continue;"};
    if (letter == 'C') {
        write_pattern(a, a->may_call ? "b = helper(w, $F);" : "i--;", depth);
    } else if (letter == 'J') {
        write_pattern(a, jumps[choose(a, a->loops ? 3 : 1)], depth);
    } else if (letter == 'L') {
        a->loops++;
        write_pattern(a, "for (int k = 0; k < 3; k++) { i += k; $S $J $S }", depth);
        a->loops--;
    }
    for (const grammar *g = grammars; g < grammars + sizeof grammars / sizeof *grammars; g++) {
        uint32_t count = 0;
        while (g->patterns[count])
            count++;
        if (g->letter == letter)
            write_pattern(a, g->patterns[choose(a, depth > 0 ? count : g->leaves)],
                          letter == 'S' ? MOTE_MAX(depth - 1, 0) : depth - 1);
    }
}

static void write_pattern(author *a, const char *pattern, int depth)
{
    for (; *pattern && a->length + 1 < sizeof a->text; pattern++) {
        if (*pattern == '$')
            write_choice(a, *++pattern, depth);
        else
            a->text[a->length++] = *pattern;
    }
    a->text[a->length] = 0;
}

static inline void write_random_effect(author *a, uint32_t seed)
{
    static const char body[] = "(inout vec3 v, float a)\n{\n"
                               "float b = v.z; vec3 w = v.yzx; int i = int(a * 16.0); uint u = uint(i) * "
                               "77777u; bool flag = a > v.x;\n"
                               "float list[4] = float[4](a, b, 2.0, v.x); Kept s = Kept(b, w, 1);\n"
                               "$S\n$S\n$S\n$S\n$S\n$S\n"
                               "v = cut(v + w + s.v);\n"
                               "return cut(a + b + s.x + list[0] - list[2] + list[3] + float(flag) + "
                               "float(hash(u + uint(i + s.n)) & 255u) / 16.0);\n}\n";
    *a = (author){.state = seed * 7919};
    write_pattern(a,
                  "struct Kept { float x; vec3 v; int n; };\n"
                  "float cut(float x) { return floor(fract(x * 0.0625 + 0.5) * 256.0) * 0.0625 - 8.0; }\n"
                  "vec3 cut(vec3 v) { return vec3(cut(v.x), cut(v.y), cut(v.z)); }\nfloat helper",
                  0);
    write_pattern(a, body, 2);
    a->may_call = true;
    write_pattern(a, "float whole", 0);
    write_pattern(a, body, 3);
    write_pattern(
        a,
        "void move(inout Particle p) { vec3 v = p.from; float x = whole(v, p.blend); p.position = v + x; }\n",
        0);
}

#endif
