/* The Point Cloud Library's format: text, binary and compressed. */
#include "read/records.h"

typedef struct pcd_header {
    mote_text names, sizes, types, counts, encoding;
    double width, height, points;
} pcd_header;

static bool read_header(mote_reader *in, mote_text *data, pcd_header *header)
{
    mote_text line;
    while (mote_next_line(data, &line)) {
        const mote_text key = mote_next_word(&line);
        if (mote_text_among(key, "fields columns"))
            header->names = line;
        else if (mote_text_is(key, "size"))
            header->sizes = line;
        else if (mote_text_is(key, "type"))
            header->types = line;
        else if (mote_text_is(key, "count"))
            header->counts = line;
        else if (mote_text_is(key, "width"))
            mote_next_number(&line, &header->width);
        else if (mote_text_is(key, "height"))
            mote_next_number(&line, &header->height);
        else if (mote_text_is(key, "points"))
            mote_next_number(&line, &header->points);
        if (!mote_text_is(key, "data"))
            continue;
        header->encoding = mote_next_word(&line);
        data->at += data->end - data->at >= 2 && memcmp(data->at, "\r\n", 2) == 0;
        data->at += data->at < data->end;
        return true;
    }
    return mote_fail(in->error, MOTE_ERROR_TRUNCATED,
                     "the file is cut off, or is not PCD: it has no DATA line");
}

static mote_scalar scalar_of(mote_text letter, double size)
{
    if (letter.at == letter.end || mote_text_is(letter, "f"))
        return size == 4 ? MOTE_F32 : size == 8 ? MOTE_F64 : MOTE_NO_SCALAR;
    const int type = size == 1   ? MOTE_I8
                     : size == 2 ? MOTE_I16
                     : size == 4 ? MOTE_I32
                     : size == 8 ? MOTE_I64
                                 : 0;
    return type && mote_text_among(letter, "i u") ? (mote_scalar)(type + mote_text_is(letter, "u"))
                                                  : MOTE_NO_SCALAR;
}

/* Also fills the bytes that each named field takes in a row, ending with 0. */
static bool add_fields(mote_reader *in, pcd_header header, mote_records *points, size_t *widths)
{
    while (mote_skip_blanks(&header.names)) {
        const mote_text name = mote_next_word(&header.names);
        double size = 4, count = 1;
        mote_next_number(&header.sizes, &size);
        mote_next_number(&header.counts, &count);
        const mote_scalar type = scalar_of(mote_next_word(&header.types), size);
        if (!type || !(count >= 1 && count <= MOTE_MAX_FIELDS))
            return mote_fail(in->error, MOTE_ERROR_FORMAT, "the field %.*s has a bad size, type or count",
                             MOTE_TEXT_ARGUMENTS(name));
        for (size_t i = 0; i < (size_t)count; i++)
            if (!mote_records_add(in, points, name, type, MOTE_NO_SCALAR))
                return false;
        *widths++ = (size_t)count * (size_t)size;
    }
    return true;
}

/* LZF: a control byte starts either a run of literals, or a copy from up to 8 kB back. */
static bool expand(mote_bytes packed, uint8_t *out, size_t size)
{
    size_t written = 0;
    for (const uint8_t *at = packed.data, *end = at + packed.size; at < end;) {
        const size_t control = *at++;
        size_t length = control >> 5;
        if (!length) {
            if (control >= (size_t)(end - at) || control >= size - written)
                return false;
            memcpy(out + written, at, control + 1);
            at += control + 1;
            written += control + 1;
            continue;
        }
        if (end - at < 1 + (length == 7))
            return false;
        length += 2 + (length == 7 ? *at++ : 0);
        const size_t back = ((control & 31) << 8 | *at++) + 1;
        if (back > written || length > size - written)
            return false;
        for (; length--; written++)
            out[written] = out[written - back];
    }
    return written == size;
}

/* Compressed data holds each field's values together; this puts them back in rows. */
static bool decompress(mote_reader *in, size_t rows, const size_t *widths, mote_text *data)
{
    const uint8_t *start = (const uint8_t *)data->at;
    const size_t room = (size_t)(data->end - data->at);
    if (room < 8 || mote_load_u32(start) > room - 8)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the file is cut off in its compressed points");
    const mote_bytes packed = {start + 8, mote_load_u32(start)};
    const size_t size = mote_load_u32(start + 4);
    size_t row_size = 0;
    for (const size_t *width = widths; *width; width++)
        row_size += *width;
    if ((uint64_t)rows * row_size != size || size / 128 > packed.size)
        return mote_fail(in->error, MOTE_ERROR_FORMAT,
                         "its compressed points are not the size that its header says");
    uint8_t *columns = mote_reader_scratch(in, size, 1);
    char *out = mote_reader_scratch(in, size, 1);
    if (!columns || !out)
        return false;
    if (!expand(packed, columns, size))
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "its compressed points are damaged");
    for (size_t offset = 0; *widths; offset += *widths++)
        for (size_t i = 0; i < rows; i++, columns += *widths)
            memcpy(out + i * row_size + offset, columns, *widths);
    *data = (mote_text){out, out + size};
    return true;
}

bool mote_read_pcd(mote_reader *in, mote_bytes file)
{
    file = mote_skip_bom(file);
    mote_text data = {(const char *)file.data, (const char *)file.data + file.size};
    const mote_text none = {data.at, data.at};
    mote_records points = {.name = "points", .file = data, .point = '.'};
    pcd_header header = {none, none, none, none, none, .height = 1, .points = -1};
    size_t *widths = mote_reader_scratch(in, MOTE_MAX_FIELDS + 1, sizeof *widths);
    if (!widths || !read_header(in, &data, &header))
        return false;
    const double count = header.points >= 0 ? header.points : header.width * header.height;
    if (!(count >= 0) || !mote_text_among(header.encoding, "ascii binary binary_compressed"))
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "its header has a bad POINTS or DATA line");
    if (!mote_reader_allow(in, (uint64_t)MOTE_MIN(count, 1e18), "points"))
        return false;
    points.row_count = (size_t)count;
    points.encoding = mote_text_is(header.encoding, "ascii") ? MOTE_TEXT : MOTE_LITTLE_ENDIAN;
    if (!add_fields(in, header, &points, widths) ||
        (mote_text_is(header.encoding, "binary_compressed") &&
         !decompress(in, points.row_count, widths, &data)) ||
        !mote_records_locate(in, &points, &data) || !mote_records_vertices(in, &points, NULL))
        return false;
    mote_drop_missing_points(in->mesh);
    return true;
}
