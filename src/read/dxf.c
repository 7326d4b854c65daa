/* DXF drawings: lines, polylines, arcs, ellipses and splines, also in blocks. The entities are walked twice,
 * to count the segments and then to fill them in. */
#include "read/gltf/gltf.h"
#include "read/text.h"
#include <math.h>

enum { DEEPEST = 16, STEPS_A_TURN = 180, STEPS_A_SPAN = 16, HIGHEST_DEGREE = 11, MOST_SEGMENTS = 1 << 25 };

/* Group codes. Those of y and z are 10 and 20 more than that of x. */
enum {
    KIND = 0,
    NAME = 2,
    POINT = 10,
    SECOND_POINT = 11,
    ELEVATION = 38,
    SIZE = 40,
    BULGE = 42,
    ANGLE = 50,
    ON_PAPER = 67,
    FLAGS = 70,
    DEGREE = 71,
    NORMAL = 210,
    CODES = 231
};
enum { CLOSED = 1, IN_SPACE = 8, IS_MESH = 16 | 64, FRAME_POINT = 16 };

typedef struct entity {
    mote_text kind, name, body;
    double values[CODES]; /* the last of each code */
} entity;

typedef struct block {
    struct block *next;
    mote_text name, entities;
    double base[3];
} block;

typedef struct drawing {
    mote_reader *in;
    block *blocks;
    float *ends; /* NULL while counting */
    size_t count, visits, passed_over;
    double last[3];
} drawing;

/* A value's line may be empty, so lines are not skipped here. */
static bool next_pair(mote_text *rest, int *code, mote_text *value)
{
    mote_text line;
    double number;
    if (!mote_next_line(rest, &line) || !mote_next_number(&line, &number) || !(fabs(number) < 1e4) ||
        rest->at == rest->end)
        return false;
    rest->at += 1 + (rest->end - rest->at > 1 && memcmp(rest->at, "\r\n", 2) == 0);
    *value = (mote_text){rest->at, mote_find_line_end(rest->at, rest->end)};
    rest->at = value->end;
    *value = mote_trimmed(*value);
    *code = (int)number;
    return true;
}

static bool next_number(mote_text *rest, int *code, double *out)
{
    for (mote_text value; next_pair(rest, code, &value);)
        if (mote_next_number(&value, out))
            return true;
    return false;
}

static bool next_entity(mote_text *rest, entity *out)
{
    int code = -1;
    *out = (entity){.values[NORMAL + 20] = 1};
    while (code != KIND)
        if (!next_pair(rest, &code, &out->kind))
            return false;
    if (mote_text_is(out->kind, "insert"))
        out->values[SIZE + 1] = out->values[SIZE + 2] = out->values[SIZE + 3] = 1;
    out->body.at = rest->at;
    for (mote_text ahead = *rest, value; next_pair(&ahead, &code, &value) && code != KIND; *rest = ahead)
        if (code == NAME)
            out->name = value;
        else if (code > 0 && code < CODES)
            mote_next_number(&value, &out->values[code]);
    out->body.end = rest->at;
    return true;
}

static int flags_of(const entity *e)
{
    return (int)MOTE_CLAMP(e->values[FLAGS], 0, 65535);
}

static void point_of(const entity *e, int code, double *out)
{
    for (int k = 0; k < 3; k++)
        out[k] = e->values[code + 10 * k];
}

static void cross(const double *a, const double *b, double *out)
{
    for (int k = 0; k < 3; k++)
        out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

static void normalise(double *v)
{
    const double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) + 1e-300;
    for (int k = 0; k < 3; k++)
        v[k] /= length;
}

/* Flat entities have axes of their own, which follow from their normal by DXF's "arbitrary axis" rule. */
static gltf_matrix in_own_plane(const gltf_matrix *place, const entity *e)
{
    gltf_matrix axes = {0};
    double *normal = axes.column[2];
    point_of(e, NORMAL, normal);
    normalise(normal);
    const bool upright = fabs(normal[0]) < 1.0 / 64 && fabs(normal[1]) < 1.0 / 64;
    cross((const double[]){0, upright, !upright}, normal, axes.column[0]);
    normalise(axes.column[0]);
    cross(normal, axes.column[0], axes.column[1]);
    return mote_gltf_multiply(place, &axes);
}

