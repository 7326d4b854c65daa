#include "read/records.h"

#include <math.h>

mote_role mote_role_named(mote_text name, bool list)
{
    static const char *const names[MOTE_ROLES] = {[MOTE_X] = "x",
                                                  "y",
                                                  "z",
                                                  [MOTE_NORMAL_X] = "nx normal_x normalx",
                                                  "ny normal_y normaly",
                                                  "nz normal_z normalz",
                                                  [MOTE_RED] = "red r diffuse_red rf",
                                                  "green g diffuse_green gf",
                                                  "blue b diffuse_blue bf",
                                                  [MOTE_SPLAT_RED] = "f_dc_0",
                                                  "f_dc_1",
                                                  "f_dc_2",
                                                  [MOTE_U] = "s u texture_u texture_s",
                                                  "t v texture_v texture_t",
                                                  [MOTE_PACKED_RGB] = "rgb rgba",
                                                  [MOTE_SPLAT_OPACITY] = "opacity",
                                                  [MOTE_PACKED_POSITION] = "packed_position",
                                                  [MOTE_PACKED_COLOR] = "packed_color",
                                                  [MOTE_LOW_POSITION] = "min_x",
                                                  "min_y",
                                                  "min_z",
                                                  [MOTE_HIGH_POSITION] = "max_x",
                                                  "max_y",
                                                  "max_z",
                                                  [MOTE_LOW_COLOR] = "min_r",
                                                  "min_g",
                                                  "min_b",
                                                  [MOTE_HIGH_COLOR] = "max_r",
                                                  "max_g",
                                                  "max_b",
                                                  [MOTE_TEXTURE_NUMBER] = "texnumber",
                                                  [MOTE_CORNER_LIST] = "vertex_indices vertex_index",
                                                  [MOTE_UV_LIST] = "texcoord"};
    for (int role = MOTE_X; role < MOTE_ROLES; role++)
        if (list == (role >= MOTE_CORNER_LIST) && mote_text_among(name, names[role]))
            return (mote_role)role;
    return MOTE_UNUSED;
}

bool mote_records_add(mote_reader *in, mote_records *records, mote_text name, mote_scalar type,
                      mote_scalar count_type)
{
    if (!records->fields)
        records->fields = mote_reader_scratch(in, MOTE_MAX_FIELDS, sizeof *records->fields);
    if (!records->fields)
        return false;
    if (records->field_count == MOTE_MAX_FIELDS)
        return mote_fail(in->error, MOTE_ERROR_LIMIT, "a row has more than %d fields", MOTE_MAX_FIELDS);
    mote_role role = mote_role_named(name, count_type != MOTE_NO_SCALAR);
    role = records->type_of[role] ? MOTE_UNUSED : role;
    /* PCL keeps the bytes of a colour in a float. */
    if (role == MOTE_PACKED_RGB && type == MOTE_F32 && records->encoding != MOTE_TEXT)
        type = MOTE_U32;
    records->type_of[role] = (uint8_t)type;
    const mote_field field = {(uint8_t)role, (uint8_t)type, (uint8_t)count_type,
                              (uint16_t)records->least_size};
    records->fields[records->field_count++] = field;
    records->least_size += mote_scalar_size(count_type ? count_type : type);
    if (role)
        records->used[records->used_count++] = field;
    if (count_type) {
        records->list = field;
        records->list_count++;
    }
    return true;
}

static inline uint32_t load_32(const char *at, bool swap)
{
    const uint32_t bits = mote_load_u32((const uint8_t *)at);
    return swap ? __builtin_bswap32(bits) : bits;
}

static inline __attribute__((always_inline)) double load_scalar(const char *at, mote_scalar type, bool swap)
{
    if (type == MOTE_F32) {
        const union {
            uint32_t bits;
            float real;
        } value = {load_32(at, swap)};
        return value.real;
    }
    if (type == MOTE_I32)
        return (int32_t)load_32(at, swap);
    if (type == MOTE_U8)
        return (uint8_t)*at;
    if (type == MOTE_U32)
        return load_32(at, swap);
    if (type == MOTE_I8)
        return (int8_t)*at;
    if (type <= MOTE_U16) {
        const int bits = (uint8_t)at[swap] | (uint8_t)at[!swap] << 8;
        return type == MOTE_I16 ? (int16_t)bits : bits;
    }
    const union {
        uint64_t bits;
        double real;
    } value = {load_32(at + (swap ? 4 : 0), swap) | (uint64_t)load_32(at + (swap ? 0 : 4), swap) << 32};
    return type == MOTE_F64   ? value.real
           : type == MOTE_I64 ? (double)(int64_t)value.bits
                              : (double)value.bits;
}

static inline bool ends_cell(const mote_records *records, char c)
{
    return records->separator ? c == records->separator : mote_is_blank(c);
}

