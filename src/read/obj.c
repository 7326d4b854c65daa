/* Wavefront OBJ text. Threads count each run of lines, and then read it straight into place. */
#include "read/obj.h"

#include "base/parallel.h"
#include "read/records.h"
#include <math.h>

typedef struct obj_run {
    obj_counts count; /* in this run; then, once summed, before it */
    const char *fault, *cause;
    double brightest;
    bool continued;
} obj_run;

typedef struct obj_job {
    mote_reader *in;
    const mote_text *lines;
    obj_run *runs;
    size_t run_count;
    obj_data data;
    uint8_t *continues;
    double color_scale;
} obj_job;

typedef enum line_kind {
    LINE_POSITION = OBJ_POSITIONS,
    LINE_UV = OBJ_UVS,
    LINE_NORMAL = OBJ_NORMALS,
    LINE_FACE,
    LINE_POLYLINE,
    LINE_STATEMENT, /* plus its obj_keyword */
    LINE_OTHER = -1
} line_kind;

static inline int take_keyword(mote_text *line)
{
    const mote_text word = mote_next_word(line);
    if (word.end - word.at == 1) {
        switch (*word.at | 32) {
        case 'v': return LINE_POSITION;
        case 'f': return LINE_FACE;
        case 'l': return LINE_POLYLINE;
        case 'o': return LINE_STATEMENT + OBJ_OBJECT;
        case 'g': return LINE_STATEMENT + OBJ_GROUP;
        default: return LINE_OTHER;
        }
    }
    if (mote_text_is(word, "vt"))
        return LINE_UV;
    if (mote_text_is(word, "vn"))
        return LINE_NORMAL;
    if (mote_text_is(word, "usemtl"))
        return LINE_STATEMENT + OBJ_USEMTL;
    return mote_text_is(word, "mtllib") ? LINE_STATEMENT + OBJ_MTLLIB : LINE_OTHER;
}

/* The top bit of each byte of `word` that is `c`. */
static inline uint64_t bytes_equal_to(uint64_t word, uint8_t c)
{
    const uint64_t ones = 0x0101010101010101, low = 127 * ones, difference = word ^ c * ones;
    return ~(((difference & low) + low) | difference | low);
}

/* Up to any comment. */
static inline size_t count_words(mote_text line)
{
    size_t count = 0;
    uint64_t after_blank = 128;
    for (uint64_t word; line.end - line.at >= 8; line.at += 8) {
        memcpy(&word, line.at, sizeof word);
        if (bytes_equal_to(word, '#'))
            break;
        const uint64_t blanks = bytes_equal_to(word, ' ') | bytes_equal_to(word, '\t');
        count += (size_t)((((blanks << 8 | after_blank) & ~blanks) >> 7) * 0x0101010101010101 >> 56);
        after_blank = blanks >> 56;
    }
    for (; line.at < line.end && *line.at != '#'; line.at++) {
        const uint64_t blank = mote_is_blank(*line.at) ? 128 : 0;
        count += (size_t)((after_blank & ~blank) >> 7);
        after_blank = blank;
    }
    return count;
}

static void count_run(void *context, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    const obj_job *job = context;
    obj_run run = {0};
    mote_text rest = job->lines[index], line;
    while (mote_next_line(&rest, &line)) {
        const int kind = take_keyword(&line);
        run.continued |= line.end[-1] == '\\' && kind != LINE_OTHER && kind < LINE_STATEMENT;
        if (kind >= LINE_STATEMENT) {
            run.count.statements++;
        } else if (kind >= LINE_FACE) {
            const size_t corners = count_words(line);
            run.count.triangles += kind == LINE_FACE && corners > 2 ? corners - 2 : 0;
            run.count.segments += kind == LINE_POLYLINE && corners ? corners - 1 : 0;
        } else if (kind != LINE_OTHER) {
            run.count.lists[kind]++;
        }
    }
    job->runs[index] = run;
    mote_reader_evict(job->in, job->lines[index].at, job->lines[index].end);
}

