#include "script/easing.h"

#include "base/error.h"
#include "base/format.h"
#include "base/words.h"
#include <string.h>

vec4 mote_easing_polynomial(int easing)
{
    static const vec4 polynomials[] = {{3, -2, 0, 0}, {0, 0, 0, 0},     {0, 10, -15, 6},    {1, 0, 0, 0},
                                       {-3, 1, 0, 0}, {-10, 10, -5, 1}, {6.5f, -9, 3.5f, 0}};
    return polynomials[easing];
}

static mote_curve curve_of(int easing)
{
    const vec4 c = mote_easing_polynomial(easing);
    return (mote_curve){MOTE_CURVE_POLYNOMIAL, {c.x, c.y, c.z, c.w}};
}

double mote_ease(int easing, double s)
{
    const mote_curve curve = curve_of(easing);
    return mote_curve_at(&curve, s);
}

static bool parse_bezier(const char *text, mote_curve *out, mote_error *error)
{
    *out = (mote_curve){.kind = MOTE_CURVE_BEZIER};
    const double *n = out->numbers;
    return (mote_read_numbers(text, out->numbers, 4) == 4 && n[0] >= 0 && n[0] <= 1 && n[2] >= 0 &&
            n[2] <= 1 && n[1] >= -100 && n[1] <= 100 && n[3] >= -100 && n[3] <= 100) ||
           mote_fail(error, MOTE_ERROR_ARGUMENT,
                     "expected cubic-bezier(X1,Y1,X2,Y2), with X from 0 to 1 and Y from -100 to 100");
}

bool mote_parse_curve(const char *text, mote_curve *out, mote_error *error)
{
    static const char own_names[] = "auto|step|ease|ease-in|ease-out|ease-in-out|";
    static const mote_curve own[] = {{MOTE_CURVE_FLOWING, {3, -2}},
                                     {MOTE_CURVE_JUMP, {0}},
                                     {MOTE_CURVE_BEZIER, {0.25, 0.1, 0.25, 1}},
                                     {MOTE_CURVE_BEZIER, {0.42, 0, 1, 1}},
                                     {MOTE_CURVE_BEZIER, {0, 0, 0.58, 1}},
                                     {MOTE_CURVE_BEZIER, {0.42, 0, 0.58, 1}}};
    text += strspn(text, " \t");
    const size_t before_bracket = strcspn(text, "( ");
    if (mote_word_index("cubic-bezier|", text, before_bracket) == 0)
        return parse_bezier(text + before_bracket + strspn(text + before_bracket, " "), out, error);
    if (strchr(text, ','))
        return parse_bezier(text, out, error);
    char names[160];
    int index;
    mote_format(names, sizeof names, "%s%s", own_names, mote_option_table[MOTE_OPTION_easing].choices);
    if (!mote_parse_choice(names, text, &index, error))
        return false;
    const int own_count = sizeof own / sizeof *own;
    *out = index < own_count ? own[index] : curve_of(index - own_count);
    return true;
}

static double bezier(double first, double second, double t)
{
    return t * (3 * (1 - t) * ((1 - t) * first + t * second) + t * t);
}

double mote_curve_at(const mote_curve *curve, double s)
{
    const double *n = curve->numbers;
    if (s <= 0 || s >= 1 || curve->kind == MOTE_CURVE_JUMP)
        return s >= 1;
    if (curve->kind != MOTE_CURVE_BEZIER)
        return s * (1 - (n[0] + n[1] + n[2] + n[3]) + s * (n[0] + s * (n[1] + s * (n[2] + s * n[3]))));
    /* x never falls, so halving finds it even where the curve is upright. */
    double t = 0.5, step = 0.25;
    for (int i = 0; i < 30; i++, step /= 2)
        t += bezier(n[0], n[2], t) < s ? step : -step;
    return bezier(n[1], n[3], t);
}