static inline void skip_padding(const mote_records *records, mote_text *row)
{
    while (row->at < row->end && mote_is_blank(*row->at) && *row->at != records->separator)
        row->at++;
}

mote_text mote_records_cell(const mote_records *records, mote_text *row)
{
    skip_padding(records, row);
    mote_text cell = {row->at, row->at};
    for (bool quoted = false; cell.end < row->end && (quoted || !ends_cell(records, *cell.end)); cell.end++)
        quoted ^= *cell.end == '"' && *cell.at == '"';
    row->at = cell.end + (cell.end < row->end);
    cell = mote_trimmed(cell);
    if (cell.end - cell.at >= 2 && *cell.at == '"' && cell.end[-1] == '"')
        cell = mote_trimmed((mote_text){cell.at + 1, cell.end - 1});
    return cell;
}

static bool text_value(const mote_records *records, mote_text *row, double *out)
{
    skip_padding(records, row);
    mote_text rest = *row;
    if (records->point != records->separator && mote_parse_number(&rest, records->point, out) &&
        (rest.at == rest.end || ends_cell(records, *rest.at))) {
        row->at = rest.at + (rest.at < rest.end);
        return true;
    }
    rest = mote_records_cell(records, row);
    if (!records->is_table)
        return mote_next_number(&rest, out);
    return mote_parse_number(&rest, records->point, out) && rest.at == rest.end;
}

static inline __attribute__((always_inline)) bool read_value(const mote_records *records, mote_scalar type,
                                                             mote_text *row, double *out)
{
    if (records->encoding == MOTE_TEXT)
        return text_value(records, row, out);
    const size_t size = mote_scalar_size(type);
    if ((size_t)(row->end - row->at) < size)
        return false;
    *out = load_scalar(row->at, type, records->encoding == MOTE_BIG_ENDIAN);
    row->at += size;
    return true;
}

bool mote_records_value(const mote_records *records, mote_scalar type, mote_text *row, double *out)
{
    return read_value(records, type, row, out);
}

static inline bool skip_values(const mote_records *records, mote_scalar type, mote_text *row, size_t count)
{
    if (records->encoding != MOTE_TEXT) {
        const uint64_t size = (uint64_t)count * mote_scalar_size(type);
        if (size > (size_t)(row->end - row->at))
            return false;
        row->at += size;
        return true;
    }
    for (; count; count--) {
        skip_padding(records, row);
        if (row->at == row->end)
            return false;
        if (records->is_table)
            mote_records_cell(records, row);
        else
            mote_next_word(row);
    }
    return true;
}

static bool is_table_row(const mote_records *records, mote_text line)
{
    mote_text rest = line;
    while (records->has_counts && rest.at < rest.end && mote_is_digit(*rest.at))
        rest.at++;
    while (rest.at < rest.end &&
           (*rest.at == records->separator || *rest.at == '"' || mote_is_blank(*rest.at)))
        rest.at++;
    if (rest.at == rest.end || *line.at == '/')
        return false;
    /* A spreadsheet's failed formula only looks like a comment. */
    return *line.at != '#' || mote_text_among(mote_records_cell(records, &line),
                                              "#n/a #div/0! #value! #ref! #num! #name? #null!");
}

bool mote_records_next_line(const mote_records *records, mote_text *rest, mote_text *line)
{
    for (const char *start = rest->at; mote_next_line(rest, line); start = rest->at) {
        if (records->is_table && !is_table_row(records, *line))
            continue;
        /* Here a tab is no indent: it ends an empty cell. */
        while (records->separator == '\t' && line->at > start && line->at[-1] == '\t')
            line->at--;
        return true;
    }
    return false;
}

/* A splat has some sixty fields, of which six matter. */
static inline bool read_fixed_row(const mote_records *records, mote_cursor *cursor, double *values)
{
    const char *row = cursor->row.at = cursor->rest.at;
    if ((size_t)(cursor->rest.end - row) < records->least_size)
        return false;
    const bool swap = records->encoding == MOTE_BIG_ENDIAN;
    for (const mote_field *field = records->used; field < records->used + records->used_count; field++)
        values[field->role] = load_scalar(row + field->offset, field->type, swap);
    cursor->rest.at = row + records->least_size;
    return true;
}

