/* How a value speeds up and slows down on its way. */
#ifndef MOTE_SCRIPT_EASING_H
#define MOTE_SCRIPT_EASING_H

#include "script/options.h"

typedef enum mote_curve_kind {
    MOTE_CURVE_FLOWING, /* takes its slopes from the keys on either side */
    MOTE_CURVE_JUMP,
    MOTE_CURVE_POLYNOMIAL, /* coefficients of s^2 to s^5; that of s makes their sum 1 */
    MOTE_CURVE_BEZIER      /* x1, y1, x2, y2, as in CSS */
} mote_curve_kind;

typedef struct mote_curve {
    mote_curve_kind kind;
    double numbers[4];
} mote_curve;

/* For a value of the option `easing`. */
vec4 mote_easing_polynomial(int easing);

double mote_ease(int easing, double s);

/* A key's easing: a name, or a cubic Bézier. */
bool mote_parse_curve(const char *text, mote_curve *out, mote_error *error);

/* From 0 at 0 to 1 at 1. A flowing curve is taken to start and end at rest. */
double mote_curve_at(const mote_curve *curve, double s);

#endif
