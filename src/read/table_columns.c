/* What the columns of a table mean, from its header or from its numbers. */
#include "read/table.h"

#include <math.h>

/* Without a comment mark or a unit: "//X" and "x (m)" are x. */
static mote_text bare_name(mote_text name)
{
    while (name.at < name.end &&
           (*name.at == '/' || *name.at == '#' || *name.at == '%' || mote_is_blank(*name.at)))
        name.at++;
    const char *end = name.at;
    while (end < name.end && *end != '(' && *end != '[')
        end++;
    name = mote_trimmed((mote_text){name.at, end});
    if (name.end - name.at == 3 && mote_text_is((mote_text){name.at + 1, name.end}, "_m"))
        name.end -= 2;
    return name;
}

#define LONGITUDES "lon long lng longitude"
#define LATITUDES "lat latitude"
#define HEIGHTS "elevation elev ele altitude alt"

static mote_text plain_name(mote_text name)
{
    static const char *const aliases[][2] = {
        {"x", "easting east points:0 points_0 pos_x position.x xcoord x_coord " LONGITUDES},
        {"y", "northing north points:1 points_1 pos_y position.y ycoord y_coord " LATITUDES},
        {"z", "height points:2 points_2 pos_z position.z zcoord z_coord " HEIGHTS}};
    name = bare_name(name);
    for (size_t i = 0; i < MOTE_COUNT_OF(aliases); i++)
        if (mote_text_among(name, aliases[i][1]))
            return (mote_text){aliases[i][0], aliases[i][0] + 1};
    return name;
}

/* Fills a name for each column, and returns how many, if the line names x, y and z. */
static size_t read_names(mote_reader *in, const mote_records *table, mote_text line, mote_text *names)
{
    mote_table_row cells;
    while (line.at < line.end && (*line.at == '#' || *line.at == '/' || *line.at == '%'))
        line.at++;
    mote_table_split(table, line, &cells);
    unsigned axes = 0;
    size_t count = 0;
    bool surveyed = false, degrees = false;
    for (size_t i = 0; i < cells.count; i++) {
        /* Between blanks, a unit is a word of its own. */
        if (!table->separator && cells.cells[i].at < line.end &&
            (*cells.cells[i].at == '(' || *cells.cells[i].at == '['))
            continue;
        const mote_role role = mote_role_named(names[count++] = plain_name(cells.cells[i]), false);
        const unsigned axis = role >= MOTE_X && role < MOTE_X + 3 ? 1u << (role - MOTE_X) : 0;
        if (axis & ~axes) {
            degrees |= mote_text_among(bare_name(cells.cells[i]), LONGITUDES);
            surveyed |=
                mote_text_among(bare_name(cells.cells[i]), "easting east height " LONGITUDES " " HEIGHTS);
        }
        axes |= axis;
    }
    if (axes != 7)
        return 0;
    in->named_degrees = degrees;
    in->custom = surveyed ? MOTE_CUSTOM_SURVEY : in->custom;
    return count;
}

typedef struct column {
    int numbers;                             /* less the cells that are not */
    bool whole, fraction, constant, counter; /* true while every value could be one */
    bool unit;                               /* with the next two, a vector of length 1 or 0 */
    bool fractional;                         /* some value is not whole */
    bool label, rising;      /* whole numbers of any size, none the same as the last; and each greater */
    double last, first, gap; /* the gap is summed, to the next column */
} column;

static void study_row(const mote_table_row *cells, size_t number, column *columns)
{
    for (size_t i = 0; i < cells->count; i++) {
        column *c = &columns[i];
        const double *v = cells->values + i;
        const double squared = i + 2 < cells->count ? v[0] * v[0] + v[1] * v[1] + v[2] * v[2] : NAN;
        if (!number)
            *c = (column){.whole = true,
                          .fraction = true,
                          .constant = true,
                          .counter = *v == 0 || *v == 1,
                          .unit = true,
                          .label = true,
                          .rising = true,
                          .last = -1,
                          .first = *v};
        c->numbers += isnan(*v) && !mote_text_is(cells->cells[i], "nan") ? -1 : 1;
        c->whole &= *v >= 0 && *v <= 65535 && *v == floor(*v);
        c->fraction &= *v >= 0 && *v <= 1;
        c->constant &= *v == c->first;
        c->counter &= *v == c->first + (double)number;
        c->label &= *v >= 0 && *v == floor(*v) && *v != c->last;
        c->rising &= *v > c->last;
        c->fractional |= *v > floor(*v);
        c->last = *v;
        c->unit &= fabs(squared - 1) < 0.02 || squared == 0;
        c->gap += i + 1 < cells->count ? fabs(v[1] - v[0]) : 0;
    }
}

