/* Tables of points: XYZ, CSV, PTS and the like, as scanners and spreadsheets write them. */
#include "read/table.h"

#include <math.h>

enum { MOST_TITLE_LINES = 200 };

void mote_table_split(const mote_records *table, mote_text line, mote_table_row *out)
{
    out->count = out->numbers = 0;
    while (out->count < MOTE_MOST_COLUMNS && mote_trimmed(line).at < line.end) {
        mote_text cell = out->cells[out->count] = mote_records_cell(table, &line);
        double *value = &out->values[out->count++];
        const bool number =
            mote_parse_number(&cell, table->point, value) && cell.at == cell.end && cell.end[-1] != ',';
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
        for (size_t n = 0; n < MOTE_SAMPLED_ROWS && mote_records_next_line(&trial, &rest, &line); n++) {
            mote_table_row cells;
            mote_table_split(&trial, line, &cells);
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

static bool add_columns(mote_reader *in, mote_records *table, const mote_text *names)
{
    for (size_t i = 0; i < MOTE_MOST_COLUMNS; i++)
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

/* The cells that are not numbers, before its third number; or SIZE_MAX if the line could not hold a point. */
static size_t words_before_point(mote_records table, mote_text line)
{
    mote_table_row cells;
    if (!choose_notation(&table, line))
        return SIZE_MAX;
    mote_table_split(&table, line, &cells);
    size_t words = 0;
    for (size_t i = 0; i < cells.count && i - words < 3; i++)
        words += isnan(cells.values[i]) && !mote_text_is(cells.cells[i], "nan");
    return words;
}

/* Moves `data` past titles, and lists them. A title may have numbers, but has more words than a row. */
static bool skip_titles(const mote_records *table, mote_text *data, mote_text *titles, size_t *count)
{
    mote_text line, next;
    for (mote_text rest = *data; *count < MOST_TITLE_LINES && mote_next_line(&rest, &line); *data = rest) {
        const size_t words = words_before_point(*table, line);
        mote_text after = rest;
        if (words != SIZE_MAX &&
            (!mote_next_line(&after, &next) || words <= words_before_point(*table, next)))
            return true;
        titles[(*count)++] = line;
    }
    return false;
}

/* A first row with a bad cell must be reported, not passed over as a title. */
static bool is_damaged_row(const mote_records *table, mote_text title, mote_text data)
{
    mote_table_row cells, first;
    mote_text line, above;
    if (!mote_records_next_line(table, &title, &above) || !mote_records_next_line(table, &data, &line))
        return false;
    mote_table_split(table, above, &cells);
    mote_table_split(table, line, &first);
    bool fractions = false;
    for (size_t i = 0; i < cells.count; i++)
        fractions |= cells.values[i] > floor(cells.values[i]);
    return cells.count == first.count && cells.numbers + 1 >= first.numbers &&
           (table->separator || fractions);
}

/* In PTS, each scan starts with a line that counts its points. */
static bool count_rows(mote_reader *in, mote_records *table, mote_text data, const mote_text *above)
{
    mote_text line;
    while (mote_records_next_line(table, &data, &line))
        table->row_count++;
    double promised;
    if (table->has_counts && above && mote_next_number(&(mote_text){above->at, above->end}, &promised) &&
        promised > (double)table->row_count)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the file is cut off: it has %zu of %g points",
                         table->row_count, promised);
    return mote_reader_allow(in, table->row_count, "points");
}

static bool read_table(mote_reader *in, mote_bytes file, bool has_counts)
{
    mote_records table = {
        .name = "points", .file = mote_text_of(file), .is_table = true, .has_counts = has_counts};
    mote_text data = table.file, titles[MOST_TITLE_LINES], names[MOTE_MOST_COLUMNS] = {0};
    size_t title_count = 0;
    if (!skip_titles(&table, &data, titles, &title_count))
        return mote_fail(in->error, MOTE_ERROR_FORMAT,
                         "it is not a table of points: no row near the top has three numbers");
    choose_notation(&table, data);
    /* The first rows may all have been whole numbers. */
    const size_t size = (size_t)(data.end - data.at);
    if (table.separator != ',' && !memchr(data.at, '.', size))
        table.point = ',';
    while (title_count && is_damaged_row(&table, titles[title_count - 1], data))
        data.at = titles[--title_count].at;
    in->may_be_degrees = true;
    in->custom = has_counts ? MOTE_CUSTOM_SURVEY : MOTE_CUSTOM_NONE;
    mote_table_name_columns(in, &table, titles, title_count, data, names);
    if (!count_rows(in, &table, data, title_count ? &titles[title_count - 1] : NULL) ||
        !add_columns(in, &table, names) || !mote_records_locate(in, &table, &data) ||
        !mote_records_vertices(in, &table, NULL))
        return false;
    mote_drop_missing_points(in->mesh);
    return true;
}

bool mote_read_table(mote_reader *in, mote_bytes file)
{
    return read_table(in, file, false);
}

bool mote_read_pts(mote_reader *in, mote_bytes file)
{
    return read_table(in, file, true);
}