static void go_to(drawing *d, const gltf_matrix *place, const double *point, bool draws)
{
    double *origin = d->in->mesh->origin;
    for (int k = 0; k < 3; k++) {
        const double to = place->column[0][k] * point[0] + place->column[1][k] * point[1] +
                          place->column[2][k] * point[2] + place->column[3][k];
        origin[k] = d->ends || d->count ? origin[k] : to;
        if (draws && d->ends) {
            d->ends[6 * d->count + k] = (float)(d->last[k] - origin[k]);
            d->ends[6 * d->count + 3 + k] = (float)(to - origin[k]);
        }
        d->last[k] = to;
    }
    d->count += draws;
}

/* Round `center`, from the direction `major` towards `minor`. */
static void draw_arc(drawing *d, const gltf_matrix *place, const double *center, const double *major,
                     const double *minor, double start, double sweep)
{
    const int steps = 1 + (int)MOTE_MIN(fabs(sweep) / (2 * MOTE_PI) * STEPS_A_TURN, STEPS_A_TURN);
    for (int step = 0; step <= steps; step++) {
        const double angle = MOTE_CLAMP(start + sweep * step / steps, -1e6, 1e6), cosine = mote_cos(angle),
                     sine = mote_sin(angle);
        double point[3];
        for (int k = 0; k < 3; k++)
            point[k] = center[k] + cosine * major[k] + sine * minor[k];
        go_to(d, place, point, step);
    }
}

static void draw_round(drawing *d, const gltf_matrix *place, const entity *e)
{
    const bool ellipse = mote_text_is(e->kind, "ellipse");
    const double size = e->values[SIZE], *range = e->values + (ellipse ? SIZE + 1 : ANGLE),
                 unit = ellipse ? 1 : MOTE_PI / 180;
    double center[3], major[3] = {size, 0, 0}, minor[3] = {0, size, 0}, normal[3];
    point_of(e, POINT, center);
    if (ellipse) {
        point_of(e, SECOND_POINT, major);
        point_of(e, NORMAL, normal);
        cross((const double[]){size * normal[0], size * normal[1], size * normal[2]}, major, minor);
    }
    const double sweep = (range[1] - range[0]) * unit;
    const gltf_matrix own = ellipse ? *place : in_own_plane(place, e);
    draw_arc(d, &own, center, major, minor, range[0] * unit, sweep > 0 ? sweep : sweep + 2 * MOTE_PI);
}

/* A bulge is the tangent of a quarter of the arc's angle. Halving the arc needs no angle. */
static void draw_bulge(drawing *d, const gltf_matrix *place, const double *from, const double *to,
                       double bulge, int halvings)
{
    if (!halvings || !(fabs(bulge) > MOTE_PI / 2 / STEPS_A_TURN)) {
        go_to(d, place, to, true);
        return;
    }
    const double middle[] = {(from[0] + to[0] + bulge * (to[1] - from[1])) / 2,
                             (from[1] + to[1] - bulge * (to[0] - from[0])) / 2, to[2]};
    const double half = bulge / (1 + sqrt(1 + bulge * bulge));
    draw_bulge(d, place, from, middle, half, halvings - 1);
    draw_bulge(d, place, middle, to, half, halvings - 1);
}

typedef struct polyline {
    gltf_matrix place;
    double first[3], last[3], bulge;
    bool begun;
} polyline;

static void extend(drawing *d, polyline *line, const double *point)
{
    if (line->begun)
        draw_bulge(d, &line->place, line->last, point, line->bulge, 8);
    else
        go_to(d, &line->place, memcpy(line->first, point, sizeof line->first), false);
    memcpy(line->last, point, sizeof line->last);
    line->bulge = 0;
    line->begun = true;
}