/* Each of these returns the cause of a failure, or NULL. */
static const char *read_position(const obj_job *job, obj_run *run, mote_text line)
{
    const size_t vertex = run->count.lists[OBJ_POSITIONS]++;
    double values[7];
    size_t count = 0;
    while (count < 7 && line.at < line.end && mote_next_number(&line, &values[count]))
        count++;
    if (count < 3)
        return "a vertex needs three numbers";
    /* A fourth number alone is a weight, which only curves use. */
    for (size_t k = 0; k < 3; k++)
        job->data.lists[OBJ_POSITIONS][3 * vertex + k] = (float)(values[k] - job->in->mesh->origin[k]);
    run->count.colors += count >= 6;
    for (size_t k = 0; job->data.colors && k < 4; k++) {
        const bool given = count >= 6 && k < 3;
        job->data.colors[4 * vertex + k] = given ? mote_to_byte(values[3 + k] * job->color_scale) : 255;
        run->brightest = given ? MOTE_MAX(values[3 + k], run->brightest) : run->brightest;
    }
    return NULL;
}

static const char *read_uv_or_normal(const obj_job *job, obj_run *run, mote_text line, int list)
{
    const size_t width = list == OBJ_UVS ? 2 : 3;
    float *out = job->data.lists[list] + width * run->count.lists[list]++;
    for (size_t k = 0; k < width; k++) {
        double value = 0;
        /* Exporters write all sorts for a normal that they could not work out. */
        if (!mote_next_number(&line, &value) || !(fabs(value) < 1e18)) {
            if (!mote_skip_blanks(&line) && value == 0 && (list == OBJ_NORMALS || !k))
                return "a number is missing";
            mote_next_word(&line);
            value = 0;
        }
        out[k] = (float)value;
    }
    return NULL;
}

/* Reads v, v/vt, v//vn or v/vt/vn. An index counts from 1, or back from the latest when negative. */
static inline const char *read_corner(const obj_job *job, const obj_run *run, mote_text *line, uint32_t *out)
{
    const char *at = line->at, *end = line->end;
    out[OBJ_POSITIONS] = out[OBJ_UVS] = out[OBJ_NORMALS] = OBJ_ABSENT;
    for (int list = 0; list < OBJ_LISTS; list++) {
        const bool back = at < end && *at == '-';
        const char *first = at += back || (at < end && *at == '+');
        uint64_t number = 0;
        for (; at < end && mote_is_digit(*at); at++)
            number = 10 * number + (uint64_t)(*at - '0');
        const uint64_t index = back ? run->count.lists[list] - number : number - 1;
        if (index < job->data.count.lists[list] && at - first < 19 && number)
            out[list] = (uint32_t)index;
        else if (list == OBJ_POSITIONS && at > first)
            return "it names a vertex that does not exist";
        else if (number && job->data.count.lists[list] && !back)
            return "it names a texture coordinate or normal that does not exist";
        if (at == end || *at != '/')
            break;
        at++;
    }
    line->at = at;
    const bool whole_word = at == end || mote_is_blank(*at) || *at == '#';
    return whole_word && out[OBJ_POSITIONS] != OBJ_ABSENT ? NULL
                                                          : "a corner should be v, v/vt, v//vn or v/vt/vn";
}

static const char *read_corners(const obj_job *job, obj_run *run, mote_text line, bool face)
{
    uint32_t corners[3][OBJ_LISTS] = {0};
    size_t count = 0;
    for (; mote_skip_blanks(&line) && *line.at != '#'; count++) {
        memcpy(corners[1], corners[2], sizeof *corners);
        const char *cause = read_corner(job, run, &line, corners[2]);
        if (cause)
            return cause;
        if (!count) {
            memcpy(corners[0], corners[2], sizeof *corners);
        } else if (!face) {
            job->data.segments[2 * run->count.segments] = corners[1][OBJ_POSITIONS];
            job->data.segments[2 * run->count.segments++ + 1] = corners[2][OBJ_POSITIONS];
        } else if (count >= 2) {
            const size_t triangle = run->count.triangles++;
            job->continues[triangle] = count > 2;
            for (int list = 0; list < OBJ_LISTS; list++)
                for (size_t k = 0; job->data.corners[list] && k < 3; k++)
                    job->data.corners[list][3 * triangle + k] = corners[k][list];
        }
    }
    /* Edges are sometimes written as faces, but on an unfinished last line it means a cut. */
    return face && count < 3 && line.end == job->lines[job->run_count - 1].end ? "a face needs three corners"
                                                                               : NULL;
}

