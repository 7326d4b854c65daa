/* Shared by a table's layout (table.c) and the meaning of its columns (table_columns.c). */
#ifndef MOTE_READ_TABLE_H
#define MOTE_READ_TABLE_H

#include "read/records.h"

enum { MOTE_SAMPLED_ROWS = 256, MOTE_MOST_COLUMNS = 64 };

typedef struct mote_table_row {
    mote_text cells[MOTE_MOST_COLUMNS];
    double values[MOTE_MOST_COLUMNS]; /* NaN where a cell is not a number */
    size_t count, numbers;
} mote_table_row;

void mote_table_split(const mote_records *table, mote_text line, mote_table_row *out);

/* Fills those of the MOTE_MOST_COLUMNS `names` that it can. `titles` are the lines above `data`. */
void mote_table_name_columns(mote_reader *in, const mote_records *table, const mote_text *titles,
                             size_t title_count, mote_text data, mote_text *names);

#endif