/* Rows of another length than the first are left out; a short one is reported later, with its line. */
static size_t study_columns(const mote_records *table, mote_text data, column *columns)
{
    size_t count = 0, n = 0;
    for (mote_text line; n < MOTE_SAMPLED_ROWS && mote_records_next_line(table, &data, &line); n++) {
        mote_table_row cells;
        mote_table_split(table, line, &cells);
        count = n ? count : cells.count;
        if (cells.count == count)
            study_row(&cells, n, columns);
    }
    columns[0].counter &= n >= 3;
    columns[0].label &= n >= 3;
    return count;
}

static bool could_be_color(const column *c)
{
    return (c[0].whole && c[1].whole && c[2].whole) || (c[0].fraction && c[1].fraction && c[2].fraction);
}

/* Of four columns, three are a colour. An alpha is constant, and an intensity unlike its neighbour. */
static bool intensity_comes_first(const column *c)
{
    if (c[0].unit || c[1].unit || !could_be_color(c) || !could_be_color(c + 1))
        return c[1].unit || could_be_color(c + 1);
    return c[0].constant == c[3].constant ? c[0].gap > c[2].gap : c[0].constant;
}

static void name_three(mote_text *names, const char *words)
{
    mote_text rest = {words, words + strlen(words)};
    for (int k = 0; k < 3; k++)
        names[k] = mote_next_word(&rest);
}

/* Point numbers may have gaps and start anywhere, so they could also be a whole x. */
static bool may_be_point_numbers(const column *c, size_t count)
{
    return count > 3 && c->label && (c[1].fractional || c[2].fractional) &&
           ((c->rising && count % 3 == 1) || (c[3].fractional && !c[3].unit && !c[3].fraction));
}

/* With no header: perhaps a row number, then x y z, then any of intensity, colour and normal. */
static void guess_names(const mote_reader *in, const mote_records *table, const column *columns, size_t count,
                        mote_text *names)
{
    size_t at = columns[0].counter && count > 3 && count % 3 == 1 ? 1 : 0;
    if (!at && in->desc->cleanup == MOTE_CLEANUP_AUTO && may_be_point_numbers(columns, count)) {
        mote_read_warn(in->desc,
                       "took the first column for point numbers; if it is x, add a header such as x,y,z");
        at = 1;
    }
    name_three(names + at, "x y z");
    at += 3;
    if (count > at + 3 && (count - at) % 3 == 1)
        at += table->has_counts || intensity_comes_first(columns + at);
    for (bool colored = false; at + 3 <= count; at++) {
        const column *c = columns + at;
        if (c->unit && !(!colored && could_be_color(c) && at + 3 < count && c[3].unit)) {
            name_three(names + at, "nx ny nz");
        } else if (!colored && could_be_color(c)) {
            name_three(names + at, "r g b");
            colored = true;
        } else {
            continue;
        }
        at += 2;
    }
}

void mote_table_name_columns(mote_reader *in, const mote_records *table, const mote_text *titles,
                             size_t title_count, mote_text data, mote_text *names)
{
    column columns[MOTE_MOST_COLUMNS] = {0};
    const size_t count = study_columns(table, data, columns);
    while (title_count--) {
        mote_text found[MOTE_MOST_COLUMNS] = {0};
        const size_t named = read_names(in, table, titles[title_count], found);
        if (!named)
            continue;
        /* R and pandas leave the column of row labels without a name. */
        const size_t shift = named + 1 == count && (columns[0].counter || columns[0].numbers < 0);
        memcpy(names + shift, found, named * sizeof *names);
        return;
    }
    size_t places[MOTE_MOST_COLUMNS], numeric = 0;
    for (size_t i = 0; i < count; i++)
        if (columns[i].numbers >= 0) {
            columns[numeric] = columns[i];
            places[numeric++] = i;
        }
    mote_text guessed[MOTE_MOST_COLUMNS] = {0};
    guess_names(in, table, columns, numeric, guessed);
    for (size_t i = 0; i < MOTE_MAX(numeric, 3); i++)
        names[numeric < 3 ? i : places[i]] = guessed[i];
}