static void read_run(void *context, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    const obj_job *job = context;
    obj_run run = {.count = job->runs[index].count};
    run.count.colors = 0;
    mote_text rest = job->lines[index], line;
    while (!run.cause && mote_next_line(&rest, &line)) {
        const int kind = take_keyword(&line);
        run.fault = line.at;
        if (kind == LINE_POSITION)
            run.cause = read_position(job, &run, line);
        else if (kind == LINE_FACE || (kind == LINE_POLYLINE && job->data.segments))
            run.cause = read_corners(job, &run, line, kind == LINE_FACE);
        else if (kind == LINE_UV || kind == LINE_NORMAL)
            run.cause = read_uv_or_normal(job, &run, line, kind);
        else if (kind >= LINE_STATEMENT)
            job->data.statements[run.count.statements++] = (obj_statement){
                (obj_keyword)(kind - LINE_STATEMENT), mote_trimmed(line), run.count.triangles};
    }
    const size_t colors = run.count.colors;
    run.count = job->runs[index].count;
    run.count.colors = colors;
    job->runs[index] = run;
    mote_reader_evict(job->in, job->lines[index].at, job->lines[index].end);
}

/* Fills the totals, and leaves in each run the totals before it. */
static bool count_text(obj_job *job, mote_text text, bool *continued)
{
    job->lines = mote_split_lines(job->in, text, &job->run_count);
    job->runs = job->lines ? mote_reader_scratch(job->in, job->run_count, sizeof *job->runs) : NULL;
    if (!job->runs)
        return false;
    mote_parallel_for(job->in->host, job->run_count, 1, count_run, job);
    obj_counts total = {0};
    for (obj_run *run = job->runs; run < job->runs + job->run_count; run++) {
        const obj_counts own = run->count;
        run->count = total;
        *continued |= run->continued;
        for (int list = 0; list < OBJ_LISTS; list++)
            total.lists[list] += own.lists[list];
        total.triangles += own.triangles;
        total.segments += own.segments;
        total.statements += own.statements;
    }
    job->data.count = total;
    const size_t longest =
        MOTE_MAX(total.lists[OBJ_POSITIONS], MOTE_MAX(total.lists[OBJ_UVS], total.lists[OBJ_NORMALS]));
    return mote_reader_allow(job->in, longest, "vertices") &&
           mote_reader_allow(job->in, total.triangles, "triangles") &&
           mote_reader_allow(job->in, total.segments, "lines");
}

/* A backslash at the end of a line joins it to the next. */
static bool join_lines(mote_reader *in, mote_text *text)
{
    const size_t size = (size_t)(text->end - text->at);
    char *copy = mote_arena_text(&in->scratch, text->at, size, in->error);
    if (!copy)
        return false;
    for (size_t i = 0, start = 0; i < size; i++) {
        start = mote_is_line_end(copy[i]) ? i + 1 : start;
        if (copy[i] == '\\' && mote_is_line_end(copy[i + 1]) && copy[start] != '#')
            memset(copy + i, ' ', copy[i + 1] == '\r' && copy[i + 2] == '\n' ? 3 : 2);
    }
    *text = (mote_text){copy, copy + size};
    return true;
}

static bool allocate(obj_job *job)
{
    mote_reader *in = job->in;
    obj_data *data = &job->data;
    /* Where faces index only positions, these arrays are the mesh. */
    const bool plain =
        !data->count.triangles || (!data->count.lists[OBJ_UVS] && !data->count.lists[OBJ_NORMALS]);
    for (int list = 0; list < OBJ_LISTS; list++) {
        if (list != OBJ_POSITIONS && !data->count.lists[list])
            continue;
        const bool kept = plain || list == OBJ_POSITIONS;
        data->lists[list] = mote_arena_alloc(kept ? in->kept : &in->scratch, data->count.lists[list],
                                             (list == OBJ_UVS ? 2 : 3) * sizeof(float), in->error);
        data->corners[list] = mote_arena_alloc(kept ? in->kept : &in->scratch, data->count.triangles,
                                               3 * sizeof(uint32_t), in->error);
        if (!data->lists[list] || !data->corners[list])
            return false;
    }
    const bool lines = !data->count.triangles && data->count.segments;
    data->segments = lines ? mote_reader_scratch(in, data->count.segments, 2 * sizeof(uint32_t)) : NULL;
    data->statements = mote_reader_scratch(in, data->count.statements, sizeof *data->statements);
    job->continues = mote_reader_scratch(in, data->count.triangles, 1);
    return data->statements && job->continues && (data->segments || !lines);
}

