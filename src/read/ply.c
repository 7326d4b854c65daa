/* The Stanford polygon format, and the Gaussian splats that are kept in it. */
#include "read/ply.h"

#include <math.h>

enum { MAX_PLY_ELEMENTS = 64, SPLATS_IN_CHUNK = 256 };

typedef struct ply {
    mote_text file, data;
    mote_encoding encoding;
    mote_records elements[MAX_PLY_ELEMENTS], *vertices, *faces, *strips, *chunks;
    size_t element_count;
    mote_ply_textures textures;
    bool has_format, from_pcl;
} ply;

static mote_scalar scalar_named(mote_text name)
{
    static const char *const names[] = {"",
                                        "char int8",
                                        "uchar uint8",
                                        "short int16",
                                        "ushort uint16",
                                        "int int32",
                                        "uint uint32",
                                        "float float32",
                                        "int64",
                                        "uint64",
                                        "double float64"};
    for (int type = MOTE_I8; type <= MOTE_F64; type++)
        if (mote_text_among(name, names[type]))
            return (mote_scalar)type;
    return MOTE_NO_SCALAR;
}

static bool read_format(mote_reader *in, ply *p, mote_text line)
{
    const mote_text name = mote_next_word(&line);
    p->has_format = true;
    if (mote_text_is(name, "binary_little_endian"))
        p->encoding = MOTE_LITTLE_ENDIAN;
    else if (mote_text_is(name, "binary_big_endian"))
        p->encoding = MOTE_BIG_ENDIAN;
    else if (!mote_text_is(name, "ascii"))
        return mote_fail_at_line(in, p->file, line.at, "the format is unknown");
    return true;
}

static bool read_element(mote_reader *in, ply *p, mote_text line)
{
    const mote_text name = mote_next_word(&line);
    double count;
    if (!p->has_format)
        return mote_fail_at_line(in, p->file, line.at, "the format should come first");
    if (!mote_next_number(&line, &count) || !(count >= 0) || count != floor(count))
        return mote_fail_at_line(in, p->file, line.at, "an element needs a name and a count");
    if (p->element_count == MAX_PLY_ELEMENTS)
        return mote_fail(in->error, MOTE_ERROR_LIMIT, "it has more than %d kinds of element",
                         MAX_PLY_ELEMENTS);
    if (!mote_reader_allow(in, (uint64_t)MOTE_MIN(count, 1e18), "rows in one element"))
        return false;
    mote_records *element = &p->elements[p->element_count++];
    *element = (mote_records){.name = "other rows",
                              .file = p->file,
                              .encoding = p->encoding,
                              .point = '.',
                              .row_count = (size_t)count};
    if (mote_text_is(name, "vertex") && !p->vertices)
        (p->vertices = element)->name = "vertices";
    else if (mote_text_is(name, "face") && !p->faces)
        (p->faces = element)->name = "faces";
    else if (mote_text_is(name, "tristrips") && !p->strips)
        (p->strips = element)->name = "strips";
    else if (mote_text_is(name, "chunk") && !p->chunks)
        (p->chunks = element)->name = "chunks";
    return true;
}

static bool read_property(mote_reader *in, ply *p, mote_text line)
{
    mote_text word = mote_next_word(&line);
    const bool list = mote_text_is(word, "list");
    const mote_scalar count_type = list ? scalar_named(mote_next_word(&line)) : MOTE_NO_SCALAR;
    const mote_scalar type = scalar_named(list ? mote_next_word(&line) : word);
    if (!type || (list && !count_type) || !p->element_count)
        return mote_fail_at_line(in, p->file, line.at,
                                 "a property needs a known type, and an element before it");
    return mote_records_add(in, &p->elements[p->element_count - 1], mote_next_word(&line), type, count_type);
}

static void read_comment(ply *p, mote_text line)
{
    const mote_text word = mote_next_word(&line);
    p->from_pcl |= mote_text_is(word, "pcl");
    if (mote_text_is(word, "texturefile") && p->textures.count < MOTE_PLY_MAX_TEXTURES)
        p->textures.names[p->textures.count++] = mote_trimmed(line);
}

