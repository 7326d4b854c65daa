/* Tables of points: XYZ, CSV, PTS and the like, as scanners and spreadsheets write them. */
#include "read/records.h"

#include <math.h>

enum { MOST_TITLE_LINES = 200, SAMPLE_LINES = 256, MOST_COLUMNS = 64 };

typedef struct row {
    mote_text cells[MOST_COLUMNS];
    double values[MOST_COLUMNS]; /* NaN where a cell is not a number */
    size_t count, numbers;
} row;

static void split_row(const mote_records *table, mote_text line, row *out)
{
    out->count = out->numbers = 0;
    while (out->count < MOST_COLUMNS && mote_trimmed(line).at < line.end) {
        mote_text cell = out->cells[out->count] = mote_records_cell(table, &line);
        double *value = &out->values[out->count++];
        const bool number = mote_parse_number(&cell, table->point, value) && cell.at == cell.end;
        out->numbers += number;
        *value = number ? *value : NAN;
    }
}

/* Tries each separator and decimal mark on the lines from here on. Commas separate only if nothing
 * else does as well, since they may be the decimal mark. True if the first line then holds a point. */
static bool choose_notation(mote_records *table, mote_text data)
{
    static const char notations[][2] = {{';', '.'}, {';', ','}, {'\t', '.'}, {'\t', ','}, {0, '.'},
                                        {0, ','},   {',', '.'}, {',', ','},  {'|', '.'}};
    size_t best = 0;
    mote_records trial = *table;
    for (size_t i = 0; i < MOTE_COUNT_OF(notations); i++) {
        trial.separator = notations[i][0];
        trial.point = notations[i][1];
        mote_text rest = data, line;
        size_t score = 0;
        for (size_t n = 0; n < SAMPLE_LINES && mote_records_next_line(&trial, &rest, &line); n++) {
            row cells;
            split_row(&trial, line, &cells);
            if (cells.numbers < 3 && !n)
                break;
            score += cells.numbers < 3 ? 0 : cells.numbers;
        }
        /* Splitting "1,5;2,5" at its commas finds numbers too, but never as many. */
        if (score > best) {
            best = score;
            *table = trial;
        }
    }
    return best > 0;
}

/* "//X", "x (m)", "Points:0" and "Easting" all name the same column. */
static mote_text plain_name(mote_text name)
{
    static const char *const aliases[][2] = {
        {"x", "easting east points:0 points_0 pos_x position.x xcoord x_coord"},
        {"y", "northing north points:1 points_1 pos_y position.y ycoord y_coord"},
        {"z", "elevation height points:2 points_2 pos_z position.z zcoord z_coord"}};
    while (name.at < name.end &&
           (*name.at == '/' || *name.at == '#' || *name.at == '%' || mote_is_blank(*name.at)))
        name.at++;
    const char *end = name.at;
    while (end < name.end && *end != '(' && *end != '[')
        end++;
    name = mote_trimmed((mote_text){name.at, end});
    if (name.end - name.at == 3 && mote_text_is((mote_text){name.at + 1, name.end}, "_m"))
        name.end -= 2;
    for (size_t i = 0; i < MOTE_COUNT_OF(aliases); i++)
        if (mote_text_among(name, aliases[i][1]))
            return (mote_text){aliases[i][0], aliases[i][0] + 1};
    return name;
}

/* Fills a name for each column if the line names x, y and z. */
static bool read_names(const mote_records *table, mote_text line, mote_text *names)
{
    row cells;
    while (line.at < line.end && (*line.at == '#' || *line.at == '/' || *line.at == '%'))
        line.at++;
    split_row(table, line, &cells);
    unsigned axes = 0;
    size_t count = 0;
    for (size_t i = 0; i < cells.count; i++) {
        /* Between blanks, a unit is a word of its own. */
        if (!table->separator && cells.cells[i].at < line.end &&
            (*cells.cells[i].at == '(' || *cells.cells[i].at == '['))
            continue;
        const mote_role role = mote_role_named(names[count++] = plain_name(cells.cells[i]), false);
        axes |= role >= MOTE_X && role < MOTE_X + 3 ? 1u << (role - MOTE_X) : 0;
    }
    return axes == 7;
}

typedef struct column {
    bool number, byte, word, fraction, counter; /* true while every value could be one */
    bool unit;                                  /* with the next two, a vector of length 1 or 0 */
} column;

