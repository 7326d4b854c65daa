/* Rows of typed fields, in text or binary: what PLY, PCD and tables of points are made of. */
#ifndef MOTE_READ_RECORDS_H
#define MOTE_READ_RECORDS_H

#include "read/text.h"

typedef enum mote_scalar {
    MOTE_NO_SCALAR,
    MOTE_I8,
    MOTE_U8,
    MOTE_I16,
    MOTE_U16,
    MOTE_I32,
    MOTE_U32,
    MOTE_F32,
    MOTE_I64,
    MOTE_U64,
    MOTE_F64
} mote_scalar;

/* What a field means. A row is read into an array of doubles indexed by these. */
typedef enum mote_role {
    MOTE_UNUSED,
    MOTE_X,
    MOTE_NORMAL_X = MOTE_X + 3,
    MOTE_RED = MOTE_NORMAL_X + 3,
    MOTE_SPLAT_RED = MOTE_RED + 3, /* the constant spherical harmonic of a Gaussian splat */
    MOTE_U = MOTE_SPLAT_RED + 3,
    MOTE_PACKED_RGB = MOTE_U + 2,
    MOTE_SPLAT_OPACITY,   /* before the logistic function */
    MOTE_PACKED_POSITION, /* of a compressed splat, between its chunk's bounds */
    MOTE_PACKED_COLOR,
    MOTE_LOW_POSITION,
    MOTE_HIGH_POSITION = MOTE_LOW_POSITION + 3,
    MOTE_LOW_COLOR = MOTE_HIGH_POSITION + 3,
    MOTE_HIGH_COLOR = MOTE_LOW_COLOR + 3,
    MOTE_TEXTURE_NUMBER = MOTE_HIGH_COLOR + 3,
    MOTE_CORNER_LIST,
    MOTE_UV_LIST,
    MOTE_ROLES
} mote_role;

typedef struct mote_field {
    uint8_t role;
    uint8_t type, count_type; /* a list has both */
    uint16_t offset;          /* in a binary row, if every list before it is empty */
} mote_field;

typedef enum mote_encoding { MOTE_TEXT, MOTE_LITTLE_ENDIAN, MOTE_BIG_ENDIAN } mote_encoding;

/* Rows that one thread reads. */
typedef struct mote_block {
    mote_text bytes;
    size_t first_row, row_count, first_triangle;
    const char *fault; /* where reading failed */
    double brightest;
    bool only_triangles; /* known only for binary rows with one list */
} mote_block;

enum { MOTE_MAX_FIELDS = 1024, MOTE_BLOCK_ROWS = 8192 };

typedef struct mote_records {
    const char *name; /* of the rows, for messages */
    mote_text file;
    mote_encoding encoding;
    char separator, point; /* in text; the separator is 0 for blanks */
    bool is_table;         /* may have comments, empty rows and quoted cells */
    bool has_counts;       /* lines of one whole number, which are not rows */
    size_t row_count, triangle_count, field_count, block_count;
    mote_field *fields;
    mote_field used[MOTE_ROLES], list; /* those with a role, and the last list */
    size_t used_count, list_count, least_size;
    uint8_t type_of[MOTE_ROLES];
    mote_block *blocks;
} mote_records;

/* A place in the rows. In text, `row` is one line; in binary it is everything that is left. */
typedef struct mote_cursor {
    mote_text row, rest;
} mote_cursor;

/* Takes the field's role from its name, unless another field has that role. */
bool mote_records_add(mote_reader *in, mote_records *records, mote_text name, mote_scalar type,
                      mote_scalar count_type);
mote_role mote_role_named(mote_text name, bool list);

/* Finds the blocks of `row_count` rows at the start of `data`, which it moves past them. Counts the
 * triangles of corner lists as fans. */
bool mote_records_locate(mote_reader *in, mote_records *records, mote_text *data);

/* Fills `values` by role. For a list that is its length, and `lists` gets a place to read its items
 * from with mote_records_value: the corners first, then the texture coordinates. */
bool mote_records_row(const mote_records *records, mote_cursor *cursor, double *values, mote_text *lists);
bool mote_records_value(const mote_records *records, mote_scalar type, mote_text *row, double *out);
bool mote_records_next_line(const mote_records *records, mote_text *rest, mote_text *line);
/* One cell of a text row, without its quotes. */
mote_text mote_records_cell(const mote_records *records, mote_text *row);

/* Fails if any block has a fault. */
bool mote_records_check(mote_reader *in, const mote_records *records);

/* What to multiply colours by to reach 0..255, given the brightest value in the file. */
double mote_color_scale(mote_scalar type, double brightest);

/* vertices.c: fills the mesh's vertices. `chunks` has MOTE_ROLES values for each 256 compressed splats. */
bool mote_records_vertices(mote_reader *in, mote_records *records, const double *chunks);
/* Organised scans mark the pixels that saw nothing with NaN, and training leaves some splats so. */
void mote_drop_missing_points(mote_mesh *mesh);

static inline size_t mote_scalar_size(mote_scalar type)
{
    return type >= MOTE_I64 ? 8 : type >= MOTE_I32 ? 4 : type >= MOTE_I16 ? 2 : 1;
}

#endif