static bool read_header(mote_reader *in, ply *p)
{
    mote_text line;
    if (!mote_next_line(&p->data, &line) || !mote_text_is(mote_next_word(&line), "ply"))
        return mote_fail(in->error, MOTE_ERROR_FORMAT,
                         "it is not a PLY file: it does not start with \"ply\"");
    while (mote_next_line(&p->data, &line)) {
        const mote_text word = mote_next_word(&line);
        if (mote_text_is(word, "end_header")) {
            /* Binary data may itself start with a line feed, so exactly one line end goes. */
            const bool lone_cr = word.at[-1] == '\r';
            if (p->data.end - p->data.at >= 2 && memcmp(p->data.at, "\r\n", 2) == 0 && !lone_cr)
                p->data.at++;
            p->data.at += p->data.at < p->data.end;
            return true;
        }
        if (line.end == p->data.end)
            break;
        if ((mote_text_is(word, "format") && !read_format(in, p, line)) ||
            (mote_text_is(word, "element") && !read_element(in, p, line)) ||
            (mote_text_is(word, "property") && !read_property(in, p, line)))
            return false;
        if (mote_text_is(word, "comment"))
            read_comment(p, line);
    }
    return mote_fail(in->error, MOTE_ERROR_TRUNCATED, "the file is cut off: its header has no end_header");
}

static const double *read_chunks(mote_reader *in, const ply *p)
{
    const size_t count = (p->vertices->row_count + SPLATS_IN_CHUNK - 1) / SPLATS_IN_CHUNK;
    if (!p->chunks || p->chunks->row_count < count || !p->chunks->block_count) {
        mote_error_set(in->error, MOTE_ERROR_FORMAT, "its compressed splats have too few chunks");
        return NULL;
    }
    double *chunks = mote_reader_scratch(in, count, MOTE_ROLES * sizeof *chunks);
    mote_cursor cursor = {.rest = {p->chunks->blocks[0].bytes.at, p->file.end}};
    for (size_t i = 0; chunks && i < count; i++) {
        double *chunk = chunks + i * MOTE_ROLES;
        /* Early files give no range for colours. */
        chunk[MOTE_HIGH_COLOR] = chunk[MOTE_HIGH_COLOR + 1] = chunk[MOTE_HIGH_COLOR + 2] = 1;
        if (!mote_records_row(p->chunks, &cursor, chunk, NULL))
            p->chunks->blocks[0].fault = cursor.row.at;
    }
    return chunks && mote_records_check(in, p->chunks) ? chunks : NULL;
}

/* Padding is harmless, but further rows mean that a count in the header is wrong. */
static bool check_nothing_is_left(mote_reader *in, const ply *p)
{
    mote_text rest =
                  mote_text_of((mote_bytes){(const uint8_t *)p->data.at, (size_t)(p->data.end - p->data.at)}),
              line;
    if (!mote_next_line(&rest, &line))
        return true;
    if (p->encoding != MOTE_TEXT)
        return p->data.end - line.at < 12 ||
               mote_fail(in->error, MOTE_ERROR_FORMAT, "there is more data than its header counts");
    return !mote_next_number(&line, &(double){0}) ||
           mote_fail(in->error, MOTE_ERROR_FORMAT, "there are more rows than its header counts");
}

bool mote_read_ply(mote_reader *in, mote_bytes file)
{
    ply *p = mote_reader_scratch(in, 1, sizeof *p);
    if (!p)
        return false;
    file = mote_skip_bom(file);
    p->file = p->data = (mote_text){(const char *)file.data, (const char *)file.data + file.size};
    if (!read_header(in, p))
        return false;
    for (size_t i = 0; i < p->element_count; i++)
        if (!mote_records_locate(in, &p->elements[i], &p->data))
            return false;
    if (!check_nothing_is_left(in, p))
        return false;
    if (!p->vertices || !p->vertices->row_count)
        return true;
    const bool compressed = p->vertices->type_of[MOTE_PACKED_POSITION];
    const double *chunks = compressed ? read_chunks(in, p) : NULL;
    if ((compressed && !chunks) || !mote_records_vertices(in, p->vertices, chunks))
        return false;
    mote_records *faces = p->faces && p->faces->row_count ? p->faces : p->strips;
    if (faces && faces->row_count && !faces->type_of[MOTE_CORNER_LIST])
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "its faces have no list called vertex_indices");
    if (faces && faces->triangle_count)
        return mote_ply_faces(in, faces, faces == p->strips, &p->textures);
    if (p->from_pcl || p->vertices->type_of[MOTE_SPLAT_RED])
        mote_drop_missing_points(in->mesh);
    return true;
}