static size_t study_columns(const mote_records *table, mote_text data, column *columns)
{
    size_t count = MOST_COLUMNS, n = 0;
    double first[MOST_COLUMNS];
    mote_text line;
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        columns[i] = (column){true, true, true, true, true, true};
    for (; n < SAMPLE_LINES && mote_records_next_line(table, &data, &line); n++) {
        row cells;
        split_row(table, line, &cells);
        /* A short row is reported later, with its line. */
        if (n && cells.count < count)
            continue;
        count = MOTE_MIN(count, cells.count);
        for (size_t i = 0; i < count; i++) {
            const double *v = cells.values + i,
                         squared = i + 2 < count ? v[0] * v[0] + v[1] * v[1] + v[2] * v[2] : NAN;
            first[i] = n ? first[i] : *v;
            columns[i].number &= !isnan(first[i]) || mote_text_is(cells.cells[i], "nan");
            columns[i].word &= *v >= 0 && *v <= 65535 && *v == floor(*v);
            columns[i].byte &= columns[i].word && *v <= 255;
            columns[i].fraction &= *v >= 0 && *v <= 1;
            columns[i].counter &= *v == first[i] + (double)n && (first[i] == 0 || first[i] == 1);
            columns[i].unit &= fabs(squared - 1) < 0.02 || squared == 0;
        }
    }
    columns[0].counter &= n >= 3;
    return count;
}

static void name_three(mote_text *names, const char *words)
{
    mote_text rest = {words, words + strlen(words)};
    for (int k = 0; k < 3; k++)
        names[k] = mote_next_word(&rest);
}

/* With no header: a label or row number, then x y z, then any of intensity, colour and normal. */
static void guess_names(const mote_records *table, mote_text data, mote_text *names)
{
    column columns[MOST_COLUMNS];
    const size_t count = study_columns(table, data, columns);
    size_t at = columns[0].counter && count > 3 && count % 3 == 1 ? 1 : 0;
    while (at + 3 < count && !columns[at].number)
        at++;
    name_three(names + at, "x y z");
    at += 3;
    /* PTS puts an intensity before the colour. An alpha after it would be the same in every row. */
    if (count > at + 3 && (count - at) % 3 == 1 && !columns[at].unit &&
        (!columns[at].byte || columns[at + 3].byte))
        at += !mote_text_among(names[MOST_COLUMNS - 1], "255 1");
    for (bool colored = false; at + 3 <= count; at++) {
        const column *c = columns + at;
        const bool whole = c[0].word && c[1].word && c[2].word;
        if (c->unit && !(whole && !colored && at + 3 < count && c[3].unit)) {
            name_three(names + at, "nx ny nz");
        } else if (!colored && (whole || (c[0].fraction && c[1].fraction && c[2].fraction))) {
            name_three(names + at, "r g b");
            colored = true;
        } else {
            continue;
        }
        at += 2;
    }
}

static bool add_columns(mote_reader *in, mote_records *table, const mote_text *names)
{
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        if (!mote_records_add(in, table, names[i], MOTE_F64, MOTE_NO_SCALAR))
            return false;
    /* Only whole triples are read, so that a column called "t" or "b" may hold anything. */
    for (size_t i = 0; i < table->field_count; i++) {
        const int role = table->fields[i].role, first = role - (role - MOTE_X) % 3;
        if (role >= MOTE_SPLAT_RED || !table->type_of[first] || !table->type_of[first + 1] ||
            !table->type_of[first + 2])
            table->type_of[role] = table->fields[i].role = MOTE_UNUSED;
    }
    while (table->field_count && !table->fields[table->field_count - 1].role)
        table->field_count--;
    return true;
}

bool mote_read_table(mote_reader *in, mote_bytes file)
{
    mote_records table = {.name = "points", .file = mote_text_of(file), .is_table = true};
    mote_text data = table.file, above[MOST_TITLE_LINES], line;
    size_t above_count = 0;
    for (mote_text rest = data;; data = rest) {
        if (above_count == MOST_TITLE_LINES || !mote_next_line(&rest, &line))
            return mote_fail(in->error, MOTE_ERROR_FORMAT,
                             "it is not a table of points: no row near the top has three numbers");
        if (*line.at != '#' && *line.at != '/' && choose_notation(&table, (mote_text){data.at, line.end}))
            break;
        above[above_count++] = line;
    }
    choose_notation(&table, data);
    mote_text names[MOST_COLUMNS] = {0};
    bool named = false;
    while (above_count && !named) {
        memset(names, 0, sizeof names);
        named = read_names(&table, above[--above_count], names);
    }
    if (!named) {
        memset(names, 0, sizeof names);
        guess_names(&table, data, names);
    }
    for (mote_text rest = data; mote_records_next_line(&table, &rest, &line);)
        table.row_count++;
    if (!mote_reader_allow(in, table.row_count, "points") || !add_columns(in, &table, names) ||
        !mote_records_locate(in, &table, &data) || !mote_records_vertices(in, &table, NULL))
        return false;
    mote_drop_missing_points(in->mesh);
    return true;
}