/* A light polyline holds its vertices; an old one is followed by them. */
static void draw_polyline(drawing *d, const gltf_matrix *place, const entity *e, mote_text *rest)
{
    polyline line = {.place = flags_of(e) & IN_SPACE ? *place : in_own_plane(place, e)};
    double point[3] = {0, 0, e->values[ELEVATION]}, value;
    int code;
    for (mote_text body = e->body;
         mote_text_is(e->kind, "lwpolyline") && next_number(&body, &code, &value);) {
        line.bulge = code == BULGE ? value : line.bulge;
        if (code == POINT || code == POINT + 10)
            point[code != POINT] = value;
        if (code == POINT + 10)
            extend(d, &line, point);
    }
    entity vertex;
    for (mote_text ahead = *rest; next_entity(&ahead, &vertex) && mote_text_is(vertex.kind, "vertex");
         *rest = ahead)
        if (!(flags_of(&vertex) & FRAME_POINT)) {
            point_of(&vertex, POINT, point);
            extend(d, &line, point);
            line.bulge = vertex.values[BULGE];
        }
    if (line.begun && (flags_of(e) & CLOSED))
        extend(d, &line, line.first);
}

/* By de Boor's algorithm. A control point is x, y, z and its weight. */
static void spline_point(const double *knots, const double *controls, size_t span, size_t degree, double t,
                         double *out)
{
    double blend[HIGHEST_DEGREE + 1][4];
    for (size_t j = 0; j <= degree; j++)
        for (size_t k = 0; k < 4; k++)
            blend[j][k] =
                (k < 3 ? controls[4 * (span - degree + j) + k] : 1) * controls[4 * (span - degree + j) + 3];
    for (size_t round = 1; round <= degree; round++)
        for (size_t j = degree; j >= round; j--) {
            const double low = knots[span - degree + j],
                         share = (t - low) / (knots[span + 1 + j - round] - low);
            for (size_t k = 0; k < 4; k++)
                blend[j][k] = (1 - share) * blend[j - 1][k] + share * blend[j][k];
        }
    for (size_t k = 0; k < 3; k++)
        out[k] = blend[degree][k] / blend[degree][3];
}

/* One with only fit points is drawn straight from each to the next. */
static bool draw_spline(drawing *d, const gltf_matrix *place, const entity *e)
{
    const size_t most = (size_t)(e->body.end - e->body.at) / 4 + 1,
                 degree = (size_t)MOTE_CLAMP(e->values[DEGREE], 1, HIGHEST_DEGREE);
    double *knots = mote_alloc_zero(d->in->host, most, 5 * sizeof *knots, d->in->error), value;
    if (!knots)
        return false;
    double *controls = knots + most;
    size_t knot_count = 0, count = 0, weight_count = 0;
    const int x = e->values[DEGREE + 2] > 0 ? POINT : SECOND_POINT;
    int code;
    for (mote_text body = e->body; next_number(&body, &code, &value);) {
        count += code == x;
        if (code == SIZE)
            knots[knot_count++] = value;
        else if (code == SIZE + 1)
            controls[4 * weight_count++ + 3] = value;
        else if (count && (code == x || code == x + 10 || code == x + 20))
            controls[4 * (count - 1) + (size_t)(code - x) / 10] = value;
    }
    for (size_t i = weight_count; i < count; i++)
        controls[4 * i + 3] = 1;
    const bool smooth = x == POINT && count > degree && knot_count == count + degree + 1;
    for (size_t i = smooth ? degree : 0; i < count; i++) {
        if (!smooth)
            go_to(d, place, controls + 4 * i, i);
        for (int step = 0; smooth && knots[i + 1] > knots[i] && step <= STEPS_A_SPAN; step++) {
            double point[3];
            spline_point(knots, controls, i, degree,
                         knots[i] + (knots[i + 1] - knots[i]) * step / STEPS_A_SPAN, point);
            go_to(d, place, point, step);
        }
    }
    mote_free(d->in->host, knots);
    return true;
}

static bool draw_entities(drawing *d, mote_text rest, const gltf_matrix *place, int depth);