static bool starts_with_colors(mote_text text)
{
    mote_text line;
    while (mote_next_line(&text, &line))
        if (take_keyword(&line) == LINE_POSITION)
            return count_words(line) >= 6;
    return false;
}

/* Reads again if the first pass shows colours, a range of them, or a place, that it did not expect. */
static bool read_text(obj_job *job, mote_text text)
{
    mote_mesh *mesh = job->in->mesh;
    mesh->positions = job->data.lists[OBJ_POSITIONS];
    mesh->vertex_count = job->data.count.lists[OBJ_POSITIONS];
    bool colored = starts_with_colors(text);
    for (bool again = true; again;) {
        if (colored && !job->data.colors)
            job->data.colors = mote_reader_keep(job->in, mesh->vertex_count, 4);
        if (colored && !job->data.colors)
            return false;
        mote_parallel_for(job->in->host, job->run_count, 1, read_run, job);
        double brightest = 0;
        for (const obj_run *run = job->runs; run < job->runs + job->run_count; run++) {
            if (run->cause)
                return mote_fail_at_line(job->in, text, run->fault, run->cause);
            colored |= run->count.colors > 0;
            brightest = MOTE_MAX(brightest, run->brightest);
        }
        const double scale = mote_color_scale(MOTE_F64, brightest);
        again = mote_move_origin(mesh) || scale != job->color_scale || (colored && !job->data.colors);
        job->color_scale = scale;
    }
    return true;
}

static size_t count_slashes(mote_text word)
{
    size_t count = 0;
    for (; word.at < word.end; word.at++)
        count += *word.at == '/';
    return count;
}

/* The format has no end mark, so a cut shows only in what is left unfinished. */
static bool check_ending(mote_reader *in, const obj_data *data, mote_text text)
{
    if (data->count.lists[OBJ_UVS] && !data->count.triangles && !data->count.segments &&
        data->count.lists[OBJ_UVS] != data->count.lists[OBJ_POSITIONS])
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED,
                         "the file may be cut off: it has texture coordinates but no faces");
    mote_text line = {text.end, text.end};
    while (line.at > text.at && !mote_is_line_end(line.at[-1]))
        line.at--;
    const int kind = take_keyword(&line);
    const size_t words = count_words(line);
    if (kind == LINE_POSITION && words < 6 && data->colors && starts_with_colors(text))
        return mote_fail_at_line(in, text, line.at, "the vertex has no colour");
    const mote_text first = mote_next_word(&line);
    mote_text last = first;
    for (size_t i = 1; i < words; i++)
        last = mote_next_word(&line);
    const bool shorter =
        count_slashes(last) < count_slashes(first) || (words && last.end[-1] == '/' && first.end[-1] != '/');
    return kind != LINE_FACE || !shorter ||
           mote_fail_at_line(in, text, first.at, "the last corner is unfinished");
}

bool mote_read_obj(mote_reader *in, mote_bytes file)
{
    obj_job job = {.in = in, .color_scale = 255};
    mote_text text = mote_text_of(file);
    bool continued = false;
    if (memchr(text.at, 0, (size_t)MOTE_MIN(text.end - text.at, 64)))
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "it is not text, so it is not a Wavefront OBJ file");
    if (!count_text(&job, text, &continued) ||
        (continued && !(join_lines(in, &text) && count_text(&job, text, &continued))) || !allocate(&job) ||
        !read_text(&job, text) || !check_ending(in, &job.data, text))
        return false;
    obj_data *data = &job.data;
    const mote_fans fans = {data->lists[OBJ_POSITIONS],
                            data->count.triangles,
                            job.continues,
                            {data->corners[0], data->corners[1], data->corners[2]}};
    return (!memchr(job.continues, 1, data->count.triangles) || mote_mend_fans(in, &fans)) &&
           mote_obj_mesh(in, data);
}