bool mote_records_row(const mote_records *records, mote_cursor *cursor, double *values, mote_text *lists)
{
    if (records->encoding != MOTE_TEXT && !records->list_count)
        return read_fixed_row(records, cursor, values);
    if (records->encoding != MOTE_TEXT)
        cursor->row = cursor->rest;
    else if (!mote_records_next_line(records, &cursor->rest, &cursor->row))
        return false;
    mote_text row = cursor->row;
    for (const mote_field *field = records->fields; field < records->fields + records->field_count; field++) {
        if (!field->count_type) {
            if (field->role ? !read_value(records, field->type, &row, &values[field->role])
                            : !skip_values(records, field->type, &row, 1))
                return false;
            continue;
        }
        double length;
        if (!read_value(records, field->count_type, &row, &length) || !(length >= 0 && length <= INT32_MAX))
            return false;
        values[field->role] = (int32_t)length;
        if (field->role && lists)
            lists[field->role - MOTE_CORNER_LIST] = row;
        const bool last_on_line =
            records->encoding == MOTE_TEXT && field + 1 == records->fields + records->field_count;
        if (last_on_line ? 2 * length - 1 > (double)(row.end - row.at)
                         : !skip_values(records, field->type, &row, (size_t)(int32_t)length))
            return false;
    }
    if (records->encoding != MOTE_TEXT)
        cursor->rest = row;
    return true;
}

static bool cut_off(mote_reader *in, const mote_records *records, size_t found)
{
    return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the file is cut off: it has %zu of %zu %s", found,
                     records->row_count, records->name);
}

/* Nearly every binary mesh is all triangles, and a guess that it is can be checked without walking. */
static bool holds_only_triangles(const mote_records *records, size_t rows, mote_text *data)
{
    const mote_field list = records->list;
    const size_t stride = records->least_size + 3 * mote_scalar_size(list.type);
    if (records->encoding == MOTE_TEXT || records->list_count != 1 || list.role != MOTE_CORNER_LIST ||
        list.count_type > MOTE_U8 || rows > (size_t)(data->end - data->at) / stride)
        return false;
    for (size_t i = 0; i < rows; i++)
        if (data->at[i * stride + list.offset] != 3)
            return false;
    data->at += rows * stride;
    return true;
}

/* Rows that differ in size have to be walked. */
static bool walk_block(mote_reader *in, mote_records *records, mote_block *block, mote_text *data)
{
    block->only_triangles = holds_only_triangles(records, block->row_count, data);
    mote_cursor cursor = {.rest = *data};
    double values[MOTE_ROLES] = {0};
    uint64_t triangles = records->triangle_count + (block->only_triangles ? block->row_count : 0);
    for (size_t i = 0; !block->only_triangles && i < block->row_count; i++) {
        if (records->list_count ? mote_records_row(records, &cursor, values, NULL)
                                : mote_records_next_line(records, &cursor.rest, &cursor.row)) {
            triangles += (uint32_t)MOTE_MAX((int32_t)values[MOTE_CORNER_LIST] - 2, 0);
        } else if (records->encoding == MOTE_TEXT && cursor.rest.at < cursor.rest.end) {
            block->fault = cursor.row.at;
            return mote_records_check(in, records);
        } else {
            return cut_off(in, records, block->first_row + i);
        }
    }
    *data = cursor.rest;
    records->triangle_count = (size_t)triangles;
    mote_reader_evict(in, block->bytes.at, data->at);
    return mote_reader_allow(in, triangles, "triangles");
}

bool mote_records_locate(mote_reader *in, mote_records *records, mote_text *data)
{
    const size_t least_size = records->least_size;
    if (!least_size)
        return true;
    const bool fixed = records->encoding != MOTE_TEXT && !records->list_count;
    const size_t room = (size_t)(data->end - data->at);
    if (fixed && records->row_count > room / least_size)
        return cut_off(in, records, room / least_size);
    records->blocks =
        mote_reader_scratch(in, MOTE_MIN(records->row_count, room) / MOTE_BLOCK_ROWS + 1, sizeof(mote_block));
    if (!records->blocks)
        return false;
    for (size_t row = 0; row < records->row_count; row += MOTE_BLOCK_ROWS) {
        mote_block *block = &records->blocks[records->block_count++];
        *block = (mote_block){.bytes = *data,
                              .first_row = row,
                              .row_count = MOTE_MIN(records->row_count - row, MOTE_BLOCK_ROWS),
                              .first_triangle = records->triangle_count};
        if (fixed)
            data->at += block->row_count * least_size;
        else if (!walk_block(in, records, block, data))
            return false;
        block->bytes.end = data->at;
    }
    return true;
}

bool mote_records_check(mote_reader *in, const mote_records *records)
{
    for (size_t i = 0; i < records->block_count; i++) {
        const char *fault = records->blocks[i].fault;
        if (fault && records->encoding == MOTE_TEXT)
            return mote_fail_at_line(in, records->file, fault, "a value is missing or is not a number");
        if (fault)
            return mote_fail(in->error, MOTE_ERROR_FORMAT, "its %s are damaged", records->name);
    }
    return true;
}

double mote_color_scale(mote_scalar type, double brightest)
{
    if (type <= MOTE_U8)
        return 1;
    return brightest > 255                                           ? 255.0 / 65535
           : brightest < 2 && (type == MOTE_F32 || type == MOTE_F64) ? 255
                                                                     : 1;
}