static bool draw_insert(drawing *d, const gltf_matrix *place, const entity *e, int depth)
{
    const block *b = d->blocks;
    const size_t length = (size_t)(e->name.end - e->name.at);
    while (b && (!length || (size_t)(b->name.end - b->name.at) != length ||
                 memcmp(b->name.at, e->name.at, length) != 0))
        b = b->next;
    if (!b)
        return true;
    const double half_turn = MOTE_CLAMP(e->values[ANGLE], -1e6, 1e6) * MOTE_PI / 360;
    double trs[GLTF_TRS_SIZE] = {[GLTF_ROTATION + 2] = mote_sin(half_turn), mote_cos(half_turn)};
    point_of(e, POINT, trs + GLTF_TRANSLATION);
    memcpy(trs + GLTF_SCALE, e->values + SIZE + 1, 3 * sizeof *trs);
    const gltf_matrix plane = in_own_plane(place, e), own = mote_gltf_compose(trs),
                      placed = mote_gltf_multiply(&plane, &own);
    const gltf_matrix from_base = {
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-b->base[0], -b->base[1], -b->base[2]}}};
    const gltf_matrix whole = mote_gltf_multiply(&placed, &from_base);
    return draw_entities(d, b->entities, &whole, depth + 1);
}

static bool draw_entities(drawing *d, mote_text rest, const gltf_matrix *place, int depth)
{
    for (entity e; next_entity(&rest, &e) && !mote_text_among(e.kind, "endblk endsec");) {
        if (depth > DEEPEST || d->count > MOST_SEGMENTS || ++d->visits > MOST_SEGMENTS / 8)
            return mote_fail(d->in->error, MOTE_ERROR_LIMIT,
                             "it has too many lines, or blocks nested more than %d deep", DEEPEST);
        if (mote_text_is(e.kind, "3dface") || (mote_text_is(e.kind, "polyline") && (flags_of(&e) & IS_MESH)))
            return mote_fail(d->in->error, MOTE_ERROR_UNSUPPORTED,
                             "a page cannot read a DXF with faces; export it as GLB");
        if (e.values[ON_PAPER] != 0)
            continue;
        if (mote_text_is(e.kind, "line")) {
            for (int end = 0; end < 2; end++) {
                double point[3];
                point_of(&e, POINT + end, point);
                go_to(d, place, point, end);
            }
        } else if (mote_text_among(e.kind, "arc circle ellipse")) {
            draw_round(d, place, &e);
        } else if (mote_text_among(e.kind, "lwpolyline polyline")) {
            draw_polyline(d, place, &e, &rest);
        } else if ((mote_text_is(e.kind, "spline") && !draw_spline(d, place, &e)) ||
                   (mote_text_is(e.kind, "insert") && !draw_insert(d, place, &e, depth))) {
            return false;
        }
        d->passed_over += !mote_text_among(
            e.kind, "line arc circle ellipse lwpolyline polyline spline insert seqend vertex viewport");
    }
    return true;
}

static bool find_sections(drawing *d, mote_text rest, mote_text *entities)
{
    entity e;
    while (next_entity(&rest, &e) && !mote_text_is(e.kind, "eof")) {
        if (mote_text_is(e.kind, "section") && mote_text_is(e.name, "entities"))
            *entities = rest;
        if (!mote_text_is(e.kind, "block"))
            continue;
        block *b = mote_reader_scratch(d->in, 1, sizeof *b);
        if (!b)
            return false;
        *b = (block){.next = d->blocks, .name = e.name, .entities = rest};
        point_of(&e, POINT, b->base);
        d->blocks = b;
    }
    return mote_text_is(e.kind, "eof") ||
           mote_fail(d->in->error, MOTE_ERROR_TRUNCATED,
                     "it is cut off, or is not a DXF in text; save it as ASCII DXF");
}

bool mote_read_dxf(mote_reader *in, mote_bytes file)
{
    const gltf_matrix identity = mote_gltf_compose(mote_gltf_rest);
    const mote_text text = mote_text_of(file);
    mote_text entities = {text.end, text.end};
    drawing d = {.in = in};
    if (!find_sections(&d, text, &entities) || !draw_entities(&d, entities, &identity, 0) ||
        !(d.ends = mote_reader_scratch(in, d.count, 6 * sizeof *d.ends)))
        return false;
    if (d.passed_over)
        mote_read_warn(
            in->desc,
            "left out %zu entities that are not lines or curves, such as text, hatches or dimensions",
            d.passed_over);
    d.count = d.visits = 0;
    if (!draw_entities(&d, entities, &identity, 0))
        return false;
    in->mesh->positions = d.ends;
    in->mesh->vertex_count = 2 * d.count;
    in->custom = MOTE_CUSTOM_CAD;
    in->declares_z_up = true;
    return mote_reader_trace_lines(in);
}
